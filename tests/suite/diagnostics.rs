//! What a mistake looks like, and that files as people save them are no mistake.
//! The files in `fixtures/cases` are model-written.

use crate::support::{Run, Sandbox};
use serde_json::Value;

const CASES: &str = "tests/fixtures/cases";

fn errors(run: Run) -> Vec<Value> {
    let report: Value = serde_json::from_str(&run.exits(2).stdout).unwrap();
    report["diagnostics"].as_array().unwrap().clone()
}

/// Each error of a file as `line:column message`.
fn lint(def: &str) -> Vec<String> {
    let found = errors(Sandbox::with(&[("a.def", def)]).run("lint a.def --format json"));
    found
        .iter()
        .map(|error| {
            format!(
                "{}:{} {}",
                error["place"]["line"],
                error["place"]["column"],
                error["message"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn each_mistaken_file_gives_one_error_at_the_right_line() {
    let cases = Sandbox::with(&[]);
    cases.copy(CASES);
    for row in cases.read(&format!("{CASES}/bad/expected.tsv")).lines().skip(1) {
        let [file, lines, word, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let found =
            errors(cases.run(&format!("lint {CASES}/bad/{file} --root {CASES}/bad --format json")));
        assert_eq!(found.len(), 1, "{file}: {found:?}");
        assert!(
            lines.split(',').any(|line| found[0]["place"]["line"] == line.parse::<u64>().unwrap()),
            "{file}: {found:?}"
        );
        assert!(
            word == "-" || found[0]["message"].as_str().unwrap().contains(word),
            "{file}: {found:?}"
        );
    }
}

#[test]
fn each_oddly_saved_file_gives_the_clean_model() {
    let cases = Sandbox::with(&[]);
    cases.copy(CASES);
    let folder = format!("{CASES}/ordinary");
    let clean = cases.read(&format!("{folder}/clean.def"));
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    cases.write(&format!("{folder}/utf16.def"), utf16);
    cases.write(&format!("{folder}/carriage_returns.def"), clean.replace('\n', "\r"));
    cases.write(&format!("{folder}/pasted_spaces.def"), clean.replace("fn ", "fn\u{a0}"));
    let dump =
        |file: &str| cases.run(&format!("dump {file} --root {folder} --language depot")).model();
    let expected = dump(&format!("{folder}/clean.def"));
    for file in
        cases.snapshot().keys().filter(|path| path.starts_with(&folder) && !path.contains("/inc/"))
    {
        assert!(dump(file) == expected, "{file}");
    }
}

#[test]
fn independent_errors_come_in_one_run_in_source_order_without_cascades() {
    let def = "type gram\nfn a(grams)\ntype crate<T\nfn b(crate<gram>)\nfn c(gram gram)\n\
               match mass: ounce\nfn d(mass)\n@stage(\"pixel\") fn e(load: gram, load: gram)\n";
    assert_eq!(
        lint(def),
        [
            "2:6 unknown type `grams`",
            "3:13 expected a template parameter or `>`, found the keyword `fn`",
            "5:11 expected `,` or `)` after the parameter, found `gram`",
            "6:13 unknown type `ounce`",
            "8:9 unknown stage `pixel`",
            "8:34 `load` is declared twice",
        ]
    );
}

#[test]
fn what_would_break_the_cpp_is_an_error() {
    for (def, expected) in [
        (
            "type a\nimplicit(T) fn f(x: T)\nimplicit(U) fn f(y: U) -> a",
            "3:16 this overload of `f` is declared twice",
        ),
        ("fn none()", "1:4 `none` becomes `kNone` in C++, which is reserved"),
        ("enum e { a_b aB }", "1:10 `a_b` and `aB` both become `AB` in C++"),
        ("type a\nmatch A: a", "2:7 `A` and `a` both become `A` in C++"),
        (
            "@const(\"a b\") fn f()",
            "1:2 `@const` takes at most one C++ function name in quotes, as in `@const(\"Add\")`",
        ),
        ("type a\nop ~(a, a) -> a", "2:4 `op ~` has 2 parameters, but takes one"),
        (
            "enum e { a }\nmatch m: e.a\nfn f(m)",
            "3:6 `m` is an entry of `e`, but a type is needed here",
        ),
        ("type a\nfn f(type: a)", "2:6 expected a type, found the keyword `type`"),
    ] {
        assert_eq!(lint(def), [expected]);
    }
}

#[test]
fn the_text_shows_both_places_and_the_chain_of_imports() {
    let files = [
        ("a.def", "type gram\nimport \"b.def\"\n"),
        ("b.def", "import \"c.def\"\n"),
        ("c.def", "\ntype gram\n"),
    ];
    let run = Sandbox::with(&files).run("lint a.def").exits(2);
    assert!(
        run.stderr.starts_with("error: `gram` is declared twice\n --> c.def:2:6\n"),
        "{}",
        run.stderr
    );
    run.says("2 | type gram\n  |      ^^^^")
        .says("---- first declared here")
        .says("imported at b.def:1:9")
        .says("imported at a.def:2:9");
}

#[test]
fn github_annotations_carry_the_place_on_one_line() {
    let run = Sandbox::with(&[("a,b.def", "type gram\nfn f(grams)\n")])
        .run("lint a,b.def --format github")
        .exits(2);
    assert_eq!(
        run.stdout,
        "::error file=a%2Cb.def,line=2,col=6::unknown type `grams`%0Aat a,b.def:2:6%0Adid you mean `gram`?\n"
    );
}

#[test]
fn mistakes_in_settings_rules_and_templates_have_a_place_and_a_suggestion() {
    let rules = "defs/wgsl.rules.toml";
    let template = "templates/extra.h.tera";
    for (path, text, place, advice) in [
        ("defgen.toml", "[langauges.a]", "1:2", "did you mean `languages`"),
        ("defgen.toml", "version = 2", "1:11", "reads format version 1"),
        (
            "defgen.toml",
            "[languages.a]\ndef = \"nope.def\"\nout = \"a\"",
            "2:7",
            "`nope.def` does not exist",
        ),
        (rules, "extends = \"wsgl\"", "1:11", "did you mean `wgsl`"),
        (
            rules,
            "extends = \"wgsl\"\nwithout = [\"drop.unnamable\"]",
            "2:12",
            "did you mean `drop.unnameable`",
        ),
        (rules, "[drop.a]\nwhy = \"\"\nwhen.contain = \"x\"", "3:6", "did you mean `contains`"),
        (rules, "[classes]\na = \"vec<*, >\"", "2:5", "from `>` on"),
        (rules, "[classes]\nscalar = \"f32\"\nb = \"$scaler\"", "3:1", "did you mean `scalar`"),
        (rules, "[classes]\na = \"$b\"\nb = \"!$a\"", "2:1", "contains itself"),
        (rules, "[spell.a]\ntypes = \"*\"\ncode = \"{nmae}\"", "1:8", "did you mean `name`"),
        (rules, "[cpp]\nnamespace = \"a b\"", "2:13", "is not a C++ namespace"),
        (template, "\n{{ builtins[0].nmae }}", "2:16", "did you mean `name`"),
        (template, "\n{{ table.overlods }}", "2:", "did you mean `overloads`"),
        (template, "\n{{ bultins }}", "2:4", "did you mean `builtins`"),
        (template, "\n\n{{ language | pascalcase }}", "3:15", "pascalcase"),
        (template, "\n{% for a in builtins %}", "2:", "error: "),
    ] {
        let project = Sandbox::with(&[]);
        project.run("init").exits(0);
        project.write(path, text);
        project.run("").exits(2).says(&format!("{path}:{place}")).says(advice);
    }
}

#[test]
fn templates_and_outputs_with_other_line_ends_are_the_same() {
    let files = [
        ("src/tint/a.h.tmpl", "\u{feff}one\r\n{{- 1}}\r\ntwo\r\n"),
        ("src/tint/b.h.tera", "one\r\n{{- 1 }}\ntwo\r\n"),
    ];
    let tree = Sandbox::checkout(&files);
    tree.run("sources").exits(0);
    for output in ["src/tint/a.h", "src/tint/b.h"] {
        assert!(tree.read(output).ends_with("\n\none1\ntwo\n"));
        tree.edit(output, "\n", "\r\n");
    }
    tree.run("sources --check").exits(0).says("2 up to date");
}

#[test]
fn stray_bytes_are_refused_only_if_they_would_reach_an_output() {
    let tree = Sandbox::checkout(&[]);
    tree.write("src/tint/a.h.tmpl", b"{{/* Gr\xf6\xdfe */}}size\n");
    tree.run("sources").exits(0);
    tree.write("src/tint/a.h.tmpl", b"\n// Gr\xf6\xdfe\n");
    tree.run("sources").exits(2).says("a.h.tmpl:2:6").says("not UTF-8");
}

#[cfg(unix)]
#[test]
fn a_root_with_spaces_and_other_scripts_works_through_a_link() {
    let outer = Sandbox::with(&[]);
    std::fs::create_dir(outer.path("мой 项目")).unwrap();
    std::os::unix::fs::symlink("мой 项目", outer.path("link")).unwrap();
    outer.run("init --root link").exits(0);
    outer.run("--root link").exits(0);
    Run::of(
        outer
            .command(crate::support::DEFGEN)
            .current_dir(outer.path("мой 项目/defs"))
            .arg("--check"),
    )
    .exits(0)
    .says("29 up to date");
    outer.edit("link/defs/wgsl.def", "type i32", "type i33");
    outer.run("lint link/defs/wgsl.def --root link").exits(2).says("--> defs/wgsl.def:");
}

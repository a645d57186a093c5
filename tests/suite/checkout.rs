//! A Dawn checkout's own templates, on small trees of our own.

use crate::support::{REPOSITORY, Sandbox, files_below};

const DEF: (&str, &str) =
    ("src/tint/lang/depot/depot.def", "type gram\nfn weigh(load: gram) -> gram\n");
const NAMES: &str =
    r#"{{range (LoadIntrinsics "src/tint/lang/depot/depot.def").Sem.Builtins}}{{.Name}}{{end}}"#;

fn body(file: &str) -> &str {
    let after_banner = file.split_once("Do not modify this file directly\n").unwrap().1;
    after_banner.split_once("\n\n").unwrap().1
}

/// The expected text is what Dawn's tool writes for the same tree.
#[test]
fn every_field_and_effect_matches_dawns_tool() {
    let tree = Sandbox::checkout(&[]);
    for (path, bytes) in files_below(format!("{REPOSITORY}/tests/fixtures/checkout").as_ref()) {
        tree.write(&path, bytes);
    }
    tree.run("sources").exits(0);
    tree.run("tests").exits(0);
    let outputs = tree.snapshot().into_keys().filter(|path| path.ends_with(".txt"));
    let all: String =
        outputs.map(|path| format!("==> {path}\n{}", body(&tree.read(&path)))).collect();
    let expected = include_str!("../fixtures/checkout.expected.txt");
    assert!(all == expected, "{}", similar::TextDiff::from_lines(expected, &all).unified_diff());
}

#[test]
fn a_file_keeps_its_year_and_a_new_one_takes_this_year() {
    let tree = Sandbox::checkout(&[DEF, ("src/tint/names.h.tmpl", NAMES)]);
    tree.run("sources").exits(0);
    assert!(
        tree.read("src/tint/names.h").starts_with("// Copyright 2030 The Dawn & Tint Authors\n")
    );
    tree.edit("src/tint/names.h", "2030", "2021");
    tree.run("sources -check-stale").exits(0);
    tree.edit(DEF.0, "weigh", "heft");
    tree.run("sources").exits(0);
    let file = tree.read("src/tint/names.h");
    assert!(file.starts_with("// Copyright 2021 ") && body(&file) == "heft", "{file}");
}

#[test]
fn it_works_from_any_folder_and_sources_takes_a_folder() {
    let tree = Sandbox::checkout(&[
        DEF,
        ("src/tint/names.h.tmpl", NAMES),
        ("src/tint/blank.h.tmpl", " \n"),
    ]);
    let mut command = tree.command(crate::support::DEFGEN);
    crate::support::Run::of(
        command.current_dir(tree.path("src/tint/lang")).args(["sources", "gen"]),
    )
    .exits(0)
    .says("1 file written");
    assert_eq!(body(&tree.read("src/tint/lang/gen/src/tint/names.h")), "weigh");
    assert!(!tree.path("src/tint/names.h").exists());
}

#[test]
fn a_tera_file_does_what_a_go_template_does() {
    let go = r##"{{SetCommentPrefix "#"}}{{$I := LoadIntrinsics "src/tint/lang/depot/depot.def"}}
        {{- range $I.Sem.Builtins}}{{range .Overloads}}{{range $I.Permute .}}
        {{- WriteFile (print .Hash ".txt") .Desc}}{{end}}{{end}}{{PascalCase .Name}} {{Scramble .Name ($I.Sem.Enum "e").NameSet}}{{end}}"##;
    let tera = r##"{{ set_comment_prefix(prefix="#") }}{% set def = "src/tint/lang/depot/depot.def" %}
        {%- set depot = load_intrinsics(path=def) %}{% for builtin in depot.builtins %}
        {%- for test in permutations(path=def, builtin=builtin.name) %}
        {{- write_file(path=test.hash ~ ".txt", content=test.signature) }}{% endfor %}
        {%- include "test/tint/name.tera.inc" %} {{ scramble(word=builtin.name, avoid=["a"]) }}{% endfor %}"##;
    let [from_go, from_tera] = [("tmpl", go), ("tera", tera)].map(|(ending, text)| {
        let template = format!("test/tint/all.txt.{ending}");
        let def = format!("enum e {{ a }}\n{}", DEF.1);
        let tree = Sandbox::checkout(&[
            (DEF.0, &def),
            (&template, text),
            ("test/tint/name.tera.inc", "{{ builtin.name | pascal_case }}"),
        ]);
        tree.run("tests").exits(0).says("2 files written");
        let outputs = tree.snapshot().into_keys().filter(|path| path.ends_with(".txt"));
        outputs.map(|path| (tree.read(&path).replace(&template, ""), path)).collect::<Vec<_>>()
    });
    assert_eq!(from_go, from_tera);
}

const ROWS: (&str, &str) = (
    "src/tint/rows.h.tmpl",
    r#"{{(LoadIntrinsics "src/tint/lang/wgsl/wgsl.def").Table.Templates}}"#,
);
const WGSL: (&str, &str) = (
    "src/tint/lang/wgsl/wgsl.def",
    "enum access { read }\ntype buffer<A: access>\nimplicit(A: access) fn f(buffer<A>)\n",
);
const INCLUDE: &str = "src/tint/utils/templates/intrinsic_table_data.tmpl.inc";
const TABLE_DATA: &str = "src/tint/lang/core/intrinsic/table_data.h";

#[test]
fn the_era_is_detected_and_can_be_overridden() {
    let tree = Sandbox::checkout(&[ROWS, WGSL]);
    let rows = |arguments: &str, said: &str| {
        tree.run(arguments).exits(0).says(said);
        body(&tree.read("src/tint/rows.h")).to_owned()
    };
    assert_eq!(rows("sources -v", "no file shows the era"), "[{A access -1}]");
    tree.write(TABLE_DATA, "struct TemplateInfo { enum class Kind { kType, kNumber }; };");
    tree.run("sources").exits(2).says("cannot tell the era").says(INCLUDE);
    tree.write(INCLUDE, "{{.MatcherIndices}} {{.IsConst}}");
    assert_eq!(rows("sources -v", "2026-06-02"), "[{A Number -1}]");
    assert_eq!(rows("sources -v --era 2026-06-16", "2026-06-16"), "[{A access -1}]");
    tree.write("defgen.toml", "[dawn]\nera = \"2026-01-18\"\n");
    tree.run("sources")
        .exits(2)
        .says("defgen.toml:2:7")
        .says("that day ends in the era `2026-01-09`");
}

#[test]
fn a_missing_file_is_no_evidence() {
    let tree = Sandbox::checkout(&[ROWS, WGSL, (INCLUDE, "{{.MatcherIndices}} {{.IsConst}}")]);
    tree.run("sources").exits(2).says("cannot tell the era").says("table_data.h` would tell");
    tree.run("sources --era 2026-01-19").exits(0);
}

#[test]
fn a_copy_of_tint_needs_no_deps() {
    let tree = Sandbox::with(&[ROWS, WGSL, (INCLUDE, "")]);
    tree.run("sources --era 2026-01-19").exits(0).says("1 file written");
}

#[test]
fn a_folder_of_templates_must_have_some() {
    for (setting, said) in [
        ("sources = ['src/tint', 'src/tnit']", "`src/tnit` in `dawn.sources` is not a folder"),
        ("tests = ['src/tint/lang']", "has no `.tmpl` or `.tera` file"),
        ("tests = ['../tests']", "leaves the checkout"),
    ] {
        let tree = Sandbox::checkout(&[ROWS, WGSL, ("defgen.toml", &format!("[dawn]\n{setting}"))]);
        tree.run("sources --check").exits(2).says("defgen.toml:2:").says(said);
    }
    let tree = Sandbox::checkout(&[ROWS, WGSL, ("defgen.toml", "dawn.sources = ['./src/tint/']")]);
    tree.run("sources").exits(0).says("1 file written");
}

#[test]
fn a_merge_conflict_is_an_error_even_in_an_import() {
    let import = ("src/tint/a.h.tmpl", r#"{{Import "src/tint/a.inc"}}Title"#);
    let tree = Sandbox::checkout(&[import, ("src/tint/a.inc", "Title\n=======\n<<<<<<<<\n")]);
    tree.run("sources").exits(0);
    tree.write("src/tint/a.inc", "a\r\n<<<<<<< ours\r\nb\r\n=======\r\n");
    tree.run("sources").exits(2).says("merge conflict marker").says("src/tint/a.inc:2:1");
}

#[test]
fn a_name_cannot_stand_twice_in_a_cpp_enum() {
    let template = r#"{{$I := LoadIntrinsics "src/tint/lang/core/core.def"}}
enum class ParameterUsage : uint8_t {
{{- range $I.Sem.UniqueParameterNames}}
    k{{PascalCase .}},  // {{.}}
{{- end}}
    kNone,
};"#;
    let tree = Sandbox::checkout(&[("src/tint/enums.h.tmpl", template)]);
    let with = |name: &str| {
        let def = format!("type u\nfn a(row_count: u)\nfn b({name}: u)\n");
        tree.write("src/tint/lang/core/core.def", def);
        tree.run("sources")
    };
    with("row_count").exits(0);
    with("rowCount").exits(2).says("RowCount").says("core.def:3:6").says("fn a(row_count");
    with("none").exits(2).says("kNone").says("core.def:3:6");
}

#[test]
fn literal_numbers_and_nested_matchers_reach_go_templates() {
    let def = "type a\ntype b\ntype c\ntype row<N: num, T>\nmatch ab: a | b\nmatch abc: ab | c\n\
               implicit(T: abc, U: row<2, T>) fn f(x: row<4, T>, y: U) -> row<4, c>\n";
    let template = r#"{{$I := LoadIntrinsics "src/tint/a.def"}}{{$f := index (index $I.Sem.Builtins 0).Overloads 0}}
{{- range $I.Sem.TypeMatchers}}{{.Name}}:{{range .PrecedenceSortedTypes}}{{.Name}}{{end}} ({{.Decl}}) {{end}}
{{$f}} | {{$f.Decl}} | {{$f.ReturnType.TemplateArguments}} | {{ElementType $f.ReturnType}}
{{index ($I.Permute $f) 2}}"#;
    let tree = Sandbox::checkout(&[("src/tint/a.def", def), ("src/tint/a.h.tmpl", template)]);
    tree.run("sources").exits(0);
    let text = tree.read("src/tint/a.h");
    for part in
        ["abc:abc (match abc: ab | c)", "[4 c]", "fn f(x: row<4, c>, y: row<2, c>) -> row<4, c>"]
    {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn an_old_era_without_its_formatter_writes_nothing() {
    let tree = Sandbox::checkout(&[ROWS, WGSL]);
    let before = tree.snapshot();
    let mut command = tree.command(crate::support::DEFGEN);
    crate::support::Run::of(command.args(["sources", "--era", "2025-05-16"]).env("PATH", ""))
        .exits(2)
        .says("cannot find `clang-format`")
        .says("buildtools/");
    assert_eq!(tree.snapshot(), before);
}

#[test]
fn a_revision_that_is_too_old_is_refused() {
    Sandbox::checkout(&[ROWS, WGSL, ("src/tint/intrinsics.def", "")])
        .run("")
        .exits(2)
        .says("too old");
}

#[test]
fn settings_in_the_checkout_change_a_rule() {
    let template = r#"{{$I := LoadIntrinsics "src/tint/a.def"}}{{range $I.Permute (index (index $I.Sem.Builtins 0).Overloads 0)}}{{.}};{{end}}"#;
    let def = "type f32\ntype runtime_array<T>\nimplicit(T) fn length(runtime_array<T>)\n";
    let tree = Sandbox::checkout(&[("src/tint/a.def", def), ("src/tint/a.h.tmpl", template)]);
    tree.run("sources").exits(0).says("0 files written");
    tree.write("defgen.toml", "[dawn.rules]\nwithout = [\"drop.any-runtime-array\"]\n");
    tree.run("sources").exits(0);
    assert_eq!(body(&tree.read("src/tint/a.h")), "fn length(runtime_array<f32>);");
}

#[test]
fn the_spelling_and_table_of_2021_work() {
    let def = "enum access { read write }\ntype _modf_result\ntype f32\n[[display(\"t{A}\")]] type t<T, A: access>\n\
               match any: read | write\n[[stage(\"fragment\")]] fn load<T, A: any>(t<T, A>, t<f32, read>) -> T\n";
    let template = "{{range .Sem.EnumMatchers}}{{.Name}} {{with .Decl.Source.S.Filepath}}{{.}}{{end}};{{end}}\n\
        {{with IntrinsicTable}}{{.MatcherIndices}} {{range .OpenNumbers}}{{.Name}}={{.MatcherIndex}}{{end}} \
        {{range .Functions}}{{.OverloadDescriptions}}{{end}}{{range .Overloads}}{{.CanBeUsedInStage.List}}{{end}}{{end}}";
    let tree = Sandbox::with(&[
        ("DEPS", ""),
        ("src/intrinsics.def", def),
        ("src/table.inl.tmpl", template),
    ]);
    tree.run("").exits(0);
    assert_eq!(
        body(&tree.read("src/table.inl")),
        "any src/intrinsics.def;read ;\n[3 0 0 3 2 2] A=1 [fn load<T, A : any>(t<T, A>, t<f32, read>) -> T][fragment]"
    );
}

//! `lint --since`: what is new, and what only a change can get wrong.

use super::*;

const SINCE: &str = "lint --since HEAD";

#[test]
fn old_findings_are_counted_and_not_shown_wherever_they_move() {
    let sandbox = committed(project(&format!("{TWICE}type spare\nimplicit(U) fn idle(f32)\n")));
    sandbox.run("lint --strict --since HEAD").exits(0).says("0 warnings, 2 already in HEAD");

    // The new overload reads as the old one does, and stands above it.
    sandbox.edit("wgsl.def", "type spare", "implicit(U) fn idle(i32)\ntype spare");
    assert_eq!(warnings(&sandbox, SINCE), ["unused-template wgsl.def:5"]);
    sandbox.run("lint --strict --since HEAD").exits(1).says("2 already in HEAD");
    assert_eq!(warnings(&sandbox, "lint wgsl.def --since HEAD"), ["unused-template wgsl.def:5"]);
}

#[test]
fn a_finding_that_is_no_longer_allowed_is_new() {
    let comment = "// defgen: allow(unused-type)\n";
    let sandbox = committed(project(&format!("{TWICE}{comment}type spare\n")));
    sandbox.edit("wgsl.def", comment, "");
    assert_eq!(warnings(&sandbox, SINCE), ["unused-type wgsl.def:5"]);
}

#[test]
fn everything_is_new_since_a_revision_that_is_broken_or_has_no_project() {
    let broken = committed(project("type spare\nfn broken(\n"));
    broken.edit("wgsl.def", "fn broken(\n", TWICE);
    assert_eq!(warnings(&broken, SINCE), ["unused-type wgsl.def:4"]);

    let empty = committed(Sandbox::with(&[("README", "")]));
    empty.write("defgen.toml", SETTINGS);
    empty.write("wgsl.def", broken.read("wgsl.def"));
    assert_eq!(warnings(&empty, SINCE), ["unused-type wgsl.def:4"]);
}

#[test]
fn an_unknown_revision_is_an_error() {
    committed(project(TWICE)).run("lint --since nowhere").exits(2).says("no commit `nowhere`");
    project(TWICE).run(SINCE).exits(2).says("no repository");
}

fn mirrors(both: &str, only_top: &str) -> Sandbox {
    let settings = "[languages]
low = { def = 'low.def', out = 'l' }
top = { def = 'top.def', out = 't', mirrors = 'low' }";
    let top = format!("{both}{only_top}");
    committed(Sandbox::with(&[("defgen.toml", settings), ("low.def", both), ("top.def", &top)]))
}

#[test]
fn what_is_new_in_a_language_must_be_in_the_one_that_it_mirrors() {
    let sandbox = mirrors("type gram type ounce\nfn weigh(gram, ounce)\n", "fn sugar(gram)\n");
    let new = "fn tare(gram)\nfn weigh(ounce)\n";
    append(&sandbox, "top.def", &format!("{new}fn sugar(ounce)\n"));
    assert_eq!(warnings(&sandbox, SINCE), ["mirror-missing top.def:4", "mirror-missing top.def:5"]);
    sandbox.run(SINCE).says("top has `tare`, and low does not").says("overload at low.def:2:");

    append(&sandbox, "low.def", &format!("{new}fn only_low(gram)\n"));
    assert_eq!(warnings(&sandbox, SINCE), [""; 0]);
}

#[test]
fn an_overload_on_a_type_that_the_mirror_lacks_is_its_own() {
    let sandbox = mirrors("type gram\nfn weigh(gram)\n", "type literal\nfn guess(literal)\n");
    append(&sandbox, "top.def", "fn weigh(literal, gram)\n");
    assert_eq!(warnings(&sandbox, SINCE), [""; 0]);
}

#[test]
fn stages_that_come_to_differ_are_reported_from_either_side() {
    for file in ["top.def", "low.def"] {
        let sandbox = mirrors("type gram\nfn weigh(gram)\n", "");
        sandbox.edit(file, "fn weigh", "@stage(\"compute\") fn weigh");
        assert_eq!(warnings(&sandbox, SINCE), ["mirror-stages top.def:2"]);
        committed(sandbox).run("lint --strict --since HEAD").exits(0);
    }
}

#[test]
fn an_edit_that_multiplies_the_tests_of_a_builtin_is_reported() {
    let mix = "implicit(A: number) fn mix(A, A, A, A, A, A, A)\n";
    let sandbox = committed(project(mix));
    append(&sandbox, "wgsl.def", TWICE);
    assert_eq!(warnings(&sandbox, SINCE), [""; 0]);
    sandbox.edit(
        "wgsl.def",
        "A, A, A, A, A, A)",
        "number, number, number, number, number, number)",
    );
    sandbox
        .run(SINCE)
        .says("the tests of `mix` grow from 4 to 256")
        .says("1 warning (1 test-growth)");
}

#[test]
fn a_wider_matcher_multiplies_the_tests_of_a_builtin_that_was_not_edited() {
    let sandbox = committed(project("type u32\nfn mix(number, number, number, number, number)\n"));
    sandbox.edit("wgsl.def", "f32 | i32", "f32 | i32 | u32");
    sandbox.run(SINCE).says("the tests of `mix` grow from 64 to 486");
}

const TEMPLATE: &str = r#"{{- $I := LoadIntrinsics "src/tint/lang/core/core.def" -}}
{{- range $I.Sem.Builtins}}{{if ne .Name "wide"}}{{range .Overloads}}{{range $I.Permute . -}}
{{- WriteFile (printf "./var/%v/%v.wgsl" .Intrinsic.Name .Hash) "call\n" -}}
{{- end}}{{end}}{{end}}{{end -}}
"#;
const TEMPLATE_PATH: &str = "test/tint/builtins/gen/gen.wgsl.tmpl";

/// A checkout whose tests each have two expectation files.
fn checkout_with_tests(def: &str) -> Sandbox {
    let sandbox = checkout(&[(CORE, def), (TEMPLATE_PATH, TEMPLATE)]);
    generate_expectations(&sandbox, &["msl", "spvasm"]);
    committed(sandbox)
}

fn generate_expectations(sandbox: &Sandbox, endings: &[&str]) {
    sandbox.run("tests").exits(0);
    let is_test = |path: &String| path.starts_with("test/") && path.ends_with(".wgsl");
    for test in sandbox.snapshot().into_keys().filter(is_test) {
        endings.iter().for_each(|ending| sandbox.write(&format!("{test}.expected.{ending}"), ""));
    }
}

#[test]
fn new_tests_need_the_expectations_that_their_neighbours_have() {
    let sandbox = checkout_with_tests("type i32\ntype f32\nfn abs(i32)\nfn sign(f32)\n");
    append(&sandbox, CORE, "fn abs(f32)\nfn round(f32)\n");
    let lacking = [5, 6].map(|line| format!("missing-expectations {CORE}:{line}"));
    assert_eq!(warnings(&sandbox, SINCE), lacking);
    let command = "./tools/run tests --generate-expected test/tint/builtins/gen/var/round`";
    sandbox.run(SINCE).says(command).says("`msl`, `spvasm`");

    generate_expectations(&sandbox, &["msl"]);
    sandbox.run(SINCE).says("have them for `spvasm`");
    generate_expectations(&sandbox, &["spvasm"]);
    assert_eq!(warnings(&sandbox, SINCE), [""; 0]);
}

#[test]
fn a_line_that_a_template_loses_can_multiply_tests_too() {
    let wide = format!("{SCALARS}fn wide({})\n", ["number"; 9].join(", "));
    let sandbox = checkout_with_tests(&wide);
    sandbox.edit(TEMPLATE_PATH, "\"wide\"", "\"\"");
    sandbox.run(SINCE).says("the tests of `wide` grow from 0 to 512");
}

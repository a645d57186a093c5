//! Comments and settings that allow a finding.

use super::*;

#[test]
fn a_comment_allows_only_the_declaration_that_it_stands_at() {
    let sandbox = project(
        "implicit(U) fn first(number) -> f32
// defgen: allow(unused-type, unused-template)
// Kept for a later overload.
implicit(U)
fn second() -> f32
implicit(U) fn third() // defgen: allow(unused-template)
implicit(U) fn fourth() // defgen: allow(unused-templat)
",
    );
    let expected =
        ["unused-template wgsl.def:4", "unused-template wgsl.def:10", "unknown-lint wgsl.def:10"];
    assert_eq!(warnings(&sandbox, "lint wgsl.def"), expected);
    sandbox.run("lint wgsl.def").says("did you mean `unused-template`?").says("2 allowed");
}

#[test]
fn the_settings_allow_a_rule_or_some_names() {
    let sandbox = project(&format!("{TWICE}type spare_a\ntype other\nmatch lone: f32\n"));
    let allow = r#"allow = ["unused-type:spare_*", "unused-matcher", "hiden-overload"]"#;
    sandbox.write("defgen.toml", format!("{SETTINGS}[lint]\n{allow}\n"));
    assert_eq!(
        warnings(&sandbox, "lint"),
        ["unknown-lint defgen.toml:5", "unused-type wgsl.def:6"]
    );
    sandbox.run("lint").says("did you mean `hidden-overload`?");
}

#[test]
fn a_comment_may_stand_on_any_line_of_its_declaration_in_a_file_with_crlf() {
    let def = "\
// defgen: allow(unused-type)
@display(\"spare\")
type spare
type gram
match lone:
    gram // defgen: allow(unused-matcher)
// defgen: allow(unused-type)

type far_below
";
    let sandbox = Sandbox::with(&[("a.def", &def.replace('\n', "\r\n"))]);
    assert_eq!(warnings(&sandbox, "lint a.def"), ["unused-type a.def:9"]);
}

#[test]
fn every_rule_in_the_manual_can_be_allowed_and_none_is_missing_there() {
    let manual = include_str!("../../../docs/lint.md");
    let firsts = manual.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0));
    let mut listed: Vec<_> = firsts.filter(|word| !word.contains(' ')).collect();
    let sandbox = project(&format!("{TWICE}// defgen: allow({})\n", listed.join(", ")));
    sandbox.run("lint --strict").exits(0);

    append(&sandbox, "wgsl.def", "// defgen: allow(x)\n");
    let report = answer(&sandbox, "lint");
    let help = report["diagnostics"][0]["help"].as_str().unwrap();
    let mut known: Vec<_> = help.split_once(": ").unwrap().1.split(", ").collect();
    listed.sort();
    known.sort();
    assert_eq!(listed, known);
}

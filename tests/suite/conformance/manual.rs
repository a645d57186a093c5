//! What the manual shows of conformance tests.

use crate::bundled::naga_command;
use crate::support::page::Page;
use crate::support::{DEFGEN, Run, Sandbox};

const PAGE: &str = include_str!("../../../docs/conformance.md");

/// Each shader that naga gets wrong, with whether the specification accepts it.
pub fn disagreements_with_naga() -> Vec<(&'static str, bool)> {
    let rows = PAGE.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let rows = rows.filter(|(_, rest)| rest.starts_with("Accept") || rest.starts_with("Refuse"));
    let rows: Vec<_> = rows.map(|(shader, rest)| (shader, rest.starts_with("Accept"))).collect();
    assert_eq!(rows.len(), 11);
    rows
}

#[test]
fn naga_gets_each_listed_shader_wrong() {
    for (shader, is_valid) in disagreements_with_naga() {
        assert_eq!(naga_command::complaint(shader).is_some(), is_valid, "{shader}");
    }
}

#[test]
fn the_checker_of_the_guide_passes_its_tests_until_the_language_changes() {
    const GLOW: &str = "docs/examples/glow";
    let (sandbox, file) = (Sandbox::with(&[]), |name| format!("{GLOW}/{name}"));
    sandbox.copy(GLOW);
    sandbox.edit(&file("defgen.toml"), "outputs = [", "outputs = [\"conformance\", ");
    let (page, rules) = (Page::at("docs/conformance.md"), file("defs/glow.rules.toml"));
    sandbox.write(&rules, sandbox.read(&rules) + &page.block("toml"));
    sandbox.write(&file("templates/tests/call.tera"), page.block("jinja"));
    let run = |program, arguments: &str| {
        Run::of(sandbox.command(program).current_dir(sandbox.path(GLOW)).args(arguments.split(' ')))
    };
    let judge = || run(DEFGEN, "judge generated/tests --with ./check --refusal-says overload");
    run(DEFGEN, "--prune").exits(0).never_says("left out");
    run("rustc", "--edition 2024 check.rs").exits(0);
    let summary = judge().exits(0).stdout;
    assert!(PAGE.contains(summary.trim()), "{summary}");

    sandbox.edit(
        &file("defs/glow.def"),
        "max[T: number](a: T, b: T) -> T",
        "max(a: float, b: float) -> float",
    );
    run(DEFGEN, "--prune").exits(0);
    judge().exits(1).says("max: 1 test wrongly refused").says("in 1 group");
}

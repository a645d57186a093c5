//! defgen on Dawn's own revisions, from the clone that `DAWN_GIT` names.

mod bytes;
pub mod tree;

use crate::support::{DEFGEN, Run};
use std::process::Command;

#[track_caller]
fn defgen(arguments: &str) -> Run {
    let mut command = Command::new(DEFGEN);
    Run::of(command.current_dir(tree::tip()).env("NO_COLOR", "1").args(arguments.split(' ')))
        .exits(0)
}

#[test]
fn lint_finds_the_known_mistakes_and_no_others() {
    let run = defgen("lint --format github").says(
        "66 warnings (33 unused-template, 14 unused-matcher, 17 unused-type, 1 wrong-result, 1 mirror-mismatch)",
    );
    let known = [
        ("core", 2039, "wrong-result"),
        ("core", 2278, "mirror-mismatch"),
        ("spirv", 279, "unused-template"),
        ("spirv", 1025, "unused-template"),
        ("spirv", 1554, "unused-template"),
        ("core", 383, "unused-matcher"),
        ("wgsl", 228, "unused-matcher"),
        ("hlsl", 119, "unused-matcher"),
        ("spirv", 56, "unused-type"),
        ("hlsl", 62, "unused-type"),
    ];
    for (language, line, rule) in known {
        let place = format!("{language}.def,line={line},");
        let is_found = run.stdout.lines().any(|row| row.contains(&place) && row.contains(rule));
        assert!(is_found, "no {rule} at {place}");
    }
}

#[test]
fn diff_sees_through_renumbering_and_respelling() {
    let restored = defgen("diff 0abbf305c6^ 0abbf305c6")
        .says("fn hasResource")
        .says("`K` in `texture_multisampled_2d`: gained f32");
    assert!(restored.stdout.lines().count() < 20);
    defgen("diff a3b581e572^ a3b581e572")
        .says("+ builtin dot4add_i8packed")
        .says("+ builtin dot4add_u8packed")
        .says("2 changes in the meaning");
    defgen("diff 4ac9ba92e6^ 4ac9ba92e6").says("No change in the meaning");
}

#[test]
fn explain_leads_from_a_test_to_its_overload_and_from_an_orphan_to_its_rule() {
    defgen("explain textureLoad/6273b1.wgsl").says("wgsl.def:1372").says("C = i32, S = i32");
    defgen("explain arrayLength/1cf529.wgsl").says("keeps it").says("drop.any-runtime-array");
}

#[test]
fn the_pages_on_diff_and_explain_show_real_answers() {
    for page in [include_str!("../../../docs/diff.md"), include_str!("../../../docs/explain.md")] {
        let examples = Vec::from_iter(page.split("```text\n$ defgen ").skip(1));
        assert!(!examples.is_empty());
        for example in examples {
            let (arguments, rest) = example.split_once('\n').unwrap();
            assert_eq!(defgen(arguments).stdout, rest.split_once("```").unwrap().0);
        }
    }
}

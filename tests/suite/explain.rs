//! `explain`, and what a check says about renamed tests.

use crate::lint::{TWICE, answer, project};
use crate::support::Sandbox;
use serde_json::json;

/// The path of the `var` test of `twice` for `f32`.
fn test_of_twice(sandbox: &Sandbox) -> String {
    let answer = answer(sandbox, "explain twice");
    answer["builtins"][0]["overloads"][0]["tested"][0]["paths"][1].as_str().unwrap().to_owned()
}

#[test]
fn a_test_is_explained_from_its_path_or_its_hash() {
    let sandbox = project(&format!("fn other(f32)\n@stage(\"compute\") {TWICE}"));
    let path = test_of_twice(&sandbox);
    assert_eq!(answer(&sandbox, &format!("explain {path}"))["files"][0]["state"], "missing");
    sandbox.run("").exits(0);
    assert!(sandbox.read(&path).contains("fn twice(value: f32) -> f32"));

    let tail = path.strip_prefix("out/tests/var/").unwrap();
    let hash = tail.trim_start_matches("twice/").trim_end_matches(".wgsl");
    let whole = sandbox.path(&path).display().to_string();
    for what in [&path, tail, hash, &whole, &format!("{tail}.expected.msl")] {
        let answer = answer(&sandbox, &format!("explain {what}"));
        let file = answer["files"].as_array().unwrap().last().unwrap();
        assert_eq!((&file["path"], &file["state"]), (&json!(path), &json!("up_to_date")), "{what}");
        assert_eq!(file["template"], "tests/wgsl.tera");
        assert_eq!(file["origin"]["place"]["line"], 5);
        assert_eq!(file["origin"]["permutation"]["bindings"], json!({ "T": "f32" }));
        assert_eq!(file["origin"]["permutation"]["stages"], json!(["compute"]));
    }
    sandbox.run(&format!("explain {hash}")).says("wgsl.def:5").says("T = f32");
    sandbox.run("explain builtin_fn.h").exits(0).says("builtin_fn.h.tera");
}

#[test]
fn a_dropped_permutation_and_its_orphan_name_the_rule() {
    let sandbox = project(TWICE);
    sandbox.run("").exits(0);
    let path = test_of_twice(&sandbox);
    let rules = "extends = 'wgsl'\n[drop.floats]\nwhen.parameter = 'f32'\nwhy = 'not yet'\n";
    sandbox.write("wgsl.rules.toml", rules);
    sandbox
        .run("explain twice")
        .says("twice in wgsl: 1 overload, 2 tests")
        .says("1 permutation left out by drop.floats: not yet (wgsl.rules.toml:2)");
    sandbox.run(&format!("explain {path}")).exits(0).says("an orphan").says("drop.floats");
    sandbox.edit("wgsl.def", "twice", "double");
    sandbox.run(&format!("explain {path}")).exits(0).says("an orphan").never_says("drop.floats");
}

#[test]
fn what_cannot_be_explained_is_an_error() {
    let sandbox = project(TWICE);
    sandbox.run("explain twise").exits(2).says("did you mean `twice`?");
    for what in ["abcdef", "twice/abcdef.wgsl", "a/[{*.x", "../x.y"] {
        sandbox.run(&format!("explain {what}")).exits(2).says("and no orphan, matches");
    }
}

#[test]
fn a_check_names_the_parameter_that_renamed_tests() {
    let sandbox = project(&format!("{TWICE}fn half(f32)\n"));
    sandbox.run("").exits(0);
    sandbox.write(&format!("{}.expected.msl", test_of_twice(&sandbox)), "");
    sandbox.edit("wgsl.def", "half(f32)", "half(i32)");
    sandbox.run("tests --check").exits(1).says("`defgen diff` shows").never_says("renamed");
    sandbox.edit("wgsl.def", "value", "amount");
    sandbox
        .run("tests --check")
        .exits(1)
        .says("4 tests renamed, because `value` is now `amount`")
        .says("The old names have 1 expectation file");
}

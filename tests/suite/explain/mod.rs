//! `explain`, and what a check says about renamed tests.

mod checkout;
mod names;

use crate::support::Sandbox;
use serde_json::{Value, json};

const SETTINGS: &str = "[languages.wgsl]\ndef = 'wgsl.def'\nout = 'out'\n";
const TWICE: &str = "implicit(T: number) fn twice(value: T) -> T\n";

fn project(declarations: &str) -> Sandbox {
    let def = format!("type i32\ntype f32\nmatch number: f32 | i32\n{declarations}");
    Sandbox::with(&[("defgen.toml", SETTINGS), ("wgsl.def", &def)])
}

#[track_caller]
fn answer(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("{arguments} --format json")).exits(0).stdout)
        .unwrap()
}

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
fn tests_that_no_rule_excludes_are_missing_for_a_stated_reason() {
    let sandbox =
        project(&format!("{TWICE}fn half(f32)\ntype box<T> fn odd(f32) -> box<number>\n"));
    sandbox.run("explain odd").says("left out because the return type `box<number>` does not");
    sandbox.write("defgen.toml", format!("{SETTINGS}tests = ['half']"));
    sandbox
        .run("explain twice")
        .says("the language's setting `tests` does not name them (defgen.toml:4)");
    sandbox.write("defgen.toml", format!("{SETTINGS}outputs = ['enum']"));
    sandbox.run("explain twice").says("not tested").says("`outputs` lack `tests` (defgen.toml:4)");
}

#[test]
fn a_conformance_test_says_what_must_happen_and_why() {
    let sandbox = project(&format!("type bool\n{TWICE}op /(f32, f32) -> f32\n"));
    sandbox.write("defgen.toml", format!("{SETTINGS}outputs = ['tests', 'conformance']"));
    sandbox.write("wgsl.rules.toml", "extends = 'wgsl'\n[conformance]\ncomplete = true\n");
    sandbox.run("").exits(0);
    for (name, folder, line) in [("twice", "twice", 5), ("/", "op_slash", 6)] {
        let mut on_disk = Vec::from_iter(sandbox.snapshot().into_keys());
        on_disk.retain(|path| {
            ["accept", "reject"].iter().any(|it| path.contains(&format!("/{it}/{folder}/")))
        });
        let builtin = answer(&sandbox, &format!("explain {name}"))["builtins"][0].take();
        let listed = builtin["overloads"][0]["conformance"].as_array().unwrap();
        assert_eq!(Vec::from_iter(listed.iter().map(|it| it["path"].as_str().unwrap())), on_disk);

        let path = on_disk.last().unwrap();
        let hash = path.rsplit('/').next().unwrap().trim_end_matches(".wgsl");
        for what in [path, hash] {
            let origin = answer(&sandbox, &format!("explain {what}"))["files"][0]["origin"].take();
            assert_eq!(origin["place"]["line"], line);
            assert_eq!(origin["conformance"]["verdict"], "reject");
            let why = origin["conformance"]["why"].as_str().unwrap();
            assert!(sandbox.read(path).contains(why.lines().next().unwrap()), "{why}");
        }
        sandbox.run(&format!("explain {path}")).says("must reject");
    }
    sandbox.run("explain twice").says("1 overload, 4 tests, ").says(" to reject: ");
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

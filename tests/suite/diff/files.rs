//! What `diff` says of generated files and of build targets.

use super::{DEF, commit, json, repository};
use crate::support::Sandbox;
use serde_json::{Value, json};

/// The files that `diff` announces must be those that generating then finds.
#[track_caller]
fn agrees_with_generating(sandbox: &Sandbox, change: impl Fn(&Sandbox)) {
    sandbox.run("--prune --force").exits(0);
    commit(sandbox);
    change(sandbox);
    let (answer, written) = (json(sandbox, "diff"), json(sandbox, "all"));
    let sorted = |mut paths: Vec<Value>| {
        paths.sort_by_key(Value::to_string);
        paths
    };
    let announced = ["added", "rewritten", "orphaned"].map(|key| {
        let parts = ["tests", "sources", "build_files"].map(|part| answer[part][key].clone());
        sorted(parts.iter().flat_map(|paths| paths.as_array().unwrap().clone()).collect())
    });
    let found = ["missing", "changed", "orphans"].map(|key| {
        let files = written[key].as_array().unwrap().iter();
        sorted(files.map(|file| file.get("path").unwrap_or(file).clone()).collect())
    });
    assert_eq!(announced, found);
    assert!(found.iter().any(|paths| !paths.is_empty()));
}

#[test]
fn the_files_that_it_lists_are_the_real_ones() {
    let sandbox = repository(&format!("{DEF}implicit(T) fn any(value: T)\n"));
    let agrees = |change: fn(&Sandbox)| agrees_with_generating(&sandbox, change);
    agrees(|it| it.edit("wgsl.def", "f32 | i32", "f32 | u32"));
    agrees(|it| it.edit("wgsl.def", "half(value", "half(amount"));
    agrees(|it| it.edit("wgsl.def", "type u32", "type u32 type bool"));
    agrees(|it| it.edit("wgsl.def", "@must_use", "@stage(\"compute\")"));
    agrees(|it| it.write("wgsl.rules.toml", "extends = 'wgsl'\n[numbers.default]\nvalues = [2]\n"));
    agrees(|it| it.write("templates/names.txt.tera", "names"));
    agrees(|it| std::fs::remove_file(it.path("templates/names.txt.tera")).unwrap());
}

const TEMPLATE: &str = "test/tint/note.wgsl.tmpl";

fn checkout() -> Sandbox {
    let tree = Sandbox::checkout(&[
        ("src/tint/externals.json", "{}"),
        (
            "tools/src/cmd/gen/build/BUILD.txt.tmpl",
            include_str!("../build_stage/templates/BUILD.txt.tmpl"),
        ),
        ("src/tint/base/text.h", ""),
        ("src/tint/pack/pack.h", ""),
        ("src/tint/app/app.cc", "\n#include \"src/tint/pack/pack.h\"\n"),
        (TEMPLATE, "{{Import \"test/words.txt\"}}flags: {{template \"Model\"}}\n"),
        ("test/words.txt", "{{define \"Model\"}}--model 62{{end}}"),
    ]);
    commit(&tree);
    tree
}

#[test]
fn each_side_runs_its_own_templates() {
    let tree = checkout();
    let agrees = |change: fn(&Sandbox)| agrees_with_generating(&tree, change);
    agrees(|it| it.edit("test/words.txt", "62", "6.2"));
    agrees(|it| it.edit(TEMPLATE, "flags", "options"));
    tree.run("diff")
        .says("0 tests added, 1 rewritten, 0 orphaned")
        .says("with edits to note.wgsl.tmpl; for example: [-flags-]{+options+}: --model 6.2");
    agrees(|it| {
        std::fs::remove_file(it.path(TEMPLATE)).unwrap();
        it.write("test/tint/note.wgsl.tera", "ported");
    });
    agrees(|it| std::fs::remove_file(it.path("test/tint/note.wgsl.tera")).unwrap());
    commit(&tree);
    tree.run("diff HEAD^ HEAD").says("0 tests added, 0 rewritten, 1 orphaned");
    tree.run("diff HEAD HEAD^").says("1 test added, 0 rewritten, 0 orphaned");
}

#[test]
fn a_template_among_the_generated_tests_counts_too() {
    const AMONG_TESTS: &str = "test/tint/builtins/gen/var/extra/one.wgsl.tmpl";
    let tree = checkout();
    agrees_with_generating(&tree, |it| it.write(AMONG_TESTS, "one"));
    commit(&tree);
    tree.run("diff HEAD^ HEAD").says("1 test added, 0 rewritten, 0 orphaned");
    tree.write(AMONG_TESTS, "two");
    tree.run("diff").says("0 tests added, 1 rewritten, 0 orphaned");
}

#[test]
fn a_template_that_fails_spoils_only_its_own_part() {
    let tree = checkout();
    tree.write(TEMPLATE, "{{Nonsense}}");
    tree.write("src/tint/lang/core/core.def", "type gram");
    let run = tree.run("diff").exits(0).says("+ type gram").says("The tests cannot be compared");
    run.says("in the work tree").never_says("No test");
    assert!(json(&tree, "diff")["tests"]["errors"].is_array());
}

#[test]
fn targets_and_dependencies_come_and_go_with_their_causes() {
    let tree = checkout();
    agrees_with_generating(&tree, |it| {
        it.write("src/tint/pack/pack.h", "#include \"src/tint/base/text.h\"\n");
        it.write("src/tint/pack/pack.cc", "");
        it.write("src/tint/zip/zip.h", "");
        it.edit("src/tint/app/app.cc", "\n#", "#include \"src/tint/zip/zip.h\"\n#");
    });
    let rows = "\
+ target zip: zip.h; needed by app
! target pack: gained pack.cc
+ app, pack -> base (src/tint/pack/pack.h:1)
";
    tree.run("diff").says(rows);
    let edge = &json(&tree, "diff")["build"]["dependencies"][0];
    assert_eq!([&edge["from"], &edge["to"]], [&json!("app"), &json!("base")]);
    commit(&tree);
    tree.run("diff HEAD HEAD^").says("- target zip").says("- app, pack -> base");
    tree.write("src/tint/pack/pack.cc", "int unused;\n");
    tree.run("diff").says("No generated file is added, rewritten or orphaned.");
}

//! Which files the stage writes, keeps and gives up.

use super::checkout::assert_mentions;
use super::{SAMPLE, outlined};
use crate::support::Run;

#[test]
fn the_lists_name_templates_and_definitions() {
    let checkout = outlined(SAMPLE);
    for path in [
        "lang/core.def",
        "utils/templates/a.inc",
        "../../tools/src/cmd/gen/x/x.go",
        "../../tools/src/cmd/gen/x/x_test.go",
    ] {
        checkout.write(path, "");
    }
    checkout.build(&[], 0);
    let entries = |list| {
        checkout
            .body(list)
            .lines()
            .filter(|line| line.ends_with(','))
            .collect::<String>()
            .replace([' ', '"'], "")
    };
    assert_eq!(
        entries("generated_sources.gni"),
        "${root_gen_dir}/src/tint/pack/wire/table.h,lang/core/core.def,lang/core.def,utils/templates/a.inc,\
         pack/wire/table.h.tmpl,../../tools/src/cmd/gen/x/x.go,"
    );
    assert_mentions(
        &entries("generated_sources.bzl"),
        &["gen/src/tint/pack/wire/table.h,//src/tint/lang/core:core.def,"],
    );
}

#[test]
fn the_lists_keep_their_year() {
    let checkout = outlined(SAMPLE);
    Run::of(checkout.command(&["build"]).env("SOURCE_DATE_EPOCH", "1000000000")).exits(0);
    checkout.write("base/more.cc.tmpl", "");
    checkout.build(&["--check-stale"], 1);
    checkout.build(&[], 0);
    assert_mentions(&checkout.read("generated_sources.gni"), &["Copyright 2001", "base/more.cc"]);
}

#[test]
fn orphans_are_found_but_not_files_kept_by_hand() {
    let checkout = outlined(&[("a/a.cc", ""), ("b/b.cc", ""), ("c/c.cc", "")]);
    checkout.build(&[], 0);
    let kept = checkout.read("b/BUILD.txt") + "# GEN_BUILD:DO_NOT_GENERATE\n";
    checkout.write("b/BUILD.txt", &kept);
    checkout.write("b/more.cc", "");
    checkout.write("a/BUILD.txt.orig", checkout.read("a/BUILD.txt"));
    std::fs::remove_file(checkout.path("c/c.cc")).unwrap();
    assert_mentions(&checkout.build(&["--check"], 1), &["src/tint/c/BUILD.txt"]);
    checkout.build(&["--prune"], 0);
    assert!(!checkout.path("c/BUILD.txt").exists());
    assert!(checkout.path("a/BUILD.txt.orig").exists());
    assert_eq!(checkout.read("b/BUILD.txt"), kept);

    checkout.write("b/BUILD.txt", kept.replace("GENERATE\n", "GENERAT\n"));
    assert_mentions(&checkout.build(&[], 2), &["did you mean `GEN_BUILD:DO_NOT_GENERATE`?"]);
}

#[test]
fn a_source_that_the_stage_has_read_can_still_be_an_orphan() {
    let checkout = outlined(&[("a/a.cc", ""), ("a/made.cc.tmpl", "int made;")]);
    Run::of(&mut checkout.command(&[])).exits(0);
    std::fs::remove_file(checkout.path("a/made.cc.tmpl")).unwrap();
    let printed = Run::of(&mut checkout.command(&["--check", "--format", "json"])).exits(1);
    let report: serde_json::Value = serde_json::from_str(&printed.stdout).unwrap();
    let [orphan] = &report["orphans"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(orphan["path"], "src/tint/a/made.cc");
}

#[test]
fn without_gn_only_the_other_files_can_be_written() {
    let checkout = outlined(SAMPLE).with_template("BUILD.gn.tmpl", "a = 1");
    let printed = Run::of(checkout.command(&["build"]).env("PATH", "")).exits(2);
    assert_mentions(&printed.all(), &["cannot find `gn`", "buildtools/", "PATH"]);
    assert!(!checkout.path("BUILD.txt").exists());
    Run::of(checkout.command(&["build", "--only", "**/BUILD.txt"]).env("PATH", "")).exits(0);
    assert!(checkout.path("BUILD.txt").exists() && !checkout.path("BUILD.gn").exists());
}

#[test]
fn dot_draws_each_kind() {
    let checkout = outlined(SAMPLE);
    checkout.build(&["-dot"], 0);
    let edges = |file| {
        checkout
            .body(file)
            .lines()
            .filter(|line| line.contains("->"))
            .collect::<String>()
            .replace([' ', '"'], "")
    };
    assert_eq!(edges("lib.dot"), "pack->base;pack/wire->pack/wire:proto;");
    assert_eq!(edges("test.dot"), "base:test->base;pack:test->base;pack:test->pack;");
    assert_eq!(edges("bench.dot"), "");
    checkout.build(&["--check"], 0);
}

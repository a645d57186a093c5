//! Mistakes in the source tree and its configuration.

use super::checkout::assert_mentions;
use super::outlined;

/// The run fails with exactly `count` errors, mentions all of `phrases` and writes nothing.
#[track_caller]
fn assert_fails(files: &[(&str, &str)], count: usize, phrases: &[&str]) {
    let checkout = outlined(files);
    let printed = checkout.build(&[], 2);
    assert_mentions(&printed, phrases);
    assert_eq!(
        printed.lines().filter(|line| line.starts_with("error:")).count(),
        count,
        "{printed}"
    );
    assert!(!checkout.path("BUILD.txt").exists());
}

#[test]
fn one_run_finds_them_all() {
    assert_fails(
        &[
            (
                "a/text.h",
                "\n#include \"src/tint/a/tex.h\"\n#include <zip/z.h>\n#include \"src/tint/a/a_test.h\"\n#endif\n",
            ),
            ("a/a_test.h", "#include \"src/tint/a/text.h\"\n// GEN_BUILD:IGNOR_FILE\n"),
            ("b/b.h", "#include \"src/tint/b/b.h\"\n"),
            ("b/BUILD.cfg", r#"{ "bench": {} }"#),
        ],
        7,
        &[
            "src/tint/a/text.h:2:11",
            "#include \"src/tint/a/tex.h\"",
            "did you mean `src/tint/a/text.h`?",
            "needs the guard `#if HAS_ZIP`",
            "a `lib` file may not include `src/tint/a/a_test.h`, a `test` file",
            "`#endif` has no `#if`",
            "did you mean `GEN_BUILD:IGNORE_FILE`?",
            "a cycle of includes: b/b.h -> b/b.h",
            "no files for a `bench` target",
        ],
    );
}

#[test]
fn cycles_are_shown_whole_and_once() {
    assert_fails(
        &[
            ("a/a.h", "#include \"src/tint/b/b.h\""),
            ("b/b.h", "#include \"src/tint/c/c.h\""),
            ("c/c.h", "#include \"src/tint/a/a.h\""),
            ("x/x.h", "#include \"src/tint/y/y.h\""),
            ("y/y.h", ""),
            ("y/BUILD.cfg", r#"{ "lib": { "AdditionalDependencies": { "Internal": ["x"] } } }"#),
        ],
        2,
        &[
            "includes: a/a.h -> b/b.h -> c/c.h -> a/a.h",
            "src/tint/c/c.h:1",
            "targets: x -> y -> x",
            "src/tint/y/BUILD.cfg:1",
        ],
    );
}

#[test]
fn a_file_outside_every_target_cannot_be_included() {
    let files = [("a/a.cc", "#include \"src/tint/a/a.h\""), ("a/a.h", "// GEN_BUILD:IGNORE_FILE")];
    assert_fails(&files, 1, &["`src/tint/a/a.h` belongs to no target"]);
    assert_fails(&[("a/a.proto", ""), ("a/a.pb.h", "")], 1, &["`src/tint/a/a.pb.h` is in the way"]);
}

#[test]
fn guards_follow_the_preprocessor() {
    let guarded = |before: &str, after: &str| format!("{before}\n#include <zip/z.h>\n{after}\n");
    let good = outlined(&[]);
    for (number, (before, after)) in [
        ("#if HAS_ZIP // why", "#endif"),
        ("#if(HAS_ZIP)", "#endif"),
        ("#if !HAS_ZIP\n#else", "#endif"),
        ("#if !HAS_ZIP\n#elif A\n#elif B", "#endif"),
        ("#if defined(A) && V > 2 && /* and */ \\\n HAS_ZIP", "#endif"),
        ("#if HAS_ZIP\n#ifdef A\n#else", "#endif\n#endif"),
        ("#if HAS_ZIP\n// #endif", "#endif"),
        ("#if HAS_ZIP", "#endif\nR\"(#if A\n#endif\n)\""),
    ]
    .into_iter()
    .enumerate()
    {
        good.write(&format!("a/{number}.cc"), guarded(before, after));
    }
    good.build(&[], 0);

    for before in [
        "#if HAS_ZIP\n#else",
        "#if HAS_ZIP\n#endif\n#if A",
        "#if A && HAS_ZIP || B",
        "#ifdef HAS_ZIP",
    ] {
        assert_fails(&[("a/a.cc", &guarded(before, "#endif"))], 1, &["`#if HAS_ZIP`"]);
    }
}

#[test]
fn a_bad_config_is_one_error() {
    let deep = "[".repeat(100_000);
    for (config, phrase) in [
        ("", "the file is empty"),
        (r#"{ "Condition": "has_zip" "lib": {} }"#, "malformed JSON"),
        (&deep, "malformed JSON"),
        ("[]", "expected an object, found a list"),
        (r#"{ "Conditon": "has_zip" }"#, "did you mean `Condition`?"),
        (r#"{ "lib": { "Output_Name": "a" } }"#, "did you mean `OutputName`?"),
        (r#"{ "Condition": true }"#, "expected a string, found a boolean"),
        (r#"{ "Condition": "a", "condition": "b" }"#, "given twice"),
        (r#"{ "Condition": "has_zip &&" }"#, "expected a variable"),
        (r#"{ "test_cmd": {} }"#, "needs an `OutputName`"),
        (
            r#"{ "lib": { "AdditionalDependencies": { "Internal": ["a:testcmd"] } } }"#,
            "did you mean `a:test_cmd`?",
        ),
        (
            r#"{ "lib": { "AdditionalDependencies": { "External": ["gtst"] } } }"#,
            "did you mean `gtest`?",
        ),
    ] {
        let files =
            [("a/a.cc", "#include <zip/z.h>"), ("a/main_test.cc", ""), ("a/BUILD.cfg", config)];
        assert_fails(&files, 1, &["src/tint/a/BUILD.cfg:1", phrase]);
    }
    assert_fails(
        &[("a/a.cc", ""), ("a/BUILD.cfg/folder", "")],
        1,
        &["cannot read `src/tint/a/BUILD.cfg`"],
    );
    assert_fails(
        &[("externals.json", r#"{ "a": { "IncludePattern": [] } }"#)],
        1,
        &["did you mean `IncludePatterns`?"],
    );
}

#[cfg(unix)]
#[test]
fn a_broken_link_is_not_an_absent_config() {
    let checkout = outlined(&[("a/a.cc", "")]);
    std::os::unix::fs::symlink("gone", checkout.path("a/BUILD.cfg")).unwrap();
    assert_mentions(&checkout.build(&[], 2), &["cannot read `src/tint/a/BUILD.cfg`"]);
}

#[test]
fn a_key_like_no_other_is_only_mentioned() {
    let checkout =
        outlined(&[("a/a.cc", ""), ("a/BUILD.cfg", r#"{ "lib": { "Internal": ["b"] } }"#)]);
    assert_mentions(&checkout.build(&["-v"], 0), &["1 unknown key", "src/tint/a/BUILD.cfg:1:12"]);
}

#[test]
fn a_bad_condition_is_one_error() {
    let deep = "(".repeat(100_000) + "a" + &")".repeat(100_000);
    let wide = (0..40).map(|n| format!("(a{n} && b{n})")).collect::<Vec<_>>().join(" || ");
    for (condition, phrase) in [
        ("(a & b)", "`a & b` is not a variable"),
        ("(a && b || c)", "mixed without brackets"),
        ("((a || b)", "expected `)`"),
        ("((a) b)", "expected `&&` or `||`, found `b`"),
        ("(a) // why", "needs a condition in brackets"),
        (&format!("({deep})"), "deeper than the limit"),
        (&format!("({wide})"), "passes the limit"),
    ] {
        let text = format!("// GEN_BUILD:CONDITION{condition}\n#include <zip/z.h>");
        assert_fails(&[("a/a.cc", &text)], 1, &["src/tint/a/a.cc:1", phrase]);
    }
}

#[test]
fn only_the_first_missing_includes_get_a_guess() {
    let checkout = outlined(&[("a/text.h", "")]);
    let includes = (0..50).map(|number| format!("#include \"src/tint/{number}/text.h\"\n"));
    checkout.write("a/a.cc", includes.collect::<String>());
    let printed = checkout.build(&["--format", "github"], 2);
    assert_eq!(printed.matches("did you mean `src/tint/a/text.h`").count(), 20, "{printed}");
}

#[test]
fn a_merge_conflict_in_a_template_is_an_error() {
    let checkout = outlined(&[("a/a.cc", "")]).with_template("BUILD.x.tmpl", "a\n>>>>>>> theirs\n");
    assert_mentions(&checkout.build(&[], 2), &["merge conflict marker", "BUILD.x.tmpl:2:1"]);
}

//! Settings, flags and names that would give wrong BUILD files without a word.

use super::checkout::{TEMPLATES, assert_mentions};
use super::{SAMPLE, outlined};

const SETTINGS: &str = "../../defgen.toml";

#[test]
fn a_setting_that_matches_nothing_is_an_error_at_its_place() {
    for (setting, place, phrase) in [
        ("sources = 'src/tnit'", "2:11", "`src/tnit` is not a folder"),
        ("sources = '../x'", "2:11", "leaves the checkout"),
        ("templates = 'gen'", "2:13", "`gen` is not a folder"),
        ("externals = 'libs.json'", "2:13", "`libs.json` does not exist"),
        ("flag_files = ['flags.gni']", "2:15", "`flags.gni` does not exist"),
        ("extensions = ['cc', 'h', 'proto', '.mm']", "2:35", "`.mm` in `build.extensions`"),
        ("exclude = ['*', 'bsae/**']", "2:17", "`bsae/**` in `build.exclude` matches no file"),
        ("definitions = ['**/*.deff']", "2:16", "matches no file"),
        ("tool_sources = ['tool/**']", "2:17", "matches no file"),
        ("kinds.demo.stems = ['*_dmeo']", "2:7", "no file is of the kind `demo`"),
        ("kinds.demo.may_include = ['lob']", "2:27", "did you mean `lib`?"),
        ("bazel.externals.zpi = []", "2:17", "did you mean `zip`?"),
        ("bazel.flag = '//a:{varaible}'", "2:14", "lacks `{variable}`"),
        ("lists.bazle.when.on = false", "2:7", "needs a `file` and a `text`"),
        ("lists.gn.text = '{ouptut}'", "2:17", "did you mean `{output}`?"),
    ] {
        let checkout = outlined(SAMPLE);
        checkout.write(SETTINGS, format!("[build]\n{setting}"));
        assert_mentions(&checkout.build(&[], 2), &[&format!("defgen.toml:{place}"), phrase]);
    }
}

#[test]
fn a_setting_may_repeat_what_the_preset_has() {
    let checkout = outlined(SAMPLE);
    checkout.write(SETTINGS, "[build]\nexclude = ['*', 'fuzzers/**', 'app/**']");
    checkout.build(&[], 0);
    assert!(!checkout.path("app/BUILD.txt").exists());
}

#[test]
fn a_flag_must_be_declared_wherever_it_is_used() {
    let declared = ("tint.gni", "has_zip = true\n# has_zap = true\n");
    for (path, text, place) in [
        ("a/BUILD.cfg", r#"{ "condition": "has_zip && has_zap" }"#, "a/BUILD.cfg:1:28"),
        ("a/a.cc", "// GEN_BUILD:CONDITION(!has_zap)", "a/a.cc:1:25"),
        ("externals.json", r#"{ "z": { "Condition": "has_zap" } }"#, "externals.json:1:24"),
        (SETTINGS, "[build.kinds.lib]\nstems = ['*']\ncondition = 'has_zap'", "defgen.toml:3:14"),
        (SETTINGS, "[build.bazel.platforms]\nhas_zap = '@os'", "defgen.toml:2:11"),
    ] {
        let checkout = outlined(&[("a/a.cc", ""), declared, (path, text)]);
        assert_mentions(&checkout.build(&[], 2), &[place, "did you mean `has_zip`?"]);
        checkout.write("CMakeLists.txt", "option(HAS_ZAP)");
        checkout.build(&[], 0);
    }
    let checkout = outlined(&[("a/a.cc", "// GEN_BUILD:CONDITION(mine)"), declared]);
    assert_mentions(&checkout.build(&[], 2), &["`mine` is not declared", "`flags`"]);
    checkout.write(SETTINGS, "build.flags = ['mine']");
    checkout.build(&[], 0);
}

#[test]
fn a_name_that_would_break_a_build_file_is_refused() {
    for (path, named) in [
        ("a/copy of a.cc", "src/tint/a/copy of a.cc"),
        ("a/a(1).h", "src/tint/a/a(1).h"),
        ("a/$a.h.tmpl", "src/tint/a/$a.h.tmpl"),
        ("a;b/c/d.cc", "\"src/tint/a;b\""),
        ("a/#1.def", "src/tint/a/#1.def"),
    ] {
        let printed = outlined(&[("a/a.cc", ""), (path, "")]).build(&[], 2);
        assert_mentions(&printed, &[named, "would break the BUILD files"]);
        assert_eq!(printed.matches("would break").count(), 1, "{printed}");
    }
    let config = ("a/BUILD.cfg", r#"{ "lib": { "OutputName": "a\"b" } }"#);
    assert_mentions(&outlined(&[("a/a.cc", ""), config]).build(&[], 2), &["a/BUILD.cfg:1:26"]);
    outlined(&[("a/c++-é.cc", ""), ("a/read me.txt", "")]).build(&[], 0);
}

#[test]
fn two_targets_cannot_share_a_name_in_cmake() {
    let checkout = outlined(&[("a/b/x.cc", ""), ("a_b/x.cc", "")]);
    checkout.build(&[], 0);
    checkout.write(&format!("{TEMPLATES}/BUILD.cmake.tmpl"), "x");
    assert_mentions(&checkout.build(&[], 2), &["`a/b` and `a_b` are both `a_b` in CMake"]);
}

//! Which targets there are, and what each holds and needs.

use super::checkout::assert_mentions;
use super::{SAMPLE, outlined, sample_outline};
use crate::support::Run;

const OUTLINE: &str = "\
folder app
folder base
folder pack
cmd app:cmd
  always: main.cc [base]
  if has_zip: [pack] <zip>
test_cmd app:test_cmd as all
  always: main_test.cc [base:test] <gtest>
  if fast && has_zip: [pack:test]
lib base
  always: text.h
  if (!is_mac) && (!is_linux): win.cc
test base:test
  always: text_test.cc [base] <gtest>
folder pack/wire
lib pack if has_zip
  always: pack.h [base] <zip>
test pack:test if fast && has_zip
  always: pack_test.cc [base] [pack] <zip>
lib pack/wire if has_zip
  always: table.h* [pack/wire:proto]
fuzz pack/wire:fuzz if has_zip && tint_build_fuzzers
  always: wire_fuzz.cc [pack/wire] [pack/wire:proto]
proto pack/wire:proto if has_zip
  always: wire.proto
";

#[test]
fn a_tree_becomes_targets() {
    let checkout = outlined(SAMPLE);
    assert_eq!(sample_outline(&checkout), OUTLINE);
    checkout.build(&["--check"], 0);
    for threads in ["1", "7"] {
        let mut command = checkout.command(&["build", "--check"]);
        Run::of(command.env("RAYON_NUM_THREADS", threads).current_dir(checkout.path("pack")))
            .exits(0);
    }
}

#[test]
fn files_are_read_as_people_save_them() {
    let checkout = outlined(&[]);
    for (path, text) in SAMPLE {
        let text = text.trim_end().replace('\n', "\r\n");
        checkout.write(path, [b"\xEF\xBB\xBF", text.as_bytes(), b"\r\n// caf\xE9"].concat());
    }
    assert_eq!(sample_outline(&checkout), OUTLINE);
}

#[test]
fn a_template_speaks_for_its_output() {
    let checkout = outlined(SAMPLE);
    checkout.write("pack/wire/table.h", "#include \"src/tint/stale.h\"\n");
    assert_eq!(sample_outline(&checkout), OUTLINE);
    let template = checkout.path("pack/wire/table.h.tmpl");
    std::fs::rename(&template, template.with_extension("tera")).unwrap();
    assert_eq!(sample_outline(&checkout), OUTLINE);
}

#[test]
fn names_give_kinds() {
    let names = "bench.h x_bench.cc main_bench.cc fuzz.h main_fuzz.cc x_main.mm main_test.h test.h x_test.y.cc x.inl";
    let checkout = outlined(&[("top.cc", ""), ("fuzzers/old.cc", "")]);
    names.split(' ').for_each(|name| checkout.write(&format!("a/{name}"), ""));
    checkout.build(&[], 0);
    assert_eq!(checkout.body("BUILD.txt"), "folder a\n");
    assert_eq!(
        checkout
            .body("a/BUILD.txt")
            .replace("\n  always", "")
            .replace(" if tint_build_fuzzers", "?"),
        "lib a: test.h x_test.y.cc\nbench a:bench: bench.h x_bench.cc\nbench_cmd a:bench_cmd: main_bench.cc\n\
         cmd a:cmd: x_main.mm\nfuzz a:fuzz?: fuzz.h\nfuzz_cmd a:fuzz_cmd?: main_fuzz.cc\ntest a:test: main_test.h\n"
    );
}

#[test]
fn directives_and_imports() {
    let checkout = outlined(&[
        (
            "externals.json",
            r#"{ "kit": { "IncludePatterns": ["Kit"] }, "ui": { "IncludePatterns": ["UI/?.h"] } }"#,
        ),
        ("a/gone.cc", "#include \"src/tint/none.h\"\n#endif\n// GEN_BUILD:IGNORE_FILE\n"),
        (
            "a/kept.mm",
            "#include \"src/tint/none.h\"  // GEN_BUILD:IGNORE_INCLUDE\n@import Kit;\n#import <UI/x.h>\n",
        ),
        (
            "a/two.cc",
            "// GEN_BUILD:CONDITION(z && (b || a))\n//GEN_BUILD:CONDITION(a)\n// GEN_BUILD: see the docs\n",
        ),
    ]);
    checkout.build(&[], 0);
    assert_eq!(
        checkout.body("a/BUILD.txt"),
        "lib a\n  always: kept.mm <kit> <ui>\n  if a && z: two.cc\n"
    );
}

#[test]
fn a_long_chain_of_includes_is_followed() {
    let checkout = outlined(&[
        ("a/3000.h", "#include <gtest/gtest.h>"),
        ("b/b.cc", "#include \"src/tint/a/0.h\""),
    ]);
    for link in 0..3000 {
        checkout.write(&format!("a/{link}.h"), format!("#include \"src/tint/a/{}.h\"", link + 1));
    }
    checkout.build(&[], 0);
    assert_eq!(checkout.body("b/BUILD.txt"), "lib b\n  always: b.cc [a] <gtest>\n");
}

#[test]
fn an_era_sets_the_switches_and_settings_override_them() {
    let checkout = outlined(SAMPLE);
    checkout.write("../../defgen.toml", "dawn.era = '2026-01-19'");
    assert_mentions(
        &sample_outline(&checkout),
        &[
            "lib pack/wire\n",
            "fuzz pack/wire:fuzz\n",
            "test pack:test if has_zip && fast\n",
            "pack.h [base]\n  if has_zip: <zip>\n",
        ],
    );
    assert!(!checkout.path("generated_sources.gni").exists());

    checkout.write(
        "../../defgen.toml",
        "dawn.era = '2026-01-19'\n[build.switches]\ninherit_conditions.on = true\n\
         kind_conditions.on = true\nassume_target_condition.on = true",
    );
    assert_eq!(sample_outline(&checkout), OUTLINE);
}

#[test]
fn settings_add_a_kind() {
    let checkout = outlined(&[
        ("a/a.h", ""),
        ("a/use_demo.cc", "#include \"src/tint/a/a.h\""),
        ("a/BUILD.cfg", r#"{ "demo": { "OutputName": "show" } }"#),
        (
            "../../defgen.toml",
            "[build.kinds.demo]\nstems = ['*_demo']\nmay_include = ['lib']\ncondition = 'demos'",
        ),
    ]);
    checkout.build(&[], 0);
    assert_mentions(
        &checkout.body("a/BUILD.txt"),
        &["demo a:demo as show if demos\n  always: use_demo.cc [a]\n"],
    );

    checkout.write("../../defgen.toml", "[build.kinds.demo]\nmay_include = ['lob']");
    assert_mentions(&checkout.build(&[], 2), &["unknown kind `lob`", "did you mean `lib`?"]);
    checkout.write("../../defgen.toml", "[build.switches.kind_condition]");
    assert_mentions(&checkout.build(&[], 2), &["defgen.toml:1", "did you mean `kind_conditions`?"]);
}

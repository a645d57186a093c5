//! The switches and enums in a checkout's hand-written code that list a generated enum.

use super::*;

const SINCE: &str = "lint --since HEAD";
const DEF: &str = "\
enum fruit { apple pear plum_red plum_blue fig }
fn peel()
fn slice()
";
const ALL: [&str; 5] = ["Apple", "Pear", "PlumRed", "PlumBlue", "Fig"];

/// A function with one switch, whose labels are `prefix` and a name.
fn switch(prefix: &str, names: &[&str], end: &str) -> String {
    let cases: String = names.iter().map(|name| format!("    case {prefix}{name}:\n")).collect();
    format!("void F() {{\n  switch (Kind(x)) {{\n{cases}      break;\n    {end}\n  }}\n}}\n")
}

fn orchard(files: &[(&str, &str)]) -> Sandbox {
    committed(checkout(&[&[(CORE, DEF)], files].concat()))
}

fn add_entry(sandbox: &Sandbox, entry: &str) {
    sandbox.edit(CORE, " fig }", &format!(" fig {entry} }}"));
}

/// The notes of the only warning, with no more of each path than the file's name.
#[track_caller]
fn checklist(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let report = answer(sandbox, arguments);
    let [warning] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report:#}") };
    let notes = warning["notes"].as_array().unwrap().iter().map(|note| note.as_str().unwrap());
    notes.map(|note| note.replace("src/tint/", "")).collect()
}

#[test]
fn a_new_entry_gets_the_lists_that_want_it_from_the_surest_down() {
    let open = |names| switch("core::Fruit::k", names, "default: break;");
    let proto =
        "enum Fruit {\n apple = 0;\n pear = 1;\n plum_red = 2;\n plum_blue = 3;\n fig = 4;\n}\n";
    let sandbox = orchard(&[
        ("src/tint/closed.cc", &switch("core::Fruit::k", &ALL, "")),
        ("src/tint/complete.cc", &open(&ALL)),
        ("src/tint/fruit.proto", proto),
        ("src/tint/plums.cc", &open(&["PlumRed", "PlumBlue"])),
        ("src/tint/trap.cc", &switch("core::Fruit::k", &["Fig"], "default: { TINT_ICE(); }")),
        ("src/tint/few.cc", &open(&["Apple"])),
        ("src/tint/unrelated.cc", &switch("Orchard::Fruit::k", &["Early", "Late"], "")),
    ]);
    sandbox.run("lint --strict").exits(0);
    add_entry(&sandbox, "plum_green");
    let expected = [
        "closed.cc:2:3: a switch without `default`",
        "fruit.proto:1:1: `enum Fruit`",
        "complete.cc:2:3: a switch that names every other entry",
        "perhaps also plums.cc:2:3: a switch that names 2 of 5 entries",
        "perhaps also trap.cc:2:3: a switch that fails on all but 1 of 5 entries",
    ];
    assert_eq!(checklist(&sandbox, SINCE), expected);
    assert_eq!(checklist(&sandbox, "lint"), expected);

    sandbox.edit("src/tint/closed.cc", "break;", "case core::Fruit::kPlumGreen: break;");
    sandbox.edit("src/tint/fruit.proto", "}", " plum_green = 5;\n}");
    assert_eq!(checklist(&sandbox, SINCE), expected[2..]);
    sandbox.edit("src/tint/complete.cc", "default:", "case core::Fruit::kPlumGreen: default:");
    sandbox.run("lint --strict --since HEAD").exits(0);
}

#[test]
fn a_short_switch_that_fails_on_other_entries_is_no_hint_beside_a_long_one() {
    let trap = |names| switch("core::Fruit::k", names, "default: TINT_UNREACHABLE();");
    let sandbox = orchard(&[
        ("src/tint/closed.cc", &switch("core::Fruit::k", &ALL, "")),
        ("src/tint/long.cc", &trap(&ALL[..4])),
        ("src/tint/short.cc", &trap(&ALL[..1])),
    ]);
    add_entry(&sandbox, "kiwi");
    sandbox.run(SINCE).says("perhaps also src/tint/long.cc").never_says("short.cc");
}

#[test]
fn an_internal_entry_is_wanted_only_where_the_build_fails_without_it() {
    let sandbox = orchard(&[
        ("src/tint/closed.cc", &switch("core::Fruit::k", &ALL, "")),
        ("src/tint/complete.cc", &switch("core::Fruit::k", &ALL, "default: break;")),
        ("src/tint/copy.cc", &switch("pb::Fruit::", &ALL, "")),
    ]);
    add_entry(&sandbox, "@internal __pip");
    assert_eq!(checklist(&sandbox, SINCE), ["closed.cc:2:3: a switch without `default`"]);
}

#[test]
fn labels_count_through_macros_and_not_in_comments_strings_or_inner_switches() {
    let code = r#"
#define CASE(NAME) \
    case core::BuiltinFn::k##NAME: \
        return 1;
int F() {
    switch (fn) {
        CASE(Peel)
        // case core::BuiltinFn::kDice:
        case core::BuiltinFn::kSlice:
            Print("case core::BuiltinFn::kDice: }", R"(default: })");
            switch (other) { default: break; }
    }
}
"#;
    let sandbox = orchard(&[("src/tint/macro.cc", &code.replace('\n', "\r\n"))]);
    sandbox.run("lint --strict").exits(0);
    append(&sandbox, CORE, "fn dice()\n");
    assert_eq!(checklist(&sandbox, SINCE), ["macro.cc:6:5: a switch without `default`"]);
}

#[test]
fn a_switch_whose_labels_come_from_another_file_wants_nothing() {
    let code = switch("core::Fruit::k", &["Apple", "Pear"], "FOR_OTHER_FRUIT(CASE)");
    let code = format!("#define CASE(Name) case core::Fruit::Name:\n{code}");
    orchard(&[("src/tint/each.cc", &code)]).run("lint --strict").exits(0);
}

#[test]
fn an_enum_without_a_namespace_is_that_of_the_folder() {
    let sandbox = orchard(&[
        ("src/tint/lang/msl/msl.def", "fn peel()\nfn slice()\n"),
        ("src/tint/lang/msl/print.cc", &switch("BuiltinFn::k", &["Peel", "Slice"], "")),
        ("src/tint/lang/core/print.cc", &switch("BuiltinFn::k", &["Peel", "Slice"], "")),
    ]);
    append(&sandbox, "src/tint/lang/msl/msl.def", "fn dice()\nfn grate()\n");
    assert_eq!(checklist(&sandbox, SINCE), ["lang/msl/print.cc:2:3: a switch without `default`"]);
    sandbox.run(SINCE).says("`dice` of `msl::BuiltinFn` is missing from 1 list, and so is `grate`");
}

#[test]
fn a_template_is_named_in_place_of_its_output() {
    let code = switch("core::Fruit::k", &ALL, "");
    let sandbox = orchard(&[("src/tint/name.cc.tmpl", &code)]);
    sandbox.run("").exits(0);
    add_entry(&sandbox, "kiwi");
    assert_eq!(checklist(&sandbox, SINCE), ["name.cc.tmpl:2:3: a switch without `default`"]);
}

#[test]
fn an_entry_that_is_gone_must_go_from_cases_and_tests() {
    let sandbox = orchard(&[
        ("src/tint/print.cc", &switch("core::Fruit::k", &ALL, "")),
        ("src/tint/print_test.cc", "auto a = core::Fruit::kFig;\nauto b = core::Fruit::kFig;\n"),
    ]);
    sandbox.edit(CORE, " fig }", " }");
    for arguments in [SINCE, "lint"] {
        assert_eq!(
            checklist(&sandbox, arguments),
            ["print.cc:7:5: 1 use", "print_test.cc:1:10: 2 uses"]
        );
    }
    sandbox.run(SINCE).says("`core::Fruit` has no entry `kFig`");
}

#[test]
fn a_gap_is_new_if_its_case_was_deleted_and_old_if_the_revision_has_it() {
    let sandbox = orchard(&[("src/tint/print.cc", &switch("core::Fruit::k", &ALL, ""))]);
    sandbox.edit("src/tint/print.cc", "case core::Fruit::kPear:", "");
    sandbox.run(SINCE).says("`pear` of `core::Fruit` is missing");
    let sandbox = committed(sandbox);
    sandbox.run("lint --strict --since HEAD").exits(0);
    sandbox.run("lint --strict").exits(1);
}

#[test]
fn a_language_feature_is_wanted_in_the_files_of_other_formats_too() {
    let def = "src/tint/lang/wgsl/wgsl.def";
    let sandbox = orchard(&[
        (def, "enum language_feature { big_fig old_pear }\n"),
        ("src/tint/status.cc", &switch("wgsl::LanguageFeature::k", &["BigFig", "OldPear"], "")),
        ("src/dawn/common/WGSLFeatureMapping.h", "X(kBigFig, BigFig)\nX(kOldPear, OldPear)\n"),
        ("src/dawn/dawn.json", "[\"big fig\", \"old pear\"]\n"),
    ]);
    sandbox.edit(def, "}", "new_plum }");
    sandbox.run(SINCE).says("from 3 lists").says("WGSLFeatureMapping.h:2:").says("dawn.json:1:");
}

#[test]
fn each_entry_is_allowed_on_its_own() {
    let sandbox = orchard(&[("src/tint/print.cc", &switch("core::Fruit::k", &ALL, ""))]);
    add_entry(&sandbox, "\nkiwi // defgen: allow(missing-case)\nlime");
    sandbox.run(SINCE).says("`lime` of `core::Fruit`").never_says("`kiwi`").says("1 allowed");
}

#[test]
fn a_plain_run_names_the_switches_that_the_new_sources_break() {
    let names = r#"{{range ((LoadIntrinsics "src/tint/lang/core/core.def").Sem.Enum "fruit").Entries}}{{.Name}} {{end}}"#;
    let sandbox = orchard(&[
        ("src/tint/names.h.tmpl", names),
        ("src/tint/print.cc", &switch("core::Fruit::k", &ALL, "")),
    ]);
    sandbox.run("").exits(0).never_says("warning");
    add_entry(&sandbox, "kiwi");
    sandbox.run("").exits(0).says("warning[missing-case]").says("src/tint/print.cc:2:3");
    sandbox.run("--check").exits(0).never_says("warning");
}

#[test]
fn a_hand_written_enum_of_the_same_name_is_not_held_to_the_generated_one() {
    let own = "class Basket {\n  enum class Fruit { kApple, kPear, kNut };\n};\n";
    let cases = switch("Fruit::k", &["Apple", "Pear", "Nut"], "");
    let [header, source] = ["h", "cc"].map(|ending| format!("src/tint/lang/core/basket.{ending}"));
    for files in [&[(&*source, &*[own, &cases].concat())][..], &[(&header, own), (&source, &cases)]]
    {
        orchard(files).run("lint").never_says("basket");
    }
    orchard(&[(&source, &cases)]).run("lint").says("basket");
}

//! `lint`, `explain` and the report of a rename, on small projects.

use crate::support::Sandbox;
use serde_json::Value;

const SETTINGS: &str = "[languages.wgsl]\ndef = \"wgsl.def\"\nout = \"out\"\n";
const SCALARS: &str = "type i32\ntype f32\nmatch number: f32 | i32\n";
pub const TWICE: &str = "implicit(T: number) fn twice(value: T) -> T\n";

pub fn project(declarations: &str) -> Sandbox {
    Sandbox::with(&[("defgen.toml", SETTINGS), ("wgsl.def", &format!("{SCALARS}{declarations}"))])
}

#[track_caller]
pub fn answer(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("{arguments} --format json")).exits(0).stdout)
        .unwrap()
}

/// Each warning as `rule file:line`.
#[track_caller]
fn warnings(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let report = answer(sandbox, arguments);
    let rows = report["diagnostics"].as_array().unwrap().iter().map(|each| {
        format!("{} {}:{}", each["rule"], each["place"]["file"], each["place"]["line"])
            .replace('"', "")
    });
    rows.collect()
}

#[test]
fn each_rule_about_one_file_finds_its_mistake_without_a_project() {
    let def = "\
type gram
type ounce
type stone
type crate<T>
match mass: gram | ounce
match metric: gram
implicit(T: mass, U: mass) fn weigh(T)
fn weigh(gram)
conv gram(ounce) -> ounce
implicit(T) fn stack(T, T)
fn stack(crate<gram>, crate<gram>)
";
    let sandbox = Sandbox::with(&[("a.def", def)]);
    let expected = [
        "unused-type a.def:3",
        "unused-matcher a.def:6",
        "unused-template a.def:7",
        "hidden-overload a.def:8",
        "wrong-result a.def:9",
        "hidden-overload a.def:11",
    ];
    assert_eq!(warnings(&sandbox, "lint a.def"), expected);
    sandbox.run("lint a.def --strict").exits(1).says("6 warnings (1 unused-template");
    sandbox
        .run("lint a.def --format github")
        .says("::warning file=a.def,line=3,col=6,title=unused-type::");
}

#[test]
fn what_is_deliberate_is_not_reported() {
    let def = "\
type gram
type ounce
type crate<T>
match mass: gram | ounce
fn make<T: mass>()
implicit(K: mass) fn fetch<T: crate<K> >()
implicit(T: mass) fn mix(T, T)
fn mix(gram, ounce)
implicit(T: mass) @member_function fn size(T)
fn size(gram)
implicit(T: mass) fn fold(@const T)
fn fold(gram)
ctor small_crate() -> crate<gram>
ctor gram<T: gram>() -> T
";
    Sandbox::with(&[("a.def", def)]).run("lint a.def --strict").exits(0).says("0 warnings");
}

#[test]
fn errors_come_without_warnings() {
    let sandbox = project("type spare\nfn broken(nothing)\n");
    sandbox.run("lint").exits(2).says("unknown type `nothing`").never_says("spare");
}

#[test]
fn a_broken_template_is_an_error() {
    let sandbox = project(TWICE);
    sandbox.write("templates/list.txt.tera", "{{ no_such_variable }}");
    sandbox.run("lint").exits(2).says("templates/list.txt.tera:1:");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_comment_allows_only_the_declaration_that_it_stands_at() {
    let sandbox = project(
        "implicit(U) fn first(number) -> f32
// defgen: allow(unused-type, unused-template)
// Kept for a later overload.
implicit(U)
fn second() -> f32
implicit(U) fn third() // defgen: allow(unused-template)
implicit(U) fn fourth() // defgen: allow(unused-templat)
",
    );
    let expected =
        ["unused-template wgsl.def:4", "unused-template wgsl.def:10", "unknown-lint wgsl.def:10"];
    assert_eq!(warnings(&sandbox, "lint wgsl.def"), expected);
    sandbox.run("lint wgsl.def").says("did you mean `unused-template`?").says("2 allowed");
}

#[test]
fn the_settings_allow_a_rule_or_some_names() {
    let sandbox = project(&format!("{TWICE}type spare_a\ntype other\nmatch lone: f32\n"));
    let allow = r#"allow = ["unused-type:spare_*", "unused-matcher", "hiden-overload"]"#;
    sandbox.write("defgen.toml", format!("{SETTINGS}[lint]\n{allow}\n"));
    assert_eq!(
        warnings(&sandbox, "lint"),
        ["unknown-lint defgen.toml:5", "unused-type wgsl.def:6"]
    );
    sandbox.run("lint").says("did you mean `hidden-overload`?");
}

#[test]
fn an_import_is_unused_only_if_no_language_uses_it() {
    let settings =
        "[languages]\na = { def = 'a.def', out = 'a' }\nb = { def = 'b.def', out = 'b' }";
    let sandbox = Sandbox::with(&[
        ("defgen.toml", settings),
        ("units.def", "type gram\ntype ounce\ntype stone\n"),
        ("a.def", "import \"units.def\"\nfn weigh(gram)\n"),
        ("b.def", "import \"units.def\"\nfn weigh(ounce)\n"),
    ]);
    assert_eq!(warnings(&sandbox, "lint"), ["unused-type units.def:3"]);
    sandbox.run("lint a.def --strict").exits(0);
}

#[test]
fn only_the_users_own_rules_must_match() {
    let sandbox = project(TWICE);
    sandbox.run("lint --strict").exits(0);
    let rules = "\
extends = 'wgsl'
[drop]
whole = { when.parameter = 'i32', why = 'matches only once T is bound' }
slip = { when.builtins = ['twise'], why = 'misspelled' }
# defgen: allow(unmatched-rule)
later = { when.builtins = ['thrice'], why = 'planned' }
[elements]
vector = 0
";
    sandbox.write("wgsl.rules.toml", rules);
    let expected = ["unmatched-rule wgsl.rules.toml:4", "unmatched-rule wgsl.rules.toml:8"];
    assert_eq!(warnings(&sandbox, "lint"), expected);
}

#[test]
fn mirrors_must_agree_on_what_they_share() {
    let settings = "[languages]\nlow = { def = 'low.def', out = 'l' }\ntop = { def = 'top.def', out = 't', mirrors = 'low' }";
    let low = "\
type gram type ounce
fn narrow(gram)
fn split(gram)
fn split(ounce)
fn result(gram) -> gram
fn only_here(ounce)
";
    let top = "\
type gram type ounce type carat
match mass: gram | ounce | carat
fn narrow(mass)
implicit(M: mass) fn split(M)
fn result(gram) -> ounce
";
    let sandbox = Sandbox::with(&[("defgen.toml", settings), ("low.def", low), ("top.def", top)]);
    assert_eq!(
        warnings(&sandbox, "lint"),
        ["mirror-mismatch low.def:2", "mirror-mismatch low.def:5"]
    );
    sandbox.run("lint").says("low's `narrow` lacks `ounce` for `mass`, which top's takes");
}

#[test]
fn a_checkout_is_checked_against_its_cpp() {
    let overloads: String =
        (1..=256).map(|n| format!("fn many(t{}, t{})\n", n % 17, n / 17)).collect();
    let types: String = (0..17).map(|n| format!("type t{n}\n")).collect();
    let matchers: String = (0..17).map(|n| format!("BOTH({n})\n")).collect();
    let sandbox = Sandbox::checkout(&[
        ("src/tint/lang/core/core.def", "enum usages { load }\n"),
        (
            "src/tint/lang/hlsl/hlsl.def",
            &format!(
                "type gram\n@const(\"weigh\") fn weigh(load: gram, tare: gram, extra: gram)\n{types}{overloads}"
            ),
        ),
        (
            "src/tint/lang/hlsl/builtin_fn.cc.tmpl",
            "int GetSideEffects(BuiltinFn fn) {\n case BuiltinFn::kMany: // BuiltinFn::kWeigh\n}\n",
        ),
        (
            "src/tint/lang/core/intrinsic/type_matchers.h",
            &format!(
                "inline bool MatchGram();\n#define BOTH(n) JOIN(MatchT, n) \\\n JOIN2(Build, T, n)\n{matchers}"
            ),
        ),
        ("src/tint/lang/core/constant/eval.h", "class Eval { Result Weigh(); };\n"),
        ("src/tint/lang/core/enums.h.tmpl", "enum class ParameterUsage { kExtra };\n"),
        ("src/tint/lang/core/intrinsic/table_data.h", "// kaccess\nuint8_t num_overloads;\n"),
    ]);
    sandbox
        .run("lint")
        .exits(0)
        .says("add `case BuiltinFn::kWeigh:` to the switch at src/tint/lang/hlsl/builtin_fn.cc.tmpl:1:")
        .says("the type `gram` lacks `BuildGram` in C++")
        .says("add `tare` to core's `enum usages`, at src/tint/lang/core/core.def:1:")
        .says("has no function `weigh`")
        .says("did you mean `Weigh`?")
        .says("hlsl has 256 overloads of `many`, but a `uint8_t` allows 255")
        .says("5 warnings");
    sandbox.edit("src/tint/lang/core/intrinsic/table_data.h", "uint8_t", "uint16_t");
    sandbox.run("lint").says("4 warnings").never_says("index-overflow");
}

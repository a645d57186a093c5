//! The rules about the declarations and rules files of any project.

use super::*;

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
fn the_first_example_of_the_manual_is_what_lint_prints() {
    let manual = include_str!("../../../docs/lint.md").replace('\r', "");
    let block = |start| manual.split_once(start).unwrap().1.split_once("```").unwrap().0;
    let run = Sandbox::with(&[("scales.def", block("```text\n"))]).run("lint scales.def");
    assert_eq!(run.stderr + &run.stdout, block("$ defgen lint scales.def\n"));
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
fn an_implicit_parameter_must_be_bound_by_an_argument() {
    let def = "\
type gram
type ounce
type crate<T>
match mass: gram | ounce
match metric: gram
implicit(T: mass) fn guess() -> T
implicit(T: metric) fn only_choice() -> T
implicit(T: mass, C: crate<T>) fn unpack(C) -> T
fn make<T: mass>() -> T
";
    let sandbox = Sandbox::with(&[("a.def", def)]);
    assert_eq!(warnings(&sandbox, "lint a.def"), ["unbound-template a.def:6"]);
}

#[test]
fn a_matcher_is_not_used_by_an_entry_of_its_name() {
    let def = "enum mode { fast exact }\nmatch fast: mode.fast\n";
    assert_eq!(
        warnings(&Sandbox::with(&[("a.def", def)]), "lint a.def"),
        ["unused-matcher a.def:2"]
    );
}

const ROWS: &str = "type gram\ntype row<N: num, T>\ntype pair<T>\n";
const PAIR: &str = "[aliases]\n'pair<T>' = 'row<2, T>'\n";

#[test]
fn an_alias_is_the_type_that_it_stands_for() {
    let def = "\
implicit(N: num) fn sum(row<N, gram>)
fn sum(pair<gram>)
ctor pair(gram) -> row<2, gram>
ctor row(gram) -> pair<gram>
ctor pair(gram, gram, gram) -> row<3, gram>
";
    let sandbox = Sandbox::with(&[("a.def", &format!("{ROWS}{def}"))]);
    let wrong = ["wrong-result a.def:6", "wrong-result a.def:7", "wrong-result a.def:8"];
    assert_eq!(warnings(&sandbox, "lint a.def"), wrong);
    sandbox.write("a.rules.toml", PAIR);
    assert_eq!(warnings(&sandbox, "lint a.def"), ["hidden-overload a.def:5", wrong[2]]);
}

#[test]
fn a_type_that_only_calls_pass_is_in_use_and_an_idle_alias_is_not() {
    let def = format!("{ROWS}type literal\nfn weigh(gram)\n");
    let rules = format!("{PAIR}[conversions]\nliteral = {{ gram = 1 }}\n");
    let sandbox = Sandbox::with(&[("a.def", &def), ("a.rules.toml", &rules)]);
    assert_eq!(warnings(&sandbox, "lint a.def"), ["unused-type a.def:3"]);
}

#[test]
fn thousands_of_hidden_overloads_are_each_reported_once() {
    let types: String = (0..2000).map(|n| format!("type t{n}\nfn f(t{n})\n")).collect();
    let sandbox = Sandbox::with(&[("a.def", &format!("implicit(T) fn f(T)\n{types}"))]);
    sandbox.write("defgen.toml", "[languages.a]\ndef = 'a.def'\nout = 'a'\noutputs = ['enum']\n");
    let found = warnings(&sandbox, "lint");
    assert_eq!(found.iter().filter(|it| it.starts_with("hidden-overload")).count(), 2000);
}

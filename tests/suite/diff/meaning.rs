//! What `diff` says of the definitions.

use super::{DEF, commit, json, repository};
use crate::support::Sandbox;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;
use std::collections::BTreeSet;

const NO_CHANGE: &str = "No change in the meaning of the definitions";
const TYPES: &str = "\
type i32 type u32 type f32 type literal
type vec<N: num, T> type vec2<T> type vec3<T>
match whole: i32 | u32
";

/// A language that gets no tests, so that only the comparison of meaning takes time.
fn untested(def: &str, rules: &str) -> Sandbox {
    let settings = "[languages.own]\ndef = 'own.def'\nout = 'out'\noutputs = ['enum']\n";
    let sandbox =
        Sandbox::with(&[("defgen.toml", settings), ("own.def", def), ("own.rules.toml", rules)]);
    commit(&sandbox);
    sandbox
}

/// The rows above the summary.
#[track_caller]
fn rows(old: &str, new: &str) -> String {
    let rules = "[aliases]\n'vec2<T>' = 'vec<2, T>'\n'vec3<T>' = 'vec<3, T>'\n";
    let sandbox = untested(&format!("{TYPES}{old}"), rules);
    sandbox.write("own.def", format!("{TYPES}{new}"));
    let answer = sandbox.run("diff").exits(0).stdout;
    let rows = answer.lines().take_while(|line| !line.contains("in the meaning of"));
    Vec::from_iter(rows.skip(1)).join("\n")
}

#[test]
fn order_and_spelling_are_no_change() {
    let sandbox = repository(DEF);
    let respelled = "\
type f32 type u32 type i32 type vec<Size: num, E>
enum mode { exact, fast }
match scalar: i32 | f32
@must_use fn half[F: f32](value: F) -> f32
fn twice[E: scalar, Size: num](value: vec<Size, E>) -> vec<Size, E>
fn twice[E: scalar](value: E) -> E // A comment.
";
    sandbox.write("wgsl.def", respelled);
    sandbox.run("diff").exits(0).says(NO_CHANGE).says("No test is added, rewritten or orphaned.");
}

#[test]
fn overloads_that_merge_or_split_gain_and_lose_nothing() {
    let (two, one) = ("fn view(at: i32)\nfn view(at: u32)", "fn view[I: whole](at: I)");
    let same = "= view (own.def:4): the same calls, in other overloads";
    assert_eq!(rows(two, one), same);
    assert_eq!(rows(one, two), same);
    assert!(rows(two, &format!("@must_use {one} -> f32")).contains("now returns f32, was nothing"));
    // Two choices are more than one.
    let tied = rows("fn add(whole, whole)", "fn add[T: whole](T, T)");
    assert!(tied.contains("`T`: is now one choice in places that could differ"), "{tied}");
    let wider = "match any: i32 | u32 | f32\nfn add[T: whole, U: any](T, U)";
    let untied = rows("fn add[T: whole](T, T)", wider);
    assert!(untied.contains("`U`: may now differ from `T`; `U`: gained f32"), "{untied}");
}

#[test]
fn an_alias_is_the_type_that_it_stands_for() {
    assert_eq!(
        rows("fn cross(vec3<f32>) -> vec3<f32>", "fn cross(vec<3, f32>) -> vec<3, f32>"),
        ""
    );
    assert_eq!(
        rows("fn f[N: num](vec<N, f32>)\nfn f(vec2<f32>)", "fn f[N: num](vec<N, f32>)"),
        "= f (own.def:4): the same calls, in other overloads"
    );
    assert!(rows("fn f(vec3<f32>)", "fn f(vec<2, f32>)").contains("2 replaces 3"));

    let def = format!("{TYPES}fn f(vec3<f32>)\nfn g(vec3<i32>)");
    let sandbox = untested(&def, "[aliases]\n'vec3<T>' = 'vec<3, T>'\n");
    sandbox
        .write("own.rules.toml", "[aliases]\n'vec3<E>' = 'vec<4, E>'\n[conversions]\ni32.f32 = 1");
    sandbox
        .run("diff")
        .says("! type vec3 (own.def:2): what it is an alias of is now vec<4, {0}>, was vec<3, {0}>")
        .says("! type i32 (own.def:1): what it converts to is now f32 (rank 1), was nothing")
        .says("2 changes");
}

#[test]
fn a_family_is_all_of_its_members() {
    let types = "type f32 type list<T> type array<T, N: num> type any<T>\n";
    let (list, array) = ("fn sum(list<f32>)\n", "fn sum[N: num](array<f32, N>)\n");
    let sandbox = untested(
        &format!("{types}{list}{array}"),
        "[families]\n'any<T>' = ['list<T>', 'array<T, N>']",
    );
    sandbox.write("own.def", format!("{types}fn sum(any<f32>)"));
    sandbox.run("diff").says("= sum (own.def:2): the same calls").says(NO_CHANGE);
    commit(&sandbox);
    sandbox.run("diff HEAD HEAD^").says(NO_CHANGE);
    sandbox.edit("own.def", "fn sum(any<f32>)", list);
    sandbox.run("diff").says("! fn sum([-any-]{+list+}<f32>)").says("1 change");
}

#[test]
fn one_edit_to_many_overloads_is_one_row_with_its_part_marked() {
    let def =
        |ty: &str| String::from_iter((0..8).map(|n| format!("fn load{n}(f32, mask: {ty})\n")));
    let expected = "\
! 8 overloads of load0, load1, load2, load3, load4 and 3 more (own.def:4): `mask`: literal replaces u32
    fn load0(f32, mask: [-u32-]{+literal+})";
    assert_eq!(rows(&def("u32"), &def("literal")), expected);
}

#[test]
fn a_few_added_signatures_are_shown() {
    let all = "fn size(i32)\nfn size(u32)\nfn size(f32)\nfn size(literal)\n";
    let shown = "(own.def:4)\n    fn size(i32)\n    fn size(u32)\n    fn size(f32)";
    assert_eq!(rows("", all), format!("+ builtin size, with 4 overloads {shown}"));
    assert_eq!(
        rows("fn size()", &format!("{all}fn size()")),
        format!("+ 4 overloads of size {shown}")
    );
}

#[test]
fn overloads_that_go_with_their_types_are_a_part_of_that_row() {
    let plain = String::from_iter((0..4).map(|n| format!("fn f{n}(f32)\n")));
    let more = format!("type a type b\n{plain}fn f0(a) fn f1(a) fn f2(vec2<b>) fn f3(b)");
    let expected = "- types a, b (own.def:4)\n    and with them 4 overloads of f0, f1, f2, f3";
    assert_eq!(rows(&more, &plain), expected);
}

#[test]
fn an_imported_declaration_is_one_row_for_all_its_languages() {
    let settings =
        "[languages]\na = { def = 'a.def', out = 'a' }\nb = { def = 'b.def', out = 'b' }";
    let import = "import \"mode.def\"";
    let files = [("defgen.toml", settings), ("a.def", import), ("b.def", import)];
    let sandbox = Sandbox::with(&files);
    sandbox.write("mode.def", "enum mode { fast }");
    commit(&sandbox);
    sandbox.edit("mode.def", "fast", "fast slow");
    sandbox.run("diff").says("a, b\n! enum mode (mode.def:1): gained slow\n1 change");

    let write = |options: &str| {
        for file in ["a.def", "b.def"] {
            sandbox.write(file, format!("type x type y match some: {options} fn f(some)"));
        }
    };
    write("x");
    commit(&sandbox);
    write("x | y");
    sandbox.run("diff").says("a, b\n! matcher some (a.def:1, b.def:1): gained y").says("1 change");
}

#[test]
fn each_kind_of_change_is_named() {
    let sandbox = repository(DEF);
    sandbox.edit("wgsl.def", "fast exact", "exact slow");
    sandbox.edit("wgsl.def", "f32 | i32", "f32 | i32 | u32");
    sandbox.edit("wgsl.def", "type u32", "@precedence(2) type u32 type f16");
    let half = "@stage(\"compute\") fn half(@const value: f32) -> i32\nfn half()\nfn third(f16)";
    sandbox.edit("wgsl.def", "@must_use fn half(value: f32) -> f32", half);
    commit(&sandbox);
    sandbox
        .run("diff HEAD^ HEAD")
        .exits(0)
        .says("! enum mode (wgsl.def:1): gained slow; lost fast")
        .says("! type u32 (wgsl.def:3): @precedence is now 2, was 0")
        .says("+ type f16 (wgsl.def:3)")
        .says("! matcher number (wgsl.def:6): gained u32")
        .says("this changes 2 overloads of twice; instantiations: 2 gained, 0 lost")
        .says("! fn half({+@const +}value: f32) -> [-f32-]{+i32+} (wgsl.def:9)")
        .says("now returns i32, was f32; is no longer @must_use")
        .says("@stage is now compute, was vertex + fragment + compute")
        .says("`value`: is now @const")
        .says("+ fn half() (wgsl.def:10)")
        .says("+ builtin third (wgsl.def:11): fn third(f16)");
    sandbox.run("diff HEAD HEAD^").says("- builtin third").says("- fn half()").says("lost u32");
    let answer = json(&sandbox, "diff HEAD^");
    let changes = answer["languages"][0]["changes"].as_array().unwrap();
    let twice = changes.iter().find(|change| change["name"] == "twice").unwrap();
    assert_eq!(twice["details"][0]["gained"], json!(["u32"]));
    assert_eq!(twice["place"]["line"], 7);
}

#[test]
fn like_changes_are_summed_up_and_never_enumerated() {
    let parameters = ["digit"; 15].join(", ");
    let overloads: String = (0..9).map(|n| format!("fn f{n}({parameters})\n")).collect();
    let def = format!("type a type b type c type d\nmatch digit: a | b | c\n{overloads}");
    let settings = "[languages.wide]\ndef = 'wide.def'\nout = 'out'\n";
    let sandbox = Sandbox::with(&[("defgen.toml", settings), ("wide.def", &def)]);
    commit(&sandbox);
    sandbox.edit("wide.def", "| c", "| c | d");
    let gained = 9 * (4u64.pow(15) - 3u64.pow(15));
    sandbox
        .run("diff")
        .says("this changes 9 overloads of f0, f1, f2, f3, f4 and 4 more")
        .says(&format!("instantiations: {gained} gained, 0 lost"));
    sandbox.run("diff -v").says("    fn f8(");
}

#[test]
fn markdown_keeps_the_users_text_inside_its_fence() {
    let sandbox = repository(DEF);
    sandbox.edit("wgsl.def", "type i32", "@display(\"```<b>@all\") type i32");
    let comment = sandbox.run("diff --format markdown").exits(0).stdout;
    let fenced = comment.split_once("\n````diff\n").unwrap().1.strip_suffix("\n````\n").unwrap();
    assert!(fenced.contains("```<b>@all") && !fenced.contains("````"), "{comment}");
}

/// Two arguments, each from a set of the three types given as bits, and whether they must be the same.
type Form = (u8, u8, bool);

fn declared(name: &str, forms: &BTreeSet<Form>) -> String {
    let each = forms.iter().map(|&(a, b, is_tied)| match is_tied {
        true => format!("fn {name}[T: set{a}](vec2<T>, T)\n"),
        false => format!("fn {name}(vec<2, set{a}>, set{b})\n"),
    });
    each.collect()
}

fn calls(forms: &BTreeSet<Form>) -> BTreeSet<(u8, u8)> {
    let all = [1, 2, 4].into_iter().flat_map(|x| [1, 2, 4].map(|y| (x, y)));
    let accepts = |&(a, b, is_tied): &Form, (x, y): (u8, u8)| {
        a & x != 0 && if is_tied { x == y } else { b & y != 0 }
    };
    all.filter(|&call| forms.iter().any(|form| accepts(form, call))).collect()
}

#[test]
fn a_builtin_changes_exactly_when_the_calls_that_it_accepts_do() {
    let form = (1..8u8, 1..8u8, any::<bool>())
        .prop_map(|(a, b, tied)| (a, if tied { 0 } else { b }, tied));
    let forms = || proptest::collection::btree_set(form.clone(), 1..6);
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() });
    let pairs = Vec::from_iter((0..150).map(|index| {
        let (before, after) = (forms(), forms()).new_tree(&mut runner).unwrap().current();
        // Overloads that are only added often accept nothing new.
        let after = if index % 2 == 0 { &before | &after } else { after };
        (before, after)
    }));

    let mut start = "type t1 type t2 type t4 type vec<N: num, T> type vec2<T>\n".to_owned();
    for set in 1..8 {
        let members =
            [1, 2, 4].into_iter().filter(|bit| set & bit != 0).map(|bit| format!("t{bit}"));
        start += &format!("match set{set}: {}\n", Vec::from_iter(members).join(" | "));
    }
    let (mut old, mut new) = (start.clone(), start);
    for (index, (before, after)) in pairs.iter().enumerate() {
        old += &declared(&format!("f{index}"), before);
        new += &declared(&format!("f{index}"), after);
    }
    let sandbox = untested(&old, "[aliases]\n'vec2<T>' = 'vec<2, T>'\n");
    sandbox.write("own.def", new);
    let answer = json(&sandbox, "diff");
    let changes = answer["languages"][0]["changes"].as_array().unwrap();
    let reported =
        BTreeSet::from_iter(changes.iter().map(|it| it["name"].as_str().unwrap().to_owned()));
    let differing =
        pairs.iter().enumerate().filter(|(_, (before, after))| calls(before) != calls(after));
    assert_eq!(reported, BTreeSet::from_iter(differing.map(|(index, _)| format!("f{index}"))));
    assert!(reported.len() < pairs.len() - 5, "some pairs must accept the same calls");
}

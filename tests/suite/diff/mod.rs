//! `diff`, which needs git.

use crate::support::{DEFGEN, Run, Sandbox};
use serde_json::{Value, json};

const SETTINGS: &str = "[languages.wgsl]\ndef = \"wgsl.def\"\nout = \"out\"\n";
const DEF: &str = "\
enum mode { fast exact }
type i32
type u32
type f32
type vec<N: num, T>
match number: f32 | i32
implicit(T: number) fn twice(value: T) -> T
implicit(N: num, T: number) fn twice(value: vec<N, T>) -> vec<N, T>
@must_use fn half(value: f32) -> f32
";

fn git(sandbox: &Sandbox, arguments: &str) {
    let identity = "-c user.name=Test -c user.email=test@example.invalid -c commit.gpgsign=false";
    Run::of(sandbox.command("git").args(identity.split(' ')).args(arguments.split(' '))).exits(0);
}

fn commit(sandbox: &Sandbox) {
    ["init -q", "add -A", "commit -q --allow-empty -m step"].iter().for_each(|it| git(sandbox, it));
}

fn repository(def: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("defgen.toml", SETTINGS), ("wgsl.def", def)]);
    commit(&sandbox);
    sandbox
}

fn json(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("{arguments} --format json")).exits(0).stdout)
        .unwrap()
}

/// The tests that `diff` announces must be those that generating then finds.
#[track_caller]
fn agrees_with_generating(change: impl Fn(&Sandbox)) {
    let sandbox = repository(&format!("{DEF}implicit(T) fn any(value: T)\n"));
    sandbox.run("").exits(0);
    change(&sandbox);
    let (tests, written) = (json(&sandbox, "diff")["tests"].take(), json(&sandbox, "tests"));
    let orphans = written["orphans"].as_array().unwrap().iter().map(|it| it["path"].clone());
    assert_eq!(
        tests,
        json!({ "added": written["missing"], "orphaned": orphans.collect::<Value>() })
    );
    assert_ne!(tests, json!({ "added": [], "orphaned": [] }));
}

#[test]
fn the_tests_that_it_counts_are_the_real_ones() {
    agrees_with_generating(|it| it.edit("wgsl.def", "f32 | i32", "f32 | u32"));
    agrees_with_generating(|it| it.edit("wgsl.def", "half(value", "half(amount"));
    agrees_with_generating(|it| it.edit("wgsl.def", "type u32", "type u32 type bool"));
    let rules = "extends = 'wgsl'\n[numbers.default]\nvalues = [2]\n";
    agrees_with_generating(|it| it.write("wgsl.rules.toml", rules));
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
    let expected =
        "No change in meaning between HEAD and the work tree.\nNo test is added or orphaned.\n";
    assert_eq!(sandbox.run("diff").exits(0).stdout, expected);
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
        .says("! enum mode\n    gained slow; lost fast")
        .says("! type u32\n    @precedence is now 2, was 0")
        .says("+ type f16")
        .says("! matcher number\n    gained u32")
        .says("gained u32 for `T` in `vec`\n    instantiations: 1 gained, 0 lost")
        .says("now returns i32, was f32\n    is no longer @must_use")
        .says("@stage is now compute, was vertex + fragment + compute")
        .says("`value`: is now @const")
        .says("+ fn half()")
        .says("+ builtin third, with 1 overload");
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
        .says("! 9 overloads of f0, f1, f2, f3, f4, f5 and 3 more")
        .says(&format!("    gained d\n    instantiations: {gained} gained, 0 lost"));
    sandbox.run("diff -v").says("! fn f8(");
}

#[test]
fn a_project_may_be_new_and_lie_below_the_top() {
    let sandbox = Sandbox::with(&[]);
    commit(&sandbox);
    sandbox.write("sub/defgen.toml", SETTINGS);
    sandbox.write("sub/wgsl.def", "import \"../all.def\"");
    sandbox.write("all.def", DEF);
    sandbox
        .run("diff --root sub")
        .says("+ the whole language, with 3 overloads")
        .says("18 tests added");
    commit(&sandbox);
    sandbox.edit("all.def", "@must_use", "");
    sandbox.write("sub/templates/new.txt.tera", "new");
    sandbox.run("diff --root sub").says("is no longer @must_use").says("No test is added");
}

#[test]
fn markdown_keeps_the_users_text_inside_its_fence() {
    let sandbox = repository(DEF);
    sandbox.edit("wgsl.def", "type i32", "@display(\"```<b>@all\") type i32");
    let comment = sandbox.run("diff --format markdown").exits(0).stdout;
    let fenced = comment.split_once("\n````diff\n").unwrap().1.strip_suffix("\n````\n").unwrap();
    assert!(fenced.contains("```<b>@all") && !fenced.contains("````"), "{comment}");
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    let sandbox = repository("fn broken(");
    sandbox.write("wgsl.def", DEF);
    sandbox.run("diff").exits(2).says("wgsl.def:1:").says("in HEAD");
    for name in ["nope", "--output=made", "HEAD\nHEAD", "HEAD:wgsl.def", "@{upstream}", "a..b", ""]
    {
        Run::of(sandbox.command(DEFGEN).args(["diff", "--", name]))
            .exits(2)
            .says("git knows no commit");
    }
    assert!(!sandbox.path("made").exists());

    let plain = Sandbox::with(&[("defgen.toml", SETTINGS), ("wgsl.def", DEF)]);
    let mut command = plain.command(DEFGEN);
    command.arg("diff").env("GIT_CEILING_DIRECTORIES", plain.root().parent().unwrap());
    Run::of(&mut command).exits(2).says("git finds no repository");
}

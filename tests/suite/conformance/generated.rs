//! The output `conformance`, as far as it can be judged without a compiler.

use crate::judges::compilers::{some_of_wgsl, tests_below};
use crate::support::Sandbox;
use std::collections::BTreeSet;

const DEF: &str = "\
enum mode { in out }
type int
type float
type flag
type vec<N: num, T>
type port<M: mode>
match number: int | float
match input: mode.in
fn root(x: float) -> float
fn least[T: number](a: T, b: T) -> T
fn cross(a: vec<3, float>, b: vec<3, float>) -> vec<3, float>
fn take(from: port<input>)
fn cast<T: number>(flag) -> T
op *[N: num](vec<N, float>, float) -> vec<N, float>
ctor flag() -> flag
";

const RULES: &str = r##"
[conversions]
int = { float = 1 }

[spell]
any = { types = "*", code = "{text}" }

[conformance]
complete = true
template = "call.tera"
extension = "txt"
comment = "#"
alike = ["port"]
skip.flags = { when.uses = "vec<*, flag>", why = "there are no vectors of flags" }
"##;

const TEMPLATE: &str = "{{ test.signature }} -> {{ test.result.code if test.result else '-' }}\n";

fn project() -> Sandbox {
    Sandbox::with(&[
        ("defgen.toml", "[languages.toy]\ndef = 'toy.def'\nout = 'out'\noutputs = ['conformance']"),
        ("toy.def", DEF),
        ("toy.rules.toml", RULES),
        ("templates/tests/call.tera", TEMPLATE),
    ])
}

/// The last line of each test in a folder below `out/tests`.
fn calls(sandbox: &Sandbox, folder: &str) -> BTreeSet<String> {
    let tests = sandbox
        .snapshot()
        .into_iter()
        .filter(|(path, _)| path.starts_with(&format!("out/tests/{folder}/")));
    tests
        .map(|(_, bytes)| String::from_utf8(bytes).unwrap().lines().last().unwrap().into())
        .collect()
}

#[track_caller]
fn assert_has(calls: &BTreeSet<String>, wanted: &[&str]) {
    for call in wanted {
        assert!(calls.iter().any(|line| line.starts_with(call)), "no {call} in {calls:#?}");
    }
}

#[test]
fn a_small_language_gets_conversions_and_each_kind_of_near_miss() {
    let sandbox = project();
    sandbox.run("").exits(0).never_says("left out");
    assert_eq!(
        calls(&sandbox, "accept/root"),
        ["root(float) -> float".into(), "root(int) -> float".into()].into()
    );
    assert_has(
        &calls(&sandbox, "accept"),
        &[
            "least(int, float) -> float",
            "least(float, int) -> float",
            "flag() -> flag",
            "cast<int>(flag) -> int",
        ],
    );
    assert_has(
        &calls(&sandbox, "accept/op_star"),
        &["op *(vec<2, float>, float) -> vec<2, float>"],
    );
    let refused = calls(&sandbox, "reject");
    assert_has(
        &refused,
        &[
            "root(flag)",
            "root()",
            "root(float, float)",
            "root(vec<2, float>)",
            "least(flag, flag)",
            "cross(vec<3, int>, vec<3, float>)",
            "cross(float, vec<3, float>)",
            "take(port<out>)",
            "cast<flag>(flag)",
            "cast(flag)",
            "flag(float)",
        ],
    );
    let has_another_size =
        |call: &String| call.starts_with("cross(vec<3, float>, vec<") && !call.contains(", vec<3");
    assert!(refused.iter().any(has_another_size));
    assert!(!refused.iter().any(|call| call.contains(", flag>") || call.starts_with("root(int)")));

    let tests = tests_below(&sandbox.path("out/tests/reject"));
    let take = tests.iter().find(|test| test.text.contains("\ntake(port<out>)")).unwrap();
    let why = "# `take(port<out>)` must be refused: no overload takes it.\n\
               # `take(port<in>)` is valid, but here argument 1 (`from`) has the mode `out`.\n";
    assert!(take.text.contains(why), "{}", take.text);
}

#[test]
fn an_edit_to_one_builtin_leaves_the_tests_of_the_others_alone() {
    let sandbox = project();
    sandbox.run("").exits(0);
    let others = || {
        sandbox
            .snapshot()
            .into_iter()
            .filter(|(path, _)| path.starts_with("out/") && !path.contains("/root/"))
            .collect::<Vec<_>>()
    };
    let mine = tests_below(&sandbox.path("out/tests/accept")).remove(0);
    sandbox.write("out/tests/accept/cast/mine.txt", &mine.text);
    let before = others();

    sandbox.edit(
        "toy.def",
        "fn root(x: float) -> float\n",
        "\n\nfn root(flag) -> flag\nfn root(port<input>, int)\n",
    );
    sandbox.run("--check").exits(1).says("accept/root/").says("reject/root/").never_says("least");
    sandbox.run("--prune").exits(0);
    sandbox.run("--check").exits(0);
    assert!(others() == before);
    assert_has(&calls(&sandbox, "reject/root"), &["root(float)"]);
    assert!(!calls(&sandbox, "accept/root").contains("root(float) -> float"));
}

#[test]
fn names_outlast_renamed_parameters_and_reordered_types() {
    let sandbox = project();
    sandbox.run("").exits(0);
    let names = || sandbox.snapshot().into_keys().collect::<Vec<_>>();
    let before = names();
    sandbox.edit("toy.def", "(a: ", "(first: ");
    sandbox.edit("toy.def", "type int\ntype float", "type float\ntype int");
    sandbox.edit("toy.def", "int | float", "float | int");
    sandbox.run("--prune").exits(0);
    assert_eq!(names(), before);
}

#[test]
fn a_project_can_narrow_the_tests_and_give_them_up() {
    let sandbox = project();
    sandbox.run("").exits(0);
    sandbox.edit("defgen.toml", "outputs", "tests = ['op_star']\noutputs");
    sandbox.run("--prune").exits(0);
    let tests = tests_below(&sandbox.path("out/tests"));
    assert!(!tests.is_empty() && tests.iter().all(|test| test.builtin == "op_star"));

    sandbox.edit(
        "defgen.toml",
        "tests = ['op_star']\noutputs = ['conformance']",
        "outputs = ['docs']",
    );
    std::fs::remove_file(sandbox.path("templates/tests/call.tera")).unwrap();
    sandbox.run("--check").exits(1).says("reject/op_star/");
    sandbox.run("--prune").exits(0);
    assert!(!sandbox.snapshot().keys().any(|path| path.starts_with("out/tests/")));
}

#[test]
fn the_rules_must_call_the_definitions_complete_and_say_how_to_write_a_test() {
    let cases = [
        ("complete = true", "complete = false", "needs complete definitions"),
        ("extension = \"txt\"", "", "needs the key `extension`"),
        ("\"txt\"", "\"../txt\"", "not a file's extension"),
        ("\"call.tera\"", "\"cal.tera\"", "cal.tera"),
        ("[\"port\"]", "[\"$ports\"]", "unknown class `$ports`"),
    ];
    for (right, wrong, complaint) in cases {
        let sandbox = project();
        sandbox.edit("toy.rules.toml", right, wrong);
        sandbox.run("").exits(2).says(complaint).says("toy.rules.toml:");
    }
    Sandbox::with(&[])
        .run("render glsl --outputs conformance --out out")
        .exits(2)
        .says("complete = true");
}

#[test]
fn a_few_builtins_do_not_pass_for_the_whole_of_a_bundled_language() {
    let (starter, render) = (Sandbox::with(&[]), "render wgsl --outputs conformance --out out");
    starter.run("init").exits(0);
    starter.run(render).exits(2).says("have 3 overloads where the bundled `wgsl` has");
    starter.write("defs/wgsl.rules.toml", "extends = 'wgsl'\n[conformance]\ncomplete = true\n");
    starter.run(render).exits(0);
    assert!(starter.has("out/tests/reject/abs"));
}

#[test]
fn an_overload_without_a_test_is_reported() {
    let sandbox = project();
    sandbox.edit("toy.def", "fn root", "fn all[N: num](vec<N, flag>)\nfn root");
    sandbox
        .run("-v")
        .exits(0)
        .says("1 of 8 overloads left out")
        .says("there are no vectors of flags");
}

#[test]
fn an_overload_past_the_limits_is_refused_until_a_rule_omits_it() {
    let sandbox = project();
    let each = |part: &dyn Fn(usize) -> String| (0..20).map(part).collect::<Vec<_>>().join(", ");
    let (templates, parameters) = (each(&|n| format!("T{n}")), each(&|n| format!("a{n}: T{n}")));
    sandbox.edit("toy.def", "fn root", &format!("fn huge[{templates}]({parameters})\nfn root"));
    sandbox.run("").exits(2).says("`huge`").says("`[omit]`");
    let rule = "omit.huge = { when.builtins = ['huge'], why = 'it is huge' }";
    sandbox.write("toy.rules.toml", format!("{rule}\n{RULES}"));
    sandbox.run("-v").exits(0).says("it is huge");
}

#[test]
fn a_parameter_meets_each_type_that_is_alike() {
    let sandbox = project();
    sandbox.edit("toy.def", "fn root", "type plug\ntype pipe<T>\ntype pin\nfn root");
    sandbox.edit("toy.rules.toml", "[\"port\"]", "[\"p*\"]");
    sandbox.run("").exits(0);
    assert_has(&calls(&sandbox, "reject/take"), &["take(plug)", "take(pipe<", "take(pin)"]);
    assert!(!calls(&sandbox, "reject/root").iter().any(|call| call.contains("plug")));
}

/// The judges suite has all the tests of WGSL.
#[test]
fn the_names_of_the_wgsl_tests_stay() {
    let sandbox = some_of_wgsl("conformance", "['dpdx', 'sign', 'bitcast']");
    sandbox.run("").exits(0).never_says("left out");
    assert!(sandbox.read("out/tests/accept/dpdx/5f3a79.wgsl").contains("let result = dpdx(1);"));
    assert!(sandbox.read("out/tests/reject/sign/abfb7f.wgsl").contains("var arg_0 = 1u;"));
    // The arguments are abstract, and only their conversion needs the extension.
    assert!(sandbox.read("out/tests/accept/bitcast/2f8762.wgsl").contains("enable f16;"));
    let resizes = "`bitcast<vec<3, i32>>(vec<4, u32>)` must be refused";
    assert!(tests_below(&sandbox.path("out/tests")).iter().any(|test| test.text.contains(resizes)));
}

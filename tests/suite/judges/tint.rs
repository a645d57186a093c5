//! All WGSL output before real Tint. `tint.mjs` says where it must be installed.

use super::compilers::*;
use crate::conformance::manual::disagreements_with_naga;
use crate::support::{DEFGEN, Run, Sandbox};

/// How Tint words the want of an overload.
const NO_OVERLOAD: &str = "error: no matching ";

/// The tests below `out/tests` on which Tint does not agree.
fn disagreements(sandbox: &Sandbox) -> Failures {
    let (tests, mut failures) = (tests_below(&sandbox.path("out/tests")), Failures::default());
    for (test, said) in ask_tint(&tests) {
        let agrees = match &said {
            Some(said) => test.text.contains("must be refused") && said.contains(NO_OVERLOAD),
            None => !test.text.contains("must be refused"),
        };
        if !agrees {
            failures.add(&test.builtin, 1, &format!("{said:?}\n{}", test.text));
        }
    }
    failures
}

#[test]
fn tint_accepts_the_wgsl_tests() {
    let (sandbox, tests) = render_bundled("wgsl");
    assert_eq!((count_builtins(&tests), tests.len()), (146, 7790));
    disagreements(&sandbox).are(&[]);
}

#[test]
fn tint_agrees_with_every_verdict_and_refuses_for_want_of_an_overload() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("render wgsl --outputs conformance --out out").exits(0).never_says("left out");
    // Both kinds for each of 149 functions, 20 operators and 17 constructors.
    for (kind, count) in [("accept", 4307), ("reject", 5818)] {
        let tests = tests_below(&sandbox.path("out/tests").join(kind));
        assert_eq!((count_builtins(&tests), tests.len()), (186, count));
    }
    disagreements(&sandbox).are(&[]);
}

#[test]
fn tint_catches_each_kind_of_wrong_overload() {
    let sandbox =
        some_of_wgsl("conformance", "['sign', 'sqrt', 'length', 'any', 'exp', 'cross', 'dot']");
    let mistakes = [
        // Too wide, and too narrow.
        ("sign[T: signed_number](", "sign[T: number]("),
        ("dot[N: num, T: number](", "dot[N: num, T: real]("),
        // A wrong result, the wrong abstract result, a missing overload, an invented one.
        (
            "length[N: num, T: real](e: vec<N, T>) -> T",
            "length[N: num, T: real](e: vec<N, T>) -> vec<N, T>",
        ),
        (
            "fn exp[T: real](e1: T) -> T",
            "fn exp(e1: fa) -> ia\nfn exp[T: concrete_real](e1: T) -> T",
        ),
        ("fn any(e: bool) -> bool", "fn unasked() -> bool"),
        ("fn cross[", "fn cross(f32, f32) -> f32\nfn cross["),
    ];
    mistakes.iter().for_each(|(right, wrong)| sandbox.edit("defs/wgsl/wgsl.def", right, wrong));
    sandbox.run("tests").exits(0);
    assert_eq!(
        disagreements(&sandbox).builtins(),
        ["any", "cross", "dot", "exp", "length", "sign"]
    );
}

#[test]
fn tint_gives_the_verdicts_that_the_manual_holds_against_naga() {
    let (sandbox, rows) = (Sandbox::with(&[]), disagreements_with_naga());
    for (index, (shader, is_valid)) in rows.into_iter().enumerate() {
        let verdict = if is_valid { "" } else { " // must be refused" };
        sandbox.write(&format!("out/tests/row{index}/1.wgsl"), format!("{shader}{verdict}"));
    }
    disagreements(&sandbox).are(&[]);
}

#[test]
fn the_runner_takes_tint_as_a_compiler() {
    let sandbox = Sandbox::with(&[
        ("t/accept/abs/1.wgsl", "const a = abs(1);"),
        ("t/reject/abs/2.wgsl", "const a = abs(true);"),
        ("t/reject/abs/3.wgsl", "const a = ;"),
    ]);
    let command = format!("node \"{}\" {{}}", tint_script().display());
    let mut judge = sandbox.command(DEFGEN);
    judge.args(["judge", "t", "--with", &command, "--refusal-says", NO_OVERLOAD]);
    Run::of(&mut judge).exits(1).says("1 test refused for another reason").says("2 as expected");
    Run::of(judge.env("DEFGEN_TINT", sandbox.root())).exits(2).says("cannot start");
}

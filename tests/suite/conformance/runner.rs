//! `defgen judge`. On every platform the compiler is `defgen lint`, and the tests are `.def` files.

use crate::support::{DEFGEN, Run, Sandbox};
use serde_json::{Value, json};

const GOOD: &str = "type a\nfn f(a)\n";
const UNKNOWN_B: &str = "type a\nfn f(a)\nfn g(b)\n";
const UNKNOWN_C: &str = "fn g(c)\n";
const NOT_CLOSED: &str = "enum e {\n";

fn judge_with(sandbox: &Sandbox, command: &str, arguments: &str) -> Run {
    let mut defgen = sandbox.command(DEFGEN);
    Run::of(defgen.arg("judge").args(arguments.split_whitespace()).args(["--with", command]))
}

fn judge(sandbox: &Sandbox, arguments: &str) -> Run {
    judge_with(sandbox, &format!("\"{DEFGEN}\" lint {{}}"), arguments)
}

fn surprising() -> Sandbox {
    Sandbox::with(&[
        ("t/accept/abs/1.def", GOOD),
        ("t/accept/abs/2.def", UNKNOWN_B),
        ("t/accept/abs/3.def", UNKNOWN_C),
        ("t/accept/abs/4.def", NOT_CLOSED),
        ("t/reject/sign/5.def", UNKNOWN_B),
        ("t/reject/sign/6 {}.def", GOOD),
    ])
}

#[test]
fn the_folder_of_a_test_says_what_must_happen() {
    let sandbox = Sandbox::with(&[
        ("t/accept/abs/1.def", GOOD),
        ("t/accept/reject/2.def", GOOD),
        ("t/var/abs/3.def", GOOD),
        ("t/reject/accept/4.def", UNKNOWN_B),
        ("t/reject/5.def", UNKNOWN_B),
        ("t/var/abs/3.def.expected.txt", UNKNOWN_B),
        ("t/.notes", UNKNOWN_B),
    ]);
    judge(&sandbox, "t").exits(0).says("5 tests: 5 as expected, 0 surprises");
    for part in ["t/reject", "t/reject/accept", "t/reject/accept/4.def", "t --only accept/*"] {
        judge(&sandbox, part).exits(0);
    }
    assert_eq!(judge(&sandbox, "t -q").exits(0).all(), "");
}

#[test]
fn surprises_are_grouped_by_builtin_and_message_with_the_shortest_example() {
    let sandbox = surprising();
    let run = judge(&sandbox, "t --format json").exits(1);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let groups = report["surprises"].as_array().unwrap().iter();
    let groups: Value =
        groups.map(|each| json!([each["failure"], each["example"], each["tests"]])).collect();
    let expected = json!([
        ["accepted", "t/reject/sign/6 {}.def", ["reject/sign/6 {}.def"]],
        ["refused", "t/accept/abs/4.def", ["accept/abs/4.def"]],
        ["refused", "t/accept/abs/3.def", ["accept/abs/2.def", "accept/abs/3.def"]],
    ]);
    assert_eq!(groups, expected);

    judge(&sandbox, "t")
        .exits(1)
        .says("abs: 2 tests wrongly refused")
        .says("  | fn g(c)")
        .never_says("fn g(b)")
        .says("6 tests: 2 as expected, 4 surprises in 3 groups");
    judge(&sandbox, "t --format github")
        .says("::error file=t/accept/abs/3.def,title=abs%3A 2 tests");
}

#[test]
fn a_refusal_can_be_held_to_its_words_and_its_status() {
    let sandbox =
        Sandbox::with(&[("t/reject/f/1.def", UNKNOWN_B), ("t/reject/f/2.def", NOT_CLOSED)]);
    judge(&sandbox, "t --refusal-says unknown")
        .exits(1)
        .says("f: 1 test refused for another reason");
    judge(&sandbox, "t --refusal-status 1")
        .exits(1)
        .says("crashed the compiler")
        .says("0 as expected");
    judge(&sandbox, "t --refusal-status 1,2").exits(0);
}

#[test]
fn known_failures_pass_until_they_change() {
    let sandbox = surprising();
    judge(&sandbox, "t --known t/known.txt").exits(2).says("--write-known");
    judge(&sandbox, "t --write-known t/known.txt").exits(0).says("4 known failures");
    sandbox.edit("t/known.txt", "accepted ", "# Filed.\r\naccepted ");
    judge(&sandbox, "t --known t/known.txt").exits(0).says("6 tests");
    judge(&sandbox, "t --known t/known.txt --only reject/*").exits(0);

    sandbox.write("t/accept/abs/2.def", GOOD);
    std::fs::remove_file(sandbox.path("t/accept/abs/3.def")).unwrap();
    judge(&sandbox, "t --known t/known.txt")
        .exits(1)
        .says("t/known.txt:2:1: `accept/abs/2.def` now passes")
        .says("`accept/abs/3.def` is no longer there");
    judge(&sandbox, "t --write-known t/known.txt --only accept/*").exits(0);
    let text = sandbox.read("t/known.txt");
    let kept: Vec<_> = text.lines().skip(1).collect();
    assert_eq!(kept, ["refused accept/abs/4.def", "# Filed.", "accepted reject/sign/6 {}.def"]);

    sandbox.write("t/known.txt", "\u{feff}refused accept/*\ncrashed reject/sign/6*\n");
    judge(&sandbox, "t --known t/known.txt")
        .exits(1)
        .says("sign: 1 test wrongly accepted")
        .says("now fails in another way")
        .never_says("abs");
}

#[test]
fn known_failures_can_be_saved_as_windows_saves_them() {
    let sandbox = surprising();
    let text = "\u{feff}refused accept/*\r\naccepted reject/gone.def\r\n";
    sandbox.write("known.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    judge(&sandbox, "t --known known.txt").exits(1).says("3 known failures");
    judge(&sandbox, "t --write-known known.txt").exits(0);
    assert_eq!(sandbox.read("known.txt"), "refused accept/*\r\naccepted reject/sign/6 {}.def\r\n");
}

#[test]
fn a_file_of_another_kind_is_not_overwritten() {
    let sandbox = surprising();
    sandbox.write("notes.txt", "refuse this\n");
    judge(&sandbox, "t --write-known notes.txt").exits(2).says("notes.txt:1:1").says("`refused`");
    assert_eq!(sandbox.read("notes.txt"), "refuse this\n");
}

#[test]
fn a_run_that_cannot_judge_is_an_error() {
    let sandbox = Sandbox::with(&[("t/reject/f/1.def", UNKNOWN_B), ("empty/.keep", "")]);
    judge_with(&sandbox, "./no-such-compiler {}", "t").exits(2).says("cannot start");
    judge_with(&sandbox, "", "t").exits(2).says("empty");
    judge_with(&sandbox, "git 'a", "t").exits(2).says("quote");
    judge_with(&sandbox, "git {} > log", "t").exits(2).says("no shell");
    judge(&sandbox, "empty").exits(2).says("no tests");
    judge(&sandbox, "missing").exits(2).says("missing");
    judge(&sandbox, "t --only nothing").exits(2).says("matches no test");
    judge(&sandbox, "t --timeout 0").exits(2);
    sandbox.run("judge t --as-stated").exits(2).says("states no command");
}

#[cfg(unix)]
mod scripts {
    use super::*;

    #[test]
    fn a_crash_is_never_a_refusal() {
        let sandbox = Sandbox::with(&[
            ("t/reject/signal/1", "kill -SEGV $$"),
            ("t/reject/child/1", "sh -c 'kill -ABRT $$'; exit $?"),
            ("t/reject/panic/1", "echo it panicked; exit 101"),
            ("t/reject/report/1", "echo '==7==ERROR: AddressSanitizer: SEGV'; exit 1"),
            ("t/reject/script/1", "echo 'Traceback (most recent call last):'; exit 1"),
            ("t/reject/plain/1", "exit 255"),
        ]);
        let run = judge_with(&sandbox, "sh", "t").exits(1).says("1 as expected, 5 surprises");
        assert_eq!(run.stdout.matches("1 test crashed the compiler").count(), 5);
        sandbox.write("t/reject/plain/1", "./no-such-compiler");
        judge_with(&sandbox, "sh", "t").exits(2).says("cannot start").says("no-such-compiler");
    }

    #[test]
    fn messages_that_differ_only_in_places_and_types_are_one_group() {
        let sandbox = Sandbox::with(&[
            ("t/f/1", "echo \"$0:1:2: error: cannot cast vec2<f32> to f32\"; exit 1"),
            ("t/f/2", "echo \"$0:30:4: error: cannot cast i32 to vec<4, bool>\"; exit 1"),
            ("t/f/3", "echo 'error: not implemented'; exit 1"),
        ]);
        judge_with(&sandbox, "sh", "t").exits(1).says("3 surprises in 2 groups");
    }

    #[test]
    fn a_compiler_that_hangs_is_ended_with_its_children() {
        let sandbox = Sandbox::with(&[("t/reject/f/1", "(sleep 2; echo >late) & sleep 600")]);
        // The children inherit this pipe, so `cat` ends only when all of them have.
        let script = "\"$0\" judge t --with sh --timeout 0.3 3>&1 | cat";
        Run::of(sandbox.command("sh").args(["-c", script, DEFGEN])).says("f: 1 test timed out");
        assert!(!sandbox.path("late").exists());
    }

    #[test]
    fn a_file_name_reaches_the_compiler_as_it_is() {
        let name = "-t/f/$(touch x) ' \" {out};\n.txt";
        let sandbox = Sandbox::with(&[(name, "text")]);
        let arguments = ["judge", "--with", "cp {} {out}", "--with", "cp {out} copy", "--", "-t"];
        Run::of(sandbox.command(DEFGEN).args(arguments)).exits(0);
        assert_eq!(sandbox.snapshot().into_keys().collect::<Vec<_>>(), [name, "copy"]);
    }

    #[test]
    fn each_test_can_state_its_own_commands() {
        let sandbox = Sandbox::with(&[
            ("t/a/1", "# Compile with: true\r\n# Compile with: test -f {}\r\n"),
            ("t/b/1", "; Compile with: true\n; Compile with: test -d {}\n"),
        ]);
        sandbox
            .run("judge t --as-stated")
            .exits(1)
            .says("b: 1 test wrongly refused")
            .says("1 as expected");
    }
}

//! `defgen resolve`.

use crate::support::{DEFGEN, Run, Sandbox};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

fn resolve(arguments: &[&str]) -> Run {
    Run::of(Sandbox::with(&[]).command(DEFGEN).arg("resolve").args(arguments))
}

fn resolve_lines(options: &[&str], input: impl AsRef<[u8]>) -> Run {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("calls", input);
    let input = std::fs::File::open(sandbox.path("calls")).unwrap();
    Run::of(sandbox.command(DEFGEN).args(["resolve", "wgsl", "-"]).args(options).stdin(input))
}

#[test]
fn the_closest_candidate_comes_first_with_what_failed() {
    let cases = [
        ("textureSample(texture_2d<f32>, sampler, vec3<f32>)", "texture_2d<f32>", "argument 3 is"),
        (
            "textureSample(texture_3d<f32>, sampler, vec3<f32>, vec3<i32>)",
            "texture_3d",
            "argument 4 must",
        ),
        ("max(vec3<f32>, vec3<i32>)", "vec<N, T>", "`T` is already `f32`"),
        ("sqrt(vec2<u32>)", "vec<N, T>", "binds `T` to `u32`"),
        ("mat2x2(f32, f32, f32)", "mat2x2(", "takes 4 arguments, not 3"),
    ];
    for (call, signature, reason) in cases {
        let run = resolve(&["wgsl", call]).exits(1);
        let lines = Vec::from_iter(run.stdout.lines());
        assert!(lines[1].contains(signature) && lines[3].contains(reason), "{}", run.stdout);
    }
}

#[test]
fn verbose_shows_every_candidate() {
    let count = |run: Run| run.stdout.matches("    at ").count();
    assert_eq!(count(resolve(&["wgsl", "textureLoad()"]).says("more overloads")), 5);
    assert!(count(resolve(&["wgsl", "textureLoad()", "-v"]).never_says("more overloads")) > 8);
}

#[test]
fn an_unknown_name_is_a_refusal_and_a_call_that_cannot_be_read_an_error() {
    resolve(&["wgsl", "clmp(f32)"]).exits(1).says("did you mean `clamp`?");
    resolve(&["wgsl", "abs(boool)"]).exits(2).says("<call>:1:5").says("did you mean `bool`?");
    resolve(&["wgsl", "abs(f32"]).exits(2).says("expected `,` or `)`");
    resolve(&["wgls", "abs(f32)"]).exits(2).says("wgsl");
}

#[test]
fn json_has_the_whole_choice() {
    let run = resolve(&["wgsl", "max(f32, ia)", "max(f32, bool)", "--format", "json"]).exits(1);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let (chosen, refused) = (&report["calls"][0], &report["calls"][1]);
    assert_eq!(
        (&chosen["outcome"], &chosen["bindings"]),
        (&json!("resolved"), &json!({"T": "f32"}))
    );
    let second = &chosen["parameters"][1];
    assert_eq!(
        json!([second["argument"], second["type"], second["rank"]]),
        json!(["ia", "f32", 6])
    );
    assert_eq!(
        json!([refused["outcome"], refused["candidates"][0]["argument"]]),
        json!(["refused", 2])
    );
}

#[test]
fn standard_input_gets_one_line_for_each_however_it_was_saved() {
    let run = resolve_lines(&[], "\u{feff}abs(f32)\r\n op - (ia) \r\nstorageBarrier()").exits(0);
    assert_eq!(run.stdout, "f32\nia\nvoid\n");
    assert_eq!(resolve_lines(&[], "abs(bool)\n\nnope()\n").exits(1).stdout.lines().count(), 3);
    let run = resolve_lines(&["--format", "json"], b"abs(f32)\nabs(\xff)\nabs(i32)\n").exits(2);
    assert!(run.stdout.lines().nth(1).unwrap().contains("\"unreadable\""), "{}", run.stdout);
    resolve_lines(&[], "abs(f32)\nabs(\n").exits(2).says("line 2 of standard input");
    resolve_lines(&[], b"\xff\xfea\0\n\0").exits(2).says("UTF-16");
}

#[test]
fn another_program_can_ask_and_wait() {
    let sandbox = Sandbox::with(&[]);
    let mut command = sandbox.command(DEFGEN);
    command.args(["resolve", "wgsl", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for ty in ["f32", "u32"] {
        writeln!(child.stdin.as_ref().unwrap(), "abs({ty})").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), ty);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_checkouts_language_comes_before_the_bundled_one() {
    let definitions = "type ia\ntype f32\nfn only_here(f32) -> f32";
    let sandbox = Sandbox::checkout(&[("src/tint/lang/wgsl/wgsl.def", definitions)]);
    let run = sandbox.run("resolve wgsl only_here(ia)").exits(0);
    run.says("src/tint/lang/wgsl/wgsl.def:3:4").says("from ia to f32");
}

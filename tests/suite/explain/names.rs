//! `explain` of the names and the lines of a `.def` file.

use super::{TWICE, answer, project};
use crate::support::Sandbox;
use serde_json::json;

fn pointers() -> Sandbox {
    project(&format!(
        "\
enum access {{
  read
  write
  @internal none
}}
/// Only for looking.
match readable: access.read
type ptr<T, A: access>
{TWICE}fn load[A: readable](
    from: ptr<f32, A>) -> f32
fn size[A: access](ptr<i32, A>) -> i32
ctor f32(i32) -> f32
fn facade()
"
    ))
}

#[test]
fn a_matcher_shows_its_options_and_its_uses() {
    let expected = "\
matcher readable in wgsl (wgsl.def:10)
  Only for looking.
  enum         access
  options      read
  used by      1 overload of load
  wgsl.def:13: fn load[A : readable](from: ptr<f32, A>) -> f32
";
    let sandbox = pointers();
    assert_eq!(sandbox.run("explain readable").exits(0).stdout, expected);
    let number = answer(&sandbox, "explain number")["declarations"][0].take();
    assert_eq!(number["facts"], json!({ "options": ["f32", "i32"] }));
    assert_eq!(number["uses"][0]["place"]["line"], 12);
}

#[test]
fn types_enums_and_entries_show_the_uses_that_go_through_matchers() {
    let sandbox = pointers();
    sandbox
        .run("explain f32")
        .says("type f32 in wgsl (wgsl.def:2)\n  matchers     number")
        .says("used by      2 overloads of load, f32\n  indirectly   1 overload of twice")
        .says("wgsl.def:16: ctor f32(i32) -> f32");
    sandbox
        .run("explain access")
        .says("entries      none, read, write\n  types        ptr\n  matchers     readable");
    sandbox.run("explain read").says("entry access.read").says("2 overloads of load, size");
    sandbox.run("explain access.write").says("1 overload of size").says("(through access)");
    sandbox.run("explain none").says("@internal");
    sandbox.run("explain facade").says("facade in wgsl: 1 overload");
    sandbox.run("explain readible").exits(2).says("did you mean `readable`?");
}

#[test]
fn a_line_is_explained_by_the_declaration_on_it() {
    let sandbox = pointers();
    for (place, expected) in [
        ("wgsl.def:3", "matcher number"),
        ("./wgsl.def:4", "enum access"),
        ("wgsl.def:6:3", "entry access.write"),
        ("wgsl.def:14", "load in wgsl: 1 overload"),
        ("out/builtin_fn.h:20", "out/builtin_fn.h (not written yet)"),
    ] {
        let answer = sandbox.run(&format!("explain {place}")).exits(0).stdout;
        assert!(answer.starts_with(expected) && !answer.contains("\n\n"), "{place}: {answer}");
    }
    sandbox.run("explain wgsl.def:99").exits(2).says("no declaration stands on line 99");
    sandbox.run("explain wgsl.def").exits(2).says("needs a line");
    sandbox.run("explain other.def:1").exits(2).says("no language of the project reads");
}

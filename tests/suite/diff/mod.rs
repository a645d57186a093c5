//! `diff`, which needs git.

mod files;
mod meaning;
mod revisions;

use crate::support::Sandbox;
use serde_json::Value;

const SETTINGS: &str =
    "[languages.wgsl]\ndef = \"wgsl.def\"\nout = \"out\"\noutputs = [\"enum\", \"tests\"]\n";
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

fn commit(sandbox: &Sandbox) {
    for arguments in ["init -q", "add -A", "commit -q --allow-empty -m step"] {
        sandbox.git(arguments);
    }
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

//! `defgen lint`, on small projects and checkouts.

mod allowing;
mod cases;
mod cpp;
mod declarations;
mod generating;
mod since;
mod syntax;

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

const CORE: &str = "src/tint/lang/core/core.def";

/// The least checkout in which every stage runs, plus `files`.
fn checkout(files: &[(&str, &str)]) -> Sandbox {
    let build =
        [("src/tint/externals.json", "{}"), ("tools/src/cmd/gen/build/BUILD.txt.tmpl", "x")];
    Sandbox::checkout(&[&build, files].concat())
}

/// Makes the files as they are the revision `HEAD`.
fn committed(sandbox: Sandbox) -> Sandbox {
    for arguments in ["init -q", "add -A", "commit -q --no-gpg-sign -m step"] {
        sandbox.git(arguments);
    }
    sandbox
}

fn append(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(path, sandbox.read(path) + text);
}

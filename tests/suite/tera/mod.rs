//! Tera templates, the schema that they see, and the settings that choose them.

mod errors;
mod limits;
mod manual;
mod names;
mod schema;
mod settings;
mod starting;

use crate::support::{Run, Sandbox};

/// A small language with something of every kind.
const SCALES: &str = "\
enum unit { gram ounce }
type f32
type i32
type vec<N: num, T>
match number: f32 | i32
@must_use implicit(T: number) fn weigh(load: T) -> T
fn tare()
op - (vec<2, f32>) -> vec<2, f32>
ctor f32(i32) -> f32
";

/// A project of `SCALES` without built-in outputs, plus `files`.
fn scales(files: &[(&str, &str)]) -> Sandbox {
    let settings = "[languages.scales]\ndef = \"scales.def\"\nout = \"out\"\noutputs = []\n";
    Sandbox::with(&[&[("defgen.toml", settings), ("scales.def", SCALES)], files].concat())
}

/// A generated file less its banner.
#[track_caller]
fn body(sandbox: &Sandbox, path: &str) -> String {
    sandbox.read(path).split_once("directly\n\n").expect("it has a banner").1.to_owned()
}

/// What `template` writes for `SCALES`.
#[track_caller]
fn rendered(template: &str) -> String {
    let project = scales(&[("templates/t.txt.tera", template)]);
    project.run("").exits(0);
    body(&project, "out/t.txt")
}

/// The run of a template that is refused. It must write nothing.
#[track_caller]
fn refused(template: &str) -> Run {
    let project = scales(&[("templates/t.txt.tera", template)]);
    let run = project.run("").exits(2);
    assert!(!project.path("out/t.txt").exists());
    run
}

/// `marked` is a template of one line with `§` before the mistake.
#[track_caller]
fn refused_at(marked: &str) -> Run {
    let column = marked.find('§').expect("the mistake is marked") + 1;
    refused(&marked.replace('§', "")).says(&format!("templates/t.txt.tera:1:{column}\n"))
}

/// A checkout with one source file, and this BUILD template.
fn build_template(template: &str) -> Sandbox {
    Sandbox::checkout(&[
        ("src/tint/externals.json", "{}"),
        ("src/tint/base/text.h", ""),
        ("tools/src/cmd/gen/build/BUILD.txt.tera", template),
    ])
}

/// A project of `SCALES` whose tests this template writes.
fn test_template(template: &str) -> Sandbox {
    let rules = "[tests]\ntemplate = \"t.tera\"\npath = \"{builtin}/{hash}.txt\"\n[vars]\nbias = { low = 1 }\n\
        [spell]\nf32 = { types = \"f32\", code = \"float\", suffix = \"f\" }\ni32 = { types = \"i32\", code = \"int\" }\n";
    let project = scales(&[("scales.rules.toml", rules), ("templates/tests/t.tera", template)]);
    project.edit("defgen.toml", "[]", "[\"tests\"]");
    project
}

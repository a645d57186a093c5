//! Generates whole sets of stubs, and puts them before the programs that can judge them.

use crate::support::{Run, Sandbox, files_below};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Stub {
    /// The name of the folder that it is in.
    pub builtin: String,
    pub path: PathBuf,
    pub text: String,
}

/// Each stub that a judge refused, with what the judge said.
pub type Refusals<'a> = Vec<(&'a Stub, String)>;

pub fn stubs_below(folder: &Path) -> Vec<Stub> {
    let stubs = files_below(folder).into_iter().map(|(path, bytes)| Stub {
        builtin: path.rsplit('/').nth(1).unwrap().to_owned(),
        path: folder.join(path),
        text: String::from_utf8(bytes).unwrap(),
    });
    stubs.collect()
}

/// All that a bundled language generates, in `out/`.
pub fn render_bundled(language: &str) -> (Sandbox, Vec<Stub>) {
    let sandbox = Sandbox::with(&[]);
    sandbox.copy("defs");
    let run = sandbox.run(&format!("render defs/{language}/{language}.def --out out")).exits(0);
    // The rules omit bufferLength, bufferView and bufferArrayView, which have two overloads each.
    if language == "wgsl" {
        run.says("wgsl: 6 of ")
    } else {
        run.never_says("left out")
    };
    let stubs = stubs_below(&sandbox.path("out/tests"));
    (sandbox, stubs)
}

/// The docs' sixth language, after a run.
pub fn run_example() -> (Sandbox, Vec<Stub>) {
    let sandbox = Sandbox::with(&[]);
    for file in EXAMPLE_FILES {
        sandbox.copy(&format!("{EXAMPLE}/{file}"));
    }
    sandbox.run(&format!("--root {EXAMPLE}")).exits(0).never_says("left out");
    let stubs = stubs_below(&sandbox.path(&format!("{EXAMPLE}/generated/tests")));
    (sandbox, stubs)
}

pub const EXAMPLE: &str = "docs/examples/c";
pub const EXAMPLE_FILES: [&str; 4] =
    ["defgen.toml", "c.def", "c.rules.toml", "templates/tests/c.tera"];

/// Asserts that exactly so many stubs of each builtin were refused, and no others.
#[track_caller]
pub fn assert_refused(refusals: &Refusals, expected: &[(&str, usize)]) {
    let mut counts = BTreeMap::new();
    refusals.iter().for_each(|(stub, _)| *counts.entry(&*stub.builtin).or_insert(0) += 1);
    let expected = BTreeMap::from_iter(expected.iter().copied());
    let surprises: BTreeMap<_, _> = refusals
        .iter()
        .filter(|(stub, _)| counts.get(&*stub.builtin) != expected.get(&*stub.builtin))
        .map(|(stub, said)| (&stub.builtin, format!("{}\n{said}\n", stub.text)))
        .collect();
    assert_eq!(counts, expected, "\n{}", surprises.into_values().collect::<String>());
}

/// What the program said, if it failed. A program that is not installed fails the test.
pub fn complaint(command: &mut Command) -> Option<String> {
    let run = Run::of(command);
    (run.status != Some(0)).then(|| run.all())
}

/// Asks `judge` about each stub, but only once about those that differ in nothing but comments.
pub fn judge_each<'a>(
    stubs: impl IntoIterator<Item = &'a Stub>,
    judge: impl Fn(&Stub) -> Option<String> + Sync,
) -> Refusals<'a> {
    let mut alike: BTreeMap<_, Vec<&Stub>> = BTreeMap::new();
    for stub in stubs {
        let lines = stub.text.lines();
        let code: Vec<_> = lines.filter(|line| !line.starts_with(['/', ';'])).collect();
        alike.entry((code, stage(stub))).or_default().push(stub);
    }
    let refusals = alike.into_par_iter().filter_map(|(_, stubs)| {
        let said = judge(stubs[0])?;
        Some(stubs.into_iter().map(move |stub| (stub, said.clone())))
    });
    refusals.flatten_iter().collect()
}

/// The `comp` of `<hash>.comp.glsl`.
fn stage(stub: &Stub) -> Option<&std::ffi::OsStr> {
    Path::new(stub.path.file_stem()?).extension()
}

pub fn judge_glsl(stubs: &[Stub]) -> Refusals<'_> {
    let compile = |stubs: &[Stub]| {
        complaint(Command::new("glslangValidator").args(stubs.iter().map(|stub| &stub.path)))
    };
    // Starting the compiler costs far more than a stub does, so only failed batches are taken apart.
    let failed: Vec<_> = stubs.par_chunks(200).filter(|batch| compile(batch).is_some()).collect();
    judge_each(failed.into_iter().flatten(), |stub| compile(std::slice::from_ref(stub)))
}

/// One at a time, since glslang links all the HLSL files that it is given.
pub fn judge_hlsl(stubs: &[Stub]) -> Refusals<'_> {
    judge_each(stubs, |stub| {
        let options = "-D -V -e main --target-env vulkan1.1 --hlsl-enable-16bit-types -o";
        let binary = stub.path.with_extension("spv");
        complaint(
            Command::new("glslangValidator").args(options.split(' ')).arg(binary).arg(&stub.path),
        )
    })
}

pub fn judge_spirv(stubs: &[Stub]) -> Refusals<'_> {
    judge_each(stubs, |stub| {
        let (target, binary) = (["--target-env", "vulkan1.1"], stub.path.with_extension("spv"));
        complaint(Command::new("spirv-as").args(target).arg(&stub.path).arg("-o").arg(&binary))
            .or_else(|| complaint(Command::new("spirv-val").args(target).arg(&binary)))
    })
}

/// Builds the `builtin_fn` files in `folder` against googletest, and runs the tests.
#[track_caller]
pub fn run_googletest(folder: &Path) -> Run {
    let arguments = "-std=c++17 -Wall -Wextra -Wpedantic -Werror builtin_fn.cc builtin_fn_test.cc \
                     -lgtest -lgtest_main -pthread -o builtin_fn_test";
    Run::of(Command::new("g++").current_dir(folder).args(arguments.split_whitespace())).exits(0);
    Run::of(&mut Command::new(folder.join("builtin_fn_test")))
}

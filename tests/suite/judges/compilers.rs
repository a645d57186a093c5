//! Generates whole sets of tests, and puts them before the programs that can judge them.

use crate::support::{DEFGEN, REPOSITORY, Run, Sandbox, files_below};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Test {
    /// The name of the folder that it is in.
    pub builtin: String,
    pub path: PathBuf,
    pub text: String,
}

/// How many tests of each builtin a compiler failed, and a sample of what it said.
#[derive(Default)]
pub struct Failures {
    counts: BTreeMap<String, usize>,
    said: BTreeMap<String, String>,
}

impl Failures {
    pub fn add(&mut self, builtin: &str, count: usize, said: &str) {
        *self.counts.entry(builtin.into()).or_default() += count;
        self.said.insert(builtin.into(), said.into());
    }

    pub fn builtins(&self) -> Vec<&String> {
        self.counts.keys().collect()
    }

    /// Asserts that exactly so many tests of each builtin failed, and no others.
    #[track_caller]
    pub fn are(&self, expected: &[(&str, usize)]) {
        let expected: BTreeMap<_, _> =
            expected.iter().map(|&(name, count)| (name.to_owned(), count)).collect();
        let unexpected =
            self.said.iter().filter(|(name, _)| self.counts.get(*name) != expected.get(*name));
        let said: String = unexpected.map(|(name, said)| format!("\n{name}: {said}")).collect();
        assert_eq!(self.counts, expected, "{said}");
    }
}

pub fn count_builtins(tests: &[Test]) -> usize {
    tests.iter().map(|test| &test.builtin).collect::<BTreeSet<_>>().len()
}

pub fn tests_below(folder: &Path) -> Vec<Test> {
    let tests = files_below(folder).into_iter().map(|(path, bytes)| Test {
        builtin: path.rsplit('/').nth(1).unwrap().to_owned(),
        path: folder.join(path),
        text: String::from_utf8(bytes).unwrap(),
    });
    tests.collect()
}

/// The tests of a bundled language, in `out/tests`.
pub fn render_bundled(language: &str) -> (Sandbox, Vec<Test>) {
    let sandbox = Sandbox::with(&[]);
    let run = sandbox.run(&format!("render {language} --outputs tests --out out")).exits(0);
    // The rules omit the calls on untyped buffers, and on arrays that are views of them.
    if language == "wgsl" {
        run.says("wgsl: 19 of ")
    } else {
        run.never_says("left out")
    };
    let tests = tests_below(&sandbox.path("out/tests"));
    (sandbox, tests)
}

/// A project with a copy of the bundled WGSL, which writes some of its tests to `out/tests`.
pub fn some_of_wgsl(output: &str, tests: &str) -> Sandbox {
    let settings = format!(
        "[languages.wgsl]\ndef = 'defs/wgsl/wgsl.def'\nout = 'out'\noutputs = ['{output}']\ntests = {tests}"
    );
    let sandbox = Sandbox::with(&[("defgen.toml", &settings)]);
    sandbox.copy("defs");
    sandbox
}

/// The docs' sixth language, after a run.
pub fn run_example() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::with(&[]);
    for file in EXAMPLE_FILES {
        sandbox.copy(&format!("{EXAMPLE}/{file}"));
    }
    sandbox.run(&format!("--root {EXAMPLE}")).exits(0).never_says("left out");
    let generated = sandbox.path(&format!("{EXAMPLE}/generated"));
    (sandbox, generated)
}

pub const EXAMPLE: &str = "docs/examples/c";
pub const EXAMPLE_FILES: [&str; 4] =
    ["defgen.toml", "c.def", "c.rules.toml", "templates/tests/c.tera"];

/// Runs the commands that the tests below `folder` state.
pub fn judge_as_stated(folder: &Path) -> Failures {
    judge(folder, &["--as-stated"])
}

/// Runs `defgen judge`. A program that is not installed fails the test.
pub fn judge(folder: &Path, how: &[&str]) -> Failures {
    let options = how.iter().chain(&["--timeout", "120", "--format", "json"]);
    let run = Run::of(Command::new(DEFGEN).arg("judge").arg(folder).args(options));
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let mut failures = Failures::default();
    for group in report["surprises"].as_array().unwrap_or_else(|| panic!("{}", run.all())) {
        let count = group["tests"].as_array().unwrap().len();
        failures.add(group["builtin"].as_str().unwrap(), count, group["output"].as_str().unwrap());
    }
    failures
}

/// Starting glslang costs far more than a GLSL test does, so they go singly only if a batch fails.
pub fn judge_glsl(folder: &Path) -> Failures {
    let paths: Vec<_> = tests_below(folder).into_iter().map(|test| test.path).collect();
    let passes = |batch| Run::of(Command::new("glslangValidator").args(batch)).status == Some(0);
    if paths.par_chunks(200).all(passes) { Failures::default() } else { judge_as_stated(folder) }
}

/// Node's arguments for real Tint.
pub fn tint_script() -> PathBuf {
    Path::new(REPOSITORY).join("tests/suite/judges/tint.mjs")
}

/// Each test with Tint's first complaint, if it has one. One process takes all, in a few seconds.
pub fn ask_tint(tests: &[Test]) -> Vec<(&Test, Option<String>)> {
    let names: Vec<_> = tests.iter().map(|test| test.path.to_str().unwrap()).collect();
    let list = Sandbox::with(&[("list", &names.join("\n"))]);
    let list = std::fs::File::open(list.path("list")).unwrap();
    let run = Run::of(Command::new("node").arg(tint_script()).arg("-").stdin(list));
    assert_eq!(run.status, Some(i32::from(!run.stdout.is_empty())), "{}", run.stderr);
    let said: BTreeMap<_, _> =
        run.stdout.lines().map(|line| line.split_once(": ").unwrap()).collect();
    tests
        .iter()
        .zip(names)
        .map(|(test, name)| (test, said.get(name).map(|&said| said.into())))
        .collect()
}

/// Builds the `builtin_fn` files in `folder` against googletest, and runs the tests.
#[track_caller]
pub fn run_googletest(folder: &Path) -> Run {
    let arguments = "-std=c++17 -Wall -Wextra -Wpedantic -Werror builtin_fn.cc builtin_fn_test.cc \
                     -lgtest -lgtest_main -pthread -o builtin_fn_test";
    Run::of(Command::new("g++").current_dir(folder).args(arguments.split_whitespace())).exits(0);
    Run::of(&mut Command::new(folder.join("builtin_fn_test")))
}

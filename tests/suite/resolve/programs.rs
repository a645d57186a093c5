//! Builds programs on the generated resolvers, and asks them about calls.

use super::calls;
use crate::support::{DEFGEN, Run, Sandbox};
use std::process::Command;

/// A project after a run, with both resolvers and the permutations of its language `any` in `out/`.
pub fn generate(files: &[(&str, &str)], def: &str, rules: &str) -> Sandbox {
    let sandbox = Sandbox::with(files);
    let language =
        format!("def = '{def}'\nrules = 'any.toml'\nout = 'out'\noutputs = ['cpp', 'rust']");
    sandbox.write("defgen.toml", format!("[languages.any]\n{language}"));
    sandbox.write("any.toml", format!("cpp.namespace = 'any'\n{rules}"));
    sandbox.write("templates/permutations.txt.tera", calls::TEMPLATE);
    sandbox.run("").exits(0);
    sandbox
}

/// The line that `command` prints for each call.
#[track_caller]
pub fn ask(sandbox: &Sandbox, command: &mut Command, calls: &[String]) -> Vec<String> {
    sandbox.write("calls.txt", calls.join("\n") + "\n");
    let run = Run::of(command.stdin(std::fs::File::open(sandbox.path("calls.txt")).unwrap()));
    assert!(run.stderr.is_empty() || run.stderr.starts_with("error: line "), "{}", run.stderr);
    let lines = Vec::from_iter(run.stdout.lines().map(String::from));
    assert_eq!(lines.len(), calls.len());
    lines
}

#[track_caller]
pub fn ask_defgen(sandbox: &Sandbox, language: &str, calls: &[String]) -> Vec<String> {
    ask(sandbox, sandbox.command(DEFGEN).args(["resolve", language, "-"]), calls)
}

#[track_caller]
pub fn assert_same(calls: &[String], left: &[impl AsRef<str>], right: &[impl AsRef<str>]) {
    for ((call, left), right) in calls.iter().zip(left).zip(right) {
        assert_eq!(left.as_ref(), right.as_ref(), "on {call}");
    }
}

/// Compiles a file of the sandbox, with no warning allowed.
#[track_caller]
pub fn build_rust(sandbox: &Sandbox, file: &str, edition: &str) -> Command {
    let program = sandbox.path(&format!("{file}.exe"));
    let options = ["--edition", edition, "-D", "warnings", file, "-o"];
    Run::of(sandbox.command("rustc").args(options).arg(&program)).exits(0);
    sandbox.command(program.to_str().unwrap())
}

/// For each call, these fields between tabs: the answer, and if it resolved the signature and the stages.
pub fn describe_in_rust(sandbox: &Sandbox, calls: &[String]) -> Vec<String> {
    sandbox.write("describe.rs", include_str!("programs/describe.rs"));
    ask(sandbox, &mut build_rust(sandbox, "describe.rs", "2024"), calls)
}

#[cfg(feature = "judges")]
pub mod cpp {
    use super::*;
    use std::path::{Path, PathBuf};
    use std::sync::OnceLock;

    pub const COMPILERS: [&str; 2] = ["g++", "clang++"];
    pub const WARNINGS: &str = "-std=c++17 -Wall -Wextra -Wpedantic -Wshadow -Wconversion \
        -Wsign-conversion -Wold-style-cast -Werror";
    const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

    fn compiler(sandbox: &Sandbox, name: &str) -> Command {
        let mut command = sandbox.command(name);
        command.args(WARNINGS.split_whitespace()).args(SANITIZERS);
        command
    }

    /// All but the table is the same for every language, and so is compiled only once.
    fn shared_objects(sandbox: &Sandbox) -> &'static [PathBuf] {
        static OBJECTS: OnceLock<Vec<PathBuf>> = OnceLock::new();
        OBJECTS.get_or_init(|| {
            let files = ["resolver", "resolver_types", "text", "text_parser"];
            let includes = files.map(|file| format!("#include \"out/intrinsic/{file}.cc\"\n"));
            sandbox.write("all.cc", includes.concat() + include_str!("programs/describe.cc"));
            let build = |name: &&str| {
                let object =
                    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("resolver-{name}.o"));
                Run::of(compiler(sandbox, name).args(["-c", "all.cc", "-o"]).arg(&object)).exits(0);
                object
            };
            COMPILERS.iter().map(build).collect()
        })
    }

    /// Builds describe.cc with each compiler and with sanitizers, and holds its lines against `expected`.
    pub fn assert_describes(sandbox: &Sandbox, calls: &[String], expected: &[String]) {
        for (name, object) in COMPILERS.iter().zip(shared_objects(sandbox)) {
            let sources = ["out/intrinsic/data.cc", "-o", "describe"];
            Run::of(compiler(sandbox, name).arg(object).args(sources)).exits(0);
            let mut program = Command::new(sandbox.path("describe"));
            assert_same(calls, &ask(sandbox, &mut program, calls), expected);
        }
    }
}

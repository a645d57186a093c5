//! Runs the recipes of `docs/builds.md`: an edit to an imported file regenerates, and a second build
//! does nothing. Also that `--diff` suits `git apply`.

use crate::support::{DEFGEN, REPOSITORY, Run, Sandbox};

const DEFS: [(&str, &str); 2] = [
    ("example.def", "import \"more units/base.def\"\nfn weigh(gram)\n"),
    ("more units/base.def", "type gram\n"),
];

fn recipe(language: &str) -> &'static str {
    let page = include_str!("../../docs/builds.md");
    page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

fn add_a_builtin(project: &Sandbox) {
    project.edit(DEFS[1].0, "type gram\n", "type gram\nfn tare()\n");
}

#[test]
fn cmake_with_ninja_and_with_make() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let project = Sandbox::with(&DEFS);
        project.write("CMakeLists.txt", recipe("cmake"));
        Run::of(project.command("cmake").args([
            "-B",
            "build",
            "-G",
            generator,
            &format!("-DDEFGEN={DEFGEN}"),
        ]))
        .exits(0);
        let build = || Run::of(project.command("cmake").args(["--build", "build"])).exits(0);
        build().says("4 files written");
        build().never_says("written").never_says("Building");
        add_a_builtin(&project);
        build().says("4 files written").says("Building");
        assert!(project.read("build/gen/builtin_fn.h").contains("kTare"));
        build().never_says("written").never_says("Building");
    }
}

#[test]
fn ninja_and_make_read_the_escapes_of_a_depfile() {
    let command = format!(
        "{DEFGEN} render a.def --out gen --depfile a.d --depfile-target stamp && touch stamp"
    );
    let ninja = format!("rule gen\n  command = {command}\n  depfile = a.d\nbuild stamp: gen\n");
    let make = format!("stamp:\n\t@{command}\n-include a.d\n");
    for (program, script) in [("ninja", ("build.ninja", &*ninja)), ("make", ("Makefile", &*make))] {
        let imported = "a b/#1$x:é.def";
        let project = Sandbox::with(&[
            script,
            ("a.def", &format!("import \"{imported}\"")),
            (imported, "fn f()"),
        ]);
        let build = || Run::of(&mut project.command(program)).exits(0);
        build().says("4 files written");
        build().never_says("written");
        project.write(imported, "fn g()");
        build().says("4 files written");
    }
}

#[test]
fn a_build_script_through_the_library() {
    let project = Sandbox::with(&DEFS);
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n[build-dependencies]\ndefgen = {{ path = {REPOSITORY:?} }}\n"
    );
    project.write("Cargo.toml", manifest);
    project.copy("Cargo.lock");
    project.write("build.rs", recipe("rust"));
    project.write("defgen.toml", "[languages.example]\ndef = \"example.def\"\nout = \".\"\n");
    project.write(
        "src/main.rs",
        r#"fn main() { print!("{}", include_str!(concat!(env!("OUT_DIR"), "/builtin_fn.h"))) }"#,
    );
    let target = format!("{}/build-script", env!("CARGO_TARGET_TMPDIR"));
    let run = || {
        Run::of(project.command(env!("CARGO")).args(["run", "--offline", "--target-dir", &target]))
            .exits(0)
    };
    run().says("kWeigh").never_says("kTare");
    run().never_says("Compiling");
    add_a_builtin(&project);
    run().says("kTare");
    run().never_says("Compiling");
}

#[test]
fn the_patch_applies_and_gives_what_a_run_gives() {
    let project = Sandbox::with(&[]);
    project.run("init").exits(0);
    project.edit("defgen.toml", "generated/", "gene rated é/");
    project.run("").exits(0);
    project.edit("gene rated é/wgsl/builtin_fn.h", "\n", "\r\n");
    project.edit("defs/wgsl.def", "dpdx", "dpdy");
    project.write("all.patch", project.run("--diff --prune").exits(1).stdout);
    Run::of(project.command("git").args(["apply", "all.patch"])).exits(0);
    project.run("--check").exits(0);
    assert_eq!(project.run("--diff").exits(0).stdout, "");
}

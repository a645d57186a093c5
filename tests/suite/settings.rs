//! A setting or an option that would do nothing is an error, and files that are no inputs stay out.

use crate::support::Sandbox;

#[test]
fn an_option_that_matches_nothing_or_is_ignored() {
    let project = Sandbox::project();
    for (arguments, words) in [
        ("--era 2026-01-19", "`--era` applies only in a Dawn checkout"),
        ("render defs/wgsl.def --out out --era 2026-01-19", "does not take `--era"),
        ("build --check", "runs only in a Dawn checkout"),
        ("--dot", "`--dot` needs the build stage"),
        ("-I nowhere", "`-I nowhere` names no folder"),
        ("--only *.h --only *.hh", "`--only *.hh` matches no generated file"),
        ("render defs/wgsl.def --language wsgl --out out", "did you mean `wgsl`"),
        ("dump wsgl", "did you mean `wgsl`"),
    ] {
        project.run(arguments).exits(2).says(words);
    }
    assert!(!project.has("out") && !project.has("generated"));
}

#[test]
fn a_setting_that_matches_nothing_or_is_ignored() {
    for (line, words) in [
        (&b"import_paths = ['nowhere']"[..], "`nowhere` is not a folder"),
        (b"build = { sources = 'src' }", "`[build]` applies only in a Dawn checkout"),
        (b"license = 'Caf\xe9'", "bytes that are not UTF-8 would reach"),
    ] {
        let project = Sandbox::project();
        project
            .write("defgen.toml", [line, b"\n", project.read("defgen.toml").as_bytes()].concat());
        project.run("").exits(2).says(words).says("defgen.toml:1:");
    }
    let tree = Sandbox::checkout(&[("defgen.toml", "license = 'Mine'")]);
    tree.run("sources").exits(2).says("`license` has no effect").says("defgen.toml:1:11");
}

#[test]
fn a_check_of_a_stage_that_writes_nothing() {
    let project = Sandbox::with(&[
        ("defgen.toml", "[languages.a]\ndef = 'a.def'\nout = 'out'\n"),
        ("a.def", "fn f()"),
    ]);
    project.run("tests --check").exits(2).says("nothing to check");
}

#[test]
fn a_file_that_imports_a_bundled_language_takes_its_rules() {
    let project = Sandbox::with(&[
        ("defgen.toml", "[languages.mine]\ndef = 'mine.def'\nout = 'out'\ntests = ['twice']\n"),
        ("mine.def", "import \"wgsl\"\nfn twice(f32) -> f32\n"),
    ]);
    project.run("tests").exits(0).says("2 files written");
}

#[test]
fn the_files_of_editors_and_of_macos_are_no_inputs() {
    let project = Sandbox::project();
    project.run("").exits(0);
    for name in ["._a.h.tera", ".#a.h.tera", "a.h.tera~", "__MACOSX/a.h.tera", "tests/._wgsl.tera"]
    {
        project.write(&format!("templates/{name}"), "\0\u{5}{{");
    }
    project.run("--check").exits(0);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_of_templates_is_an_input() {
    let project = Sandbox::project();
    project.write("common/a.h.tera", "int a;");
    project.write("templates/b.h.tera", "int b;");
    std::os::unix::fs::symlink("../common", project.path("templates/linked")).unwrap();
    std::os::unix::fs::symlink("../templates", project.path("common/back")).unwrap();
    project.run("").exits(0);
    assert!(project.has("generated/wgsl/linked/a.h") && !project.has("generated/wgsl/linked/back"));
}

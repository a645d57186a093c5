//! `lint` fails wherever generating would.

use super::*;
use crate::support::{DEFGEN, REPOSITORY, Run};

#[test]
fn errors_come_without_warnings() {
    let sandbox = project("type spare\nfn broken(nothing)\n");
    sandbox.run("lint").exits(2).says("unknown type `nothing`").never_says("spare");
}

#[test]
fn a_broken_template_is_an_error() {
    let sandbox = project(TWICE);
    sandbox.write("templates/list.txt.tera", "{{ no_such_variable }}");
    sandbox.run("lint").exits(2).says("templates/list.txt.tera:1:");
    assert!(!sandbox.path("out").exists());
}

/// Both refuse, with the same words, and `lint` writes nothing.
#[track_caller]
fn both_refuse(sandbox: &Sandbox, words: &str) {
    let before = sandbox.snapshot();
    sandbox.run("lint").exits(2).says(words);
    assert!(before == sandbox.snapshot());
    sandbox.run("").exits(2).says(words);
}

#[test]
fn two_tests_on_one_path() {
    let sandbox = project("fn f(p39: i32)\nfn f(p1587: f32)\n");
    both_refuse(&sandbox, "have the same hash");
    sandbox.run("lint wgsl.def").exits(2).says("have the same hash");
}

#[test]
fn a_hand_written_file_in_the_way() {
    let sandbox = project(TWICE);
    sandbox.write("out/builtin_fn.h", "// Mine.\n");
    both_refuse(&sandbox, "may be hand-written");
}

#[test]
fn names_that_clash_or_are_reserved_in_cpp() {
    both_refuse(&project("fn to_int(f32)\nfn toInt(f32)\n"), "both become `ToInt`");
    both_refuse(&project("fn none(f32)\n"), "which is reserved");
}

#[test]
fn an_enumerator_that_a_template_of_the_checkout_adds_too() {
    let template = r#"
enum class BuiltinFn {
{{- range (LoadIntrinsics "src/tint/lang/core/core.def").Sem.Builtins}}
    k{{PascalCase .Name}},
{{- end}}
    kLast,
};
"#;
    let sandbox =
        checkout(&[(CORE, "fn last()\n"), ("src/tint/lang/core/builtin_fn.h.tmpl", template)]);
    both_refuse(&sandbox, "`kLast` would stand twice");
    sandbox.run("lint core").exits(2).says("`kLast` would stand twice");
}

#[test]
fn an_include_that_the_build_stage_cannot_find() {
    let sandbox = checkout(&[("src/tint/pack/pack.cc", "#include \"src/tint/pack/gone.h\"\n")]);
    both_refuse(&sandbox, "src/tint/pack/gone.h");
}

#[test]
fn a_checkout_needs_no_gn() {
    let sandbox = checkout(&[
        ("tools/src/cmd/gen/build/BUILD.gn.tmpl", "group(\"all\") {}\n"),
        ("src/tint/pack/pack.cc", ""),
    ]);
    let without_path = |command: &str| {
        let mut program = sandbox.command(DEFGEN);
        Run::of(program.env("PATH", "").arg(command))
    };
    without_path("build").exits(2).says("cannot find `gn`");
    without_path("lint").exits(0);
}

#[test]
fn this_repository_is_clean() {
    let sandbox = Sandbox::with(&[]);
    let mut lint = sandbox.command(DEFGEN);
    Run::of(lint.args(["lint", "--strict", "--root", REPOSITORY])).exits(0);
}

//! How `diff` finds its two sides.

use super::{DEF, SETTINGS, commit, repository};
use crate::support::{DEFGEN, Run, Sandbox};

#[test]
fn ranges_mean_what_they_do_to_git_diff() {
    let sandbox = repository(DEF);
    sandbox.git("branch -M trunk");
    sandbox.git("checkout -q -b side");
    sandbox.write("wgsl.def", format!("{DEF}fn on_side(f32)"));
    commit(&sandbox);
    sandbox.git("checkout -q trunk");
    sandbox.write("wgsl.def", format!("{DEF}fn on_trunk(f32)"));
    commit(&sandbox);
    for range in ["trunk..side", "..side"] {
        sandbox.run(&format!("diff {range}")).says("+ builtin on_side").says("- builtin on_trunk");
    }
    sandbox.run("diff trunk...side").says("+ builtin on_side").never_says("on_trunk");
    sandbox.run("diff side...").says("+ builtin on_trunk").never_says("on_side");
    sandbox.run("diff trunk..side HEAD").exits(2).says("one too many");
    sandbox.git("checkout -q --orphan alone");
    commit(&sandbox);
    sandbox.run("diff trunk...alone").exits(2).says("share no commit");
}

#[test]
fn it_works_in_a_hook_of_a_linked_worktree() {
    let sandbox = Sandbox::with(&[("sub/defgen.toml", SETTINGS), ("sub/wgsl.def", DEF)]);
    commit(&sandbox);
    sandbox.git("worktree add -q linked");
    sandbox.edit("linked/sub/wgsl.def", "@must_use", "");
    // As git runs a hook: at the top of the work tree, with these set.
    let git_dir = sandbox.path(".git/worktrees/linked");
    let mut hook = sandbox.command(DEFGEN);
    hook.current_dir(sandbox.path("linked")).args(["diff", "--root", "sub"]);
    hook.env("GIT_INDEX_FILE", git_dir.join("index")).env("GIT_DIR", git_dir);
    Run::of(&mut hook).exits(0).says("is no longer @must_use").says("1 change");
}

#[test]
fn definitions_may_lie_in_a_submodule() {
    let sandbox = Sandbox::with(&[("defs/all.def", DEF), ("wgsl.def", "import \"defs/all.def\"")]);
    sandbox.write("defgen.toml", SETTINGS);
    for arguments in ["init -q", "add -A", "commit -q -m first"] {
        sandbox.git(&format!("-C defs {arguments}"));
    }
    commit(&sandbox);
    sandbox.run("diff").exits(0).says("No generated file");
    sandbox.edit("defs/all.def", "fn half", "fn third");
    sandbox.run("diff").says("+ builtin third (defs/all.def:9)").says("2 tests added");
    sandbox.git("-C defs commit -q -a -m second");
    commit(&sandbox);
    sandbox.run("diff").says("No generated file");
    sandbox.run("diff HEAD^..HEAD").says("- builtin half").says("2 tests added");
}

#[test]
fn line_ends_and_a_byte_order_mark_are_no_change() {
    let sandbox = repository(DEF);
    sandbox.write("wgsl.def", format!("\u{feff}{}", DEF.replace('\n', "\r\n")));
    sandbox.run("diff").exits(0).says("No change").says("No generated file");
}

#[test]
fn a_project_may_be_new_and_lie_below_the_top() {
    let sandbox = Sandbox::with(&[]);
    commit(&sandbox);
    sandbox.write("sub/defgen.toml", SETTINGS);
    sandbox.write("sub/wgsl.def", "import \"../all.def\"");
    sandbox.write("all.def", DEF);
    sandbox
        .run("diff --root sub")
        .says("+ the whole language, with 3 overloads")
        .says("18 tests added");
    commit(&sandbox);
    sandbox.edit("all.def", "@must_use", "");
    sandbox.write("sub/templates/new.txt.tera", "new");
    sandbox.run("diff --root sub").says("is no longer @must_use").says("1 source added");
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    let sandbox = repository("fn broken(");
    sandbox.write("wgsl.def", DEF);
    sandbox.run("diff").exits(2).says("wgsl.def:1:").says("in HEAD");
    for name in ["nope", "--output=made", "HEAD\nHEAD", "HEAD:wgsl.def", "@{upstream}", "a..b", ""]
    {
        Run::of(sandbox.command(DEFGEN).args(["diff", "--", name]))
            .exits(2)
            .says("git knows no commit");
    }
    assert!(!sandbox.path("made").exists());

    let plain = Sandbox::with(&[("defgen.toml", SETTINGS), ("wgsl.def", DEF)]);
    let mut command = plain.command(DEFGEN);
    command.arg("diff").env("GIT_CEILING_DIRECTORIES", plain.root().parent().unwrap());
    Run::of(&mut command).exits(2).says("git finds no repository");
}

//! Changing the disk: the patch, the lock, undoing, and depfiles.

use crate::support::{DEFGEN, Run, Sandbox};

const HEADER: &str = "generated/wgsl/builtin_fn.h";
const TEST: &str = "generated/wgsl/tests/var/dpdx/32520c.wgsl";

fn options(project: &Sandbox) -> defgen::Options {
    let mut options = defgen::Options::default();
    options.root = Some(project.root().into());
    options
}

#[test]
fn the_patch_gives_the_very_bytes_that_a_run_gives() {
    for folder in ["", "in a folder/"] {
        let [patched, run] = [(); 2].map(|()| {
            let (tree, project) = (Sandbox::with(&[]), Sandbox::project());
            project.run("").exits(0);
            project.edit(HEADER, "\n", "\r\n");
            project.write(
                "generated/wgsl/builtin_fn.cc",
                [project.read("generated/wgsl/builtin_fn.cc").as_bytes(), b"// caf\xe9"].concat(),
            );
            project.write(&format!("{TEST}.expected.empty"), "");
            project.write(&format!("{TEST}.expected.spv"), b"\xff\0\r\xfe");
            project.edit("defs/wgsl.def", "dpdx", "dpdy");
            project
                .snapshot()
                .iter()
                .for_each(|(path, bytes)| tree.write(&format!("{folder}{path}"), bytes));
            tree
        });
        let inside = |tree: &Sandbox, program| {
            let mut command = tree.command(program);
            command.current_dir(tree.path(folder));
            command
        };
        Run::of(inside(&run, DEFGEN).arg("--prune")).exits(0);
        patched.git("init -q");
        patched.write(
            ".git/all.patch",
            inside(&patched, DEFGEN).args(["--diff", "--prune"]).output().unwrap().stdout,
        );
        Run::of(
            inside(&patched, "git")
                .args(["-c", "core.autocrlf=false", "apply"])
                .arg(patched.path(".git/all.patch")),
        )
        .exits(0);
        let mut files = patched.snapshot();
        files.retain(|path, _| !path.starts_with(".git/"));
        assert!(files.keys().eq(run.snapshot().keys()), "{:?}", files.keys());
        assert!(files == run.snapshot());
    }
}

#[test]
fn the_patch_refuses_what_a_run_refuses() {
    let project = Sandbox::project();
    project.write(HEADER, "mine\n");
    assert_eq!(project.run("--diff").exits(2).says("may be hand-written").stdout, "");
    project.run("--diff --force").exits(1).says("-mine");
}

#[test]
fn a_file_that_changes_after_the_comparison_undoes_the_whole_write() {
    let project = Sandbox::project();
    project.run("").exits(0);
    project.write(&format!("{TEST}.expected.msl"), "mine");
    project.edit("defs/wgsl.def", "dpdx", "dpdy");
    let mut options = options(&project);
    options.prune = true;
    let new_test = defgen::plan(&options)
        .unwrap()
        .stale()
        .find(|path| path.contains("/dpdy/"))
        .unwrap()
        .to_owned();
    for path in [HEADER, &new_test] {
        let changes = defgen::plan(&options).unwrap();
        project.write(path, "// Mine.\n");
        let before = project.snapshot();
        let errors = changes.write().unwrap_err();
        assert!(
            format!("{errors:?}")
                .starts_with(&format!("error: cannot replace `{path}`: it has changed")),
            "{errors}"
        );
        assert!(project.snapshot() == before);
        project.remove(path);
    }
}

#[test]
fn the_library_shows_planned_text_and_diagnostics() {
    let project = Sandbox::project();
    let changes = defgen::plan(&options(&project)).unwrap();
    assert!(
        changes.contents(HEADER).unwrap().contains("kDpdx")
            && changes.contents("defgen.toml").is_none()
    );
    project.write("defs/wgsl.def", "type f32\nfn f(f23)");
    let errors = defgen::plan(&options(&project)).err().unwrap();
    let error = errors.iter().next().unwrap();
    assert_eq!(
        (error.place.as_ref().unwrap().line_column(), error.replacement.as_deref()),
        ((2, 6), Some("f32"))
    );
}

#[cfg(unix)]
#[test]
fn a_run_reads_its_inputs_only_once_it_has_the_lock() {
    let project = Sandbox::project();
    let lock = std::fs::File::open(project.root()).unwrap();
    lock.lock().unwrap();
    let mut waiting = project.command(DEFGEN).arg("-q").spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    project.edit("defs/wgsl.def", "dpdx", "dpdy");
    lock.unlock().unwrap();
    assert!(waiting.wait().unwrap().success());
    project.run("--check").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_to_standard_output_is_an_error() {
    let project = Sandbox::project();
    for arguments in ["dump wgsl", "--diff", "--check", "man", "--help", "--watch"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        Run::of(project.command(DEFGEN).args(arguments.split(' ')).stdout(full))
            .exits(2)
            .says("cannot write to standard output");
    }
}

#[test]
fn one_prune_leaves_build_files_that_pass_a_check() {
    let tree = Sandbox::checkout(&[
        ("src/tint/externals.json", "{}"),
        ("src/tint/a/old.cc.tmpl", "int a;\n"),
        ("src/tint/a/b.cc", ""),
        (
            "tools/src/cmd/gen/build/BUILD.txt.tmpl",
            "{{range .Targets}}{{range .SourceFiles}}{{.Name}} {{end}}{{end}}\n",
        ),
    ]);
    tree.run("").exits(0);
    std::fs::rename(tree.path("src/tint/a/old.cc.tmpl"), tree.path("src/tint/a/new.cc.tmpl"))
        .unwrap();
    tree.run("--prune").exits(0).says("1 orphan deleted");
    tree.run("--check").exits(0);
    assert!(!tree.read("src/tint/a/BUILD.txt").contains("old.cc"));
}

#[test]
fn a_depfile_names_files_from_the_current_folder_even_when_nothing_changes() {
    let folder = Sandbox::with(&[
        ("defs/a.def", "import \"my lib/#1$.def\"\nfn weigh(gram)\n"),
        ("my lib/#1$.def", "type gram\n"),
    ]);
    let inputs = ["defs/a.def", "my\\ lib/\\#1$$.def", "defs"];
    for _ in 0..2 {
        folder.run("render defs/a.def --out out --only builtin_fn.h --depfile deps/a.d").exits(0);
        let expected = format!(
            "out/builtin_fn.h: \\\n  {}\n{}:\n",
            inputs.join(" \\\n  "),
            inputs.join(":\n")
        );
        assert_eq!(folder.read("deps/a.d"), expected);
        folder.remove("deps/a.d");
    }
}

#[test]
fn annotations_name_files_from_the_top_of_the_repository() {
    let tree = Sandbox::with(&[(".git/HEAD", "")]);
    Sandbox::project()
        .snapshot()
        .iter()
        .for_each(|(path, bytes)| tree.write(&format!("shaders/{path}"), bytes));
    tree.run("--root shaders --check --format github")
        .exits(1)
        .says(&format!("::error file=shaders/{HEADER}::shaders/{HEADER} is missing."));
    tree.write("shaders/defs/wgsl.def", "type a\ntype a\n");
    tree.run("--root shaders --format github")
        .exits(2)
        .says("::error file=shaders/defs/wgsl.def,line=2")
        .says("%0Ashaders/defs/wgsl.def:1:6: first declared");
}

fn generated_project() -> Sandbox {
    let project = Sandbox::project();
    project.run("").exits(0);
    project
}

#[test]
fn read_only_files_are_replaced_and_pruned() {
    let project = generated_project();
    let permissions = |path| project.path(path).metadata().unwrap().permissions();
    for path in [HEADER, TEST] {
        let mut protected = permissions(path);
        protected.set_readonly(true);
        std::fs::set_permissions(project.path(path), protected).unwrap();
    }
    project.edit("defs/wgsl.def", "dpdx", "dpdy");
    project.run("--prune").exits(0);
    assert!(project.read(HEADER).contains("kDpdy") && permissions(HEADER).readonly());
    assert!(!project.has("generated/wgsl/tests/var/dpdx"));
}

#[test]
fn a_change_of_case_gives_the_tree_of_a_fresh_run() {
    let [old, fresh] = [generated_project(), Sandbox::project()].map(|project| {
        project.edit("defs/wgsl.def", "dpdx", "dPdx");
        project.run("").exits(0);
        project.run("--prune").exits(0);
        project.run("--check").exits(0);
        project.snapshot()
    });
    assert_eq!(Vec::from_iter(old.keys()), Vec::from_iter(fresh.keys()));
    assert!(old == fresh && old.keys().any(|path| path.contains("/dPdx/")));
}

#[cfg(unix)]
#[test]
fn the_temporary_files_of_a_run_on_an_inner_folder_stay() {
    let project = generated_project();
    let temporary = "generated/wgsl/tests/.defgen-0123456789ab.tmp";
    project.write(temporary, "");
    let inner_run = std::fs::File::open(project.path("generated/wgsl")).unwrap();
    inner_run.lock().unwrap();
    project.run("").exits(0);
    assert!(project.has(temporary));
    inner_run.unlock().unwrap();
    project.run("").exits(0);
    assert!(!project.has(temporary));
}

#[cfg(unix)]
#[test]
fn a_run_outlasts_one_that_takes_its_output_folder_away() {
    let project = Sandbox::project();
    std::fs::create_dir(project.path("out")).unwrap();
    let failing_run = std::fs::File::open(project.path("out")).unwrap();
    failing_run.lock().unwrap();
    let mut waiting = project.command(DEFGEN).args(["-q", "--out", "out"]).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    std::fs::remove_dir(project.path("out")).unwrap();
    failing_run.unlock().unwrap();
    assert!(waiting.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_depfile_replaces_only_a_regular_file() {
    let project = Sandbox::project();
    Run::of(project.command("mkfifo").arg("pipe")).exits(0);
    project.run("--depfile pipe").exits(2).says("cannot write `pipe`: it is not a regular file");
}

#[cfg(unix)]
#[test]
fn no_run_waits_for_a_pipe_among_the_outputs() {
    let project = Sandbox::project();
    project.run("").exits(0);
    let (stray, output) = ("generated/wgsl/notes.txt", "generated/wgsl/builtin_fn.h");
    Run::of(project.command("mkfifo").arg(stray)).exits(0);
    project.run("--check").exits(0);
    std::fs::remove_file(project.path(output)).unwrap();
    Run::of(project.command("mkfifo").arg(output)).exits(0);
    project.run("--check").exits(1).says(output);
}

//! Runs the recipes of `docs/builds.md`, taken from the text of that page.

use crate::support::builds_page::{example, recipe, recipes};
use crate::support::{DEFGEN, REPOSITORY, Run, Sandbox};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

const DEF: &str = "defs/scales.def";
const IMPORTED: &str = "more units/base.def";
/// The least that the build stage of a checkout needs.
const BUILD_STAGE: [(&str, &str); 2] =
    [("src/tint/externals.json", "{}"), ("tools/src/cmd/gen/build/BUILD.txt.tmpl", "")];

/// The example of the page, with an import that only a depfile can tell of.
fn scales(imported: &str) -> Sandbox {
    Sandbox::with(&[(DEF, &format!("import \"{imported}\"\n{}", example())), (imported, "")])
}

/// The example as a project in git, generated and committed.
fn repository() -> Sandbox {
    let settings = format!("[languages.scales]\ndef = \"{DEF}\"\nout = \"gen\"\n");
    let project = Sandbox::with(&[(DEF, example()), ("defgen.toml", &settings)]);
    project.run("").exits(0);
    for arguments in ["init -q", "add .", "commit -qm first"] {
        project.git(arguments);
    }
    project
}

/// A command, split at spaces, that finds defgen on `PATH`.
fn command(project: &Sandbox, line: &str) -> Command {
    let path = std::env::var_os("PATH").unwrap();
    let own = Path::new(DEFGEN).parent().unwrap().to_owned();
    let folders = std::iter::once(own).chain(std::env::split_paths(&path));
    let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = project.command(program);
    command.args(arguments.split_whitespace()).env("PATH", std::env::join_paths(folders).unwrap());
    command
}

fn run(project: &Sandbox, line: &str) -> Run {
    Run::of(&mut command(project, line))
}

/// File times advance in steps, and a build tool misses a change in the step of its last build.
fn await_a_later_file_time() {
    let now = SystemTime::now();
    while tempfile::tempfile().unwrap().metadata().unwrap().modified().unwrap() <= now {
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Makes each kind of change. `build` says whether defgen ran.
fn follows_every_change(project: &Sandbox, imported: &str, build: impl Fn() -> bool) {
    let changes: [(&str, &dyn Fn()); 3] = [
        ("the first build", &|| ()),
        ("an edited import", &|| project.write(imported, "// A comment.\n")),
        ("a new rules file", &|| project.write("defs/scales.rules.toml", "")),
    ];
    for (name, change) in changes {
        await_a_later_file_time();
        change();
        assert!(build(), "{name} is missed");
        assert!(!build(), "after {name}, it builds for ever");
    }
    await_a_later_file_time();
    project.write(DEF, example());
    project.remove(imported);
    assert!(build(), "a deleted import is missed");
}

fn cmake(generator: &str) {
    let project = scales(IMPORTED);
    project.write("CMakeLists.txt", recipe("CMake", "cmake"));
    Run::of(command(&project, "cmake -B build -G").arg(generator)).exits(0);
    let build = || run(&project, "cmake --build build").exits(0);
    follows_every_change(&project, IMPORTED, || build().all().contains("written"));
    assert!(project.has("build/libscales.a"));
    await_a_later_file_time();
    project.edit(DEF, "type gram", "// A comment.\n\ntype gram");
    build().says("0 files written").never_says("Building");
}

#[test]
fn cmake_with_ninja() {
    cmake("Ninja");
}

#[test]
fn cmake_with_make() {
    cmake("Unix Makefiles");
}

#[test]
fn make_and_ninja_which_read_the_escapes_of_a_depfile() {
    for (program, file) in [("make", "Makefile"), ("ninja", "build.ninja")] {
        let imported = "a b/#1$x:é.def";
        let project = scales(imported);
        project.write(file, recipe("Make and Ninja", program));
        let build = || run(&project, program).exits(0).all().contains("written");
        follows_every_change(&project, imported, build);
        assert!(!build() && project.read("gen/builtin_fn.h").contains("kWeigh"));
    }
}

#[test]
fn cargo() {
    const OUR_PROFILE: &str = "[profile.dev]\ndebug = false\n";
    let project = scales(IMPORTED);
    let [dependency, settings] = [0, 1].map(|at| recipes("Cargo", "toml").nth(at).unwrap());
    let [script, module] = [0, 1].map(|at| recipes("Cargo", "rust").nth(at).unwrap());
    let dependency = dependency.replace("\"../defgen\"", &format!("{REPOSITORY:?}"));
    let package = "[package]\nname = \"user\"\nedition = \"2024\"\n";
    project.write("Cargo.toml", [package, &dependency, OUR_PROFILE].concat());
    project.copy("Cargo.lock");
    project.write("defgen.toml", settings);
    project.write("build.rs", script);
    project.write("src/main.rs", format!("{module}fn main() {{ _ = scales::BuiltinFn::Weigh; }}"));

    // The build lies in the package, as it does by default, but reuses the crates of this one.
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    std::os::unix::fs::symlink(built, project.path("target")).unwrap();
    let build = || {
        let arguments = ["check", "--offline", "--target-dir", "target"];
        Run::of(project.command(env!("CARGO")).args(arguments))
    };
    follows_every_change(&project, IMPORTED, || build().exits(0).all().contains("Compiling user"));
    await_a_later_file_time();
    project.edit(DEF, "-> gram", "-> grain");
    build().exits(101).says("defs/scales.def:2:25: error: ");
}

#[test]
fn pre_commit_sees_a_commit_that_only_deletes() {
    let project = repository();
    project.write(".pre-commit-config.yaml", recipe("pre-commit", "yaml"));
    project.git("add .");
    let hook = || {
        Run::of(
            command(&project, "pre-commit run").env("PRE_COMMIT_HOME", project.path(".git/cache")),
        )
    };
    hook().exits(0).says("Passed");
    project.git("commit -qm hook");
    project.git("rm -q gen/builtin_fn.h");
    hook().exits(1).says("gen/builtin_fn.h");
}

#[test]
fn github_actions() {
    let project = repository();
    let steps = recipe("GitHub Actions", "yaml").lines();
    let steps: Vec<_> = steps.map(|line| line.strip_prefix("- run: ").unwrap()).collect();
    steps.iter().for_each(|step| drop(run(&project, step).exits(0)));
    project.write(DEF, format!("{}type unused\nfn tare()\n", example()));
    run(&project, steps[0]).exits(1).says("::error file=gen/builtin_fn.h");
    run(&project, steps[1]).exits(1).says("file=defs/scales.def,line=3");
}

#[test]
fn gn_with_dawn_at_the_top_and_inside_chromium() {
    const TOOLCHAIN: &str =
        r#"toolchain("host") { tool("stamp") { command = "touch {{output}}" } }"#;
    for dawn in ["", "third_party/dawn/"] {
        let tree = Sandbox::with(&[
            (".gn", "buildconfig = \"//config.gn\"\nscript_executable = \"python3\""),
            ("config.gn", "set_default_toolchain(\"//:host\")"),
            (
                "BUILD.gn",
                &format!(
                    "{TOOLCHAIN}\ngroup(\"everything\") {{ deps = [ \"//{dawn}src/tint:generate_sources\" ] }}"
                ),
            ),
        ]);
        let write = |path: &str, text: &str| tree.write(&format!("{dawn}{path}"), text);
        write("DEPS", "");
        write("tools/run_defgen.py", recipe("GN", "python"));
        write(
            "src/tint/BUILD.gn",
            &format!("import(\"generated_sources.gni\")\n{}", recipe("GN", "gn")),
        );
        write("src/tint/tint.gni", "dawn_root = get_path_info(\"../..\", \"abspath\")");
        BUILD_STAGE.iter().for_each(|(path, text)| write(path, text));
        write("src/tint/lang/core/core.def", "import \"units.def\"");
        write("units.def", "fn weigh()");
        let template = r#"{{range (LoadIntrinsics "src/tint/lang/core/core.def").Sem.Builtins}}{{.Name}}{{end}}"#;
        write("src/tint/lang/core/names.h.tmpl", template);
        write("src/tint/lang/core/other.h.tmpl", "unchanged");
        tree.run(&format!("build --root ./{dawn}")).exits(0);

        run(&tree, "gn gen out/debug").exits(0);
        for name in ["weigh", "tare"] {
            await_a_later_file_time();
            write("units.def", &format!("fn {name}()"));
            run(&tree, "ninja -C out/debug").exits(0);
            assert!(tree.read("out/debug/gen/src/tint/lang/core/names.h").contains(name));
            run(&tree, "ninja -C out/debug").exits(0).says("no work to do");
        }

        let question = serde_json::json!({
            "files": [format!("//{dawn}src/tint/lang/core/core.def")],
            "test_targets": [],
            "additional_compile_targets": ["//:everything"],
        });
        tree.write("question.json", question.to_string());
        run(&tree, "gn analyze out/debug question.json -").exits(0).says("Found dependency");
    }
}

#[test]
fn presubmit() {
    const DEPOT_TOOLS: &str = "
from types import SimpleNamespace as Object
for is_committing in (False, True):
    print(CheckNoStaleGen(
        Object(is_committing=is_committing, change=Object(RepositoryRoot=lambda: '.')),
        Object(PresubmitError='error: '.__add__, PresubmitPromptWarning='warning: '.__add__)))
";
    let tree = Sandbox::checkout(&BUILD_STAGE);
    tree.write("src/tint/a.h.tmpl", "old\n");
    tree.write("PRESUBMIT.py", [recipe("Presubmit", "python"), DEPOT_TOOLS].concat());
    tree.run("").exits(0);
    assert_eq!(run(&tree, "python3 PRESUBMIT.py").exits(0).stdout, "[]\n[]\n");
    tree.write("src/tint/a.h.tmpl", "new\n");
    run(&tree, "python3 PRESUBMIT.py").says("warning: ").says("error: ").says("src/tint/a.h");
}

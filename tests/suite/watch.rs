//! `--watch`. Each step waits for the line that ends a run, so none depends on speed.

use crate::support::builds_page::{example, recipe};
use crate::support::{DEFGEN, Sandbox};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);
const SETTINGS: &str = "[languages.scales]\ndef = \"defs/scales.def\"\nout = \"defs\"\n";

struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = sandbox.command(DEFGEN);
        command.args(arguments.split(' ')).stdin(Stdio::null());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// What is printed up to the end of the next run.
    #[track_caller]
    fn run(&self) -> String {
        let lines =
            std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE).expect("a run ends"));
        lines.take_while(|line| !line.starts_with("Watching")).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    fn runs_and_says(&self, words: &str) {
        let said = self.run();
        assert!(said.contains(words), "expected {words:?} in:\n{said}");
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// As an editor does: one event, on a new file.
fn save(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write("draft~", text);
    std::fs::rename(sandbox.path("draft~"), sandbox.path(path)).unwrap();
}

#[test]
fn it_outlasts_saves_by_rename_and_broken_files() {
    let sandbox = Sandbox::with(&[("defgen.toml", SETTINGS), ("defs/scales.def", "fn weigh(")]);
    let watching = Watching::start(&sandbox, "--watch");
    watching.runs_and_says("defs/scales.def:1:");
    save(&sandbox, "defs/scales.def", "fn weigh()");
    watching.runs_and_says("files written");
    save(&sandbox, "defgen.toml", "[languages");
    watching.runs_and_says("defgen.toml:1:");
    save(&sandbox, "defgen.toml", SETTINGS);
    watching.runs_and_says("0 files written");
    save(&sandbox, "defs/scales.def", "import \"more.def\"");
    watching.runs_and_says("cannot find the imported file");
    save(&sandbox, "more.def", "fn tare()");
    watching.runs_and_says("more.def changed");
    assert!(sandbox.read("defs/builtin_fn.h").contains("kTare"));
}

#[test]
fn its_own_output_does_not_set_it_off() {
    // The output lies among the templates, and one file of it is named like a template.
    let sandbox = Sandbox::with(&[
        ("defgen.toml", &format!("templates = \"defs\"\n{SETTINGS}")),
        ("defs/scales.def", "fn weigh()"),
        ("defs/made.tmpl.tera", "{{ 1 }}"),
    ]);
    let watching = Watching::start(&sandbox, "--watch");
    watching.runs_and_says("files written");
    sandbox.write("defs/notes.md", "no input");
    save(&sandbox, "defs/new.txt.tera", "{{ 2 }}");
    watching.runs_and_says("defs/new.txt.tera changed\n1 file written");
}

#[test]
fn the_example_of_the_manual() {
    let (command, printed) = recipe("While you edit", "console").split_once('\n').unwrap();
    let sandbox = Sandbox::with(&[("defs/scales.def", example())]);
    let watching = Watching::start(&sandbox, command.strip_prefix("$ defgen ").unwrap());
    let first = watching.run();
    save(&sandbox, "defs/scales.def", &format!("{}fn tare()", example()));
    let said = [first, watching.run()].map(|run| run + "\nWatching for changes; Ctrl-C ends it.\n");
    assert_eq!(said.concat(), printed);
    assert!(sandbox.read("gen/builtin_fn.h").contains("kTare"));
}

#[test]
fn it_needs_a_project_and_a_mode_that_writes() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("--watch").exits(2).says("there is no defgen.toml");
    sandbox.run("--watch --check").exits(2).says("cannot be used with");
}

#[test]
fn it_recovers_when_the_cause_of_an_error_goes() {
    let sandbox = Sandbox::project();
    sandbox.write("generated/wgsl/builtin_fn.h", "mine");
    let watching = Watching::start(&sandbox, "--watch");
    watching.runs_and_says("may be hand-written");
    sandbox.remove("generated/wgsl/builtin_fn.h");
    watching.runs_and_says("files written");
}

#[test]
fn it_waits_for_git_and_deletes_no_expectation_file() {
    let expectation = "generated/wgsl/tests/var/dpdx/32520c.wgsl.expected.msl";
    let sandbox = Sandbox::project();
    sandbox.write(expectation, "mine");
    let watching = Watching::start(&sandbox, "--watch --prune");
    watching.runs_and_says("files written");
    sandbox.write(".git/index.lock", "");
    save(&sandbox, "defs/wgsl.def", "halfway");
    assert_eq!(watching.lines.recv_timeout(PATIENCE).unwrap(), "Waiting for git to finish.");
    save(
        &sandbox,
        "defs/wgsl.def",
        &Sandbox::project().read("defs/wgsl.def").replace("dpdx", "dpdy"),
    );
    sandbox.remove(".git/index.lock");
    watching.runs_and_says("1 orphan deleted, 1 orphan with 1 expectation file");
    assert!(sandbox.has(expectation));
}

#[cfg(unix)]
#[test]
fn it_writes_nothing_once_git_has_begun() {
    let sandbox = Sandbox::project();
    // The lock holds the run up after it has found git idle.
    let lock = std::fs::File::open(sandbox.root()).unwrap();
    lock.lock().unwrap();
    let watching = Watching::start(&sandbox, "--watch");
    std::thread::sleep(Duration::from_millis(300));
    sandbox.write(".git/index.lock", "");
    lock.unlock().unwrap();
    assert_eq!(watching.lines.recv_timeout(PATIENCE).unwrap(), "Waiting for git to finish.");
    assert!(!sandbox.has("generated"));
    sandbox.remove(".git/index.lock");
    watching.runs_and_says("files written");
}

#[cfg(unix)]
#[test]
fn it_follows_a_link_that_is_pointed_elsewhere() {
    let sandbox =
        Sandbox::with(&[("one/scales.def", "fn weigh()"), ("two/scales.def", "fn gauge()")]);
    std::os::unix::fs::symlink("one", sandbox.path("defs")).unwrap();
    sandbox.write("defgen.toml", SETTINGS.replace("out = \"defs\"", "out = \"out\""));
    let watching = Watching::start(&sandbox, "--watch");
    watching.runs_and_says("files written");
    std::os::unix::fs::symlink("two", sandbox.path("new")).unwrap();
    std::fs::rename(sandbox.path("new"), sandbox.path("defs")).unwrap();
    watching.runs_and_says("defs/scales.def changed");
    assert!(sandbox.read("out/builtin_fn.h").contains("kGauge"));
}

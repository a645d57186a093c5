//! A scratch folder in which to run the binary.

pub mod builds_page;
pub mod page;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const DEFGEN: &str = env!("CARGO_BIN_EXE_defgen");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// A small project of WGSL builtins.
    pub fn project() -> Self {
        let sandbox = Self::with(&[]);
        for (file, bytes) in files_below(&Path::new(REPOSITORY).join("tests/fixtures/project")) {
            sandbox.write(&file, bytes);
        }
        sandbox
    }

    /// The least that is taken for a Dawn checkout, plus `files`.
    pub fn checkout(files: &[(&str, &str)]) -> Self {
        Self::with(&[&[("DEPS", ""), ("src/tint/lang/core/core.def", "")], files].concat())
    }

    /// Copies a file or folder of the repository to the same path here.
    pub fn copy(&self, path: &str) {
        for (file, bytes) in files_below(&Path::new(REPOSITORY).join(path)) {
            self.write(format!("{path}/{file}").trim_end_matches('/'), bytes);
        }
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces every `old` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}");
        self.write(path, text.replace(old, new));
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// Runs git, as an author without settings of their own.
    #[track_caller]
    pub fn git(&self, arguments: &str) -> Run {
        let settings =
            ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "core.autocrlf=false"];
        Run::of(self.command("git").args(settings).args(arguments.split(' '))).exits(0)
    }

    /// Every file, by its path from the root.
    pub fn snapshot(&self) -> BTreeMap<String, Vec<u8>> {
        files_below(self.root())
    }

    /// A program that will run in the root, in the year 2030 and without colour.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .env("SOURCE_DATE_EPOCH", "1900000000")
            .env("NO_COLOR", "1");
        command
    }

    /// Runs defgen. `arguments` are split at spaces.
    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(DEFGEN).args(arguments.split_whitespace()))
    }
}

pub fn files_below(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
        let path = entry.path().strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
        (path, fs::read(entry.path()).unwrap())
    });
    files.collect()
}

/// A program that has ended.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let done = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: done.status.code(), stdout: text(&done.stdout), stderr: text(&done.stderr) }
    }

    /// What `dump` printed, less where and how each declaration is written.
    #[track_caller]
    pub fn model(self) -> serde_json::Value {
        let mut model: serde_json::Value = serde_json::from_str(&self.exits(0).stdout).unwrap();
        let mut pending = vec![&mut model];
        while let Some(value) = pending.pop() {
            match value {
                serde_json::Value::Object(fields) => {
                    fields.retain(|key, _| key != "place" && key != "source");
                    pending.extend(fields.values_mut());
                }
                serde_json::Value::Array(items) => pending.extend(items),
                _ => {}
            }
        }
        model
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.all().contains(words), "expected {words:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(!self.all().contains(words), "did not expect {words:?} in:\n{}", self.all());
        self
    }
}

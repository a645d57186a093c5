//! A small checkout in a temporary folder, and runs of the binary in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

pub const TEMPLATES: &str = "../../tools/src/cmd/gen/build";

/// Paths start at `src/tint`.
pub struct Checkout(TempDir);

impl Checkout {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let checkout = Self(tempfile::Builder::new().prefix("a checkout ").tempdir().unwrap());
        checkout.write("lang/core/core.def", "");
        checkout.write("../../DEPS", "");
        checkout.write("externals.json", include_str!("externals.json"));
        files.iter().for_each(|(path, text)| checkout.write(path, text));
        checkout
    }

    pub fn with_template(self, name: &str, text: &str) -> Self {
        self.write(&format!("{TEMPLATES}/{name}"), text);
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        match path.strip_prefix("../../") {
            Some(from_root) => self.0.path().join(from_root),
            None => self.0.path().join("src/tint").join(path),
        }
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// A generated file less its header.
    pub fn body(&self, path: &str) -> String {
        let text = self.read(path);
        let (_, rest) = text.split_once("Do not modify this file directly\n").unwrap();
        rest.split_once('\n').unwrap().1.to_owned()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_defgen"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    /// Runs `defgen build`, which must exit with `status`, and returns all that it prints.
    #[track_caller]
    pub fn build(&self, options: &[&str], status: i32) -> String {
        run(self.command(&["build"]).args(options), status)
    }
}

#[track_caller]
pub fn run(command: &mut Command, status: i32) -> String {
    let done = command.output().unwrap();
    let printed = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
    assert_eq!(done.status.code(), Some(status), "{printed}");
    printed
}

#[track_caller]
pub fn assert_mentions(printed: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(printed.contains(phrase), "`{phrase}` is not in:\n{printed}");
    }
}

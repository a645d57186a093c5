//! A small checkout whose paths start at `src/tint`.

use crate::support::{DEFGEN, Run, Sandbox};
use std::path::PathBuf;
use std::process::Command;

pub const TEMPLATES: &str = "../../tools/src/cmd/gen/build";

pub struct Checkout(Sandbox);

fn from_root(path: &str) -> String {
    path.strip_prefix("../../").map_or_else(|| format!("src/tint/{path}"), str::to_owned)
}

impl Checkout {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let checkout = Self(Sandbox::checkout(&[]));
        checkout.write("externals.json", include_str!("externals.json"));
        files.iter().for_each(|(path, text)| checkout.write(path, text));
        checkout
    }

    pub fn with_template(self, name: &str, text: &str) -> Self {
        self.write(&format!("{TEMPLATES}/{name}"), text);
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path(&from_root(path))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.0.write(&from_root(path), content);
    }

    pub fn read(&self, path: &str) -> String {
        self.0.read(&from_root(path))
    }

    /// A generated file less its header.
    pub fn body(&self, path: &str) -> String {
        let text = self.read(path);
        let (_, rest) = text.split_once("Do not modify this file directly\n").unwrap();
        rest.split_once('\n').unwrap().1.to_owned()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.0.command(DEFGEN);
        command.args(arguments);
        command
    }

    /// Runs `defgen build`, which must exit with `status`, and returns all that it prints.
    #[track_caller]
    pub fn build(&self, options: &[&str], status: i32) -> String {
        Run::of(self.command(&["build"]).args(options)).exits(status).all()
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

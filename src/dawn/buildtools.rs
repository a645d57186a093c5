//! Finds the formatters that a checkout relies on.

use crate::base::{Diagnostic, Result, paths};
use std::path::{Path, PathBuf};

/// The checkout's own copy of a program, else the one on `PATH`.
pub fn find(root: &Path, name: &str) -> Result<PathBuf> {
    let platform = match std::env::consts::OS {
        "macos" => "mac",
        "windows" => "win",
        _ => "linux64",
    };
    let own = root.join("buildtools").join(platform).join(name);
    // Absolute, because it will run in another folder.
    let found = which::which(&own).or_else(|_| which::which(name));
    found.map(|path| std::path::absolute(&path).unwrap_or(path)).map_err(|_| {
        Diagnostic::error(format!(
            "cannot find `{name}`, which this checkout's files are formatted with"
        ))
        .note(format!("looked at `{}` and on PATH", paths::display(root, &own)))
        .help("run `gclient sync`, or install it on PATH")
        .into()
    })
}

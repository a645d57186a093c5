//! The Makefile rule that tells Ninja and Make which files a run read.

use crate::base::{Diagnostic, Result, paths};
use std::path::{Path, PathBuf};

/// `folders` are those in which a new file would change the outputs. With `start`, the inputs are
/// named from that folder, so that a tree can be copied or moved.
pub fn rule(
    targets: &[PathBuf],
    files: &[PathBuf],
    folders: &[PathBuf],
    start: Option<&Path>,
) -> Result<String> {
    let input = |path: &PathBuf| {
        let path = paths::to_slash(
            &start.map_or_else(|| path.clone(), |start| paths::relative(start, path)),
        );
        escape(if path.is_empty() { "." } else { &path })
    };
    let mut inputs = files.iter().map(input).collect::<Result<Vec<_>>>()?;
    inputs.extend(folders.iter().flat_map(input));
    let targets =
        targets.iter().map(|path| escape(&paths::to_slash(path))).collect::<Result<Vec<_>>>()?;
    let mut rule = targets.join(" \\\n") + ":";
    rule.extend(inputs.iter().flat_map(|name| [" \\\n  ", name]));
    // With an empty rule, an input that is deleted makes Make run defgen instead of stopping.
    rule.extend(inputs.iter().flat_map(|name| ["\n", name, ":"]));
    Ok(rule + "\n")
}

/// The escapes that Ninja and Make both understand.
fn escape(path: &str) -> Result<String> {
    // One of the two reads each of these as syntax, whatever stands before it.
    if let Some(character) = path.chars().find(|&c| c.is_control() || "\\;|*?<>^`=".contains(c)) {
        return Err(Diagnostic::error(format!(
            "a depfile cannot name {path:?}, because of the {character:?} in it"
        ))
        .into());
    }
    let mut escaped = String::new();
    for (at, character) in path.char_indices() {
        match character {
            '$' => escaped.push('$'),
            ' ' | '#' => escaped.push('\\'),
            // Not the colon of a Windows drive.
            ':' if at != 1 => escaped.push('\\'),
            _ => {}
        }
        escaped.push(character);
    }
    Ok(escaped)
}

//! The Makefile rule that tells Ninja and Make which files a run read.

use crate::base::{Diagnostic, Result, paths};
use std::path::PathBuf;

pub fn rule(targets: &[PathBuf], inputs: &[PathBuf]) -> Result<String> {
    let names = |files: &[PathBuf]| {
        files.iter().map(|path| escape(&paths::to_slash(path))).collect::<Result<Vec<_>>>()
    };
    let inputs: String = names(inputs)?.iter().flat_map(|name| [" \\\n  ", name]).collect();
    Ok(format!("{}:{inputs}\n", names(targets)?.join(" \\\n")))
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

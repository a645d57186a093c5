//! Running another program as a filter.

use super::{Diagnostic, Result, paths};
use std::io::Write;
use std::process::{Command, Stdio};

/// Runs `command` with `input` on its standard input, and returns what it prints.
pub fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let name = paths::to_slash(command.get_program().as_ref());
    let cannot_run = |error| Diagnostic::error(format!("cannot run `{name}`: {error}"));
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().map_err(cannot_run)?;
    let stdin = child.stdin.take();
    let done = std::thread::scope(|scope| {
        // A program that stops reading reports that through its exit status.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })
    .map_err(cannot_run)?;
    if done.status.success() {
        return Ok(done.stdout);
    }
    let said = if done.stderr.is_empty() { done.stdout } else { done.stderr };
    let error = Diagnostic::error(format!("`{name}` failed ({})", done.status));
    Err(error.note(String::from_utf8_lossy(&said).trim()).into())
}

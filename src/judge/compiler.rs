//! The commands that compile a test, and what the way they end means.

use super::process::{End, Runner};
use crate::base::{Diagnostic, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// In a comment of a test, this stands before a command that compiles it.
const STATED: &str = "Compile with: ";

pub struct Compiler {
    pub steps: Steps,
    /// For each command.
    pub time_limit: Duration,
    /// If there are any, only these exit statuses are refusals.
    pub refusal_statuses: Vec<i32>,
    /// If there are any, a refusal must contain one of these.
    pub reasons: Vec<String>,
}

/// Commands that run in turn, until one fails.
pub enum Steps {
    Given(Vec<Step>),
    /// Those that each test states.
    Stated,
}

pub struct Step {
    program: PathBuf,
    arguments: Vec<String>,
}

/// Each failure has the compiler's output.
pub enum Outcome {
    Accepted,
    Refused(String),
    Crashed(String),
    TimedOut(String),
}

impl Steps {
    pub fn given(commands: &[String]) -> Result<Self> {
        commands.iter().map(|command| Step::parse(command)).collect::<Result<_>>().map(Self::Given)
    }
}

impl Step {
    fn parse(command: &str) -> Result<Self> {
        // On Windows a backslash is part of a path, and escapes nothing.
        let escaped = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.into() };
        let words = shlex::split(&escaped)
            .ok_or_else(|| Diagnostic::error(format!("a quote is not closed in `{command}`")))?;
        let Some((name, arguments)) = words.split_first() else {
            return Err(Diagnostic::error("the command is empty").into());
        };
        let is_for_shell = |word: &&str| {
            ["|", "||", "&&", ";", "<", "2>&1"].contains(word)
                || word.starts_with('>')
                || word.starts_with("2>")
        };
        if let Some(word) = command
            .split_whitespace()
            .filter(is_for_shell)
            .find(|word| arguments.iter().any(|each| each == word))
        {
            let error = Diagnostic::error(format!(
                "`{word}` means nothing here, since no shell runs the command"
            ));
            return Err(error
                .help("give `--with` once for each step, or write `sh -c '... \"$0\"' {}`")
                .into());
        }
        let program = which::which(name).map_err(|_| {
            Diagnostic::error(format!(
                "cannot start `{name}`: there is no such program, or it may not be run"
            ))
        })?;
        let mut arguments = arguments.to_vec();
        if !arguments.iter().any(|word| word.contains("{}") || word.contains("{out}")) {
            arguments.push("{}".into());
        }
        Ok(Self { program, arguments })
    }

    fn command(&self, test: &Path, out: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.arguments.iter().map(|word| {
            // Piece by piece, so that braces in a file's name stay as they are.
            let around_test =
                word.split("{}").map(|piece| joined(piece.split("{out}").map(Into::into), out));
            joined(around_test, test)
        }));
        command
    }
}

fn joined(pieces: impl Iterator<Item = OsString>, path: &Path) -> OsString {
    pieces.collect::<Vec<_>>().join(path.as_os_str())
}

fn stated_steps(test: &Path) -> Result<Vec<Step>> {
    let name = test.display();
    let bytes = std::fs::read(test)
        .map_err(|error| Diagnostic::error(format!("cannot read `{name}`: {error}")))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let commands = text.lines().filter_map(|line| Some(line.split_once(STATED)?.1));
    let steps = commands.map(Step::parse).collect::<Result<Vec<_>>>()?;
    if steps.is_empty() {
        let error = Diagnostic::error(format!("`{name}` states no command"));
        return Err(error
            .help(format!("add a comment `{STATED}COMMAND {{}}`, or use `--with`"))
            .into());
    }
    Ok(steps)
}

impl Compiler {
    pub(super) fn compile(&self, test: &Path, runner: &Runner) -> Result<Outcome> {
        let stated;
        let steps = match &self.steps {
            Steps::Given(steps) => steps,
            Steps::Stated => {
                stated = stated_steps(test)?;
                &stated
            }
        };
        let out = runner.folder.join("out");
        // What the last test left there must not pass for this one's.
        _ = std::fs::remove_file(&out);
        for step in steps {
            let cannot_start = |why: &str| {
                Diagnostic::error(format!("cannot start `{}`: {why}", step.program.display()))
            };
            let ran = runner.run(&mut step.command(test, &out));
            let (end, output) = ran.map_err(|error| cannot_start(&error.to_string()))?;
            return Ok(match end {
                End::Exited(status) if status.success() => continue,
                End::Exited(status) if self.is_refusal(status) && !tells_of_crash(&output) => {
                    Outcome::Refused(output)
                }
                End::Exited(status) if status.code().is_some_and(never_started) => {
                    return Err(cannot_start(&status.to_string()).note(output.trim()).into());
                }
                End::Exited(status) => Outcome::Crashed(format!("{output}\n{status}")),
                End::TooWordy => Outcome::Crashed("ended for printing without end".into()),
                End::TooSlow => {
                    Outcome::TimedOut(format!("no answer within {:?}", self.time_limit))
                }
            });
        }
        Ok(Outcome::Accepted)
    }

    fn is_refusal(&self, status: ExitStatus) -> bool {
        status.code().is_some_and(|code| match &self.refusal_statuses[..] {
            [] => !never_started(code) && !is_crash(code),
            listed => listed.contains(&code),
        })
    }

    pub(super) fn gives_reason(&self, output: &str) -> bool {
        self.reasons.is_empty() || self.reasons.iter().any(|reason| output.contains(reason))
    }
}

/// Sanitizers, interpreters and compilers' own handlers report a crash, and then exit as if refusing.
fn tells_of_crash(output: &str) -> bool {
    const SIGNS: [&str; 9] = [
        "Sanitizer: ",
        "' panicked at ",
        ") panicked at ",
        "Traceback (most recent call last):",
        "Exception in thread \"",
        " [running]:",
        "\nNode.js v",
        "internal compiler error",
        "PLEASE submit a bug report",
    ];
    let output = output.to_lowercase();
    SIGNS.iter().any(|sign| output.contains(&sign.to_lowercase()))
}

/// What a script, `env` or the loader says when a program or a library is missing.
fn never_started(code: i32) -> bool {
    const DLL_NOT_FOUND: u32 = 0xC000_0135;
    matches!(code, 126 | 127) || code.cast_unsigned() == DLL_NOT_FOUND
}

fn is_crash(code: i32) -> bool {
    match code.cast_unsigned() {
        // A panic in Rust; `timeout` giving up; a script whose child died of a signal.
        101 | 124 | 129..=192 => true,
        // `abort` and exceptions on Windows.
        3 => cfg!(windows),
        0x8000_0003 | 0xC000_0000..=0xEFFF_FFFF => true,
        _ => false,
    }
}

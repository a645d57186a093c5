//! The command line: arguments, report formats and the exit status. The only code that prints.

mod args;
mod console;
mod diagnostics;
mod diff;
mod explain;
mod generate;
mod init;
mod lint;
mod report;
mod watch;

use crate::api::{in_pool, input_path};
use crate::base::{Diagnostic, Result};
use crate::engine::tera::model_view;
use args::{Arguments, Command};
use clap::CommandFactory;
use console::Console;
use std::process::ExitCode;

/// How a command that could run ended. One that could not exits with 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Clean = 0,
    /// Stale files, or warnings under `--strict`.
    Findings = 1,
}

pub fn main() -> ExitCode {
    let arguments = Arguments::from_command_line();
    let console = Console::new(&arguments.common);
    match in_pool(|| run(&arguments, &console)) {
        Ok(verdict) => ExitCode::from(verdict as u8),
        Err(errors) => {
            console.diagnostics(&errors);
            ExitCode::from(2)
        }
    }
}

fn generate(job: &generate::Job, console: &Console) -> Result<Verdict> {
    if job.watch { watch::run(job, console) } else { generate::run(job, console) }
}

fn run(arguments: &Arguments, console: &Console) -> Result<Verdict> {
    let options = arguments.common.options();
    match &arguments.command {
        None => return generate(&arguments.job(options), console),
        Some(Command::Render(render)) => return generate(&render.job(options), console),
        Some(Command::Dump { file, language }) => {
            let workspace = options.workspace()?;
            let entry = workspace.entry_for(&input_path(file)?, language.as_deref());
            console.json(&model_view::language(workspace.load(&entry)?));
        }
        Some(Command::Lint { files, strict }) => {
            return lint::run(files, *strict, &options, console);
        }
        Some(Command::Diff { old, new }) => diff::run(old, new.as_deref(), &options, console)?,
        Some(Command::Explain { what }) => explain::run(what, &options, console)?,
        Some(Command::Init) => init::run(options.root.as_deref().unwrap_or(".".as_ref()), console)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "defgen", &mut script);
            console.data([script]);
        }
        Some(Command::Man) => {
            let mut page = Vec::new();
            let rendered = clap_mangen::Man::new(Arguments::command()).render(&mut page);
            rendered.map_err(|error| {
                Diagnostic::error(format!("cannot make the manual page: {error}"))
            })?;
            console.data([page]);
        }
    }
    Ok(Verdict::Clean)
}

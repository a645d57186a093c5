//! The command line: arguments, report formats and the exit status. The only code that prints.

mod args;
mod brief;
mod console;
mod diagnostics;
mod diff;
mod dump;
mod explain;
mod generate;
mod init;
mod job;
mod judge;
mod lint;
mod lsp;
mod report;
mod resolve;
mod shared_options;
mod template;
mod watch;

use crate::api::in_pool;
use crate::base::{Diagnostic, Result};

use args::{Arguments, Command};
use console::{Console, Verdict};
use std::process::ExitCode;

pub fn main() -> ExitCode {
    let arguments = Arguments::from_command_line();
    let console = arguments.shared.console();
    let verdict =
        in_pool(|| run(&arguments, &console)).inspect_err(|errors| console.diagnostics(errors));
    let printed = console.check().inspect_err(|errors| console.on_standard_error(errors));
    printed.and(verdict).map_or(ExitCode::from(2), |verdict| ExitCode::from(verdict as u8))
}

fn generate(job: &job::Job, console: &Console) -> Result<Verdict> {
    if job.watch { watch::run(job, console) } else { generate::run(job, console) }
}

fn run(arguments: &Arguments, console: &Console) -> Result<Verdict> {
    let options = arguments.shared.options();
    match &arguments.command {
        None => return generate(&arguments.job(options), console),
        Some(Command::Render(render)) => return generate(&render.job(options), console),
        Some(Command::Lint(own)) => return lint::run(own, &options, console),
        Some(Command::Resolve(own)) => return resolve::run(own, &options, console),
        Some(Command::Judge(own)) => return judge::run(own, &options, console),
        Some(Command::Template(own)) => return template::run(own, &options, console),
        Some(Command::Lsp(own)) => return lsp::run(own, &options, console),
        Some(Command::Dump(own)) => dump::run(own, &options, console)?,
        Some(Command::Diff(own)) => diff::run(own, &options, console)?,
        Some(Command::Explain(own)) => explain::run(own, &options, console)?,
        Some(Command::Init(own)) => init::run(own, &options, console)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::program(), "defgen", &mut script);
            console.data([script]);
        }
        Some(Command::Man) => {
            let mut page = Vec::new();
            let rendered = clap_mangen::Man::new(Arguments::program()).render(&mut page);
            rendered.map_err(|error| {
                Diagnostic::error(format!("cannot make the manual page: {error}"))
            })?;
            console.data([page]);
        }
    }
    Ok(Verdict::Clean)
}

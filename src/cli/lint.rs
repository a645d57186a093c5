//! `defgen lint`.

use super::console::Console;
use super::console::Format;
use super::console::Verdict;
use crate::Options;

use crate::base::{Result, names};
use crate::lint;
use crate::snapshot::Snapshot;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files or languages to check [default: the project's languages]
    #[arg(value_name = "LANGUAGE")]
    files: Vec<PathBuf>,
    /// Exit with 1 if there are warnings
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<Verdict> {
    let Arguments { files, strict } = arguments;
    let report = console.with_progress("checking", || {
        if files.is_empty() {
            return lint::project(&Snapshot::new(options.project()?, options.overrides()?));
        }
        let snapshot = Snapshot::new(options.workspace()?, options.overrides()?);
        let entries = files.iter().map(|file| snapshot.workspace.entry_named(file, None));
        lint::languages(&snapshot, &entries.collect::<Result<Vec<_>>>()?)
    })?;
    console.diagnostics(&report.warnings);
    if console.format != Format::Json && !console.quiet {
        console.text(&count(&report));
    }
    Ok(if *strict && !report.warnings.0.is_empty() { Verdict::Findings } else { Verdict::Clean })
}

/// `3 warnings (2 unused-type, 1 wrong-result), 1 allowed`.
fn count(report: &lint::Report) -> String {
    let warnings = &report.warnings.0;
    let by_rule = lint::RULES.iter().filter_map(|&rule| {
        let count = warnings.iter().filter(|warning| warning.rule == Some(rule)).count();
        (count > 0).then(|| format!("{count} {rule}"))
    });
    let mut line = names::count(warnings.len(), "warning");
    if !warnings.is_empty() {
        line += &format!(" ({})", by_rule.collect::<Vec<_>>().join(", "));
    }
    if report.allowed > 0 {
        line += &format!(", {} allowed", report.allowed);
    }
    line + "\n"
}

//! `defgen lint`.

use super::Verdict;
use super::args::Format;
use super::console::Console;
use crate::Options;
use crate::api::input_path;
use crate::base::{Result, names};
use crate::insight::{Snapshot, lint};
use std::path::PathBuf;

pub fn run(
    files: &[PathBuf],
    strict: bool,
    options: &Options,
    console: &Console,
) -> Result<Verdict> {
    let report = console.with_progress("checking", || {
        if files.is_empty() {
            return lint::project(&Snapshot::new(options.project()?, options.overrides()?));
        }
        let snapshot = Snapshot::new(options.workspace()?, options.overrides()?);
        let entries =
            files.iter().map(|file| Ok(snapshot.workspace.entry_for(&input_path(file)?, None)));
        lint::languages(&snapshot, &entries.collect::<Result<Vec<_>>>()?)
    })?;
    console.diagnostics(&report.warnings);
    if console.format != Format::Json && !console.quiet {
        console.text(&count(&report));
    }
    Ok(if strict && !report.warnings.0.is_empty() { Verdict::Findings } else { Verdict::Clean })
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

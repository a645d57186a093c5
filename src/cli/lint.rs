//! `defgen lint`.

use super::console::{Console, Format, Verdict};
use crate::Options;
use crate::base::inputs::Disk;
use crate::base::{Result, names};
use crate::dawn::checks;
use crate::lint::{self, Baseline};
use crate::snapshot::Snapshot;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files or languages to check [default: the project's languages]
    #[arg(value_name = "LANGUAGE")]
    files: Vec<PathBuf>,
    /// Show only what is new since this git revision, and check the change itself
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Exit with 1 if there are warnings
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<Verdict> {
    let report = console.with_progress("checking", || check(arguments, options))?;
    console.diagnostics(&report.warnings);
    if console.format != Format::Json && !console.quiet {
        console.text(&count(&report, arguments.since.as_deref()));
    }
    let has_failed = arguments.strict && !report.warnings.0.is_empty();
    Ok(if has_failed { Verdict::Findings } else { Verdict::Clean })
}

fn check(Arguments { files, since, .. }: &Arguments, options: &Options) -> Result<lint::Report> {
    let mut workspace = if files.is_empty() { options.project()? } else { options.workspace()? };
    if let Some(checkout) = &mut workspace.checkout {
        checks::spare_formatters(checkout, workspace.project.inputs.root());
    }
    let snapshot = Snapshot::new(workspace, options.overrides()?);
    let baseline = since.as_ref().map(|name| Baseline::open(&snapshot, name)).transpose()?;
    if files.is_empty() {
        return lint::project(&snapshot, options, baseline.as_ref());
    }
    let project = &snapshot.workspace;
    let entries = files.iter().map(|file| project.entry_named(file, None));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    // In a project, a file that is none of its languages is there to be imported.
    let listed = &project.settings.languages;
    let mut generators = Vec::new();
    if listed.is_empty() {
        for file in files {
            generators.push(Arc::new(options.single(file, None, Disk)?));
        }
    } else if entries.iter().any(|entry| listed.iter().any(|it| it.def == entry.def)) {
        generators.push(project.clone());
    }
    lint::languages(&snapshot, &entries, &generators, baseline.as_ref())
}

/// `3 warnings (2 unused-type, 1 wrong-result), 1 allowed`.
fn count(report: &lint::Report, since: Option<&str>) -> String {
    let warnings = &report.warnings.0;
    let by_rule = lint::rules().filter_map(|rule| {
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
    if let Some(revision) = since.filter(|_| report.older > 0) {
        line +=
            &format!(", {} already in {}", report.older, super::diagnostics::printable(revision));
    }
    line + "\n"
}

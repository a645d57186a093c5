//! Regenerating, checking and printing the patch: one plan, three uses.

use super::console::Console;
use super::console::Verdict;
use super::job::{Job, Mode};
use super::report;
use crate::Changes;
use crate::base::Result;
use crate::output::{depfile, patch, write};
use std::path::PathBuf;

pub fn run(job: &Job, console: &Console) -> Result<Verdict> {
    let changes = plan(job, console)?;
    let verdict = act(job, &changes, console);
    // The process is about to end, which frees thousands of files faster than dropping them.
    std::mem::forget(changes);
    verdict
}

pub fn plan(job: &Job, console: &Console) -> Result<Changes> {
    console.with_progress("generating", || match &job.file {
        Some((def, language)) => crate::render(def, language.as_deref(), &job.options),
        None => crate::plan(&job.options),
    })
}

pub fn act(job: &Job, changes: &Changes, console: &Console) -> Result<Verdict> {
    let comparison = &changes.comparison;
    match job.mode {
        Mode::Write => console.with_progress("writing", || save(job, changes))?,
        Mode::Diff => console.data(patch::whole(comparison, job.prune)),
        Mode::Check | Mode::CheckStale => {}
    }
    if job.mode != Mode::Diff {
        report::show(job, changes, console);
    }
    let orphans_count = job.mode == Mode::Check || job.prune;
    let is_clean =
        comparison.updates.is_empty() && (comparison.orphans.is_empty() || !orphans_count);
    Ok(if is_clean || job.mode == Mode::Write { Verdict::Clean } else { Verdict::Findings })
}

fn save(job: &Job, changes: &Changes) -> Result<()> {
    // Made first: a path that a depfile cannot hold must stop the run before anything changes.
    let rule = job
        .depfile
        .as_ref()
        .map(|_| depfile::rule(&targets(job, changes), &changes.inputs()))
        .transpose()?;
    write::write(&changes.comparison, job.force)?;
    if job.prune {
        changes.prune()?;
    }
    job.depfile.iter().zip(rule).try_for_each(|(path, rule)| write::replace(path, &rule))
}

/// The outputs as the build system knows them: below `--out` as it was typed.
fn targets(job: &Job, changes: &Changes) -> Vec<PathBuf> {
    let root = job.options.out.as_ref().unwrap_or(&changes.comparison.root);
    let mut outputs: Vec<&str> = changes.outputs().collect();
    outputs.sort_unstable();
    job.depfile_target
        .clone()
        .map_or_else(|| outputs.iter().map(|path| root.join(path)).collect(), |target| vec![target])
}

//! Regenerating, checking and printing the patch: one plan, three uses.

use super::console::{Console, Verdict};
use super::job::{Job, Mode};
use super::report;
use crate::base::inputs::{Disk, Store};
use crate::base::{Diagnostic, HashSet, Result, paths};
use crate::output::lock::Lock;
use crate::output::{depfile, patch, write};
use crate::{Changes, Stage};
use std::path::{Path, PathBuf};

pub fn run(job: &Job, console: &Console) -> Result<Verdict> {
    let changes = perform(job, Disk, console, || true)?;
    let verdict = conclude(job, &changes, console);
    // The process is about to end, which frees thousands of files faster than dropping them.
    std::mem::forget(changes);
    verdict
}

/// Plans from the files of `store`, and writes if that is the job and the plan `is_still_good`.
pub fn perform(
    job: &Job,
    store: impl Store + 'static,
    console: &Console,
    is_still_good: impl FnOnce() -> bool,
) -> Result<Changes> {
    let take = || Lock::take(&job.options.output_root()?);
    let lock = (job.mode == Mode::Write)
        .then(|| console.with_progress("waiting for another run", take))
        .transpose()?;
    let changes = console.with_progress("generating", || {
        let workspace = match &job.file {
            Some((def, language)) => job.options.single(def, language.as_deref(), store)?,
            None => job.options.project_in(store)?,
        };
        Changes::of(workspace, &job.options, job.licence)
    })?;
    if let Some(lock) = &lock
        && is_still_good()
    {
        console.with_progress("writing", || save(job, &changes, lock))?;
    }
    Ok(changes)
}

/// Reports a run, or prints its patch.
pub fn conclude(job: &Job, changes: &Changes, console: &Console) -> Result<Verdict> {
    let comparison = &changes.comparison;
    if job.mode != Mode::Write && changes.outputs().chain(changes.orphans()).next().is_none() {
        let error = Diagnostic::error("there is nothing to check: no template writes a file");
        return Err(error.note("a check of nothing would pass for ever").into());
    }
    match job.mode {
        Mode::Diff => console.data(patch::whole(comparison, job.licence)?),
        _ => report::show(job, changes, console),
    }
    if job.mode == Mode::Write && job.options.stages.contains(&Stage::Sources) {
        let has_new_sources =
            job.watch || comparison.updates.iter().any(|update| update.subject.is_none());
        console.warnings(&crate::lint::build_breakers(&changes.workspace, has_new_sources));
    }
    let has_orphans = job.mode == Mode::Check && !comparison.orphans.is_empty();
    let is_clean = comparison.updates.is_empty()
        && !has_orphans
        && comparison.doomed(job.licence).next().is_none();
    Ok(if is_clean || job.mode == Mode::Write { Verdict::Clean } else { Verdict::Findings })
}

fn save(job: &Job, changes: &Changes, lock: &Lock) -> Result<()> {
    changes.comparison.permits(job.licence)?;
    // First: a depfile that cannot be written must stop the run before anything changes.
    if let Some(path) = &job.depfile {
        write::replace(path, &depfile_text(job, changes)?)?;
    }
    write::apply(&changes.comparison, &changes.comparison.updates, job.licence, lock)
}

/// Its paths start at the current folder, which is the build's, unless the target was given in full.
fn depfile_text(job: &Job, changes: &Changes) -> Result<String> {
    let (here, root) = (paths::real(&paths::absolute(Path::new("."))?), &changes.comparison.root);
    let mut outputs: Vec<&str> = changes.outputs().collect();
    outputs.sort_unstable();
    let typed_root = job.options.out.clone().unwrap_or_else(|| paths::relative(&here, root));
    let typed_root = typed_root.strip_prefix(".").unwrap_or(&typed_root);
    let all = || outputs.iter().map(|path| typed_root.join(path)).collect();
    let targets: Vec<PathBuf> = job.depfile_target.clone().map_or_else(all, |target| vec![target]);

    // A folder that each build changes would make the next one run again.
    let written =
        outputs.iter().filter(|_| job.depfile_target.is_none()).map(|path| paths::parent(path));
    let written: HashSet<_> = written
        .collect::<HashSet<_>>()
        .into_iter()
        .map(|folder| paths::real(&root.join(folder)))
        .collect();
    let mut folders = changes.searched_folders();
    folders.retain(|folder| !written.contains(folder) && !folder.join("build.ninja").exists());

    let start = targets.iter().all(|target| target.is_relative()).then_some(here.as_path());
    depfile::rule(&targets, &changes.inputs(), &folders, start)
}

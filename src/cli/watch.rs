//! `--watch`: generates, waits for an input to change, and does so again.

use super::console::{Console, Format, Verdict};
use super::diagnostics::printable;
use super::generate;
use super::job::Job;
use crate::Changes;
use crate::base::stamps::{Seen, Stamps};
use crate::base::{Result, paths};
use crate::output::Orphan;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// A save or a `git checkout` is many changes. A run starts once the inputs have rested this long.
const REST: Duration = Duration::from_millis(100);
/// Looking at the disk takes at most one part in this many of the time.
const IDLE_SHARE: u32 = 30;
/// The cause of an error need not be an input, so a failed run is tried again after this long.
const RETRY: Duration = Duration::from_millis(400);
/// An older lock of git's is that of an open editor, or of a crash.
const LONGEST_GIT_OPERATION: Duration = Duration::from_secs(60);

/// Ends only if there is nothing to watch, or nowhere to print.
pub fn run(job: &Job, console: &Console) -> Result<Verdict> {
    let root = job.options.root_or_current()?;
    if job.file.is_none() && !crate::workspace::is_root(&root) {
        job.options.project()?;
    }
    let say = |line: String| {
        if console.format == Format::Text && !console.quiet {
            console.text(&(printable(&line) + "\n"));
        }
    };
    // The files as the last run saw them and as they were after the wait, and its errors.
    let mut last: Option<(Seen, Seen, Option<String>)> = None;

    while console.check().is_ok() {
        wait_for_git(&root, &say);
        let (stamps, start) = (Stamps::default(), Instant::now());
        // What a checkout overtakes must not be written: git would take it for the user's changes.
        let mut is_overtaken = false;
        let outcome = generate::perform(job, stamps.clone(), console, || {
            is_overtaken = git_is_busy(&root) || stamps.are_outdated();
            !is_overtaken
        });
        if is_overtaken {
            sleep(REST);
            continue;
        }
        let touched = outcome.as_ref().map(|changes| touched(job, changes)).unwrap_or_default();
        let failure = outcome.as_ref().err().map(ToString::to_string);
        let mut seen = stamps.finish(touched.iter().cloned());

        // A run that only a folder or the clock set off is worth a word only if it found something.
        let changed = last.as_ref().and_then(|(earlier, now, _)| {
            now.changed_since(earlier).or(seen.changed_since(earlier))
        });
        let is_news = changed.is_some()
            || !touched.is_empty()
            || last.as_ref().is_none_or(|(.., earlier)| *earlier != failure);
        if is_news {
            changed
                .iter()
                .for_each(|path| say(format!("\n{} changed", paths::display(&root, path))));
            if let Err(errors) =
                outcome.and_then(|changes| generate::conclude(job, &changes, console))
            {
                console.diagnostics(&errors);
            }
            say("Watching for changes; Ctrl-C ends it.".into());
        }
        // The warnings read further files, and mending one of those should clear them.
        seen.add(
            stamps.finish(std::iter::empty()),
            last.as_ref().map(|(earlier, ..)| earlier).filter(|_| !is_news),
        );
        let retry = if is_news { RETRY } else { RETRY.max(start.elapsed() * IDLE_SHARE) };
        let now = wait_for_change(&seen, failure.is_some().then_some(retry));
        last = Some((seen, now, failure));
    }
    Ok(Verdict::Clean)
}

/// What the run wrote or deleted.
fn touched(job: &Job, changes: &Changes) -> Vec<PathBuf> {
    let deleted = changes.comparison.doomed(job.licence).flat_map(Orphan::files);
    changes
        .stale()
        .chain(deleted.map(String::as_str))
        .map(|path| changes.comparison.root.join(path))
        .collect()
}

/// Returns once something has changed and then rested, or at the end of `patience`.
fn wait_for_change(seen: &Seen, patience: Option<Duration>) -> Seen {
    let (start, mut previous, mut pause) = (Instant::now(), seen.clone(), REST);
    loop {
        sleep(pause);
        let looking = Instant::now();
        let now = seen.again();
        if now == previous
            && (now != *seen || patience.is_some_and(|patience| start.elapsed() >= patience))
        {
            return now;
        }
        pause = if now == *seen { REST.max(looking.elapsed() * IDLE_SHARE) } else { REST };
        previous = now;
    }
}

/// Halfway through a checkout, the inputs are of one revision and the outputs of another.
fn wait_for_git(root: &Path, say: &impl Fn(String)) {
    if git_is_busy(root) {
        say("Waiting for git to finish.".into());
    }
    // A rebase lets go of the lock between two commits.
    while git_is_busy(root) {
        while git_is_busy(root) {
            sleep(REST);
        }
        sleep(REST);
    }
}

fn git_is_busy(root: &Path) -> bool {
    let Some(top) = paths::repository(root) else { return false };
    // In a linked work tree or a submodule, `.git` is a file that names the folder.
    let link = std::fs::read_to_string(top.join(".git")).unwrap_or_default();
    let lock = top.join(link.strip_prefix("gitdir:").map_or(".git", str::trim)).join("index.lock");
    let taken = lock.metadata().and_then(|it| it.modified());
    taken.is_ok_and(|taken| taken.elapsed().unwrap_or_default() < LONGEST_GIT_OPERATION)
}

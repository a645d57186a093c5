//! `--watch`: generates, waits for an input to change, and does so again.

mod interest;

use super::console::Console;
use super::console::Format;
use super::console::Verdict;
use super::diagnostics::printable;
use super::{generate, job::Job};
use crate::Changes;

use crate::base::{Diagnostic, Diagnostics, Result, paths};
use crate::output::Orphan;
use interest::Interest;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// A save or a `git checkout` is many events. A run starts once the inputs have rested this long.
const REST: Duration = Duration::from_millis(100);

type Notice = notify::Result<Event>;

/// Ends only if there is nothing to watch, or watching fails.
pub fn run(job: &Job, console: &Console) -> Result<Verdict> {
    let root = job.options.root_or_current()?;
    let single = job.file.as_ref().map(|(def, language)| (def.as_path(), language.as_deref()));
    if single.is_none() && !crate::workspace::is_root(&root) {
        job.options.project()?;
    }
    let say = |line: String| {
        if console.format == Format::Text && !console.quiet {
            console.text(&(printable(&line) + "\n"));
        }
    };

    let (sender, notices) = mpsc::channel();
    let (mut interest, mut watches) = (Interest::default(), Watches::new(&sender)?);
    loop {
        // Watched before the run, so that a save during it is not lost. Watched anew, because a
        // folder that was replaced has lost its watch.
        interest.survey(&root, &job.options, single);
        let mut fresh = Watches::new(&sender)?;
        fresh.cover(&interest)?;
        drop(std::mem::replace(&mut watches, fresh));

        let outcome = generate::plan(job, console).and_then(|changes| {
            let verdict = generate::act(job, &changes, console);
            interest.add(changes.inputs(), changes.workspace.inputs.folders_searched());
            interest.note_own(touched(job, &changes));
            verdict
        });
        if let Err(errors) = outcome {
            let places = errors.0.iter().filter_map(|error| error.place.as_ref());
            interest.add(places.map(|at| root.join(&at.source().path)).collect(), Vec::new());
            console.diagnostics(&errors);
        }
        watches.cover(&interest)?;
        say("Watching for changes; Ctrl-C ends it.".into());
        if let Some(path) = next_change(&notices, &interest) {
            say(format!("\n{} changed", paths::display(&root, &path)));
        }
    }
}

/// What the run wrote or deleted.
fn touched(job: &Job, changes: &Changes) -> Vec<PathBuf> {
    let orphans = changes.comparison.orphans.iter().filter(|_| job.prune);
    let pruned = orphans.flat_map(Orphan::files);
    let outputs = changes.stale().chain(pruned.map(String::as_str));
    let depfile = job.depfile.iter().filter_map(|path| std::path::absolute(path).ok());
    outputs.map(|path| changes.comparison.root.join(path)).chain(depfile).collect()
}

/// Waits for a change, and for the rest after it. `None` if the system lost track of what changed.
fn next_change(notices: &Receiver<Notice>, interest: &Interest) -> Option<PathBuf> {
    let change = |notice: Notice| match notice {
        Ok(event) if event.need_rescan() => Some(None),
        Ok(Event {
            kind: EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)),
            ..
        }) => None,
        Ok(event) => event.paths.into_iter().find(|path| interest.concerns(path)).map(Some),
        Err(_) => None,
    };
    let first = notices.iter().find_map(change)?;
    let mut rested = Instant::now() + REST;
    while let Ok(notice) = notices.recv_timeout(rested.saturating_duration_since(Instant::now())) {
        if change(notice).is_some() {
            rested = Instant::now() + REST;
        }
    }
    first
}

struct Watches {
    watcher: RecommendedWatcher,
    places: BTreeSet<(PathBuf, bool)>,
}

impl Watches {
    fn new(sender: &Sender<Notice>) -> Result<Self> {
        // Without this, every file that a run reads would be reported.
        let changes_only = notify::Config::default().with_event_kinds(notify::EventKindMask::CORE);
        let watcher =
            RecommendedWatcher::new(sender.clone(), changes_only).map_err(cannot_watch)?;
        Ok(Self { watcher, places: BTreeSet::new() })
    }

    fn cover(&mut self, interest: &Interest) -> Result<()> {
        for (folder, is_deep) in interest.places() {
            if self.places.insert((folder.clone(), is_deep)) {
                let mode =
                    if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
                match self.watcher.watch(&folder, mode) {
                    // It may have gone since `places` saw it.
                    Err(error) if folder.is_dir() => return Err(cannot_watch(error)),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

fn cannot_watch(error: notify::Error) -> Diagnostics {
    Diagnostic::error(format!("cannot watch for changes: {error}")).into()
}

//! Compares a plan with the disk, and is the only code that changes the output folder.
//! Checking, patching and writing all start from the one comparison.

mod compare;
pub mod depfile;
mod orphans;
pub mod patch;
pub mod write;

pub use compare::{Update, Was};
pub use orphans::{COMPANION, Orphan};

use crate::base::plan::{Contents, Output, Plan, Remark};
use crate::base::{Diagnostic, Diagnostics, Result};
use crate::project::Workspace;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How the disk differs from the plan. Every list is sorted by path.
pub struct Comparison {
    /// The output root.
    pub root: PathBuf,
    pub updates: Vec<Update>,
    /// The paths of the files that are up to date.
    pub current: Vec<String>,
    pub orphans: Vec<Orphan>,
    pub remarks: Vec<Remark>,
    /// Temporary files that a killed run left.
    debris: Vec<String>,
}

/// The output root of one run.
pub struct Destination {
    workspace: Arc<Workspace>,
    root: PathBuf,
    /// The copyright year of a new file.
    year: String,
}

impl Destination {
    pub fn new(workspace: Arc<Workspace>, root: PathBuf) -> Result<Self> {
        Ok(Self { workspace, root, year: this_year()? })
    }

    /// Whether the disk holds an output as a stage has just planned it.
    pub fn holds(&self, output: &Output) -> bool {
        let is_final =
            self.workspace.formatter().is_none_or(|formatter| !formatter.applies_to(&output.path));
        is_final && matches!(self.update(output), Ok(None))
    }

    pub fn compare(&self, plan: &Plan, contents: Contents) -> Result<Comparison> {
        let Contents { outputs, seen_on_disk, territories, remarks } = contents;
        let update = |(output, is_there)| if is_there { Ok(None) } else { self.update(output) };
        let (updates, leftovers) = rayon::join(
            || outputs.par_iter().zip(seen_on_disk).map(update).collect::<Vec<_>>(),
            || orphans::find(&self.workspace, plan, &self.root, &territories, &outputs),
        );
        let (updates, orphans::Leftovers { orphans, debris }) =
            (Diagnostics::gather(updates)?, leftovers?);
        let current = outputs.into_iter().zip(&updates).filter(|(_, update)| update.is_none());
        let current = current.map(|(output, _)| output.path).collect();
        let updates = updates.into_iter().flatten().collect();
        Ok(Comparison { root: self.root.clone(), updates, current, orphans, remarks, debris })
    }

    fn update(&self, output: &Output) -> Result<Option<Update>> {
        compare::file(&self.root, &self.workspace.header, output, &self.year)
    }
}

/// The year of a new file.
fn this_year() -> Result<String> {
    let now = match std::env::var("SOURCE_DATE_EPOCH").ok().filter(|seconds| !seconds.is_empty()) {
        None => jiff::Timestamp::now(),
        Some(seconds) => (seconds
            .parse()
            .ok()
            .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok()))
        .ok_or_else(|| {
            Diagnostic::error(format!("SOURCE_DATE_EPOCH is `{seconds}`, not a number of seconds"))
        })?,
    };
    Ok(jiff::tz::TimeZone::UTC.to_datetime(now).year().to_string())
}

/// The first `most` bytes of a file, which is `expected` to have about that many.
fn read_start(path: &Path, expected: usize, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected);
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

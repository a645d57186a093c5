//! Compares a plan with the disk, and is the only code that changes the output folder.
//! Checking, patching and writing all start from the one comparison.

mod compare;
pub mod depfile;
mod orphans;
pub mod patch;
pub mod write;

pub use compare::{Update, Was};
pub use orphans::Orphan;

use crate::base::plan::Contents;
use crate::base::plan::{Plan, Remark};
use crate::base::{Diagnostic, Diagnostics, Result};
use crate::project::Workspace;
use rayon::prelude::*;
use std::path::PathBuf;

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

pub fn compare(
    workspace: &Workspace,
    plan: &Plan,
    contents: Contents,
    root: PathBuf,
) -> Result<Comparison> {
    let year = this_year()?;
    let Contents { outputs, territories, remarks } = contents;
    let (updates, leftovers) = rayon::join(
        || {
            outputs
                .par_iter()
                .map_init(Vec::new, |buffer, output| {
                    compare::file(&root, &workspace.header, output, &year, buffer)
                })
                .collect::<Vec<_>>()
        },
        || orphans::find(workspace, plan, &root, &territories, &outputs),
    );
    let (updates, orphans::Leftovers { orphans, debris }) =
        (Diagnostics::gather(updates)?, leftovers?);
    let current = outputs
        .into_iter()
        .zip(&updates)
        .filter(|(_, update)| update.is_none())
        .map(|(output, _)| output.path);
    let current = current.collect();
    Ok(Comparison {
        root,
        updates: updates.into_iter().flatten().collect(),
        current,
        orphans,
        remarks,
        debris,
    })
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

/// Reads at most `most` bytes of a file into `buffer`.
fn read_start(path: &std::path::Path, most: usize, buffer: &mut Vec<u8>) -> std::io::Result<()> {
    use std::io::Read;
    buffer.clear();
    buffer.reserve(most.min(1 << 16));
    std::fs::File::open(path)?.take(most as u64).read_to_end(buffer).map(drop)
}

//! Compares a plan with the disk, and is the only code that changes the output folder.
//! Checking, patching and writing all start from the one comparison.

mod compare;
pub mod depfile;
pub mod header;
mod orphans;
pub mod ownership;
pub mod patch;
pub mod plan;
pub mod renames;
mod screening;
pub mod write;

pub use compare::{Update, Was};
pub use orphans::{COMPANION, Orphan};

use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result};
use crate::output::plan::{Contents, Output, Plan, Remark};
use header::HeaderFormat;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use std::time::{Duration, SystemTime, UNIX_EPOCH};

const YEAR_10000: u64 = 253_402_300_800;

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
    header: HeaderFormat,
    root: PathBuf,
    /// The copyright year of a new file.
    year: String,
}

impl Destination {
    pub fn new(header: HeaderFormat, root: PathBuf) -> Result<Self> {
        Ok(Self { header, root, year: this_year()? })
    }

    /// Whether the disk holds an output as a stage has just planned it.
    pub fn holds(&self, output: &Output) -> bool {
        matches!(self.update(output), Ok(None))
    }

    pub fn compare(&self, inputs: &Inputs, plan: &Plan, contents: Contents) -> Result<Comparison> {
        let Contents { outputs, seen_on_disk, territories, remarks, .. } = contents;
        let update = |(output, is_there)| if is_there { Ok(None) } else { self.update(output) };
        let (updates, leftovers) = rayon::join(
            || outputs.par_iter().zip(seen_on_disk).map(update).collect::<Vec<_>>(),
            || orphans::find(inputs, &self.header, plan, &self.root, &territories, &outputs),
        );
        let (updates, orphans::Leftovers { orphans, debris }) =
            (Diagnostics::gather(updates)?, leftovers?);
        let current = outputs.into_iter().zip(&updates).filter(|(_, update)| update.is_none());
        let current = current.map(|(output, _)| output.path).collect();
        let updates = updates.into_iter().flatten().collect();
        Ok(Comparison { root: self.root.clone(), updates, current, orphans, remarks, debris })
    }

    fn update(&self, output: &Output) -> Result<Option<Update>> {
        compare::file(&self.root, &self.header, output, &self.year)
    }
}

/// The year of a new file.
fn this_year() -> Result<String> {
    let now = match std::env::var("SOURCE_DATE_EPOCH").ok().filter(|seconds| !seconds.is_empty()) {
        None => SystemTime::now(),
        Some(seconds) => {
            let parsed = seconds.parse().ok().filter(|seconds| *seconds < YEAR_10000);
            let unreadable = || {
                Diagnostic::error(format!(
                    "SOURCE_DATE_EPOCH is `{seconds}`, not a number of seconds"
                ))
            };
            UNIX_EPOCH + Duration::from_secs(parsed.ok_or_else(unreadable)?)
        }
    };
    Ok(humantime::format_rfc3339_seconds(now).to_string()[..4].to_owned())
}

/// The first `most` bytes of a file, which is `expected` to have about that many.
fn read_start(path: &Path, expected: usize, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected);
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

//! Compares a plan with the disk, and is the only code that changes the output folder.
//! Checking, patching and writing all start from the one comparison.

mod comment;
mod compare;
pub mod depfile;
pub mod header;
pub mod lock;
mod moves;
mod orphans;
pub mod ownership;
pub mod patch;
pub mod plan;
pub mod renames;
pub mod write;

pub use crate::base::disk::COMPANION;
pub use compare::{Update, Was};
pub use orphans::Orphan;

use crate::base::disk::Reader;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result, parallel};
use crate::output::plan::{Contents, Output, Plan, Remark};
use header::HeaderFormat;
use std::path::PathBuf;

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
    /// Further files that a template may have written once, or copies that someone made.
    pub unsure: Vec<Orphan>,
    /// Tests that nothing writes, but whose permutations are still declared and legal.
    pub spared: Vec<String>,
    pub remarks: Vec<Remark>,
    /// Temporary files that a killed run left.
    debris: Vec<String>,
}

/// What a run may do beyond writing the files that are its own.
#[derive(Clone, Copy, Default)]
pub struct Licence {
    pub prune: bool,
    /// Also to overwrite and delete what may be the user's.
    pub force: bool,
    /// Nobody is looking on, so nothing goes that cannot be made again.
    pub unattended: bool,
}

impl Comparison {
    /// The leftovers that a run deletes.
    pub fn doomed(&self, licence: Licence) -> impl Iterator<Item = &Orphan> {
        let unsure = self.unsure.iter().filter(move |_| licence.force && !licence.unattended);
        let all = self.orphans.iter().chain(unsure);
        all.filter(move |orphan| {
            licence.prune && (!licence.unattended || orphan.companions.is_empty())
        })
    }

    /// Refuses a run that would lose something.
    pub fn permits(&self, licence: Licence) -> Result<()> {
        let in_the_way =
            self.updates.iter().filter(|update| update.was == Was::HandWritten && !licence.force);
        let errors = in_the_way.map(|update| {
            Diagnostic::error(format!(
                "`{}` has no generated-file banner of its own, so it may be hand-written",
                update.path
            ))
            .help("move it away, or pass `--force` to overwrite it")
        });
        let mut barren = indexmap::IndexMap::<&str, usize>::new();
        for orphan in self
            .doomed(licence)
            .filter(|orphan| orphan.is_of_barren_template && (licence.unattended || !licence.force))
        {
            *barren.entry(&orphan.template).or_default() += 1 + orphan.companions.len();
        }
        let barren = barren.into_iter().map(|(template, files)| {
            Diagnostic::error(format!(
                "`{template}` now yields nothing, and `--prune` would delete {}",
                crate::base::names::count(files, "file")
            ))
            .note("a template or a .def file that was saved empty has this effect")
            .help("if that is meant, run `defgen --prune --force` once")
        });
        Diagnostics(errors.chain(barren).collect()).or(())
    }
}

/// The output root of one run.
pub struct Destination<'a> {
    inputs: &'a Inputs,
    header: HeaderFormat,
    root: PathBuf,
    /// The copyright year of a new file.
    year: String,
    /// Whether to look for orphans and their like, which opens every hand-written test.
    pub seeks_leftovers: bool,
}

impl<'a> Destination<'a> {
    pub fn new(inputs: &'a Inputs, header: HeaderFormat, root: PathBuf) -> Result<Self> {
        let known = header.clone();
        inputs.sift(move |text| !known.is_marked(text));
        Ok(Self { inputs, header, root, year: this_year()?, seeks_leftovers: true })
    }

    pub fn compare(&self, plan: &Plan, contents: Contents) -> Result<Comparison> {
        let Contents { outputs: unseen, current: mut paths, owners, remarks } = contents;
        paths.extend(unseen.iter().map(|output| output.path.clone()));
        let update = |reader: &mut Reader, output: Output| -> Result<_> {
            let on_disk = compare::read(reader, &output)?;
            Ok(compare::file(on_disk, &self.header, &owners, output, &self.year))
        };
        let search = orphans::Search {
            inputs: self.inputs,
            header: &self.header,
            plan,
            root: &self.root,
            owners: &owners,
            planned: paths.iter().map(String::as_str).collect(),
        };
        let (updates, leftovers) = parallel::join(
            || parallel::map_with(unseen, || Reader::new(&self.root), update),
            || if self.seeks_leftovers { search.run() } else { Ok(Default::default()) },
        );
        let (updates, orphans::Leftovers { orphans, unsure, spared, debris }) =
            (Diagnostics::gather(updates)?, leftovers?);
        let updates: Vec<_> = updates.into_iter().flatten().collect();
        // It only has to merge two sorted runs.
        paths.sort();
        let mut stale = updates.iter().peekable();
        paths.retain(|path| stale.next_if(|it| it.path == *path).is_none());
        Ok(Comparison {
            root: self.root.clone(),
            updates,
            current: paths,
            orphans,
            unsure,
            spared,
            remarks,
            debris,
        })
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

//! Finds the files that carry the project's banner and that nothing produces any more.

use super::header::HeaderFormat;
use super::ownership::Territory;
use super::write::is_temporary;
use crate::base::{Result, inputs};
use crate::output::plan::{Output, Plan};
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;

/// A file `X.expected.Y` is what a compiler made of the test `X`.
pub const COMPANION: &str = ".expected.";

pub struct Orphan {
    pub path: String,
    /// The template that its banner names.
    pub template: String,
    /// Files that are of no use without it.
    pub companions: Vec<String>,
}

impl Orphan {
    /// What pruning deletes. The orphan goes last: if a run is cut short, it still leads to the rest.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.companions.iter().chain([&self.path])
    }
}

#[derive(Default)]
pub struct Leftovers {
    pub orphans: Vec<Orphan>,
    pub debris: Vec<String>,
}

/// `outputs` are sorted by path.
pub fn find(
    read: &inputs::Inputs,
    header: &HeaderFormat,
    plan: &Plan,
    root: &Path,
    territories: &[Territory],
    outputs: &[Output],
) -> Result<Leftovers> {
    let is_planned =
        |path: &str| outputs.binary_search_by(|output| output.path.as_str().cmp(path)).is_ok();
    let (companion, reach) = (memchr::memmem::Finder::new(COMPANION), header.reach());
    let is_companion =
        |path: &str| companion.find(path.as_bytes()).is_some_and(|at| !path[at..].contains('/'));
    let mut found = Leftovers::default();
    for territory in territories {
        let files = match root == read.root() {
            true => read.list_all(&territory.folder)?,
            false => Arc::new(inputs::walk(root, &territory.folder)?),
        };
        found.debris.extend(files.iter().filter(|path| is_temporary(path)).cloned());
        let candidates = files.par_iter().enumerate().filter(|(_, path)| {
            !is_companion(path)
                && !is_planned(path)
                && !territory.adopted.contains(*path)
                && !is_temporary(path)
                && plan.wants(path)
        });
        let orphans = candidates.map(|(index, path)| {
            // What cannot be read shows no banner, and so is not ours to delete.
            let head = super::read_start(&root.join(path), reach, reach).ok()?;
            let template = header.owner(&head).filter(|template| {
                territory.claims.iter().any(|claim| {
                    claim.covers(
                        crate::base::paths::below(&territory.folder, path).unwrap_or(path),
                        template,
                    )
                })
            })?;
            let suffixed = files[index + 1..]
                .iter()
                .map_while(|other| Some((other, other.strip_prefix(path)?)));
            let companions = suffixed.filter(|(other, suffix)| {
                suffix.starts_with(COMPANION) && !suffix.contains('/') && !is_planned(other)
            });
            let companions = companions.map(|(other, _)| other.clone()).collect();
            Some(Orphan { path: path.clone(), template: template.to_owned(), companions })
        });
        found.orphans.par_extend(orphans.flatten());
    }
    found.orphans.sort_by(|a, b| a.path.cmp(&b.path));
    found.orphans.dedup_by(|a, b| a.path == b.path);
    Ok(found)
}

//! Finds the files that carry the project's banner and that nothing produces any more.

use super::header::{self, HeaderFormat};
use super::ownership::{Owners, Whose};
use super::plan::Plan;
use super::write::is_temporary;
use crate::base::disk::{self, COMPANION, Reader};
use crate::base::inputs::Inputs;
use crate::base::{HashMap, HashSet, Result, limits, parallel, paths};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

pub struct Orphan {
    pub path: String,
    /// The template that its banner names.
    pub template: String,
    /// Files that are of no use without it.
    pub companions: Vec<String>,
    /// Whether its template still exists and wrote nothing, which is more often a slip than meant.
    pub is_of_barren_template: bool,
    /// When it was last written, as its banner was read.
    pub(super) modified: Option<SystemTime>,
}

impl Orphan {
    /// What pruning deletes. The orphan goes last: if a run is cut short, it still leads to the rest.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.companions.iter().chain([&self.path])
    }
}

/// Each list is sorted by path.
#[derive(Default)]
pub struct Leftovers {
    pub orphans: Vec<Orphan>,
    pub unsure: Vec<Orphan>,
    pub spared: Vec<String>,
    pub debris: Vec<String>,
}

pub struct Search<'a> {
    pub inputs: &'a Inputs,
    pub header: &'a HeaderFormat,
    pub plan: &'a Plan,
    pub root: &'a Path,
    pub owners: &'a Owners,
    /// The paths of the outputs.
    pub planned: HashSet<&'a str>,
}

impl Search<'_> {
    pub fn run(&self) -> Result<Leftovers> {
        let mut folders: Vec<&str> =
            self.owners.territories.iter().map(|it| it.folder.as_str()).collect();
        folders.sort_unstable();
        folders.dedup();
        let is_outermost = |folder: &&&str| {
            !folders.iter().any(|other| other != *folder && paths::below(other, folder).is_some())
        };
        let (mut found, mut debris) = (Vec::new(), Vec::new());
        for folder in folders.iter().filter(is_outermost) {
            let files = match self.is_among_inputs() {
                true => self.inputs.listing(folder, false)?,
                false => Arc::new(disk::walk_inputs(self.root, folder)?),
            };
            debris.extend(files.iter().filter(|path| is_temporary(path)).cloned());
            found.extend(self.among(&files));
        }
        found.sort_by(|(a, _), (b, _)| a.path.cmp(&b.path));
        self.drop_aliases(&mut found);
        let mut leftovers = Leftovers { debris, ..Leftovers::default() };
        for (orphan, whose) in found {
            match whose {
                _ if self.owners.spares(&orphan.path) => leftovers.spared.push(orphan.path),
                Whose::Generated => leftovers.orphans.push(orphan),
                _ => leftovers.unsure.push(orphan),
            }
        }
        self.add_companions(&mut leftovers.orphans)?;
        self.add_companions(&mut leftovers.unsure)?;
        Ok(leftovers)
    }

    fn is_among_inputs(&self) -> bool {
        self.root == self.inputs.root()
    }

    fn add_companions(&self, orphans: &mut [Orphan]) -> Result<()> {
        let are_siblings =
            |a: &Orphan, b: &Orphan| paths::parent(&a.path) == paths::parent(&b.path);
        let added = parallel::map(orphans.chunk_by_mut(are_siblings), |siblings| {
            let files = disk::walk(self.root, paths::parent(&siblings[0].path))?;
            for orphan in siblings {
                let start = [&orphan.path, COMPANION].concat();
                let suffixed = files[files.partition_point(|file| *file < start)..]
                    .iter()
                    .take_while(|file| file.starts_with(&start));
                let is_free =
                    |file: &&String| !file[start.len()..].contains('/') && !self.is_planned(file);
                orphan.companions = suffixed.filter(is_free).cloned().collect();
            }
            Ok(())
        });
        added.into_iter().collect()
    }

    fn among(&self, files: &[String]) -> Vec<(Orphan, Whose)> {
        /// Most files are ruled out too quickly to be worth handing out singly.
        const AT_ONCE: usize = 64;
        let is_among_inputs = self.is_among_inputs();
        let lacks_marker = |path: &str| is_among_inputs && self.inputs.has_passed(path);
        let is_candidate = |path: &&String| {
            !self.is_planned(path)
                && !lacks_marker(path)
                && !disk::is_companion(paths::file_name(path))
                && !is_temporary(path)
                && self.owners.is_worth_opening(path)
                && self.plan.wants(path)
        };
        let found = parallel::map_with(
            files.chunks(AT_ONCE),
            || Reader::new(self.root),
            |reader, files| {
                let candidates = files.iter().filter(is_candidate);
                Vec::from_iter(candidates.filter_map(|path| self.leftover_at(path, reader)))
            },
        );
        found.into_iter().flatten().collect()
    }

    fn leftover_at(&self, path: &str, reader: &mut Reader) -> Option<(Orphan, Whose)> {
        let template = self.template_named_in(path, reader)?;
        let whose =
            Some(self.owners.whose(path, &template)).filter(|whose| *whose != Whose::Users)?;
        // defgen makes no links.
        let metadata = self.root.join(path).symlink_metadata().ok().filter(|it| it.is_file())?;
        let orphan = Orphan {
            path: path.to_owned(),
            companions: Vec::new(),
            is_of_barren_template: self.owners.is_barren(path, &template),
            modified: metadata.modified().ok(),
            template,
        };
        Some((orphan, whose))
    }

    /// What cannot be read shows no banner, and so is not ours to delete.
    fn template_named_in(&self, path: &str, reader: &mut Reader) -> Option<String> {
        let reach = self.header.reach();
        let head = reader.head(path, reach).ok()?;
        let named = self.header.owner(head);
        if named.is_some() || head.len() < reach {
            return named;
        }
        // The head may end within a long licence, or within the banner.
        let text = str::from_utf8(&head[..encoding_rs::Encoding::utf8_valid_up_to(head)]).ok()?;
        if header::leading_comments(text) + 4 <= reach {
            return None;
        }
        self.header.owner(reader.start_of(path, reach, limits::INPUT_BYTES as usize).ok()?)
    }

    fn is_planned(&self, path: &str) -> bool {
        self.planned.contains(path)
    }

    /// Takes out what only seems left over: an output under another name, on a disk that ignores case or
    /// through a link, and whatever lies behind a link that no output is written through.
    fn drop_aliases(&self, found: &mut Vec<(Orphan, Whose)>) {
        if found.is_empty() {
            return;
        }
        let mut by_name: HashMap<String, Vec<&str>> = found
            .iter()
            .map(|(it, _)| (paths::file_name(&it.path).to_lowercase(), Vec::new()))
            .collect();
        for &output in &self.planned {
            by_name
                .get_mut(&paths::file_name(output).to_lowercase())
                .into_iter()
                .for_each(|namesakes| namesakes.push(output));
        }
        let mut is_foreign_link: HashMap<String, bool> = HashMap::default();
        let has_outputs =
            |folder: &str| self.planned.iter().any(|output| paths::below(folder, output).is_some());
        found.retain(|(orphan, _)| {
            let is_same = |output: &&str| {
                same_file::is_same_file(self.root.join(output), self.root.join(&orphan.path))
                    .unwrap_or(false)
            };
            let mut folders = paths::ancestors(&orphan.path);
            !by_name[&paths::file_name(&orphan.path).to_lowercase()].iter().any(is_same)
                && !folders.any(|folder| {
                    *is_foreign_link.entry(folder.to_owned()).or_insert_with(|| {
                        self.root.join(folder).is_symlink() && !has_outputs(folder)
                    })
                })
        });
    }
}

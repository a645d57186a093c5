//! Sorting the sources into folders and targets.
//!
//! Folders and files are stored in the order of their paths and targets in the order of their
//! names, so sorting ids sorts by those too, and a folder comes before its subfolders.

use super::ids::{FileId, FolderId, KindId, Table, TargetId};
use super::scan::Scan;
use super::sources::SourceFile;
use crate::base::{Diagnostic, Diagnostics, paths};
use crate::dawn::build_rules::BuildRules;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Paths in it start at the top of the source tree.
#[derive(Debug)]
pub struct Layout {
    pub folders: Table<FolderId, Folder>,
    pub targets: Table<TargetId, Target>,
    pub files: Table<FileId, File>,
    /// The templates that write sources.
    pub templates: Vec<String>,
}

/// A folder with sources in it or below it.
#[derive(Debug)]
pub struct Folder {
    pub path: String,
    pub parent: Option<FolderId>,
    pub subfolders: Vec<FolderId>,
    pub targets: Vec<TargetId>,
}

#[derive(Debug)]
pub struct Target {
    pub name: String,
    pub kind: KindId,
    pub folder: FolderId,
    pub files: Vec<FileId>,
    /// The paths that its templates write.
    pub generated: BTreeSet<String>,
}

#[derive(Debug)]
pub struct File {
    pub path: String,
    pub role: Role,
    pub target: TargetId,
    /// The file on disk that it is or comes from, which `scan` describes.
    pub origin: String,
    pub scan: Arc<Scan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Written by hand or by a template.
    Source,
    Template,
    /// Made during the build, as `a.pb.h` is from `a.proto`.
    Derived,
}

impl Folder {
    pub fn name(&self) -> &str {
        paths::file_name(&self.path)
    }

    /// As Dawn counts it: 0 for the top of the tree, and also for the folders directly in it.
    pub fn depth(&self) -> usize {
        self.path.matches('/').count()
    }
}

impl File {
    pub fn name(&self) -> &str {
        paths::file_name(&self.path)
    }

    pub fn is_objective_c(&self) -> bool {
        self.path.ends_with(".mm")
    }
}

impl Layout {
    pub(super) fn new(
        sources: Vec<(SourceFile, Scan)>,
        rules: &BuildRules,
        errors: &mut Diagnostics,
    ) -> Self {
        let homes: BTreeSet<_> = sources.iter().map(|(source, _)| home(source)).collect();
        let templates = sources.iter().filter(|(source, _)| source.output.is_some());
        let mut layout = Self {
            folders: Table::default(),
            targets: Table::default(),
            files: Table::default(),
            templates: templates.map(|(source, _)| source.path.to_owned()).collect(),
        };
        let folder_ids = layout.add_folders(homes.iter().map(|(folder, _)| *folder));

        let mut named: Vec<_> =
            homes.iter().map(|&home| (target_name(home, rules), home)).collect();
        named.sort();
        let mut target_ids = BTreeMap::new();
        for (name, (path, kind)) in named {
            let folder = folder_ids[path];
            let id = layout.targets.push(Target {
                name,
                kind,
                folder,
                files: Vec::new(),
                generated: BTreeSet::new(),
            });
            target_ids.insert((path, kind), id);
            layout.folders[folder].targets.push(id);
        }

        let mut files = Vec::new();
        for (source, scan) in sources {
            let target = target_ids[&home(&source)];
            layout.targets[target].generated.extend(source.output.map(str::to_owned));
            files.extend(files_from(&source, scan, target, rules));
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|later, kept| {
            let clash = later.path == kept.path;
            // Two templates for one file are for the `sources` stage to report.
            if clash && later.role != kept.role {
                let (made, other) =
                    if later.role == Role::Derived { (&*later, &*kept) } else { (&*kept, &*later) };
                errors.push(Diagnostic::error(format!(
                    "`{}` is in the way of the file that the build makes from `{}`",
                    rules.in_sources(&other.origin),
                    rules.in_sources(&made.origin),
                )));
            }
            clash
        });
        layout.files = files.into();
        for (id, file) in layout.files.entries() {
            layout.targets[file.target].files.push(id);
        }
        layout
    }

    fn add_folders<'a>(
        &mut self,
        used: impl Iterator<Item = &'a str>,
    ) -> BTreeMap<&'a str, FolderId> {
        let up = |path: &&'a str| (!path.is_empty()).then(|| paths::parent(path));
        let all: BTreeSet<_> =
            used.flat_map(|path| std::iter::successors(Some(path), up)).collect();
        let mut ids = BTreeMap::<&str, FolderId>::new();
        for path in all {
            let parent = up(&path).map(|parent| ids[parent]);
            let id = self.folders.push(Folder {
                path: path.to_owned(),
                parent,
                subfolders: Vec::new(),
                targets: Vec::new(),
            });
            if let Some(parent) = parent {
                self.folders[parent].subfolders.push(id);
            }
            ids.insert(path, id);
        }
        ids
    }

    pub fn folder_at(&self, path: &str) -> Option<FolderId> {
        self.folders.find(path, |folder| &folder.path)
    }

    pub fn file_at(&self, path: &str) -> Option<FileId> {
        self.files.find(path, |file| &file.path)
    }

    pub fn target_in(&self, folder: FolderId, kind: KindId) -> Option<TargetId> {
        self.folders[folder].targets.iter().copied().find(|&id| self.targets[id].kind == kind)
    }

    pub fn has_objective_c(&self, target: TargetId) -> bool {
        self.files_of(target, Role::Source).any(|id| self.files[id].is_objective_c())
    }

    pub fn files_of(&self, target: TargetId, role: Role) -> impl Iterator<Item = FileId> {
        self.targets[target].files.iter().copied().filter(move |&id| self.files[id].role == role)
    }
}

/// A file on disk and those that come from it.
fn files_from(source: &SourceFile, scan: Scan, target: TargetId, rules: &BuildRules) -> Vec<File> {
    let mut files = Vec::new();
    let mut add = |path: &str, role, scan| {
        files.push(File {
            path: path.to_owned(),
            role,
            target,
            origin: source.path.to_owned(),
            scan,
        });
    };
    let built = source.output.unwrap_or(source.path);
    let stem = built.rsplit_once('.').map_or(built, |(stem, _)| stem);
    for extension in &rules.kind(source.kind).generates {
        add(&format!("{stem}.{extension}"), Role::Derived, Arc::default());
    }
    if !scan.is_ignored {
        let scan = Arc::new(scan);
        if source.output.is_some() {
            add(source.path, Role::Template, scan.clone());
        }
        add(built, Role::Source, scan);
    }
    files
}

/// The folder and kind of a file's target.
fn home<'a>(source: &SourceFile<'a>) -> (&'a str, KindId) {
    (paths::parent(source.path), source.kind)
}

pub fn target_name((folder, kind): (&str, KindId), rules: &BuildRules) -> String {
    if rules.kind(kind).named_after_folder {
        folder.to_owned()
    } else {
        format!("{folder}:{}", rules.kind_name(kind))
    }
}

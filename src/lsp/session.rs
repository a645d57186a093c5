//! Keeps the units that the editor's folders and buffers need, each up to date.

use super::editor::{Editor, Overlay, Texts, has_def_ending};
use super::protocol::AtPosition;
use super::unit::{Analysed, Home, Unit};
use crate::base::inputs::{Disk, Inputs};
use crate::base::{Source, paths};
use crate::def::Model;
use crate::workspace::{self, Overrides};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Session {
    pub editor: Editor,
    /// The buffers that were opened, edited or closed since the last refresh.
    pub changed: BTreeSet<PathBuf>,
    /// From `--root`.
    root: Option<PathBuf>,
    overrides: Overrides,
    units: BTreeMap<Home, Unit>,
}

/// A file as one language reads it. Several may import the same.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub unit: &'a Unit,
    pub analysed: &'a Analysed,
    pub model: &'a Model,
    pub source: &'a Arc<Source>,
    pub path: &'a Path,
}

impl Session {
    pub fn new(editor: Editor, root: Option<PathBuf>, overrides: Overrides) -> Self {
        Self { editor, root, overrides, changed: BTreeSet::new(), units: BTreeMap::new() }
    }

    /// The root of the project that a file or folder lies in.
    pub fn project_of(&self, path: &Path) -> Option<PathBuf> {
        let given = self.root.clone().filter(|root| path.starts_with(root));
        given.or_else(|| workspace::find_root(path))
    }

    pub fn is_outdated(&self) -> bool {
        self.units.values().any(Unit::is_outdated)
    }

    /// Analyses what has changed, in the editor or on disk.
    pub fn refresh(&mut self) {
        let (texts, changed) = (self.editor.texts(), std::mem::take(&mut self.changed));
        let mut earlier = std::mem::take(&mut self.units);
        let mut unit = |home: Home| match earlier.remove(&home).filter(|it| !it.is_outdated()) {
            Some(mut unit) => {
                unit.update(&changed, &texts);
                (home, unit)
            }
            None => (home.clone(), Unit::new(home, &self.overrides, &texts)),
        };
        let places = self.editor.folders.keys().chain(self.editor.buffers.keys());
        let roots: BTreeSet<_> = places.filter_map(|path| self.project_of(path)).collect();
        let homes = roots.into_iter().map(|root| Home { root, lone: None });
        let mut units: BTreeMap<_, _> = homes.map(&mut unit).collect();

        let open = self.editor.buffers.iter().filter(|(_, buffer)| buffer.is_def);
        let mut pending: Vec<_> = open.map(|(path, _)| path.clone()).collect();
        while let Some(file) = pending.pop() {
            let is_known = |(home, unit): (&Home, &Unit)| match &home.lone {
                Some(lone) => *lone == file,
                None => unit.reads(&file),
            };
            if !units.iter().any(is_known) {
                let root = self.root_of_lone(&file);
                pending.extend(likely_importers(&root, &file, &texts));
                units.extend([unit(Home { root, lone: Some(file) })]);
            }
        }
        self.units = units;
    }

    fn root_of_lone(&self, file: &Path) -> PathBuf {
        let folder = || self.editor.folder_of(file).map(|(folder, _)| folder.clone());
        self.project_of(file).or_else(folder).unwrap_or_else(|| file.with_file_name(""))
    }

    /// Every project, and the lone files that are open or import one that is. A file that another
    /// imports is seen only as a part of that one, whose declarations it may need.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.values().filter(|unit| {
            let Some(file) = &unit.home.lone else { return true };
            // Of files that import each other, the first stands for all.
            let encloses = |other: &Unit| {
                let is_mutual = other.home.lone.as_ref().is_some_and(|it| unit.reads(it));
                other.reads(file) && (!is_mutual || other.home < unit.home)
            };
            let mut open = self.editor.buffers.keys();
            open.any(|path| path == file || unit.reads(path)) && !self.units.values().any(encloses)
        })
    }

    pub fn all_readings(&self) -> impl Iterator<Item = Reading<'_>> {
        let languages =
            self.units().flat_map(|unit| unit.languages.iter().map(move |it| (unit, it)));
        languages.flat_map(|(unit, analysed)| {
            let model = &analysed.language.model;
            model.texts.iter().zip(&analysed.files).filter_map(move |(text, path)| {
                Some(Reading { unit, analysed, model, source: &text.source, path: path.as_ref()? })
            })
        })
    }

    pub fn readings(&self, path: PathBuf) -> impl Iterator<Item = Reading<'_>> {
        self.all_readings().filter(move |reading| reading.path == path)
    }

    /// The file of a request as its first language reads it, and the byte that the cursor is at.
    pub fn cursor(&self, at: &AtPosition) -> Option<(Reading<'_>, usize)> {
        let reading = self.readings(self.editor.path(&at.text_document)).next()?;
        Some((reading, at.position.byte(&reading.source.text)))
    }
}

/// The `.def` files that name `file`, in its folder and those above it up to the root.
fn likely_importers(root: &Path, file: &Path, texts: &Texts) -> Vec<PathBuf> {
    let inputs = Inputs::new(root, Overlay::new(texts.clone(), Disk));
    let ending = format!("{}\"", file.file_name().unwrap_or_default().display());
    let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let entries = folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let others = entries.map(|entry| entry.path()).filter(|it| has_def_ending(it) && it != file);
    let names_it = |path: &PathBuf| inputs.source(path).is_ok_and(|it| it.text.contains(&ending));
    others.filter(names_it).map(|path| paths::real(&path)).collect()
}

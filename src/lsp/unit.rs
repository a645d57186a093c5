//! The languages that are analysed together: those of a project, or that of one file on its own.

use super::editor::{Overlay, Texts};
use crate::base::inputs::Inputs;
use crate::base::source::BUILT_IN;
use crate::base::stamps::{Seen, Stamps};
use crate::base::{Diagnostics, Result, Span, parallel, paths};
use crate::def::ImportPath;
use crate::derive::Language;
use crate::lint;
use crate::project::{LanguageEntry, Project};
use crate::snapshot::Loaded;
use crate::workspace::{self, Overrides, Workspace};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What a unit is made from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    pub root: PathBuf,
    /// Set for a file that no language of a project reads.
    pub lone: Option<PathBuf>,
}

pub struct Unit {
    pub home: Home,
    pub overrides: Overrides,
    /// Those whose settings and rules could be read.
    pub languages: Vec<Analysed>,
    /// What kept the others from being analysed.
    pub failures: Diagnostics,
    /// Lint's findings in the languages that have an open file.
    pub warnings: Diagnostics,
    /// The files that it depends on, and how the disk had them.
    asked: BTreeSet<PathBuf>,
    seen: Option<Seen>,
}

/// All that resolves of a language.
pub struct Analysed {
    pub entry: LanguageEntry,
    pub language: Language,
    pub errors: Diagnostics,
    /// The path of each of the model's texts; `None` for a built-in one.
    pub files: Vec<Option<PathBuf>>,
}

impl Home {
    pub fn is_in_project(&self) -> bool {
        self.lone.is_none() || workspace::is_root(&self.root)
    }

    /// The file of a span, unless it is built in.
    pub fn path_of(&self, span: &Span) -> Option<PathBuf> {
        self.path_of_source(&span.source().path)
    }

    pub fn path_of_source(&self, name: &str) -> Option<PathBuf> {
        let is_file = !name.is_empty() && !name.starts_with(BUILT_IN);
        is_file.then(|| paths::real(&self.root.join(name)))
    }
}

impl Analysed {
    pub fn reads(&self, path: &Path) -> bool {
        self.files.iter().flatten().any(|file| file == path)
    }

    fn loaded(&self) -> Loaded<'_> {
        Loaded { entry: &self.entry, language: &self.language }
    }
}

impl Unit {
    pub fn new(home: Home, overrides: &Overrides, texts: &Texts) -> Self {
        let mut overrides = overrides.clone();
        // Outside a project, nothing says from which folder the user would run defgen.
        if let Some(folder) = home.lone.as_deref().and_then(Path::parent)
            && folder != home.root
            && !home.is_in_project()
        {
            let beside = ImportPath { prefix: String::new(), folder: folder.into() };
            overrides.import_paths.push(beside);
        }
        let (languages, failures, warnings, asked, seen) = Default::default();
        let mut unit = Self { home, overrides, languages, failures, warnings, asked, seen };
        unit.analyse(texts);
        unit
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.languages.iter().any(|language| language.reads(path))
    }

    /// Whether a file that it depends on has changed on disk, come or gone.
    pub fn is_outdated(&self) -> bool {
        self.seen.as_ref().is_some_and(|seen| seen.again() != *seen)
    }

    /// Catches up with the buffers that were opened, edited or closed.
    pub fn update(&mut self, changed: &BTreeSet<PathBuf>, texts: &Texts) {
        let changed: Vec<_> = changed.intersection(&self.asked).collect();
        if changed.is_empty() {
            return;
        }
        // Any other file may be settings, rules, or an import that was missing.
        let are_all_defs = changed.iter().all(|path| self.reads(path));
        let is_unchanged = |it: &Analysed| !changed.iter().any(|path| it.reads(path));
        self.languages.retain(|it| are_all_defs && is_unchanged(it));
        self.analyse(texts);
    }

    /// Analyses the languages that it lacks, and lints.
    fn analyse(&mut self, texts: &Texts) {
        let store = Overlay::new(texts.clone(), Stamps::default());
        let mut failures = Diagnostics::default();
        self.warnings = Diagnostics::default();
        if let Some(workspace) = failures.absorb(self.open(&store)) {
            let mut entries = match &self.home.lone {
                Some(file) => vec![workspace.entry_for(file, None)],
                None => workspace.settings.languages.clone(),
            };
            entries.retain(|entry| self.languages.iter().all(|it| it.entry.name != entry.name));
            let fresh =
                parallel::map(entries, |it| analyse(&self.home, &workspace, it)).into_iter();
            self.languages.extend(fresh.filter_map(|result| failures.absorb(result)));
            self.languages.sort_by(|a, b| a.entry.name.cmp(&b.entry.name));
            self.warnings = self.lint(&workspace, texts);
        }
        self.failures = failures.sorted();
        self.asked.append(&mut store.asked.lock().unwrap());
        let now = store.disk.finish(std::iter::empty());
        match &mut self.seen {
            Some(seen) => seen.add(now, None),
            None => self.seen = Some(now),
        }
    }

    fn open(&self, store: &Overlay<Stamps>) -> Result<Workspace> {
        Workspace::open_for_files(|| Inputs::new(&self.home.root, store.clone()), &self.overrides)
    }

    fn lint(&self, workspace: &Workspace, texts: &Texts) -> Diagnostics {
        let is_open = |it: &&Analysed| texts.keys().any(|path| it.reads(path));
        let focus: Vec<_> = self.languages.iter().filter(is_open).map(Analysed::loaded).collect();
        let listed = self.languages.iter().filter(|_| self.home.lone.is_none());
        lint::as_typed(workspace, &Vec::from_iter(listed.map(Analysed::loaded)), &focus)
    }
}

fn analyse(home: &Home, project: &Project, entry: LanguageEntry) -> Result<Analysed> {
    let (language, errors) = project.analyze(&entry)?;
    let files = language.model.texts.iter().map(|text| home.path_of_source(&text.source.path));
    Ok(Analysed { files: files.collect(), entry, language, errors: errors.sorted() })
}

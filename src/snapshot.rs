//! A project at one moment, and a way to ask its templates about a few builtins only.

use crate::base::inputs::{Inputs, Store};
use crate::base::{Diagnostics, HashMap, Result, Span, paths};
use crate::derive::Language;
use crate::git::{Repository, Revision};
use crate::output::COMPANION;
use crate::output::plan::{Contents, Plan};
use crate::project::{LanguageEntry, Role};
use crate::workspace::{Overrides, Stage, Workspace};
use globset::GlobSet;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Snapshot {
    pub workspace: Arc<Workspace>,
    overrides: Overrides,
    /// `None` for the work tree.
    pub revision: Option<Arc<Revision>>,
}

/// A language that is loaded.
#[derive(Clone, Copy)]
pub struct Loaded<'a> {
    pub entry: &'a LanguageEntry,
    pub language: &'a Language,
}

/// Picks the builtins whose tests are wanted.
pub type Focus<'a> = &'a (dyn Fn(&LanguageEntry, &str) -> bool + Sync);

/// What stages made, in memory.
pub struct Trial {
    pub workspace: Arc<Workspace>,
    pub plan: Arc<Plan>,
    pub contents: Contents,
}

impl Snapshot {
    pub fn new(workspace: Workspace, overrides: Overrides) -> Self {
        Self { workspace: Arc::new(workspace), overrides, revision: None }
    }

    /// The project at `root`, as a revision has it.
    pub fn at(root: &Path, revision: Arc<Revision>, overrides: &Overrides) -> Result<Self> {
        let snapshot = Self::with_store(root, revision.clone(), overrides)?;
        Ok(Self { revision: Some(revision), ..snapshot })
    }

    /// This project at the revision `name`, and the paths that [`differ`](Self::differing) since.
    pub fn since(&self, name: &str) -> Result<(Self, Vec<String>)> {
        let root = self.workspace.inputs.root();
        let old = Self::at(root, Repository::open(root)?.revision(name)?, &self.overrides)?;
        // Loading opens the submodules that hold definitions. Its errors are the caller's to meet.
        _ = old.languages();
        let differing = old.differing(self)?;
        Ok((old, differing))
    }

    /// The files that came, went or changed from this revision to `new`, sorted: from the root
    /// where they lie below it. Tests and their expectations, which nothing reads, are left out.
    pub fn differing(&self, new: &Self) -> Result<Vec<String>> {
        let Some(revision) = &self.revision else { return Ok(Vec::new()) };
        let (before, after) = (&self.workspace.inputs, &new.workspace.inputs);
        let mut skipped = vec![format!("*{COMPANION}*")];
        if let Some(checkout) = &new.workspace.checkout {
            let shapes = checkout.shapes.values().flatten();
            let endings: BTreeSet<_> =
                shapes.filter_map(|it| Some(it.rsplit_once('.')?.1)).collect();
            for folder in &checkout.tests {
                skipped.extend(endings.iter().map(|ending| format!("{folder}/*.{ending}")));
            }
        }
        let skipped: Vec<_> = skipped.iter().map(|glob| before.root().join(glob)).collect();
        let mut found = revision.differing(new.revision.as_deref(), &skipped)?;
        // git passes over a file that it ignores, or is told to assume unchanged.
        let read = [before.files_read(), after.files_read()].concat().into_iter();
        found.extend(read.filter(|path| before.bytes(path).ok() != after.bytes(path).ok()));
        let sorted: BTreeSet<_> =
            found.iter().map(|path| paths::display(before.root(), path)).collect();
        Ok(sorted.into_iter().collect())
    }

    /// The project at `root`, with the files of `store`.
    pub fn with_store(
        root: &Path,
        store: impl Store + 'static,
        overrides: &Overrides,
    ) -> Result<Self> {
        Ok(Self::new(Workspace::open(Inputs::new(root, store), overrides)?, overrides.clone()))
    }

    pub fn load<'a>(&'a self, entries: &'a [LanguageEntry]) -> Result<Vec<Loaded<'a>>> {
        let loaded = entries
            .par_iter()
            .map(|entry| Ok(Loaded { entry, language: self.workspace.load(entry)? }));
        Diagnostics::gather(loaded.collect::<Vec<_>>())
    }

    pub fn languages(&self) -> Result<Vec<Loaded<'_>>> {
        self.load(&self.workspace.settings.languages)
    }

    /// Runs the test templates as if the builtins outside `focus` were not declared. Only the
    /// templates know which tests exist, and this gets their answer at a fraction of the cost.
    pub fn tests(&self, focus: Focus, only: Option<GlobSet>) -> Result<Trial> {
        self.trial(self.blanked(focus)?, &[Stage::Tests], only.clone())
            // A template may count on a builtin that was left out.
            .or_else(|_| self.run(&[Stage::Tests], only))
    }

    /// Runs stages on the whole project, keeping the outputs that match `only`.
    pub fn run(&self, stages: &[Stage], only: Option<GlobSet>) -> Result<Trial> {
        self.trial(HashMap::default(), stages, only)
    }

    fn trial(
        &self,
        edited: HashMap<PathBuf, Vec<u8>>,
        stages: &[Stage],
        only: Option<GlobSet>,
    ) -> Result<Trial> {
        let store = Edited { original: self.workspace.clone(), edited };
        let workspace =
            Self::with_store(self.workspace.inputs.root(), store, &self.overrides)?.workspace;
        let plan = Arc::new(Plan::new(only));
        let contents = workspace.plan(&plan, stages, false)?;
        Ok(Trial { workspace, plan, contents })
    }

    /// The `.def` files with spaces in place of the builtins outside `focus`.
    fn blanked(&self, focus: Focus) -> Result<HashMap<PathBuf, Vec<u8>>> {
        let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
        for Loaded { entry, language } in self.languages()? {
            for overload in language.builtin_overloads().map(|id| &language.model[id]) {
                let list = if focus(entry, overload.name()) { &mut wanted } else { &mut unwanted };
                list.push(&overload.decl.span);
            }
        }
        let path = |span: &Span| self.workspace.inputs.root().join(&span.source().path);
        let mut files: HashMap<PathBuf, Vec<u8>> = HashMap::default();
        for span in unwanted {
            let text = files.entry(path(span)).or_insert_with(|| span.source().text.clone().into());
            text[span.range()]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
        }
        // Two languages may import one file, and only one of them want a builtin in it.
        for span in wanted {
            if let Some(text) = files.get_mut(&path(span)) {
                text[span.range()].copy_from_slice(span.text().as_bytes());
            }
        }
        Ok(files)
    }
}

impl Trial {
    /// Whether the test templates concern themselves with the language.
    pub fn tests_language(&self, loaded: Loaded) -> bool {
        let inputs = &self.workspace.inputs;
        match loaded.entry.role {
            Role::Rendered(_) => loaded.language.rules.tests.is_some(),
            Role::Loaded => inputs.files_read().contains(&inputs.root().join(&loaded.entry.def)),
        }
    }
}

struct Edited {
    original: Arc<Workspace>,
    edited: HashMap<PathBuf, Vec<u8>>,
}

impl Store for Edited {
    fn exists(&self, path: &Path) -> bool {
        self.original.inputs.exists(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(text) = self.edited.get(path) {
            return Ok(text.clone());
        }
        self.original.inputs.bytes(path)
    }

    /// Without expectation files, which are most of a checkout and of no use to a trial.
    fn list(&self, _: &Path, folder: &str) -> Result<Vec<String>> {
        let listing = self.original.inputs.list(folder)?;
        let companion = memchr::memmem::Finder::new(COMPANION);
        let is_kept = |path: &&String| {
            companion.find(path.as_bytes()).is_none() || is_template(path.as_ref())
        };
        Ok(listing.iter().filter(is_kept).cloned().collect())
    }
}

/// Whether a stage takes a file of this name for a template, or for a part of one.
pub fn is_template(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    paths::output_of(name.strip_suffix(".inc").unwrap_or(&name)).is_some()
}

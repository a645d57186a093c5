//! A project at one moment: in the work tree, in an editor or at a revision.

mod trial;

pub use trial::{Trial, Variation, blank};

use crate::base::disk::is_companion;
use crate::base::inputs::{Inputs, Store};
use crate::base::{Diagnostics, Result, parallel, paths};
use crate::dawn::targets::Targets;
use crate::derive::Language;
use crate::git::{Repository, Revision};
use crate::project::LanguageEntry;
use crate::workspace::{Overrides, Workspace};
use std::collections::BTreeSet;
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
        let differing = old.differing(self)?;
        Ok((old, differing))
    }

    /// The files that came, went or changed from this revision to `new`, sorted: from the root
    /// where they lie below it. Expectation files and a checkout's generated tests are left out.
    pub fn differing(&self, new: &Self) -> Result<Vec<String>> {
        let Some(revision) = &self.revision else { return Ok(Vec::new()) };
        let (before, after) = (&self.workspace.inputs, &new.workspace.inputs);
        let shapes = new.workspace.checkout.iter().flat_map(|checkout| &checkout.shapes);
        let folders = shapes.flat_map(|(template, shapes)| {
            let fixed = shapes.iter().filter_map(|shape| shape.split_once('{')?.0.rsplit_once('/'));
            fixed.map(|(folder, _)| paths::child(paths::parent(template), folder))
        });
        let folders = Vec::from_iter(folders);
        let skipped = Vec::from_iter(folders.iter().map(|folder| before.root().join(folder)));
        let (found, among_tests) = parallel::join(
            || revision.differing(new.revision.as_deref(), &skipped),
            || {
                // Loading opens the submodules that hold definitions. Its errors are the caller's to meet.
                _ = new.revision.is_none().then(|| self.languages());
                Diagnostics::gather([before, after].map(|inputs| templates_in(inputs, &folders)))
            },
        );
        let mut found = found?;
        if new.revision.is_none() {
            found.extend(revision.edited_in_submodules()?);
        }
        found.retain(|path| !is_companion(paths::file_name(&paths::to_slash(path))));
        // git passes over a file that it ignores, or is told to assume unchanged.
        let read =
            [before.files_read(), after.files_read(), among_tests?.concat()].concat().into_iter();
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
        Diagnostics::gather(parallel::map(entries, |entry| {
            Ok(Loaded { entry, language: self.workspace.load(entry)? })
        }))
    }

    pub fn targets(&self) -> Result<Targets> {
        Targets::new(&self.workspace.inputs, self.workspace.checkout.as_ref())
    }

    pub fn languages(&self) -> Result<Vec<Loaded<'_>>> {
        self.load(&self.workspace.settings.languages)
    }
}

fn templates_in(inputs: &Inputs, folders: &[String]) -> Result<Vec<PathBuf>> {
    let listings = Diagnostics::gather(folders.iter().map(|folder| inputs.list_inputs(folder)))?;
    let templates =
        listings.iter().flat_map(|files| files.iter()).filter(|path| paths::is_template(path));
    Ok(templates.map(|path| inputs.root().join(path)).collect())
}

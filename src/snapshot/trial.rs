//! Runs a snapshot's templates in memory, on the project as it is or on a variation of it.

use super::{Loaded, Snapshot};
use crate::base::inputs::{Inputs, Store};
use crate::base::{Diagnostics, HashMap, HashSet, Result, Span, paths};
use crate::def::syntax::{self, ast};
use crate::output::plan::{Contents, Plan};
use crate::project::Role;
use crate::workspace::{Stage, Workspace};
use globset::GlobSet;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// How a trial departs from a real run.
#[derive(Clone, Default)]
pub struct Variation {
    /// The names of the only builtins, operators and constructors that are declared. Only the
    /// templates know which tests exist, and this gets their answer at a fraction of the cost.
    pub focus: Option<HashSet<String>>,
    /// Narrows `focus` to the overloads whose names start at these bytes.
    pub name_starts: Option<HashSet<usize>>,
    /// The only files that a folder seems to hold, which saves walking it.
    pub listing: Option<Vec<String>>,
    /// Other texts for some files.
    pub edited: HashMap<PathBuf, String>,
    /// Whether to do without gn and clang-format.
    pub is_unformatted: bool,
}

/// What stages made, in memory.
pub struct Trial {
    pub workspace: Arc<Workspace>,
    pub plan: Arc<Plan>,
    pub contents: Contents,
    store: Arc<Varied>,
}

impl Variation {
    pub fn focused<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { focus: Some(names.into_iter().map(str::to_owned).collect()), ..Self::default() }
    }
}

impl Snapshot {
    /// Makes the tests of the intrinsics with these names, and perhaps those of others.
    pub fn tests<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
        only: Option<GlobSet>,
    ) -> Result<Trial> {
        self.trial(Variation::focused(names), &[Stage::Tests], only.clone())
            // A template or a setting may count on a builtin that was left out.
            .or_else(|_| self.run(&[Stage::Tests], only))
    }

    /// Runs stages on the whole project, keeping the outputs that match `only`.
    pub fn run(&self, stages: &[Stage], only: Option<GlobSet>) -> Result<Trial> {
        self.trial(Variation::default(), stages, only)
    }

    pub fn trial(
        &self,
        variation: Variation,
        stages: &[Stage],
        only: Option<GlobSet>,
    ) -> Result<Trial> {
        let (original, is_open, asked) = (self.workspace.clone(), false.into(), Mutex::default());
        let store = Arc::new(Varied { original, variation, is_open, asked });
        let inputs = Inputs::new(self.workspace.inputs.root(), store.clone());
        let mut workspace = Workspace::open(inputs, &self.overrides)?;
        store.is_open.store(true, Ordering::Relaxed);
        if let Some(checkout) = &mut workspace.checkout
            && store.variation.is_unformatted
        {
            checkout.without_formatters();
        }
        let plan = Arc::new(Plan::new(only));
        let contents = workspace.plan(&plan, stages, false)?;
        Ok(Trial { workspace: Arc::new(workspace), plan, contents, store })
    }
}

impl Trial {
    /// The files that it read or looked for, sorted.
    pub fn files_asked_for(&self) -> Vec<PathBuf> {
        self.store.asked.lock().unwrap().iter().cloned().collect()
    }

    /// Whether the test templates concern themselves with the language.
    pub fn tests_language(&self, loaded: Loaded) -> bool {
        match loaded.entry.role {
            Role::Rendered(_) => loaded.language.rules.tests.is_some(),
            Role::Loaded => self.has_read(&loaded.entry.def),
        }
    }

    pub fn has_read(&self, path: &str) -> bool {
        self.store.asked.lock().unwrap().contains(&self.workspace.inputs.root().join(path))
    }
}

struct Varied {
    original: Arc<Workspace>,
    variation: Variation,
    /// Until the workspace is open, a `.def` file is read only as evidence of the era.
    is_open: AtomicBool,
    asked: Mutex<BTreeSet<PathBuf>>,
}

impl Varied {
    /// Notes a file, and returns whether a stage takes it for definitions.
    fn note(&self, path: &Path) -> bool {
        let is_def = path.extension().is_some_and(|ending| ending == "def");
        let is_open = self.is_open.load(Ordering::Relaxed);
        if is_open || !is_def {
            self.asked.lock().unwrap().insert(path.to_owned());
        }
        is_open && is_def
    }

    /// With spaces in place of the overloads outside `focus`, so that all else keeps its place.
    fn blanked(&self, path: &Path, focus: &HashSet<String>) -> Option<Vec<u8>> {
        let source = self.original.inputs.source(path).ok()?;
        let mut text = source.text.clone().into_bytes();
        let is_wanted = |name: &Span| {
            let starts = self.variation.name_starts.as_ref();
            focus.contains(name.text()) && starts.is_none_or(|it| it.contains(&name.range().start))
        };
        for declaration in syntax::parse(&source, &mut Diagnostics::default()).declarations {
            if let ast::Declaration::Intrinsic(overload) = declaration
                && !is_wanted(&overload.name)
            {
                blank(&mut text[overload.span.range()]);
            }
        }
        Some(text)
    }
}

impl Store for Arc<Varied> {
    fn exists(&self, path: &Path) -> bool {
        self.note(path);
        self.original.inputs.exists(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let is_def = self.note(path);
        let edited = self.variation.edited.get(path).map(|text| text.clone().into_bytes());
        let blanked = || self.blanked(path, self.variation.focus.as_ref().filter(|_| is_def)?);
        edited.or_else(blanked).map_or_else(|| self.original.inputs.bytes(path), Ok)
    }

    /// A trial has no use for expectation files, which are most of a checkout.
    fn list(&self, _: &Path, folder: &str) -> Result<Vec<String>> {
        if let Some(files) = &self.variation.listing {
            return Ok(files
                .iter()
                .filter(|it| paths::below(folder, it).is_some())
                .cloned()
                .collect());
        }
        Ok(self.original.inputs.list_inputs(folder)?.to_vec())
    }
}

/// Puts spaces in place of `text`, so that what follows keeps its line and its byte.
pub fn blank(text: &mut [u8]) {
    text.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

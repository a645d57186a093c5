//! What a caller asks for, and the project that it means.

use crate::base::inputs::{Disk, Inputs, Store};
use crate::base::{Diagnostic, Result, paths};
use crate::project::{Choice, Project, Settings};
use crate::workspace::{self, Overrides, Stage, Workspace};
use globset::{GlobBuilder, GlobSet};
use std::path::{Path, PathBuf};

/// What to generate, and where. Relative paths start at the current folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The project's root. By default, the nearest one at or above the current folder.
    pub root: Option<PathBuf>,
    /// The output root. By default, the project's root.
    pub out: Option<PathBuf>,
    /// All of them by default.
    pub stages: Vec<Stage>,
    /// If not empty, only outputs whose path from the output root matches one of these globs.
    pub only: Vec<String>,
    /// Further places to find imports, each as `[PREFIX=]DIR`.
    pub import_paths: Vec<String>,
    /// The era of a Dawn checkout, instead of the one detected.
    pub era: Option<String>,
    /// Whether the build stage also writes its dependency graphs.
    pub dot: bool,
    /// Whether to plan for a tree without its orphans, which [`crate::Changes::write`] then deletes.
    pub prune: bool,
    /// For [`crate::render`]: the built-in outputs to write, if not the default ones.
    pub outputs: Option<Vec<String>>,
}

impl Default for Options {
    fn default() -> Self {
        let (root, out, only, import_paths, era) = Default::default();
        Self {
            root,
            out,
            stages: Stage::ALL.to_vec(),
            only,
            import_paths,
            era,
            dot: false,
            prune: false,
            outputs: None,
        }
    }
}

impl Options {
    /// The project, which must exist.
    pub(crate) fn project(&self) -> Result<Workspace> {
        self.project_in(Disk)
    }

    pub(crate) fn project_in(&self, store: impl Store + 'static) -> Result<Workspace> {
        let root = self.root_or_current()?;
        if !workspace::is_root(&root) {
            let place = if self.root.is_some() { "in" } else { "at or above" };
            let error = Diagnostic::error(format!(
                "there is no defgen.toml and no Dawn checkout {place} `{}`",
                paths::to_slash(&root)
            ));
            let error = if root.join("src/tint").is_dir() {
                error.note("a checkout has the file DEPS beside src/tint")
            } else {
                error
            };
            return Err(error
                .help(
                    "`defgen init` starts a project; `defgen render FILE.def --out DIR` needs none",
                )
                .into());
        }
        let workspace = Workspace::open(Inputs::new(root, store), &self.overrides()?)?;
        // A check of nothing would pass for ever.
        if workspace.settings.languages.is_empty() && workspace.checkout.is_none() {
            let error = Diagnostic::error("defgen.toml lists no language");
            return Err(error.help("add `[languages.NAME]` with its `def` and `out`").into());
        }
        Ok(workspace)
    }

    /// A project of only the file or language that `word` names.
    pub(crate) fn single(
        &self,
        word: &Path,
        name: Option<&str>,
        store: impl Store + 'static,
    ) -> Result<Workspace> {
        let (root, import_paths) = (self.root_or_current()?, self.overrides()?.import_paths);
        if self.era.is_some() {
            return Err(Diagnostic::error("`--era` has no effect on `render`").into());
        }
        let entry = match word.is_file() {
            true => Project::new(Inputs::new(&root, Disk), Settings::default(), &[])
                .entry_named(word, name)?,
            false => self.workspace()?.entry_named(word, name)?,
        };
        let choice = |text: &String| Choice { text: text.clone(), at: None };
        let outputs = self.outputs.as_ref().map(|names| names.iter().map(choice).collect());
        Ok(Project::single(
            Inputs::new(root, store),
            &import_paths,
            entry.def.as_ref(),
            Some(&entry.name),
            outputs,
        )
        .into())
    }

    /// The project if there is one, else the current folder with no settings.
    pub(crate) fn workspace(&self) -> Result<Workspace> {
        let root = self.root_or_current()?;
        Workspace::open_for_files(|| Inputs::new(&root, Disk), &self.overrides()?)
    }

    pub(crate) fn root_or_current(&self) -> Result<PathBuf> {
        let start = self.root.as_deref().unwrap_or(Path::new("."));
        let unusable = |error| {
            Diagnostic::error(format!(
                "cannot use `{}` as the root: {error}",
                paths::to_slash(start)
            ))
        };
        let start = dunce::canonicalize(start).map_err(unusable)?;
        Ok(self.root.is_none().then(|| workspace::find_root(&start)).flatten().unwrap_or(start))
    }

    pub(crate) fn overrides(&self) -> Result<Overrides> {
        let import_paths = self.import_paths.iter().map(|text| {
            let mut path = crate::def::ImportPath::from(text.clone());
            path.folder = paths::absolute(&path.folder)?;
            if !path.folder.is_dir() {
                return Err(Diagnostic::error(format!("`-I {text}` names no folder")).into());
            }
            Ok(path)
        });
        Ok(Overrides { import_paths: import_paths.collect::<Result<_>>()?, era: self.era.clone() })
    }

    pub(crate) fn licence(&self) -> crate::output::Licence {
        crate::output::Licence { prune: self.prune, ..Default::default() }
    }

    pub(crate) fn output_root(&self) -> Result<PathBuf> {
        self.out.as_deref().map_or_else(|| self.root_or_current(), paths::absolute)
    }

    pub(crate) fn filter(&self) -> Result<Option<GlobSet>> {
        if self.only.is_empty() {
            return Ok(None);
        }
        let globs =
            self.only.iter().map(|glob| GlobBuilder::new(glob.trim_start_matches("./")).build());
        let set = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        Ok(Some(set.map_err(|error| Diagnostic::error(error.to_string()))?))
    }
}

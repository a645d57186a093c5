//! The library's interface: the stages, in order.

use crate::base::inputs::{Disk, Inputs, Store};
use crate::base::{Diagnostic, Diagnostics, HashSet, Result, limits, paths};
use crate::output::plan::Plan;
use crate::output::{self, Comparison, Destination};
use crate::project::{Choice, Project, Settings};
use crate::workspace::{self, Overrides, Stage, Workspace};
use globset::{GlobBuilder, GlobSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    /// For [`render`]: the built-in outputs to write, if not the default ones.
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
            outputs: None,
        }
    }
}

/// Generates a project in memory and compares the result with the disk. Nothing is written.
pub fn plan(options: &Options) -> Result<Changes, Diagnostics> {
    in_pool(|| Changes::of(options.project()?, options))
}

/// As [`plan`], for the built-in templates on one `.def` file. `language` defaults to the file's stem.
pub fn render(
    def: impl AsRef<Path>,
    language: Option<&str>,
    options: &Options,
) -> Result<Changes, Diagnostics> {
    let def = def.as_ref();
    in_pool(|| Changes::of(options.single(def, language, Disk)?, options))
}

/// The files that a run would write, and what it found on the way.
pub struct Changes {
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) comparison: Comparison,
}

impl Changes {
    fn of(workspace: Workspace, options: &Options) -> Result<Self> {
        let root = options
            .out
            .as_deref()
            .map_or_else(|| Ok(workspace.inputs.root().to_owned()), paths::absolute)?;
        let workspace = Arc::new(workspace);
        let destination = Arc::new(Destination::new(workspace.settings.header.clone(), root)?);
        let (early, planned) = (destination.clone(), workspace.clone());
        let plan = Arc::new(Plan::screened(options.filter()?, move |output| {
            !planned.reformats(&output.path) && early.holds(output)
        }));
        let contents = workspace.plan(&plan, &options.stages, options.dot)?;
        let comparison = destination.compare(&workspace.inputs, &plan, contents)?;
        if !options.only.is_empty()
            && comparison.updates.is_empty()
            && comparison.current.is_empty()
            && comparison.orphans.is_empty()
        {
            let error = Diagnostic::error(format!(
                "`--only {}` matches no generated file",
                options.only.join(", ")
            ));
            return Err(error
                .help("globs start at the output root; `**/` stands for any folders")
                .into());
        }
        Ok(Self { workspace, comparison })
    }

    /// The outputs that are missing or out of date, from the output root.
    pub fn stale(&self) -> impl Iterator<Item = &str> {
        self.comparison.updates.iter().map(|update| update.path.as_str())
    }

    /// The generated files that nothing produces any more, from the output root.
    pub fn orphans(&self) -> impl Iterator<Item = &str> {
        self.comparison.orphans.iter().map(|orphan| orphan.path.as_str())
    }

    /// Every file that the outputs were made from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        // The build stage reads its own outputs, and a build system would take that for a cycle.
        let outputs: HashSet<_> =
            self.outputs().map(|path| self.comparison.root.join(path)).collect();
        self.workspace
            .inputs
            .files_read()
            .into_iter()
            .filter(|file| !outputs.contains(file))
            .collect()
    }

    /// Every output, stale or not, from the output root and in no particular order.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.stale().chain(self.comparison.current.iter().map(String::as_str))
    }

    /// Writes the stale files. It refuses, and writes none, if a hand-written file is in the way.
    pub fn write(&self) -> Result<(), Diagnostics> {
        output::write::write(&self.comparison, false)
    }

    /// Deletes the orphans and their `*.expected.*` files.
    pub fn prune(&self) -> Result<(), Diagnostics> {
        output::write::prune(&self.comparison)
    }
}

impl Options {
    /// The project, which must exist.
    pub(crate) fn project(&self) -> Result<Workspace> {
        let root = self.root_or_current()?;
        if !workspace::is_root(&root) {
            let place = if self.root.is_some() { "in" } else { "at or above" };
            let error = Diagnostic::error(format!(
                "there is no defgen.toml and no Dawn checkout {place} `{}`",
                paths::to_slash(&root)
            ));
            return Err(error
                .help(
                    "`defgen init` starts a project; `defgen render FILE.def --out DIR` needs none",
                )
                .into());
        }
        let workspace = self.workspace()?;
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
        Workspace::open(Inputs::new(self.root_or_current()?, Disk), &self.overrides()?)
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
            Ok(path)
        });
        Ok(Overrides { import_paths: import_paths.collect::<Result<_>>()?, era: self.era.clone() })
    }

    fn filter(&self) -> Result<Option<GlobSet>> {
        if self.only.is_empty() {
            return Ok(None);
        }
        let globs =
            self.only.iter().map(|glob| GlobBuilder::new(glob.trim_start_matches("./")).build());
        let set = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        Ok(Some(set.map_err(|error| Diagnostic::error(error.to_string()))?))
    }
}

/// Runs `work` on threads whose stacks are large enough for the depth limits.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    static POOL: std::sync::LazyLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> =
        std::sync::LazyLock::new(|| {
            rayon::ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build()
        });
    POOL.as_ref()
        .map_err(|error| Diagnostic::error(format!("cannot start threads: {error}")))?
        .install(work)
}

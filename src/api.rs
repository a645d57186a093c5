//! The library's interface: the stages, in order.

use crate::base::inputs::Disk;
use crate::base::{Diagnostic, Diagnostics, HashSet, Result, limits, paths};
use crate::output::lock::Lock;
use crate::output::plan::{Plan, Screen};
use crate::output::{Comparison, Destination, Licence, Orphan, write};
use crate::workspace::{Stage, Workspace};
use crate::{Options, view};
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Generates a project in memory and compares the result with the disk. Nothing is written.
pub fn plan(options: &Options) -> Result<Changes, Diagnostics> {
    in_pool(|| Changes::of(options.project()?, options, options.licence()))
}

/// As [`plan`], for the built-in templates on one `.def` file or bundled language. `language`
/// defaults to the file's stem.
pub fn render(
    def: impl AsRef<Path>,
    language: Option<&str>,
    options: &Options,
) -> Result<Changes, Diagnostics> {
    let def = def.as_ref();
    in_pool(|| Changes::of(options.single(def, language, Disk)?, options, options.licence()))
}

/// The declarations, table and permutations of a language, as `defgen dump` prints them and
/// templates see them. `def` and `language` are as for [`render`].
pub fn load(
    def: impl AsRef<Path>,
    language: Option<&str>,
    options: &Options,
) -> Result<view::Language, Diagnostics> {
    let def = def.as_ref();
    in_pool(|| {
        let workspace = options.workspace()?;
        crate::render::view(&workspace, &workspace.entry_named(def, language)?)
    })
}

/// The files that a run would write, and what it found on the way.
pub struct Changes {
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) comparison: Comparison,
    licence: Licence,
}

impl Changes {
    pub(crate) fn of(
        workspace: impl Into<Arc<Workspace>>,
        options: &Options,
        licence: Licence,
    ) -> Result<Self> {
        Self::new(workspace.into(), options, licence, true)
    }

    /// Fails wherever a run that prunes nothing would.
    #[cfg(feature = "cli")]
    pub(crate) fn rehearse(workspace: Arc<Workspace>, options: &Options) -> Result<()> {
        let licence = Licence::default();
        Self::new(workspace, options, licence, false)?.comparison.permits(licence)
    }

    fn new(
        workspace: Arc<Workspace>,
        options: &Options,
        licence: Licence,
        seeks_leftovers: bool,
    ) -> Result<Self> {
        let has_build = options.stages.contains(&Stage::Build)
            && workspace.checkout.as_ref().is_some_and(|it| it.has_build_files);
        if !has_build && (options.dot || options.stages == [Stage::Build]) {
            let what = if options.dot {
                "`--dot` needs the build stage, which"
            } else {
                "the build stage"
            };
            return Err(Diagnostic::error(format!(
                "{what} runs only in a Dawn checkout that has BUILD files"
            ))
            .into());
        }
        let root = options.output_root()?;
        let mut destination =
            Destination::new(&workspace.inputs, workspace.settings.header.clone(), root.clone())?;
        destination.seeks_leftovers = seeks_leftovers;
        // BUILD files list the sources on disk, and must not list those that this run deletes.
        if licence.prune
            && has_build
            && options.stages.contains(&Stage::Sources)
            && paths::real(&root) == workspace.inputs.root()
        {
            let plan = Arc::new(Plan::new(options.filter()?));
            let contents = workspace.plan_unformatted(&plan, &[Stage::Sources], false)?;
            let sources = destination.compare(&plan, contents)?;
            workspace
                .inputs
                .hide(sources.doomed(licence).flat_map(Orphan::files).cloned().collect());
        }
        let planned = workspace.clone();
        let is_final = Box::new(move |path: &str| !planned.reads_again(path));
        let plan = Arc::new(Plan::screened(options.filter()?, Screen { root, is_final }));
        let contents = workspace.plan(&plan, &options.stages, options.dot)?;
        let comparison = destination.compare(&plan, contents)?;
        let changes = Self { workspace, comparison, licence };
        changes.check_filters(options).map(|()| changes)
    }

    fn check_filters(&self, options: &Options) -> Result<()> {
        let Some(filter) = options.filter()? else { return Ok(()) };
        let unsure = self.comparison.unsure.iter().map(|leftover| leftover.path.as_str());
        let used: HashSet<_> = self
            .outputs()
            .chain(self.orphans())
            .chain(unsure)
            .flat_map(|path| filter.matches(path))
            .collect();
        let idle = options.only.iter().enumerate().filter(|(index, _)| !used.contains(index));
        let errors = idle.map(|(_, glob)| {
            Diagnostic::error(format!("`--only {glob}` matches no generated file"))
                .help("globs start at the output root; `**/` stands for any folders")
        });
        Diagnostics(errors.collect()).or(())
    }

    /// The outputs that are missing or out of date, from the output root.
    pub fn stale(&self) -> impl Iterator<Item = &str> {
        self.comparison.updates.iter().map(|update| update.path.as_str())
    }

    /// The generated files that nothing produces any more, from the output root.
    pub fn orphans(&self) -> impl Iterator<Item = &str> {
        self.comparison.orphans.iter().map(|orphan| orphan.path.as_str())
    }

    /// Every output, stale or not, from the output root and in no particular order.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.stale().chain(self.comparison.current.iter().map(String::as_str))
    }

    /// The text that the output at `path` should have. One that is up to date is read from the disk.
    pub fn contents(&self, path: &str) -> Option<Cow<'_, str>> {
        let Comparison { root, updates, current, .. } = &self.comparison;
        if let Ok(at) = updates.binary_search_by(|update| update.path.as_str().cmp(path)) {
            return Some(updates[at].new.text().into());
        }
        current.binary_search_by(|other| other.as_str().cmp(path)).ok()?;
        std::fs::read_to_string(root.join(path)).ok().map(Cow::Owned)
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

    /// The folders in which a new file, such as a rules file or a template, would change the outputs.
    pub fn searched_folders(&self) -> Vec<PathBuf> {
        self.workspace.inputs.folders_searched()
    }

    /// Writes the stale files, all or none. It refuses if a hand-written file is in the way, or if a
    /// file has changed since it was compared.
    pub fn write(&self) -> Result<(), Diagnostics> {
        self.comparison.permits(self.licence)?;
        write::apply(
            &self.comparison,
            &self.comparison.updates,
            self.licence,
            &Lock::take(&self.comparison.root)?,
        )
    }

    /// Deletes the orphans and their `*.expected.*` files, all or none.
    pub fn prune(&self) -> Result<(), Diagnostics> {
        let licence = Licence { prune: true, ..self.licence };
        self.comparison.permits(licence)?;
        write::apply(&self.comparison, &[], licence, &Lock::take(&self.comparison.root)?)
    }
}

/// Runs `work` on threads whose stacks are large enough for the depth limits.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    static POOL: std::sync::LazyLock<
        Result<rayon_core::ThreadPool, rayon_core::ThreadPoolBuildError>,
    > = std::sync::LazyLock::new(|| {
        rayon_core::ThreadPoolBuilder::new()
            .stack_size(limits::STACK_BYTES)
            .start_handler(|_| widen_heap())
            .build()
    });
    POOL.as_ref()
        .map_err(|error| Diagnostic::error(format!("cannot start threads: {error}")))?
        .install(work)
}

/// glibc grows a thread's heap by a page at a time, each with a system call. It maps the first large
/// block apart, takes the second from the heap, and then keeps that room. Neither block is touched.
fn widen_heap() {
    for _ in 0..2 {
        std::hint::black_box(Vec::<u8>::with_capacity(16 << 20));
    }
}

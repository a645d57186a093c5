//! A project, with the Dawn checkout that it may be, and the stages that run on the two.
//! Stages run at the same time, and none writes to disk.

use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result, parallel, paths};
use crate::dawn::{self, checkout::Checkout};
use crate::def::ImportPath;
use crate::output::plan::{Contents, Plan};
use crate::project::{self, Project};
use crate::render::template_set;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A third of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// C++ sources and tables.
    Sources,
    /// Shader tests.
    Tests,
    /// BUILD files. Only a Dawn checkout has them.
    Build,
}

impl Stage {
    /// Every stage.
    pub const ALL: [Self; 3] = [Self::Sources, Self::Tests, Self::Build];
}

/// What the command line adds to a project's settings.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub import_paths: Vec<ImportPath>,
    pub era: Option<String>,
}

pub struct Workspace {
    pub project: Arc<Project>,
    pub checkout: Option<Checkout>,
}

impl std::ops::Deref for Workspace {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl From<Project> for Workspace {
    fn from(project: Project) -> Self {
        Self { project: project.into(), checkout: None }
    }
}

/// The nearest folder at or above `start` that is a project's root.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    start.ancestors().find(|folder| is_root(folder)).map(Path::to_owned)
}

pub fn is_root(folder: &Path) -> bool {
    folder.join(project::FILE_NAME).is_file() || dawn::checkout::is_root(folder)
}

impl Workspace {
    /// Reads the settings at the root of `inputs`. A root without any gives a project with no languages.
    pub fn open(inputs: Inputs, overrides: &Overrides) -> Result<Self> {
        let source = project::settings_source(&inputs)?;
        let open = || Checkout::open(&inputs, &source, overrides.era.as_deref());
        let (checkout, preset) =
            dawn::checkout::is_root(inputs.root()).then(open).transpose()?.unzip();
        if checkout.is_none() && overrides.era.is_some() {
            return Err(era_without_checkout(inputs.root()).into());
        }
        let project = Project::open(inputs, &source, preset, &overrides.import_paths)?.into();
        Ok(Self { project, checkout })
    }

    /// As `open`, for a command on single files, which a checkout of an unknown era need not stop.
    pub fn open_for_files(inputs: impl Fn() -> Inputs, overrides: &Overrides) -> Result<Self> {
        Self::open(inputs(), overrides).or_else(|errors| {
            if overrides.era.is_some() || inputs().exists(project::FILE_NAME) {
                return Err(errors);
            }
            Ok(Project::new(inputs(), Default::default(), &overrides.import_paths).into())
        })
    }

    /// Runs the stages, and reports the errors of all of them. `dot` adds the graphs of the build stage.
    pub fn plan(&self, plan: &Arc<Plan>, stages: &[Stage], dot: bool) -> Result<Contents> {
        let mut contents = self.plan_unformatted(plan, stages, dot)?;

        if let Some(checkout) = &self.checkout {
            dawn::templates::format(self, checkout, &mut contents.outputs)?;
        }
        Ok(contents)
    }

    /// Enough to tell which files the stages write.
    pub fn plan_unformatted(
        &self,
        plan: &Arc<Plan>,
        stages: &[Stage],
        dot: bool,
    ) -> Result<Contents> {
        for rendering in self.settings.languages.iter().filter_map(|entry| entry.rendering()) {
            plan.reserve_for_shapes(
                paths::child(&rendering.out, template_set::TESTS),
                template_set::TESTS,
            );
        }
        let run = |&stage: &Stage| {
            [self.plan_checkout(plan, stage, dot), self.plan_languages(plan, stage)]
        };
        Diagnostics::gather(parallel::map(stages, run).into_iter().flatten())?;
        let contents = plan.finish()?;
        refuse_undecodable_text(self, &contents).map(|()| contents)
    }

    /// Whether an output is still checked or changed after its stage has planned it.
    pub fn reads_again(&self, path: &str) -> bool {
        self.checkout.as_ref().is_some_and(|checkout| dawn::templates::reads_again(checkout, path))
    }

    fn plan_checkout(&self, plan: &Arc<Plan>, stage: Stage, dot: bool) -> Result<()> {
        let Some(checkout) = &self.checkout else { return Ok(()) };
        match stage {
            Stage::Sources => {
                dawn::templates::plan(&self.project, checkout, plan, &checkout.sources)
            }
            Stage::Tests => dawn::templates::plan(&self.project, checkout, plan, &checkout.tests),
            Stage::Build if !checkout.has_build_files => Ok(()),
            Stage::Build => {
                dawn::build::plan(&self.inputs, plan, &self.settings.header, &checkout.build, dot)
            }
        }
    }

    fn plan_languages(&self, plan: &Arc<Plan>, stage: Stage) -> Result<()> {
        match stage {
            Stage::Sources => template_set::plan_sources(&self.project, plan),
            Stage::Tests => template_set::plan_tests(self, plan),
            Stage::Build => Ok(()),
        }
    }
}

pub fn era_without_checkout(root: &Path) -> Diagnostic {
    Diagnostic::error(format!(
        "`--era` applies only in a Dawn checkout, and `{}` is none",
        paths::to_slash(root)
    ))
    .note("a checkout has the file DEPS and the folder src/tint")
}

/// Stray bytes in a comment are harmless. Those that reach an output would be written wrong.
fn refuse_undecodable_text(workspace: &Workspace, contents: &Contents) -> Result<()> {
    let places = workspace.inputs.undecodable();
    let mut outputs = contents.outputs.iter().filter(|_| !places.is_empty());
    let Some(output) = outputs.find(|output| {
        [&output.body, &output.path, &output.header.with_year("")]
            .iter()
            .any(|text| text.contains(char::REPLACEMENT_CHARACTER))
    }) else {
        return Ok(());
    };
    let message = format!("bytes that are not UTF-8 would reach `{}`", output.path);
    let errors = places
        .iter()
        .map(|place| Diagnostic::error(&message).at(place).help("save the file as UTF-8"));
    Diagnostics(errors.collect()).or(())
}

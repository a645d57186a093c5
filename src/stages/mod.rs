//! Each stage adds its files to the plan. Stages run at the same time, and none writes to disk.

pub mod build;
mod checkout;
mod pack;
mod pack_tests;

use crate::base::inputs::Inputs;
use crate::base::plan::{Contents, Plan};
use crate::base::{Diagnostic, Diagnostics, Result};
use crate::project::{Overrides, Workspace};
use crate::year2021;
use rayon::prelude::*;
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

/// Opens a project of any supported revision.
pub fn open(inputs: Inputs, overrides: &Overrides) -> Result<Workspace> {
    Workspace::open(inputs, overrides).map(year2021::adopt)
}

/// Runs the stages, and reports the errors of all of them. `dot` adds the graphs of the build stage.
pub fn plan(
    workspace: &Arc<Workspace>,
    plan: &Arc<Plan>,
    stages: &[Stage],
    dot: bool,
) -> Result<Contents> {
    let run = |&stage: &Stage| match (stage, &workspace.checkout) {
        (Stage::Build, Some(checkout)) if checkout.has_build_files => {
            build::plan(&workspace.inputs, plan, &workspace.header, &workspace.build, dot)
        }
        (Stage::Build, _) => Ok(()),
        (_, None) => pack::plan(workspace, plan, stage),
        (_, Some(settings)) => {
            let folders = if stage == Stage::Sources { &settings.sources } else { &settings.tests };
            Diagnostics::gather([
                checkout::plan(workspace, plan, folders),
                pack::plan(workspace, plan, stage),
            ])
            .map(drop)
        }
    };
    Diagnostics::gather(stages.par_iter().map(run).collect::<Vec<_>>())?;
    let mut contents = plan.finish()?;
    refuse_undecodable_text(workspace, &contents)?;
    checkout::format(workspace, &mut contents.outputs)?;
    Ok(contents)
}

/// Stray bytes in a comment are harmless. Those that reach an output would be written wrong.
fn refuse_undecodable_text(workspace: &Workspace, contents: &Contents) -> Result<()> {
    let places = workspace.inputs.undecodable();
    let mut outputs = contents.outputs.iter().filter(|_| !places.is_empty());
    let Some(output) = outputs.find(|output| output.body.contains(char::REPLACEMENT_CHARACTER))
    else {
        return Ok(());
    };
    let message = format!("bytes that are not UTF-8 would reach `{}`", output.path);
    let errors = places
        .iter()
        .map(|place| Diagnostic::error(&message).at(place).help("save the file as UTF-8"));
    Diagnostics(errors.collect()).or(())
}

//! Runs the templates that lie in a Dawn checkout. Each writes the file of its own name.

use super::{checkout::Checkout, preset::Dialect};
use crate::base::{Diagnostics, Result, paths, program};
use crate::dawn::functions::Engine;
use crate::dawn::model::{ModelHost, Value};
use crate::dawn::year2021;
use crate::output::ownership::{Claim, Shape, Territory};
use crate::output::plan::{Output, Plan, Remark};
use crate::project::Project;
use crate::render::emitter::Emitter;
use crate::render::tera::{Effects, PARTIAL};
use rayon::prelude::*;
use std::process::Command;
use std::sync::Arc;

pub fn plan(
    project: &Arc<Project>,
    checkout: &Checkout,
    plan: &Arc<Plan>,
    folders: &[String],
) -> Result<()> {
    checkout.require_era_for(folders)?;
    if checkout.era_is_assumed && folders == checkout.sources {
        let summary = "no file shows the era of this checkout, so it is the newest".to_owned();
        plan.remark(Remark { summary, is_minor: true, details: Vec::new() });
    }
    let engine = Engine::new(&project.inputs);
    let mut results = Vec::new();
    for folder in folders {
        let files = project.inputs.list_inputs(folder)?;
        let partials = files
            .iter()
            .filter(|path| path.ends_with(PARTIAL))
            .map(|path| Ok((path.clone(), project.inputs.source(path)?)));
        let partials = Diagnostics::gather(partials)?;
        let templates: Vec<&String> =
            files.iter().filter(|path| paths::output_of(path).is_some()).collect();
        results.par_extend(templates.par_iter().map(|&path| {
            let source = project.inputs.source(path)?;
            let emitter = Emitter::new(project, plan, path, paths::parent(path));
            let (output, ending) = paths::file_name(path).rsplit_once('.').unwrap_or_default();
            if ending == "tmpl" && checkout.dialect == Dialect::Year2021 {
                return year2021::run(project, emitter, &source, output);
            }
            if ending == "tmpl" {
                let mut host = ModelHost::new(project, emitter);
                let text = engine.run(&source, &mut host, Value::Nil)?;
                return host.emitter.get_mut().finish(output, text, &source);
            }
            let sources = std::iter::once((path.clone(), source)).chain(partials.iter().cloned());
            Effects::run(project, emitter, sources.collect(), &tera::Map::new(), output)
        }));

        let shaped = checkout.shapes.iter().flat_map(|(template, shapes)| {
            shapes.iter().filter_map(|shape| {
                let shape = shape.replace("{builtin}", Shape::NAME).replace("{hash}", Shape::HASH);
                let shape = Shape::new(paths::below(
                    folder,
                    &paths::child(paths::parent(template), &shape),
                )?);
                Some(Claim::Shaped { template: template.clone(), shape })
            })
        });
        let own = Claim::OwnPath { templates: folder.clone() };
        plan.claim(Territory::new(folder, shaped.chain([own]).collect()));
    }
    Diagnostics::gather(results).map(drop)
}

/// Whether [`format`] needs the body of this output.
pub fn reads_again(checkout: &Checkout, path: &str) -> bool {
    super::enumerators::is_cpp(path) || checkout.formatter.iter().any(|it| it.applies_to(path))
}

/// Checks the C++ among the outputs, and passes it through the era's formatter, if that has one.
pub fn format(project: &Project, checkout: &Checkout, outputs: &mut [Output]) -> Result<()> {
    super::enumerators::check(project, outputs)?;
    let Some(formatter) = &checkout.formatter else { return Ok(()) };
    let mut outputs: Vec<_> =
        outputs.iter_mut().filter(|output| formatter.applies_to(&output.path)).collect();
    if outputs.is_empty() {
        return Ok(());
    }
    let root = project.inputs.root();
    let formatter = super::buildtools::find(root, &formatter.program)?;
    // The big tables take most of the time, so they start first.
    outputs.sort_by_key(|output| std::cmp::Reverse(output.body.len()));
    let results = outputs.into_iter().par_bridge().map(|output| {
        // The style comes from the working folder.
        let formatted =
            program::run(Command::new(&formatter).current_dir(root), output.body.as_bytes())?;
        output.body = String::from_utf8_lossy(&formatted).into_owned();
        Ok(())
    });
    Diagnostics::gather(results.collect::<Vec<_>>()).map(drop)
}

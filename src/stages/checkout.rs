//! Runs the templates that lie in a Dawn checkout. Each writes the file of its own name.

use crate::base::plan::{Output, Plan, Territory};
use crate::base::{Diagnostics, Result, paths, program};
use crate::engine::emitter::Emitter;
use crate::engine::go::Engine;
use crate::engine::go_model::{ModelHost, Value};
use crate::engine::tera::{Effects, PARTIAL};
use crate::project::Workspace;
use crate::year2021;
use rayon::prelude::*;
use std::process::Command;
use std::sync::Arc;

pub fn plan(workspace: &Arc<Workspace>, plan: &Arc<Plan>, folders: &[String]) -> Result<()> {
    let engine = Engine::new(&workspace.inputs);
    let mut results = Vec::new();
    for folder in folders {
        let files = workspace.inputs.list(folder)?;
        let partials = files
            .iter()
            .filter(|path| path.ends_with(PARTIAL))
            .map(|path| Ok((path.clone(), workspace.inputs.source(path)?)));
        let partials = Diagnostics::gather(partials)?;
        let templates: Vec<&String> =
            files.iter().filter(|path| paths::output_of(path).is_some()).collect();
        results.par_extend(templates.par_iter().map(|&path| {
            let source = workspace.inputs.source(path)?;
            let emitter = Emitter::new(workspace, plan, path, paths::parent(path));
            let (output, ending) = paths::file_name(path).rsplit_once('.').unwrap_or_default();
            if ending == "tmpl" && year2021::applies(workspace) {
                return year2021::run(workspace, emitter, &source, output);
            }
            if ending == "tmpl" {
                let mut host = ModelHost::new(workspace, emitter);
                let text = engine.run(&source, &mut host, Value::Nil)?;
                return host.emitter.get_mut().finish(output, text, &source);
            }
            let sources = std::iter::once((path.clone(), source)).chain(partials.iter().cloned());
            Effects::run(workspace, emitter, sources.collect(), &tera::Context::new(), output)
        }));

        let top = folder.clone();
        plan.claim(Territory {
            folder: folder.clone(),
            may_hold: Box::new(|_| true),
            // A copy of a generated file that someone put elsewhere is theirs.
            owns: Box::new(move |path, template| {
                paths::below(&top, template).is_some()
                    && paths::below(paths::parent(template), path).is_some()
            }),
        });
    }
    Diagnostics::gather(results).map(drop)
}

/// Passes the outputs through the formatter of the checkout's era, if it has one.
pub fn format(workspace: &Workspace, outputs: &mut [Output]) -> Result<()> {
    let Some(formatter) = workspace.formatter() else { return Ok(()) };
    let mut outputs: Vec<_> =
        outputs.iter_mut().filter(|output| formatter.applies_to(&output.path)).collect();
    if outputs.is_empty() {
        return Ok(());
    }
    let root = workspace.inputs.root();
    let formatter = program::find(root, &formatter.program)?;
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

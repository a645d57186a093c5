//! Runs the templates that lie in a Dawn checkout. Each writes the file of its own name.

use super::{checkout::Checkout, preset::Dialect};
use crate::base::{Diagnostics, Result, Source, parallel, paths, program};
use crate::dawn::functions::Engine;
use crate::dawn::model::{self, ModelHost, Value};
use crate::dawn::year2021;
use crate::output::ownership::{Claim, Shape, Territory};
use crate::output::plan::{Output, Plan, Remark};
use crate::project::{LanguageEntry, Project, Role};
use crate::render::emitter::Emitter;
use crate::render::tera::{Effects, PARTIAL};
use std::cmp::Reverse;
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
    let runner = Runner { project, checkout, plan, engine: Engine::new(&project.inputs) };
    let mut results = Vec::new();
    for folder in folders {
        results.extend(runner.run_folder(folder)?);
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

enum Job<'a> {
    Load(&'a LanguageEntry),
    Run(&'a String),
}

struct Runner<'a> {
    project: &'a Arc<Project>,
    checkout: &'a Checkout,
    plan: &'a Arc<Plan>,
    engine: Engine<'a, model::Function, model::Member>,
}

impl Runner<'_> {
    /// What came of each template below `folder`.
    fn run_folder(&self, folder: &str) -> Result<Vec<Result<()>>> {
        // The preset names the templates that write most, so they need not wait for the listing.
        let named = self.checkout.shapes.keys().map(|template| format!("{template}.tmpl"));
        let is_here = |path: &String| {
            paths::below(folder, path).is_some() && self.project.inputs.exists(path)
        };
        let named = Vec::from_iter(named.filter(is_here));
        let (mut results, others) = parallel::join(
            || parallel::map(&named, |path| self.run(path, &[])),
            || self.run_listed(folder, &named),
        );
        results.extend(others?);
        Ok(results)
    }

    /// The same for those that are not among `except`.
    fn run_listed(&self, folder: &str, except: &[String]) -> Result<Vec<Result<()>>> {
        let Project { inputs, settings, .. } = &**self.project;
        // The build stage lists the sources whole, and one walk can serve both.
        let is_sources = self.checkout.sources.iter().any(|sources| sources == folder);
        let files = if is_sources { inputs.list(folder) } else { inputs.list_inputs(folder) }?;
        let partials = files.iter().filter(|path| path.ends_with(PARTIAL));
        let partials =
            Diagnostics::gather(partials.map(|path| Ok((path.clone(), inputs.source(path)?))))?;

        // The languages come first, or threads would wait for each other to load the same one.
        let languages = settings.languages.iter().filter(|entry| {
            matches!(entry.role, Role::Loaded) && paths::below(folder, &entry.def).is_some()
        });
        let mut jobs = Vec::from_iter(languages.map(Job::Load));
        let templates =
            files.iter().filter(|path| paths::output_of(path).is_some() && !except.contains(path));
        let mut templates = Vec::from_iter(templates);

        // What wrote most last time will take longest now, and should not be left to the end.
        let written =
            |path| Some(inputs.root().join(paths::output_of(path)?).metadata().ok()?.len());
        templates.sort_by_cached_key(|&path| Reverse(written(path)));
        jobs.extend(templates.into_iter().map(Job::Run));

        let done = parallel::map(jobs, |job| match job {
            // Its mistakes are for a template that asks for it to report.
            Job::Load(entry) => {
                _ = self.project.load(entry);
                None
            }
            Job::Run(path) => Some((path, self.run(path, &partials))),
        });
        let mut results = Vec::from_iter(done.into_iter().flatten());
        results.sort_by_key(|(path, _)| *path);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    fn run(&self, path: &str, partials: &[(String, Arc<Source>)]) -> Result<()> {
        let project = self.project;
        let source = project.inputs.source(path)?;
        let emitter = Emitter::new(project, self.plan, path, paths::parent(path));
        let (output, ending) = paths::file_name(path).rsplit_once('.').unwrap_or_default();
        if ending == "tmpl" && self.checkout.dialect == Dialect::Year2021 {
            return year2021::run(project, emitter, &source, output);
        }
        if ending == "tmpl" {
            let mut host = ModelHost::new(project, emitter);
            let text = self.engine.run(&source, &mut host, Value::Nil)?;
            return host.emitter.get_mut().finish(output, text, &source);
        }
        let sources = std::iter::once((path.to_owned(), source)).chain(partials.iter().cloned());
        Effects::run(project, emitter, sources.collect(), &tera::Map::new(), output)
    }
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
    let results = parallel::map(outputs, |output| {
        // The style comes from the working folder.
        let formatted =
            program::run(Command::new(&formatter).current_dir(root), output.body.as_bytes())?;
        output.body = String::from_utf8_lossy(&formatted).into_owned();
        Ok(())
    });
    Diagnostics::gather(results).map(drop)
}

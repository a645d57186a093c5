//! Runs the templates of each language that has an output folder.

use super::emitter::Emitter;
use super::outputs::{self, CPP_TABLE, Output};
use super::own_templates::OwnTemplates;
use super::template_set::TemplateSet;
use super::tera::{self, Effects};
use super::{conformance, cpp_names, resolver, tests};
use crate::base::{Diagnostics, Result, parallel, paths};
use crate::output::ownership::{Claim, Territory};
use crate::output::plan::Plan;
use crate::project::{LanguageEntry, Project, Rendering};
use crate::view::{self, Detail};
use std::sync::Arc;

/// The variable that holds the resolver's tables. It is made only for templates that mention it.
pub(super) const RESOLVER: &str = "resolver";

/// A language that templates run on.
pub struct Job<'a> {
    pub entry: &'a LanguageEntry,
    pub rendering: &'a Rendering,
    pub outputs: Vec<Output>,
    pub set: TemplateSet,
}

/// The files of the templates outside `tests/`.
pub fn plan_sources(project: &Arc<Project>, plan: &Arc<Plan>) -> Result<()> {
    for_each_language(project, |job| sources(project, plan, job))
}

pub fn plan_tests(project: &Project, plan: &Plan) -> Result<()> {
    for_each_language(project, |job| {
        tests::check_settings(project, job)?;
        let planned = [tests::plan(project, plan, job), conformance::plan(project, plan, job)];
        Diagnostics::gather(planned).map(drop)
    })
}

fn for_each_language(project: &Project, work: impl Fn(&Job) -> Result<()> + Sync) -> Result<()> {
    let languages = project.settings.languages.iter();
    let entries: Vec<_> = languages.filter_map(|entry| Some((entry, entry.rendering()?))).collect();
    if entries.is_empty() {
        return Ok(());
    }
    let own = OwnTemplates::load(project)?;
    let jobs = Diagnostics::gather(entries.into_iter().map(|(entry, rendering)| {
        let outputs = outputs::chosen(project, entry)?;
        Ok(Job { entry, rendering, outputs, set: own.set_for(&entry.name) })
    }))?;
    let mut results = parallel::map(&jobs, work);
    results.push(own.check_all_are_used(project, &jobs));
    Diagnostics::gather(results).map(drop)
}

fn sources(project: &Arc<Project>, plan: &Arc<Plan>, job: &Job) -> Result<()> {
    let (language, out) = (project.load(job.entry)?, &job.rendering.out);
    if job.outputs.iter().any(|output| matches!(output, Output::Enum | Output::Tint)) {
        cpp_names::check(language)?;
    }
    let templates = job.set.once_each(&job.outputs);
    // `render` has no templates of its own, and may write into the folder of a project that has.
    let claims = match project.settings.templates {
        Some(_) => {
            vec![Claim::OwnPath { templates: String::new() }, Claim::file(CPP_TABLE.0, CPP_TABLE.1)]
        }
        None => templates.iter().map(|(name, path)| Claim::file(name, path)).collect(),
    };
    plan.claim(Territory::new(out, claims));
    if templates.is_empty() {
        return Ok(());
    }

    let reached = |&(name, _): &(&str, &str)| tera::reachable(job.set.with_partials(name));
    let needed: Vec<_> = templates.iter().flat_map(reached).collect();
    let needs_only_names = needed.iter().all(|(name, source)| {
        source.is_built_in()
            && matches!(Output::of_template(name), Some(Output::Enum | Output::Cpp | Output::Rust))
    });
    let detail = if needs_only_names { Detail::WithoutOverloads } else { Detail::Whole };
    let mut variables = view::variables(&super::view_in(detail, project, job.entry)?);
    if needed.iter().any(|(_, source)| tera::mentions(source, RESOLVER)) {
        let tables = ::tera::Value::from_serializable(&resolver::context(language)?);
        variables.insert(RESOLVER.into(), tables);
    }
    let results = parallel::map(&templates, |&(name, path)| {
        let emitter = Emitter::new(project, plan, name, &paths::child(out, paths::parent(path)));
        Effects::run(
            project,
            emitter,
            job.set.with_partials(name),
            &variables,
            paths::file_name(path),
        )
    });
    Diagnostics::gather(results).map(drop)
}

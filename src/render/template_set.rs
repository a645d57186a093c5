//! Runs the built-in templates, with the project's changes to them, on each language that has an output folder.

use super::tests;
use crate::base::{Diagnostics, Result, Source, paths};
use crate::output::ownership::{Claim, Territory};
use crate::output::plan::Plan;
use crate::project::{LanguageEntry, Project, Rendering, bundled};
use crate::render::emitter::Emitter;
use crate::render::tera::{Effects, PARTIAL, Sources};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// In the template set, the folder of the templates that run once for each permutation; in the output, of their files.
pub const TESTS: &str = "tests";

/// Templates by their path below `templates/`.
pub struct TemplateSet(pub BTreeMap<String, Arc<Source>>);

impl TemplateSet {
    fn load(project: &Project) -> Result<Self> {
        let mut templates: BTreeMap<_, _> = bundled::templates().into_iter().collect();
        if let Some(folder) = &project.settings.templates {
            for path in project
                .inputs
                .list(folder)?
                .iter()
                .filter(|path| path.ends_with(".tera") || path.ends_with(PARTIAL))
            {
                templates.insert(
                    paths::below(folder, path).unwrap_or(path).to_owned(),
                    project.inputs.source(path)?,
                );
            }
        }
        Ok(Self(templates))
    }

    /// A template, and those that it may include.
    pub fn with_partials(&self, name: &str) -> Sources {
        let partials = self.0.iter().filter(|(name, _)| name.ends_with(PARTIAL));
        self.0
            .get_key_value(name)
            .into_iter()
            .chain(partials)
            .map(|(name, source)| (name.clone(), source.clone()))
            .collect()
    }
}

/// The files of the templates outside `tests/`.
pub fn plan_sources(project: &Arc<Project>, plan: &Arc<Plan>) -> Result<()> {
    for_each_language(project, |set, entry, rendering| {
        sources(project, plan, set, entry, &rendering.out)
    })
}

pub fn plan_tests(project: &Project, plan: &Plan) -> Result<()> {
    for_each_language(project, |set, entry, rendering| {
        tests::plan(project, plan, set, entry, rendering)
    })
}

fn for_each_language(
    project: &Project,
    work: impl Fn(&TemplateSet, &LanguageEntry, &Rendering) -> Result<()> + Sync,
) -> Result<()> {
    let languages = project.settings.languages.iter();
    let entries: Vec<_> = languages.filter_map(|entry| Some((entry, entry.rendering()?))).collect();
    if entries.is_empty() {
        return Ok(());
    }
    let set = TemplateSet::load(project)?;
    let results = entries.par_iter().map(|&(entry, rendering)| work(&set, entry, rendering));
    Diagnostics::gather(results.collect::<Vec<_>>()).map(drop)
}

fn sources(
    project: &Arc<Project>,
    plan: &Arc<Plan>,
    set: &TemplateSet,
    entry: &LanguageEntry,
    out: &str,
) -> Result<()> {
    let view = crate::view::language::language(project.load(entry)?);
    let mut context = tera::Context::new();
    for (key, value) in view.into_map().unwrap_or_default() {
        context.insert_value(key.to_string(), value);
    }

    let own = set.0.keys().filter(|name| paths::below(TESTS, name).is_none());
    let templates: Vec<_> =
        own.filter_map(|name| Some((name, name.strip_suffix(".tera")?))).collect();
    let results = templates.par_iter().map(|&(name, path)| {
        let emitter = Emitter::new(project, plan, name, &paths::child(out, paths::parent(path)));
        Effects::run(project, emitter, set.with_partials(name), &context, paths::file_name(path))
    });
    Diagnostics::gather(results.collect::<Vec<_>>())?;

    // `render` has no templates of its own, and may write into the folder of a project that has.
    let claims = match project.settings.templates {
        Some(_) => vec![Claim::OwnPath { templates: String::new() }],
        None => templates.iter().map(|(name, path)| Claim::file(name, path)).collect(),
    };
    plan.claim(Territory::new(out, claims));
    Ok(())
}

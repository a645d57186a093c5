//! Runs the Tera pack, with the project's changes to it, on each language that has an output folder.

use super::{Stage, pack_tests};
use crate::base::plan::{Plan, Territory};
use crate::base::{Diagnostics, Result, Source, paths};
use crate::engine::emitter::Emitter;
use crate::engine::tera::{Effects, PARTIAL, Sources, model_view};
use crate::project::{LanguageEntry, Workspace, bundled};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// In the pack, the folder of the templates that run once for each permutation; in the output, of their files.
pub const TESTS: &str = "tests";

/// Templates by their path below `templates/`.
pub struct Pack(pub BTreeMap<String, Arc<Source>>);

impl Pack {
    fn load(workspace: &Workspace) -> Result<Self> {
        let mut templates: BTreeMap<_, _> = bundled::templates().into_iter().collect();
        if let Some(folder) = &workspace.templates {
            for path in workspace
                .inputs
                .list(folder)?
                .iter()
                .filter(|path| path.ends_with(".tera") || path.ends_with(PARTIAL))
            {
                templates.insert(
                    paths::below(folder, path).unwrap_or(path).to_owned(),
                    workspace.inputs.source(path)?,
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

pub fn plan(workspace: &Arc<Workspace>, plan: &Arc<Plan>, stage: Stage) -> Result<()> {
    let entries: Vec<_> = workspace
        .languages
        .iter()
        .filter_map(|entry| Some((entry, entry.out.as_deref()?)))
        .collect();
    if entries.is_empty() {
        return Ok(());
    }
    let pack = Pack::load(workspace)?;
    let results = entries.par_iter().map(|&(entry, out)| match stage {
        Stage::Tests => pack_tests::plan(workspace, plan, &pack, entry, out),
        _ => plan_sources(workspace, plan, &pack, entry, out),
    });
    Diagnostics::gather(results.collect::<Vec<_>>()).map(drop)
}

fn plan_sources(
    workspace: &Arc<Workspace>,
    plan: &Arc<Plan>,
    pack: &Pack,
    entry: &LanguageEntry,
    out: &str,
) -> Result<()> {
    let view = model_view::language(workspace.load(entry)?);
    let mut context = tera::Context::new();
    for (key, value) in view.into_map().unwrap_or_default() {
        context.insert_value(key.to_string(), value);
    }

    let own = pack.0.keys().filter(|name| paths::below(TESTS, name).is_none());
    let templates: Vec<_> =
        own.filter_map(|name| Some((name, name.strip_suffix(".tera")?))).collect();
    let results = templates.par_iter().map(|&(name, path)| {
        let emitter = Emitter::new(workspace, plan, name, &paths::child(out, paths::parent(path)));
        Effects::run(workspace, emitter, pack.with_partials(name), &context, paths::file_name(path))
    });
    Diagnostics::gather(results.collect::<Vec<_>>())?;

    // The output folder may hold other projects' output too, made from templates of the same names.
    let writes_freely = |name: &&String| {
        pack.with_partials(name).iter().any(|(_, source)| source.text.contains("write_file"))
    };
    let free_writers: Vec<String> =
        templates.iter().map(|&(name, _)| name).filter(writes_freely).cloned().collect();
    let (folder, tests) = (out.to_owned(), paths::child(out, TESTS));
    plan.claim(Territory {
        folder: folder.clone(),
        may_hold: Box::new(move |path| paths::below(&tests, path).is_none()),
        owns: Box::new(move |path, template| {
            paths::below(&folder, path) == template.strip_suffix(".tera")
                || free_writers.iter().any(|name| name == template)
        }),
    });
    Ok(())
}

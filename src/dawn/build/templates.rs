//! Finding the BUILD templates, and running each in its engine for every folder.

use super::go::{self, GraphHost};
use super::tera_view::View;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result, Source, parallel, paths};
use crate::dawn::build_rules::BuildRules;
use crate::dawn::functions::Engine;
use crate::dawn::graph::Graph;
use crate::dawn::graph::ids::{FolderId, Id};
use crate::render::tera;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

pub struct Template {
    pub source: Arc<Source>,
    /// The name of the file that it writes in each folder.
    pub writes: String,
    /// `None` for a Go template.
    tera: Option<tera::Templates>,
}

impl Template {
    pub fn find(inputs: &Inputs, rules: &BuildRules) -> Result<Vec<Self>> {
        let listing = inputs.list(&rules.templates)?;
        let paths = listing.iter().filter(|path| paths::parent(path) == rules.templates);
        let partials: Vec<&String> =
            paths.clone().filter(|path| path.ends_with(tera::PARTIAL)).collect();
        let templates = Diagnostics::gather(paths.filter_map(|path| {
            let writes =
                paths::output_of(paths::file_name(path)).filter(|name| !name.is_empty())?;
            Some(Self::load(inputs, path, writes, &partials))
        }))?;

        let mut errors = Diagnostics::default();
        if templates.is_empty() {
            let error = Diagnostic::error(format!("`{}` has no BUILD templates", rules.templates));
            errors.push(error.help(
                "add a `BUILD.*.tmpl` or `BUILD.*.tera`, or set `build.templates` in defgen.toml",
            ));
        }
        for (position, later) in templates.iter().enumerate() {
            if let Some(first) =
                templates[..position].iter().find(|first| first.writes == later.writes)
            {
                let (one, other) = (&first.source.path, &later.source.path);
                errors.push(Diagnostic::error(format!(
                    "`{}` is written by both `{one}` and `{other}`",
                    later.writes
                )));
            }
        }
        errors.or(templates)
    }

    fn load(inputs: &Inputs, path: &String, writes: &str, partials: &[&String]) -> Result<Self> {
        let source = inputs.source(path)?;
        let load_tera = || {
            let named =
                |path: &&String| Ok((paths::file_name(path).to_owned(), inputs.source(path)?));
            tera::Templates::load(
                Diagnostics::gather([path].iter().chain(partials).map(named))?,
                View::names,
            )
        };
        let tera = path.ends_with(".tera").then(load_tera).transpose()?;
        Ok(Self { source, writes: writes.to_owned(), tera })
    }
}

pub struct Renderer<'a> {
    host: GraphHost<'a>,
    go: Engine<'a, go::Function, go::Member>,
    /// Made only if a Tera template asks.
    view: OnceLock<View>,
}

impl<'a> Renderer<'a> {
    pub fn new(inputs: &'a Inputs, rules: &'a BuildRules, graph: &'a Graph) -> Self {
        Self {
            host: GraphHost { graph, rules, root: inputs.root() },
            go: Engine::new(inputs),
            view: OnceLock::new(),
        }
    }

    /// The text for each of `folders`, or the error in the first that fails. Those after it are
    /// not tried: they would mostly repeat it, and an endless loop takes long to find.
    pub fn render(&self, template: &Template, folders: &[FolderId]) -> Result<Vec<String>> {
        let first_failure = AtomicUsize::new(usize::MAX);
        let attempt = |&folder: &FolderId| {
            (folder.position() < first_failure.load(Ordering::Relaxed)).then(|| {
                self.render_one(template, folder).inspect_err(|_| {
                    first_failure.fetch_min(folder.position(), Ordering::Relaxed);
                })
            })
        };
        // The first alone, so that the template is parsed once rather than on every thread.
        let mut results = Vec::from_iter(folders.first().and_then(attempt));
        results.extend(parallel::map(folders.iter().skip(1), attempt).into_iter().flatten());
        results.into_iter().collect()
    }

    fn render_one(&self, template: &Template, folder: FolderId) -> Result<String> {
        let GraphHost { graph, rules, .. } = self.host;
        let text = match &template.tera {
            Some(tera) => {
                let view = self.view.get_or_init(|| View::new(graph, rules));
                tera.render(paths::file_name(&template.source.path), &view.context(folder))
            }
            None => {
                self.go.run(&template.source, &mut { self.host }, go::Object::Folder(folder).into())
            }
        };
        text.map_err(|errors| {
            let note =
                format!("in the folder `{}`", rules.in_sources(&graph.layout.folders[folder].path));
            Diagnostics(errors.0.into_iter().map(|error| error.note(&note)).collect())
        })
    }
}

//! The `build` stage: BUILD files from the include graph.

mod audit;
mod bazel;
mod dot;
mod existing;
mod gn;
mod gn_lists;
mod go;
mod lists;
mod templates;
mod tera_view;

use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result, Span, names, parallel, paths};
use crate::dawn::build_rules::{BuildRules, BuildSetup, Switch};
use crate::dawn::graph::Graph;
use crate::dawn::graph::ids::FolderId;
use crate::output::header::HeaderFormat;
use crate::output::plan::{Output, Plan, Remark};
use existing::Existing;
use gn::Gn;
use lists::Listed;
use templates::{Renderer, Template};

/// Adds the BUILD files and source lists to `plan`; with `dot`, the dependency graphs too.
pub fn plan(
    inputs: &Inputs,
    plan: &Plan,
    header: &HeaderFormat,
    setup: &BuildSetup,
    dot: bool,
) -> Result<()> {
    let rules = &BuildRules::new(inputs, setup)?;
    // Listed before the threads part, so that they do not both walk it.
    inputs.list(&rules.sources)?;
    let find_files = || -> Result<_> {
        let templates = Template::find(inputs, rules)?;
        let names = templates.iter().map(|template| template.writes.clone()).collect();
        Ok((templates, Existing::new(inputs, rules, names)?))
    };
    let (graph, files) = parallel::join(|| Graph::new(inputs, rules), find_files);
    let mut errors = Diagnostics::default();
    let (Some(graph), Some((templates, existing))) = (errors.absorb(graph), errors.absorb(files))
    else {
        return errors.or(());
    };

    let listed = Listed::new(inputs, rules, &graph)?;
    errors.absorb(audit::settings(inputs, rules, &graph));
    errors.absorb(audit::paths(rules, &graph, &listed));
    if templates.iter().any(|template| template.writes.ends_with(".cmake")) {
        errors.absorb(audit::cmake_names(&graph));
    }
    if !errors.0.is_empty() {
        return errors.or(());
    }

    let stage = Stage { inputs, plan, header, rules, graph: &graph, runs_gn: setup.runs_gn };
    let renderer = Renderer::new(inputs, rules, &graph);
    let written =
        parallel::map(&templates, |template| stage.add_build_files(template, &renderer, &existing));
    errors.absorb(Diagnostics::gather(written));
    errors.absorb(stage.add_lists(&listed));
    if dot {
        errors.absorb(stage.add_dot_files());
    }
    remark_on_idle_keys(plan, &graph.idle_keys);
    plan.claim(existing.territory(rules));
    errors.or(())
}

struct Stage<'a> {
    inputs: &'a Inputs,
    plan: &'a Plan,
    header: &'a HeaderFormat,
    rules: &'a BuildRules,
    graph: &'a Graph,
    runs_gn: bool,
}

impl Stage<'_> {
    fn add_build_files(
        &self,
        template: &Template,
        renderer: &Renderer,
        existing: &Existing,
    ) -> Result<()> {
        let paths = self
            .graph
            .layout
            .folders
            .iter()
            .map(|folder| self.rules.in_sources(&paths::child(&folder.path, &template.writes)));
        let is_wanted = |(_, path): &(FolderId, String)| {
            self.plan.wants(path) && !existing.is_hand_written(path)
        };
        let (folders, paths): (Vec<_>, Vec<_>) =
            self.graph.layout.folders.ids().zip(paths).filter(is_wanted).unzip();
        if folders.is_empty() {
            return Ok(());
        }
        let find_gn = || Gn::find(self.inputs.root(), self.rules.is_on(Switch::TidyGnLists));
        let gn = (self.runs_gn && gn::applies_to(&template.writes)).then(find_gn).transpose()?;
        let header = self.header.header(&template.source.path, "#", "");
        let bodies = renderer.render(template, &folders)?;
        let output = |(path, body)| Output { path, header: header.clone(), body, subject: None };
        let mut outputs: Vec<Output> = paths.into_iter().zip(bodies).map(output).collect();
        if let Some(gn) = gn {
            gn.format(&mut outputs)?;
        }
        outputs.into_iter().try_for_each(|output| self.add(output))
    }

    fn add_lists(&self, listed: &Listed) -> Result<()> {
        let mut lists =
            self.rules.lists.iter().filter_map(|(path, text)| Some((path, text.as_ref()?)));
        lists
            .try_for_each(|(path, text)| self.add_untemplated(path.clone(), "#", listed.fill(text)))
    }

    fn add_dot_files(&self) -> Result<()> {
        self.rules.each_kind().try_for_each(|(kind, name, _)| {
            let path = Plan::locate(&self.rules.sources, &format!("{name}.dot"))
                .map_err(Diagnostic::error)?;
            self.add_untemplated(path, "//", dot::render(self.graph, kind, name))
        })
    }

    fn add_untemplated(&self, path: String, comment: &str, body: String) -> Result<()> {
        self.add(Output {
            path,
            header: self.header.header("", comment, "\n"),
            body,
            subject: None,
        })
    }

    fn add(&self, output: Output) -> Result<()> {
        Ok(self.plan.add(output).map_err(Diagnostic::error)?)
    }
}

fn remark_on_idle_keys(plan: &Plan, keys: &[Span]) {
    if !keys.is_empty() {
        plan.remark(Remark {
            summary: format!(
                "ignored {} in the build configuration",
                names::count(keys.len(), "unknown key")
            ),
            // Dawn's own files have some.
            is_minor: true,
            details: keys
                .iter()
                .map(|key| format!("{key}: {} has no effect here", key.text()))
                .collect(),
        });
    }
}

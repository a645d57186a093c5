//! Runs Tera templates. `docs/templates.md` lists what they see.

mod check;
pub mod escape;
mod explain;
mod filters;
mod functions;
mod limits;
mod reach;
mod tags;

pub use check::Names;
pub use filters::snake_case;
pub use functions::Effects;
pub use reach::{mentions, reachable};

use crate::base::{Diagnostic, Diagnostics, Result, Source};
use crate::gotemplate::refuse_conflict;
use check::{Files, Signature};
use explain::explain;
use limits::{Probed, meter};
use std::sync::{Arc, OnceLock};
use tera::{Context, ErrorKind, Kwargs, State, Tera, TeraResult, Value};

/// The ending of a template that is only included by others.
pub const PARTIAL: &str = ".tera.inc";

/// Templates by the names that `include` uses. The first is the one that runs.
pub type Sources = Vec<(String, Arc<Source>)>;

/// A template and its partials, parsed and ready on any thread.
pub struct Templates {
    tera: Tera,
    sources: Sources,
    probed: Vec<(String, Probed)>,
    /// The first refusal at a limit. Later runs get it at once, since each would take as long to reach it.
    runaway: OnceLock<Diagnostic>,
}

/// Why a template gave no text.
pub enum Halt {
    /// It called `leave_out`, for this reason.
    LeftOut(String),
    Failed(Diagnostics),
}

const LEAVE_OUT: Signature = ("leave_out", &["why"]);
const LEFT_OUT: &str = "`leave_out` works only in the template of a test: ";

impl Templates {
    /// `names` is asked only if the project has written one of the templates.
    pub fn load(sources: Sources, names: impl FnOnce() -> Names) -> Result<Self> {
        let templates = Self::parse(sources, Tera::new(), &[])?;
        templates.check_names(names).map(|()| templates)
    }

    /// `tera` has `functions` besides those of every template.
    fn parse(all: Sources, mut tera: Tera, functions: &[Signature]) -> Result<Self> {
        let own = all.iter().filter(|(_, source)| !source.is_built_in());
        Diagnostics::gather(own.map(|(_, source)| refuse_conflict(source)))?;
        let partials: Vec<String> = all.iter().skip(1).map(|(name, _)| name.clone()).collect();
        let sources = reachable(all);

        tera.autoescape_on(Vec::<&str>::new());
        filters::register(&mut tera);
        meter::register(&mut tera);
        tera.register_function(LEAVE_OUT.0, |arguments: Kwargs, _: &State| -> TeraResult<Value> {
            Err(tera::Error::message([LEFT_OUT, arguments.must_get("why")?].concat()))
        });
        let mut add = |probe: fn(&str, &Arc<Source>) -> Probed| {
            let probed: Vec<_> =
                sources.iter().map(|(name, source)| (name.clone(), probe(name, source))).collect();
            let added = tera.add_raw_templates(probed.iter().map(|(name, it)| (name, it.text())));
            added.map_err(|error| (is_syntax(&error), explain(&error, &probed))).map(|()| probed)
        };
        let added = add(|name, source| match source.is_built_in() {
            true => Probed::unchanged(source),
            false => Probed::new(source, name.ends_with(PARTIAL)),
        });
        if let Err((true, error)) = added {
            // The message is clearer for the text as it was written.
            let plain = add(|_, source| Probed::unchanged(source));
            return Err(plain.err().map_or(error, |(_, error)| error).into());
        }
        if has_own(&sources) {
            let functions = [functions, &[LEAVE_OUT]].concat();
            Files::read(&sources).unknown_calls(&functions, &partials).or(())?;
        }
        let probed = added.map_err(|(_, error)| error)?;
        Ok(Self { tera, sources, probed, runaway: OnceLock::new() })
    }

    fn check_names(&self, names: impl FnOnce() -> Names) -> Result<()> {
        if !has_own(&self.sources) {
            return Ok(());
        }
        Files::read(&self.sources).unknown_names(&names()).or(())
    }

    pub fn render(&self, name: &str, context: &Context) -> Result<String> {
        self.run(name, context, meter::STEPS).map_err(|error| self.failure(&error).into())
    }

    /// As `render`, for the test of `call`. Its template may call `leave_out`.
    pub fn render_test(&self, name: &str, context: &Context, call: &str) -> Result<String, Halt> {
        self.run(name, context, meter::STEPS_OF_A_TEST).map_err(|error| match error.kind() {
            ErrorKind::RenderingError(report) if report.message().starts_with(LEFT_OUT) => {
                Halt::LeftOut(report.message()[LEFT_OUT.len()..].to_owned())
            }
            _ => {
                let mut failure = self.failure(&error);
                // A refusal at a limit may be another test's.
                if !meter::is_refusal(&failure.message) {
                    failure.notes.push(format!("in the test of `{call}`"));
                }
                Halt::Failed(failure.into())
            }
        })
    }

    fn run(&self, name: &str, context: &Context, steps: usize) -> TeraResult<String> {
        if self.runaway.get().is_some() {
            return Err(tera::Error::message(""));
        }
        meter::run(steps, |output| self.tera.render_to(name, context, output))
    }

    fn failure(&self, error: &tera::Error) -> Diagnostic {
        let mut explained =
            self.runaway.get().cloned().unwrap_or_else(|| explain(error, &self.probed));
        if explained.message.starts_with("maximum render recursion depth") {
            explained.message = "components are nested deeper than the limit of 20 levels".into();
            explained.place = Files::read(&self.sources).recursion().or(explained.place);
        }
        if meter::is_refusal(&explained.message) {
            return self.runaway.get_or_init(|| explained).clone();
        }
        explained
    }
}

fn has_own(sources: &Sources) -> bool {
    sources.iter().any(|(_, source)| !source.is_built_in())
}

fn is_syntax(error: &tera::Error) -> bool {
    matches!(error.kind(), ErrorKind::SyntaxError(_))
}

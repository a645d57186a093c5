//! Runs Tera templates. `docs/templates.md` lists what they see.

pub mod escape;
mod filters;
mod functions;
mod reach;

pub use filters::snake_case;
pub use functions::Effects;
pub use reach::{mentions, reachable};

use crate::base::{Diagnostic, Diagnostics, Result, Source, limits};
use std::io;
use std::sync::Arc;
use tera::{Context, ErrorKind, Kwargs, State, Tera, Value};

/// The ending of a template that is only included by others.
pub const PARTIAL: &str = ".tera.inc";

/// Templates by the names that `include` uses.
pub type Sources = Vec<(String, Arc<Source>)>;

/// Templates that are parsed and ready, on any thread.
pub struct Templates {
    tera: Tera,
    sources: Sources,
}

/// Why a template gave no text.
pub enum Halt {
    /// It called `leave_out`, for this reason.
    LeftOut(String),
    Failed(Diagnostics),
}

const LEFT_OUT: &str = "`leave_out` works only in the template of a test: ";

impl Templates {
    /// `register` adds functions to those that every template has.
    pub fn load(sources: Sources, register: impl FnOnce(&mut Tera)) -> Result<Self> {
        let (sources, mut tera) = (reachable(sources), Tera::new());
        tera.autoescape_on(Vec::<&str>::new());
        filters::register(&mut tera);
        tera.register_function(
            "leave_out",
            |arguments: Kwargs, _: &State| -> tera::TeraResult<Value> {
                Err(tera::Error::message(format!(
                    "{LEFT_OUT}{}",
                    arguments.must_get::<&str>("why")?
                )))
            },
        );
        register(&mut tera);
        match tera.add_raw_templates(sources.iter().map(|(name, source)| (name, &source.text))) {
            Ok(()) => Ok(Self { tera, sources }),
            Err(error) => Err(explain(&error, &sources, &sources[0].0)),
        }
    }

    pub fn render(&self, name: &str, context: &Context) -> Result<String> {
        self.run(name, context).map_err(|error| explain(&error, &self.sources, name))
    }

    /// As `render`, for a template that may call `leave_out`.
    pub fn render_test(&self, name: &str, context: &Context) -> Result<String, Halt> {
        self.run(name, context).map_err(|error| match error.kind() {
            ErrorKind::RenderingError(report) if report.message().starts_with(LEFT_OUT) => {
                Halt::LeftOut(report.message()[LEFT_OUT.len()..].to_owned())
            }
            _ => Halt::Failed(explain(&error, &self.sources, name)),
        })
    }

    fn run(&self, name: &str, context: &Context) -> tera::TeraResult<String> {
        let mut output = Bounded(Vec::with_capacity(1024));
        self.tera.render_to(name, context, &mut output)?;
        Ok(String::from_utf8(output.0)?)
    }
}

struct Bounded(Vec<u8>);

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > limits::FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn explain(error: &tera::Error, sources: &Sources, running: &str) -> Diagnostics {
    let source =
        |name: &str| sources.iter().find(|(known, _)| known == name).map(|(_, source)| source);
    let path = source(running).map_or(running, |source| &source.path);
    let message = match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            let place =
                source(report.filename()).map(|source| source.span(report.span().range.clone()));
            let (message, detail) =
                report.message().split_once(". Available").unwrap_or((report.message(), ""));
            let message = match &place {
                Some(place) if message.ends_with("variable that is undefined") => {
                    format!("`{}` is not defined", place.text())
                }
                _ => message.to_owned(),
            };
            let mut error = Diagnostic { place, ..Diagnostic::error(&message) };
            if let Some((_, known)) = detail.split_once(": ") {
                let word = message.split('`').nth(1).unwrap_or_default();
                let word = word.rsplit('.').next().unwrap_or(word);
                error = error.note(format!("there are: {known}")).suggest(word, known.split(", "));
            }
            return error.into();
        }
        // Tera hands over unknown filters and functions only as finished reports.
        ErrorKind::Msg(reports) if reports.starts_with("error: ") => {
            return Diagnostics(
                reports
                    .split("error: ")
                    .skip(1)
                    .map(|report| from_report(report, &source))
                    .collect(),
            );
        }
        ErrorKind::Io(io::ErrorKind::FileTooLarge) => {
            format!("it writes more than the limit of {} MiB", limits::FILE_BYTES >> 20)
        }
        other => other.to_string(),
    };
    let place = source(running).map(|source| source.span(0..0));
    Diagnostic { place, ..Diagnostic::error(format!("cannot run `{path}`: {message}")) }.into()
}

/// Reads `message\n --> name:line:column\n…`.
fn from_report<'a>(report: &str, source: &impl Fn(&str) -> Option<&'a Arc<Source>>) -> Diagnostic {
    let mut lines = report.lines();
    let error = Diagnostic::error(lines.next().unwrap_or_default());
    let place = || {
        let mut parts = lines.next()?.trim().strip_prefix("--> ")?.rsplitn(3, ':');
        let (column, line): (usize, usize) =
            (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let source = source(parts.next()?)?;
        let line_start: usize =
            source.text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        let at =
            line_start + source.text[line_start..].char_indices().nth(column.checked_sub(1)?)?.0;
        Some(source.span(at..at + 1))
    };
    Diagnostic { place: { place }(), ..error }
}

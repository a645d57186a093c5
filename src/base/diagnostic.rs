//! Errors and warnings as data. Only the command line decides how they look.

use super::{Span, names};
use std::fmt;

pub type Result<T, E = Diagnostics> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One mistake or finding.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The stable name of the lint rule that found it.
    pub rule: Option<&'static str>,
    /// One line that names the offending word.
    pub message: String,
    pub place: Option<Span>,
    /// Further places, each with what it shows.
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The word that was probably meant.
    pub replacement: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            rule: None,
            message: message.into(),
            place: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            replacement: None,
        }
    }

    pub fn warning(rule: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, rule: Some(rule), ..Self::error(message) }
    }

    pub fn at(mut self, place: &Span) -> Self {
        self.place = Some(place.clone());
        self
    }

    pub fn also(mut self, place: &Span, label: impl Into<String>) -> Self {
        self.related.push((place.clone(), label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds "did you mean" if one of `known` is close to `word`.
    pub fn suggest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match names::closest(word, known) {
            Some(name) => Self {
                replacement: Some(name.to_owned()),
                ..self.help(format!("did you mean `{name}`?"))
            },
            None => self,
        }
    }

    /// Sorts by source order, with an imported file standing where its `import` does.
    fn position(&self) -> Option<(String, Vec<usize>)> {
        let place = self.place.as_ref()?;
        let mut chain: Vec<&Span> = std::iter::once(place).chain(place.import_chain()).collect();
        chain.reverse();
        Some((chain[0].source().path.clone(), chain.iter().map(|at| at.range().start).collect()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}: {}", self.severity.name(), self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

/// Everything that was wrong in one run. It prints one line for each mistake.
#[derive(Clone, Default)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    /// The mistakes, in source order.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// Keeps the errors of `result`, so that the caller can go on to find more.
    pub(crate) fn absorb<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|errors| self.0.extend(errors.into().0)).ok()
    }

    /// `value`, unless something was reported.
    pub(crate) fn or<T>(self, value: T) -> Result<T> {
        if self.0.is_empty() { Ok(value) } else { Err(self.sorted()) }
    }

    /// All the values, or all the errors.
    pub(crate) fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let mut errors = Self::default();
        let values = results.into_iter().filter_map(|result| errors.absorb(result)).collect();
        errors.or(values)
    }

    /// In source order, each once: many templates may meet the same broken file.
    pub(crate) fn sorted(mut self) -> Self {
        let mut seen = super::HashSet::default();
        self.0.sort_by_cached_key(Diagnostic::position);
        self.0.retain(|each| {
            let place = each.place.as_ref().map(|at| (at.source().path.clone(), at.range()));
            seen.insert((place, each.message.clone()))
        });
        self
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}

/// A `main` that returns an error prints this form.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostics {}

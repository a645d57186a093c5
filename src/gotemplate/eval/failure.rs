//! Turns a fault into a diagnostic with its place and its chain of calls.

use crate::base::{Diagnostic, Diagnostics, Span, names};

pub type Evaluated<T> = Result<T, Box<Failure>>;

pub enum Failure {
    Here {
        error: Box<Diagnostic>,
        /// The innermost first.
        callers: Vec<(Span, String)>,
    },
    Elsewhere(Diagnostics),
}

impl From<Diagnostic> for Box<Failure> {
    fn from(error: Diagnostic) -> Self {
        Box::new(Failure::Here { error: Box::new(error), callers: Vec::new() })
    }
}

impl Failure {
    pub fn called_at(mut self: Box<Self>, place: Span, label: String) -> Box<Self> {
        if let Self::Here { callers, .. } = &mut *self {
            callers.push((place, label));
        }
        self
    }

    pub fn into_diagnostics(self) -> Diagnostics {
        const INNERMOST: usize = 4;
        const OUTERMOST: usize = 2;
        let (mut error, mut callers) = match self {
            Self::Here { error, callers } => (*error, callers),
            Self::Elsewhere(errors) => return errors,
        };
        let calls = callers.len();
        callers.dedup_by_key(|(place, _)| (place.source().path.clone(), place.range()));
        if callers.len() > INNERMOST + OUTERMOST {
            callers.drain(INNERMOST..callers.len() - OUTERMOST);
        }
        if callers.len() < calls {
            let left_out = names::count(calls - callers.len(), "more call");
            error = error.note(format!("the chain has {left_out}"));
        }
        error.related.extend(callers);
        error.into()
    }
}

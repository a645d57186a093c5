//! Finds the names in a project's templates that mean nothing. Tera takes most of them for "undefined"
//! without a word, and never looks at a branch that is not taken.

mod calls;
mod kinds;
mod known;
mod outline;
mod paths;

pub use calls::Signature;
pub use known::Names;

use super::Sources;
use crate::base::{Diagnostic, Source};
use outline::{Outline, Word};
use std::sync::Arc;

pub const IF_OPTIONAL: &str =
    "if it may be absent, test it with `is defined` or give it a `default`";

/// A template and its partials.
pub struct Files<'a>(Vec<File<'a>>);

struct File<'a> {
    name: &'a str,
    source: &'a Arc<Source>,
    outline: Outline<'a>,
}

impl<'a> Files<'a> {
    /// Tera must have found no syntax error in `sources`.
    pub fn read(sources: &'a Sources) -> Self {
        let file = |(name, source): &'a (String, Arc<Source>)| File {
            name,
            source,
            outline: Outline::of(&source.text),
        };
        Self(sources.iter().map(file).collect())
    }

    /// The project's files, with their positions. The built-in ones serve every language, and so use
    /// properties that this one may lack.
    fn own(&self) -> impl Iterator<Item = (usize, &File<'a>)> {
        self.0.iter().enumerate().filter(|(_, file)| !file.source.is_built_in())
    }

    /// One list of every outline.
    fn all<'s, T: 's>(
        &'s self,
        list: impl Fn(&'s Outline<'a>) -> &'s Vec<T>,
    ) -> impl Iterator<Item = &'s T> {
        self.0.iter().flat_map(move |file| list(&file.outline))
    }
}

impl File<'_> {
    fn refuse(&self, word: &Word, message: String) -> Diagnostic {
        Diagnostic::error(message).at(&self.source.span(word.range.clone()))
    }
}

/// Suggests the closest of `known`, or else lists them.
pub fn advise<'a>(
    error: Diagnostic,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let known: std::collections::BTreeSet<&str> = known.into_iter().collect();
    let error = error.suggest(word, known.iter().copied());
    if error.help.is_some() || known.is_empty() {
        return error;
    }
    error.note(format!("there are: {}", Vec::from_iter(known).join(", ")))
}

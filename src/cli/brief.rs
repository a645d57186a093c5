//! The short forms in which `diff` and `explain` show lists and places.

use crate::base::Span;
use indexmap::IndexSet;

/// `a, b, c and 9 more`, without repeats. `verbose` lists all.
pub fn list<'a>(names: impl IntoIterator<Item = &'a str>, most: usize, verbose: bool) -> String {
    let names: IndexSet<_> = names.into_iter().collect();
    // `and 1 more` is no shorter than the name.
    let shown = if verbose || names.len() <= most + 1 { names.len() } else { most };
    let listed = Vec::from_iter(names.iter().take(shown).copied()).join(", ");
    match names.len() - shown {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

pub fn file_and_line(at: &Span) -> String {
    format!("{}:{}", at.source().path, at.line_column().0)
}

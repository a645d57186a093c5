//! A warning of a lint rule, with what it takes to allow it.

use super::{Diagnostic, Span};

pub struct Finding {
    pub warning: Diagnostic,
    /// What `rule:name` in `defgen.toml` is matched against.
    pub name: String,
    /// The declaration that a comment must stand at to allow the finding.
    pub scope: Span,
}

impl Finding {
    pub fn new(warning: Diagnostic, name: &str, scope: &Span) -> Self {
        Self { warning, name: name.to_owned(), scope: scope.clone() }
    }
}

/// Declares a constant for each rule, and `RULES`. Users write these names, so none may change.
macro_rules! rules {
    ($($constant:ident = $name:literal,)*) => {
        $(pub const $constant: &str = $name;)*
        pub const RULES: &[&str] = &[$($name),*];
    };
}
pub(crate) use rules;

/// `` `a`, `b` ``.
pub fn quoted(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

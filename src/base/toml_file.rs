//! Reading a TOML file into a type, with errors that show the place.

use crate::base::{Diagnostic, Result, Source, Span};
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    toml::from_str(&source.text).map_err(|error| {
        explain(error.message(), &source.span(error.span().unwrap_or(0..0))).into()
    })
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" and adds a suggestion.
pub fn explain(message: &str, place: &Span) -> Diagnostic {
    let unknown = message.starts_with("unknown field") || message.starts_with("unknown variant");
    let Some((head, expected)) = message.split_once(", expected ").filter(|_| unknown) else {
        return Diagnostic::error(message.replace("missing field", "missing key")).at(place);
    };
    let word = head.split('`').nth(1).unwrap_or_default();
    let head = head.replacen("field", "key", 1).replacen("variant", "value", 1);
    let error = Diagnostic::error(head).at(place).note(format!("expected {expected}"));
    error.suggest(word, expected.split('`').skip(1).step_by(2))
}

//! The `[conformance]` table of a rules file. `docs/conformance.md` is its reference.

use super::{Exclusion, Pattern, Rules};
use crate::base::{Diagnostic, Diagnostics, Source, Span};
use indexmap::IndexMap;
use serde::Deserialize;
use std::sync::Arc;
use toml::Spanned;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conformance {
    /// Whether the language refuses every call that the definitions do not declare.
    pub complete: Option<bool>,
    /// A file in `templates/tests/`.
    pub template: Option<String>,
    /// What the name of a test ends with, after a dot.
    pub extension: Option<String>,
    pub comment: Option<String>,
    /// Sets of types that are mistaken for each other. The types in none of them are one more set.
    pub alike: Option<Vec<Pattern>>,
    /// How many mistakes of each kind are tried on each parameter.
    pub samples: Option<usize>,
    /// Calls that cannot be written, or that would fail for another reason than their overload.
    pub skip: IndexMap<String, Exclusion>,
    /// The topmost layer's table.
    #[serde(skip)]
    pub at: Option<Span>,
}

impl Rules {
    /// Merges key by key, and `skip` rule by rule.
    pub(super) fn overlay_conformance(
        &mut self,
        upper: Option<Spanned<Conformance>>,
        source: &Arc<Source>,
        errors: &mut Diagnostics,
    ) {
        let Some(upper) = upper else { return };
        let (at, upper) = (source.span(upper.span()), upper.into_inner());
        let skipped = upper.skip.values().flat_map(|rule| rule.when.patterns());
        for pattern in upper.alike.iter().flatten().chain(skipped) {
            errors.absorb(pattern.check_classes(self, &at));
        }
        if upper.samples == Some(0) {
            errors.push(Diagnostic::error("`samples` must be at least 1").at(&at));
        }
        let is_plain = |c: char| c.is_alphanumeric() || "._-+".contains(c);
        if let Some(extension) = &upper.extension
            && (!extension.chars().all(is_plain) || extension.split('.').any(str::is_empty))
        {
            let error = Diagnostic::error(format!("{extension:?} is not a file's extension"));
            errors.push(error.at(&at).help("write it without the first dot, as in \"wgsl\""));
        }

        let lower = std::mem::take(&mut self.conformance);
        self.conformance = Conformance {
            complete: upper.complete.or(lower.complete),
            template: upper.template.or(lower.template),
            extension: upper.extension.or(lower.extension),
            comment: upper.comment.or(lower.comment),
            alike: upper.alike.or(lower.alike),
            samples: upper.samples.or(lower.samples),
            skip: lower.skip.into_iter().chain(upper.skip).collect(),
            at: Some(at),
        };
    }
}

//! The lint rules that exist only for Dawn: edits that generate without complaint, and then fail in
//! Dawn's build or its tests. `defs/dawn/lint.toml` says where to look. A check whose landmark is
//! absent, as in another era, is skipped.

mod cases;
mod checklist;
mod enums;
mod expectations;
mod indices;
mod knowledge;
mod lists;
mod needs;
mod syntax;
mod tokens;
mod words;

pub use cases::Search;
pub use checklist::merge;
pub use expectations::missing_expectations;
pub use syntax::skipped_templates;

use crate::base::finding::{Finding, rules};
use crate::base::inputs::Inputs;
use crate::base::{Result, Span};
use crate::dawn::{buildtools, checkout::Checkout};
use crate::derive::Language;
use std::path::Path;

rules! {
    MISSING_CASE = "missing-case",
    LEFTOVER_CASE = "leftover-case",
    MISSING_SIDE_EFFECTS = "missing-side-effects",
    MISSING_TYPE_FUNCTIONS = "missing-type-functions",
    UNKNOWN_PARAMETER_USAGE = "unknown-parameter-usage",
    UNKNOWN_CONST_FUNCTION = "unknown-const-function",
    INDEX_OVERFLOW = "index-overflow",
    DAWN_SYNTAX = "dawn-syntax",
    MISSING_EXPECTATIONS = "missing-expectations",
}

/// Lint needs no formatter. gn still runs where there is one, since it refuses a broken BUILD.gn;
/// clang-format refuses nothing.
pub fn spare_formatters(checkout: &mut Checkout, root: &Path) {
    checkout.formatter = None;
    if buildtools::find(root, "gn").is_err() {
        checkout.without_formatters();
    }
}

/// The files of a checkout at one moment, and the languages that Tint is built from.
pub struct Tint<'a> {
    pub inputs: &'a Inputs,
    pub languages: Vec<&'a Language>,
}

impl Tint<'_> {
    /// What the declarations in `focus` need from a few known files.
    pub fn declarations(&self, focus: &[&Language]) -> Result<Vec<Finding>> {
        if focus.is_empty() {
            return Ok(Vec::new());
        }
        let mut findings = needs::check(self, focus)?;
        findings.extend(indices::check(self, focus)?);
        findings.extend(syntax::check(self.inputs, focus)?);
        Ok(findings)
    }

    /// The lists in hand-written code that disagree with the enums of `focus`, and did not `before`.
    pub fn cases(
        &self,
        focus: &[&Language],
        search: Search,
        before: Option<&Tint>,
    ) -> Result<Vec<Finding>> {
        cases::check(self, focus, search, before)
    }

    /// The first place of `landmark` in a file, if there is such a file.
    fn find(&self, file: &str, landmark: &str) -> Result<Option<Span>> {
        let source = self.inputs.optional(file, None)?;
        Ok(source.and_then(|source| {
            source.text.find(landmark).map(|at| source.span(at..at + landmark.len()))
        }))
    }
}

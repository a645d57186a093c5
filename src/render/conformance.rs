//! Writes the conformance tests.

use super::template_set::TemplateSet;
use crate::base::{Diagnostic, Result};
use crate::derive::Language;
use crate::output::plan::Plan;
use crate::project::{LanguageEntry, Project, Rendering};

pub fn plan(
    _: &Project,
    _: &Plan,
    _: &TemplateSet,
    _: &LanguageEntry,
    _: &Rendering,
) -> Result<()> {
    Err(Diagnostic::error("the output `conformance` is not built yet").into())
}

/// The names in the set of the templates that `plan` runs.
pub fn templates(_: &Language) -> Vec<String> {
    Vec::new()
}

//! Runs Tera templates on a project's languages. It only adds to the plan, and writes nothing.

mod conformance;
mod cpp_names;
pub mod emitter;
pub mod outputs;
mod own_templates;
mod resolver;
pub mod stages;
pub mod template_set;
pub mod tera;
mod tests;

use crate::base::Result;
use crate::project::{LanguageEntry, Project};
use crate::view::{self, Detail};

/// A language as its templates see it.
pub fn view(project: &Project, entry: &LanguageEntry) -> Result<view::Language> {
    view_in(Detail::Whole, project, entry)
}

fn view_in(detail: Detail, project: &Project, entry: &LanguageEntry) -> Result<view::Language> {
    let layout = cpp_names::layout(&entry.name, outputs::is_for_tint(project, entry)?);
    Ok(view::Language::of(project.load(entry)?, layout, detail))
}

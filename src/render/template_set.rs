//! The templates of one language: the built-in ones, with the project's changes to them.

use super::outputs::{Output, path_of};
use crate::base::{Source, paths};
use crate::project::bundled;
use crate::render::tera::{PARTIAL, Sources};
use std::collections::BTreeMap;
use std::sync::Arc;

pub use super::stages::{plan_sources, plan_tests};

/// In the template set, the folder of the templates that run once for each permutation; in the output, of their files.
pub const TESTS: &str = "tests";

/// Templates by their path below `templates/`.
#[derive(Clone, Default)]
pub struct TemplateSet(pub BTreeMap<String, Arc<Source>>);

impl TemplateSet {
    pub fn built_in() -> Self {
        Self(bundled::templates().clone())
    }

    /// A template, and those that it may include.
    pub fn with_partials(&self, name: &str) -> Sources {
        let partials = self.0.iter().filter(|(name, _)| name.ends_with(PARTIAL));
        self.0
            .get_key_value(name)
            .into_iter()
            .chain(partials)
            .map(|(name, source)| (name.clone(), source.clone()))
            .collect()
    }

    /// The templates that run once for a language with these outputs, each with the path that it writes.
    pub fn once_each(&self, outputs: &[Output]) -> Vec<(&str, &str)> {
        let runs = |name: &&String| {
            paths::below(TESTS, name).is_none()
                && Output::of_template(name).is_none_or(|output| outputs.contains(&output))
        };
        let names = self.0.keys().filter(runs);
        names.filter_map(|name| Some((name.as_str(), path_of(name)?))).collect()
    }
}

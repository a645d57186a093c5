//! The names that a template is given.

use crate::project::Project;
use crate::rules::Rules;
use crate::view;
use std::collections::BTreeSet;
use tera::Value;

/// The variables of a template, and every field that any value in them can have. One that is absent
/// from this run's values is optional, and no mistake.
pub struct Names {
    pub(super) variables: Vec<String>,
    pub(super) fields: BTreeSet<String>,
}

impl Names {
    pub fn new(variables: &[&str]) -> Self {
        Self { variables: view::list(variables, |&name| name.to_owned()), fields: BTreeSet::new() }
    }

    /// With the fields of the schema, and of the rules of all the project's languages: one template may serve them all.
    pub fn of(project: &Project, variables: &[&str]) -> Self {
        let rendered = project.settings.languages.iter().filter(|it| it.rendering().is_some());
        let languages = rendered.filter_map(|entry| project.load(entry).ok());
        let names = Self::new(variables).with_fields(view::fields());
        languages.fold(names, |names, language| names.with_rules(&language.rules))
    }

    pub fn with_fields<'a>(mut self, fields: impl IntoIterator<Item = &'a str>) -> Self {
        self.fields.extend(fields.into_iter().map(str::to_owned));
        self
    }

    pub fn with_rules(self, rules: &Rules) -> Self {
        self.with_fields(view::test::fields_of(rules))
            .with_keys(&Value::from_serializable(&rules.vars))
    }

    /// With the keys of every map in `value`.
    pub fn with_keys(self, value: &Value) -> Self {
        let entries = || value.as_map().into_iter().flatten();
        let parts = entries().map(|(_, part)| part).chain(value.as_array().unwrap_or_default());
        let names = self.with_fields(entries().filter_map(|(key, _)| key.as_str()));
        parts.fold(names, Self::with_keys)
    }
}

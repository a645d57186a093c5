//! The names that a template is given.

use crate::project::Project;
use crate::rules::Rules;
use crate::view;
use crate::view::outline::{Field, Struct};
use std::collections::BTreeSet;
use tera::Value;

/// The variables of a template, and every field that any value in them can have. One that is absent
/// from this run's values is optional, and no mistake.
pub struct Names {
    pub(super) variables: Vec<String>,
    pub(super) fields: BTreeSet<String>,
    pub(super) structs: Vec<&'static Struct>,
    /// The Rust types of some variables.
    pub(super) types: Vec<(&'static str, &'static str)>,
}

impl Names {
    pub fn new(variables: &[&str]) -> Self {
        Self {
            variables: view::list(variables, |&name| name.to_owned()),
            fields: BTreeSet::new(),
            structs: Vec::new(),
            types: Vec::new(),
        }
    }

    /// With the fields of the schema, and of the rules of all the project's languages: one template may serve them all.
    pub fn of(project: &Project, variables: &[&str]) -> Self {
        let rendered = project.settings.languages.iter().filter(|it| it.rendering().is_some());
        let languages = rendered.filter_map(|entry| project.load(entry).ok());
        let language = view::structs().filter(|it| it.name == "Language").flat_map(|it| it.fields);
        let types = language.map(|field| (field.name(), field.ty)).chain([("test", "Test")]);
        // A part of a type's display may have `template`.
        let names =
            Self::new(variables).with_schema(view::structs(), types).with_fields(["template"]);
        languages.fold(names, |names, language| names.with_rules(&language.rules))
    }

    /// With the fields of `structs`, and the Rust types of variables.
    pub fn with_schema(
        mut self,
        structs: impl IntoIterator<Item = &'static Struct>,
        types: impl IntoIterator<Item = (&'static str, &'static str)>,
    ) -> Self {
        self.structs.extend(structs);
        self.types.extend(types);
        let fields = Vec::from_iter(self.structs.iter().flat_map(|it| it.fields).map(Field::name));
        self.with_fields(fields)
    }

    fn with_fields<'a>(mut self, fields: impl IntoIterator<Item = &'a str>) -> Self {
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

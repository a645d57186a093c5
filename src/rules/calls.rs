//! The keys that say how calls resolve. `docs/resolver.md` explains them.

use super::{Pattern, Rule, Rules};
use crate::base::{Diagnostic, Diagnostics, Source, names};
use crate::def::Bearer;
use serde::Deserialize;
use std::sync::Arc;
use toml::Spanned;

/// One type, such as `vec<3, T>`, with its names not yet looked up.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Term {
    pub name: String,
    pub arguments: Vec<Term>,
}

impl TryFrom<String> for Term {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        fn lower(pattern: &Pattern) -> Option<Term> {
            let Pattern::Named(glob, arguments) = pattern else { return None };
            let arguments = arguments.iter().map(lower).collect::<Option<_>>()?;
            (!glob.text().contains('*')).then(|| Term { name: glob.text().into(), arguments })
        }
        let term = Pattern::try_from(text.clone()).ok().and_then(|pattern| lower(&pattern));
        term.ok_or_else(|| format!("`{text}` is not one type, such as `vec<3, T>`"))
    }
}

impl Term {
    /// The key of an alias or a family: a name, and different names for its parameters.
    pub fn heading(key: &str) -> Option<(String, Vec<String>)> {
        let Self { name, arguments } = Self::try_from(key.to_owned()).ok()?;
        let plain = arguments.iter().filter(|each| each.arguments.is_empty());
        let distinct: indexmap::IndexSet<_> = plain.map(|each| each.name.clone()).collect();
        let are_names = distinct.iter().chain([&name]).all(|name| names::is_identifier(name));
        (are_names && distinct.len() == arguments.len()).then(|| (name, Vec::from_iter(distinct)))
    }
}

/// `[calls]`, as one file has it.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallsFile {
    compile_time: Option<Vec<Spanned<String>>>,
    exact: Option<Vec<Spanned<String>>>,
}

/// `[calls]`. Each rule's id is a name in the list.
#[derive(Clone, Default)]
pub struct CallRules {
    /// The types whose values exist only at compile time.
    pub compile_time: Vec<Rule<()>>,
    /// The attributes whose parameters take no conversion.
    pub exact: Vec<Rule<()>>,
}

impl CallRules {
    pub(super) fn overlay(&mut self, upper: CallsFile, source: &Arc<Source>) {
        let rule = |name: Spanned<String>| Rule {
            at: source.span(name.span()),
            id: name.into_inner(),
            body: (),
        };
        for (list, names) in
            [(&mut self.compile_time, upper.compile_time), (&mut self.exact, upper.exact)]
        {
            if let Some(names) = names {
                *list = names.into_iter().map(rule).collect();
            }
        }
    }
}

impl Rules {
    /// Finds the mistakes that show without the definitions.
    pub(super) fn check_calls(&self, errors: &mut Diagnostics) {
        let aliases = self.aliases.iter().map(|rule| (&rule.id, &rule.at));
        for (key, at) in aliases.chain(self.families.iter().map(|rule| (&rule.id, &rule.at))) {
            if Term::heading(key).is_none() {
                let message = format!("`{key}` is not a name with parameters, such as `vec3<T>`");
                errors.push(Diagnostic::error(message).at(at));
            }
        }
        let known = || {
            self.vocabulary
                .attributes_of(Bearer::Parameter)
                .skip(Bearer::Parameter.built_in().len())
        };
        for rule in self.calls.exact.iter().filter(|rule| !known().any(|name| name == rule.id)) {
            let message = format!("`[attributes]` declares no `{}` for parameters", rule.id);
            errors.push(Diagnostic::error(message).at(&rule.at).suggest(&rule.id, known()));
        }
    }
}

//! What is particular to one language, as data: which permutations are legal, how types are spelled.
//! The vocabulary is closed, and no type or builtin of any language is named here.

mod calls;
mod conformance;
mod file;
mod format;
mod pattern;
mod select;

pub use calls::{CallRules, CallsFile, Term};
pub use conformance::Conformance;
pub use file::*;
pub use format::Format;
pub use pattern::{Glob, Pattern};
pub use select::{Call, Selector};

use crate::base::{Diagnostic, Diagnostics, Result, Source, Span, names};
use crate::def::{Bearer, Vocabulary};
use indexmap::IndexMap;
use std::sync::Arc;
use toml::Spanned;

/// The rules of one language: one or more files laid over each other.
#[derive(Clone, Default)]
pub struct Rules {
    pub vocabulary: Vocabulary,
    pub table: TableRules,
    pub cpp: Cpp,
    /// Where `cpp.namespace` is set.
    pub namespace_at: Option<Span>,
    pub conformance: Conformance,
    pub tests: Option<Rule<Tests>>,
    pub vars: toml::Table,
    pub classes: Section<Pattern>,
    pub elements: Section<usize>,
    pub wrappers: Section<usize>,
    pub expand: Section<Pattern>,
    pub aliases: Section<Term>,
    pub families: Section<Vec<Term>>,
    /// From each type, the rank of its conversion to each other.
    pub conversions: Section<IndexMap<String, std::num::NonZeroU8>>,
    pub converts_inside: Section<usize>,
    pub calls: CallRules,
    pub numbers: Section<Numbers>,
    pub drop: Section<Exclusion>,
    pub omit: Section<Exclusion>,
    pub stages: Section<StageLimit>,
    pub tags: Section<Tag>,
    pub groups: Section<Group>,
    pub spell: Section<Spelling>,
}

/// The rules of one kind, in the order written.
pub type Section<T> = Vec<Rule<T>>;

#[derive(Clone)]
pub struct Rule<T> {
    pub id: String,
    pub at: Span,
    pub body: T,
}

impl Rules {
    /// Lays `file`, read from `source`, over these rules. A rule replaces the one with its id.
    pub fn overlay(&mut self, file: RulesFile, source: &Arc<Source>) -> Result<()> {
        let mut errors = check_cpp_names(&file, source);
        let mut removals = file.without;
        let mut known = Vec::new();
        macro_rules! overlay {
            ($($section:ident)*) => {$(
                let name = stringify!($section);
                known.extend(self.$section.iter().map(|rule| format!("{name}.{}", rule.id)));
                overlay_section(name, &mut self.$section, file.$section, &mut removals, source);
            )*};
        }
        overlay!(classes elements wrappers expand numbers drop omit stages tags groups spell);
        if let Some(stages) = file.stage_names {
            let distinct: indexmap::IndexSet<_> =
                stages.get_ref().iter().filter(|name| names::is_identifier(name)).collect();
            if !(1..=32).contains(&distinct.len()) || distinct.len() < stages.get_ref().len() {
                errors.push(
                    Diagnostic::error("`stage_names` takes 1 to 32 different identifiers")
                        .at(&source.span(stages.span())),
                );
            }
            self.vocabulary.stages =
                distinct.into_iter().map(|name| name.as_str().into()).collect();
        }
        for (name, rule) in file.attributes {
            let is_taken = Bearer::ALL
                .iter()
                .any(|bearer| bearer.built_in().contains(&name.get_ref().as_str()));
            if is_taken || !names::is_identifier(name.get_ref()) {
                errors.push(
                    Diagnostic::error(format!("`{name}` cannot be the name of a new attribute"))
                        .at(&source.span(name.span())),
                );
            }
            self.vocabulary.attributes.insert(name.into_inner(), rule);
        }
        overlay!(aliases families conversions converts_inside);
        self.calls.overlay(file.calls, source);
        self.table.overlay(file.table);
        self.vocabulary.parameter_enum = self.table.further_parameter_names.clone();
        if let Some(namespace) = &file.cpp.namespace {
            self.namespace_at = Some(source.span(namespace.span()));
        }
        self.cpp.overlay(file.cpp);
        self.overlay_conformance(file.conformance, source, &mut errors);
        self.vars.extend(file.vars);
        if let Some(tests) = file.tests {
            self.tests = Some(Rule {
                id: "tests".into(),
                at: source.span(tests.span()),
                body: tests.into_inner(),
            });
        }

        for removal in removals {
            let error = Diagnostic::error(format!("there is no rule `{removal}` to do without"));
            errors.push(
                error
                    .at(&source.span(removal.span()))
                    .suggest(removal.get_ref(), known.iter().map(String::as_str)),
            );
        }
        for (at, pattern) in self.patterns() {
            errors.absorb(pattern.check_classes(self, at));
        }
        self.check_spellings(&mut errors);
        self.check_stages(&mut errors);
        self.check_calls(&mut errors);
        errors.or(())
    }

    fn check_stages(&self, errors: &mut Diagnostics) {
        let limits = self
            .stages
            .iter()
            .flat_map(|rule| rule.body.only.iter().map(move |name| (name, &rule.at)));
        let tested = self
            .tests
            .iter()
            .flat_map(|rule| rule.body.stages.keys().map(move |name| (name, &rule.at)));
        let known = &self.vocabulary.stages;
        for (name, at) in limits.chain(tested).filter(|(name, _)| !known.has(name)) {
            let error = Diagnostic::error(format!("unknown stage `{name}`")).at(at);
            errors.push(
                error
                    .note(format!("the stages are: {}", known.names().join(", ")))
                    .suggest(name, known.iter()),
            );
        }
    }

    /// Each rule that has a `when`, with its section's name and its id.
    pub fn selectors(&self) -> impl Iterator<Item = (&'static str, &str, &Span, &Selector)> {
        let mut all = Vec::new();
        macro_rules! collect {
            ($($section:ident)*) => {$(
                all.extend(self.$section.iter().map(|rule| (stringify!($section), &*rule.id, &rule.at, &rule.body.when)));
            )*};
        }
        collect!(numbers drop omit stages tags groups);
        all.into_iter()
    }

    fn patterns(&self) -> impl Iterator<Item = (&Span, &Pattern)> {
        let selected = self
            .selectors()
            .flat_map(|(_, _, at, when)| when.patterns().map(move |pattern| (at, pattern)));
        let named = self.classes.iter().chain(&self.expand).map(|rule| (&rule.at, &rule.body));
        named.chain(self.spell.iter().map(|rule| (&rule.at, &rule.body.types))).chain(selected)
    }

    /// The names of the properties that `[spell]` rules give, `code` first.
    pub fn properties(&self) -> indexmap::IndexSet<&str> {
        let given = self.spell.iter().flat_map(|rule| rule.body.properties.keys());
        std::iter::once(CODE).chain(given.map(String::as_str)).collect()
    }

    /// A misspelled placeholder would otherwise only make tests go missing.
    fn check_spellings(&self, errors: &mut Diagnostics) {
        let properties = self.properties();
        let known = || properties.iter().copied().chain(BUILT_IN_PROPERTIES);
        for rule in &self.spell {
            for (name, format) in &rule.body.properties {
                if BUILT_IN_PROPERTIES.contains(&name.as_str()) {
                    errors.push(
                        Diagnostic::error(format!("every type has a `{name}` already"))
                            .at(&rule.at),
                    );
                }
                for word in format.properties().filter(|word| !known().any(|name| name == *word)) {
                    let error =
                        Diagnostic::error(format!("`{name}` uses the unknown property `{word}`"));
                    errors.push(error.at(&rule.at).suggest(word, known()));
                }
            }
        }
    }
}

/// Refuses the names that go into C++ as they are, and would break it.
fn check_cpp_names(file: &RulesFile, source: &Arc<Source>) -> Diagnostics {
    let refuse = |at, text: &str, what| {
        Diagnostic::error(format!("{text:?} is not {what}")).at(&source.span(at))
    };
    let groups = file.groups.keys().filter(|name| !names::is_identifier(name.get_ref()));
    let groups =
        groups.map(|name| refuse(name.span(), name.get_ref(), "the name of a C++ function"));
    let namespace = file
        .cpp
        .namespace
        .iter()
        .filter(|path| !names::is_namespace(path.get_ref()) || path.get_ref().starts_with(':'));
    let namespace = namespace.map(|path| refuse(path.span(), path.get_ref(), "a C++ namespace"));
    let headers = file.cpp.includes.iter().flat_map(|list| {
        let unfit = list
            .get_ref()
            .iter()
            .filter(|header| header.contains(|c: char| c == '"' || c.is_control()));
        unfit.map(|header| refuse(list.span(), header, "the path of a header"))
    });
    Diagnostics(groups.chain(namespace).chain(headers).collect())
}

fn overlay_section<T>(
    name: &str,
    section: &mut Section<T>,
    layer: IndexMap<Spanned<String>, T>,
    removals: &mut Vec<Spanned<String>>,
    source: &Arc<Source>,
) {
    removals.retain(|removal| {
        let before = section.len();
        section.retain(|rule| removal.get_ref().split_once('.') != Some((name, &rule.id)));
        section.len() == before
    });
    // New rules go first, so that where the first match wins, an upper layer does.
    let mut added = Vec::new();
    for (id, body) in layer {
        let rule = Rule { at: source.span(id.span()), id: id.into_inner(), body };
        match section.iter_mut().find(|old| old.id == rule.id) {
            Some(old) => *old = rule,
            None => added.push(rule),
        }
    }
    section.splice(..0, added);
}

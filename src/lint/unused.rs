//! Matchers and types that nothing needs.

use super::{Finding, Reach, UNUSED_MATCHER, UNUSED_TYPE, View};
use crate::base::{Diagnostic, HashSet, Span};
use crate::def::Model;
use crate::derive::Language;
use crate::rules::Pattern;
use crate::snapshot::Loaded;

/// A declaration in a file that several languages import is unused only if none of them uses it.
/// A type that only an unused matcher lists counts as used: the matcher is the one to report.
pub fn declarations(view: &View) -> Vec<Finding> {
    let mut suspects = Vec::new();
    let mut used = HashSet::default();
    for Loaded { language, .. } in view.focus {
        used.extend(in_use(language));
        suspects.extend(candidates(&language.model));
    }
    // Nobody can edit a built-in file, and with only some files in view its other users are unknown.
    suspects.retain(|(_, name, _)| {
        let is_ours = name.source().imported_at.is_none()
            || (view.reach == Reach::Project && !name.source().is_built_in());
        is_ours && !used.contains(&place(name))
    });
    let files: HashSet<_> = suspects.iter().map(|(_, name, _)| &name.source().path).collect();
    for Loaded { language, .. } in view.all.iter().filter(|it| !view.is_in_focus(it)) {
        if language.model.texts.iter().any(|text| files.contains(&text.source.path)) {
            used.extend(in_use(language));
        }
    }
    suspects.retain(|(_, name, _)| !used.contains(&place(name)));
    let findings = suspects.into_iter().map(|(rule, name, scope)| {
        let kind = if rule == UNUSED_TYPE { "type" } else { "matcher" };
        let message = format!("nothing uses the {kind} `{}`", name.text());
        Finding::new(Diagnostic::warning(rule, message).at(name), name.text(), scope)
    });
    findings.collect()
}

/// Tells declarations apart, and is the same in each language that imports one.
fn place(name: &Span) -> (&str, usize) {
    (&name.source().path, name.range().start)
}

/// The rule that reports a declaration, its name, and its whole span.
type Candidate<'a> = (&'static str, &'a Span, &'a Span);

fn candidates(model: &Model) -> impl Iterator<Item = Candidate<'_>> {
    let types = model.types.iter().map(|ty| (UNUSED_TYPE, &ty.decl.name, &ty.decl.span));
    let of_types = model.type_matchers.iter().map(|matcher| &matcher.decl);
    let matchers = of_types.chain(model.enum_matchers.iter().map(|matcher| &matcher.decl));
    types.chain(matchers.map(|decl| (UNUSED_MATCHER, &decl.name, &decl.span)))
}

fn in_use(language: &Language) -> impl Iterator<Item = (&str, usize)> {
    let model = &language.model;
    let named = named_by_rules(language);
    let types = model.types.iter().filter(move |ty| named.contains(&*ty.name));
    let in_signatures = model.uses.iter().map(|each| &each.declared_at);
    in_signatures.chain(types.map(|ty| &ty.decl.name)).map(place)
}

/// The types that calls can pass although no signature names them. An alias is not among them,
/// since it needs no declaration.
fn named_by_rules(language: &Language) -> HashSet<&str> {
    let Language { model, rules, .. } = language;
    let aliases = language.aliases();
    let meanings = aliases.by_name.values().chain(aliases.families.values().flatten());
    let mut named: HashSet<&str> =
        meanings.flat_map(|meaning| meaning.ty.walk()).map(|ty| &*ty.name).collect();
    for rule in &rules.conversions {
        named.extend(std::iter::once(&rule.id).chain(rule.body.keys()).map(String::as_str));
    }
    named.extend(rules.converts_inside.iter().map(|rule| rule.id.as_str()));

    let placeholders = rules.expand.iter().filter(|rule| aliases.declared(&rule.id).is_some());
    let mut pending: Vec<_> = placeholders.map(|rule| &rule.body).collect();
    let mut classes = HashSet::default();
    while let Some(pattern) = pending.pop() {
        match pattern {
            Pattern::Named(glob, arguments) => {
                let names = model.types.iter().map(|ty| &*ty.name);
                named.extend(names.filter(|name| glob.matches(name)));
                pending.extend(arguments);
            }
            Pattern::Class(name) if classes.insert(name) => pending.extend(rules.class(name)),
            Pattern::AnyOf(parts) | Pattern::AllOf(parts) => pending.extend(parts),
            Pattern::Innermost(part) => pending.push(part),
            Pattern::Class(_) | Pattern::Not(_) => {}
        }
    }
    named
}

//! Matchers and types that nothing needs.

use super::{Finding, Reach, UNUSED_MATCHER, UNUSED_TYPE, View};
use crate::base::{Diagnostic, HashSet, Span};
use crate::def::Model;
use crate::derive::Language;
use crate::rules::Pattern;

/// A declaration in a file that several languages import is unused only if none of them uses it.
/// A type that only an unused matcher lists counts as used: the matcher is the one to report.
pub fn declarations(view: &View) -> Vec<Finding> {
    let place = |name: &'_ Span| (name.source().path.clone(), name.range().start);
    let languages = || view.focus.iter().map(|loaded| loaded.language);
    let mut suspects: Vec<_> = languages().flat_map(unused_in).collect();
    // Nobody can edit a built-in file, and with only some files in view its other users are unknown.
    suspects.retain(|(_, name, _)| {
        name.source().imported_at.is_none()
            || (view.reach == Reach::Project && !name.source().is_built_in())
    });
    let files: HashSet<_> = suspects.iter().map(|(_, name, _)| &name.source().path).collect();
    let mut used_elsewhere = HashSet::default();
    let others = view.all.iter().filter(|it| !view.is_in_focus(it)).map(|it| it.language);
    for language in languages().chain(others) {
        if language.model.texts.iter().any(|text| files.contains(&text.source.path)) {
            let used = names_in_use(language);
            let names = candidates(&language.model).map(|(_, name, _)| name);
            used_elsewhere.extend(names.filter(|name| used.contains(name.text())).map(place));
        }
    }
    suspects.retain(|(_, name, _)| !used_elsewhere.contains(&place(name)));
    let findings = suspects.into_iter().map(|(rule, name, scope)| {
        let kind = if rule == UNUSED_TYPE { "type" } else { "matcher" };
        let message = format!("nothing uses the {kind} `{}`", name.text());
        Finding::new(Diagnostic::warning(rule, message).at(name), name.text(), scope)
    });
    findings.collect()
}

/// The rule that reports a declaration, its name, and its whole span.
type Candidate<'a> = (&'static str, &'a Span, &'a Span);

fn candidates(model: &Model) -> impl Iterator<Item = Candidate<'_>> {
    let types = model.types.iter().map(|ty| (UNUSED_TYPE, &ty.decl.name, &ty.decl.span));
    let of_types = model.type_matchers.iter().map(|matcher| &matcher.decl);
    let matchers = of_types.chain(model.enum_matchers.iter().map(|matcher| &matcher.decl));
    types.chain(matchers.map(|decl| (UNUSED_MATCHER, &decl.name, &decl.span)))
}

fn unused_in(language: &Language) -> impl Iterator<Item = Candidate<'_>> {
    let used = names_in_use(language);
    candidates(&language.model).filter(move |(_, name, _)| !used.contains(name.text()))
}

/// Names are enough, since no template parameter may have that of a type or a matcher.
fn names_in_use(language: &Language) -> HashSet<&str> {
    let mut used = language.model.uses.iter().map(|it| it.declared_at.text()).collect();
    add_named_by_rules(language, &mut used);
    used
}

/// Adds the types that calls can pass although no signature names them.
fn add_named_by_rules<'a>(language: &'a Language, used: &mut HashSet<&'a str>) {
    let Language { model, rules, .. } = language;
    let aliases = language.aliases();
    let members = aliases.families.values().flatten();
    let meanings = aliases.by_name.values().chain(members).flat_map(|meaning| meaning.ty.walk());
    used.extend(meanings.map(|ty| &*ty.name).chain(aliases.by_name.keys().map(|name| &**name)));
    for rule in &rules.conversions {
        used.extend(std::iter::once(&rule.id).chain(rule.body.keys()).map(String::as_str));
    }
    used.extend(rules.converts_inside.iter().map(|rule| rule.id.as_str()));

    let placeholders = rules.expand.iter().filter(|rule| used.contains(rule.id.as_str()));
    let mut pending: Vec<_> = placeholders.map(|rule| &rule.body).collect();
    while let Some(pattern) = pending.pop() {
        match pattern {
            Pattern::Named(glob, arguments) => {
                let names = model.types.iter().map(|ty| &*ty.name);
                used.extend(names.filter(|name| glob.matches(name)));
                pending.extend(arguments);
            }
            Pattern::Class(name) => pending.extend(rules.class(name)),
            Pattern::AnyOf(parts) | Pattern::AllOf(parts) => pending.extend(parts),
            Pattern::Innermost(part) => pending.push(part),
            Pattern::Not(_) => {}
        }
    }
}

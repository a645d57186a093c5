//! Template parameters, matchers and types that no signature needs.

use super::{Finding, Reach, UNUSED_MATCHER, UNUSED_TEMPLATE, UNUSED_TYPE};
use crate::base::{Diagnostic, HashSet, Span};
use crate::def::syntax::ast::{self, MatcherOption};
use crate::def::{EnumMatcherId, Model, Target, TemplateKind, Ty, TypeId, TypeMatcherId};
use crate::snapshot::Loaded;

pub fn templates(model: &Model) -> impl Iterator<Item = Finding> {
    model.overloads.iter().flat_map(|overload| {
        let templates = overload.templates.iter().zip(overload.templates_in_use());
        templates.filter(|(_, is_used)| !is_used).map(|(template, _)| {
            let message = format!(
                "`{}` does not use its template parameter `{}`",
                overload.name(),
                template.name
            );
            let warning = Diagnostic::warning(UNUSED_TEMPLATE, message)
                .at(&template.span)
                .help("remove it, or use it in the signature");
            Finding::in_overload(warning, overload)
        })
    })
}

/// A declaration in a file that several languages import is unused only if none of them uses it.
pub fn declarations(languages: &[Loaded], reach: Reach) -> Vec<Finding> {
    let (mut in_use, mut unused) = (HashSet::default(), Vec::new());
    for Loaded { language, .. } in languages {
        let mentioned = mentioned(&language.model);
        for (target, name, scope) in candidates(&language.model) {
            if mentioned.contains(&target) {
                in_use.insert(name.to_string());
            } else if reach == Reach::Project || name.source().imported_at.is_none() {
                unused.push((target, name, scope));
            }
        }
    }
    unused.retain(|(_, name, _)| !in_use.contains(&name.to_string()));
    let findings = unused.into_iter().map(|(target, name, scope)| {
        let (rule, kind) = match target {
            Target::Type(_) => (UNUSED_TYPE, "type"),
            _ => (UNUSED_MATCHER, "matcher"),
        };
        let message = format!("nothing uses the {kind} `{}`", name.text());
        Finding::new(Diagnostic::warning(rule, message).at(name), name.text(), &scope)
    });
    findings.collect()
}

/// Each type and matcher, with its name and its whole declaration.
fn candidates(model: &Model) -> impl Iterator<Item = (Target, &Span, Span)> {
    let between =
        |first: &Span, last: &Span| first.source().span(first.range().start..last.range().end);
    let types = (0..).zip(&model.types).map(move |(index, ty)| {
        let name = &ty.decl.name;
        let first = ty.decl.attributes.first().map_or(name, |attribute| &attribute.name);
        (Target::Type(TypeId(index)), name, between(first, name))
    });
    let type_matchers = (0..)
        .zip(&model.type_matchers)
        .map(|(index, matcher)| (Target::TypeMatcher(TypeMatcherId(index)), &matcher.decl));
    let enum_matchers = (0..)
        .zip(&model.enum_matchers)
        .map(|(index, matcher)| (Target::EnumMatcher(EnumMatcherId(index)), &matcher.decl));
    types.chain(type_matchers.chain(enum_matchers).map(move |(target, decl)| {
        let last = decl.options.last().map_or(&decl.name, |option| match option {
            MatcherOption::Type(ast::TypeName { name, .. })
            | MatcherOption::Member { member: name, .. } => name,
        });
        (target, &decl.name, between(&decl.name, last))
    }))
}

/// A type that only an unused matcher lists counts as used: the matcher is the one to report.
fn mentioned(model: &Model) -> HashSet<Target> {
    let mut targets = HashSet::default();
    let mut types: Vec<&Ty> = Vec::new();
    for overload in &model.overloads {
        types.extend(overload.parameters.iter().map(|each| &each.ty).chain(&overload.returns));
    }
    let of_overloads = model.overloads.iter().flat_map(|overload| &overload.templates);
    for template in of_overloads.chain(model.types.iter().flat_map(|ty| &ty.templates)) {
        types.extend(template.constraint());
        if let TemplateKind::Enum(_, Some(matcher)) = template.kind {
            targets.insert(Target::EnumMatcher(matcher));
        }
    }
    targets.extend(types.into_iter().flat_map(Ty::walk).map(|part| part.target));
    let listed = model.type_matchers.iter().flat_map(|matcher| &matcher.types);
    targets.extend(listed.copied().map(Target::Type));
    targets
}

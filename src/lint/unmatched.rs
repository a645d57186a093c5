//! Rules of the project's own rules files that apply to nothing.

use super::{Finding, UNMATCHED_RULE};
use crate::base::{Diagnostic, HashSet, Result, Span};
use crate::def::TemplateKind;
use crate::derive::Language;
use crate::project::bundled;
use crate::rules::{Call, Pattern, Rules, Selector};
use crate::snapshot::Loaded;
use crate::snapshot::Snapshot;

pub struct Candidate<'a> {
    section: &'static str,
    id: &'a str,
    pub at: &'a Span,
    target: Aim<'a>,
}

/// What a rule needs in order to apply.
enum Aim<'a> {
    /// A type that is named as the rule is.
    TypeName,
    /// An overload that matches as declared, with a number template of this name if one is given.
    Number(&'a Selector, Option<&'a str>),
    Declaration(&'a Selector),
    Permutation(&'a Selector),
    Type(&'a Pattern),
}

/// A rule that several languages share must match in one of them.
pub fn check(snapshot: &Snapshot, languages: &[Loaded]) -> Result<Vec<Finding>> {
    let (mut matched, mut unmatched) = (HashSet::default(), Vec::new());
    let mut trial = None;
    for &loaded in languages {
        let own = rules(&loaded.language.rules);
        // A checkout's languages share their rules, but only some are permuted, and the rest are huge.
        let shares_rules = snapshot.workspace.checkout.is_some()
            && matches!(loaded.entry.role, crate::project::Role::Loaded);
        if shares_rules && !own.is_empty() {
            if trial.is_none() {
                trial = Some(snapshot.tests([], None)?);
            }
            if trial.as_ref().is_some_and(|trial| !trial.tests_language(loaded)) {
                continue;
            }
        }
        for rule in own {
            match applies(&rule, loaded.language) {
                true => drop(matched.insert(rule.at.to_string())),
                false => unmatched.push(rule),
            }
        }
    }
    unmatched.retain(|rule| !matched.contains(&rule.at.to_string()));
    let findings = unmatched.into_iter().map(|rule| {
        let name = format!("{}.{}", rule.section, rule.id);
        let warning =
            Diagnostic::warning(UNMATCHED_RULE, format!("the rule `{name}` matches nothing"));
        Finding::new(
            warning.at(rule.at).help("check the names in it, or remove it"),
            &name,
            rule.at,
        )
    });
    Ok(findings.collect())
}

/// The rules that the user wrote. The built-in ones serve many `.def` files, and need not suit each.
pub fn rules(rules: &Rules) -> Vec<Candidate<'_>> {
    let mut all = Vec::new();
    for (section, id, at, when) in rules.selectors() {
        let target = match rules.numbers.iter().find(|rule| std::ptr::eq(&rule.at, at)) {
            Some(rule) => Aim::Number(when, rule.body.template.as_deref()),
            None if section == "groups" => Aim::Declaration(when),
            None => Aim::Permutation(when),
        };
        all.push(Candidate { section, id, at, target });
    }
    macro_rules! add {
        ($section:ident, |$rule:ident| $target:expr) => {
            all.extend(rules.$section.iter().map(|$rule| Candidate {
                section: stringify!($section),
                id: &$rule.id,
                at: &$rule.at,
                target: $target,
            }))
        };
    }
    add!(elements, |rule| Aim::TypeName);
    add!(wrappers, |rule| Aim::TypeName);
    add!(expand, |rule| Aim::TypeName);
    add!(classes, |rule| Aim::Type(&rule.body));
    add!(spell, |rule| Aim::Type(&rule.body.types));
    all.retain(|rule| !rule.at.source().is_built_in());
    if all.is_empty() {
        return all;
    }
    let built_in: Vec<_> = bundled::languages().filter_map(bundled::rules).collect();
    // A verbatim copy of a built-in file is as little the user's own.
    all.retain(|rule| !built_in.iter().any(|it| it.text == rule.at.source().text));
    all
}

fn applies(rule: &Candidate, language: &Language) -> bool {
    let Language { model, rules, .. } = language;
    let mut overloads = model.overloads.iter();
    match rule.target {
        Aim::TypeName => model.types.iter().any(|ty| *ty.name == *rule.id),
        Aim::Declaration(when) => overloads.any(|each| when.matches(Call::declared(each), rules)),
        Aim::Number(when, name) => overloads.any(|overload| {
            let mut numbers =
                overload.templates.iter().filter(|it| matches!(it.kind, TemplateKind::Number));
            numbers.any(|template| name.is_none_or(|name| *name == *template.name))
                && when.matches(Call::declared(overload), rules)
        }),
        Aim::Permutation(when) => any_call(language, |call| when.matches(call, rules)),
        Aim::Type(pattern) => {
            any_call(language, |call| call.uses(&|ty| pattern.matches(ty, rules)))
        }
    }
}

/// Whether `test` holds for an overload as declared, or else for a permutation of one. What is too
/// large to permute may hold anything.
fn any_call(language: &Language, test: impl Fn(Call) -> bool) -> bool {
    let Language { model, rules, .. } = language;
    let mut permuted =
        language.builtin_overloads().filter(|&id| rules.omission_of_all(&model[id]).is_none());
    model.overloads.iter().any(|overload| test(Call::declared(overload)))
        || permuted.any(|id| {
            language.permutations(id).map_or(true, |all| {
                let dropped = all.dropped.iter().map(|(_, permutation)| permutation);
                all.kept.iter().chain(dropped).any(|permutation| test(permutation.call(model)))
            })
        })
}

//! Takes out the findings that a comment or `defgen.toml` allows.

use super::{Finding, RULES, Report, UNKNOWN_LINT};
use crate::base::{Diagnostic, Diagnostics, Source, Span, names};
use crate::snapshot::Loaded;
use crate::workspace::Workspace;
use indexmap::IndexMap;
use std::sync::Arc;

const DIRECTIVE: &str = "defgen: allow(";
/// In `.def` files and in rules files.
const COMMENT_MARKS: [&str; 2] = ["//", "#"];

pub fn sift(workspace: &Workspace, languages: &[Loaded], mut findings: Vec<Finding>) -> Report {
    let settings: Vec<_> = workspace
        .settings
        .allowed
        .iter()
        .map(|(text, at)| (text.split_once(':').unwrap_or((text, "*")), at))
        .collect();
    findings.extend(settings.iter().filter_map(|((rule, _), at)| unknown(rule, at)));
    for source in sources(languages) {
        let named = directives(&source.span(0..source.text.len()));
        findings.extend(named.iter().filter_map(|rule| unknown(rule.text(), rule)));
    }

    let (allowed, reported): (Vec<_>, Vec<_>) = findings.into_iter().partition(|finding| {
        let is_its_rule = |rule: &str| finding.warning.rule == Some(rule);
        settings
            .iter()
            .any(|((rule, name), _)| is_its_rule(rule) && names::matches(name, &finding.name))
            || directives(&surroundings(&finding.scope)).iter().any(|rule| is_its_rule(rule.text()))
    });
    // Languages that import one file find the same in it.
    let distinct = |findings: Vec<Finding>| {
        Diagnostics(findings.into_iter().map(|finding| finding.warning).collect()).sorted()
    };
    Report { warnings: distinct(reported), allowed: distinct(allowed).0.len() }
}

fn unknown(rule: &str, at: &Span) -> Option<Finding> {
    (!RULES.contains(&rule)).then(|| {
        let warning = Diagnostic::warning(UNKNOWN_LINT, format!("there is no lint rule `{rule}`"))
            .at(at)
            .help(format!("the rules are: {}", RULES.join(", ")))
            .suggest(rule, RULES.iter().copied());
        Finding::new(warning, rule, at)
    })
}

/// Every file in which a comment could allow something.
fn sources<'a>(languages: &[Loaded<'a>]) -> impl Iterator<Item = &'a Arc<Source>> {
    let mut by_path = IndexMap::new();
    for Loaded { language, .. } in languages {
        let model = &language.model;
        let places = (model.enums.iter().map(|each| &each.decl.name))
            .chain(model.types.iter().map(|each| &each.decl.name))
            .chain(model.type_matchers.iter().map(|each| &each.decl.name))
            .chain(model.enum_matchers.iter().map(|each| &each.decl.name))
            .chain(model.overloads.iter().map(|each| &each.decl.name))
            .chain(super::unmatched::rules(&language.rules).into_iter().map(|rule| rule.at));
        by_path.extend(places.map(|at| (&at.source().path, at.source())));
    }
    by_path.into_values()
}

/// The whole lines of a declaration, with the comment lines directly above it.
fn surroundings(declaration: &Span) -> Span {
    let (text, range) = (&declaration.source().text, declaration.range());
    let mut start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
    let above = text[..start].split_inclusive('\n').rev();
    let is_comment = |line: &&str| COMMENT_MARKS.iter().any(|it| line.trim_start().starts_with(it));
    start -= above.take_while(is_comment).map(str::len).sum::<usize>();
    let end = text[range.end..].find('\n').map_or(text.len(), |at| range.end + at);
    declaration.source().span(start..end)
}

/// The rules that the comments in `lines` name.
fn directives(lines: &Span) -> Vec<Span> {
    let (text, mut rules) = (lines.text(), Vec::new());
    for (at, _) in text.match_indices(DIRECTIVE) {
        let before = text[..at].rsplit('\n').next().unwrap_or_default();
        if !COMMENT_MARKS.iter().any(|mark| before.contains(mark)) {
            continue;
        }
        let list = text[at + DIRECTIVE.len()..].split([')', '\n']).next().unwrap_or_default();
        let mut start = lines.range().start + at + DIRECTIVE.len();
        for word in list.split([',', ' ']) {
            rules
                .extend((!word.is_empty()).then(|| lines.source().span(start..start + word.len())));
            start += word.len() + 1;
        }
    }
    rules
}

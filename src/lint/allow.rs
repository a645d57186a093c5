//! Takes out the findings that a comment or `defgen.toml` allows.

use super::{Finding, UNKNOWN_LINT, View, rules};
use crate::base::{Diagnostic, HashMap, Source, Span, names};
use crate::def::syntax::ast::Text;
use crate::snapshot::Loaded;
use indexmap::IndexMap;
use std::ops::Range;
use std::sync::Arc;

const DIRECTIVE: &str = "defgen: allow(";

/// The findings that are allowed, and the others.
pub fn partition(view: &View, findings: Vec<Finding>) -> (Vec<Finding>, Vec<Finding>) {
    if findings.is_empty() {
        return Default::default();
    }
    let settings: Vec<_> =
        view.workspace.settings.allowed.iter().map(|(it, _)| split(it)).collect();
    let languages = [view.focus, view.all].concat();
    let permits: HashMap<_, _> =
        files(&languages).map(|it| (&it.source.path, it.permits())).collect();
    findings.into_iter().partition(|Finding { warning, name, scope }| {
        let is_its_rule = |rule: &str| warning.rule == Some(rule);
        let commented = permits.get(&scope.source().path).map_or(&[][..], |all| at(all, scope));
        settings.iter().any(|(rule, glob)| is_its_rule(rule) && names::matches(glob, name))
            || commented.iter().any(|permit| is_its_rule(permit.rule.text()))
    })
}

/// The names that are allowed and are no rule.
pub fn unknown_rules(view: &View) -> Vec<Finding> {
    let allowed = view.workspace.settings.allowed.iter();
    let mut findings: Vec<_> =
        allowed.filter_map(|(text, at)| unknown(split(text).0, at)).collect();
    let permits = files(view.focus).flat_map(|file| file.permits());
    findings.extend(permits.filter_map(|permit| unknown(permit.rule.text(), &permit.rule)));
    findings
}

/// The `.def` and rules files of some languages.
pub fn sources<'a>(languages: &[Loaded<'a>]) -> impl Iterator<Item = &'a Arc<Source>> + use<'a> {
    files(languages).map(|file| file.source)
}

/// `rule:name`, or `rule` for any name.
fn split(setting: &str) -> (&str, &str) {
    setting.split_once(':').unwrap_or((setting, "*"))
}

fn unknown(rule: &str, at: &Span) -> Option<Finding> {
    (!rules().any(|known| known == rule)).then(|| {
        let warning = Diagnostic::warning(UNKNOWN_LINT, format!("there is no lint rule `{rule}`"))
            .at(at)
            .help(format!("the rules are: {}", Vec::from_iter(rules()).join(", ")))
            .suggest(rule, rules());
        Finding::new(warning, rule, at)
    })
}

/// A file in which a comment could allow something.
struct File<'a> {
    source: &'a Arc<Source>,
    /// `None` for a rules file.
    text: Option<&'a Text>,
}

fn files<'a>(languages: &[Loaded<'a>]) -> impl Iterator<Item = File<'a>> + use<'a> {
    let mut by_path = IndexMap::new();
    for Loaded { language, .. } in languages {
        let texts =
            language.model.texts.iter().map(|it| File { source: &it.source, text: Some(it) });
        let rules = super::unmatched::rules(&language.rules).into_iter();
        for file in texts.chain(rules.map(|rule| File { source: rule.at.source(), text: None })) {
            by_path.entry(&file.source.path).or_insert(file);
        }
    }
    by_path.into_values()
}

/// A rule that a comment allows for the declarations on one line.
struct Permit {
    line: usize,
    rule: Span,
}

/// Those of the sorted `permits` that are for a line of `declaration`.
fn at<'a>(permits: &'a [Permit], declaration: &Span) -> &'a [Permit] {
    if permits.is_empty() {
        return permits;
    }
    let Range { start, end } = declaration.range();
    let [first, last] = [start, end].map(|byte| declaration.source().line_column(byte).0);
    let from = permits.partition_point(|permit| permit.line < first);
    &permits[from..permits.partition_point(|permit| permit.line <= last)]
}

impl File<'_> {
    /// A comment is for the line that it ends on, or, with that line to itself, for the line below
    /// the comments that follow it.
    fn permits(&self) -> Vec<Permit> {
        let (source, mut permits) = (self.source, Vec::new());
        if memchr::memmem::find(source.text.as_bytes(), DIRECTIVE.as_bytes()).is_none() {
            return permits;
        }
        // The line of the comment below this one, and the line that it is for.
        let mut below = (0, 0);
        for comment in self.comments().into_iter().rev() {
            let [first, last] = [comment.start, comment.end].map(|byte| source.line_column(byte).0);
            let before = source.text[..comment.start].trim_end_matches([' ', '\t']);
            let after = source.text[comment.end..].trim_start_matches([' ', '\t']);
            let is_alone = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
            let line = match is_alone {
                true if below.0 == last + 1 => below.1,
                true => last + 1,
                false => last,
            };
            if is_alone {
                below = (first, line);
            }
            permits.extend(
                directives(&source.span(comment)).into_iter().map(|rule| Permit { line, rule }),
            );
        }
        permits.sort_by_key(|permit| permit.line);
        permits
    }

    fn comments(&self) -> Vec<Range<usize>> {
        if let Some(text) = self.text {
            return text.comments.clone();
        }
        let mut start = 0;
        let lines = self.source.text.split('\n').filter_map(|line| {
            let line_start = start;
            start += line.len() + 1;
            Some(line_start + line.find('#')?..line_start + line.len())
        });
        lines.collect()
    }
}

/// The rules that a comment names.
fn directives(comment: &Span) -> Vec<Span> {
    let (text, mut rules) = (comment.text(), Vec::new());
    for (at, _) in text.match_indices(DIRECTIVE) {
        let list = text[at + DIRECTIVE.len()..].split([')', '\n']).next().unwrap_or_default();
        let mut start = comment.range().start + at + DIRECTIVE.len();
        for word in list.split([',', ' ']) {
            rules.extend(
                (!word.is_empty()).then(|| comment.source().span(start..start + word.len())),
            );
            start += word.len() + 1;
        }
    }
    rules
}

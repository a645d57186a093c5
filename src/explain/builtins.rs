//! From a builtin to its tests, and to the causes of those that it lacks.

use super::files::{declares, is_below_out};
use super::skips;
use crate::base::{HashMap, Result, Span, paths};
use crate::conformance::Verdict;
use crate::def::{Group, Intrinsic, Overload, OverloadId};
use crate::derive::{Language, Permutation};
use crate::render::outputs::{self, Output};
use crate::rules::{Exclusion, Rule};
use crate::snapshot::{Loaded, Snapshot, Trial};
use indexmap::IndexMap;

pub struct Builtin<'a> {
    pub language: &'a Language,
    pub name: &'a str,
    /// Whether the language's functions get tests, and this is one. If not, it was not permuted.
    pub is_tested: bool,
    /// Why none of its permutations has a test, whatever the rules say of them.
    pub skipped: Vec<Reason>,
    pub overloads: Vec<OverloadTests<'a>>,
}

pub struct OverloadTests<'a> {
    pub overload: &'a Overload,
    /// Each permutation that has tests, with their paths.
    pub tested: Vec<(&'a Permutation, Vec<String>)>,
    pub untested: Vec<(Cause<'a>, Vec<&'a Permutation>)>,
    /// Why it was not permuted at all.
    pub too_large: Option<String>,
    pub conformance: Vec<ConformanceTest>,
}

pub struct ConformanceTest {
    pub verdict: Verdict,
    pub path: String,
    pub call: String,
}

/// Why a permutation has no test.
pub enum Cause<'a> {
    Rule(Excluder<'a>),
    Other(Reason),
}

/// A `[drop]` or `[omit]` rule.
#[derive(Clone, Copy)]
pub struct Excluder<'a> {
    pub section: &'static str,
    pub rule: &'a Rule<Exclusion>,
}

#[derive(Clone)]
pub struct Reason {
    pub why: String,
    pub at: Option<Span>,
}

impl Reason {
    pub(super) fn new(why: impl Into<String>, at: Option<Span>) -> Self {
        Self { why: why.into(), at }
    }
}

/// The builtins, operators and constructors of this name, in each language that has one.
pub fn builtins<'a>(snapshot: &'a Snapshot, name: &str) -> Result<Vec<Builtin<'a>>> {
    let named = snapshot.languages()?.into_iter().flat_map(|loaded| {
        let all = loaded.language.model.intrinsics.iter();
        all.filter(|intrinsic| *intrinsic.name == *name).map(move |intrinsic| (loaded, intrinsic))
    });
    let named: Vec<_> = named.collect();
    if named.is_empty() {
        return Ok(Vec::new());
    }
    let trial = &snapshot.tests([name], None)?;
    named.into_iter().map(|(loaded, it)| Asker { snapshot, trial, loaded }.builtin(it)).collect()
}

/// Every permutation of an overload, with the rule that excludes it.
pub fn judged(
    language: &Language,
    id: OverloadId,
) -> Result<impl Iterator<Item = (&Permutation, Option<Excluder<'_>>)>> {
    let (Language { model, rules, .. }, all) = (language, language.permutations(id)?);
    let kept = all.kept.iter().map(|permutation| {
        let rule = rules.omission(permutation.call(model));
        (permutation, rule.map(|rule| Excluder { section: "omit", rule }))
    });
    let dropped = all.dropped.iter().map(|(index, permutation)| {
        (permutation, Some(Excluder { section: "drop", rule: &rules.drop[*index] }))
    });
    Ok(kept.chain(dropped))
}

struct Asker<'a, 't> {
    snapshot: &'a Snapshot,
    /// Has the tests of the builtin.
    trial: &'t Trial,
    loaded: Loaded<'a>,
}

impl<'a> Asker<'a, '_> {
    fn builtin(&self, intrinsic: &'a Intrinsic) -> Result<Builtin<'a>> {
        let Loaded { entry, language } = self.loaded;
        let mut paths: HashMap<&str, Vec<String>> = HashMap::default();
        let mut conformance: HashMap<OverloadId, Vec<_>> = HashMap::default();
        let start = |id: OverloadId| language.model[id].decl.name.range().start;
        let mut ids: HashMap<usize, Vec<OverloadId>> = HashMap::default();
        intrinsic.overloads.iter().for_each(|&id| ids.entry(start(id)).or_default().push(id));
        for output in self.trial.contents.outputs.iter().filter(|it| is_below_out(entry, &it.path))
        {
            let Some(subject) = &output.subject else { continue };
            let mut ids = ids.get(&subject.declared_at.range().start).into_iter().flatten();
            let Some(&id) = ids.find(|&&id| declares(&language.model[id], subject)) else {
                continue;
            };
            let path = output.path.clone();
            match Verdict::of_folder(paths::file_name(paths::parent(paths::parent(&path)))) {
                Some(verdict) => {
                    let test =
                        ConformanceTest { verdict, path, call: subject.signature.to_string() };
                    conformance.entry(id).or_default().push(test);
                }
                None => paths.entry(&subject.signature).or_default().push(path),
            }
        }

        let not_tested = self.why_not_tested(intrinsic)?;
        let is_tested = not_tested.is_none();
        let skipped = match not_tested {
            None if paths.is_empty() && entry.rendering().is_none() => {
                skips::in_templates(self.snapshot, self.trial, language, intrinsic)
            }
            reason => Vec::from_iter(reason),
        };
        let overloads = intrinsic.overloads.iter().map(|&id| {
            let mut tests = OverloadTests {
                overload: &language.model[id],
                tested: Vec::new(),
                untested: Vec::new(),
                too_large: None,
                conformance: conformance.remove(&id).unwrap_or_default(),
            };
            if is_tested {
                self.sort_permutations(id, &paths, skipped.first(), &mut tests);
            }
            tests
        });
        let overloads = overloads.collect();
        Ok(Builtin { language, name: &intrinsic.name, is_tested, skipped, overloads })
    }

    fn why_not_tested(&self, intrinsic: &Intrinsic) -> Result<Option<Reason>> {
        let (entry, is_read) = (self.loaded.entry, self.trial.tests_language(self.loaded));
        let (why, at) = match entry.rendering() {
            _ if intrinsic.group != Group::Builtins => {
                ("only functions are tested in each permutation", None)
            }
            None if !is_read => ("no template of tests loads this language", None),
            Some(_) if !is_read => ("the language's rules have no `[tests]`", None),
            Some(own)
                if !outputs::chosen(&self.snapshot.workspace, entry)?.contains(&Output::Tests) =>
            {
                let at = own.outputs.iter().flatten().find_map(|choice| choice.at.clone());
                ("the language's `outputs` lack `tests`", at)
            }
            _ => return Ok(None),
        };
        Ok(Some(Reason::new(why, at)))
    }

    fn sort_permutations(
        &self,
        id: OverloadId,
        paths: &HashMap<&str, Vec<String>>,
        skipped: Option<&Reason>,
        tests: &mut OverloadTests<'a>,
    ) {
        let judged = match judged(self.loaded.language, id) {
            Ok(judged) => judged,
            Err(errors) => {
                return tests.too_large = errors.0.into_iter().next().map(|it| it.message);
            }
        };
        // `[omit]` speaks only to defgen's own writer of tests.
        let applies = |excluder: &Excluder| {
            skipped.is_none()
                && (excluder.section == "drop" || self.loaded.entry.rendering().is_some())
        };
        let mut untested = IndexMap::new();
        for (permutation, excluder) in judged {
            if let Some(paths) = paths.get(&*permutation.signature) {
                tests.tested.push((permutation, paths.clone()));
                continue;
            }
            let excluder = excluder.filter(applies);
            let other =
                || Cause::Other(skipped.cloned().unwrap_or_else(|| self.reason(tests.overload)));
            let entry = untested.entry(excluder.map(|it| (it.section, &it.rule.id)));
            let cause = || (excluder.map_or_else(other, Cause::Rule), Vec::new());
            entry.or_insert_with(cause).1.push(permutation);
        }
        tests.untested = untested.into_values().collect();
    }

    /// For the permutations that no rule excludes.
    fn reason(&self, overload: &Overload) -> Reason {
        let Loaded { entry, language } = self.loaded;
        let start = format!("{}: {}: ", overload.decl.name, overload.decl);
        let remarks =
            self.trial.contents.remarks.iter().filter(|it| !it.summary.contains("conformance"));
        let said = remarks.flat_map(|it| &it.details).filter_map(|line| line.strip_prefix(&start));
        let rules = || language.rules.omit.iter().chain(&language.rules.drop);
        let said = Vec::from_iter(said.filter(|why| rules().all(|rule| rule.body.why != *why)));
        match entry.rendering().and_then(|rendering| rendering.tests.as_ref()) {
            _ if !said.is_empty() => Reason::new(said.join("; "), None),
            Some(wanted) => {
                let at = wanted.first().and_then(|choice| choice.at.clone());
                Reason::new("the language's setting `tests` does not name them", at)
            }
            None => Reason::new("the templates write nothing for them", None),
        }
    }
}

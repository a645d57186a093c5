//! From a generated file to where it comes from, and from a builtin to its tests.

use crate::base::{Diagnostic, HashMap, Result, paths};
use crate::def::{Group, Intrinsic, Overload, OverloadId};
use crate::derive::{Language, Permutation, signature};
use crate::output::plan::Subject;
use crate::output::{self, Was};
use crate::rules::{Exclusion, Rule};
use crate::snapshot::Snapshot;
use crate::snapshot::{Loaded, Trial};
use crate::workspace::Stage;
use globset::{GlobBuilder, GlobSet};
use indexmap::IndexMap;

pub enum Explanation<'a> {
    Files(Vec<File<'a>>),
    /// One for each language that has the name.
    Builtins(Vec<Builtin<'a>>),
}

pub struct File<'a> {
    /// From the root.
    pub path: String,
    pub template: String,
    pub state: State,
    /// What it tests, or what it did before a rule took that away.
    pub origin: Option<Origin<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    UpToDate,
    Stale,
    Missing,
    HandWritten,
    Orphan,
}

pub struct Origin<'a> {
    pub language: &'a Language,
    pub permutation: &'a Permutation,
    pub excluded_by: Option<Excluder<'a>>,
}

/// A `[drop]` or `[omit]` rule.
#[derive(Clone, Copy)]
pub struct Excluder<'a> {
    pub section: &'static str,
    pub rule: &'a Rule<Exclusion>,
}

pub struct Builtin<'a> {
    pub language: &'a Language,
    pub name: &'a str,
    /// If not, its overloads were not permuted.
    pub is_tested: bool,
    pub overloads: Vec<OverloadTests<'a>>,
}

pub struct OverloadTests<'a> {
    pub overload: &'a Overload,
    /// Each permutation that has tests, with their paths.
    pub tested: Vec<(&'a Permutation, Vec<String>)>,
    /// The others, by the rule that excludes them; under `None`, those that the templates skip.
    pub untested: Vec<(Option<Excluder<'a>>, Vec<&'a Permutation>)>,
    /// Why it was not permuted at all.
    pub too_large: Option<String>,
}

/// `what` is the name of an intrinsic, a hash, or the end of a path from the root.
pub fn explain<'a>(snapshot: &'a Snapshot, what: &str) -> Result<Explanation<'a>> {
    let languages = snapshot.languages()?;
    let intrinsics = || {
        languages
            .iter()
            .flat_map(|&it| it.language.model.intrinsics.iter().map(move |each| (it, each)))
    };
    let named: Vec<_> = intrinsics().filter(|(_, intrinsic)| *intrinsic.name == *what).collect();
    if !named.is_empty() {
        let trial = snapshot.tests([what], None)?;
        let builtins =
            named.into_iter().map(|(loaded, intrinsic)| builtin(&trial, loaded, intrinsic));
        return Ok(Explanation::Builtins(builtins.collect()));
    }
    if !is_hash(what) && !what.contains(['/', '.']) {
        let error = Diagnostic::error(format!("there is no builtin `{what}`"))
            .help("give a builtin's name, a generated file's path, or a test's hash")
            .suggest(what, intrinsics().map(|(_, intrinsic)| &*intrinsic.name));
        return Err(error.into());
    }
    let files = files(snapshot, &languages, what)?;
    if files.is_empty() {
        let error = Diagnostic::error(format!(
            "no generated test or source, and no orphan, matches `{what}`"
        ));
        return Err(error.help("`defgen explain BUILTIN` lists the tests of a builtin").into());
    }
    Ok(Explanation::Files(files))
}

fn is_hash(word: &str) -> bool {
    word.len() == signature::hash("").len() && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether a file is named as generated tests are.
pub fn is_test(path: &str) -> bool {
    words(paths::file_name(path)).any(is_hash)
}

fn words(path: &str) -> impl Iterator<Item = &str> {
    path.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn files<'a>(snapshot: &Snapshot, languages: &[Loaded<'a>], what: &str) -> Result<Vec<File<'a>>> {
    // What a compiler made of a test is explained by the test.
    let what = what.split_once(output::COMPANION).map_or(what, |(test, _)| test);
    let only = Some(filter(what)?);
    if !is_test(what) {
        return on_disk(snapshot.run(&[Stage::Sources, Stage::Tests], only)?, languages);
    }
    let is_in_path = |name: &str| words(what).any(|word| word == name);
    let mut builtins = languages.iter().flat_map(|it| it.language.model.group(Group::Builtins));
    if builtins.any(|builtin| is_in_path(&builtin.name)) {
        let trial = snapshot.tests(words(what), only.clone())?;
        // Only a run of everything can tell that nothing generates a file.
        if !trial.contents.outputs.is_empty() {
            return on_disk(trial, languages);
        }
    }
    on_disk(snapshot.run(&[Stage::Tests], only)?, languages)
}

fn filter(what: &str) -> Result<GlobSet> {
    let text = globset::escape(what.trim_start_matches("./"));
    let globs = match what {
        _ if is_hash(what) => vec![format!("**/*{}*", text.to_lowercase())],
        _ => vec![format!("**/{text}"), format!("**/{text}.*")],
    };
    let globs = globs.iter().map(|glob| GlobBuilder::new(glob).literal_separator(true).build());
    let set = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
    Ok(set.map_err(|error| {
        Diagnostic::error(format!("cannot look for `{what}`: {}", error.kind()))
    })?)
}

/// The trial's outputs, and the orphans that pass its filter.
fn on_disk<'a>(trial: Trial, languages: &[Loaded<'a>]) -> Result<Vec<File<'a>>> {
    let tested: Vec<_> = languages.iter().filter(|&&it| trial.tests_language(it)).collect();
    let planned = trial.contents.outputs.iter().map(|output| File {
        path: output.path.clone(),
        template: output.header.template.clone(),
        state: State::UpToDate,
        origin: output.subject.as_ref().and_then(|subject| {
            let mut declaring = languages.iter().filter(|it| is_below_out(it, &output.path));
            declaring.find_map(|loaded| origin_of(loaded.language, subject))
        }),
    });
    let mut files: Vec<_> = planned.collect();
    let root = trial.workspace.inputs.root().to_owned();
    let comparison = output::Destination::new(trial.workspace.settings.header.clone(), root)?
        .compare(&trial.workspace.inputs, &trial.plan, trial.contents)?;
    for update in comparison.updates {
        if let Ok(index) = files.binary_search_by(|file| file.path.cmp(&update.path)) {
            files[index].state = match update.was {
                Was::Missing => State::Missing,
                Was::Stale => State::Stale,
                Was::HandWritten => State::HandWritten,
            };
        }
    }
    files.extend(comparison.orphans.into_iter().map(|orphan| {
        let mut declaring = tested.iter().filter(|it| is_below_out(it, &orphan.path));
        let origin = declaring.find_map(|loaded| former_origin(loaded.language, &orphan.path));
        File { path: orphan.path, template: orphan.template, state: State::Orphan, origin }
    }));
    Ok(files)
}

fn is_below_out(loaded: &Loaded, path: &str) -> bool {
    loaded.entry.rendering().is_none_or(|it| paths::below(&it.out, path).is_some())
}

/// The subject comes from another reading of the file, so only its place can be compared.
fn declares(overload: &Overload, subject: &Subject) -> bool {
    let (ours, theirs) = (&overload.decl.name, &subject.declared_at);
    ours.range() == theirs.range() && ours.source().path == theirs.source().path
}

fn origin_of<'a>(language: &'a Language, subject: &Subject) -> Option<Origin<'a>> {
    let id = language.builtin_overloads().find(|&id| declares(&language.model[id], subject))?;
    let kept = &language.permutations(id).ok()?.kept;
    let permutation = kept.iter().find(|each| each.signature == subject.signature)?;
    Some(Origin { language, permutation, excluded_by: None })
}

/// The permutation whose builtin and hash an orphan's path names, if it is still declared.
fn former_origin<'a>(language: &'a Language, path: &str) -> Option<Origin<'a>> {
    let is_in_path = |name: &str| words(path).any(|word| word == name);
    let overloads =
        language.builtin_overloads().filter(|&id| is_in_path(language.model[id].name()));
    let mut judged = overloads.filter_map(|id| judged(language, id).ok()).flatten();
    let (permutation, excluded_by) = judged.find(|(each, _)| is_in_path(&each.hash))?;
    Some(Origin { language, permutation, excluded_by })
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

fn builtin<'a>(trial: &Trial, loaded: Loaded<'a>, intrinsic: &'a Intrinsic) -> Builtin<'a> {
    let language = loaded.language;
    let is_tested = intrinsic.group == Group::Builtins && trial.tests_language(loaded);
    let mut paths: HashMap<&str, Vec<String>> = HashMap::default();
    for output in trial.contents.outputs.iter().filter(|output| is_below_out(&loaded, &output.path))
    {
        let is_ours = |subject: &&Subject| {
            intrinsic.overloads.iter().any(|&id| declares(&language.model[id], subject))
        };
        if let Some(subject) = output.subject.as_ref().filter(is_ours) {
            paths.entry(&subject.signature).or_default().push(output.path.clone());
        }
    }
    let overloads = intrinsic.overloads.iter().map(|&id| {
        let overload = &language.model[id];
        let (mut tested, mut untested, mut too_large) = (Vec::new(), IndexMap::new(), None);
        match is_tested.then(|| judged(language, id)) {
            None => {}
            Some(Err(errors)) => too_large = errors.0.into_iter().next().map(|it| it.message),
            Some(Ok(judged)) => {
                for (permutation, excluder) in judged {
                    if let Some(paths) = paths.get(&*permutation.signature) {
                        tested.push((permutation, paths.clone()));
                    } else {
                        let key = excluder.map(|excluder| (excluder.section, &excluder.rule.id));
                        untested.entry(key).or_insert((excluder, Vec::new())).1.push(permutation);
                    }
                }
            }
        }
        OverloadTests { overload, tested, untested: untested.into_values().collect(), too_large }
    });
    Builtin { language, name: &intrinsic.name, is_tested, overloads: overloads.collect() }
}

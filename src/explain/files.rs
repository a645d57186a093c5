//! From a generated file to its template, its state on disk, and what it tests.

use super::{Excluder, judged};
use crate::base::{Diagnostic, Result, paths};
use crate::conformance::{self, Case};
use crate::dawn::checkout::Checkout;
use crate::def::{BINARY_OPERATORS, Overload, OverloadId, UNARY_OPERATORS, words};
use crate::derive::{Language, Permutation, signature};
use crate::output::plan::Subject;
use crate::output::{self, Was};
use crate::project::LanguageEntry;
use crate::snapshot::{Snapshot, Trial, Variation};
use crate::workspace::Stage;
use globset::{GlobBuilder, GlobSet};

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
    /// As an orphan, but a rule with `keeps_tests` leaves it in place.
    Kept,
    /// The formatter that it needs did not run.
    Unknown,
}

pub struct Origin<'a> {
    pub language: &'a Language,
    pub overload: &'a Overload,
    pub about: About<'a>,
}

pub enum About<'a> {
    /// With the rule that now excludes it.
    Permutation(&'a Permutation, Option<Excluder<'a>>),
    /// That of a conformance test.
    Call(Case),
}

/// A conformance test has two hashes in a row where one is not unique.
fn is_hash(word: &str) -> bool {
    let length = signature::hash("").len();
    [length, 2 * length].contains(&word.len()) && word.bytes().all(|it| it.is_ascii_hexdigit())
}

/// Whether the file's name holds a hash.
pub fn is_test(path: &str) -> bool {
    words(paths::file_name(path)).any(is_hash)
}

/// The tests that a hash, or the end of a path, matches.
pub fn tests<'a>(snapshot: &'a Snapshot, what: &str) -> Result<Vec<File<'a>>> {
    let only = Some(filter(what)?);
    let shortcut = match &snapshot.workspace.checkout {
        Some(checkout) => overloads_with_hash(snapshot, checkout, what),
        None => {
            let operators = UNARY_OPERATORS.iter().chain(&BINARY_OPERATORS).map(|(name, _)| *name);
            let is_named = |name: &&str| words(what).any(|it| it == conformance::folder(name));
            Ok(Variation::focused(words(what).chain(operators.filter(is_named))))
        }
    };
    // Only a run of everything can tell that nothing generates a file.
    match shortcut.and_then(|variation| snapshot.trial(variation, &[Stage::Tests], only)) {
        Ok(trial) if !trial.contents.outputs.is_empty() => on_disk(snapshot, trial),
        _ => of_stage(snapshot, Stage::Tests, what),
    }
}

/// A checkout with only the templates that are known to write tests, which saves walking their folder,
/// and with only the overloads that have the hash in `what`.
fn overloads_with_hash(snapshot: &Snapshot, checkout: &Checkout, what: &str) -> Result<Variation> {
    let stems = checkout.shapes.keys();
    let paths = stems.flat_map(|stem| ["tera", "tmpl"].map(|ending| format!("{stem}.{ending}")));
    let listing = Some(paths.filter(|path| snapshot.workspace.inputs.exists(path)).collect());
    let idle = Variation { listing, ..Variation::focused([]) };
    let languages = concerned(snapshot, &snapshot.trial(idle.clone(), &[Stage::Tests], None)?, "")?;

    let is_in_path = |name: &str| words(what).any(|word| word == name);
    let found = languages.into_iter().flat_map(|language| {
        let name = |id: OverloadId| &language.model[id].decl.name;
        let is_any_named = language.builtin_overloads().any(|id| is_in_path(name(id).text()));
        let has_hash = move |&id: &OverloadId| {
            let mut kept = language.permutations(id).into_iter().flat_map(|all| &all.kept);
            kept.any(|permutation| is_in_path(&permutation.hash))
        };
        let ids = language.builtin_overloads();
        ids.filter(move |&id| !is_any_named || is_in_path(name(id).text()))
            .filter(has_hash)
            .map(name)
    });
    let (names, starts) = found.map(|name| (name.text().to_owned(), name.range().start)).unzip();
    Ok(Variation { focus: Some(names), name_starts: Some(starts), ..idle })
}

/// The outputs and orphans of a stage that the end of a path matches.
pub fn of_stage<'a>(snapshot: &'a Snapshot, stage: Stage, what: &str) -> Result<Vec<File<'a>>> {
    let only = Some(filter(what)?);
    let Ok(trial) = snapshot.run(&[stage], only.clone()) else {
        let variation = Variation { is_unformatted: true, ..Variation::default() };
        let mut files = on_disk(snapshot, snapshot.trial(variation, &[stage], only)?)?;
        let stale = files.iter_mut().filter(|file| file.state == State::Stale);
        stale.for_each(|file| file.state = State::Unknown);
        return Ok(files);
    };
    on_disk(snapshot, trial)
}

fn filter(what: &str) -> Result<GlobSet> {
    // What a compiler made of a test is explained by the test, and a template by its output.
    let file = what.split_once(output::COMPANION).map_or(what, |(test, _)| test);
    let text = globset::escape(paths::output_of(file).unwrap_or(file).trim_start_matches("./"));
    let globs = match is_hash(file) {
        true => vec![format!("**/*{}*", text.to_lowercase())],
        false => vec![format!("**/{text}"), format!("**/{text}.*")],
    };
    let globs = globs.iter().map(|glob| GlobBuilder::new(glob).literal_separator(true).build());
    let set = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
    Ok(set.map_err(|error| {
        Diagnostic::error(format!("cannot look for `{what}`: {}", error.kind()))
    })?)
}

/// The languages that a trial's file at `path` may be a test of.
fn concerned<'a>(snapshot: &'a Snapshot, trial: &Trial, path: &str) -> Result<Vec<&'a Language>> {
    let entries = snapshot.workspace.settings.languages.iter().filter(|entry| {
        is_below_out(entry, path) && (entry.rendering().is_some() || trial.has_read(&entry.def))
    });
    entries.map(|entry| snapshot.workspace.load(entry)).collect()
}

/// The trial's outputs, and the orphans that pass its filter.
fn on_disk<'a>(snapshot: &'a Snapshot, mut trial: Trial) -> Result<Vec<File<'a>>> {
    let mut files = Vec::new();
    for output in &trial.contents.outputs {
        let mut origin = None;
        if let Some(subject) = &output.subject {
            let mut languages = concerned(snapshot, &trial, &output.path)?.into_iter();
            origin = languages.find_map(|language| origin_of(language, subject));
        }
        let (path, template) = (output.path.clone(), output.header.template.clone());
        files.push(File { path, template, state: State::UpToDate, origin });
    }
    let contents = std::mem::take(&mut trial.contents);
    let (inputs, header) = (&trial.workspace.inputs, trial.workspace.settings.header.clone());
    let destination = output::Destination::new(inputs, header.clone(), inputs.root().to_owned())?;
    let comparison = destination.compare(&trial.plan, contents)?;
    for update in comparison.updates {
        if let Ok(index) = files.binary_search_by(|file| file.path.cmp(&update.path)) {
            files[index].state = match update.was {
                Was::Missing => State::Missing,
                Was::Stale => State::Stale,
                Was::HandWritten => State::HandWritten,
            };
        }
    }
    let orphans =
        comparison.orphans.into_iter().map(|it| (it.path, Some(it.template), State::Orphan));
    let kept = comparison.spared.into_iter().map(|path| {
        let template = inputs.bytes(&path).ok().and_then(|bytes| header.owner(&bytes));
        (path, template, State::Kept)
    });
    for (path, template, state) in orphans.chain(kept) {
        let mut languages = concerned(snapshot, &trial, &path)?.into_iter();
        let origin = languages.find_map(|language| former_origin(language, &path));
        files.push(File { path, template: template.unwrap_or_default(), state, origin });
    }
    Ok(files)
}

pub(super) fn is_below_out(entry: &LanguageEntry, path: &str) -> bool {
    entry.rendering().is_none_or(|rendering| paths::below(&rendering.out, path).is_some())
}

/// The subject comes from another reading of the file, so only its place can be compared.
pub(super) fn declares(overload: &Overload, subject: &Subject) -> bool {
    let (ours, theirs) = (&overload.decl.name, &subject.declared_at);
    ours.range() == theirs.range() && ours.source().path == theirs.source().path
}

fn origin_of<'a>(language: &'a Language, subject: &Subject) -> Option<Origin<'a>> {
    let mut ids = language.model.intrinsics.iter().flat_map(|intrinsic| &intrinsic.overloads);
    let &id = ids.find(|&&id| declares(&language.model[id], subject))?;
    let overload = &language.model[id];
    let kept = &language.permutations(id).ok()?.kept;
    let about = match kept.iter().find(|each| each.signature == subject.signature) {
        Some(permutation) => About::Permutation(permutation, None),
        None => {
            let cases = conformance::cases_of(language, overload.name()).ok()?;
            About::Call(cases.into_iter().find(|case| case.text == *subject.signature)?)
        }
    };
    Some(Origin { language, overload, about })
}

/// The permutation whose builtin and hash an orphan's path names, if it is still declared.
fn former_origin<'a>(language: &'a Language, path: &str) -> Option<Origin<'a>> {
    let is_in_path = |name: &str| words(path).any(|word| word == name);
    let overloads =
        language.builtin_overloads().filter(|&id| is_in_path(language.model[id].name()));
    let mut judged = overloads.filter_map(|id| judged(language, id).ok()).flatten();
    let (permutation, excluder) = judged.find(|(each, _)| is_in_path(&each.hash))?;
    let overload = &language.model[permutation.overload];
    Some(Origin { language, overload, about: About::Permutation(permutation, excluder) })
}

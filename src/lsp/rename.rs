//! Renames a symbol everywhere, or not at all: the edits are tried in memory first.

use super::protocol::{self, AtPosition, Range};
use super::session::Session;
use super::symbols::{self, Occurrences, Places, Symbol};
use super::trial;
use super::unit::Unit;
use crate::base::{Diagnostic, Result, Span, names, parallel};
use crate::def::syntax::KEYWORDS;
use crate::def::syntax::ast::Kind;
use crate::def::{Group, words};
use crate::snapshot::Snapshot;
use crate::workspace::Stage;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Why a rename cannot be made.
type Refusal = String;

/// The names of some functions.
type Focus<'a> = BTreeSet<&'a str>;

struct Target<'a> {
    /// The name under the cursor.
    at: Span,
    symbol: Symbol<'a>,
    occurrences: Occurrences<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToName {
    #[serde(flatten)]
    at: AtPosition,
    new_name: String,
}

pub fn prepare(session: &Session, at: AtPosition) -> Result<Value, Refusal> {
    Ok(json!(Range::of(&target(session, &at)?.at)))
}

pub fn rename(session: &Session, ToName { at, new_name: new }: ToName) -> Result<Value, Refusal> {
    let Target { at, symbol, occurrences } = target(session, &at)?;
    let old = at.text();
    if KEYWORDS.contains(&&*new) || !names::is_identifier(&new) {
        return Err(format!("`{new}` cannot be a name"));
    }
    // To join two functions is no error, but no rename could undo it.
    let mut functions = occurrences.models.iter().flat_map(|model| model.group(Group::Builtins));
    let is_function = matches!(symbol, Symbol::Overload(_, decl) if decl.kind == Kind::Builtin);
    if is_function && new != old && functions.any(|other| *other.name == *new) {
        return Err(format!("there are overloads of `{new}` already"));
    }
    let mut files = BTreeMap::<PathBuf, Vec<&Span>>::new();
    for (path, span) in &occurrences.places {
        files.entry(path.clone().unwrap_or_default()).or_default().push(span);
    }
    let mut texts = session.editor.texts();
    texts.extend(files.iter().map(|(path, spans)| (path.clone(), replaced(spans, &new).into())));

    let (mut warnings, focus) = (Vec::new(), affected(symbol, &occurrences, &new));
    for before in session.units().filter(|unit| files.keys().any(|path| unit.reads(path))) {
        let after = Unit::new(before.home.clone(), &before.overrides, &texts);
        if let Some(error) = new_error(before, &after) {
            return Err(format!("renaming `{old}` to `{new}` would give an error: {error}"));
        }
        let before = trial::snapshot(before, session.editor.texts());
        let after = trial::snapshot(&after, texts.clone());
        warnings.extend(effect_on_tests(&before, &after, focus.as_ref()));
        let settings = before.iter().flat_map(|snapshot| settings_that_name(snapshot, old));
        warnings
            .extend(settings.map(|it| format!("{it} has the old name too, and is not changed.")));
    }
    if !warnings.is_empty() {
        protocol::warn(&format!("Renaming `{old}` to `{new}`: {}", warnings.join(" ")));
    }
    let edit = |span: &Span| json!({ "range": Range::of(span), "newText": new });
    let edits =
        files.into_iter().map(|(path, spans)| (path, spans.into_iter().map(edit).collect()));
    Ok(session.editor.edit(edits))
}

fn target<'a>(session: &'a Session, at: &AtPosition) -> Result<Target<'a>, Refusal> {
    let found =
        session.cursor(at).and_then(|(reading, byte)| Some((reading, reading.mention(byte)?)));
    let (reading, mention) = found.ok_or("there is no name here")?;
    let name = mention.at.text();
    let symbol = symbols::symbol(reading.model, &mention.declared_at)
        .ok_or_else(|| format!("mend the declaration of `{name}` first"))?;
    if matches!(symbol, Symbol::Overload(_, decl) if decl.kind == Kind::Operator) {
        return Err("an operator cannot be renamed".into());
    }
    let occurrences = symbols::occurrences(session, reading, &mention.declared_at);
    if let Some((_, fixed)) = occurrences.places.iter().find(|(path, _)| path.is_none()) {
        return Err(format!("`{name}` cannot be renamed, since {fixed} names it"));
    }
    if !symbol.is_local() {
        refuse_doubt(reading.unit, &occurrences, name)?;
    }
    Ok(Target { at: mention.at, symbol, occurrences })
}

/// Nobody knows whether a declaration or a language with a mistake uses the symbol called `name`.
fn refuse_doubt(unit: &Unit, occurrences: &Occurrences, name: &str) -> Result<(), Refusal> {
    if let Some(failure) = unit.failures.iter().next() {
        return Err(format!("mend this first, since its language may use `{name}`: {failure}"));
    }
    // A language that lacks the name may have lost the import that declares it.
    let models = unit.languages.iter().map(|it| &it.language.model);
    let lacking = models.filter(|model| symbols::global(model, name).is_none());
    let mut left_out =
        occurrences.models.iter().copied().chain(lacking).flat_map(|it| &it.left_out);
    match left_out.find(|span| words(span.text()).any(|word| word == name)) {
        Some(span) => Err(format!("mend the declaration at {span} first: it may use `{name}`")),
        None => Ok(()),
    }
}

/// The only functions whose tests a rename can change, if it is known which.
fn affected<'a>(symbol: Symbol, occurrences: &Occurrences<'a>, new: &'a str) -> Option<Focus<'a>> {
    // These reach signatures through matchers and rules too.
    if matches!(symbol, Symbol::Type(_) | Symbol::Enum(_) | Symbol::Entry(..)) {
        return None;
    }
    let places = Places::new(occurrences.places.iter().map(|(_, span)| span));
    let overloads = occurrences.models.iter().flat_map(|model| &model.overloads);
    let edited = overloads.filter(|it| places.any_in(&it.decl.span));
    let names: Focus = edited.flat_map(|it| [it.name(), new]).collect();
    (!names.is_empty()).then_some(names)
}

/// The file of `spans`, which are in order, with `new` in each of them.
fn replaced(spans: &[&Span], new: &str) -> String {
    let (original, mut text, mut done) = (&spans[0].source().text, String::new(), 0);
    for span in spans {
        text.extend([&original[done..span.range().start], new]);
        done = span.range().end;
    }
    text + &original[done..]
}

fn new_error<'a>(before: &Unit, after: &'a Unit) -> Option<&'a Diagnostic> {
    fn errors(unit: &Unit) -> impl Iterator<Item = &Diagnostic> {
        unit.languages.iter().flat_map(|it| it.errors.iter()).chain(unit.failures.iter())
    }
    // A rename moves no line, but it may change the words of an error.
    let line = |error: &Diagnostic| {
        error.place.as_ref().map(|at| (at.source().path.clone(), at.line_column().0))
    };
    let mut known = BTreeMap::<_, isize>::new();
    errors(before).for_each(|error| *known.entry(line(error)).or_default() += 1);
    errors(after).find(|error| {
        let left = known.entry(line(error)).or_default();
        *left -= 1;
        *left < 0
    })
}

fn effect_on_tests(
    before: &Result<Snapshot>,
    after: &Result<Snapshot>,
    focus: Option<&Focus>,
) -> Option<String> {
    let tests = |snapshot: &Result<Snapshot>| -> Result<BTreeSet<String>> {
        let snapshot = snapshot.as_ref().map_err(Clone::clone)?;
        let trial = match focus {
            Some(names) => snapshot.tests(names.iter().copied(), None)?,
            None => snapshot.run(&[Stage::Tests], None)?,
        };
        Ok(trial.contents.outputs.into_iter().map(|output| output.path).collect())
    };
    let (effect, errors) = match parallel::join(|| tests(before), || tests(after)) {
        (Ok(before), Ok(after)) => return changed_tests(&before, &after),
        (Ok(_), Err(errors)) => ("The tests then fail", errors),
        (Err(errors), _) => ("It may rename tests, which now fail", errors),
    };
    Some(format!("{effect} to generate: {}.", errors.iter().next()?))
}

/// The settings and rules files, of those that the snapshot has read, that have the word `name`.
fn settings_that_name(snapshot: &Snapshot, name: &str) -> Vec<String> {
    let inputs = &snapshot.workspace.inputs;
    let is_toml =
        |path: &PathBuf| path.extension().is_some_and(|it| it == "toml") && path.is_file();
    let sources = inputs.files_read().into_iter().filter(is_toml).flat_map(|it| inputs.source(it));
    sources
        .filter(|it| words(&it.text).any(|word| word == name))
        .map(|it| it.path.clone())
        .collect()
}

fn changed_tests(before: &BTreeSet<String>, after: &BTreeSet<String>) -> Option<String> {
    let (gone, new) = (before.difference(after), after.difference(before));
    let example = gone.clone().chain(new.clone()).next()?;
    let effect = match (gone.count(), new.count()) {
        (gone, new) if gone == new => format!("renames {}", names::count(gone, "test")),
        (gone, new) => format!("removes {} and adds {new}", names::count(gone, "test")),
    };
    Some(format!("This {effect}, such as {example}."))
}

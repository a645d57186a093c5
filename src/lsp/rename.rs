//! Renames a symbol everywhere, or not at all: the edits are tried in memory first.

use super::editor::Texts;
use super::protocol::{self, AtPosition, Range};
use super::session::Session;
use super::symbols::{self, Occurrences, Symbol};
use super::trial;
use super::unit::Unit;
use crate::base::{Diagnostic, Result, Span, names, paths};
use crate::def::syntax::KEYWORDS;
use crate::def::syntax::ast::Kind;
use crate::def::{Group, Model, words};
use crate::snapshot::Snapshot;
use crate::workspace::Stage;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Why a rename cannot be made.
type Refusal = String;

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

    let mut warnings = Vec::new();
    for before in session.units().filter(|unit| files.keys().any(|path| unit.reads(path))) {
        let after = Unit::new(before.home.clone(), &before.overrides, &texts);
        if let Some(error) = new_error(before, &after) {
            return Err(format!("renaming `{old}` to `{new}` would give an error: {error}"));
        }
        warnings.extend(consequences(session, [before, &after], &texts, old));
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
    let mut models = occurrences.models.iter().filter(|_| !symbol.is_local());
    if let Some(broken) = models.find_map(|model| doubt(model, name)) {
        return Err(format!("mend the declaration at {broken} first: it may use `{name}`"));
    }
    Ok(Target { at: mention.at, symbol, occurrences })
}

/// A declaration with a mistake that mentions `name`. Nobody knows what it means by that.
fn doubt<'a>(model: &'a Model, name: &str) -> Option<&'a Span> {
    model.left_out.iter().find(|span| words(span.text()).any(|word| word == name))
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

/// Sentences on what the rename does beyond the `.def` files.
fn consequences(session: &Session, units: [&Unit; 2], texts: &Texts, old: &str) -> Vec<String> {
    let before = trial::snapshot(units[0], session.editor.texts());
    let after = trial::snapshot(units[1], texts.clone());
    let mut sentences = Vec::new();
    let tests = |snapshot: &Result<Snapshot>| -> Result<BTreeSet<String>> {
        let trial = snapshot.as_ref().map_err(Clone::clone)?.run(&[Stage::Tests], None)?;
        Ok(trial.contents.outputs.into_iter().map(|output| output.path).collect())
    };
    match rayon::join(|| tests(&before), || tests(&after)) {
        (Ok(before), Ok(after)) => sentences.extend(changed_tests(&before, &after)),
        (before, Err(errors)) | (Err(errors), before) => {
            let effect = if before.is_ok() {
                "The tests then fail"
            } else {
                "It may rename tests, which now fail"
            };
            let first = errors.iter().take(1);
            sentences.extend(first.map(|error| format!("{effect} to generate: {error}.")));
        }
    }
    let mut rules = BTreeSet::new();
    for inputs in before.iter().map(|snapshot| &snapshot.workspace.inputs) {
        let read = inputs.files_read().into_iter().filter(|path| path.is_file());
        let settings = read.filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
        let names_it = |path: &PathBuf| {
            inputs.source(path).is_ok_and(|it| words(&it.text).any(|word| word == old))
        };
        rules.extend(settings.filter(names_it).map(|path| paths::display(inputs.root(), &path)));
    }
    sentences.extend(
        rules.iter().map(|file| format!("{file} has the old name too, and is not changed.")),
    );
    sentences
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

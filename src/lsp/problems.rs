//! Errors and lint findings for the editor, and the fixes that they suggest.

use super::editor::Editor;
use super::protocol::{self, Document, Position, Range};
use super::session::Session;
use super::unit::Unit;
use crate::base::diagnostic::Severity;
use crate::base::{Diagnostic, HashSet, Span};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// In one file. Nobody reads more, and an editor slows down on them.
const MOST_PROBLEMS: usize = 1000;

/// A diagnostic, and where the editor shows it.
struct Problem<'a> {
    diagnostic: &'a Diagnostic,
    unit: &'a Unit,
    /// `None` for the start of the file.
    place: Option<&'a Span>,
}

/// What the editor was last told: by URI, the buffer's version and its diagnostics.
#[derive(Default)]
pub struct Published(BTreeMap<String, (Option<i64>, Vec<Value>)>);

impl Published {
    /// Tells the editor what is new. Every version of a `.def` buffer gets an answer.
    pub fn update(&mut self, session: &Session) {
        let editor = &session.editor;
        let mut files = by_file(session);
        for (path, _) in editor.buffers.iter().filter(|(_, buffer)| buffer.is_def) {
            files.entry(path.clone()).or_default();
        }
        let now = files.iter().map(|(path, problems)| {
            let version = editor.buffers.get(path).and_then(|buffer| buffer.version);
            (editor.uri(path), (version, problems.iter().map(|it| it.json(editor)).collect()))
        });
        let mut before = std::mem::replace(&mut self.0, now.collect());
        let publish = |params| protocol::notify("textDocument/publishDiagnostics", params);
        for (uri, state) in &self.0 {
            if before.remove(uri).as_ref() != Some(state) {
                let mut params = json!({ "uri": uri, "diagnostics": state.1 });
                state.0.inspect(|&version| params["version"] = version.into());
                publish(params);
            }
        }
        before.keys().for_each(|uri| publish(json!({ "uri": uri, "diagnostics": [] })));
    }
}

fn by_file(session: &Session) -> BTreeMap<PathBuf, Vec<Problem<'_>>> {
    let (mut files, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::default());
    for unit in session.units() {
        let home = &unit.home;
        let mut add = |path: PathBuf, place: Option<_>, diagnostic: _| {
            let Diagnostic { message, .. }: &Diagnostic = diagnostic;
            // Languages that import one file find the same in it.
            if seen.insert((path.clone(), place.map(Span::range), message)) {
                files.entry(path).or_default().push(Problem { diagnostic, unit, place });
            }
        };
        let errors = unit.languages.iter().flat_map(|it| it.errors.iter().take(MOST_PROBLEMS));
        let warnings = unit.warnings.iter().take(MOST_PROBLEMS * unit.languages.len());
        for diagnostic in unit.failures.iter().chain(errors).chain(warnings) {
            // What lies in a built-in file is shown at the nearest place that the user can change.
            let related = diagnostic.related.iter().map(|(place, _)| place);
            let imports = diagnostic.place.iter().flat_map(Span::import_chain);
            let mut places = diagnostic.place.iter().chain(related).chain(imports);
            if let Some((path, place)) = places.find_map(|it| Some((home.path_of(it)?, it))) {
                add(path, Some(place), diagnostic);
            }
        }
        // Otherwise a file that cannot be analysed would look flawless.
        if let Some(file) = &home.lone {
            unit.failures.iter().for_each(|failure| add(file.clone(), None, failure));
        }
    }
    files.values_mut().for_each(|problems| problems.truncate(MOST_PROBLEMS));
    files
}

impl Problem<'_> {
    fn range(&self) -> Range {
        self.place.map(Range::of).unwrap_or_default()
    }

    fn is_in_its_place(&self) -> bool {
        self.place.map(std::ptr::from_ref) == self.diagnostic.place.as_ref().map(std::ptr::from_ref)
    }

    fn json(&self, editor: &Editor) -> Value {
        let Diagnostic { severity, rule, message, place, related, notes, help, .. } =
            self.diagnostic;
        let elsewhere = place.as_ref().filter(|_| !self.is_in_its_place());
        let mut text = elsewhere.map_or(message.clone(), |place| format!("{place}: {message}"));
        notes.iter().for_each(|note| text.extend(["\nnote: ", note]));
        help.iter().for_each(|help| text.extend(["\nhelp: ", help]));
        let related = related.iter().map(|(place, label)| (place, label));
        let related = elsewhere.map(|place| (place, message)).into_iter().chain(related);
        let related = related.filter_map(|(place, label)| {
            let location = editor.location(&self.unit.home.path_of(place)?, place);
            Some(json!({ "location": location, "message": label }))
        });
        let mut json = json!({
            "range": self.range(),
            "severity": if *severity == Severity::Error { 1 } else { 2 },
            "source": "defgen",
            "message": text,
            "relatedInformation": Value::from_iter(related),
        });
        rule.inspect(|&rule| json["code"] = rule.into());
        json
    }

    /// The title and the edit of the fix that the diagnostic suggests.
    fn replacement(&self) -> Option<(String, Value)> {
        let new = self.diagnostic.replacement.as_ref().filter(|_| self.is_in_its_place())?;
        let old = self.place?.text();
        let title = match new.as_str() {
            "" => format!("Remove `{old}`"),
            _ => format!("Replace `{old}` with `{new}`"),
        };
        Some((title, json!({ "range": self.range(), "newText": new })))
    }

    /// The same for a comment that allows a finding.
    fn allowance(&self, line_end: &str) -> Option<(String, Value)> {
        let (rule, place) = (self.diagnostic.rule?, self.place?);
        let line = place.source().text[..place.range().start].rsplit('\n').next()?;
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let start = Position { character: 0, ..self.range().start };
        let comment = format!("{indent}// defgen: allow({rule}){line_end}");
        let edit = json!({ "range": Range { start, end: start }, "newText": comment });
        Some((format!("Allow {rule} here"), edit))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InRange {
    text_document: Document,
    range: Range,
}

/// The quick fixes of the problems on the lines of a range.
pub fn fixes(session: &Session, InRange { text_document, range }: InRange) -> Option<Value> {
    let (editor, path) = (&session.editor, session.editor.path(&text_document));
    // In other files, a place may hold more than the word to replace.
    session.readings(path.clone()).next()?;
    let line_end = editor.buffers.get(&path)?.line_end;
    let mut actions = Vec::new();
    for problem in by_file(session).remove(&path).unwrap_or_default() {
        let Range { start, end } = problem.range();
        if start.line > range.end.line || end.line < range.start.line {
            continue;
        }
        let fixes = [(problem.replacement(), true), (problem.allowance(line_end), false)];
        actions.extend(fixes.into_iter().filter_map(|(fix, is_preferred)| {
            let (title, edit) = fix?;
            Some(json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": is_preferred,
                "diagnostics": [problem.json(editor)],
                "edit": editor.edit(std::iter::once((path.clone(), vec![edit]))),
            }))
        }));
    }
    Some(actions.into())
}

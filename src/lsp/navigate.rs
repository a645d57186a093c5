//! Definitions, references and lists of symbols.

use super::protocol::{self, AtPosition, InDocument, Range};
use super::session::{Reading, Session};
use super::symbols::{self, Symbol};
use super::trial;
use crate::base::HashSet;
use crate::def::syntax::ast::Kind;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

pub fn definition(session: &Session, at: AtPosition) -> Option<Value> {
    let editor = &session.editor;
    let Some((reading, byte)) = session.cursor(&at) else {
        let (path, name) = trial::origin(session, &editor.path(&at.text_document))?;
        return Some(editor.location(&path, &name));
    };
    let import = reading.model.imports.iter().find(|(span, _)| reading.touches(span, byte));
    let (file, range) = match import {
        Some((_, file)) => (file.clone(), Range::default()),
        None => {
            let name = reading.mention(byte)?.declared_at;
            (name.source().path.clone(), Range::of(&name))
        }
    };
    let Some(path) = reading.unit.home.path_of_source(&file) else {
        protocol::warn(&format!("This leads to {file}, which is not on disk."));
        return None;
    };
    Some(json!({ "uri": editor.uri(&path), "range": range }))
}

#[derive(Deserialize)]
pub struct ForReferences {
    #[serde(flatten)]
    at: AtPosition,
    #[serde(default)]
    context: Value,
}

pub fn references(session: &Session, params: ForReferences) -> Option<Value> {
    let (reading, byte) = session.cursor(&params.at)?;
    let name = reading.mention(byte)?.declared_at;
    let unwanted = (params.context["includeDeclaration"] == false)
        .then(|| (reading.unit.home.path_of(&name), name.range()));
    let found = symbols::occurrences(session, reading, &name).places.into_iter();
    let found = found.filter(|(path, span)| Some((path.clone(), span.range())) != unwanted);
    Some(found.filter_map(|(path, span)| Some(session.editor.location(&path?, &span))).collect())
}

/// The references in the cursor's own file.
pub fn highlights(session: &Session, at: AtPosition) -> Option<Value> {
    let (reading, byte) = session.cursor(&at)?;
    let found = symbols::occurrences(session, reading, &reading.mention(byte)?.declared_at);
    let here = found.places.iter().filter(|(path, _)| path.as_deref() == Some(reading.path));
    Some(here.map(|(_, span)| json!({ "range": Range::of(span) })).collect())
}

pub fn document_symbols(session: &Session, params: InDocument) -> Option<Value> {
    let reading = session.readings(session.editor.path(&params.text_document)).next()?;
    if session.editor.supports("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") {
        Some(in_file(reading).into_iter().map(tree).collect())
    } else {
        Some(listed(session, reading, "").collect())
    }
}

#[derive(Deserialize)]
pub struct Query {
    query: String,
}

pub fn workspace_symbols(session: &Session, Query { query }: Query) -> Option<Value> {
    let (query, mut seen) = (query.to_lowercase(), HashSet::default());
    let files = session.all_readings().filter(|reading| seen.insert(reading.path));
    Some(files.flat_map(|reading| listed(session, reading, &query)).collect())
}

fn in_file(reading: Reading<'_>) -> Vec<Symbol<'_>> {
    let is_here = |symbol: &Symbol| Arc::ptr_eq(symbol.name().source(), reading.source);
    in_order(symbols::declared(reading.model).filter(is_here))
}

fn in_order<'a>(symbols: impl IntoIterator<Item = Symbol<'a>>) -> Vec<Symbol<'a>> {
    let mut symbols: Vec<_> = symbols.into_iter().filter(|it| !it.is_local()).collect();
    symbols.sort_by_key(|symbol| symbol.name().range().start);
    symbols
}

fn tree(symbol: Symbol) -> Value {
    let mut json = json!({
        "name": symbol.name().text(),
        "kind": kind(symbol),
        "range": Range::of(symbol.extent()),
        "selectionRange": Range::of(symbol.name()),
        "children": Value::from_iter(in_order(symbol.children()).into_iter().map(tree)),
    });
    if let Symbol::Overload(_, decl) = symbol {
        json["detail"] = decl.to_string().into();
    }
    json
}

/// The symbols of a file that have the letters of `query` in their name, in that order.
fn listed<'a>(
    session: &Session,
    reading: Reading<'a>,
    query: &'a str,
) -> impl Iterator<Item = Value> + use<'a> {
    let uri = session.editor.uri(reading.path);
    let is_wanted = move |symbol: &Symbol| {
        let mut letters = symbol.name().text().chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let symbols = in_file(reading).into_iter();
    let symbols = symbols.flat_map(|it| std::iter::once(it).chain(in_order(it.children())));
    symbols.filter(is_wanted).map(move |symbol| {
        let location = json!({ "uri": uri, "range": Range::of(symbol.name()) });
        let mut json =
            json!({ "name": symbol.name().text(), "kind": kind(symbol), "location": location });
        if let Symbol::Entry(owner, _) = symbol {
            json["containerName"] = (*owner.name).into();
        }
        json
    })
}

/// The protocol's `SymbolKind`.
fn kind(symbol: Symbol) -> u8 {
    match symbol {
        Symbol::Enum(_) => 10,
        Symbol::Entry(..) => 22,
        Symbol::Type(_) => 23,
        Symbol::TypeMatcher(_) | Symbol::EnumMatcher(_) => 11,
        Symbol::Overload(_, decl) => match decl.kind {
            Kind::Builtin => 12,
            Kind::Operator => 25,
            Kind::Constructor | Kind::Converter => 9,
        },
        Symbol::Parameter(..) => 13,
        Symbol::Template(_) => 26,
    }
}

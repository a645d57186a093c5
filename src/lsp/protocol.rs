//! The few shapes of the protocol that the server reads, and its ways to name a file and a place.
//! Answers are written as JSON where they are made.

use crate::base::{Source, Span, paths};
use lsp_server::{Message, Notification};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Both from 0. `character` counts UTF-16 code units.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Deserialize, Serialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Deserialize)]
pub struct Document {
    pub uri: String,
    pub version: Option<i64>,
    pub text: Option<String>,
    #[serde(rename = "languageId")]
    pub language: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InDocument {
    pub text_document: Document,
    #[serde(default)]
    pub content_changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Change {
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AtPosition {
    pub text_document: Document,
    pub position: Position,
}

impl Position {
    pub fn of(source: &Source, byte: usize) -> Self {
        let (line, column) = source.line_column(byte);
        let before = source.text[..byte].chars().rev().take(column - 1);
        Self { line: line - 1, character: before.map(char::len_utf16).sum() }
    }

    /// The byte in `text`, whose lines end with `\n`. Past the end of a line is at its end.
    pub fn byte(self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line).map(str::len).sum();
        let mut units = 0;
        let is_before = |character: &char| {
            units += character.len_utf16();
            units <= self.character && *character != '\n'
        };
        start + text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()
    }
}

impl Range {
    pub fn of(span: &Span) -> Self {
        let at = |byte| Position::of(span.source(), byte);
        Self { start: at(span.range().start), end: at(span.range().end) }
    }
}

/// What a URI cannot hold as it is.
const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The path of a `file:` URI.
pub fn path(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8_lossy();
    let local = ["//localhost", "//"].map(|host| rest.strip_prefix(host));
    let path = local.into_iter().flatten().find(|path| path.starts_with('/')).unwrap_or(&rest);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(path.get(usize::from(has_drive)..)?.into())
}

pub fn uri(path: &Path) -> String {
    let path = paths::to_slash(path);
    let slashes = match path.as_bytes() {
        [b'/', b'/', ..] => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    format!("file:{slashes}{}", utf8_percent_encode(&path, RESERVED))
}

pub fn send(message: impl Into<Message>) {
    // An editor that has stopped listening also ends the input, which stops the server.
    _ = message.into().write(&mut std::io::stdout().lock());
}

pub fn notify(method: &str, params: Value) {
    send(Notification { method: method.to_owned(), params });
}

/// Shows the user a warning.
pub fn warn(message: &str) {
    notify("window/showMessage", json!({ "type": 2, "message": message }));
}

//! Input text, and places in it. A span owns a share of its text, so it can be shown anywhere.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// What the path of a built-in file starts with in messages.
pub const BUILT_IN: &str = "<built in>";

/// The text of one input file, with `\n` line ends.
pub struct Source {
    /// The name that messages use: relative to the root where possible, with `/`.
    pub path: String,
    pub text: String,
    /// The `import` that brought the file in.
    pub imported_at: Option<Span>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::imported(path, text, None)
    }

    pub fn imported(
        path: impl Into<String>,
        text: impl Into<String>,
        imported_at: Option<Span>,
    ) -> Arc<Self> {
        let mut text = text.into();
        if let Cow::Owned(changed) = with_newlines(&text) {
            text = changed;
        }
        let path = path.into();
        Arc::new(Self { path, text, imported_at, line_starts: OnceLock::new() })
    }

    pub fn is_built_in(&self) -> bool {
        self.path.starts_with(BUILT_IN)
    }

    /// The span of a range of bytes, moved onto character boundaries inside the text.
    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.ceil_char_boundary(bytes.end.max(start));
        Span { source: self.clone(), start: start as u32, end: end as u32 }
    }

    /// The line and column of a byte, both from 1. Columns count characters.
    pub fn line_column(&self, byte: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let after_newlines = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_newlines).collect()
        });
        let line = starts.partition_point(|&start| start <= byte);
        (line, self.text[starts[line - 1]..byte].chars().count() + 1)
    }
}

/// `text` with every kind of line end as `\n`.
pub fn with_newlines(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Whether `text` starts with one of the marks that git puts around a merge conflict.
pub fn is_conflict_marker(text: &str) -> bool {
    ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|mark| text.starts_with(mark))
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.path)
    }
}

/// A piece of a [`Source`]. It prints as `path:line:column`.
#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    pub fn line_column(&self) -> (usize, usize) {
        self.source.line_column(self.start as usize)
    }

    /// The imports that lead to this span's file, the nearest first.
    pub fn import_chain(&self) -> impl Iterator<Item = &Span> {
        std::iter::successors(self.source.imported_at.as_ref(), |at| at.source.imported_at.as_ref())
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.line_column();
        write!(f, "{}:{line}:{column}", self.source.path)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

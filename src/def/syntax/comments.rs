//! The comments of a file, which the grammar takes for white space, and whose they are.

use crate::base::{Source, Span};
use std::ops::Range;
use std::sync::Arc;

/// One file with its comments.
pub struct Text {
    pub source: Arc<Source>,
    /// In order, as ranges of bytes.
    pub comments: Vec<Range<usize>>,
}

impl Text {
    /// `bytes` without the space and comments at their end.
    pub(super) fn trimmed(&self, bytes: Range<usize>) -> Span {
        let mut end = bytes.end;
        let mut comments = self.comments_before(end).iter().rev();
        loop {
            end = self.source.text[..end].trim_end_matches(is_space).len();
            match comments.next() {
                Some(comment) if comment.end >= end && comment.start >= bytes.start => {
                    end = comment.start
                }
                _ => return self.source.span(bytes.start..end),
            }
        }
    }

    fn comments_before(&self, byte: usize) -> &[Range<usize>] {
        &self.comments[..self.comments.partition_point(|comment| comment.start < byte)]
    }

    /// The comments that have lines of their own directly above `declaration`, the nearest first.
    pub fn comments_above(&self, declaration: &Span) -> impl Iterator<Item = Span> {
        let (text, mut next) = (&self.source.text, declaration.range().start);
        self.comments_before(next).iter().rev().map_while(move |comment| {
            let gap = &text[comment.end..std::mem::replace(&mut next, comment.start)];
            let before = text[..comment.start].trim_end_matches([' ', '\t']);
            let is_attached = gap.trim_matches([' ', '\t']) == "\n"
                && (before.is_empty() || before.ends_with('\n'));
            is_attached.then(|| self.source.span(comment.clone()))
        })
    }

    /// The `///` lines above `declaration`. A longer run of slashes is a ruler.
    pub fn doc(&self, declaration: &Span) -> String {
        let comments: Vec<Span> = self.comments_above(declaration).collect();
        let lines = comments.iter().rev().filter_map(|comment| comment.text().strip_prefix("///"));
        let lines = lines
            .filter(|line| !line.starts_with('/'))
            .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end());
        lines.collect::<Vec<_>>().join("\n")
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

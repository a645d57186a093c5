//! The comments of a file, which the grammar takes for white space, and whose they are.

use crate::base::{Source, Span};
use std::ops::Range;
use std::sync::Arc;

/// One file with its comments.
pub struct Text {
    pub source: Arc<Source>,
    /// In order, as ranges of bytes.
    pub comments: Vec<Range<usize>>,
    /// In order, the runs of attributes and `implicit(…)` that have comments among them.
    pub(super) commented_prefixes: Vec<Range<usize>>,
}

impl Text {
    pub(super) fn new(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), comments: Vec::new(), commented_prefixes: Vec::new() }
    }

    /// The comments that start within `bytes`.
    pub fn comments_in(&self, bytes: Range<usize>) -> &[Range<usize>] {
        &self.comments_before(bytes.end)[self.comments_before(bytes.start).len()..]
    }

    fn starts_line(&self, byte: usize) -> bool {
        let before = self.source.text[..byte].trim_end_matches(|c| is_space(c) && c != '\n');
        before.is_empty() || before.ends_with('\n')
    }

    fn comments_before(&self, byte: usize) -> &[Range<usize>] {
        &self.comments[..self.comments.partition_point(|comment| comment.start < byte)]
    }

    /// The comments that have lines of their own directly above `declaration`, the nearest first.
    pub fn comments_above(&self, declaration: &Span) -> impl Iterator<Item = Span> {
        let (text, mut next) = (&self.source.text, declaration.range().start);
        self.comments_before(next).iter().rev().map_while(move |comment| {
            let gap = &text[comment.end..std::mem::replace(&mut next, comment.start)];
            let is_attached = gap.trim_matches(|c| is_space(c) && c != '\n') == "\n"
                && self.starts_line(comment.start);
            is_attached.then(|| self.source.span(comment.clone()))
        })
    }

    /// The `///` lines above `declaration` and among its attributes. More slashes make a ruler.
    pub fn doc(&self, declaration: &Span) -> String {
        let mut comments: Vec<_> = self.comments_above(declaration).map(|it| it.range()).collect();
        comments.reverse();
        let prefixes = &self.commented_prefixes;
        if let Ok(at) = prefixes.binary_search_by_key(&declaration.range().start, |run| run.start) {
            let among = self.comments_in(prefixes[at].clone()).iter();
            comments.extend(among.filter(|comment| self.starts_line(comment.start)).cloned());
        }
        let lines = comments
            .into_iter()
            .filter_map(|comment| self.source.text[comment].strip_prefix("///"))
            .filter(|line| !line.starts_with('/'))
            .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end());
        lines.collect::<Vec<_>>().join("\n")
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

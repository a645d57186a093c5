//! The parser that pest derives, and the letters that it reads.

use super::tokens::{Token, letter, tokens};
use crate::base::{Diagnostic, Result, Source, Span, limits};
use pest::Parser;
use std::ops::Range;
use std::sync::Arc;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/def.pest"]
struct Grammar;

/// Its positions count tokens.
pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The tokens of one file.
pub struct Lexed<'a> {
    pub source: &'a Arc<Source>,
    letters: String,
    /// The bytes of each.
    places: Vec<Range<u32>>,
}

impl<'a> Lexed<'a> {
    /// It also finds the `comments`. It refuses deep `<…>`, on which pest would recurse without a
    /// limit, and a merge conflict, whose two sides would give a cascade of errors.
    pub fn new(source: &'a Arc<Source>, comments: &mut Vec<Range<usize>>) -> Result<Self> {
        let (mut lexed, mut depth) =
            (Self { source, letters: String::new(), places: Vec::new() }, 0usize);
        for Token { letter, bytes } in tokens(&source.text) {
            match letter {
                letter::COMMENT => {
                    comments.push(bytes);
                    continue;
                }
                letter::OPEN_COMMENT => comments.push(bytes.clone()),
                b'(' | b')' => depth = 0,
                b'>' => depth = depth.saturating_sub(1),
                b'<' if source.text[bytes.start..].starts_with("<<<<<<< ") => {
                    return Err(conflict_marker(source, bytes.start).into());
                }
                b'<' if depth == limits::NESTING => {
                    let message =
                        format!("types nest deeper than the limit of {}", limits::NESTING);
                    return Err(Diagnostic::error(message).at(&source.span(bytes)).into());
                }
                b'<' => depth += 1,
                _ => {}
            }
            lexed.letters.push(letter.into());
            lexed.places.push(bytes.start as u32..bytes.end as u32);
        }
        Ok(lexed)
    }

    /// The prefixes and bodies of the declarations, and what stands in the place of one.
    pub fn pieces(&self) -> Result<impl Iterator<Item = Pair<'_>>> {
        let unreadable = |_| Diagnostic::error("cannot parse this file").at(&self.token(0));
        let pieces = Grammar::parse(Rule::file, &self.letters).map_err(unreadable)?;
        Ok(pieces.filter(|piece| piece.as_rule() != Rule::EOI))
    }

    /// `None` past the last token.
    pub fn letter(&self, position: usize) -> Option<u8> {
        self.letters.as_bytes().get(position).copied()
    }

    /// The bytes of a token. Past the last one, it is the end of the text.
    pub fn bytes(&self, position: usize) -> Range<usize> {
        let end = self.source.text.len();
        self.places.get(position).map_or(end..end, |it| it.start as usize..it.end as usize)
    }

    pub fn token(&self, position: usize) -> Span {
        self.source.span(self.bytes(position))
    }

    /// The byte at which the token before `position` ends.
    pub fn end_before(&self, position: usize) -> usize {
        position.checked_sub(1).map_or(0, |last| self.bytes(last).end)
    }

    /// From the first of some tokens to the last.
    pub fn span(&self, positions: Range<usize>) -> Span {
        self.source.span(self.bytes(positions.start).start..self.end_before(positions.end))
    }
}

/// The positions of its tokens.
pub fn positions(pair: &Pair) -> Range<usize> {
    let span = pair.as_span();
    span.start()..span.end()
}

pub fn conflict_marker(source: &Arc<Source>, start: usize) -> Diagnostic {
    let marker = source.span(start..start + 7);
    Diagnostic::error(format!("merge conflict marker `{}`", marker.text())).at(&marker)
}

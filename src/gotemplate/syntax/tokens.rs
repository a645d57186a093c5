//! Cuts a template into text and actions, and each action into tokens.

use super::tree::Place;
use crate::base::{Diagnostic, Source};
use crate::gotemplate::limits;
use memchr::memmem::Finder;
use pest::Parser;
use pest::iterators::Pair;
use std::sync::{Arc, LazyLock};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/gotmpl.pest"]
struct Grammar;

/// Boxed, because it passes through every level of the parser.
pub type Parsed<T> = Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy)]
pub struct Token {
    pub rule: Rule,
    pub at: Place,
    pub follows_space: bool,
}

/// What is left of one `{{ … }}`, without its spaces.
pub struct Action {
    pub at: Place,
    /// The next token is last.
    tokens: Vec<Token>,
}

impl Action {
    pub fn peek(&self) -> Option<Token> {
        self.peek_at(0)
    }

    pub fn peek_at(&self, ahead: usize) -> Option<Token> {
        self.tokens.iter().nth_back(ahead).copied()
    }

    pub fn take(&mut self) -> Option<Token> {
        self.tokens.pop()
    }

    pub fn take_if(&mut self, rule: Rule) -> Option<Token> {
        self.tokens.pop_if(|token| token.rule == rule)
    }
}

pub enum Piece {
    Text(Place),
    Action(Action),
}

pub struct Scanner<'s> {
    source: &'s Arc<Source>,
    position: usize,
}

static OPENING: LazyLock<Finder> = LazyLock::new(|| Finder::new("{{"));
const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

impl<'s> Scanner<'s> {
    pub fn new(source: &'s Arc<Source>) -> Self {
        Self { source, position: 0 }
    }

    /// The next piece that is neither a comment nor trimmed away. An error ends the scan.
    pub fn next_piece(&mut self) -> Parsed<Option<Piece>> {
        let text = &self.source.text;
        while self.position < text.len() {
            let start = self.position;
            let rest = &text[start..];
            if rest.starts_with("{{") {
                match self.action()? {
                    Some(action) => return Ok(Some(Piece::Action(action))),
                    None => continue,
                }
            }
            let length = OPENING.find(rest.as_bytes()).unwrap_or(rest.len());
            let (mut kept, after) = rest.split_at(length);
            if after.strip_prefix("{{-").is_some_and(|inside| inside.starts_with(BLANKS)) {
                kept = kept.trim_end_matches(BLANKS);
            }
            self.position += length;
            if !kept.is_empty() {
                return Ok(Some(Piece::Text(Place::new(start, start + kept.len()))));
            }
        }
        Ok(None)
    }

    /// Reads the action that starts here; `None` for a comment.
    fn action(&mut self) -> Parsed<Option<Action>> {
        let (text, start) = (&self.source.text, self.position);
        // pest keeps every token of what it is given, so it is given a bounded window.
        let window = &text[start..text.floor_char_boundary(start + limits::ACTION_BYTES)];
        let mut tokens = Vec::new();
        let mut is_comment = false;
        let action = Grammar::parse(Rule::action, window).into_iter().flatten();
        for pair in action.flat_map(Pair::into_inner) {
            let (rule, span) = (pair.as_rule(), pair.as_span());
            let end = start + span.end();
            match rule {
                Rule::trim_before => {}
                Rule::comment => is_comment = true,
                Rule::open_comment => return Err(self.unclosed("this comment has no `*/`").into()),
                Rule::end | Rule::trim_after => {
                    self.position = match rule {
                        Rule::end => end,
                        _ => text.len() - text[end..].trim_start_matches(BLANKS).len(),
                    };
                    tokens.reverse();
                    return Ok((!is_comment).then(|| Action { at: Place::new(start, end), tokens }));
                }
                _ => {
                    let at = Place::new(start + span.start(), end);
                    let follows_space = window[..span.start()].ends_with(BLANKS);
                    tokens.push(Token { rule, at, follows_space });
                }
            }
        }
        Err(Box::new(if is_comment {
            Diagnostic::error("this comment is not followed at once by `}}` or ` -}}`")
                .at(&self.source.span(start..start + 2))
        } else {
            self.unclosed("this `{{` has no `}}`")
        }))
    }

    fn unclosed(&self, message: &str) -> Diagnostic {
        let mut message = message.to_owned();
        if self.source.text.len() - self.position > limits::ACTION_BYTES {
            message += &format!(" within the limit of {} KiB", limits::ACTION_BYTES >> 10);
        }
        Diagnostic::error(message).at(&self.source.span(self.position..self.position + 2))
    }
}

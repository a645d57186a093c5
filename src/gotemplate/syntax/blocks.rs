//! Parses the structure of a template: text, definitions, and the actions that `end` closes.

use super::Vocabulary;
use super::scope::Scope;
use super::tokens::{Action, Parsed, Piece, Rule, Scanner, Token};
use super::tree::{Arm, Block, Body, Constant, Expr, File, Kind, Node, Place, Rounds, Slot};
use crate::base::{Diagnostic, Diagnostics, Result, Source};
use crate::gotemplate::limits;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use std::mem::replace;
use std::sync::Arc;

pub const KEYWORDS: [&str; 10] =
    ["block", "break", "continue", "define", "else", "end", "if", "range", "template", "with"];

const MOST_ERRORS: usize = 20;

pub fn parse(source: &Arc<Source>, vocabulary: Vocabulary) -> Result<File> {
    super::refuse_conflict(source)?;
    let mut parser = Parser {
        source,
        vocabulary,
        scanner: Scanner::new(source),
        scope: Scope::new(),
        nesting: 0,
        strings: IndexSet::default(),
        definitions: IndexMap::default(),
        errors: Vec::new(),
    };
    let body = parser.file().map_err(|error| parser.errors.push(*error));
    match body {
        Ok(body) if parser.errors.is_empty() => Ok(File {
            body,
            definitions: (parser.definitions.into_iter())
                .map(|(name, (_, body))| (name, body))
                .collect(),
            strings: parser.strings.into_iter().collect(),
        }),
        _ => Err(Diagnostics(parser.errors).sorted()),
    }
}

pub struct Parser<'s> {
    pub source: &'s Arc<Source>,
    pub vocabulary: Vocabulary,
    scanner: Scanner<'s>,
    pub scope: Scope<'s>,
    nesting: usize,
    pub strings: IndexSet<Box<str>, RandomState>,
    definitions: IndexMap<String, (Place, Body), RandomState>,
    errors: Vec<Diagnostic>,
}

/// What ended a block.
enum Stop {
    File,
    End(Place),
    /// With the rest of its action.
    Else(Action),
}

impl<'s> Parser<'s> {
    pub fn text(&self, token: Token) -> &'s str {
        token.at.text(self.source)
    }

    pub fn error(&self, at: Place, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(&at.span(self.source))
    }

    /// Notes a mistake after which the parser can go on.
    pub fn recover<T>(&mut self, result: Parsed<T>) -> Option<T> {
        result.map_err(|error| self.report(*error)).ok()
    }

    pub fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < MOST_ERRORS {
            self.errors.push(error);
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.errors.len() >= MOST_ERRORS
    }

    /// Runs `parse` one level deeper.
    pub fn nested<T>(
        &mut self,
        at: Place,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.nesting == limits::NESTING {
            let message = format!("this is nested past the limit of {} levels", limits::NESTING);
            return Err(self.error(at, message).into());
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn file(&mut self) -> Parsed<Body> {
        let (at, message) = match self.block()? {
            (nodes, Stop::File) => return Ok(self.body(nodes)),
            (_, Stop::End(at)) => (at, "this `end` has nothing to close"),
            (_, Stop::Else(action)) => (action.at, "this `else` has no `if`, `with` or `range`"),
        };
        Err(self.error(at, message).into())
    }

    fn body(&self, nodes: Block) -> Body {
        let is_blank = |node: &Node| match node {
            Node::Text(text) => text.trim().is_empty(),
            _ => false,
        };
        Body { is_blank: nodes.iter().all(is_blank), nodes, slots: self.scope.frame_size() }
    }

    /// The nodes up to the next `else` or `end`. Their variables end there too.
    fn block(&mut self) -> Parsed<(Block, Stop)> {
        let mark = self.scope.mark();
        let mut nodes = Vec::new();
        let stop = loop {
            let mut action = match self.scanner.next_piece()? {
                None => break Stop::File,
                Some(Piece::Action(action)) => action,
                Some(Piece::Text(at)) => {
                    nodes.push(Node::Text(at.text(self.source).into()));
                    continue;
                }
            };
            if self.has_given_up() {
                let message = format!("stopping after {MOST_ERRORS} errors");
                return Err(self.error(action.at, message).into());
            }
            match self.take_keyword(&mut action) {
                Some("else") => break Stop::Else(action),
                Some("end") => {
                    self.expect_no_more(&action);
                    break Stop::End(action.at);
                }
                Some(keyword) => nodes.extend(self.control(keyword, action)?),
                None => nodes.push(self.plain(action)),
            }
        };
        self.scope.leave(mark);
        Ok((nodes, stop))
    }

    fn take_keyword(&mut self, action: &mut Action) -> Option<&'s str> {
        let word = action.peek().map(|it| self.text(it)).filter(|word| KEYWORDS.contains(word))?;
        action.take();
        if let Some(next) = action.peek()
            && !next.follows_space
            && !self.text(next).starts_with(['.', '('])
        {
            self.report(self.error(next.at, format!("`{word}` needs a space after it")));
        }
        Some(word)
    }

    fn plain(&mut self, mut action: Action) -> Node {
        match self.action_pipeline(&mut action, 1) {
            (value, variables) if variables.is_empty() => Node::Print(value),
            (value, _) => Node::Discard(value),
        }
    }

    fn control(&mut self, keyword: &str, mut action: Action) -> Parsed<Option<Node>> {
        let at = action.at;
        match keyword {
            "if" | "with" => self.nested(at, |parser| parser.choice(keyword, action)).map(Some),
            "range" => self.nested(at, |parser| parser.range(action)).map(Some),
            "break" | "continue" => {
                self.expect_no_more(&action);
                match &mut self.scope.loop_breaks {
                    Some(breaks) => *breaks |= keyword == "break",
                    None => self
                        .report(self.error(at, format!("this `{keyword}` is outside any `range`"))),
                }
                Ok(Some(if keyword == "break" { Node::Break } else { Node::Continue }))
            }
            "define" => {
                if self.nesting > 0 {
                    let error = self.error(at, "`define` is allowed only at the top level");
                    return Err(error.help("an `{{end}}` may be missing before it").into());
                }
                let name = self.template_name(keyword, &mut action);
                if name.is_some() {
                    self.expect_no_more(&action);
                }
                self.define(keyword, at, name).map(|()| None)
            }
            _ => {
                let name = self.template_name(keyword, &mut action);
                let call = name.clone().map(|(name, at)| {
                    let data = match (keyword, action.peek()) {
                        ("template", None) => Expr { at, kind: Kind::Constant(Constant::Nil) },
                        _ => self.action_pipeline(&mut action, 1).0,
                    };
                    Node::Call { name: self.intern(&name), at, data }
                });
                if keyword == "block" {
                    self.define(keyword, at, name)?;
                }
                Ok(call)
            }
        }
    }

    fn choice(&mut self, keyword: &str, mut action: Action) -> Parsed<Node> {
        let (opened, mark) = (action.at, self.scope.mark());
        let mut arms = Vec::new();
        let otherwise = loop {
            let (mut condition, _) = self.action_pipeline(&mut action, 1);
            let before_dot = self.scope.mark();
            if keyword == "with" {
                condition = Expr::store(self.scope.declare("."), condition);
            }
            let (body, stop) = self.block()?;
            self.scope.leave(before_dot);
            arms.push(Arm { condition, body });
            match stop {
                Stop::Else(rest) if rest.peek().is_some_and(|next| self.text(next) == keyword) => {
                    action = rest;
                    self.take_keyword(&mut action);
                }
                stop => break self.last_branch(keyword, opened, stop)?,
            }
        };
        self.scope.leave(mark);
        Ok(Node::Choice { arms, otherwise })
    }

    fn range(&mut self, mut action: Action) -> Parsed<Node> {
        let mark = self.scope.mark();
        let assigned_before = replace(&mut self.scope.lowest_assigned, Slot::MAX);
        let (mut collection, mut variables) = self.action_pipeline(&mut action, 2);
        let (element, key) = (variables.pop(), variables.pop());
        let dot = self.scope.declare(".");
        let outer_breaks = self.scope.loop_breaks.replace(false);
        let (body, stop) = self.block()?;
        let breaks = replace(&mut self.scope.loop_breaks, outer_breaks);
        let is_independent = breaks == Some(false) && self.scope.lowest_assigned >= dot;
        self.scope.lowest_assigned = self.scope.lowest_assigned.min(assigned_before);
        self.scope.leave(dot);
        let otherwise = self.last_branch("range", action.at, stop)?;
        self.scope.leave(mark);
        // Only the `else` branch would see the whole collection in the loop's own variables.
        for own in [element, key].into_iter().flatten().filter(|&slot| slot >= mark) {
            collection = match collection.kind {
                Kind::Store(slot, value) if slot == own && otherwise.is_empty() => *value,
                _ => collection,
            };
        }
        Ok(Node::Range {
            collection,
            rounds: Rounds { key, element, dot, is_independent },
            body,
            otherwise,
        })
    }

    /// The plain `else` branch, if `stop` opens one, and the `end` after it.
    fn last_branch(&mut self, keyword: &str, opened: Place, stop: Stop) -> Parsed<Block> {
        let Stop::Else(action) = stop else {
            return self.expect_end(keyword, opened, stop).map(|()| Block::default());
        };
        if let Some(word @ ("if" | "with" | "range")) = action.peek().map(|next| self.text(next)) {
            let error = self.error(action.at, format!("`else {word}` cannot follow `{keyword}`"));
            let help = format!("write `{{{{else}}}}{{{{{word} …}}}}`, with an `end` of its own");
            return Err(error.help(help).into());
        }
        self.expect_no_more(&action);
        let (nodes, stop) = self.block()?;
        self.expect_end(keyword, opened, stop).map(|()| nodes)
    }

    fn expect_end(&self, keyword: &str, opened: Place, stop: Stop) -> Parsed<()> {
        Err(Box::new(match stop {
            Stop::End(_) => return Ok(()),
            Stop::File => self.error(opened, format!("this `{keyword}` has no `end`")),
            Stop::Else(action) => self
                .error(action.at, format!("found `else` where `{keyword}` needs its `end`"))
                .also(&opened.span(self.source), "opened here"),
        }))
    }

    fn expect_no_more(&mut self, action: &Action) {
        if let Some(token) = action.peek() {
            self.report(self.unexpected(token));
        }
    }

    fn template_name(&mut self, keyword: &str, action: &mut Action) -> Option<(String, Place)> {
        let name = match action.take() {
            Some(token) if matches!(token.rule, Rule::string | Rule::raw_string) => {
                self.string(token).map(|name| (name, token.at))
            }
            other => {
                let at = other.map_or(action.at, |token| token.at);
                Err(self.error(at, format!("`{keyword}` needs a template's name in quotes")).into())
            }
        };
        self.recover(name)
    }

    /// Parses a named template up to its `end`.
    fn define(&mut self, keyword: &str, at: Place, name: Option<(String, Place)>) -> Parsed<()> {
        let outer = replace(&mut self.scope, Scope::new());
        let (nodes, stop) = self.nested(at, Self::block)?;
        self.expect_end(keyword, at, stop)?;
        let body = self.body(nodes);
        self.scope = outer;
        let Some((name, named_at)) = name else { return Ok(()) };
        match self.definitions.get(&name) {
            Some((_, earlier)) if !earlier.is_blank && body.is_blank => {}
            Some((first, earlier)) if !earlier.is_blank => {
                let error = self.error(named_at, format!("the template `{name}` is defined twice"));
                self.report(error.also(&first.span(self.source), "first defined here"));
            }
            _ => _ = self.definitions.insert(name, (named_at, body)),
        }
        Ok(())
    }
}

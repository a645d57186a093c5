//! Finds the places in C++ and `.proto` text that list entries of an enum.

use super::knowledge::KNOWN;
use super::tokens::{Token, end_of_directive, tokens};
use crate::base::{HashMap, Source, Span, names};
use std::iter::Peekable;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A switch without `default`.
    ClosedSwitch,
    /// A switch with `default`, or with cases that cannot be read.
    OpenSwitch,
    /// A switch whose `default` stops the program.
    TrappingSwitch,
    /// An `enum` with its entries.
    Declaration,
    /// One entry outside a `case`.
    Mention,
}

pub struct List {
    pub kind: Kind,
    /// The keyword that starts it, or the mention.
    pub at: Span,
    /// The enum as the text names it: `core::BuiltinFn`.
    pub ty: String,
    /// As the text spells them, each with its place.
    pub names: Vec<(String, Span)>,
}

/// A mention is kept only if its last word `is_wanted`.
pub fn scan(source: &Arc<Source>, is_wanted: &dyn Fn(&str) -> bool) -> Vec<List> {
    let mut scanner = Scanner {
        source,
        tokens: tokens(&source.text).peekable(),
        macros: HashMap::default(),
        open: Vec::new(),
        depth: 0,
        lists: Vec::new(),
    };
    while let Some(token) = scanner.tokens.next() {
        scanner.step(token, is_wanted);
    }
    scanner.lists
}

/// A macro that has `case` labels in its body.
struct Macro<'a> {
    parameters: Vec<&'a str>,
    labels: Vec<Vec<Token<'a>>>,
}

struct Scanner<'a, I: Iterator> {
    source: &'a Arc<Source>,
    tokens: Peekable<I>,
    macros: HashMap<&'a str, Macro<'a>>,
    /// The switches around the current token, each with the depth of braces outside it.
    open: Vec<(usize, List)>,
    depth: usize,
    lists: Vec<List>,
}

impl<'a, I: Iterator<Item = Token<'a>> + Clone> Scanner<'a, I> {
    fn step(&mut self, token: Token<'a>, is_wanted: &dyn Fn(&str) -> bool) {
        match token.text {
            "{" => self.depth += 1,
            "}" => {
                self.depth = self.depth.saturating_sub(1);
                let ended = self.open.pop_if(|(outside, _)| *outside >= self.depth);
                self.lists.extend(ended.map(|(_, list)| list).filter(|it| !it.names.is_empty()));
            }
            "#" if self.take("define") => self.define(token),
            "switch" if self.take("(") => {
                self.arguments();
                self.open.push((self.depth, self.list(Kind::ClosedSwitch, token, String::new())));
            }
            "case" => {
                let label = path(&mut self.tokens);
                match self.take(":") {
                    true => self.add_label(&joined(&label), self.span(token, &label)),
                    false => self.set_kind(Kind::OpenSwitch),
                }
            }
            "default" if self.take(":") => {
                let first = self.tokens.clone().find(|token| token.text != "{");
                let is_trap = |glob: &String| first.is_some_and(|it| names::matches(glob, it.text));
                let traps = KNOWN.cases.traps.iter().any(is_trap);
                self.set_kind(if traps { Kind::TrappingSwitch } else { Kind::OpenSwitch });
            }
            "enum" => self.declaration(token),
            name if !self.open.is_empty() && self.macros.contains_key(name) => self.expand(token),
            _ if token.is_word() && self.take("::") => {
                let rest = path(&mut self.tokens);
                if rest.last().is_some_and(|last| is_wanted(last.text)) {
                    let whole = format!("{}::{}", token.text, joined(&rest));
                    let (ty, name) = whole.rsplit_once("::").expect("it was just put there");
                    let mut list = self.list(Kind::Mention, token, ty.to_owned());
                    list.names.push((name.to_owned(), self.span(token, &rest)));
                    self.lists.push(list);
                }
            }
            _ => {}
        }
    }

    fn take(&mut self, text: &str) -> bool {
        self.tokens.next_if(|token| token.text == text).is_some()
    }

    fn list(&self, kind: Kind, at: Token, ty: String) -> List {
        List { kind, at: self.source.span(at.range()), ty, names: Vec::new() }
    }

    fn span(&self, first: Token, rest: &[Token]) -> Span {
        self.source.span(first.start..rest.last().unwrap_or(&first).range().end)
    }

    /// Reads up to the `)` that closes a bracket which is already open.
    fn arguments(&mut self) -> Vec<String> {
        let (mut arguments, mut depth) = (vec![String::new()], 0);
        for token in self.tokens.by_ref() {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            match (token.text, depth) {
                (_, -1) => break,
                (",", 0) => arguments.push(String::new()),
                (text, _) => arguments.last_mut().expect("it starts with one").push_str(text),
            }
        }
        arguments
    }

    fn add_label(&mut self, label: &str, at: Span) {
        if let Some((_, switch)) = self.open.last_mut()
            && let Some((ty, name)) = label.rsplit_once("::")
        {
            // One switch may spell its enum in several ways; the longest tells the most.
            if ty.len() > switch.ty.len() {
                switch.ty = ty.to_owned();
            }
            switch.names.push((name.to_owned(), at));
        }
    }

    fn set_kind(&mut self, kind: Kind) {
        if let Some((_, switch)) = self.open.last_mut() {
            switch.kind = kind;
        }
    }

    fn define(&mut self, hash: Token) {
        let end = end_of_directive(&self.source.text, hash.start);
        let line = std::iter::from_fn(|| self.tokens.next_if(|token| token.start < end));
        let line: Vec<_> = line.collect();
        let [name, body @ ..] = &line[..] else { return };
        let takes_arguments = self.source.text[name.range().end..].starts_with('(');
        let parameters = body.iter().take_while(|token| takes_arguments && token.text != ")");
        let parameters = parameters.filter(|token| token.is_word()).map(|token| token.text);
        let labels = body.split(|token| token.text == "case").skip(1);
        let labels: Vec<_> =
            labels.map(|rest| path(&mut rest.iter().copied().peekable())).collect();
        match labels.is_empty() {
            true => self.macros.remove(name.text),
            false => {
                self.macros.insert(name.text, Macro { parameters: parameters.collect(), labels })
            }
        };
    }

    fn expand(&mut self, name: Token) {
        let arguments = if self.take("(") { self.arguments() } else { Vec::new() };
        let Macro { parameters, labels } = &self.macros[name.text];
        // It is handed to another macro, which calls it with names that are not in this file.
        if arguments.len() < parameters.len() {
            return self.set_kind(Kind::OpenSwitch);
        }
        let filled = |piece: &Token<'a>| {
            let index = parameters.iter().position(|parameter| *parameter == piece.text);
            index.and_then(|index| arguments.get(index)).map_or(piece.text, String::as_str)
        };
        let labels: Vec<String> = labels.iter().map(|it| it.iter().map(filled).collect()).collect();
        labels.iter().for_each(|label| self.add_label(label, self.span(name, &[])));
    }

    /// `enum class A : uint8_t { kB, kC = 1 }`, or `enum A { b = 0; c = 1; }`.
    fn declaration(&mut self, keyword: Token) {
        self.take("class");
        let Some(name) = self.tokens.next_if(|token| token.is_word()) else { return };
        if self.take(":") {
            path(&mut self.tokens);
        }
        if !self.take("{") {
            return;
        }
        let mut list = self.list(Kind::Declaration, keyword, name.text.to_owned());
        let (mut starts_entry, mut is_written_out) = (true, true);
        for token in self.tokens.by_ref().take_while(|token| token.text != "}") {
            if starts_entry && token.is_word() && token.text != "reserved" {
                list.names.push((token.text.to_owned(), self.source.span(token.range())));
            }
            starts_entry = matches!(token.text, "," | ";");
            // A brace here starts an action of a template.
            is_written_out &= token.text != "{";
        }
        self.lists.extend(is_written_out.then_some(list));
    }
}

/// The pieces of a name such as `core::Access::k##NAME`, without the `##`.
fn path<'a>(tokens: &mut Peekable<impl Iterator<Item = Token<'a>>>) -> Vec<Token<'a>> {
    let (mut pieces, mut wants_word) = (Vec::new(), true);
    while let Some(token) =
        tokens.next_if(|it| matches!(it.text, "::" | "##") || (wants_word && it.is_word()))
    {
        wants_word = !token.is_word();
        pieces.extend((token.text != "##").then_some(token));
    }
    pieces
}

fn joined(pieces: &[Token]) -> String {
    pieces.iter().map(|piece| piece.text).collect()
}

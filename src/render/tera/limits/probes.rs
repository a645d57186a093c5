//! Puts the meter's probes into a template, and finds the way back to the places of its own text.

use super::meter::{COPIED, ENTER, NESTED, PRINTED, ROUNDS};
use crate::base::{HashSet, Source, Span};
use crate::render::tera::tags::{self, Kind, Role, Tag};
use std::ops::Range;
use std::sync::Arc;

/// The filters that make nothing new.
const PICKING: [&str; 6] = ["default", "first", "get", "last", "length", "nth"];
/// Less plain text than this cannot fill the memory within the limit of steps.
const NOTABLE_TEXT: usize = 16;

/// A template as Tera gets it.
pub struct Probed {
    pub source: Arc<Source>,
    /// In order.
    insertions: Vec<Insertion>,
}

#[derive(PartialEq)]
struct Insertion {
    at: usize,
    /// Of several at one place, the one around the smaller part comes first.
    rank: Rank,
    text: String,
    /// The part of the template that it is about.
    about: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Operand,
    Expression,
    Branch,
}

impl Probed {
    pub fn unchanged(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), insertions: Vec::new() }
    }

    pub fn new(source: &Arc<Source>, is_partial: bool) -> Self {
        let tags = tags::read(&source.text);
        // Nothing may stand before `extends`.
        let is_entered = is_partial && tags[0].keyword() != "extends";
        let top = Branch { is_captured: is_partial, is_entered, ..Branch::default() };
        let setters = tags.iter().filter(|tag| tag.keyword() == "set_global");
        let globals = setters.map(|tag| tag.text(1)).collect();
        let mut prober = Prober { globals, insertions: Vec::new(), branch: top, outer: Vec::new() };
        tags.iter().for_each(|tag| prober.tag(tag));
        prober.end_branch(Branch::default());

        let mut insertions = prober.insertions;
        insertions.sort_by_key(|each| (each.at, each.rank));
        insertions.dedup_by(|a, b| a.rank == Rank::Operand && (a.at, &a.text) == (b.at, &b.text));
        Self { source: source.clone(), insertions }
    }

    pub fn text(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for insertion in &self.insertions {
            text.extend([&self.source.text[copied..insertion.at], &insertion.text]);
            copied = insertion.at;
        }
        text + &self.source.text[copied..]
    }

    /// The place in the template of these bytes of [`Self::text`].
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let last = bytes.end.saturating_sub(1).max(bytes.start);
        self.source.span(self.origin(bytes.start).start..self.origin(last).end)
    }

    fn origin(&self, mut byte: usize) -> Range<usize> {
        for insertion in &self.insertions {
            match byte.checked_sub(insertion.at) {
                None => break,
                Some(past) if past < insertion.text.len() => return insertion.about.clone(),
                Some(_) => byte -= insertion.text.len(),
            }
        }
        byte..byte + 1
    }
}

/// What stands between a tag that opens or divides a block and the next such tag of that block.
#[derive(Default)]
struct Branch {
    /// The inside of the first tag; `None` for a whole file.
    tag: Option<Range<usize>>,
    /// Whether its text may go into a variable, where the limit on a file's size does not see it.
    is_captured: bool,
    /// Whether it is a component or a partial. Those can multiply work without any loop.
    is_entered: bool,
    text: usize,
}

struct Prober<'a> {
    /// The variables that `set_global` sets.
    globals: HashSet<&'a str>,
    insertions: Vec<Insertion>,
    branch: Branch,
    outer: Vec<Branch>,
}

impl Prober<'_> {
    fn tag(&mut self, tag: &Tag) {
        self.branch.text += tag.text_before;
        self.operands(tag);
        let (keyword, count) = (tag.keyword(), tag.tokens.len());
        if keyword == "for" {
            self.rounds(tag, 0);
        } else if tag.is_print && self.branch.is_captured && tag.role(1) != Role::Component {
            self.wrap(tag, 0..count, PRINTED);
        }
        let next = Branch {
            tag: Some(tag.inside.clone()),
            is_captured: self.branch.is_captured,
            is_entered: keyword == "component",
            text: 0,
        };
        if tag.opens_block() {
            let is_captured = next.is_captured || !matches!(keyword, "for" | "if" | "block");
            self.outer.push(std::mem::replace(&mut self.branch, Branch { is_captured, ..next }));
        } else if matches!(keyword, "elif" | "else") {
            self.end_branch(next);
        } else if let Some(outer) = self.outer.pop_if(|_| tag.closes_block()) {
            self.end_branch(outer);
        }
    }

    fn end_branch(&mut self, next: Branch) {
        let Branch { tag, is_captured, is_entered, text } =
            std::mem::replace(&mut self.branch, next);
        if is_entered || (is_captured && text >= NOTABLE_TEXT) {
            let probe = format!("{{% if {ENTER}(text={text}) %}}{{% endif ");
            // The tag's own end closes the probe, so that its `-` still trims what follows.
            let (about, text) = match tag {
                Some(inside) => (inside, format!(" %}}{probe}")),
                None => (0..0, probe + "%}"),
            };
            self.insertions.push(Insertion { at: about.end, rank: Rank::Branch, text, about });
        }
    }

    /// Probes all that makes or copies a value.
    fn operands(&mut self, tag: &Tag) {
        for (at, token) in tag.tokens.iter().enumerate() {
            let (before, after) = (tag.before(at, 1), tag.text(at + 1));
            let call_end = if after == "(" { tag.tokens[at + 1].closer } else { at };
            match tag.role(at) {
                Role::Function if token.text == "range" => self.append(tag, at, call_end, ROUNDS),
                Role::Filter if !PICKING.contains(&token.text) => {
                    self.append(tag, at, call_end, COPIED)
                }
                Role::Variable
                    if matches!(before, "~" | "...")
                        || tag.text(tag.operand_end(at) + 1) == "~" =>
                {
                    self.append(tag, at, tag.operand_end(at), COPIED)
                }
                // Only through `set_global` can a value come to lie inside itself, round after round.
                Role::Variable
                    if (tag.keyword() == "set_global" || self.globals.contains(token.text))
                        && matches!(
                            (before, after),
                            ("[" | "," | ":", "]" | "," | "}" | "for")
                        ) =>
                {
                    self.append(tag, at, at, NESTED)
                }
                _ if token.text == "[" => self.comprehension(tag, at),
                _ if token.text == "("
                    && (before == "..." || tag.text(token.closer + 1) == "~") =>
                {
                    self.append(tag, at, token.closer, COPIED)
                }
                _ => {}
            }
        }
    }

    fn comprehension(&mut self, tag: &Tag, bracket: usize) {
        let Some(word) = tag.level(bracket + 1).find(|&at| tag.text(at) == "for") else { return };
        if tag.level(bracket + 1).take_while(|&at| at < word).any(|at| tag.text(at) == "~") {
            self.wrap(tag, bracket + 1..word, PRINTED);
        }
        self.rounds(tag, word);
    }

    /// Counts all the rounds of the `for` at `word` before the first, which costs the loop nothing.
    fn rounds(&mut self, tag: &Tag, word: usize) {
        let items = tag.level(word).skip_while(|&at| tag.text(at) != "in").skip(1);
        let mut items = items.take_while(|&at| word == 0 || tag.text(at) != "if").peekable();
        if let (Some(first), Some(last)) = (items.peek().copied(), items.last()) {
            self.wrap(tag, first..tag.tokens[last].closer + 1, ROUNDS);
        }
    }

    fn append(&mut self, tag: &Tag, first: usize, last: usize, probe: &str) {
        let (about, text) = (tag.range(first, last), format!(" | {probe} "));
        self.insertions.push(Insertion { at: about.end, rank: Rank::Operand, text, about });
    }

    fn wrap(&mut self, tag: &Tag, tokens: Range<usize>, probe: &str) {
        if tag.tokens[tokens.clone()].iter().all(|token| token.kind == Kind::Mark) {
            return;
        }
        let about = tag.range(tokens.start, tokens.end - 1);
        for (at, text) in [(about.start, "(".to_owned()), (about.end, format!(") | {probe} "))] {
            let about = about.clone();
            self.insertions.push(Insertion { at, rank: Rank::Expression, text, about });
        }
    }
}

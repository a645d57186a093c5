//! Completion. The declaration around the cursor is half typed, so its words are read without the
//! parser; the names to offer come from the rest of the model.

use super::hover;
use super::protocol::{AtPosition, Range};
use super::session::{Reading, Session};
use super::symbols::{self, Symbol, is_letter};
use crate::def::syntax::tokens::{KEYWORDS, Token, letter, tokens};
use crate::def::{Bearer, EnumId, Model, TemplateKind};
use indexmap::IndexSet;
use serde_json::{Value, json};

// The protocol's `CompletionItemKind`.
const MATCHER: u8 = 8;
const ATTRIBUTE: u8 = 10;
const VALUE: u8 = 12;
const ENUM: u8 = 13;
const KEYWORD: u8 = 14;
const ENTRY: u8 = 20;
const TYPE: u8 = 22;
const TEMPLATE: u8 = 25;

/// A bracket that is open at the cursor.
#[derive(Clone, Copy, PartialEq)]
enum Inside<'a> {
    Entries,
    Parameters,
    Templates,
    /// The values of this attribute.
    Values(&'a str),
    /// The template arguments of this type, and how many of them come before the cursor.
    Arguments(&'a str, usize),
}

/// What stands between the start of a declaration and the word at the cursor.
#[derive(Default)]
struct Before<'a> {
    tokens: Vec<&'a str>,
    keyword: Option<&'a str>,
    open: Vec<Inside<'a>>,
    templates: IndexSet<&'a str>,
    is_in_string: bool,
}

pub fn complete(session: &Session, at: AtPosition) -> Option<Value> {
    let (reading, byte) = session.cursor(&at)?;
    let word = reading.source.span(reading.word_at(byte).range().start..byte);
    let before = Before::read(reading, word.range().start)?;
    let mut items = before.choices(reading);
    let range = json!(Range::of(&word));
    for item in &mut items {
        item["textEdit"] = json!({ "range": range, "newText": item["label"] });
    }
    Some(items.into())
}

impl<'a> Before<'a> {
    /// `None` in a comment.
    fn read(reading: Reading<'a>, end: usize) -> Option<Self> {
        let (model, text) = (reading.model, &reading.source.text);
        let declarations = model.declarations().chain(&model.left_out);
        let here =
            declarations.filter(|span| std::sync::Arc::ptr_eq(span.source(), reading.source));
        let start = here.map(|span| span.range().start).filter(|&start| start < end).max();
        let (mut before, text) = (Self::default(), &text[start.unwrap_or(0)..end]);
        for Token { letter, bytes } in tokens(text) {
            let (is_last, token) = (bytes.end == text.len(), &text[bytes]);
            match letter {
                letter::OPEN_COMMENT => return None,
                letter::COMMENT if is_last && token.starts_with("//") => return None,
                letter::COMMENT => {}
                _ => before.add(token),
            }
            before.is_in_string = is_last && letter == letter::OPEN_STRING;
        }
        Some(before)
    }

    /// The token that is `back` places before the last one; empty if there is none.
    fn token(&self, back: usize) -> &'a str {
        self.tokens.iter().rev().nth(back).copied().unwrap_or_default()
    }

    fn add(&mut self, token: &'a str) {
        let (last, second_last) = (self.token(0), self.token(1));
        let is_operator = self.keyword == Some("op") && !self.is_past_name();
        match (token, self.open.last_mut()) {
            ("<" | ">", None) if is_operator => {}
            ("(", _) if second_last == "@" => self.open.push(Inside::Values(last)),
            ("(", _) if last == "implicit" => self.open.push(Inside::Templates),
            ("(", _) => self.open.push(Inside::Parameters),
            ("{", _) => self.open.push(Inside::Entries),
            ("[", _) => self.open.push(Inside::Templates),
            ("<", _) if KEYWORDS.contains(&second_last) => self.open.push(Inside::Templates),
            ("<", _) => self.open.push(Inside::Arguments(last, 0)),
            (")" | "}" | "]" | ">", _) => _ = self.open.pop(),
            (",", Some(Inside::Arguments(_, index))) => *index += 1,
            (_, Some(Inside::Templates)) if last != ":" && token.starts_with(is_letter) => {
                self.templates.insert(token);
            }
            (_, None) if KEYWORDS.contains(&token) => self.keyword = Some(token),
            _ => {}
        }
        self.tokens.push(token);
    }

    fn is_past_name(&self) -> bool {
        self.tokens.iter().rev().take_while(|token| **token != "op").any(|token| *token == "(")
    }

    fn choices(&self, reading: Reading) -> Vec<Value> {
        let (model, vocabulary) = (reading.model, &reading.analysed.language.rules.vocabulary);
        let (last, inside) = (self.token(0), self.open.last().copied());
        let globals = |keep: &dyn Fn(Symbol) -> bool| -> Vec<_> {
            symbols::globals(model).filter(|&it| keep(it)).map(|it| item(model, it)).collect()
        };
        let templates = words(self.templates.iter().copied(), TEMPLATE);
        let is_type = |it: Symbol| matches!(it, Symbol::Type(_));
        let types = || globals(&|it| is_type(it) || matches!(it, Symbol::TypeMatcher(_)));
        match inside {
            Some(Inside::Values("stage")) if self.is_in_string => {
                words(vocabulary.stages.iter(), VALUE)
            }
            Some(Inside::Values("stage")) => {
                let quoted: Vec<_> =
                    vocabulary.stages.iter().map(|it| format!("\"{it}\"")).collect();
                words(quoted.iter().map(String::as_str), VALUE)
            }
            Some(Inside::Values(_)) => Vec::new(),
            _ if self.is_in_string => Vec::new(),
            _ if last == "@" => {
                let bearers: &[_] = match inside {
                    Some(Inside::Entries) => &[Bearer::Entry],
                    Some(_) => &[Bearer::Parameter],
                    None => &[Bearer::Function, Bearer::Type, Bearer::Enum],
                };
                let names = bearers.iter().flat_map(|&it| vocabulary.attributes_of(it));
                words(names.collect::<IndexSet<_>>(), ATTRIBUTE)
            }
            _ if last == "." => {
                let owner = symbols::global(model, self.token(1));
                let entries = owner.filter(|it| matches!(it, Symbol::Enum(_))).into_iter();
                entries.flat_map(Symbol::children).map(|it| item(model, it)).collect()
            }
            Some(Inside::Entries) => Vec::new(),
            Some(Inside::Templates) if last == ":" => {
                [globals(&|_| true), words(["num"], KEYWORD)].concat()
            }
            Some(Inside::Templates) => Vec::new(),
            Some(Inside::Parameters) => [templates, types()].concat(),
            Some(Inside::Arguments(name, index)) => {
                let owner = model.types.iter().find(|ty| *ty.name == *name);
                let matches_of = |id: EnumId| {
                    globals(&|it| matches!(it, Symbol::EnumMatcher(it) if it.enum_id == id))
                };
                let others = match owner.and_then(|ty| ty.templates.get(index)).map(|it| &it.kind) {
                    Some(TemplateKind::Number) => Vec::new(),
                    Some(&TemplateKind::Enum(id, _)) => matches_of(id),
                    Some(TemplateKind::Type(_)) | None => types(),
                };
                [templates, others].concat()
            }
            None => match (self.keyword, last) {
                (_, "->") => [templates, globals(&is_type)].concat(),
                (Some("match"), ":" | "|") => {
                    globals(&|it| !matches!(it, Symbol::Type(ty) if !ty.templates.is_empty()))
                }
                (_, "ctor" | "conv") => globals(&is_type),
                _ if KEYWORDS.contains(&last) => Vec::new(),
                _ => words(KEYWORDS, KEYWORD),
            },
        }
    }
}

fn words<'a>(words: impl IntoIterator<Item = &'a str>, kind: u8) -> Vec<Value> {
    words.into_iter().map(|word| json!({ "label": word, "kind": kind })).collect()
}

fn item(model: &Model, symbol: Symbol) -> Value {
    let kind = match symbol {
        Symbol::Enum(_) => ENUM,
        Symbol::Entry(..) => ENTRY,
        Symbol::Type(_) => TYPE,
        _ => MATCHER,
    };
    let documentation =
        json!({ "kind": "markdown", "value": hover::describe(model, symbol).join("\n\n") });
    json!({ "label": symbol.name().text(), "kind": kind, "documentation": documentation })
}

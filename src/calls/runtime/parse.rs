//! Reads types and calls in the notation of the definitions: `clamp(vec<3, f32>, const f32, f32)`.

use super::table::{Callee, Form, Kind, NUMBERS, Overload, TYPES, Table};
use super::types::{self, Argument, MAX_WORDS, Type};
use std::fmt;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct ParsedCall {
    pub callee: Callee,
    pub explicit: Vec<Type>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub struct ParseError {
    pub message: String,
    /// The bytes of the text that it is about.
    pub at: Range<usize>,
    /// Set if the language has no function, operator or constructor of the name.
    pub is_unknown_callee: bool,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ParseError {}

type Parsed<T> = Result<T, ParseError>;

impl Table {
    pub fn parse_type(&self, text: &str) -> Parsed<Type> {
        Parser::new(self, text).whole(|parser| parser.typed(TYPES, 0))
    }

    /// A bare name is that of a function, or else of a constructor; `fn`, `ctor` or `op` may say which.
    pub fn parse_call(&self, text: &str) -> Parsed<ParsedCall> {
        Parser::new(self, text).whole(Parser::call)
    }
}

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn explicit_kind(table: &Table, overload: &Overload, index: usize) -> Option<Kind> {
    let explicit = &table.parameters(overload.templates)[..overload.explicit_count as usize];
    let word = table.words(explicit.get(index)?.pattern)[0];
    Some(match types::as_variable(word) {
        Some(variable) => table.variables(overload)[variable].kind,
        None => table.kind(word),
    })
}

struct Parser<'a> {
    table: &'a Table,
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn new(table: &'a Table, text: &'a str) -> Self {
        let text = text.trim_end_matches(SPACES);
        Self { table, text, at: if text.starts_with('\u{feff}') { 3 } else { 0 } }
    }

    fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let value = read(&mut self)?;
        if self.peek().is_some() { self.expected("nothing more") } else { Ok(value) }
    }

    fn fail<T>(&self, start: usize, message: String) -> Parsed<T> {
        Err(ParseError { message, at: start..self.at, is_unknown_callee: false })
    }

    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        self.peek();
        self.fail(self.at, format!("expected {what} at column {}", self.at + 1))
    }

    /// The next byte after white space.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text.as_bytes()[self.at..].iter();
        self.at += rest.take_while(|&&byte| SPACES.contains(&(byte as char))).count();
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn take(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        self.peek();
        let start = self.at;
        self.at += self.text.bytes().skip(start).take_while(|&byte| belongs(byte)).count();
        &self.text[start..self.at]
    }

    /// Reads `word`, if a name follows it.
    fn keyword(&mut self, word: &str) -> bool {
        let start = self.at;
        let found = self.take(is_in_name) == word && self.peek().is_some_and(is_in_name);
        self.at = if found { self.at } else { start };
        found
    }

    /// The items up to `close`, whose opening bracket has been read.
    fn list<T>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self, usize) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self, items.len())?);
            if !self.eat(b',') && self.peek() != Some(close) {
                return self.expected(&format!("`,` or `{}`", close as char));
            }
        }
        Ok(items)
    }

    fn callee(&mut self) -> Parsed<Callee> {
        let (mut forms, mut noun) =
            (&[Form::Function, Form::Constructor][..], "function or constructor");
        if self.keyword("fn") {
            (forms, noun) = (&[Form::Function], "function");
        } else if self.keyword("ctor") || self.keyword("conv") {
            (forms, noun) = (&[Form::Constructor], "constructor");
        }
        let mut name = self.take(is_in_name);
        if name == "op" && self.peek() != Some(b'(') {
            (forms, noun) = (&[Form::Operator], "operator");
            name = self.take(|byte| b"+-*/%^&|=!<>~".contains(&byte));
        }
        if name.is_empty() {
            return self.expected("a name, or `op` and an operator,");
        }
        forms.iter().find_map(|&form| self.table.find(form, name)).ok_or_else(|| ParseError {
            message: format!("there is no {noun} `{name}`"),
            at: self.at - name.len()..self.at,
            is_unknown_callee: true,
        })
    }

    fn call(&mut self) -> Parsed<ParsedCall> {
        let (table, callee, mut explicit) = (self.table, self.callee()?, Vec::new());
        if self.eat(b'<') {
            explicit = self.list(b'>', |parser, index| {
                let kinds =
                    || table.overloads(callee).iter().map(|each| explicit_kind(table, each, index));
                parser.value(0, &|kind| kinds().any(|each| each == Some(kind)))
            })?;
        }
        if !self.eat(b'(') {
            return self.expected("`(`");
        }
        let arguments = self.list(b')', |parser, _| {
            let is_const = parser.keyword("const");
            Ok(Argument::new(parser.typed(TYPES, 0)?, is_const))
        })?;
        Ok(ParsedCall { callee, explicit, arguments })
    }

    fn typed(&mut self, kind: Kind, depth: usize) -> Parsed<Type> {
        self.peek();
        let start = self.at;
        let value = self.value(depth, &|each| each == kind)?;
        if self.table.kind(value.words()[0]) == kind {
            return Ok(value);
        }
        let (text, noun) =
            (&self.text[start..self.at], self.table.text(self.table.kinds[kind as usize]));
        self.fail(start, format!("`{}` is not {noun}", text.trim_end_matches(SPACES)))
    }

    /// A type, number or entry. Where several have one name, that of a wanted kind is meant.
    fn value(&mut self, depth: usize, is_wanted: &dyn Fn(Kind) -> bool) -> Parsed<Type> {
        let (table, name) = (self.table, self.take(is_in_name));
        let start = self.at - name.len();
        if name.is_empty() {
            return self.expected(if is_wanted(NUMBERS) { "a number" } else { "a type" });
        }
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            let number = name.parse().map_or(Type::INVALID, Type::number);
            return if number.is_valid() {
                Ok(number)
            } else {
                self.fail(start, format!("`{name}` is too large"))
            };
        }
        let first = table.symbols.partition_point(|symbol| table.text(symbol.name) < name);
        let mut named =
            table.symbols[first..].iter().take_while(|symbol| table.text(symbol.name) == name);
        let Some(symbol) =
            named.clone().find(|symbol| is_wanted(symbol.kind)).or_else(|| named.next())
        else {
            return self.fail(start, format!("there is no type or enum entry `{name}`"));
        };

        let too_large = || format!("this type has over {MAX_WORDS} names and numbers");
        let (kinds, mut arguments) = (table.words(symbol.arguments), Vec::new());
        if depth >= MAX_WORDS {
            return self.fail(start, too_large());
        }
        if self.eat(b'<') {
            arguments = self.list(b'>', |parser, index| match kinds.get(index) {
                Some(&kind) => parser.typed(kind, depth + 1),
                None => parser.value(depth + 1, &|_| true),
            })?;
        }
        if arguments.len() != kinds.len() {
            let counts = super::refusal::takes(kinds.len(), "template argument", arguments.len());
            return self.fail(start, format!("`{name}` {counts}"));
        }
        let ty = table.apply(symbol.word, &arguments);
        if ty.is_valid() { Ok(ty) } else { self.fail(start, too_large()) }
    }
}

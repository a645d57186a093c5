//! A template as tags of tokens. Tera keeps its own syntax tree private, and the checks need only this much.
//! Any text can be read; Tera decides what is a syntax error.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    String,
    Number,
    Mark,
}

pub struct Token<'a> {
    pub kind: Kind,
    /// A string keeps its quotes.
    pub text: &'a str,
    pub start: usize,
    /// The position of the bracket that closes this one; for any other token its own.
    pub closer: usize,
}

/// What a word means where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Variable,
    /// A variable that `for` or `set` brings in.
    Binding,
    Filter,
    Test,
    Function,
    Component,
    Other,
}

/// One `{{ … }}` or `{% … %}`.
pub struct Tag<'a> {
    pub is_print: bool,
    /// Without the delimiters and their `-`.
    pub inside: Range<usize>,
    pub tokens: Vec<Token<'a>>,
    /// About how many bytes of plain text stand between the last tag and this one.
    pub text_before: usize,
}

const OPERATORS: [&str; 8] = ["and", "or", "not", "in", "is", "if", "else", "for"];
const CONSTANTS: [&str; 7] = ["true", "True", "false", "False", "none", "None", "null"];
const LONG_MARKS: [&str; 8] = ["...", "==", "!=", "<=", ">=", "</", "?.", "?["];

impl<'a> Token<'a> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// A word, or what stands between a string's quotes.
    pub fn name(&self) -> &'a str {
        let inner = || self.text.get(1..self.text.len() - 1).unwrap_or_default();
        if self.kind == Kind::String { inner() } else { self.text }
    }
}

impl<'a> Tag<'a> {
    /// The token at `at`; empty if there is none.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The token that stands `distance` before `at`; empty if there is none.
    pub fn before(&self, at: usize, distance: usize) -> &'a str {
        at.checked_sub(distance).map_or("", |at| self.text(at))
    }

    /// The first token of a `{% … %}`.
    pub fn keyword(&self) -> &'a str {
        if self.is_print { "" } else { self.text(0) }
    }

    pub fn opens_block(&self) -> bool {
        match self.keyword() {
            "set" | "set_global" => self.text(2) != "=",
            keyword => matches!(keyword, "for" | "if" | "filter" | "component" | "block" | "<"),
        }
    }

    pub fn closes_block(&self) -> bool {
        self.keyword().starts_with("end") || self.keyword() == "</"
    }

    /// The bytes of the tokens from `first` to `last`.
    pub fn range(&self, first: usize, last: usize) -> Range<usize> {
        self.tokens[first].start..self.tokens[last].range().end
    }

    /// The positions from `first` to the end of the brackets around it, without those in further brackets.
    pub fn level(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&at| Some(self.tokens.get(at)?.closer + 1))
            .take_while(|&at| !matches!(self.text(at), "" | ")" | "]" | "}"))
    }

    /// The last position of the name at `at`, with the fields, subscripts and arguments that follow it.
    pub fn operand_end(&self, mut at: usize) -> usize {
        loop {
            at = match self.text(at + 1) {
                "." | "?." if at + 2 < self.tokens.len() => at + 2,
                "(" | "[" | "?[" => self.tokens[at + 1].closer,
                _ => return at,
            };
        }
    }

    pub fn role(&self, at: usize) -> Role {
        let (word, before, keyword) = (self.text(at), self.before(at, 1), self.keyword());
        let has_expression = !matches!(keyword, "component" | "block") && !self.closes_block();
        if self.tokens.get(at).is_none_or(|token| token.kind != Kind::Word)
            || (!self.is_print && (at == 0 || !has_expression))
            || matches!(before, "." | "?.")
            || OPERATORS.contains(&word)
        {
            return Role::Other;
        }
        match (before, self.text(at + 1)) {
            ("|", _) => Role::Filter,
            ("filter", _) if at == 1 => Role::Filter,
            ("set" | "set_global", _) if at == 1 => Role::Binding,
            ("for", _) => Role::Binding,
            (",", _) if self.before(at, 3) == "for" => Role::Binding,
            ("is", _) => Role::Test,
            ("not", _) if self.before(at, 2) == "is" => Role::Test,
            ("<", _) if at == 1 || !self.ends_operand(at - 2) => Role::Component,
            (_, "(") => Role::Function,
            (_, "=") => Role::Other,
            _ if CONSTANTS.contains(&word) => Role::Other,
            _ => Role::Variable,
        }
    }

    fn ends_operand(&self, at: usize) -> bool {
        let Token { kind, text, .. } = self.tokens[at];
        match kind {
            Kind::Word => !OPERATORS.contains(&text) && (self.is_print || at > 0),
            Kind::Mark => matches!(text, ")" | "]" | "}"),
            Kind::String | Kind::Number => true,
        }
    }
}

/// The tags of `text`, without comments and `raw` blocks. An empty print at the end has the last text before it.
pub fn read(text: &str) -> Vec<Tag<'_>> {
    let (mut tags, mut at, mut text_before) = (Vec::new(), 0, 0);
    let opener = |from: usize| {
        let mut braces = memchr::memchr_iter(b'{', &text.as_bytes()[from..]).map(|at| from + at);
        braces.find(|&at| matches!(text.as_bytes().get(at + 1), Some(b'{' | b'%' | b'#')))
    };
    while let Some(start) = opener(at) {
        text_before += text[at..start].trim().len();
        if text[start..].starts_with("{#") {
            at = text[start + 2..].find("#}").map_or(text.len(), |end| start + end + 4);
            continue;
        }
        let (tag, end) = read_tag(text, start);
        at = end;
        if tag.keyword() == "raw" {
            at = raw_end(text, end);
            text_before += at - end;
        } else {
            tags.push(Tag { text_before: std::mem::take(&mut text_before), ..tag });
        }
    }
    text_before += text[at..].trim().len();
    tags.push(Tag { is_print: true, inside: at..at, tokens: Vec::new(), text_before });
    tags
}

/// Where the `{% endraw %}` after `from` ends.
fn raw_end(text: &str, from: usize) -> usize {
    let ends = text[from..].match_indices("{%").filter_map(|(at, _)| {
        let rest = text[from + at + 2..].trim_start_matches('-').trim_start();
        let rest = rest.strip_prefix("endraw")?.trim_start().trim_start_matches('-');
        Some(text.len() - rest.strip_prefix("%}")?.len())
    });
    { ends }.next().unwrap_or(text.len())
}

/// The tag that starts at `start`, and where it ends.
fn read_tag(text: &str, start: usize) -> (Tag<'_>, usize) {
    let is_print = text[start..].starts_with("{{");
    let delimiter = if is_print { "}}" } else { "%}" };
    let first = start + 2 + usize::from(text[start + 2..].starts_with('-'));
    let (mut tokens, mut open, mut at) = (Vec::<Token>::new(), Vec::new(), first);
    loop {
        let rest = text[at..].trim_ascii_start();
        at = text.len() - rest.len();
        let after = rest.strip_prefix('-').unwrap_or(rest).strip_prefix(delimiter);
        if after.is_some() || rest.is_empty() {
            let tag = Tag { is_print, inside: first..at, tokens, text_before: 0 };
            return (tag, text.len() - after.map_or(0, str::len));
        }
        let (kind, length) = token(rest);
        let closer = tokens.len();
        match &rest[..length] {
            "(" | "[" | "?[" | "{" => open.push(closer),
            ")" | "]" | "}" => open.pop().into_iter().for_each(|at| tokens[at].closer = closer),
            _ => {}
        }
        tokens.push(Token { kind, text: &rest[..length], start: at, closer });
        at += length;
    }
}

/// The kind and the length of the token that `rest` starts with.
fn token(rest: &str) -> (Kind, usize) {
    let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
    match rest.chars().next().unwrap_or_default() {
        quote @ ('"' | '\'' | '`') => {
            let mut is_escaped = false;
            let end = rest[1..].find(|c| {
                let was_escaped = is_escaped;
                is_escaped = c == '\\' && !was_escaped;
                c == quote && !was_escaped
            });
            (Kind::String, end.map_or(rest.len(), |end| end + 2))
        }
        '0'..='9' => (Kind::Number, run(|c| c.is_ascii_digit() || c == '.')),
        'a'..='z' | 'A'..='Z' | '_' => (Kind::Word, run(|c| c.is_ascii_alphanumeric() || c == '_')),
        other => {
            let long = LONG_MARKS.iter().find(|mark| rest.starts_with(**mark));
            (Kind::Mark, long.map_or(other.len_utf8(), |mark| mark.len()))
        }
    }
}

//! Cuts `.def` text into tokens. The grammar reads one letter for each, since pest takes several times
//! as long over the characters themselves.

use pest::unicode::{XID_CONTINUE, XID_START};
use std::ops::Range;

pub const KEYWORDS: [&str; 9] =
    ["fn", "op", "ctor", "conv", "type", "enum", "match", "import", "implicit"];
/// The letter of each of [`KEYWORDS`].
const KEYWORD_LETTERS: [u8; 9] = *b"FOCVTEMIP";
const OP: u8 = KEYWORD_LETTERS[1];

/// The letters of the other tokens. Punctuation is its own letter.
pub mod letter {
    pub const NAME: u8 = b'w';
    pub const STRING: u8 = b's';
    pub const DIGITS: u8 = b'd';
    /// With a sign or a point.
    pub const NUMBER: u8 = b'n';
    /// Only after `op`.
    pub const OPERATOR: u8 = b'x';
    pub const ARROW: u8 = b'a';
    /// The grammar never sees one.
    pub const COMMENT: u8 = b'c';
    /// A `/*` with the rest of the text.
    pub const OPEN_COMMENT: u8 = b'*';
    /// A `"` with the rest of its line.
    pub const OPEN_STRING: u8 = b'"';
    pub const STRAY: u8 = b'?';
}

pub struct Token {
    pub letter: u8,
    pub bytes: Range<usize>,
}

/// Every text has tokens. Only white space lies between them.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let (mut end, mut previous) = (0, letter::STRAY);
    std::iter::from_fn(move || {
        let start = end + blank_length(&text[end..]);
        let (mut letter, length) = first_token(&text[start..], previous == OP)?;
        // An attribute may have a keyword for its name.
        if letter == letter::NAME && !text[..start].ends_with('@') {
            let keyword = KEYWORDS.iter().position(|it| *it == &text[start..start + length]);
            letter = keyword.map_or(letter, |at| KEYWORD_LETTERS[at]);
        }
        if letter != letter::COMMENT {
            previous = letter;
        }
        end = start + length;
        Some(Token { letter, bytes: start..end })
    })
}

/// The letter and the length of the token that starts `text`. A keyword counts as a name.
fn first_token(text: &str, follows_op: bool) -> Option<(u8, usize)> {
    let line = || memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len());
    Some(match text.as_bytes() {
        [b'/', b'/', ..] => (letter::COMMENT, line()),
        [b'/', b'*', ..] => match text[2..].find("*/") {
            Some(inside) => (letter::COMMENT, inside + 4),
            None => (letter::OPEN_COMMENT, text.len()),
        },
        [b'"', rest @ ..] => match memchr::memchr2(b'"', b'\n', rest) {
            Some(inside) if rest[inside] == b'"' => (letter::STRING, inside + 2),
            _ => (letter::OPEN_STRING, line()),
        },
        // Someone's idea of a comment, which is refused as a whole.
        [b'#', ..] => (letter::STRAY, line()),
        _ if follows_op && let Some(length) = operator_length(text) => (letter::OPERATOR, length),
        [b'-', b'>', ..] => (letter::ARROW, 2),
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => number(text),
        [mark @ (b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}'), ..]
        | [mark @ (b',' | b':' | b'.' | b'|' | b'@'), ..] => (*mark, 1),
        _ => match text.chars().next()? {
            'a'..='z' | 'A'..='Z' | '_' => (letter::NAME, word_length(text)),
            first if XID_START(first) => (letter::NAME, word_length(text)),
            other => (letter::STRAY, other.len_utf8()),
        },
    })
}

fn operator_length(text: &str) -> Option<usize> {
    match text.get(..2) {
        Some("&&" | "||" | "==" | "!=" | "<=" | ">=" | "<<" | ">>") => Some(2),
        _ => text.starts_with(|first| "+-*/%^&|!~<>=".contains(first)).then_some(1),
    }
}

/// `text` starts with a digit, or with a sign and a digit. Letters after it make the whole a stray.
fn number(text: &str) -> (u8, usize) {
    let past_digits = |at: usize| at + text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = past_digits(1);
    let end = if text[whole..].starts_with('.') { past_digits(whole + 1) } else { whole };
    match word_length(&text[end..]) {
        0 if end == whole && !text.starts_with('-') => (letter::DIGITS, end),
        0 => (letter::NUMBER, end),
        letters => (letter::STRAY, end + letters),
    }
}

fn word_length(text: &str) -> usize {
    let is_letter = |it: char| {
        if it.is_ascii() { it.is_ascii_alphanumeric() || it == '_' } else { XID_CONTINUE(it) }
    };
    text.len() - text.trim_start_matches(is_letter).len()
}

/// A no-break space and a byte order mark come from pasting, and count as white space.
fn blank_length(text: &str) -> usize {
    let is_blank = |it| matches!(it, ' ' | '\t'..='\r' | '\u{a0}' | '\u{feff}');
    text.len() - text.trim_start_matches(is_blank).len()
}

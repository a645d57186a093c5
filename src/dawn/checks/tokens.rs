//! The words and punctuation of text that looks like C: C++, `.proto` and `.def` files.

use memchr::{memchr, memmem};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_word(self) -> bool {
        is_letter(self.text.as_bytes()[0])
    }
}

/// Leaves out space and comments. A string is one token, and so are `::` and `##`.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (next, &text.as_bytes()[next..]);
            let run = |test: fn(u8) -> bool| rest.iter().take_while(|&&byte| test(byte)).count();
            let through = |from: usize, end: &[u8]| {
                memmem::find(&rest[from..], end).map_or(rest.len(), |at| from + at + end.len())
            };
            let (length, counts) = match rest {
                [] => return None,
                [byte, ..] if is_space(*byte) => (run(is_space), false),
                [b'/', b'/', ..] => (memchr(b'\n', rest).unwrap_or(rest.len()), false),
                [b'/', b'*', ..] => (through(2, b"*/"), false),
                [b'R', b'"', tail @ ..] => {
                    let tag = tail.iter().take_while(|&&byte| is_letter(byte)).count();
                    (through(2, &[b")", &tail[..tag], b"\""].concat()), true)
                }
                [b'"', ..] => (string_length(rest), true),
                [b'\'', b'\\', _, b'\'', ..] => (4, true),
                [b'\'', _, b'\'', ..] => (3, true),
                [b':', b':', ..] | [b'#', b'#', ..] => (2, true),
                _ => (run(is_letter).max(1), true),
            };
            next += length;
            if counts {
                return Some(Token { text: &text[start..next], start });
            }
        }
    })
}

/// A backslash outside a string only joins lines.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'\\'
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// A string that is not closed ends with its line, as the quotes in a template may.
fn string_length(text: &[u8]) -> usize {
    let mut is_escaped = false;
    let end = text[1..].iter().position(|&byte| {
        let ends = byte == b'\n' || (byte == b'"' && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map_or(text.len(), |at| at + 2)
}

/// The tokens that are words.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| token.is_word()).map(|token| token.text)
}

/// Where the `#define` at `start` ends.
pub fn end_of_directive(text: &str, start: usize) -> usize {
    let mut ends = memchr::memchr_iter(b'\n', &text.as_bytes()[start..]).map(|at| start + at);
    ends.find(|&end| !text[..end].ends_with('\\')).unwrap_or(text.len())
}

//! What one source file includes, and under which `#if`.
//!
//! As in Dawn's tool, an include counts wherever it stands, even in a comment or a string, since
//! that decides the dependencies. Guards only decide what is an error, and follow C's rules.

use super::condition::Condition;
use super::directives::{Directives, line_end};
use super::flags::Flags;
use crate::base::{Diagnostic, Diagnostics, Source};
use std::ops::Range;
use std::sync::Arc;

/// All that is kept of a file's text.
#[derive(Debug, Default)]
pub struct Scan {
    pub(super) is_ignored: bool,
    /// When the file is built.
    pub condition: Condition,
    pub includes: Vec<Include>,
    guards: Vec<Guard>,
}

#[derive(Debug)]
pub struct Include {
    pub path: Box<str>,
    pub line: usize,
    /// Where `path` stands in the file.
    pub(super) bytes: Range<usize>,
    guard: Option<GuardId>,
}

type GuardId = usize;

/// Something that holds in a stretch of the file, besides all that holds around it.
#[derive(Debug)]
struct Guard {
    holds: Condition,
    around: Option<GuardId>,
}

/// An `#if` whose `#endif` is yet to come.
struct OpenIf {
    /// The guard in force before it.
    outside: Option<GuardId>,
    /// `outside`, and that the earlier branches were not taken.
    otherwise: Option<GuardId>,
    /// What the current branch tests, if that is known.
    test: Option<Condition>,
}

impl Scan {
    pub(super) fn new(source: &Arc<Source>, flags: &Flags, errors: &mut Diagnostics) -> Self {
        let Directives { ignore_file, condition, ignored_line_ends } =
            Directives::read(source, flags, errors);
        let scan = Self { is_ignored: ignore_file, condition, ..Self::default() };
        if ignore_file {
            return scan;
        }
        let mut scanner = Scanner {
            source,
            errors,
            ignored_line_ends,
            scan,
            open: Vec::new(),
            guard: None,
            saw_quoted_if: false,
            counted: (0, 1),
        };
        scanner.run();
        scanner.scan
    }

    pub(super) fn unreadable() -> Self {
        Self { condition: Condition::unreadable(), ..Self::default() }
    }

    /// What the `#if` lines around an include establish, the innermost first.
    pub fn guard_of(&self, include: &Include) -> Condition {
        let chain = std::iter::successors(include.guard, |&id| self.guards[id].around);
        Condition(chain.flat_map(|id| self.guards[id].holds.0.iter().cloned()).collect())
    }
}

struct Scanner<'a> {
    source: &'a Arc<Source>,
    errors: &'a mut Diagnostics,
    ignored_line_ends: Vec<usize>,
    scan: Scan,
    open: Vec<OpenIf>,
    guard: Option<GuardId>,
    /// An `#if` in mid-line may open a raw string, and then its `#endif` starts a line.
    saw_quoted_if: bool,
    /// A byte, and the number of its line.
    counted: (usize, usize),
}

impl Scanner<'_> {
    fn run(&mut self) {
        let text = self.source.text.as_str();
        for mark in memchr::memchr2_iter(b'#', b'@', text.as_bytes()) {
            let start = after_blanks(text, mark + 1);
            let length = text[start..]
                .bytes()
                .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                .count();
            let end = start + length;
            match (text.as_bytes()[mark], &text[start..end]) {
                (b'#', "include") => {
                    self.include(end, &['"', '<'], &['"', '>'], |c| !"()|".contains(c))
                }
                (b'#', "import") => {
                    self.include(end, &['<'], &['>'], |c| is_word(c) || "/.".contains(c))
                }
                (b'@', "import") => self.module_import(end),
                (
                    b'#',
                    word @ ("if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else"
                    | "endif"),
                ) => {
                    self.conditional(word, mark..end);
                }
                _ => {}
            }
        }
    }

    fn include(&mut self, after: usize, opens: &[char], closes: &[char], allows: fn(char) -> bool) {
        let text = &self.source.text;
        let Some(rest) = text[after_blanks(text, after)..].strip_prefix(opens) else { return };
        let start = text.len() - rest.len();
        let end = rest.find(|c| c == '\n' || closes.contains(&c) || !allows(c));
        if let Some(length) = end.filter(|&length| rest[length..].starts_with(closes)) {
            self.record(start..start + length);
        }
    }

    /// Objective-C's `@import Name;`.
    fn module_import(&mut self, after: usize) {
        let text = &self.source.text;
        let start = after_blanks(text, after);
        let end = text.len() - text[start..].trim_start_matches(is_word).len();
        if text[after_blanks(text, end)..].starts_with(';') {
            self.record(start..end);
        }
    }

    fn record(&mut self, bytes: Range<usize>) {
        let text = &self.source.text;
        let (from, line) = self.counted;
        let Some(between) = text.as_bytes().get(from..bytes.start) else { return };
        let line = line + memchr::memchr_iter(b'\n', between).count();
        // Counting resumes at the end of the line, which also skips a second include on it.
        let end = line_end(text, bytes.end);
        self.counted = (end, line);
        if !bytes.is_empty() && self.ignored_line_ends.binary_search(&end).is_err() {
            let path = text[bytes.clone()].into();
            self.scan.includes.push(Include { path, line, bytes, guard: self.guard });
        }
    }

    fn conditional(&mut self, word: &str, bytes: Range<usize>) {
        let text = &self.source.text;
        let before = text[..bytes.start].trim_end_matches([' ', '\t']);
        let opens = word.starts_with("if");
        if !before.is_empty() && !before.ends_with('\n') {
            self.saw_quoted_if |= opens;
            return;
        }
        let mut block = if opens {
            OpenIf { outside: self.guard, otherwise: self.guard, test: None }
        } else if let Some(block) = self.open.pop() {
            block
        } else {
            if !self.saw_quoted_if {
                let error = Diagnostic::error(format!("`#{word}` has no `#if`"));
                self.errors.push(error.at(&self.source.span(bytes)));
            }
            return;
        };
        if word == "endif" {
            self.guard = block.outside;
            return;
        }
        block.otherwise = self.within(block.otherwise, block.test.and_then(|test| test.negated()));
        block.test = match word {
            "if" | "elif" => Condition::of_preprocessor(&expression(&text[bytes.end..])),
            _ => None,
        };
        self.guard = self.within(block.otherwise, block.test.clone());
        self.open.push(block);
    }

    fn within(&mut self, around: Option<GuardId>, holds: Option<Condition>) -> Option<GuardId> {
        let Some(holds) = holds else { return around };
        self.scan.guards.push(Guard { holds, around });
        Some(self.scan.guards.len() - 1)
    }
}

/// The first line of `rest` with those that continue it, less comments.
fn expression(rest: &str) -> String {
    let mut joined = String::new();
    for line in rest.lines() {
        joined.push_str(line.strip_suffix('\\').unwrap_or(line));
        if !line.ends_with('\\') {
            break;
        }
    }
    let mut pieces = joined.split("//").next().unwrap_or_default().split("/*");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces
        .filter_map(|piece| piece.split_once("*/"))
        .fold(first, |code, (_, more)| code + " " + more)
}

fn after_blanks(text: &str, at: usize) -> usize {
    at + text[at..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

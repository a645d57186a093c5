//! The lines of an answer, and their two renderings.

use crate::cli::brief;
use crate::cli::diagnostics::printable;
use crate::diff::{Action, Detail};
use crate::output::patch;
use clap::builder::styling::{AnsiColor, Style};
use similar::DiffTag;

/// Without `-v`, a list shows this many names.
const MOST_NAMES: usize = 5;
/// Without `-v`, this many words and signs stay on each side of a marked part.
const CONTEXT: usize = 12;

pub struct Rows {
    pub verbose: bool,
    lines: Vec<(Style, String)>,
}

impl Rows {
    pub fn new(verbose: bool) -> Self {
        Self { verbose, lines: Vec::new() }
    }

    fn push(&mut self, style: Style, line: String) {
        self.lines.push((style, printable(&line).replace('\n', " ")));
    }

    pub fn heading(&mut self, text: String) {
        self.push(Style::new().bold(), text);
    }

    /// The signs are those that a `diff` block of Markdown colours.
    pub fn change(&mut self, action: Action, text: String) {
        let (sign, colour) = match action {
            Action::Added => ('+', AnsiColor::Green),
            Action::Removed => ('-', AnsiColor::Red),
            Action::Changed => ('!', AnsiColor::Yellow),
        };
        self.push(colour.on_default(), format!("{sign} {text}"));
    }

    /// A single detail stands on the line of the change.
    pub fn change_with(&mut self, action: Action, title: String, details: Vec<String>) {
        if let [detail] = &details[..] {
            return self.change(action, format!("{title}: {detail}"));
        }
        self.change(action, title);
        details.into_iter().for_each(|detail| self.detail(detail));
    }

    pub fn detail(&mut self, text: String) {
        self.push(Style::new(), format!("    {text}"));
    }

    pub fn summary(&mut self, text: String) {
        self.push(Style::new(), text);
    }

    pub fn list(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let names = Vec::from_iter(names);
        brief::list(names.iter().map(AsRef::as_ref), MOST_NAMES, self.verbose)
    }

    /// `most`, or no limit with `-v`.
    pub fn at_most(&self, most: usize) -> usize {
        if self.verbose { usize::MAX } else { most }
    }

    /// What a detail says, wherever that happened.
    pub fn gist(&self, detail: &Detail) -> String {
        if !detail.moves_values() {
            return detail.text.clone();
        }
        let moves = [("gained", &detail.gained), ("lost", &detail.lost)].into_iter();
        let moves = moves.filter(|(_, names)| !names.is_empty());
        Vec::from_iter(moves.map(|(verb, names)| format!("{verb} {}", self.list(names)))).join("; ")
    }

    pub fn in_full(&self, detail: &Detail) -> String {
        match &detail.within {
            Some(place) => format!("{place}: {}", self.gist(detail)),
            None => self.gist(detail),
        }
    }

    /// `new` with what it lost as `[-this-]` and what it gained as `{+this+}`, as `git diff --word-diff`
    /// has it.
    pub fn marked(&self, old: &str, new: &str) -> String {
        let (old, new) = (tokens(old), tokens(new));
        let [before, after] =
            [&old, &new].map(|all| Vec::from_iter(all.iter().map(|it| it.as_bytes())));
        let edits = patch::edits(&before, &after);
        let mut text = String::new();
        for edit in &edits {
            let (lost, gained) = (&old[edit.old_range()], &new[edit.new_range()]);
            if edit.tag() != DiffTag::Equal {
                for (open, part, close) in [("[-", lost, "-]"), ("{+", gained, "+}")] {
                    if !part.is_empty() {
                        text.extend([open, &part.concat(), close]);
                    }
                }
            } else if self.verbose || edits.len() == 1 || gained.len() <= 3 * CONTEXT {
                text += &gained.concat();
            } else {
                let (head, tail) = (&gained[..CONTEXT], &gained[gained.len() - CONTEXT..]);
                text.extend([head.concat().trim_end(), " … ", tail.concat().trim_start()]);
            }
        }
        text
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|(style, line)| format!("{style}{line}{style:#}\n")).collect()
    }

    /// All of the user's text stands in a fence that is longer than any run of backticks in it.
    pub fn markdown(&self) -> String {
        let body: String = self.lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
        let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        format!("### What the definitions change\n\n{fence}diff\n{body}{fence}\n")
    }
}

/// Words, numbers and single signs. A space belongs to the sign before it.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let pairs = text.char_indices().skip(1).zip(text.chars());
    let is_joined = |before, c| if is_word(before) { is_word(c) } else { c == ' ' };
    let starts = pairs.filter(|&((_, c), before)| !is_joined(before, c)).map(|((at, _), _)| at);
    let bounds: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    bounds.windows(2).map(|it| &text[it[0]..it[1]]).filter(|token| !token.is_empty()).collect()
}

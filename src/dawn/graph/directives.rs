//! The `GEN_BUILD:` comments by which a file steers the generator.

use super::condition::Condition;
use super::flags::Flags;
use crate::base::{Diagnostic, Diagnostics, Result, Source, Span, names};
use memchr::memmem::Finder;
use std::sync::{Arc, LazyLock};

const PREFIX: &str = "GEN_BUILD:";
const CONDITION: &str = "CONDITION";
const IGNORE_FILE: &str = "IGNORE_FILE";
const IGNORE_INCLUDE: &str = "IGNORE_INCLUDE";
const DO_NOT_GENERATE: &str = "DO_NOT_GENERATE";

/// What the directives of a source file say.
#[derive(Default)]
pub(super) struct Directives {
    pub ignore_file: bool,
    pub condition: Condition,
    /// Where each line ends whose include does not count, in order.
    pub ignored_line_ends: Vec<usize>,
}

impl Directives {
    pub fn read(source: &Arc<Source>, flags: &Flags, errors: &mut Diagnostics) -> Self {
        let mut directives = Self::default();
        let mut mistakes = Diagnostics::default();
        for rest in find(source, "//") {
            if rest.text().starts_with(IGNORE_FILE) {
                return Self { ignore_file: true, ..Self::default() };
            } else if rest.text().starts_with(IGNORE_INCLUDE) {
                directives.ignored_line_ends.push(rest.range().end);
            } else if rest.text().starts_with(CONDITION) {
                let own =
                    mistakes.absorb(condition(&rest, flags)).unwrap_or_else(Condition::unreadable);
                directives.condition = directives.condition.narrowed(&own);
            } else {
                mistakes.absorb(reject(&rest, &[CONDITION, IGNORE_FILE, IGNORE_INCLUDE]));
            }
        }
        errors.absorb(mistakes.or(()));
        directives
    }
}

/// Whether a BUILD file asks to be left alone.
pub fn is_hand_written(build_file: &Arc<Source>) -> Result<bool> {
    if find(build_file, "#").any(|rest| rest.text().starts_with(DO_NOT_GENERATE)) {
        return Ok(true);
    }
    Diagnostics::gather(find(build_file, "#").map(|rest| reject(&rest, &[DO_NOT_GENERATE])))?;
    Ok(false)
}

/// The rest of the line after each [`PREFIX`] that starts a comment.
fn find<'a>(source: &'a Arc<Source>, comment: &'a str) -> impl Iterator<Item = Span> + 'a {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(PREFIX));
    let text = &source.text;
    let starts_comment =
        move |at: &usize| text[..*at].trim_end_matches([' ', '\t']).ends_with(comment);
    FINDER
        .find_iter(text.as_bytes())
        .filter(starts_comment)
        .map(|at| source.span(at + PREFIX.len()..line_end(text, at)))
}

pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

fn condition(rest: &Span, flags: &Flags) -> Result<Condition> {
    let brackets = rest.text()[CONDITION.len()..].trim_end();
    let Some(text) = brackets.strip_prefix('(').and_then(|text| text.strip_suffix(')')) else {
        let error =
            Diagnostic::error(format!("`{PREFIX}{CONDITION}` needs a condition in brackets"));
        return Err(error
            .at(rest)
            .help(format!("write `{CONDITION}(a && b)`, and end the line there"))
            .into());
    };
    let start = rest.range().start + CONDITION.len() + 1;
    flags.condition(text, &rest.source().span(start..start + text.len()))
}

/// Fails for what looks like a directive but is none of `known`. Prose about directives passes.
fn reject(rest: &Span, known: &[&str]) -> Result<()> {
    let text = rest.text().trim_start();
    let word = text
        .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
        .next()
        .unwrap_or_default();
    let exact = known.iter().copied().find(|name| *name == word);
    let meant = exact.or_else(|| names::closest(word, known.iter().copied()));
    if meant.is_none() && (word.is_empty() || word.contains(char::is_lowercase)) {
        return Ok(());
    }
    let place = rest
        .source()
        .span(rest.range().start - PREFIX.len()..rest.range().end - text.len() + word.len());
    let error = Diagnostic::error(format!("unknown directive `{}`", place.text())).at(&place);
    Err(match meant {
        Some(name) => error.help(format!("did you mean `{PREFIX}{name}`?")),
        None => error.note(format!("this kind of file takes {}", known.join(", "))),
    }
    .into())
}

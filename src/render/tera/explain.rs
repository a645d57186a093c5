//! Turns Tera's errors into diagnostics.

use super::check::{IF_OPTIONAL, advise};
use super::limits::Probed;
use super::tags::{self, Role, Tag};
use crate::base::{Diagnostic, Source, Span};
use std::sync::Arc;
use tera::ErrorKind;

const TAGS: &str = "block break component continue elif else endblock endcomponent endfilter \
    endfor endif endraw endset extends filter for if include raw set set_global";

/// `templates` are by name. An error without a place gets the start of the first.
pub fn explain(error: &tera::Error, templates: &[(String, Probed)]) -> Diagnostic {
    let named = |name: &str| templates.iter().find(|(known, _)| known == name).map(|(_, it)| it);
    let start = || templates[0].1.source.span(0..0);
    // Some places come only inside the finished report, as `name:line:column`.
    let report = error.kind().to_string();
    let places = |lead: &'static str| {
        report.lines().filter_map(move |line| {
            let mut parts = line.trim_start().strip_prefix(lead)?.rsplitn(3, ':');
            let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
            word_at(named(parts.next()?)?, line, column)
        })
    };
    let (ErrorKind::SyntaxError(found) | ErrorKind::RenderingError(found)) = error.kind() else {
        let first = report.lines().next().unwrap_or_default();
        let message = reworded(first.strip_prefix("error: ").unwrap_or(first));
        return Diagnostic::error(message).at(&places("--> ").next().unwrap_or_else(start));
    };
    let place =
        named(found.filename()).map_or_else(start, |it| it.span(found.span().range.clone()));
    let mut explained = match error.kind() {
        ErrorKind::SyntaxError(_) => of_syntax(found.message(), &place),
        _ => of_rendering(found.message(), &place),
    };
    for call in places("note: called from ") {
        if explained.related.iter().all(|(earlier, _)| earlier.to_string() != call.to_string()) {
            explained = explained.also(&call, "called from here");
        }
    }
    explained
}

fn word_at(template: &Probed, line: usize, column: usize) -> Option<Span> {
    let text = template.text();
    let before: usize = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let start = before + text[before..].char_indices().nth(column.checked_sub(1)?)?.0;
    Some(template.span(start..start + text[start..].find(char::is_whitespace).unwrap_or(1)))
}

/// One of Tera's sentences, in the form of our messages.
fn reworded(sentence: &str) -> String {
    let mut message = sentence.strip_suffix('.').unwrap_or(sentence).to_owned();
    if message.get(1..).is_some_and(|rest| rest.starts_with(|c: char| c.is_lowercase())) {
        message[..1].make_ascii_lowercase();
    }
    message
}

fn of_rendering(message: &str, place: &Span) -> Diagnostic {
    if message.ends_with("variable that is undefined") {
        let error = Diagnostic::error(format!("`{}` is not defined", place.text())).at(place);
        return error.help(IF_OPTIONAL);
    }
    // Without a list of the fields, the place is that of the value that should have this one.
    if let Some(field) =
        message.strip_prefix("Field ").and_then(|it| it.strip_suffix(" is not defined"))
    {
        return Diagnostic::error(format!("this is not defined, and so has no field {field}"))
            .at(place);
    }
    // A template's own message stays as it is.
    if place.text().starts_with("throw") {
        return Diagnostic::error(message).at(place);
    }
    let (message, known) = message.split_once(". Available").unwrap_or((message, ""));
    let known = known.split_once(": ").into_iter().flat_map(|(_, known)| known.split(", "));
    let word = message.split('`').nth(1).unwrap_or_default();
    advise(Diagnostic::error(reworded(message)).at(place), word, known)
}

fn of_syntax(message: &str, place: &Span) -> Diagnostic {
    let (source, at) = (place.source(), place.range().start);
    let tags = tags::read(&source.text);
    let error = Diagnostic::error(reworded(message)).at(place);
    let current = tags.iter().rposition(|tag| tag.inside.start <= at && !tag.tokens.is_empty());
    let Some(current) = current else { return error };
    let (tag, is_at_end) = (&tags[current], message == "Unexpected end of input");
    let open = open_block(if is_at_end { &tags } else { &tags[..current] });
    let is_closed = source.text[tag.inside.end..].contains('}');
    match (open, tag.keyword()) {
        (Some(open), _) if is_at_end && is_closed => {
            Diagnostic::error("this block is never closed")
                .at(&whole(source, open))
                .help(format!("end it with `{}`", closer(open)))
        }
        (_, word) if message == "Unknown tag" => unknown_tag(word, place, open),
        _ => Diagnostic { help: habit(tag, at).map(str::to_owned), ..error },
    }
}

fn unknown_tag(word: &str, place: &Span, open: Option<&Tag>) -> Diagnostic {
    let is_known = word == "</" || TAGS.split(' ').any(|known| known == word);
    let problem = if is_known { "does not belong here" } else { "is not a tag" };
    let error = Diagnostic::error(format!("`{word}` {problem}")).at(place);
    match open {
        Some(open) if is_known || word == "end" => error
            .also(&whole(place.source(), open), "this block is open")
            .help(format!("end it with `{}`", closer(open))),
        None if is_known => error.note("no block is open"),
        _ if matches!(word, "macro" | "import" | "define") => {
            error.help("Tera 2 has components: `{% component name(parameter) %}`")
        }
        _ => advise(error, word, TAGS.split(' ')),
    }
}

/// The innermost block that is open after `tags`.
fn open_block<'t, 'a>(tags: &'t [Tag<'a>]) -> Option<&'t Tag<'a>> {
    let mut open = Vec::new();
    for tag in tags {
        open.pop_if(|_| tag.closes_block());
        open.extend(tag.opens_block().then_some(tag));
    }
    open.pop()
}

fn closer(open: &Tag) -> String {
    match open.keyword() {
        "<" => format!("{{% </{}> %}}", open.text(1)),
        keyword => format!("{{% end{} %}}", keyword.trim_end_matches("_global")),
    }
}

fn whole(source: &Arc<Source>, tag: &Tag) -> Span {
    source.span(tag.range(0, tag.tokens.len() - 1))
}

/// Advice for a mistake at the byte `at` that comes from a habit of another language.
fn habit(tag: &Tag, at: usize) -> Option<&'static str> {
    let wrong = tag.tokens.iter().rposition(|token| token.start <= at)?;
    let is_go =
        matches!(tag.text(0), "." | "$" | "/" | "if" | "range" | "with" | "template" | "define");
    let mut calls =
        (0..wrong).filter(|&at| matches!(tag.role(at), Role::Filter | Role::Function | Role::Test));
    Some(match (tag.before(wrong, 1), tag.text(wrong), tag.text(wrong + 1)) {
        _ if tag.is_print && is_go => {
            "this looks like Go's template language; docs/templates.md has Tera's forms"
        }
        ("else", "if", _) => "write `elif`",
        (_, "&" | "|" | "!", _) => "the logical operators are `and`, `or` and `not`",
        (".", _, "(") => "there are no methods; a filter is written `value | name`",
        _ if calls.any(|at| tag.text(at + 1) == "(" && tag.tokens[at + 1].closer > wrong) => {
            "each argument needs its name, as in `join(sep=\", \")`"
        }
        (_, ",", _) if tag.is_print => {
            "to print `{{`, put it between `{% raw %}` and `{% endraw %}`"
        }
        _ => return None,
    })
}

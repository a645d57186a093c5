//! Puts syntax errors into plain words.

use super::comments::Text;
use super::grammar::{Pair, Rule};
use crate::base::{Diagnostic, Result, Source, Span, limits};
use std::sync::Arc;

pub const KEYWORDS: [&str; 9] =
    ["fn", "op", "ctor", "conv", "type", "enum", "match", "import", "implicit"];

/// What should have stood where `rule` matched, if `rule` stands for a mistake.
fn wanted(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::want_declaration => "a declaration",
        Rule::want_path => "a path in double quotes",
        Rule::want_name => "a name",
        Rule::want_type => "a type",
        Rule::want_brace => "`{` and the enum's entries",
        Rule::want_entry => "an entry or the enum's closing `}`",
        Rule::want_colon => "`:` and the matcher's options",
        Rule::want_operator => "an operator",
        Rule::want_parameters => "`(` and the parameters",
        Rule::want_parameters_end => "`,` or `)` after the parameter",
        Rule::want_explicit_end => "a template parameter or `>`",
        Rule::want_bracketed_end => "a template parameter or `]`",
        Rule::want_implicit => "`(` after `implicit`",
        Rule::want_implicit_end => "a template parameter or `)`",
        Rule::want_arguments_end => "`,` or `>` after the template argument",
        Rule::want_attribute => "an attribute's name after `@`",
        Rule::want_value => "a string or a number",
        Rule::want_values_end => "`,` or `)` after the attribute's value",
        _ => return None,
    })
}

/// The first mistake in a prefix or a body. Any later ones only follow from it.
pub fn first(text: &Text, piece: &Pair, follows_prefix: bool) -> Option<Diagnostic> {
    let (rule, wanted, at) = piece.clone().tokens().find_map(|token| match token {
        pest::Token::Start { rule, pos } => Some((rule, wanted(rule)?, pos.pos())),
        pest::Token::End { .. } => None,
    })?;
    let source = &text.source;
    let (before, rest) = source.text.split_at(at);
    let found = source.span(at..at + token_length(rest));
    if let Some(error) = foreign_text(rest, &found) {
        return Some(error);
    }
    let word = found.text();
    let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
    let is_keyword = KEYWORDS.contains(&word);
    let shown = match word {
        "" => "the end of the file".to_owned(),
        _ if is_keyword => format!("the keyword `{word}`"),
        _ => format!(
            "`{}`",
            word.escape_debug().to_string().replace("\\\"", "\"").replace("\\'", "'")
        ),
    };
    let error = Diagnostic::error(format!("expected {wanted}, found {shown}"));
    if rest.is_empty() || (starts_line && (is_keyword || word == "@")) {
        // The mistake is the piece missing from the earlier line, not the declaration that follows.
        let end = text.trimmed(0..at).range().end;
        return Some(error.at(&source.span(end..end)));
    }
    let error = error.at(&found);
    Some(match rule {
        Rule::want_declaration if word == ";" => {
            replacing(error.help("declarations end without a `;`"), "")
        }
        Rule::want_declaration
            if !starts_line
                && !follows_prefix
                && before.trim_end().ends_with(')')
                && is_word(word) =>
        {
            let arrow = format!("-> {word}");
            replacing(error.help(format!("a return type follows an arrow: `{arrow}`")), &arrow)
        }
        Rule::want_declaration => {
            let error =
                error.note(format!("declarations start with one of: {}", KEYWORDS.join(", ")));
            match word {
                "func" | "fun" | "function" | "def" => {
                    replacing(error.help("did you mean `fn`?"), "fn")
                }
                _ => error.suggest(word, KEYWORDS),
            }
        }
        _ => error,
    })
}

/// Attributes or `implicit(…)` at the end of a file.
pub fn dangling(prefixes: &Span) -> Diagnostic {
    let name = prefixes.text().split(['(', ' ', '\n']).next().unwrap_or_default();
    Diagnostic::error(format!("`{name}` has no declaration after it")).at(prefixes)
}

/// `error`, with the text that should stand in its place.
pub fn replacing(error: Diagnostic, text: &str) -> Diagnostic {
    Diagnostic { replacement: Some(text.to_owned()), ..error }
}

/// Mistakes that read the same wherever they stand.
fn foreign_text(rest: &str, found: &Span) -> Option<Diagnostic> {
    let error =
        if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|mark| rest.starts_with(mark)) {
            return Some(conflict_marker(
                &found.source().span(found.range().start..found.range().start + 7),
            ));
        } else if rest.starts_with("/*") {
            Diagnostic::error("this `/*` comment is never closed")
        } else if rest.starts_with('"') && (found.text().len() == 1 || !found.text().ends_with('"'))
        {
            Diagnostic::error("this string has no closing `\"` on its line")
        } else if rest.starts_with('#') {
            let error = Diagnostic::error("`#` does not start a comment");
            replacing(error.help("comments start with `//`"), "//")
        } else if rest.starts_with(['“', '”', '‘', '’', '\'']) {
            Diagnostic::error(format!("`{}` does not start a string", found.text()))
                .help("strings use a plain `\"`")
        } else if rest.starts_with([char::REPLACEMENT_CHARACTER, '\0']) {
            Diagnostic::error("this byte is not UTF-8 text").help("save the file as UTF-8")
        } else {
            return None;
        };
    Some(error.at(found))
}

fn conflict_marker(marker: &Span) -> Diagnostic {
    Diagnostic::error(format!("merge conflict marker `{}`", marker.text())).at(marker)
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

fn token_length(rest: &str) -> usize {
    if let Some(string) = rest.strip_prefix('"') {
        let end = string.find(['"', '\n']).unwrap_or(string.len());
        return 1 + end + usize::from(string[end..].starts_with('"'));
    }
    if is_word(rest) {
        return rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    }
    if rest.starts_with("->") { 2 } else { rest.chars().next().map_or(0, char::len_utf8) }
}

/// Finds the comments. It refuses deep `<…>`, on which pest would recurse without a limit, and a
/// merge conflict, whose two sides would give a cascade of errors.
pub fn scan(source: &Arc<Source>) -> Result<Vec<std::ops::Range<usize>>> {
    let mut comments = Vec::new();
    let text = &source.text;
    let (mut at, mut depth) = (0, 0usize);
    while let Some(byte) = text.as_bytes().get(at) {
        at += 1;
        let past = |end: Option<usize>, width| end.map_or(text.len(), |end| at + end + width);
        match byte {
            b'/' if text[at..].starts_with(['/', '*']) => {
                let end = match text[at..].strip_prefix('*') {
                    Some(rest) => past(rest.find("*/"), 3),
                    None => past(text[at..].find('\n'), 0),
                };
                comments.push(at - 1..end);
                at = end;
            }
            b'"' => at = past(text[at..].find(['"', '\n']), 1),
            // Someone's idea of a comment, which the grammar refuses as a whole.
            b'#' => at = past(text[at..].find('\n'), 0),
            b'(' | b')' => depth = 0,
            b'>' => depth = depth.saturating_sub(1),
            b'<' if text[at..].starts_with("<<<<<< ") => {
                return Err(conflict_marker(&source.span(at - 1..at + 6)).into());
            }
            b'<' if depth == limits::NESTING => {
                let message = format!("types nest deeper than the limit of {}", limits::NESTING);
                return Err(Diagnostic::error(message).at(&source.span(at - 1..at)).into());
            }
            b'<' => depth += 1,
            _ => {}
        }
    }
    Ok(comments)
}

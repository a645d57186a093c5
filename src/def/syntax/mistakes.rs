//! Puts syntax errors into plain words.

use super::grammar::{Lexed, Pair, Rule, conflict_marker};
use super::tokens::{KEYWORDS, letter};
use crate::base::source::is_conflict_marker;
use crate::base::{Diagnostic, Span};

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
pub fn first(lexed: &Lexed, piece: &Pair, follows_prefix: bool) -> Option<Diagnostic> {
    let (rule, wanted, at) = piece.clone().tokens().find_map(|token| match token {
        pest::Token::Start { rule, pos } => Some((rule, wanted(rule)?, pos.pos())),
        pest::Token::End { .. } => None,
    })?;
    let (source, found) = (lexed.source, lexed.token(at));
    if let Some(error) = foreign_text(lexed.letter(at), &found) {
        return Some(error);
    }
    let (before, word) = (&source.text[..found.range().start], found.text());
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
    if word.is_empty() || (starts_line && (is_keyword || word == "@")) {
        // The mistake is the piece missing from the earlier line, not the declaration that follows.
        let end = lexed.end_before(at);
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
                && lexed.letter(at) == Some(letter::NAME) =>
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
fn foreign_text(letter: Option<u8>, found: &Span) -> Option<Diagnostic> {
    let (source, start) = (found.source(), found.range().start);
    let (rest, first) = (&source.text[start..], source.span(start..start + 1));
    Some(if is_conflict_marker(rest) {
        conflict_marker(source, start)
    } else if letter == Some(letter::OPEN_COMMENT) {
        Diagnostic::error("this `/*` comment is never closed").at(&first)
    } else if letter == Some(letter::OPEN_STRING) {
        Diagnostic::error("this string has no closing `\"` on its line").at(found)
    } else if rest.starts_with('#') {
        let error = Diagnostic::error("`#` does not start a comment").at(&first);
        replacing(error.help("comments start with `//`"), "//")
    } else if rest.starts_with(['“', '”', '‘', '’', '\'']) {
        let error = Diagnostic::error(format!("`{}` does not start a string", found.text()));
        error.at(found).help("strings use a plain `\"`")
    } else if rest.starts_with([char::REPLACEMENT_CHARACTER, '\0']) {
        Diagnostic::error("this byte is not UTF-8 text").at(found).help("save the file as UTF-8")
    } else {
        return None;
    })
}

//! From the text of a condition to its normal form.

use super::{Clause, Condition, Literal, MOST_LITERALS};
use crate::base::{Diagnostic, Result, Span, limits};
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;
use std::ops::Range;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/condition.pest"]
struct Grammar;

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// Only names, and `&&` never beside `||`.
    Build,
    /// C's precedence, and anything else counts as a variable of its own.
    Preprocessor,
}

struct Mistake {
    bytes: Range<usize>,
    message: String,
}

impl Condition {
    /// Reads `text`, which was written at `place`. Blank text always holds.
    pub fn parse(text: &str, place: &Span) -> Result<Self> {
        read(text, Dialect::Build).map_err(|Mistake { bytes, message }| {
            // Escapes in a JSON string hide where the mistake is; then all of it is marked.
            let exact = place.text().find(text).map(|at| {
                let start = place.range().start + at;
                place.source().span(start + bytes.start..start + bytes.end)
            });
            Diagnostic::error(message).at(exact.as_ref().unwrap_or(place)).into()
        })
    }

    /// What the expression of an `#if` tests, if it can be told. The macro `A` is the variable `a`.
    pub(in crate::dawn::graph) fn of_preprocessor(expression: &str) -> Option<Self> {
        read(&expression.to_lowercase(), Dialect::Preprocessor)
            .ok()
            .filter(|test| !test.is_always())
    }
}

fn read(text: &str, dialect: Dialect) -> Result<Condition, Mistake> {
    check_depth(text)?;
    let mut pairs = Grammar::parse(Rule::condition, text).map_err(|error| explain(text, &error))?;
    match pairs.find(|pair| pair.as_rule() == Rule::chain) {
        Some(pair) => chain(pair, dialect),
        None => Ok(Condition::default()),
    }
}

fn check_depth(text: &str) -> Result<(), Mistake> {
    let mut depth = 0_usize;
    for (at, bracket) in text.match_indices(['(', ')']) {
        depth = if bracket == "(" { depth + 1 } else { depth.saturating_sub(1) };
        if depth > limits::NESTING {
            let message = format!("brackets nest deeper than the limit of {}", limits::NESTING);
            return Err(Mistake { bytes: at..at + 1, message });
        }
    }
    Ok(())
}

fn explain(text: &str, error: &pest::error::Error<Rule>) -> Mistake {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let wants = |rule| matches!(&error.variant, ErrorVariant::ParsingError { positives, .. } if positives.contains(&rule));
    let expected = match (wants(Rule::close), wants(Rule::and)) {
        (true, _) => "`)`",
        (false, true) => "`&&` or `||`",
        (false, false) => "a variable",
    };
    let word = text[at..].split_whitespace().next();
    let found = word.map_or("the end of the condition".to_owned(), |word| format!("`{word}`"));
    Mistake {
        bytes: at..at + word.map_or(0, str::len),
        message: format!("expected {expected}, found {found}"),
    }
}

fn chain(pair: Pair<Rule>, dialect: Dialect) -> Result<Condition, Mistake> {
    let whole = pair.as_span();
    let mut first_operator = None;
    let mut alternatives = Vec::new();
    let mut all = Condition::default();
    for item in pair.into_inner() {
        match item.as_rule() {
            Rule::operand => all.0.extend(operand(item, dialect)?.0),
            operator
                if dialect == Dialect::Build
                    && *first_operator.get_or_insert(operator) != operator =>
            {
                return Err(mistake(
                    item.as_span(),
                    "`&&` and `||` are mixed without brackets".into(),
                ));
            }
            Rule::or => alternatives.push(std::mem::take(&mut all)),
            _ => {}
        }
        if all.0.len() > MOST_LITERALS {
            return Err(too_long(whole));
        }
    }
    alternatives.iter().try_rfold(all, |rest, first| first.or(&rest)).ok_or_else(|| too_long(whole))
}

fn operand(pair: Pair<Rule>, dialect: Dialect) -> Result<Condition, Mistake> {
    let whole = pair.as_span();
    let mut value = Condition::default();
    for item in pair.into_inner().rev() {
        match item.as_rule() {
            Rule::term => value = variable(&item, dialect)?,
            Rule::chain => value = chain(item, dialect)?,
            Rule::not => value = value.negated().ok_or_else(|| too_long(whole))?,
            _ => {}
        }
    }
    Ok(value)
}

fn variable(term: &Pair<Rule>, dialect: Dialect) -> Result<Condition, Mistake> {
    let name = term.as_str().trim_end();
    let is_name = !name.starts_with(char::is_numeric)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if dialect == Dialect::Build && !is_name {
        let message =
            format!("`{name}` is not a variable; a condition joins names with `&&`, `||` and `!`");
        return Err(mistake(term.as_span(), message));
    }
    Ok(Condition(vec![Clause(vec![Literal { variable: name.into(), negated: false }])]))
}

fn too_long(place: pest::Span) -> Mistake {
    mistake(place, format!("the condition's normal form passes the limit of {MOST_LITERALS} terms"))
}

fn mistake(place: pest::Span, message: String) -> Mistake {
    Mistake { bytes: place.start()..place.start() + place.as_str().trim_end().len(), message }
}

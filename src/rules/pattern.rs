//! Patterns over types, and the questions about types that rules answer.

use super::Rules;
use crate::base::{Diagnostic, Result, Span, limits, names};
use crate::def::Ty;
use pest::Parser;
use pest::iterators::Pair;
use serde::Deserialize;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/pattern.pest"]
struct Grammar;

/// A name in which `*` stands for any text.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Glob {
    text: String,
    is_literal: bool,
}

impl From<String> for Glob {
    fn from(text: String) -> Self {
        Self { is_literal: !text.contains('*'), text }
    }
}

impl Glob {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn matches(&self, name: &str) -> bool {
        if self.is_literal { self.text == name } else { names::matches(&self.text, name) }
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub enum Pattern {
    /// Without arguments, it matches whatever arguments the type has.
    Named(Glob, Vec<Pattern>),
    Class(String),
    Innermost(Box<Pattern>),
    Not(Box<Pattern>),
    AnyOf(Vec<Pattern>),
    AllOf(Vec<Pattern>),
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.matches(['(', '<', '!']).count() > limits::NESTING {
            return Err(format!(
                "this pattern has more than {} brackets and `!`; name parts of it in `[classes]`",
                limits::NESTING
            ));
        }
        let mut pairs = Grammar::parse(Rule::pattern, &text).map_err(|error| {
            let (pest::error::InputLocation::Pos(at) | pest::error::InputLocation::Span((at, _))) =
                error.location;
            match &text[at..] {
                "" => format!("the pattern `{text}` ends too soon"),
                rest => format!("cannot read the pattern `{text}` from `{rest}` on"),
            }
        })?;
        Ok(Self::lower(pairs.next().expect("a pattern has a body")))
    }
}

impl Pattern {
    fn lower(pair: Pair<Rule>) -> Self {
        let rule = pair.as_rule();
        let mut inner = pair.into_inner();
        if matches!(rule, Rule::any_of | Rule::all_of) && inner.len() > 1 {
            let parts = inner.map(Self::lower).collect();
            return if rule == Rule::any_of { Self::AnyOf(parts) } else { Self::AllOf(parts) };
        }
        let first = inner.next().expect("every part of a pattern has a content");
        match rule {
            Rule::named => {
                Self::Named(first.as_str().to_owned().into(), inner.map(Self::lower).collect())
            }
            Rule::class => Self::Class(first.as_str().to_owned()),
            Rule::innermost => Self::Innermost(Self::lower(first).into()),
            Rule::not => Self::Not(Self::lower(first).into()),
            _ => Self::lower(first),
        }
    }

    pub fn matches(&self, ty: &Ty, rules: &Rules) -> bool {
        match self {
            Self::Named(glob, wanted) => {
                let pairwise = || {
                    wanted.iter().zip(&ty.arguments).all(|(pattern, ty)| pattern.matches(ty, rules))
                };
                glob.matches(&ty.name)
                    && (wanted.is_empty() || (wanted.len() == ty.arguments.len() && pairwise()))
            }
            Self::Class(name) => rules.is(name, ty),
            Self::Innermost(pattern) => pattern.matches(rules.innermost(ty), rules),
            Self::Not(pattern) => !pattern.matches(ty, rules),
            Self::AnyOf(parts) => parts.iter().any(|part| part.matches(ty, rules)),
            Self::AllOf(parts) => parts.iter().all(|part| part.matches(ty, rules)),
        }
    }

    /// Refuses unknown classes, and classes that lead back to themselves.
    pub(super) fn check_classes(&self, rules: &Rules, at: &Span) -> Result<()> {
        /// With the classes written out. A cycle has no end, so it passes this too.
        const MOST_PARTS: usize = 2000;
        let mut pending = vec![self];
        for _ in 0..MOST_PARTS {
            match pending.pop() {
                None => return Ok(()),
                Some(Self::Named(_, parts) | Self::AnyOf(parts) | Self::AllOf(parts)) => {
                    pending.extend(parts)
                }
                Some(Self::Innermost(part) | Self::Not(part)) => pending.push(part),
                Some(Self::Class(name)) => pending.push(rules.class(name).ok_or_else(|| {
                    let error = Diagnostic::error(format!("unknown class `${name}`")).at(at);
                    error.suggest(name, rules.classes.iter().map(|class| &*class.id))
                })?),
            }
        }
        let message = format!(
            "`{}` uses a class that contains itself, or has over {MOST_PARTS} parts",
            at.text()
        );
        Err(Diagnostic::error(message).at(at).into())
    }
}

impl Rules {
    pub fn class(&self, name: &str) -> Option<&Pattern> {
        self.classes.iter().find(|class| class.id == name).map(|class| &class.body)
    }

    /// Whether `ty` belongs to the class.
    pub fn is(&self, class: &str, ty: &Ty) -> bool {
        self.class(class).is_some_and(|pattern| pattern.matches(ty, self))
    }

    /// The element of a composite type; any other type itself.
    pub fn element<'a>(&self, ty: &'a Ty) -> &'a Ty {
        inside(&self.elements, ty).unwrap_or(ty)
    }

    /// What is left after following elements and wrappers all the way in.
    pub fn innermost<'a>(&self, mut ty: &'a Ty) -> &'a Ty {
        while let Some(inner) = inside(&self.elements, ty).or_else(|| inside(&self.wrappers, ty)) {
            ty = inner;
        }
        ty
    }
}

fn inside<'a>(positions: &[super::Rule<usize>], ty: &'a Ty) -> Option<&'a Ty> {
    ty.arguments.first()?;
    ty.arguments.get(positions.iter().find(|rule| rule.id == *ty.name)?.body)
}

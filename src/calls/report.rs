//! All that `defgen resolve` says of one call, as data. Its JSON is documented in `docs/resolver.md`.

use super::Resolver;
use super::runtime::parse::{ParseError, ParsedCall};
use super::runtime::print::Notation::Definition;
use super::runtime::refusal::{Culprit, Refusal};
use super::runtime::resolve::{Attributes, Resolved};
use super::runtime::types::Type;
use crate::base::names;
use crate::def::OverloadId;
use indexmap::IndexMap;
use serde::Serialize;
use std::fmt;

#[derive(Serialize)]
pub struct Report {
    pub call: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Resolved(Box<Chosen>),
    Refused(Refused),
    Ambiguous(Refused),
}

#[derive(Serialize)]
pub struct Chosen {
    pub result: Option<String>,
    pub overload: Overload,
    pub bindings: IndexMap<String, Option<String>>,
    pub parameters: Vec<Parameter>,
    pub stages: Vec<String>,
    pub attributes: IndexMap<String, String>,
    pub is_const: bool,
}

#[derive(Serialize)]
pub struct Overload {
    pub signature: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Serialize)]
pub struct Place {
    file: String,
    line: usize,
    column: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Serialize)]
pub struct Parameter {
    name: String,
    pub argument: String,
    pub r#type: String,
    pub rank: u8,
    attributes: IndexMap<String, String>,
}

#[derive(Serialize)]
pub struct Refused {
    pub message: String,
    pub candidates: Vec<Candidate>,
}

#[derive(Serialize)]
pub struct Candidate {
    #[serde(flatten)]
    pub overload: Overload,
    /// The argument at fault, from 1.
    argument: Option<usize>,
    pub reason: String,
}

fn attributes(flags: &[(&str, bool)], own: Attributes) -> IndexMap<String, String> {
    let flags = flags.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| (*name, ""));
    flags.chain(own.iter()).map(|(name, value)| (name.into(), value.into())).collect()
}

impl Resolver<'_> {
    /// A name that the language lacks is a refusal, and no error.
    pub fn report(&self, text: &str) -> Result<Report, ParseError> {
        let outcome = match self.table.parse_call(text) {
            Ok(call) => match self.table.resolve(call.callee, &call.explicit, &call.arguments) {
                Ok(resolved) => Outcome::Resolved(self.chosen(&call, &resolved).into()),
                Err(refusal) if refusal.is_ambiguous() => Outcome::Ambiguous(self.refused(refusal)),
                Err(refusal) => Outcome::Refused(self.refused(refusal)),
            },
            Err(ParseError { mut message, at, is_unknown_callee: true }) => {
                let known = self.language.model.intrinsics.iter().map(|each| &*each.name);
                message.extend(
                    names::closest(&text[at], known)
                        .map(|name| format!("; did you mean `{name}`?")),
                );
                Outcome::Refused(Refused { message, candidates: Vec::new() })
            }
            Err(error) => return Err(error),
        };
        Ok(Report { call: text.trim().into(), outcome })
    }

    fn overload(&self, index: usize, signature: String) -> Overload {
        let at = &self.language.model[OverloadId(index as u32)].decl.name;
        let (line, column) = at.line_column();
        Overload { signature, place: Place { file: at.source().path.clone(), line, column } }
    }

    fn chosen(&self, call: &ParsedCall, resolved: &Resolved) -> Chosen {
        let text = |ty: &Type| self.table.type_text(ty, Definition);
        let parameters =
            resolved.parameters().zip(&call.arguments).map(|(each, argument)| Parameter {
                name: each.name.into(),
                argument: text(argument.ty()),
                r#type: text(&each.ty),
                rank: each.rank,
                attributes: attributes(&[("const", each.is_const)], each.attributes),
            });
        let flags = [
            ("must_use", resolved.must_use()),
            ("const", resolved.evaluator().is_some()),
            ("member_function", resolved.is_member_function()),
            ("deprecated", resolved.is_deprecated()),
        ];
        Chosen {
            result: resolved.result().map(text),
            overload: self.overload(resolved.overload_index(), resolved.signature(Definition)),
            bindings: resolved
                .bindings()
                .map(|(name, ty)| (name.into(), ty.as_ref().map(text)))
                .collect(),
            parameters: parameters.collect(),
            stages: resolved.stages().map(Into::into).collect(),
            attributes: attributes(&flags, resolved.attributes()),
            is_const: resolved.is_const(),
        }
    }

    fn refused(&self, refusal: Refusal) -> Refused {
        let candidates = refusal.candidates(Definition).into_iter().map(|each| Candidate {
            overload: self.overload(each.overload_index, each.signature),
            argument: if let Culprit::Argument(index) = each.culprit {
                Some(index + 1)
            } else {
                None
            },
            reason: each.reason,
        });
        Refused { message: refusal.headline(Definition), candidates: candidates.collect() }
    }
}

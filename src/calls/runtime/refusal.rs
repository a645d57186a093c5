//! Why a call was refused. It is worked out only when asked for, and may allocate.

use super::print::{Notation, Printer, join};
use super::resolve::{Verdict, search};
use super::table::Overload;
use super::trial::{Call, Failure, Trial};
use super::types::{self, MAX_WORDS};
use std::fmt;

/// How many candidates a message shows.
pub const SHOWN: usize = 5;

/// A call that no overload takes, or that several take equally well.
#[derive(Clone, Copy)]
pub struct Refusal<'a>(pub(crate) Call<'a>);

/// The part of a call that an overload does not take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    ExplicitCount,
    ArgumentCount,
    /// The explicit template argument with this index, from 0.
    Explicit(usize),
    /// The argument with this index, from 0.
    Argument(usize),
    /// The arguments fit, but no result follows from them.
    Result,
    /// Everything fits, and the call is ambiguous.
    Nothing,
}

/// An overload, and why it was not chosen.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The overload's place among all those of the definitions, from 0.
    pub overload_index: usize,
    pub signature: String,
    pub culprit: Culprit,
    pub reason: String,
}

impl Refusal<'_> {
    pub fn is_ambiguous(&self) -> bool {
        matches!(search(self.0), Verdict::Ambiguous)
    }

    /// The closest first. For an ambiguous call, only those that fit.
    pub fn candidates(&self, notation: Notation) -> Vec<Candidate> {
        let call = self.0;
        let overloads = call.table.overloads(call.callee).iter();
        let mut all: Vec<_> = overloads.map(|overload| examine(call, overload, notation)).collect();
        if self.is_ambiguous() {
            all.retain(|(_, candidate)| candidate.culprit == Culprit::Nothing);
        }
        all.sort_by_key(|(distance, _)| *distance);
        // A family makes several rows of one overload.
        let mut seen = std::collections::HashSet::new();
        all.retain(|(_, candidate)| seen.insert(candidate.overload_index));
        all.into_iter().map(|(_, candidate)| candidate).collect()
    }

    pub fn headline(&self, notation: Notation) -> String {
        let call = self.0.table.printer(notation).call(self.0);
        if self.is_ambiguous() {
            format!("`{call}` is ambiguous")
        } else {
            format!("no overload matches `{call}`")
        }
    }

    /// The headline and the closest candidate, on one line.
    pub fn summary(&self, notation: Notation) -> String {
        let (headline, candidates) = (self.headline(notation), self.candidates(notation));
        let Candidate { signature, reason, .. } = &candidates[0];
        format!("{headline}; the closest is `{signature}`: {reason}")
    }

    /// The headline, and two lines for each of the five closest candidates.
    pub fn message(&self, notation: Notation) -> String {
        let (mut text, candidates) = (self.headline(notation), self.candidates(notation));
        for Candidate { signature, reason, .. } in candidates.iter().take(SHOWN) {
            text = format!("{text}\n  {signature}\n    {reason}");
        }
        if candidates.len() > SHOWN {
            text = format!("{text}\n  and {} more", candidates.len() - SHOWN);
        }
        text
    }
}

impl fmt::Display for Refusal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(Notation::Display))
    }
}

impl fmt::Debug for Refusal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary(Notation::Definition))
    }
}

impl std::error::Error for Refusal<'_> {}

pub fn takes(wanted: usize, noun: &str, given: usize) -> String {
    format!("takes {wanted} {noun}{}, not {given}", if wanted == 1 { "" } else { "s" })
}

/// The candidate and its distance: what its faults weigh, then how early the first one comes.
fn examine(call: Call, overload: &Overload, notation: Notation) -> ((usize, usize), Candidate) {
    let table = call.table;
    let printer = Printer { table, notation, variables: table.variables(overload) };
    let (explicit, given) = (overload.explicit_count as usize, call.arguments.len());
    let wanted = table.parameters(overload.parameters).len();
    let candidate = |culprit, reason| Candidate {
        overload_index: overload.index as usize,
        signature: printer.signature(call.callee, overload),
        culprit,
        reason,
    };
    if call.explicit.len() != explicit {
        let reason = takes(explicit, "template argument", call.explicit.len());
        let distance = (usize::MAX, wanted.abs_diff(given));
        return (distance, candidate(Culprit::ExplicitCount, reason));
    }

    let (mut trial, count) = (Trial::new(call, overload), explicit + wanted.min(given));
    let mut weight = 3 * wanted.abs_diff(given);
    for index in 0..count {
        let faults = match trial.run_on(index..index + 1) {
            Ok(()) => 0,
            Err(Failure::Shape) => 2,
            Err(Failure::Constraint(at)) if types::arity(trial.offered(at).words()[0]) > 0 => 2,
            Err(_) => 1,
        };
        // The first argument says most about which overload was meant.
        weight += if index == 0 { 2 * faults } else { faults };
    }
    let fault = (0..count).find_map(|index| Some((index, trial.run_on(0..index + 1).err()?)));
    let distance = fault.map_or((weight, 0), |(index, _)| (weight.max(1), count - index));
    let (culprit, reason) = match fault {
        _ if wanted != given => (Culprit::ArgumentCount, takes(wanted, "argument", given)),
        Some((index, failure)) => {
            let (culprit, noun, number) = match index.checked_sub(explicit) {
                Some(index) => (Culprit::Argument(index), "argument", index + 1),
                None => (Culprit::Explicit(index), "template argument", index + 1),
            };
            (culprit, format!("{noun} {number} {}", blame(&mut trial, index, failure, printer)))
        }
        None => match trial.run() {
            Ok(_) if trial.is_ambiguous => (Culprit::Nothing, "fits in several ways".into()),
            Ok(_) => {
                let types = (explicit..count).map(|at| printer.words(trial.converted(at).words()));
                (Culprit::Nothing, format!("fits as ({})", join(types, ", ")))
            }
            Err(Failure::Undetermined(variable)) => {
                let name = table.text(printer.variables[variable].name);
                (Culprit::Result, format!("nothing in the call determines `{name}` of the result"))
            }
            Err(_) => {
                (Culprit::Result, format!("the result has over {MAX_WORDS} names and numbers"))
            }
        },
    };
    (distance, candidate(culprit, reason))
}

/// What is wrong with the operand `index`, where the trial has just failed.
fn blame(trial: &mut Trial, index: usize, failure: Failure, printer: Printer) -> String {
    let table = printer.table;
    let ty = printer.words(trial.operand(index).words());
    let pattern = printer.words(table.words(trial.parameter(index).pattern));
    let name = |variable: usize| table.text(printer.variables[variable].name);
    match failure {
        Failure::NotConstant => "must be known at compile time".into(),
        Failure::CompileTime => {
            format!("is `{ty}`, which it takes only when all arguments are constant")
        }
        Failure::Conflict(variable) | Failure::Constraint(variable) => {
            let alone = trial.run_on(index..index + 1);
            if let Err(Failure::Constraint(variable)) = alone {
                let (name, value) =
                    (name(variable), printer.words(trial.offered(variable).words()));
                let values = printer.constraint(&printer.variables[variable]);
                return format!("binds `{name}` to `{value}`, but it must be {values}");
            }
            let earlier = trial.run_on(0..index).map(|()| trial.value(variable));
            match earlier.ok().filter(|value| value.is_valid()) {
                Some(value) => {
                    let (name, value) = (name(variable), printer.words(value.words()));
                    format!("is `{ty}`, but `{name}` is already `{value}`")
                }
                None => {
                    format!("is `{ty}`, but `{pattern}` needs one `{}` throughout", name(variable))
                }
            }
        }
        _ => format!("is `{ty}`, not `{pattern}`"),
    }
}

//! The calls that a compiler must accept, and those that it must refuse.
//!
//! A few valid calls of each overload are changed in one place at a time, and the resolver gives each
//! verdict. The choice depends on the builtin, the types and the rules alone, so an edit to one
//! builtin leaves the tests of the others as they are.

mod mistakes;
mod naming;
mod neighbours;
mod seeds;
mod trials;

pub use naming::{folder, folders};

use crate::base::{HashMap, Result};
use crate::calls::Resolver;
use crate::def::{OverloadId, Stages, Ty};
use crate::derive::Language;
use neighbours::Neighbours;
use trials::Trials;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accept,
    Reject,
}

impl Verdict {
    pub const ALL: [Self; 2] = [Self::Accept, Self::Reject];

    /// The folder of the tests with this verdict.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Reject => "reject",
        }
    }

    pub fn of_folder(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.folder() == name)
    }
}

/// What a shader passes. Aliases are expanded.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    pub explicit: Vec<Ty>,
    /// Each with whether it is known at compile time.
    pub arguments: Vec<(Ty, bool)>,
}

/// One test.
pub struct Case {
    /// The overload that takes the call, or that nearly does.
    pub overload: OverloadId,
    pub call: Call,
    pub verdict: Verdict,
    /// Of an accepted call, the types that its arguments convert to.
    pub parameters: Vec<Ty>,
    /// Of an accepted call.
    pub returns: Option<Ty>,
    pub stages: Stages,
    /// The call as `defgen resolve` takes it.
    pub text: String,
    /// Of `text`; no other test in its folder has it.
    pub hash: String,
    /// What must happen and why, a sentence to a line.
    pub why: String,
}

/// The tests of the overloads that share a folder.
#[derive(Default)]
pub struct Cases {
    pub cases: Vec<Case>,
    /// The overloads without a test, each with the reason.
    pub left_out: Vec<(OverloadId, String)>,
}

/// The tests in the folder of the intrinsic `name`.
pub fn cases_of(language: &Language, name: &str) -> Result<Vec<Case>> {
    let overloads = folders(&language.model).swap_remove(&folder(name)).unwrap_or_default();
    let resolver = Resolver::new(language)?;
    Ok(Finder::new(language, &resolver).cases(&overloads)?.cases)
}

/// Finds tests on one thread, and remembers what it has learnt about types.
pub struct Finder<'a> {
    language: &'a Language,
    resolver: &'a Resolver<'a>,
    neighbours: Neighbours<'a>,
}

impl<'a> Finder<'a> {
    pub fn new(language: &'a Language, resolver: &'a Resolver<'a>) -> Self {
        Self { language, resolver, neighbours: Neighbours::new(language) }
    }

    pub fn cases(&self, overloads: &[OverloadId]) -> Result<Cases> {
        let mut found = Cases::default();
        let mut trials = Trials::new(self.language, self.resolver, &self.neighbours);
        let mut met = mistakes::Met::default();
        for &id in overloads {
            let omitted = self.language.rules.omission_of_all(&self.language.model[id]);
            let seeds = match (self.language.permutations(id), omitted) {
                // The error advises such a rule. Otherwise it concerns only the other tests.
                (Err(_), Some(rule)) => Err(rule.body.why.clone()),
                (permutations, _) => seeds::choose(permutations?, &trials),
            };
            match seeds {
                Ok(seeds) => {
                    seeds::accept_all(&seeds, &mut trials);
                    mistakes::reject_all(&seeds, &mut met, &mut trials);
                }
                Err(why) => found.left_out.push((id, why)),
            }
        }
        found.cases = trials.into_cases();

        let mut counts: HashMap<String, usize> = HashMap::default();
        found.cases.iter().for_each(|case| *counts.entry(case.hash.clone()).or_default() += 1);
        for case in found.cases.iter_mut().filter(|case| counts[&case.hash] > 1) {
            case.hash = naming::long_hash(&case.text);
        }
        Ok(found)
    }
}

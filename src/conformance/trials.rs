//! Puts calls before the resolver, and keeps those that make a test.

use super::neighbours::Neighbours;
use super::seeds::Seed;
use super::{Call, Case, Verdict, naming};
use crate::base::HashSet;
use crate::calls::{Choice, Refusal, Resolver};
use crate::def::{Overload, Ty};
use crate::derive::{Language, signature};
use crate::rules::{self, Selector};

pub struct Trials<'a> {
    pub language: &'a Language,
    pub resolver: &'a Resolver<'a>,
    pub neighbours: &'a Neighbours<'a>,
    cases: Vec<Case>,
    texts: HashSet<String>,
}

impl<'a> Trials<'a> {
    pub fn new(
        language: &'a Language,
        resolver: &'a Resolver<'a>,
        neighbours: &'a Neighbours<'a>,
    ) -> Self {
        Self { language, resolver, neighbours, cases: Vec::new(), texts: HashSet::default() }
    }

    pub fn into_cases(self) -> Vec<Case> {
        self.cases
    }

    /// An argument for the parameter at `index`: constant if it must be, or if the seed's are.
    pub fn argument(&self, seed: &Seed, index: usize, ty: &Ty) -> (Ty, bool) {
        let must = seed.overload.parameters[index].is_const || self.resolver.is_compile_time(ty);
        (ty.clone(), must || seed.is_const)
    }

    /// Why no shader can hold the call, or why it would fail for another reason than its overload.
    pub fn obstacle(
        &self,
        overload: &Overload,
        call: &Call,
        returns: Option<&Ty>,
    ) -> Option<&'a str> {
        let (rules, types) = (&*self.language.rules, call.types());
        if call.explicit.iter().any(|ty| self.resolver.is_compile_time(ty)) {
            return Some("a shader cannot name its template arguments");
        }
        let arguments = &types[..call.arguments.len()];
        let holds = |when: &Selector| {
            // Template arguments are no parameters, but the call uses them.
            let used = call.explicit.iter().map(Some).filter(|_| when.uses.is_some());
            used.chain([returns])
                .any(|ty| when.matches(rules::Call::bound(overload, arguments, ty), rules))
        };
        let mut exclusions =
            rules.conformance.skip.values().chain(rules.drop.iter().map(|rule| &rule.body));
        let excluded = exclusions.find(|rule| holds(&rule.when)).map(|rule| &*rule.why);
        let is_spelled = || types.iter().all(|ty| self.neighbours.can_spell(ty));
        excluded.or_else(|| (!is_spelled()).then_some("the rules cannot spell its types"))
    }

    pub fn choice(&self, overload: &Overload, call: &Call) -> Option<Choice> {
        self.resolver.resolve(overload.intrinsic, &call.explicit, &call.arguments).ok()
    }

    /// Whether the call must be accepted and has a test now.
    pub fn accept(&mut self, seed: &Seed, call: Call) -> bool {
        let Some(choice) = self.choice(seed.overload, &call) else { return false };
        let overload = &self.language.model[choice.overload];
        let is_spelled = choice.returns.iter().all(|ty| self.neighbours.can_spell(ty));
        if !is_spelled || self.obstacle(overload, &call, choice.returns.as_ref()).is_some() {
            return false;
        }
        let text = self.text(overload, &call);
        let gives = choice.returns.as_ref().map_or("nothing".into(), |ty| format!("`{ty}`"));
        let mut why = format!("`{text}` must be accepted, and gives {gives}.");
        let pairs = call.arguments.iter().map(|(ty, _)| ty).zip(&choice.parameters);
        let conversions: indexmap::IndexSet<_> = pairs.filter(|(from, to)| from != to).collect();
        why.extend(conversions.iter().map(|(from, to)| format!("\n`{from}` converts to `{to}`.")));
        self.keep(Case {
            overload: choice.overload,
            verdict: Verdict::Accept,
            parameters: choice.parameters,
            returns: choice.returns,
            stages: choice.stages,
            hash: signature::hash(&text),
            call,
            text,
            why,
        })
    }

    /// Whether the call must be refused and has a test now. `returns` is what it would give, and
    /// `difference` tells it from the seed's call.
    pub fn reject(
        &mut self,
        seed: &Seed,
        call: Call,
        returns: Option<&Ty>,
        difference: impl FnOnce() -> String,
    ) -> bool {
        // With constant arguments, a call that is refused is so for its types alone.
        let constants: Vec<_> = call.arguments.iter().map(|(ty, _)| (ty.clone(), true)).collect();
        let resolved = self.resolver.resolve(seed.overload.intrinsic, &call.explicit, &constants);
        if resolved.err() != Some(Refusal::NoMatch)
            || self.obstacle(seed.overload, &call, returns).is_some()
        {
            return false;
        }
        let (rules, types) = (&self.language.rules, call.types());
        let bound = rules::Call::bound(seed.overload, &types, None);
        let limits = rules.stages.iter().filter(|rule| rule.body.when.matches(bound, rules));
        let stages = limits.fold(seed.permutation.stages.clone(), |stages, rule| {
            stages.filter(|stage| rule.body.only.iter().any(|name| name == stage))
        });
        let text = self.text(seed.overload, &call);
        let why = format!(
            "`{text}` must be refused: no overload takes it.\n`{}` is valid, but here {}.",
            self.text(seed.overload, &seed.call),
            difference()
        );
        self.keep(Case {
            overload: seed.permutation.overload,
            verdict: Verdict::Reject,
            parameters: Vec::new(),
            returns: None,
            stages,
            hash: signature::hash(&text),
            call,
            text,
            why,
        })
    }

    fn text(&self, overload: &Overload, call: &Call) -> String {
        naming::text(overload, call, |ty| self.resolver.is_compile_time(ty))
    }

    /// Two overloads may be near the same call, and then the first gives its test.
    fn keep(&mut self, case: Case) -> bool {
        let can_run = case.stages.iter().next().is_some();
        if can_run && self.texts.insert(case.text.clone()) {
            self.cases.push(case);
        }
        can_run
    }
}

impl Call {
    /// Those of its arguments, then its template arguments.
    pub fn types(&self) -> Vec<Ty> {
        self.arguments.iter().map(|(ty, _)| ty).chain(&self.explicit).cloned().collect()
    }

    pub(super) fn with_argument(&self, index: usize, argument: (Ty, bool)) -> Self {
        let mut call = self.clone();
        call.arguments[index] = argument;
        call
    }
}

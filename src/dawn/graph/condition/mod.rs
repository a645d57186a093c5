//! Build conditions in conjunctive normal form.
//!
//! Conditions are printed into BUILD files, so the order of clauses and literals is part of each
//! operation's contract, and nothing is simplified unless asked for.

mod parse;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

/// Literals in one condition. The normal form can be exponentially longer than the text.
const MOST_LITERALS: usize = 4096;

/// A variable or its negation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub variable: Arc<str>,
    pub negated: bool,
}

/// Holds if any of its literals does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause(pub Vec<Literal>);

/// Holds if all its clauses do; so the default, which has none, always holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Condition(pub Vec<Clause>);

/// How a language spells the operators, with any spaces around them.
#[derive(Clone, Copy)]
pub struct Operators<'a> {
    pub and: &'a str,
    pub or: &'a str,
    pub not: &'a str,
}

impl Operators<'_> {
    pub const C: Self = Self { and: " && ", or: " || ", not: "!" };
}

/// The distinct pieces of some conditions, for build systems that must name each one.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Parts {
    /// The conditions of several clauses.
    pub conjunctions: Vec<Condition>,
    /// The clauses of several literals.
    pub disjunctions: Vec<Clause>,
    pub literals: Vec<Literal>,
}

impl Literal {
    /// The text by which literals are ordered.
    pub fn key(&self) -> String {
        [&*self.variable, if self.negated { "!" } else { "" }].concat()
    }

    pub fn spell(&self, operators: Operators) -> String {
        if self.negated {
            format!("({}{})", operators.not, self.variable)
        } else {
            self.variable.to_string()
        }
    }
}

impl Clause {
    /// The text by which clauses are ordered.
    pub fn key(&self) -> String {
        join(&self.0, "||", Literal::key)
    }

    pub fn spell(&self, operators: Operators) -> String {
        join(&self.0, operators.or, |literal| literal.spell(operators))
    }

    fn implies(&self, other: &Self) -> bool {
        self.0.iter().all(|literal| other.0.contains(literal))
    }
}

impl Condition {
    /// Stands for a condition that could not be read. It implies everything and requires nothing,
    /// so that the one mistake brings no reports of missing guards.
    pub(super) fn unreadable() -> Self {
        Self(vec![Clause(Vec::new())])
    }

    pub fn is_always(&self) -> bool {
        self.0.is_empty()
    }

    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.0.iter().flat_map(|clause| &clause.0)
    }

    /// Whether it has variables, and negates them all.
    pub fn is_negative(&self) -> bool {
        !self.is_always() && self.literals().all(|literal| literal.negated)
    }

    /// Sorted, each once.
    pub fn negated_variables(&self) -> Vec<Arc<str>> {
        let negated = self.literals().filter(|literal| literal.negated);
        sorted_set(negated.map(|literal| literal.variable.clone()), |name| name.to_string())
    }

    /// The text by which conditions are ordered.
    pub fn key(&self) -> String {
        join(&self.0, "&&", Clause::key)
    }

    pub fn spell(&self, operators: Operators) -> String {
        join(&self.0, operators.and, |clause| {
            let text = clause.spell(operators);
            if self.0.len() > 1 && clause.0.len() > 1 { format!("({text})") } else { text }
        })
    }

    pub fn and(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }

    /// Both conditions, simplified. A condition that stands alone stays as it was written.
    pub fn narrowed(&self, other: &Self) -> Self {
        let both = self.and(other);
        if self.is_always() || other.is_always() { both } else { both.simplified() }
    }

    /// Sorted, without repeats and without the clauses that another one implies.
    pub fn simplified(&self) -> Self {
        let tidy = |clause: &Clause| Clause(sorted_set(clause.0.iter().cloned(), Literal::key));
        let clauses = sorted_set(self.0.iter().map(tidy), Clause::key);
        let is_needed = |clause: &&Clause| {
            !clauses.iter().any(|other| other.0.len() < clause.0.len() && other.implies(clause))
        };
        Self(clauses.iter().filter(is_needed).cloned().collect())
    }

    /// What is left to test where `known` holds. As in Dawn's BUILD files, a clause goes only if
    /// `known` has the very same clause, or one of its literals alone.
    pub fn assuming(&self, known: &Self) -> Self {
        self.without(known, |fact, clause| {
            fact == clause || (fact.0.len() == 1 && fact.implies(clause))
        })
    }

    /// The clauses that no clause of `known` implies.
    pub(super) fn unmet_by(&self, known: &Self) -> Self {
        let mut unmet = self.without(known, Clause::implies);
        unmet.0.retain(|clause| !clause.0.is_empty());
        unmet
    }

    fn without(&self, known: &Self, settles: impl Fn(&Clause, &Clause) -> bool) -> Self {
        let is_open = |clause: &&Clause| !known.0.iter().any(|fact| settles(fact, clause));
        Self(self.0.iter().filter(is_open).cloned().collect())
    }

    /// `None` if the result would be too long.
    fn or(&self, other: &Self) -> Option<Self> {
        let length =
            self.literals().count() * other.0.len() + other.literals().count() * self.0.len();
        let pairs =
            self.0.iter().flat_map(|a| other.0.iter().map(|b| Clause([&a.0[..], &b.0].concat())));
        (length <= MOST_LITERALS).then(|| Self(pairs.collect()))
    }

    /// `None` if the result would be too long.
    pub(super) fn negated(&self) -> Option<Self> {
        let opposite = |literal: &Literal| {
            Clause(vec![Literal { negated: !literal.negated, ..literal.clone() }])
        };
        let never = Self(vec![Clause(Vec::new())]);
        self.0
            .iter()
            .try_fold(never, |any, clause| any.or(&Self(clause.0.iter().map(opposite).collect())))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spell(Operators::C))
    }
}

impl Parts {
    pub fn of(conditions: &[&Condition]) -> Self {
        let wholes = conditions.iter().copied();
        let clauses = wholes.clone().flat_map(|condition| &condition.0);
        let literals = wholes.clone().flat_map(Condition::literals);
        Self {
            conjunctions: sorted_set(wholes.filter(|all| all.0.len() > 1).cloned(), Condition::key),
            disjunctions: sorted_set(clauses.filter(|any| any.0.len() > 1).cloned(), Clause::key),
            literals: sorted_set(literals.cloned(), Literal::key),
        }
    }
}

fn join<T>(items: &[T], separator: &str, text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(separator)
}

fn sorted_set<T: PartialEq>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> String) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_by_cached_key(key);
    items.dedup();
    items
}

//! The calls that an overload accepts, free of how they are spelled and without enumerating them.
//! A shape holds names and no ids, so it compares across languages and revisions.

mod build;
mod edits;
mod index;
mod remainder;

pub use build::{ANY_NUMBER, ANY_TYPE, Shaper};
pub use edits::{Edit, Edits, Site};
pub use index::Index;
pub use remainder::Remainder;

use crate::def::syntax::ast::Kind;
use crate::def::{Name, Overload, Ty};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What may stand in one place of a signature.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Domain {
    AnyType,
    AnyNumber,
    /// Types without template parameters, or entries of one enum.
    OneOf(Arc<BTreeSet<Name>>),
}

#[derive(PartialEq, Eq, Hash)]
enum Term {
    Applied(Name, Vec<Term>),
    /// An index into the domains. Places with the same slot take the same value.
    Slot(usize),
}

/// Two overloads that accept the same calls and return the same have equal shapes.
#[derive(PartialEq, Eq, Hash)]
pub struct Shape {
    kind: Kind,
    is_member_function: bool,
    explicit_count: usize,
    /// The explicit template arguments, then the parameters.
    inputs: Vec<Term>,
    returns: Option<Term>,
    /// In order of first use.
    domains: Vec<Domain>,
}

/// An overload with its shape.
pub struct Shaped<'a> {
    pub overload: &'a Overload,
    pub shape: Shape,
    /// For each slot, how a message names it.
    pub labels: Vec<String>,
    /// For each slot, the matcher, enum or type that fills it; for an open one, its own name.
    pub spellings: Vec<Name>,
}

/// How the slots of two shapes correspond.
pub struct Alignment {
    pub slots: Vec<(usize, usize)>,
    pub returns_agree: bool,
}

impl Domain {
    fn of(names: impl IntoIterator<Item = Name>) -> Self {
        Self::OneOf(Arc::new(names.into_iter().collect()))
    }

    pub fn is_open(&self) -> bool {
        !matches!(self, Self::OneOf(_))
    }

    /// How many values it has. An open one counts as one.
    pub fn size(&self) -> u64 {
        match self {
            Self::OneOf(names) => names.len() as u64,
            Self::AnyType | Self::AnyNumber => 1,
        }
    }

    /// The values that it lists. An open one lists none.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        match self {
            Self::OneOf(names) => Some(names.iter()),
            Self::AnyType | Self::AnyNumber => None,
        }
        .into_iter()
        .flatten()
    }

    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::OneOf(names) => names.contains(name),
            Self::AnyType => true,
            Self::AnyNumber => name.parse::<i64>().is_ok(),
        }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::OneOf(names) if names.len() == 1)
    }

    fn includes(&self, other: &Self) -> bool {
        match other {
            Self::OneOf(names) => names.iter().all(|name| self.has(name)),
            open => self == open,
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        other.names().any(|name| self.has(name)) || other.includes(self) || self.includes(other)
    }
}

impl Shape {
    pub fn domain(&self, slot: usize) -> &Domain {
        &self.domains[slot]
    }

    /// The ways to choose a value for every slot.
    pub fn instantiations(&self) -> u64 {
        self.domains.iter().map(Domain::size).fold(1, u64::saturating_mul)
    }

    fn is_called_like(&self, other: &Self) -> bool {
        (self.is_member_function, self.explicit_count, self.inputs.len())
            == (other.is_member_function, other.explicit_count, other.inputs.len())
    }

    /// `Some` if the two have a call in common, and differ only in what their slots may hold.
    pub fn align(&self, other: &Self) -> Option<Alignment> {
        let mut slots = Vec::new();
        let mut pairs = self.inputs.iter().zip(&other.inputs);
        if self.kind != other.kind
            || !self.is_called_like(other)
            || !pairs.all(|(ours, theirs)| self.pair(ours, theirs, other, &mut slots))
        {
            return None;
        }
        let of_inputs = slots.len();
        let returns_agree = match (&self.returns, &other.returns) {
            (Some(ours), Some(theirs)) => self.pair(ours, theirs, other, &mut slots),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        if !returns_agree {
            slots.truncate(of_inputs);
        }
        Some(Alignment { slots, returns_agree })
    }

    fn pair(
        &self,
        ours: &Term,
        theirs: &Term,
        other: &Self,
        slots: &mut Vec<(usize, usize)>,
    ) -> bool {
        match (ours, theirs) {
            (&Term::Slot(a), &Term::Slot(b)) if slots.contains(&(a, b)) => true,
            (&Term::Slot(a), &Term::Slot(b)) => {
                let (ours, theirs) = (self.domain(a), other.domain(b));
                // A choice ties its places together, and a fixed type does not.
                let is_taken = slots.iter().any(|&(our_slot, their_slot)| {
                    (our_slot == a && !ours.is_fixed()) || (their_slot == b && !theirs.is_fixed())
                });
                slots.push((a, b));
                !is_taken && ours.overlaps(theirs)
            }
            (Term::Applied(name, ours), Term::Applied(their_name, theirs)) => {
                (name, ours.len()) == (their_name, theirs.len())
                    && ours.iter().zip(theirs).all(|(a, b)| self.pair(a, b, other, slots))
            }
            _ => false,
        }
    }
}

impl Overload {
    /// Every name in its parameters, its result and its constraints.
    pub fn types(&self) -> impl Iterator<Item = &Ty> {
        let constraints = self.templates.iter().filter_map(|template| template.constraint());
        let parameters = self.parameters.iter().map(|parameter| &parameter.ty);
        parameters.chain(&self.returns).chain(constraints).flat_map(Ty::walk)
    }
}

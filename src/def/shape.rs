//! The calls that an overload accepts, free of how they are spelled and without enumerating them.
//! A shape holds names and no ids, so it compares across languages and revisions.

use crate::def::syntax::ast::Kind;
use crate::def::{EnumId, Intrinsic, Model, Name, Overload, Target, TemplateKind, Ty};
use std::collections::BTreeSet;

/// Constraints that mention each other can double a shape at each step. Past this many terms, the
/// rest is compared as written.
const MOST_TERMS: usize = 4096;

/// What may stand in one place of a signature.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Domain {
    AnyType,
    AnyNumber,
    /// Types without template parameters, or entries of one enum.
    OneOf(BTreeSet<Name>),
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
}

/// How the slots of two shapes correspond.
pub struct Alignment {
    pub slots: Vec<(usize, usize)>,
    pub returns_agree: bool,
}

impl Domain {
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
            Self::OneOf(names) => Some(names),
            Self::AnyType | Self::AnyNumber => None,
        }
        .into_iter()
        .flatten()
    }

    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::OneOf(names) => names.contains(name),
            Self::AnyType => true,
            Self::AnyNumber => false,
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
        other.includes(self) || other.names().any(|name| self.has(name)) || self.includes(other)
    }
}

impl<'a> Shaped<'a> {
    pub fn new(model: &Model, overload: &'a Overload) -> Self {
        let mut builder = Builder {
            model,
            overload,
            domains: Vec::new(),
            labels: Vec::new(),
            owners: Vec::new(),
            terms: 0,
        };
        let explicit_count = overload.explicit_templates().len();
        let mut inputs: Vec<_> =
            (0..explicit_count).map(|index| builder.template(index, None)).collect();
        for (index, parameter) in overload.parameters.iter().enumerate() {
            inputs.push(builder.term(&parameter.ty, &mut Owner::Parameter(index, 0), None));
        }
        let mut result = Owner::Parameter(overload.parameters.len(), 0);
        let returns = overload.returns.as_ref().map(|ty| builder.term(ty, &mut result, None));
        let shape = Shape {
            kind: overload.decl.kind,
            is_member_function: overload.is_member_function,
            explicit_count,
            inputs,
            returns,
            domains: builder.domains,
        };
        Self { overload, shape, labels: builder.labels }
    }

    /// The overloads of one intrinsic, in order.
    pub fn all(model: &'a Model, intrinsic: &Intrinsic) -> Vec<Self> {
        intrinsic.overloads.iter().map(|&id| Self::new(model, &model[id])).collect()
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

    pub fn takes_any_type(&self) -> bool {
        self.domains.contains(&Domain::AnyType)
    }

    /// Whether a slot lists `name`.
    pub fn mentions(&self, name: &str) -> bool {
        self.domains.iter().flat_map(Domain::names).any(|listed| **listed == *name)
    }

    fn is_called_like(&self, other: &Self) -> bool {
        (self.is_member_function, self.explicit_count, self.inputs.len())
            == (other.is_member_function, other.explicit_count, other.inputs.len())
    }

    /// Whether this accepts every call that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        let mut bound = vec![None; self.domains.len()];
        let mut pairs = self.inputs.iter().zip(&other.inputs);
        self.is_called_like(other)
            && pairs.all(|(ours, theirs)| self.binds(ours, theirs, other, &mut bound))
    }

    fn binds<'t>(
        &self,
        ours: &Term,
        theirs: &'t Term,
        other: &Self,
        bound: &mut [Option<&'t Term>],
    ) -> bool {
        match (ours, theirs) {
            (&Term::Slot(slot), _) => {
                let fits = match theirs {
                    &Term::Slot(their_slot) => self.domain(slot).includes(other.domain(their_slot)),
                    Term::Applied(..) => *self.domain(slot) == Domain::AnyType,
                };
                fits && *bound[slot].get_or_insert(theirs) == theirs
            }
            (Term::Applied(name, ours), Term::Applied(their_name, theirs)) => {
                name == their_name
                    && ours.iter().zip(theirs).all(|(a, b)| self.binds(a, b, other, bound))
            }
            (Term::Applied(..), Term::Slot(_)) => false,
        }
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

/// Where a choice is written: the index of its declaration, and its position among the names there.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Template(usize, usize),
    Parameter(usize, usize),
}

struct Builder<'a> {
    model: &'a Model,
    overload: &'a Overload,
    domains: Vec<Domain>,
    labels: Vec<String>,
    owners: Vec<Owner>,
    terms: usize,
}

impl Builder<'_> {
    /// `within` is the type that `ty` is an argument of.
    fn term(&mut self, ty: &Ty, owner: &mut Owner, within: Option<&str>) -> Term {
        let (Owner::Template(_, position) | Owner::Parameter(_, position)) = owner;
        *position += 1;
        self.terms += 1;
        let model = self.model;
        let domain = match ty.target {
            _ if self.terms > MOST_TERMS => Domain::OneOf([ty.text.clone()].into()),
            Target::Template(index) => return self.template(index as usize, within),
            Target::TypeMatcher(id) => {
                Domain::OneOf(model[id].types.iter().map(|&id| model[id].name.clone()).collect())
            }
            Target::EnumMatcher(id) => self.entries(model[id].enum_id, Some(&model[id].options)),
            _ if ty.arguments.is_empty() => Domain::OneOf([ty.name.clone()].into()),
            _ => {
                let arguments =
                    ty.arguments.iter().map(|argument| self.term(argument, owner, Some(&ty.name)));
                return Term::Applied(ty.name.clone(), arguments.collect());
            }
        };
        let name = match *owner {
            Owner::Template(index, 1) => &self.overload.templates[index].name,
            _ => &ty.name,
        };
        self.slot(domain, *owner, name, within)
    }

    fn template(&mut self, index: usize, within: Option<&str>) -> Term {
        let (template, mut owner) = (&self.overload.templates[index], Owner::Template(index, 0));
        let domain = match &template.kind {
            TemplateKind::Type(Some(constraint)) => {
                return self.term(constraint, &mut owner, within);
            }
            TemplateKind::Type(None) => Domain::AnyType,
            TemplateKind::Number => Domain::AnyNumber,
            TemplateKind::Enum(id, matcher) => {
                self.entries(*id, matcher.map(|matcher| &self.model[matcher].options[..]))
            }
        };
        self.slot(domain, owner, &template.name, within)
    }

    fn entries(&self, id: EnumId, options: Option<&[u32]>) -> Domain {
        let entries = (0..).zip(&self.model[id].entries);
        let listed = entries.filter(|(index, _)| options.is_none_or(|all| all.contains(index)));
        Domain::OneOf(listed.map(|(_, entry)| entry.name.clone()).collect())
    }

    /// All uses of one fixed type share a slot, however each is spelled.
    fn slot(&mut self, domain: Domain, owner: Owner, name: &str, within: Option<&str>) -> Term {
        let known = match domain.is_fixed() {
            true => self.domains.iter().position(|known| *known == domain),
            false => self.owners.iter().position(|known| *known == owner),
        };
        Term::Slot(known.unwrap_or_else(|| {
            self.domains.push(domain);
            self.owners.push(owner);
            self.labels.push(match within {
                Some(within) => format!("`{name}` in `{within}`"),
                None => format!("`{name}`"),
            });
            self.domains.len() - 1
        }))
    }
}

//! The calls of one shape that other shapes do not accept. A slot is split only where another
//! shape tells its values apart, so the calls are never enumerated.

use super::{Domain, Shape, Term};
use crate::def::Name;

/// Past this many splits, what is undecided counts as not accepted.
const MOST_SPLITS: usize = 4096;

/// What is left of a shape.
pub struct Remainder {
    /// Each gives a domain to every slot, and no two have a call in common.
    parts: Vec<Vec<Domain>>,
    /// Whether the other shapes accept any call of this one.
    pub is_shared: bool,
    /// If not, `parts` also hold calls that the other shapes accept.
    is_exact: bool,
}

impl Remainder {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Whether a call is left in which `slot` is `name`.
    pub fn has(&self, slot: usize, name: &str) -> bool {
        self.parts.iter().any(|part| part[slot].has(name))
    }

    /// As [`Shape::instantiations`] counts, if there is a number for it.
    pub fn instantiations(&self) -> Option<u64> {
        let size = |part: &Vec<Domain>| part.iter().map(Domain::size).try_fold(1, u64::checked_mul);
        let total = self.parts.iter().try_fold(0u64, |total, part| total.checked_add(size(part)?));
        total.filter(|_| self.is_exact)
    }
}

impl Shape {
    /// The calls that this accepts and none of `others` does.
    pub fn without<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Remainder {
        self.subtract(others, false)
    }

    /// Whether this accepts every call that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        self.is_called_like(other)
            && matches!(Fitter::run(other, &other.domains, self, false), Fit::Inside)
    }

    /// Whether a call that both accept has another result in each.
    pub fn returns_otherwise(&self, other: &Self) -> bool {
        let differs = |ours: &Self, theirs: &Self| {
            let [calls, results] = [false, true].map(|it| ours.subtract([theirs], it));
            let size = |left: &Remainder| (left.is_empty(), left.instantiations());
            size(&calls) != size(&results) || (calls.is_shared && !results.is_shared)
        };
        differs(self, other) || differs(other, self)
    }

    fn subtract<'a>(
        &self,
        others: impl IntoIterator<Item = &'a Self>,
        with_results: bool,
    ) -> Remainder {
        let mut left =
            Remainder { parts: vec![self.domains.clone()], is_shared: false, is_exact: true };
        let mut splits = 0;
        for other in others.into_iter().filter(|it| it.kind == self.kind && it.is_called_like(self))
        {
            let mut pending = std::mem::take(&mut left.parts);
            while let Some(part) = pending.pop() {
                match Fitter::run(self, &part, other, with_results) {
                    Fit::Inside => left.is_shared = true,
                    Fit::Outside => left.parts.push(part),
                    Fit::Split(slot, by) if splits < MOST_SPLITS => {
                        splits += 1;
                        let (outside, inside): (Vec<Name>, _) =
                            part[slot].names().cloned().partition(|name| !by.has(name));
                        pending.extend([outside, inside].map(|names| {
                            let mut part = part.clone();
                            part[slot] = Domain::of(names);
                            part
                        }));
                    }
                    Fit::Split(..) | Fit::Partly => {
                        (left.is_shared, left.is_exact) = (true, false);
                        left.parts.push(part);
                    }
                }
            }
        }
        left
    }
}

/// How some calls lie to another shape.
enum Fit {
    Inside,
    Outside,
    /// It depends on whether the slot's value is in the domain.
    Split(usize, Domain),
    /// It depends on an open slot, which cannot be split.
    Partly,
}

struct Fitter<'a> {
    /// The domains of our slots.
    part: &'a [Domain],
    other: &'a Shape,
    /// For each slot of `other`, the first of our terms that met it.
    bound: Vec<Option<&'a Term>>,
    fit: Fit,
}

impl<'a> Fitter<'a> {
    fn run(ours: &'a Shape, part: &'a [Domain], other: &'a Shape, with_results: bool) -> Fit {
        let bound = vec![None; other.domains.len()];
        let mut fitter = Self { part, other, bound, fit: Fit::Inside };
        let may_meet = ours.inputs.iter().zip(&other.inputs).all(|(a, b)| fitter.meets(a, b))
            && match (&ours.returns, &other.returns) {
                (Some(a), Some(b)) if with_results => fitter.meets(a, b),
                (a, b) => !with_results || a.is_some() == b.is_some(),
            };
        if may_meet { fitter.fit } else { Fit::Outside }
    }

    /// Notes what the answer depends on, and returns `true`. A split is worth more than `Partly`.
    fn depends(&mut self, on: Fit) -> bool {
        if !matches!(self.fit, Fit::Split(..)) {
            self.fit = on;
        }
        true
    }

    /// `false` if no call of ours has here what the other shape asks for.
    fn meets(&mut self, ours: &'a Term, theirs: &Term) -> bool {
        match (ours, theirs) {
            (_, &Term::Slot(slot)) => {
                let domain = self.other.domain(slot);
                let first = *self.bound[slot].get_or_insert(ours);
                self.lies_in(ours, domain) && (domain.is_fixed() || self.equals(first, ours))
            }
            (Term::Applied(name, ours), Term::Applied(their_name, theirs)) => {
                (name, ours.len()) == (their_name, theirs.len())
                    && ours.iter().zip(theirs).all(|(a, b)| self.meets(a, b))
            }
            (&Term::Slot(slot), Term::Applied(..)) => self.may_be_applied(slot),
        }
    }

    fn may_be_applied(&mut self, slot: usize) -> bool {
        self.part[slot] == Domain::AnyType && self.depends(Fit::Partly)
    }

    fn lies_in(&mut self, ours: &Term, domain: &Domain) -> bool {
        let &Term::Slot(slot) = ours else { return *domain == Domain::AnyType };
        match &self.part[slot] {
            own if domain.includes(own) => true,
            own if !domain.overlaps(own) => false,
            own if own.is_open() => self.depends(Fit::Partly),
            _ => self.depends(Fit::Split(slot, domain.clone())),
        }
    }

    /// For two places of ours that the other shape ties together.
    fn equals(&mut self, one: &Term, another: &Term) -> bool {
        match (one, another) {
            (Term::Slot(a), Term::Slot(b)) if a == b => true,
            (&Term::Slot(a), &Term::Slot(b)) => {
                let part = self.part;
                let choice = [a, b].into_iter().find(|&slot| part[slot].size() > 1);
                match choice {
                    _ if !part[a].overlaps(&part[b]) => false,
                    Some(slot) => {
                        let half = part[slot].names().take(part[slot].size() as usize / 2);
                        self.depends(Fit::Split(slot, Domain::of(half.cloned())))
                    }
                    None if part[a].is_open() || part[b].is_open() => self.depends(Fit::Partly),
                    None => true,
                }
            }
            (Term::Applied(name, ours), Term::Applied(their_name, theirs)) => {
                name == their_name && ours.iter().zip(theirs).all(|(a, b)| self.equals(a, b))
            }
            (&Term::Slot(slot), _) | (_, &Term::Slot(slot)) => self.may_be_applied(slot),
        }
    }
}

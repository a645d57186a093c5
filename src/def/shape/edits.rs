//! The smallest parts in which two overloads differ.

use super::{Shaped, Term};
use crate::def::Name;
use crate::def::syntax::Joined;
use std::ops::Range;

/// One difference between an old overload and a new one. Types are given as text.
#[derive(PartialEq)]
pub enum Edit {
    /// An old slot and a new one have some values in common, but not all.
    Values(usize, usize),
    /// Two new slots stand where one old slot did.
    Untied(usize, usize),
    /// A new slot stands where several old ones did.
    Tied(usize),
    Replaced {
        old: String,
        new: String,
    },
    /// An argument of the type `of`; without one, a parameter or an explicit template parameter.
    Added {
        ty: String,
        of: Option<Name>,
    },
    Removed {
        ty: String,
        of: Option<Name>,
    },
}

/// Where in a signature an edit lies. An index counts in the new overload, unless that was removed.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Template(usize),
    Parameter(usize),
    Result,
}

#[derive(Default)]
pub struct Edits {
    /// Each once, at its first site.
    pub all: Vec<(Site, Edit)>,
    /// The old parameters that continue, each with its new index.
    pub parameters: Vec<(usize, usize)>,
    /// The old and new slots that stand in one place.
    slots: Vec<(usize, usize)>,
}

impl Shaped<'_> {
    pub fn edits_to(&self, new: &Self) -> Edits {
        let sides = Sides { old: self, new };
        let mut edits = Edits::default();
        let [(old_templates, old_parameters), (new_templates, new_parameters)] =
            [self, new].map(|it| it.shape.inputs.split_at(it.shape.explicit_count));

        let resemble = |a: usize, b: usize| sides.resemble(&old_templates[a], &new_templates[b]);
        for (a, b) in line_up(old_templates.len(), new_templates.len(), resemble) {
            let terms = (a.map(|a| &old_templates[a]), b.map(|b| &new_templates[b]));
            sides.compare(terms, None, Site::Template(b.or(a).unwrap_or_default()), &mut edits);
        }
        let resemble = |a: usize, b: usize| {
            let [ours, theirs] =
                [(self, a), (new, b)].map(|(it, at)| &it.overload.parameters[at].name);
            match ours.is_empty() || theirs.is_empty() {
                true => sides.resemble(&old_parameters[a], &new_parameters[b]),
                false => ours == theirs,
            }
        };
        for (a, b) in line_up(old_parameters.len(), new_parameters.len(), resemble) {
            let terms = (a.map(|a| &old_parameters[a]), b.map(|b| &new_parameters[b]));
            sides.compare(terms, None, Site::Parameter(b.or(a).unwrap_or_default()), &mut edits);
            edits.parameters.extend(a.zip(b));
        }
        let results = (self.shape.returns.as_ref(), new.shape.returns.as_ref());
        sides.compare(results, None, Site::Result, &mut edits);
        edits
    }

    fn spell(&self, term: &Term) -> String {
        match term {
            &Term::Slot(slot) => match self.shape.domain(slot) {
                fixed if fixed.is_fixed() => fixed.names().map(|name| &**name).collect(),
                _ => self.spellings[slot].to_string(),
            },
            Term::Applied(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|it| self.spell(it)).collect();
                format!("{name}{}", Joined("<", &arguments, ">"))
            }
        }
    }
}

/// Pairs the items of two lists in order. Only the longer list has items that stay alone: the
/// first ones that do not `resemble` the next item of the shorter.
fn line_up(
    old: usize,
    new: usize,
    resemble: impl Fn(usize, usize) -> bool,
) -> Vec<(Option<usize>, Option<usize>)> {
    let (mut old, mut new): (Range<usize>, Range<usize>) = (0..old, 0..new);
    let mut pairs = Vec::new();
    while !old.is_empty() || !new.is_empty() {
        let can_pair = !old.is_empty() && !new.is_empty();
        pairs.push(match old.len().cmp(&new.len()) {
            order if order.is_eq() || (can_pair && resemble(old.start, new.start)) => {
                (old.next(), new.next())
            }
            order if order.is_gt() => (old.next(), None),
            _ => (None, new.next()),
        });
    }
    pairs
}

struct Sides<'s, 'a> {
    old: &'s Shaped<'a>,
    new: &'s Shaped<'a>,
}

impl Sides<'_, '_> {
    fn resemble(&self, old: &Term, new: &Term) -> bool {
        match (old, new) {
            (&Term::Slot(a), &Term::Slot(b)) => {
                self.old.shape.domain(a).overlaps(self.new.shape.domain(b))
            }
            (Term::Applied(a, _), Term::Applied(b, _)) => a == b,
            _ => false,
        }
    }

    fn compare(
        &self,
        terms: (Option<&Term>, Option<&Term>),
        of: Option<&Name>,
        site: Site,
        edits: &mut Edits,
    ) {
        let edit = match terms {
            (None, None) => return,
            (None, Some(new)) => Edit::Added { ty: self.new.spell(new), of: of.cloned() },
            (Some(old), None) => Edit::Removed { ty: self.old.spell(old), of: of.cloned() },
            (Some(Term::Applied(name, old)), Some(Term::Applied(new_name, new)))
                if name == new_name =>
            {
                for (a, b) in line_up(old.len(), new.len(), |a, b| self.resemble(&old[a], &new[b]))
                {
                    self.compare((a.map(|a| &old[a]), b.map(|b| &new[b])), Some(name), site, edits);
                }
                return;
            }
            (Some(old @ &Term::Slot(a)), Some(new @ &Term::Slot(b))) if self.resemble(old, new) => {
                self.note_ties((a, b), site, edits);
                if self.old.shape.domain(a) == self.new.shape.domain(b) {
                    return;
                }
                Edit::Values(a, b)
            }
            (Some(Term::Applied(old, ours)), Some(Term::Applied(new, theirs)))
                if ours
                    .iter()
                    .map(|it| self.old.spell(it))
                    .eq(theirs.iter().map(|it| self.new.spell(it))) =>
            {
                Edit::Replaced { old: old.to_string(), new: new.to_string() }
            }
            (Some(old), Some(new)) => {
                Edit::Replaced { old: self.old.spell(old), new: self.new.spell(new) }
            }
        };
        edits.add(site, edit);
    }

    fn note_ties(&self, (old, new): (usize, usize), site: Site, edits: &mut Edits) {
        let is_choice = |side: &Shaped, slot| !side.shape.domain(slot).is_fixed();
        let tie = edits.slots.iter().find_map(|&(a, b)| match (a == old, b == new) {
            (true, false) if is_choice(self.old, old) => Some(Edit::Untied(new, b)),
            (false, true) if is_choice(self.new, new) => Some(Edit::Tied(new)),
            _ => None,
        });
        if !edits.slots.contains(&(old, new)) {
            edits.slots.push((old, new));
            tie.into_iter().for_each(|tie| edits.add(site, tie));
        }
    }
}

impl Edits {
    fn add(&mut self, site: Site, edit: Edit) {
        let is_whole =
            matches!(edit, Edit::Added { of: None, .. } | Edit::Removed { of: None, .. });
        if is_whole || self.all.iter().all(|(_, known)| *known != edit) {
            self.all.push((site, edit));
        }
    }
}

//! Overloads on which two languages that mirror each other disagree. An overload, a type or an enum
//! entry that only one of them has is no disagreement.

use super::overloads::MOST_COMPARED;
use super::{Finding, MIRROR_MISMATCH, in_overload, quoted};
use crate::base::{Diagnostic, HashMap, HashSet};
use crate::def::shape::{Alignment, Shaped};
use crate::def::{Group, Intrinsic, Model, Name};
use crate::derive::Language;

pub fn check(one: &Language, other: &Language) -> Vec<Finding> {
    let pairs = [Pair::new(one, other), Pair::new(other, one)];
    let by_name = by_name(other);
    let mut shapers = [one, other].map(Language::shaper);
    let mut findings = Vec::new();
    for intrinsic in &one.model.intrinsics {
        let Some(twin) = by_name.get(&(intrinsic.group, &intrinsic.name)) else { continue };
        if intrinsic.overloads.len().min(twin.overloads.len()) <= MOST_COMPARED {
            let (ours, theirs) = (shapers[0].all(intrinsic), shapers[1].all(twin));
            findings.extend(pairs[0].lacks(&ours, &theirs));
            findings.extend(pairs[1].lacks(&theirs, &ours));
        }
    }
    findings
}

pub fn by_name(language: &Language) -> HashMap<(Group, &Name), &Intrinsic> {
    language.model.intrinsics.iter().map(|each| ((each.group, &each.name), each)).collect()
}

/// The names of the types and the enum entries.
pub fn vocabulary(model: &Model) -> HashSet<&Name> {
    let entries = model.enums.iter().flat_map(|each| &each.entries).map(|entry| &entry.name);
    model.types.iter().map(|ty| &ty.name).chain(entries).collect()
}

struct Pair<'a> {
    narrow: &'a Language,
    wide: &'a Language,
    /// The types and entries that the narrow language knows.
    vocabulary: HashSet<&'a Name>,
}

/// An overload of the narrow language that shares a call with one of the wide language.
type Twin<'a> = (&'a Shaped<'a>, Alignment);

impl<'a> Pair<'a> {
    fn new(narrow: &'a Language, wide: &'a Language) -> Self {
        Self { narrow, wide, vocabulary: vocabulary(&narrow.model) }
    }

    /// Where the narrow language's overloads of one name fall short of the wide language's.
    fn lacks(&self, narrow: &[Shaped], wide: &[Shaped]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for overload in wide {
            let twins: Vec<_> = narrow
                .iter()
                .filter_map(|it| Some((it, overload.shape.align(&it.shape)?)))
                .collect();
            findings.extend(self.missing_values(overload, &twins));
            findings.extend(self.other_result(overload, &twins));
        }
        findings
    }

    /// One overload may be split into several in the other language, so all twins count together.
    fn missing_values(&self, overload: &Shaped, twins: &[Twin]) -> Option<Finding> {
        let (first, alignment) = twins.first()?;
        let is_offered = |slot: usize, name: &Name| {
            twins.iter().any(|(twin, alignment)| {
                alignment.slots.iter().any(|&(a, b)| a == slot && twin.shape.domain(b).has(name))
            })
        };
        let gaps = alignment.slots.iter().filter_map(|&(slot, _)| {
            let values = overload.shape.domain(slot).names();
            let missing =
                values.filter(|name| self.vocabulary.contains(name) && !is_offered(slot, name));
            let missing = quoted(missing);
            (!missing.is_empty()).then(|| format!("{missing} for {}", overload.labels[slot]))
        });
        let gaps = gaps.collect::<Vec<_>>().join(" and ");
        (!gaps.is_empty()).then(|| {
            let (name, narrow, wide) =
                (overload.overload.name(), &self.narrow.name, &self.wide.name);
            finding(
                format!("{narrow}'s `{name}` lacks {gaps}, which {wide}'s takes"),
                first,
                overload,
            )
        })
    }

    /// Reported from one side only, since both see it.
    fn other_result(&self, overload: &Shaped, twins: &[Twin]) -> Option<Finding> {
        let (first, _) = twins.first().filter(|_| self.narrow.name < self.wide.name)?;
        if twins.iter().any(|(_, alignment)| alignment.returns_agree) {
            return None;
        }
        let [ours, theirs] = [first, overload].map(|each| {
            each.overload.returns.as_ref().map_or("nothing".to_owned(), |ty| format!("`{ty}`"))
        });
        let (name, narrow, wide) = (overload.overload.name(), &self.narrow.name, &self.wide.name);
        let message = format!("{narrow}'s `{name}` returns {ours} where {wide}'s returns {theirs}");
        Some(finding(message, first, overload))
    }
}

fn finding(message: String, here: &Shaped, there: &Shaped) -> Finding {
    let warning = Diagnostic::warning(MIRROR_MISMATCH, message)
        .at(&here.overload.decl.span)
        .also(&there.overload.decl.span, "its twin");
    in_overload(warning, here.overload)
}

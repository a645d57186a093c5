//! Overloads on which two languages that mirror each other disagree. An overload, a type or an enum
//! entry that only one of them has is no disagreement.

use super::{Finding, MIRROR_MISMATCH, quoted};
use crate::base::{Diagnostic, HashMap, HashSet, Result};
use crate::def::shape::{Alignment, Shaped};
use crate::def::{Model, Name};
use crate::derive::Language;
use crate::snapshot::Loaded;
use crate::workspace::Workspace;

pub fn check(workspace: &Workspace, languages: &[Loaded]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for entry in &workspace.settings.languages {
        let mirrored =
            workspace.settings.languages.iter().find(|it| entry.mirrors.as_ref() == Some(&it.name));
        let Some(other) = mirrored else { continue };
        if languages.iter().any(|loaded| [&entry.def, &other.def].contains(&&loaded.entry.def)) {
            let (one, other) = (workspace.load(entry)?, workspace.load(other)?);
            findings.extend(lacks(one, other));
            findings.extend(lacks(other, one));
        }
    }
    Ok(findings)
}

/// Where `narrow` falls short of `wide`.
fn lacks(narrow: &Language, wide: &Language) -> Vec<Finding> {
    let pair = Pair { narrow, wide, vocabulary: vocabulary(&narrow.model) };
    let by_name: HashMap<_, _> =
        narrow.model.intrinsics.iter().map(|each| ((each.group, &each.name), each)).collect();
    let mut findings = Vec::new();
    for intrinsic in &wide.model.intrinsics {
        let Some(twin) = by_name.get(&(intrinsic.group, &intrinsic.name)) else { continue };
        let theirs = Shaped::all(&narrow.model, twin);
        for overload in Shaped::all(&wide.model, intrinsic) {
            let twins: Vec<_> = theirs
                .iter()
                .filter_map(|it| Some((it, overload.shape.align(&it.shape)?)))
                .collect();
            findings.extend(pair.missing_values(&overload, &twins));
            findings.extend(pair.other_result(&overload, &twins));
        }
    }
    findings
}

fn vocabulary(model: &Model) -> HashSet<&Name> {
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

impl Pair<'_> {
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
    Finding::in_overload(warning, here.overload)
}

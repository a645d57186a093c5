//! Decides which lists want a new entry, and words the answer as one checklist.

use super::cases::{Change, Reading, is_test};
use super::enums::{Enum, Tie, key};
use super::lists::Kind;
use super::*;
use crate::base::finding::quoted;
use crate::base::{Diagnostic, HashSet, Source, names};
use indexmap::IndexMap;
use std::sync::Arc;

/// Beyond this many, lists that only perhaps want an entry are no help.
const MOST_HINTS: usize = 8;

/// How sure it is that a list wants an entry, the surest first.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    /// The build fails without it.
    Required,
    /// It names every other entry.
    Expected,
    /// It names many entries, or those with the most similar names.
    Possible,
    /// It fails on an entry that it does not name, and may never meet this one.
    Remote,
}

/// A list that lacks some new entries.
pub struct Gap {
    pub at: Span,
    what: String,
    /// How many entries it names.
    size: usize,
    /// By the index of the entry.
    demands: IndexMap<usize, Demand>,
}

pub struct Leftover<'a> {
    pub name: &'a str,
    pub at: &'a Span,
}

impl Gap {
    pub fn in_list(reading: &Reading, of: &Enum, change: &Change) -> Option<Self> {
        let Reading { list, named, tie, .. } = reading;
        if list.kind == Kind::Mention {
            return None;
        }
        let is_settled = |index: &usize| !change.new.contains(index);
        let is_public = |index: &usize| !of.entries[*index].is_internal;
        let others = (0..of.entries.len()).filter(is_settled).filter(is_public).count();
        let had = named.iter().copied().filter(is_settled).filter(is_public).count();
        let has_internal = !named.iter().all(is_public);
        let is_complete = had > 1 && had == others;
        let is_broad = had > 1 && had * 2 >= others;
        let traps = list.kind == Kind::TrappingSwitch && !is_test(&list.at.source().path);

        let lacking = change.new.iter().copied().filter(|index| !named.contains(index));
        let demands = lacking.filter_map(|index| {
            if reading.must_name(&of.entries[index]) {
                Some((index, Demand::Required))
            } else if !is_public(&index) && !has_internal {
                None
            } else if is_complete && is_public(&index) {
                Some((index, Demand::Expected))
            } else if is_broad || names_relatives(reading, of, index, change) {
                Some((index, Demand::Possible))
            } else {
                traps.then_some((index, Demand::Remote))
            }
        });
        let demands: IndexMap<_, _> = demands.collect();
        let ty = if *tie == Tie::Itself { String::new() } else { format!(" on `{}`", list.ty) };
        let what = match list.kind {
            Kind::Declaration => format!("`enum {}`", list.ty),
            Kind::ClosedSwitch => format!("a switch{ty} without `default`"),
            _ if is_complete => format!("a switch{ty} that names every other entry"),
            Kind::TrappingSwitch => {
                format!("a switch{ty} that fails on all but {had} of {others} entries")
            }
            _ => format!("a switch{ty} that names {had} of {others} entries"),
        };
        (!demands.is_empty()).then(|| Self { at: list.at.clone(), what, size: had, demands })
    }

    /// A file in any format, which lists most entries in some spelling.
    pub fn in_text(source: &Arc<Source>, of: &Enum, change: &Change) -> Option<Self> {
        let pieces =
            source.text.split_inclusive(['"', '(', ')', ',', '\n']).scan(0, |start, piece| {
                let range = *start..*start + piece.len();
                *start = range.end;
                Some((key(piece), range))
            });
        let (mut named, mut last) = (HashSet::default(), 0..0);
        for (index, range) in pieces.filter_map(|(key, at)| Some((of.find(&key, Tie::Copy)?, at))) {
            if named.insert(index) {
                last = range;
            }
        }
        let lacking = change.new.iter().filter(|index| !named.contains(index));
        let demands: IndexMap<_, _> = lacking.map(|&index| (index, Demand::Expected)).collect();
        let is_list = named.len() * 2 >= of.entries.len() - change.new.len();
        let what = "a list of the other entries".to_owned();
        (is_list && !demands.is_empty()).then(|| Self {
            at: source.span(last),
            what,
            size: named.len(),
            demands,
        })
    }
}

/// Whether the list has at least half of the older entries whose names start most like the new one.
fn names_relatives(reading: &Reading, of: &Enum, new: usize, change: &Change) -> bool {
    let name = of.entries[new].constant.as_bytes();
    let shared_words = |index: usize| {
        let other = of.entries[index].constant.as_bytes();
        let length = name.iter().zip(other).take_while(|(a, b)| a == b).count();
        let ends_word = |text: &[u8], at: usize| text.get(at).is_none_or(u8::is_ascii_uppercase);
        (2..=length).filter(|&at| ends_word(name, at) && ends_word(other, at)).count()
    };
    // Each look scans the enum, and a flood of new entries gains nothing from it.
    if change.new.len() > MOST_HINTS * MOST_HINTS {
        return false;
    }
    let older = || (0..of.entries.len()).filter(|index| !change.new.contains(index));
    let Some(most) = older().map(shared_words).max().filter(|&most| most > 0) else { return false };
    let (named, unnamed): (Vec<_>, Vec<_>) = older()
        .filter(|&index| shared_words(index) == most)
        .partition(|index| reading.named.contains(index));
    named.len() >= unnamed.len()
}

/// One finding for each entry that some list surely wants. Another rule reports the switches in
/// `answered`. Lists that only perhaps want it are named along, and never on their own.
pub fn missing(of: &Enum, mut gaps: Vec<Gap>, answered: &[Span]) -> Vec<Finding> {
    gaps.retain(|gap| {
        !answered.iter().any(|region| {
            region.source().path == gap.at.source().path
                && region.range().contains(&gap.at.range().start)
        })
    });
    let line = |gap: &Gap| format!("{}: {}", gap.at, gap.what);
    let findings = of.entries.iter().enumerate().filter_map(|(index, entry)| {
        let with = |demand| gaps.iter().filter(move |gap| gap.demands.get(&index) == Some(&demand));
        let sure: Vec<_> = with(Demand::Required).chain(with(Demand::Expected)).map(line).collect();
        if sure.is_empty() {
            return None;
        }
        // The longest lists are the likeliest to want one more. A switch that is short beside
        // them serves a few entries of one kind.
        let mut possible: Vec<_> = with(Demand::Possible).chain(with(Demand::Remote)).collect();
        possible.sort_by_key(|gap| std::cmp::Reverse(gap.size));
        let longest = possible.first().map_or(0, |gap| gap.size);
        possible.retain(|gap| gap.demands[&index] == Demand::Possible || gap.size * 2 >= longest);
        let mut hints = IndexMap::new();
        for gap in possible {
            hints.entry(&gap.at.source().path).or_insert_with(|| line(gap));
        }
        let lists = names::count(sure.len(), "list");
        let message = format!("`{}` of `{}` is missing from {lists}", entry.name, of.full_name());
        let help = format!("add it beside the other entries; C++ spells it `{}`", entry.constant);
        let mut warning = Diagnostic::warning(MISSING_CASE, message).at(entry.at).help(help);
        warning.notes = sure;
        let hints = hints.into_values().take(MOST_HINTS);
        warning.notes.extend(hints.map(|line| format!("perhaps also {line}")));
        Some(Finding::new(warning, entry.name, entry.scope))
    });
    findings.collect()
}

/// Joins the entries that the same lists lack. It comes after allowing, which is by entry.
pub fn merge(findings: Vec<Finding>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut groups: IndexMap<_, (Diagnostic, Vec<String>)> = IndexMap::new();
    for Finding { warning, name, .. } in findings {
        if warning.rule == Some(MISSING_CASE) {
            groups.entry(warning.notes.clone()).or_insert((warning, Vec::new())).1.push(name);
        } else {
            warnings.push(warning);
        }
    }
    warnings.extend(groups.into_values().map(|(mut warning, names)| {
        match &names[1..] {
            [] => {}
            [other] => warning.message += &format!(", and so is `{other}`"),
            others => warning.message += &format!(", and so are {}", quoted(others)),
        }
        warning
    }));
    warnings
}

/// One finding for each name, with the first place in each file.
pub fn left_over<'a>(of: &Enum, leftovers: impl Iterator<Item = Leftover<'a>>) -> Vec<Finding> {
    let mut places: IndexMap<&str, IndexMap<&str, Vec<&Span>>> = IndexMap::new();
    for Leftover { name, at } in leftovers {
        places.entry(name).or_default().entry(&at.source().path).or_default().push(at);
    }
    let findings = places.into_iter().map(|(name, files)| {
        let message = format!("`{}` has no entry `{name}`", of.full_name());
        let mut firsts = files.values().map(|all| {
            (all.iter().min_by_key(|at| at.range().start).expect("it has one"), all.len())
        });
        let (first, _) = firsts.clone().next().expect("it has one");
        let mut warning = Diagnostic::warning(LEFTOVER_CASE, message)
            .at(first)
            .help("remove its uses, or declare it again in the `.def` file");
        if files.len() > 1 || files[0].len() > 1 {
            let lines =
                firsts.by_ref().map(|(at, uses)| format!("{at}: {}", names::count(uses, "use")));
            warning.notes.extend(lines);
        }
        Finding::new(warning, name, first)
    });
    findings.collect()
}

//! Gathers the changes that one edit made, so that each edit is shown once.

use super::{Action, Change, Detail, LanguageDiff, Tally};
use crate::base::{HashMap, HashSet, Span};
use indexmap::IndexMap;

/// More overloads than this that come or go with a type are told as a part of that change.
const MOST_UNFOLDED: usize = 3;

/// One declaration, or the overloads to which the same happened.
pub struct Cause<'a> {
    /// The first language that has it; then those that import the same declaration, or that made
    /// the same edit to a matcher of their own.
    pub languages: Vec<&'a LanguageDiff>,
    /// Where each of those has it.
    pub places: Vec<&'a Span>,
    pub changes: Vec<&'a Change>,
    /// What holds for all of `changes`, each as the first of them has it.
    pub details: Vec<&'a Detail>,
    /// For a matcher, enum or type: the overloads that changed through it, or came or went with it.
    pub reached: Vec<&'a Change>,
    /// `None` where it cannot be told from the count of another cause.
    pub instantiations: Option<Tally>,
}

/// In the order of the languages.
pub fn gather<'a>(languages: &[&'a LanguageDiff]) -> Vec<Cause<'a>> {
    let mut causes: IndexMap<_, Cause> = IndexMap::new();
    for cause in languages.iter().copied().flat_map(of_language) {
        let Change { action, kind, name, at, .. } = cause.changes[0];
        let texts: Vec<_> = cause.details.iter().map(|detail| &detail.text).collect();
        let place = (*kind != "matcher").then(|| (&at.source().path, at.range()));
        let key = (*action, name, place, cause.changes.len(), texts);
        match causes.get_mut(&key) {
            None => drop(causes.insert(key, cause)),
            Some(known) => {
                known.languages.extend(cause.languages);
                known.places.extend(cause.places);
                if !cause.reached.is_empty() {
                    let earlier = if known.reached.is_empty() {
                        Some(Tally::default())
                    } else {
                        known.instantiations
                    };
                    known.instantiations = Tally::sum([earlier, cause.instantiations]);
                    known.reached.extend(cause.reached);
                }
            }
        }
    }
    causes.into_values().collect()
}

/// Makes changes one cause.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Declaration(usize),
    /// The types that came, or that went.
    Types(Action),
    /// Overloads of one name that came, or that went.
    Overloads(Action, &'a str),
    /// The changes that share a detail.
    Edited(Vec<usize>),
}

fn of_language(language: &LanguageDiff) -> Vec<Cause<'_>> {
    let changes = &language.changes;
    let is_edit = |change: &Change| change.action == Action::Changed && change.kind == "overload";
    let declarations =
        changes.iter().enumerate().filter(|(_, it)| it.action == Action::Changed && !is_edit(it));
    let declared: HashMap<&str, usize> = declarations.map(|(at, it)| (&*it.name, at)).collect();
    let declaration_of = |detail: &Detail| declared.get(detail.cause.as_deref()?).copied();

    // For each detail, by its declaration or else by its words, the changes that have it.
    let mut having: IndexMap<Result<usize, &str>, (&Detail, Vec<usize>)> = IndexMap::new();
    for (index, change) in changes.iter().enumerate().filter(|(_, change)| is_edit(change)) {
        for detail in &change.details {
            let key = declaration_of(detail).ok_or(&*detail.text);
            let (_, indices) = having.entry(key).or_insert((detail, Vec::new()));
            if indices.last() != Some(&index) {
                indices.push(index);
            }
        }
    }

    let mut causes: IndexMap<Key, Cause> = IndexMap::new();
    let empty = || Cause {
        languages: vec![language],
        places: Vec::new(),
        changes: Vec::new(),
        details: Vec::new(),
        reached: Vec::new(),
        instantiations: None,
    };
    let is_whole_type = |change: &Change| change.kind == "type" && change.action != Action::Changed;
    let types: HashSet<_> =
        changes.iter().filter(|it| is_whole_type(it)).map(|it| (it.action, &*it.name)).collect();
    let follows_type =
        |change: &Change| change.types.iter().any(|name| types.contains(&(change.action, &**name)));
    let are_folded = changes.iter().filter(|change| follows_type(change)).count() > MOST_UNFOLDED;
    for (index, change) in changes.iter().enumerate().filter(|(_, change)| !is_edit(change)) {
        if are_folded && follows_type(change) {
            causes.entry(Key::Types(change.action)).or_insert_with(empty).reached.push(change);
            continue;
        }
        let key = match change.kind {
            _ if is_whole_type(change) => Key::Types(change.action),
            "overload" if change.details.is_empty() => Key::Overloads(change.action, &change.name),
            _ => Key::Declaration(index),
        };
        let cause = causes.entry(key).or_insert_with(empty);
        cause.changes.push(change);
        cause.details.extend(&change.details);
    }
    for (key, (detail, indices)) in having {
        let edited: Vec<_> = indices.iter().map(|&index| &changes[index]).collect();
        let cause = causes.entry(key.map_or(Key::Edited(indices), Key::Declaration));
        let cause = cause.or_insert_with(empty);
        match key {
            Ok(_) => cause.reached = edited,
            Err(_) => {
                cause.changes = edited;
                cause.details.push(detail);
            }
        }
    }
    for (key, cause) in &mut causes {
        cause.places.push(&cause.changes[0].at);
        let is_own = |detail: &Detail| match key {
            Key::Declaration(index) => declaration_of(detail) == Some(*index),
            _ => {
                declaration_of(detail).is_none()
                    && cause.details.iter().any(|own| own.text == detail.text)
            }
        };
        let counted = if cause.reached.is_empty() { &cause.changes } else { &cause.reached };
        cause.instantiations = Tally::sum(counted.iter().map(|change| {
            let mut moves = change.details.iter().filter(|detail| detail.moves_values());
            change.instantiations.filter(|_| moves.all(is_own))
        }));
    }
    causes.into_values().collect()
}

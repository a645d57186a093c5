//! What changed in meaning between two snapshots. Order, spelling and the names of matchers and
//! template parameters are not meaning.

mod declarations;
mod overloads;
mod tests;

pub use tests::TestChanges;

use crate::base::{Result, Span};
use crate::def::Model;
use crate::snapshot::Loaded;
use crate::snapshot::Snapshot;
use indexmap::IndexMap;
use std::hash::Hash;

pub struct Diff {
    /// Only those in which something changed.
    pub languages: Vec<LanguageDiff>,
    /// An error if the test templates of either side cannot run.
    pub tests: Result<TestChanges>,
}

pub struct LanguageDiff {
    pub name: String,
    pub def: String,
    pub action: Action,
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Added,
    Removed,
    Changed,
}

pub struct Change {
    pub action: Action,
    /// `builtin`, `overload`, `type` and so on.
    pub kind: &'static str,
    pub name: String,
    /// On the new side, unless it was removed.
    pub at: Span,
    /// The overload concerned, or all those of an intrinsic that came or went.
    pub declarations: Vec<String>,
    pub details: Vec<Detail>,
    /// For an overload whose constraints changed, unless one of them was or became open.
    pub instantiations: Option<Tally>,
}

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Tally {
    pub gained: u64,
    pub lost: u64,
}

#[derive(Default, serde::Serialize)]
pub struct Detail {
    /// What happened, in words that are the same wherever it did.
    pub text: String,
    /// Where in the signature it happened.
    pub within: Option<String>,
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

/// The side that cannot be read is named in its errors.
pub struct Side<'a> {
    pub name: &'a str,
    pub snapshot: &'a Snapshot,
}

pub fn compare(old: Side, new: Side) -> Result<Diff> {
    let (before, after) = rayon::join(|| old.languages(), || new.languages());
    let (before, after) = (before?, after?);
    let nothing = Model::default();
    let pairs = pair_up(&before, &after, |loaded| &loaded.entry.name);
    let languages = pairs.into_iter().filter_map(|pair| {
        let (action, entry) = (pair.action(), pair.latest().entry);
        let (old, new) = match pair {
            Pair::Added(new) => (&nothing, &new.language.model),
            Pair::Removed(old) => (&old.language.model, &nothing),
            Pair::Kept(old, new) => (&old.language.model, &new.language.model),
        };
        let mut changes = declarations::compare(old, new);
        changes.extend(overloads::compare(old, new));
        (action != Action::Changed || !changes.is_empty()).then(|| LanguageDiff {
            name: entry.name.clone(),
            def: entry.def.clone(),
            action,
            changes,
        })
    });
    Ok(Diff { languages: languages.collect(), tests: tests::compare(&old, &new) })
}

impl Side<'_> {
    fn languages(&self) -> Result<Vec<Loaded<'_>>> {
        blame(self.name, self.snapshot.languages())
    }
}

/// Says in each error which side it is on: its lines may not be those of the work tree.
pub fn blame<T>(side: &str, result: Result<T>) -> Result<T> {
    result.map_err(|mut errors| {
        errors.0.iter_mut().for_each(|error| error.notes.push(format!("in {side}")));
        errors
    })
}

impl Change {
    fn new(action: Action, kind: &'static str, name: &Span) -> Self {
        Self {
            action,
            kind,
            name: name.text().to_owned(),
            at: name.clone(),
            declarations: Vec::new(),
            details: Vec::new(),
            instantiations: None,
        }
    }
}

impl Detail {
    fn says(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// `None` if nothing was gained or lost.
    fn of_members(gained: Vec<String>, lost: Vec<String>) -> Option<Self> {
        let parts = [("gained", &gained), ("lost", &lost)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(verb, names)| format!("{verb} {}", names.join(", ")));
        let text = parts.collect::<Vec<_>>().join("; ");
        (!text.is_empty()).then_some(Self { text, within: None, gained, lost })
    }

    /// `None` if the property is the same on both sides.
    fn of_property(what: &str, old: String, new: String) -> Option<Self> {
        (old != new).then(|| Self::says(format!("{what} is now {new}, was {old}")))
    }

    fn of_flag(attribute: &str, old: bool, new: bool) -> Option<Self> {
        let verb = if new { "is now" } else { "is no longer" };
        (old != new).then(|| Self::says(format!("{verb} @{attribute}")))
    }

    fn within(self, place: String) -> Self {
        Self { within: Some(place), ..self }
    }
}

/// One thing on both sides, or on one.
enum Pair<'a, T> {
    Added(&'a T),
    Removed(&'a T),
    Kept(&'a T, &'a T),
}

impl<'a, T> Pair<'a, T> {
    fn action(&self) -> Action {
        match self {
            Self::Added(_) => Action::Added,
            Self::Removed(_) => Action::Removed,
            Self::Kept(..) => Action::Changed,
        }
    }

    fn latest(&self) -> &'a T {
        let (Self::Added(item) | Self::Removed(item) | Self::Kept(_, item)) = self;
        item
    }
}

/// In the order of the new side, then what only the old one has.
fn pair_up<'a, T, K: Hash + Eq>(
    old: &'a [T],
    new: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> Vec<Pair<'a, T>> {
    let mut pairs: IndexMap<K, _> = new.iter().map(|item| (key(item), Pair::Added(item))).collect();
    for item in old {
        let pair = pairs.entry(key(item)).or_insert(Pair::Removed(item));
        if let Pair::Added(new) = *pair {
            *pair = Pair::Kept(item, new);
        }
    }
    pairs.into_values().collect()
}

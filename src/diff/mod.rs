//! What changed in meaning between two snapshots. Order, spelling and the names of matchers and
//! template parameters are not meaning.

pub mod causes;
mod declarations;
mod details;
mod outputs;
mod overloads;
mod targets;

pub use outputs::FileChanges;
pub use targets::{BuildChanges, Edge};

use crate::base::{Result, Span, parallel};
use crate::def::{AttributeValue, Model, Name, OwnAttributes};
use crate::derive::Language;
use crate::snapshot::{Loaded, Snapshot};
use crate::workspace::Stage;
use indexmap::IndexMap;
use std::hash::Hash;

/// Each `Result` is an error if that part cannot be generated on one of the sides.
pub struct Diff {
    /// Only those in which something changed.
    pub languages: Vec<LanguageDiff>,
    /// The old and the new era of a Dawn checkout, if they differ.
    pub eras: Option<[String; 2]>,
    pub build: Result<BuildChanges>,
    pub sources: Result<FileChanges>,
    pub tests: Result<FileChanges>,
    pub build_files: Result<FileChanges>,
}

pub struct LanguageDiff {
    pub name: String,
    pub def: String,
    pub action: Action,
    pub changes: Vec<Change>,
    pub regrouped: Vec<Regrouping>,
}

/// An intrinsic whose overloads were merged or split, and that accepts the same calls.
pub struct Regrouping {
    /// Its name.
    pub at: Span,
    /// How many it had, and has.
    pub overloads: [usize; 2],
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
    /// The declaration that a changed overload had.
    pub was: Option<String>,
    pub details: Vec<Detail>,
    /// The types that an overload names, if it came or went.
    types: Vec<Name>,
    /// For an overload whose constraints changed: what its intrinsic as a whole gained and lost by that.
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
    /// The matcher, enum or type through which it happened.
    pub cause: Option<String>,
}

/// The side that cannot be read is named in its errors.
pub struct Side<'a> {
    pub name: &'a str,
    pub snapshot: &'a Snapshot,
}

pub fn compare(old: Side, new: Side) -> Result<Diff> {
    let differing = old.snapshot.differing(new.snapshot)?;
    if differing.is_empty() {
        let none = || Ok(FileChanges::default());
        let (languages, build) = (Vec::new(), Ok(BuildChanges::default()));
        let (sources, tests, build_files) = (none(), none(), none());
        return Ok(Diff { languages, eras: None, build, sources, tests, build_files });
    }
    let (before, after) = parallel::join(|| old.languages(), || new.languages());
    let (before, after) = (before?, after?);
    let pairs = pair_up(&before, &after, |loaded| &loaded.entry.name);
    let files = |stage| outputs::compare(&old, &new, &differing, stage);
    let builds = || {
        let build_files = match targets::may_differ(&old, &new, &differing) {
            true => files(Stage::Build),
            false => Ok(FileChanges::default()),
        };
        match build_files.as_ref().is_ok_and(FileChanges::is_empty) {
            true => (Ok(BuildChanges::default()), build_files),
            false => (targets::compare(&old, &new), build_files),
        }
    };
    let ((sources, tests), (build, build_files)) =
        parallel::join(|| parallel::join(|| files(Stage::Sources), || files(Stage::Tests)), builds);
    Ok(Diff {
        languages: parallel::map(pairs, language).into_iter().flatten().collect(),
        eras: old.era().zip(new.era()).filter(|(a, b)| a != b).map(Into::into),
        build,
        sources,
        tests,
        build_files,
    })
}

fn language(pair: Pair<Loaded>) -> Option<LanguageDiff> {
    let (action, Loaded { entry, language }) = (pair.action(), *pair.latest());
    let nothing = Language::new(&entry.name, Model::default(), language.rules.clone());
    let (old, new) = match pair {
        Pair::Added(new) => (&nothing, new.language),
        Pair::Removed(old) => (old.language, &nothing),
        Pair::Kept(old, new) => (old.language, new.language),
    };
    let mut changes = declarations::compare(old, new);
    let (of_overloads, regrouped) = overloads::compare(old, new);
    changes.extend(of_overloads);
    (action != Action::Changed || !changes.is_empty() || !regrouped.is_empty()).then(|| {
        LanguageDiff {
            name: entry.name.clone(),
            def: entry.def.clone(),
            action,
            changes,
            regrouped,
        }
    })
}

impl Side<'_> {
    fn languages(&self) -> Result<Vec<Loaded<'_>>> {
        blame(self.name, self.snapshot.languages())
    }

    fn era(&self) -> Option<String> {
        Some(self.snapshot.workspace.checkout.as_ref()?.era.clone())
    }
}

impl Tally {
    /// `None` if one is unknown, or the sum too large.
    fn sum(all: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        all.into_iter().try_fold(Self::default(), |total, each| {
            let (gained, lost) = (each?.gained, each?.lost);
            Some(Self {
                gained: total.gained.checked_add(gained)?,
                lost: total.lost.checked_add(lost)?,
            })
        })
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
            was: None,
            details: Vec::new(),
            types: Vec::new(),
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
        (!text.is_empty()).then(|| Self { gained, lost, ..Self::says(text) })
    }

    /// `None` if all are on both sides.
    fn of_pairs<T>(pairs: &[Pair<T>], name: impl Fn(&T) -> &str) -> Option<Self> {
        let named = |action| {
            let chosen = pairs.iter().filter(|pair| pair.action() == action);
            chosen.map(|pair| name(pair.latest()).to_owned()).collect()
        };
        Self::of_members(named(Action::Added), named(Action::Removed))
    }

    /// For the attributes that a language's rules declare.
    fn of_attributes(old: &OwnAttributes, new: &OwnAttributes) -> Vec<Self> {
        let text = |value: Option<&AttributeValue>| match value {
            Some(value) => serde_json::json!(value).to_string(),
            None => "absent".to_owned(),
        };
        let details = pair_up(old, new, |(name, _)| name).into_iter().filter_map(|pair| {
            let (name, latest) = pair.latest();
            let (old, new) = match pair {
                Pair::Added(_) => (None, Some(latest)),
                Pair::Removed(_) => (Some(latest), None),
                Pair::Kept((_, old), _) => (Some(old), Some(latest)),
            };
            match latest {
                AttributeValue::Flag(_) => Self::of_flag(name, old.is_some(), new.is_some()),
                _ => Self::of_property(&format!("@{name}"), text(old), text(new)),
            }
        });
        details.collect()
    }

    pub fn moves_values(&self) -> bool {
        !self.gained.is_empty() || !self.lost.is_empty()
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

//! The rows for what changed in the definitions.

use super::rows::Rows;
use crate::base::names;
use crate::cli::brief::{self, file_and_line};
use crate::diff::causes::{self, Cause};
use crate::diff::{Action, Change, LanguageDiff, Regrouping, Tally};
use indexmap::{IndexMap, IndexSet};

/// Without `-v`, a row shows at most this many signatures,
const MOST_SIGNATURES: usize = 3;
/// and the rows share this many, though each has one.
const ALL_SIGNATURES: usize = 9;

/// Returns the number of causes.
pub fn add(rows: &mut Rows, languages: &[LanguageDiff]) -> usize {
    let is_whole = |language: &&LanguageDiff| language.action != Action::Changed;
    let (whole, mut edited): (Vec<_>, Vec<_>) = languages.iter().partition(is_whole);
    for language in &whole {
        let overloads = language.changes.iter().map(|change| change.declarations.len()).sum();
        let overloads = names::count(overloads, "overload");
        rows.heading(format!("{} ({})", language.name, language.def));
        rows.change(language.action, format!("the whole language, with {overloads}"));
    }
    let mut count = whole.len();
    if rows.verbose {
        (count, edited) = (0, languages.iter().collect());
    }

    let mut sections: IndexMap<Vec<&str>, (Vec<Cause>, &[Regrouping])> = IndexMap::new();
    let causes = causes::gather(&edited);
    count += causes.len();
    let most = (ALL_SIGNATURES / causes.len().max(1)).clamp(1, MOST_SIGNATURES);
    for cause in causes {
        let names = cause.languages.iter().map(|language| &*language.name).collect();
        sections.entry(names).or_default().0.push(cause);
    }
    for language in edited.iter().filter(|language| !language.regrouped.is_empty()) {
        sections.entry(vec![&language.name]).or_default().1 = &language.regrouped;
    }
    for (names, (causes, regrouped)) in sections {
        rows.heading(names.join(", "));
        causes.iter().for_each(|it| cause(rows, it, most));
        if let Some(Regrouping { at, .. }) = regrouped.first() {
            let names = rows.list(regrouped.iter().map(|each| each.at.text()));
            let place = file_and_line(at);
            rows.summary(format!("= {names} ({place}): the same calls, in other overloads"));
        }
    }
    count
}

/// Shows `most` of the signatures that came or went.
fn cause(rows: &mut Rows, cause: &Cause, most: usize) {
    let first @ Change { action, kind, name, declarations, .. } = cause.changes[0];
    let places = Vec::from_iter(cause.places.iter().map(|at| file_and_line(at)));
    let place = brief::list(places.iter().map(String::as_str), 1, rows.verbose);
    let mut details: Vec<_> = cause.details.iter().map(|detail| rows.in_full(detail)).collect();
    let tally = cause.instantiations.map(instantiations);
    match (*kind, &cause.changes[..]) {
        ("overload", [_]) => {
            rows.change(*action, format!("{} ({place})", signature(rows, first)));
            details.extend(tally);
            if !details.is_empty() {
                rows.detail(details.join("; "));
            }
        }
        ("overload", all) if *action != Action::Changed && all.len() <= MOST_SIGNATURES => {
            all.iter().for_each(|change| rows.change(*action, placed(rows, change)));
        }
        ("overload", all) => {
            let gists = cause.details.iter().map(|detail| {
                let twins = all.iter().flat_map(|change| &change.details);
                let twins = twins.filter(|other| other.text == detail.text);
                let places: IndexSet<_> = twins.filter_map(|it| it.within.as_ref()).collect();
                match places.len() {
                    0 | 1 => rows.in_full(detail),
                    _ => format!("{}, at {}", rows.gist(detail), rows.list(places)),
                }
            });
            let gists = Vec::from_iter(gists.chain(tally)).join("; ");
            let colon = if gists.is_empty() { "" } else { ": " };
            rows.change(*action, format!("{} ({place}){colon}{gists}", overloads(rows, all)));
            let most = if *action == Action::Changed { 1 } else { most };
            examples(rows, all, most);
        }
        ("type", all) if *action != Action::Changed => {
            for some in all.chunks(if rows.verbose { 1 } else { all.len() }) {
                let names = rows.list(some.iter().map(|change| &change.name));
                let noun = if some.len() > 1 { "types" } else { "type" };
                rows.change(*action, format!("{noun} {names} ({})", file_and_line(&some[0].at)));
            }
            if !cause.reached.is_empty() {
                let pronoun = if all.len() > 1 { "them" } else { "it" };
                rows.detail(format!("and with {pronoun} {}", overloads(rows, &cause.reached)));
                examples(rows, &cause.reached, if *action == Action::Added { most } else { 0 });
            }
        }
        _ if declarations.len() > 1 => {
            let count = names::count(declarations.len(), "overload");
            rows.change(*action, format!("{kind} {name}, with {count} ({place})"));
            let shown = declarations.iter().take(rows.at_most(most));
            shown.for_each(|declaration| rows.detail(declaration.clone()));
        }
        _ => {
            details.extend(declarations.iter().cloned());
            rows.change_with(*action, format!("{kind} {name} ({place})"), details);
            if !cause.reached.is_empty() {
                let tally = tally.map(|tally| format!("; {tally}")).unwrap_or_default();
                rows.detail(format!("this changes {}{tally}", overloads(rows, &cause.reached)));
                examples(rows, &cause.reached, 0);
            }
        }
    }
}

fn examples(rows: &mut Rows, changes: &[&Change], most: usize) {
    for change in changes.iter().take(rows.at_most(most)) {
        rows.detail(if rows.verbose { placed(rows, change) } else { signature(rows, change) });
    }
}

fn signature(rows: &Rows, change: &Change) -> String {
    let now = &change.declarations[0];
    change.was.as_ref().map_or_else(|| now.clone(), |was| rows.marked(was, now))
}

fn placed(rows: &Rows, change: &Change) -> String {
    format!("{} ({})", signature(rows, change), file_and_line(&change.at))
}

fn overloads(rows: &Rows, changes: &[&Change]) -> String {
    let names = rows.list(changes.iter().map(|change| &change.name));
    format!("{} of {names}", names::count(changes.len(), "overload"))
}

fn instantiations(Tally { gained, lost }: Tally) -> String {
    format!("instantiations: {gained} gained, {lost} lost")
}

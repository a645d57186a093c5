//! The rows for the targets of a Dawn checkout, and for the dependencies between them.

use super::rows::Rows;
use crate::base::{HashMap, names, paths};
use crate::diff::{Action, BuildChanges, Edge};
use indexmap::IndexMap;

/// Without `-v`, there are at most this many rows of targets, and as many of dependencies.
const MOST_ROWS: usize = 5;

pub fn add(rows: &mut Rows, changes: &BuildChanges) {
    if changes.targets.is_empty() && changes.dependencies.is_empty() {
        return;
    }
    rows.heading("build targets".into());
    // A target that came or went is the cause of the dependencies on it.
    let whole = changes.targets.iter().filter(|target| target.action != Action::Changed);
    let mut dependents: HashMap<&str, Vec<&str>> = whole.map(|it| (&*it.name, vec![])).collect();
    let mut by_cause: IndexMap<_, Vec<&Edge>> = IndexMap::new();
    for edge in &changes.dependencies {
        match dependents.get_mut(&*edge.to) {
            Some(dependents) => dependents.push(&edge.from),
            None => {
                let place = edge.cause.as_ref().map(|step| step.place());
                by_cause.entry((edge.action, place)).or_default().push(edge);
            }
        }
    }

    let mut targets = Vec::from_iter(&changes.targets);
    targets.sort_by_key(|target| target.action == Action::Changed);
    let (shown, rest) = cut(rows, &targets);
    for target in shown {
        let mut parts: Vec<_> = target.details.iter().map(|it| rows.in_full(it)).collect();
        if !target.files.is_empty() {
            parts.push(rows.list(target.files.iter().map(|path| paths::file_name(path))));
        }
        if rows.verbose && !target.dependencies.is_empty() {
            parts.push(format!("needs {}", rows.list(&target.dependencies)));
        }
        let dependents = dependents.get(&*target.name).filter(|all| !all.is_empty());
        parts.extend(dependents.map(|all| format!("needed by {}", rows.list(all))));
        rows.change(target.action, format!("target {}: {}", target.name, parts.join("; ")));
    }
    if !rest.is_empty() {
        let counts = counts(rest.iter().map(|target| target.action));
        let more = names::count(rest.len(), "more target");
        rows.detail(format!("and {more}, {counts} (`-v` lists them)"));
    }

    // The line with the widest effect comes first.
    let mut causes = Vec::from_iter(by_cause.into_values());
    causes.sort_by_key(|edges| std::cmp::Reverse(edges.len()));
    let (shown, rest) = cut(rows, &causes);
    for edges in shown {
        let from = rows.list(edges.iter().map(|edge| &edge.from));
        let to = rows.list(edges.iter().map(|edge| &edge.to));
        let place = edges[0].cause.as_ref().map(|step| format!(" ({})", step.place()));
        rows.change(edges[0].action, format!("{from} -> {to}{}", place.unwrap_or_default()));
    }
    if !rest.is_empty() {
        let counts = counts(rest.iter().flatten().map(|edge| edge.action));
        rows.detail(format!("and more dependencies, {counts} (`-v` lists them)"));
    }
}

/// The line that tells of the rest takes the place of a row.
fn cut<'a, T>(rows: &Rows, all: &'a [T]) -> (&'a [T], &'a [T]) {
    all.split_at(if all.len() <= rows.at_most(MOST_ROWS) { all.len() } else { MOST_ROWS - 1 })
}

fn counts(actions: impl Iterator<Item = Action> + Clone) -> String {
    let words =
        [(Action::Added, "added"), (Action::Removed, "removed"), (Action::Changed, "changed")];
    let counts =
        words.map(|(action, word)| (actions.clone().filter(|it| *it == action).count(), word));
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    Vec::from_iter(counts.map(|(count, word)| format!("{count} {word}"))).join(", ")
}

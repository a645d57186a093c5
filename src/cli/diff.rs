//! `defgen diff`. Text and Markdown show the same lines, with what repeats summed up.

use super::console::Console;
use super::console::Format;
use super::diagnostics::{self, printable};
use crate::Options;
use crate::base::inputs::Disk;
use crate::base::{Result, names};
use crate::diff::{self, Action, Change, Detail, Diff, LanguageDiff, Side, Tally};
use crate::git::Repository;
use crate::snapshot::Snapshot;
use clap::builder::styling::{AnsiColor, Style};
use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

/// Without `-v`, more like changes than this become one.
const MOST_ALIKE: usize = 3;
const MOST_NAMES: usize = 6;

#[derive(clap::Args)]
pub struct Arguments {
    /// The revision to compare with
    #[arg(default_value = "HEAD")]
    old: String,
    /// The revision to compare [default: the work tree]
    new: Option<String>,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<()> {
    let (old, new) = (arguments.old.as_str(), arguments.new.as_deref());
    let (root, overrides) = (options.root_or_current()?, options.overrides()?);
    if !crate::workspace::is_root(&root) {
        options.project()?;
    }
    let repository = Repository::open(&root)?;
    let open = |revision: Option<&str>| -> Result<(String, Option<String>, Snapshot)> {
        let Some(name) = revision else {
            return Ok((
                "the work tree".into(),
                None,
                Snapshot::with_store(&root, Disk, &overrides)?,
            ));
        };
        let revision = repository.revision(name)?;
        let commit = revision.commit.clone();
        let snapshot = diff::blame(name, Snapshot::at(&root, revision, &overrides))?;
        Ok((name.to_owned(), Some(commit), snapshot))
    };
    let ((old, old_commit, before), (new, new_commit, after)) = (open(Some(old))?, open(new)?);
    let diff = console.with_progress("comparing", || {
        diff::compare(Side { name: &old, snapshot: &before }, Side { name: &new, snapshot: &after })
    })?;

    let lines = || lines(&diff, &format!("{old} and {new}"), console.verbose);
    match console.format {
        Format::Json => console.json(&json(&diff, old_commit, new_commit)),
        Format::Markdown => console.data([markdown(&lines())]),
        Format::Text | Format::Github => console.text(&text(&lines())),
    }
    Ok(())
}

enum Line {
    Heading(String),
    Change(Action, String),
    Detail(String),
    Summary(String),
}

fn lines(diff: &Diff, sides: &str, verbose: bool) -> Vec<Line> {
    let mut lines = Vec::new();
    for language in &diff.languages {
        lines.push(Line::Heading(format!("{} ({})", language.name, language.def)));
        if language.action != Action::Changed && !verbose {
            lines.push(whole_language(language));
            continue;
        }
        for alike in groups(&language.changes) {
            if verbose || alike.len() <= MOST_ALIKE {
                lines.extend(alike.into_iter().flat_map(|change| in_full(change, verbose)));
            } else {
                lines.extend(in_brief(&alike));
            }
        }
    }
    let changes: usize = diff.languages.iter().map(|language| language.changes.len()).sum();
    let changes = if changes == 0 { "No change".into() } else { names::count(changes, "change") };
    lines.push(Line::Summary(format!("{changes} in meaning between {sides}.")));
    match &diff.tests {
        Ok(tests) if tests.added.is_empty() && tests.orphaned.is_empty() => {
            lines.push(Line::Summary("No test is added or orphaned.".into()));
        }
        Ok(tests) => {
            let (added, orphaned) = (names::count(tests.added.len(), "test"), tests.orphaned.len());
            lines.push(Line::Summary(format!("{added} added, {orphaned} orphaned.")));
            let listed = [(Action::Added, &tests.added), (Action::Removed, &tests.orphaned)];
            for (action, paths) in listed.into_iter().filter(|_| verbose) {
                lines.extend(paths.iter().map(|path| Line::Change(action, path.clone())));
            }
        }
        Err(errors) => {
            lines.push(Line::Summary("The tests cannot be counted:".into()));
            let errors = errors.0.iter().take(if verbose { usize::MAX } else { 1 });
            lines.extend(
                errors.map(|error| Line::Detail(format!("{error}; {}", error.notes.join("; ")))),
            );
        }
    }
    lines
}

fn whole_language(language: &LanguageDiff) -> Line {
    let overloads = language.changes.iter().map(|change| change.declarations.len()).sum();
    Line::Change(
        language.action,
        format!("the whole language, with {}", names::count(overloads, "overload")),
    )
}

/// Overloads to which the same happened stand together.
fn groups(changes: &[Change]) -> impl Iterator<Item = Vec<&Change>> {
    let mut groups: IndexMap<_, Vec<&Change>> = IndexMap::new();
    for change in changes {
        let is_edit = change.kind == "overload" && change.action == Action::Changed;
        let key = (
            change.action,
            change.kind,
            (!is_edit).then_some(&change.name),
            Vec::from_iter(gist(change)),
        );
        groups.entry(key).or_default().push(change);
    }
    groups.into_values()
}

fn gist(change: &Change) -> IndexSet<&str> {
    change.details.iter().map(|detail| detail.text.as_str()).collect()
}

fn in_full(change: &Change, verbose: bool) -> Vec<Line> {
    let Change { action, kind, name, declarations, .. } = change;
    let mut details: Vec<_> = change.details.iter().map(detail).collect();
    let title = match &declarations[..] {
        [declaration] if *kind == "overload" => declaration.clone(),
        [] => format!("{kind} {name}"),
        all => {
            details.extend(all.iter().filter(|_| verbose || all.len() <= MOST_ALIKE).cloned());
            format!("{kind} {name}, with {}", names::count(all.len(), "overload"))
        }
    };
    details.extend(change.instantiations.map(instantiations));
    std::iter::once(Line::Change(*action, title))
        .chain(details.into_iter().map(Line::Detail))
        .collect()
}

fn detail(detail: &Detail) -> String {
    match &detail.within {
        None => detail.text.clone(),
        Some(place) if detail.gained.is_empty() && detail.lost.is_empty() => {
            format!("{place}: {}", detail.text)
        }
        Some(place) => format!("{} for {place}", detail.text),
    }
}

fn in_brief(alike: &[&Change]) -> Vec<Line> {
    let names: IndexSet<_> = alike.iter().map(|change| change.name.as_str()).collect();
    let mut listed = names.iter().take(MOST_NAMES).copied().collect::<Vec<_>>().join(", ");
    if names.len() > MOST_NAMES {
        listed += &format!(" and {} more", names.len() - MOST_NAMES);
    }
    let total = alike.iter().try_fold(Tally::default(), |total, change| {
        let Tally { gained, lost } = change.instantiations?;
        Some(Tally {
            gained: total.gained.checked_add(gained)?,
            lost: total.lost.checked_add(lost)?,
        })
    });
    let title = format!("{} overloads of {listed} (`-v` lists them)", alike.len());
    let details = gist(alike[0]).into_iter().map(str::to_owned).chain(total.map(instantiations));
    std::iter::once(Line::Change(alike[0].action, title)).chain(details.map(Line::Detail)).collect()
}

fn instantiations(Tally { gained, lost }: Tally) -> String {
    format!("instantiations: {gained} gained, {lost} lost")
}

impl Line {
    /// The signs are those that a `diff` block of Markdown colours.
    fn plain(&self) -> String {
        let line = match self {
            Self::Heading(text) | Self::Summary(text) => text.clone(),
            Self::Change(Action::Added, text) => format!("+ {text}"),
            Self::Change(Action::Removed, text) => format!("- {text}"),
            Self::Change(Action::Changed, text) => format!("! {text}"),
            Self::Detail(text) => format!("    {text}"),
        };
        printable(&line).replace('\n', " ")
    }
}

fn text(lines: &[Line]) -> String {
    let styled = lines.iter().map(|line| {
        let style = match line {
            Line::Heading(_) => Style::new().bold(),
            Line::Change(Action::Added, _) => AnsiColor::Green.on_default(),
            Line::Change(Action::Removed, _) => AnsiColor::Red.on_default(),
            Line::Change(Action::Changed, _) => AnsiColor::Yellow.on_default(),
            Line::Detail(_) | Line::Summary(_) => Style::new(),
        };
        format!("{style}{}{style:#}\n", line.plain())
    });
    styled.collect()
}

/// All of the user's text stands in a fence that is longer than any run of backticks in it.
fn markdown(lines: &[Line]) -> String {
    let body: String = lines.iter().map(|line| line.plain() + "\n").collect();
    let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("### What the definitions change\n\n{fence}diff\n{body}{fence}\n")
}

fn json(diff: &Diff, old: Option<String>, new: Option<String>) -> Value {
    let languages = diff.languages.iter().map(|language| {
        let changes = language.changes.iter().map(|change| {
            json!({
                "action": change.action,
                "kind": change.kind,
                "name": change.name,
                "place": diagnostics::place(&change.at),
                "declarations": change.declarations,
                "details": change.details,
                "instantiations": change.instantiations,
            })
        });
        json!({
            "name": language.name,
            "def": language.def,
            "action": language.action,
            "changes": changes.collect::<Value>(),
        })
    });
    let tests = match &diff.tests {
        Ok(tests) => json!({ "added": tests.added, "orphaned": tests.orphaned }),
        Err(errors) => json!({ "errors": diagnostics::json(errors)["diagnostics"] }),
    };
    json!({ "version": 1, "old": old, "new": new, "languages": languages.collect::<Value>(), "tests": tests })
}

//! The file of known failures: on each line, how a test fails and its name.

use super::{Failure, Judged, Suite};
use crate::base::inputs::{Disk, Inputs};
use crate::base::{Diagnostic, Diagnostics, HashMap, HashSet, Result, Span, names, paths};
use crate::output;
use std::path::Path;

const HEADING: &str =
    "# Known failures, for `defgen judge --known`. In a name, `*` stands for any text.\n";

#[derive(Default)]
pub struct Known {
    /// The file as it was read.
    text: Option<String>,
    entries: Vec<Entry>,
    exact: HashSet<(Failure, String)>,
    /// The indices of the entries with a `*`.
    patterns: Vec<usize>,
}

struct Entry {
    failure: Failure,
    name: String,
    line: Span,
}

/// An entry that no test bears out.
pub struct Outdated {
    pub name: String,
    pub line: Span,
    /// What is so instead, such as `now passes`.
    pub now: &'static str,
}

impl Known {
    pub fn read(path: &Path) -> Result<Self> {
        let source = Inputs::new("", Disk).optional(path, None)?.ok_or_else(|| {
            Diagnostic::error(format!("`{}` does not exist", paths::to_slash(path)))
                .help("`--write-known FILE` writes the known failures")
        })?;
        let mut known = Self { text: Some(source.text.clone()), ..Self::default() };
        let (mut errors, mut start) = (Diagnostics::default(), 0);
        for line in source.text.split('\n') {
            let span = source.span(start..start + line.len());
            start += line.len() + 1;
            if !line.trim().is_empty() && !line.trim().starts_with('#') {
                known.entries.extend(errors.absorb(Entry::parse(span)));
            }
        }
        for (index, entry) in known.entries.iter().enumerate() {
            if entry.name.contains('*') {
                known.patterns.push(index);
            } else {
                known.exact.insert((entry.failure, entry.name.clone()));
            }
        }
        errors.or(known)
    }

    pub(super) fn has(&self, failure: Failure, name: &str) -> bool {
        let mut patterns = self.patterns.iter().map(|&index| &self.entries[index]);
        self.exact.contains(&(failure, name.to_owned()))
            || patterns.any(|entry| entry.failure == failure && names::matches(&entry.name, name))
    }

    pub(super) fn outdated(&self, suite: &Suite, judged: &[Judged]) -> Vec<Outdated> {
        let outcomes = Outcomes::new(suite, judged);
        let outdated = self.entries.iter().filter_map(|entry| {
            Some(Outdated {
                now: outcomes.against(entry)?,
                name: entry.name.clone(),
                line: entry.line.clone(),
            })
        });
        outdated.collect()
    }

    /// Brings the file at `path` up to date: it loses its outdated entries and gains the new
    /// failures. Its comments stay, and so do the entries of tests that did not run.
    pub fn write(&self, path: &Path, suite: &Suite, judged: &[Judged]) -> Result<()> {
        let outdated = self.outdated(suite, judged);
        let outdated: HashSet<_> = outdated.iter().map(|each| each.line.text().trim()).collect();
        let before = self.text.as_deref().unwrap_or(HEADING);
        let has_returns = std::fs::read(path).is_ok_and(|bytes| bytes.contains(&b'\r'));
        let ending = if has_returns { "\r\n" } else { "\n" };
        let kept = before.lines().filter(|line| !outdated.contains(line.trim()));
        let added = judged.iter().filter_map(|each| {
            let failure = each.failure.filter(|&failure| !self.has(failure, &each.test.name))?;
            // A line cannot hold a line break, but a wildcard matches one.
            Some(format!("{} {}", failure.name(), each.test.name.replace(char::is_control, "*")))
        });
        let text: String = kept.map(String::from).chain(added).map(|line| line + ending).collect();
        output::write::replace(path, &text)
    }
}

impl Entry {
    fn parse(line: Span) -> Result<Self, Diagnostic> {
        let (word, name) = line.text().trim().split_once([' ', '\t']).unwrap_or_default();
        let words = Failure::ALL.map(Failure::name);
        match Failure::ALL.into_iter().find(|failure| failure.name() == word) {
            Some(failure) => Ok(Self { failure, name: name.trim().into(), line: line.clone() }),
            None => Err(Diagnostic::error("expected how a test fails, and then its name")
                .at(&line)
                .note(format!("a line starts with one of: {}", words.join(", ")))
                .suggest(word, words)),
        }
    }
}

/// What became of each test, by name; `None` if it did not run.
struct Outcomes<'a>(HashMap<&'a str, Option<&'a Judged<'a>>>);

impl<'a> Outcomes<'a> {
    fn new(suite: &'a Suite, judged: &'a [Judged]) -> Self {
        let skipped = suite.skipped.iter().map(|name| (name.as_str(), None));
        Self(
            skipped
                .chain(judged.iter().map(|each| (each.test.name.as_str(), Some(each))))
                .collect(),
        )
    }

    /// What is so instead of what `entry` says, if anything.
    fn against(&self, entry: &Entry) -> Option<&'static str> {
        let named: Vec<_> = if entry.name.contains('*') {
            let matching = self.0.iter().filter(|(name, _)| names::matches(&entry.name, name));
            matching.map(|(_, outcome)| outcome).collect()
        } else {
            self.0.get(&*entry.name).into_iter().collect()
        };
        let failures: Option<Vec<_>> =
            named.into_iter().map(|each| Some((*each)?.failure)).collect();
        match &failures?[..] {
            [] => Some("is no longer there"),
            all if all.contains(&Some(entry.failure)) => None,
            all if all.iter().all(Option::is_none) => Some("now passes"),
            _ => Some("now fails in another way"),
        }
    }
}

//! New tests that lack the expectation files which the tests around them have.

use super::knowledge::KNOWN;
use super::*;
use crate::base::finding::quoted;
use crate::base::{Diagnostic, HashMap, HashSet, names, paths};
use crate::output::COMPANION;
use crate::output::plan::Output;
use indexmap::{IndexMap, IndexSet};
use std::collections::BTreeSet;

/// How many folders on each side stand in for a folder that has no older test.
const NEIGHBOURING_FOLDERS: usize = 3;

/// `outputs` are sorted by path, and `added` are the paths of the new ones.
pub fn missing_expectations(
    inputs: &Inputs,
    outputs: &[Output],
    added: &HashSet<&str>,
) -> Result<Vec<Finding>> {
    let tests: Vec<_> = outputs.iter().filter(|output| output.subject.is_some()).collect();
    let folders: Vec<_> =
        tests.chunk_by(|a, b| paths::parent(&a.path) == paths::parent(&b.path)).collect();
    let is_new = |test: &Output| added.contains(test.path.as_str());
    let mut reader = Reader { inputs, listed: HashSet::default(), endings: HashMap::default() };
    let mut by_builtin: IndexMap<&str, Lack> = IndexMap::new();
    for (index, folder) in folders.iter().enumerate() {
        if !folder.iter().any(|test| is_new(test)) {
            continue;
        }
        let reach = if folder.iter().all(|test| is_new(test)) { NEIGHBOURING_FOLDERS } else { 0 };
        let around = &folders[index.saturating_sub(reach)..folders.len().min(index + reach + 1)];
        let older = around.iter().flat_map(|folder| folder.iter().copied());
        let usual = reader.common_to(older.filter(|test| !is_new(test)))?;
        for test in folder.iter().filter(|test| is_new(test)) {
            let has = reader.endings_of(test)?;
            if let Some(subject) = test.subject.as_ref().filter(|_| !usual.is_subset(&has)) {
                let at = &subject.declared_at;
                let lack = by_builtin.entry(at.text()).or_insert_with(|| Lack::at(at));
                lack.tests += 1;
                lack.endings.extend(usual.difference(&has).cloned());
                lack.folders.insert(paths::parent(&test.path));
            }
        }
    }
    Ok(by_builtin.into_values().map(Lack::finding).collect())
}

struct Lack<'a> {
    at: &'a Span,
    tests: usize,
    endings: BTreeSet<String>,
    folders: IndexSet<&'a str>,
}

impl<'a> Lack<'a> {
    fn at(at: &'a Span) -> Self {
        Self { at, tests: 0, endings: BTreeSet::new(), folders: IndexSet::new() }
    }

    fn finding(self) -> Finding {
        let (name, tests) = (self.at.text(), names::count(self.tests, "new test"));
        let message = format!("`{name}` has {tests} without the usual expectation files");
        let command =
            format!("{} {}", KNOWN.expectations.command, Vec::from_iter(self.folders).join(" "));
        let warning = Diagnostic::warning(MISSING_EXPECTATIONS, message)
            .at(self.at)
            .note(format!("neighbouring tests have them for {}", quoted(self.endings)))
            .help(format!("generate, build Tint, and run `{command}`"));
        Finding::new(warning, name, self.at)
    }
}

struct Reader<'a> {
    inputs: &'a Inputs,
    listed: HashSet<&'a str>,
    /// By the path of the test.
    endings: HashMap<String, BTreeSet<String>>,
}

impl<'a> Reader<'a> {
    fn endings_of(&mut self, test: &'a Output) -> Result<BTreeSet<String>> {
        let folder = paths::parent(&test.path);
        if self.listed.insert(folder) {
            for path in self.inputs.list(folder)?.iter() {
                if let Some((test, ending)) = path.split_once(COMPANION) {
                    self.endings.entry(test.to_owned()).or_default().insert(ending.to_owned());
                }
            }
        }
        Ok(self.endings.get(&test.path).cloned().unwrap_or_default())
    }

    /// The endings that all of `tests` have, not counting those without any.
    fn common_to(&mut self, tests: impl Iterator<Item = &'a Output>) -> Result<BTreeSet<String>> {
        let all = tests.map(|test| self.endings_of(test)).collect::<Result<Vec<_>>>()?;
        let some = all.into_iter().filter(|endings| !endings.is_empty());
        Ok(some.reduce(|common, endings| &common & &endings).unwrap_or_default())
    }
}

//! Finds the orphans that live on under another hash, because only names in their signatures changed.

use crate::base::{HashMap, parallel, paths};
use crate::output::{Comparison, Orphan, Was};
use indexmap::IndexMap;

/// The tests that one change of names moved.
pub struct Rename {
    pub cause: String,
    pub tests: usize,
    /// The files that belong to the old names.
    pub companions: usize,
    /// The signature of one of the tests, before and after.
    pub was: String,
    pub now: String,
}

/// The largest first.
pub fn find(comparison: &Comparison) -> Vec<Rename> {
    let mut folders: HashMap<&str, HashMap<String, &str>> = HashMap::default();
    for update in comparison.updates.iter().filter(|update| update.was == Was::Missing) {
        if let Some(subject) = &update.subject {
            let tests = folders.entry(paths::parent(&update.path)).or_default();
            tests.insert(split(&subject.signature).0, &subject.signature);
        }
    }
    // An orphan's signature is known only from the comment in which its template quoted it.
    let successor = |orphan: &Orphan| {
        let missing = folders.get(paths::parent(&orphan.path))?;
        let text = std::fs::read_to_string(comparison.root.join(&orphan.path)).ok()?;
        let mut signatures =
            text.lines().filter_map(|line| Some(line[line.find("fn ")?..].trim_end()));
        signatures.find_map(|was| Some((was.to_owned(), *missing.get(&split(was).0)?)))
    };
    let successors = parallel::map(&comparison.orphans, successor);

    let mut renames: IndexMap<String, Rename> = IndexMap::new();
    for (orphan, successor) in comparison.orphans.iter().zip(successors) {
        let Some((was, now)) = successor.filter(|(was, now)| was != now) else { continue };
        let cause = cause(&split(&was).1, &split(now).1);
        let first = Rename { cause: cause.clone(), tests: 0, companions: 0, was, now: now.into() };
        let rename = renames.entry(cause).or_insert(first);
        rename.tests += 1;
        rename.companions += orphan.companions.len();
    }
    let mut renames: Vec<_> = renames.into_values().collect();
    renames.sort_by_key(|rename| std::cmp::Reverse(rename.tests));
    renames
}

/// A signature without its `name: ` parts, and those names.
fn split(signature: &str) -> (String, Vec<&str>) {
    let (mut types, mut names, mut rest) = (String::new(), Vec::new(), signature);
    while let Some((head, tail)) = rest.split_once(": ") {
        let before = head.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        types.push_str(before);
        names.push(&head[before.len()..]);
        rest = tail;
    }
    (types + rest, names)
}

fn cause(old: &[&str], new: &[&str]) -> String {
    if old.len() != new.len() {
        return "a parameter gained or lost its name".into();
    }
    let changed = old.iter().zip(new).filter(|(old, new)| old != new);
    changed.map(|(old, new)| format!("`{old}` is now `{new}`")).collect::<Vec<_>>().join(" and ")
}

//! The tests below a folder, and which of them must be refused.

use crate::base::{Diagnostic, Result, disk, paths};
use crate::conformance::Verdict;
use crate::output::COMPANION;
use globset::GlobSet;
use std::path::{Path, PathBuf};

pub struct Suite {
    /// Sorted by name.
    pub tests: Vec<Test>,
    /// The names of the tests that `--only` left out.
    pub(super) skipped: Vec<String>,
}

pub struct Test {
    pub path: PathBuf,
    /// Its path below the suite's folder, with `/`.
    pub name: String,
    /// The name of the folder that it is in.
    pub builtin: String,
    pub must_be_refused: bool,
}

impl Suite {
    /// The files below `root` that `only` matches, or all if it is empty, but for `except`.
    pub fn find(root: &Path, only: &GlobSet, except: Option<&Path>) -> Result<Self> {
        let unreadable = |error: &dyn std::fmt::Display| {
            Diagnostic::error(format!("cannot read `{}`: {error}", root.display()))
        };
        let real_root = dunce::canonicalize(root).map_err(|error| unreadable(&error))?;
        let except = except.and_then(|path| dunce::canonicalize(path).ok());
        // No path may look like an option to the compiler.
        let root =
            if root.to_string_lossy().starts_with('-') { &Path::new(".").join(root) } else { root };

        let mut suite = Self { tests: Vec::new(), skipped: Vec::new() };
        let walk = walkdir::WalkDir::new(root).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || may_be_test(&entry.file_name().to_string_lossy())
        }) {
            let entry = entry.map_err(|error| unreadable(&error))?;
            let below = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let real = real_root.join(below);
            if !entry.file_type().is_file() || Some(&real) == except.as_ref() {
                continue;
            }
            let name = paths::to_slash(if entry.depth() == 0 {
                entry.file_name().as_ref()
            } else {
                below
            });
            if !only.is_empty() && !only.is_match(&name) {
                suite.skipped.push(name);
                continue;
            }
            let folders = real.iter().rev().skip(1).take(entry.depth().max(2));
            let folders: Vec<_> = folders.map(|name| name.to_string_lossy()).collect();
            // In `accept/reject/`, the second is a builtin.
            let nearest_first = folders.get(1).into_iter().chain(&folders);
            let verdict = nearest_first.filter_map(|name| Verdict::of_folder(name)).next();
            suite.tests.push(Test {
                name,
                builtin: folders.first().map(|name| name.to_string()).unwrap_or_default(),
                must_be_refused: verdict == Some(Verdict::Reject),
                path: entry.into_path(),
            });
        }
        if suite.tests.is_empty() {
            let problem = if suite.skipped.is_empty() {
                "there are no tests"
            } else {
                "`--only` matches no test"
            };
            return Err(Diagnostic::error(format!("{problem} below `{}`", root.display())).into());
        }
        suite.tests.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(suite)
    }
}

/// Not hidden files, editors' backups, or the expected results that are kept beside a test.
fn may_be_test(name: &str) -> bool {
    !name.starts_with('.') && !disk::is_never_input(name) && !name.contains(COMPANION)
}

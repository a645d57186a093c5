//! Unified diffs, in the form that `git apply` and `patch -p1` take from the output root.

use super::{Comparison, Orphan, Was};
use rayon::prelude::*;
use similar::{Algorithm, TextDiff};
use std::time::Duration;

/// The hunks that turn `old` into `new`.
pub fn hunks(old: &str, new: &str) -> String {
    // After the timeout the diff is still right, but may be longer than it need be.
    let mut config = TextDiff::configure();
    config.algorithm(Algorithm::Patience).timeout(Duration::from_millis(200));
    config.diff_lines(old, new).unified_diff().to_string()
}

/// The patch that writing would amount to, in pieces; with `prune`, the deletions too.
pub fn whole(comparison: &Comparison, prune: bool) -> Vec<String> {
    // A tab ends a name that has spaces.
    let name = |side: &str, path: &str| {
        format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" })
    };
    let updates = comparison.updates.par_iter().map(|update| {
        let from =
            if update.was == Was::Missing { "/dev/null".into() } else { name("a", &update.path) };
        format!("--- {from}\n+++ {}\n{}", name("b", &update.path), hunks(&update.old, &update.new))
    });
    let orphans = comparison.orphans.par_iter().filter(|_| prune);
    let deletions = orphans.flat_map_iter(Orphan::files).filter_map(|path| {
        let old = std::fs::read_to_string(comparison.root.join(path))
            .ok()
            .filter(|old| !old.is_empty())?;
        Some(format!("--- {}\n+++ /dev/null\n{}", name("a", path), hunks(&old, "")))
    });
    updates.chain(deletions).collect()
}

//! Which files of the tree are sources, and of what kind, from their names alone.

use super::ids::{Id, KindId};
use super::pattern;
use crate::base::{HashSet, paths};
use crate::dawn::build_rules::BuildRules;

/// A file on disk that takes part in the build.
pub(super) struct SourceFile<'a> {
    /// From the top of the source tree.
    pub path: &'a str,
    /// If it is a template, the file that it writes.
    pub output: Option<&'a str>,
    pub kind: KindId,
}

/// The sources among `tree`, in order. What a template writes is left out: it may be stale or
/// missing until this run ends, so the template speaks for it.
pub(super) fn select<'a>(tree: &[&'a str], rules: &BuildRules) -> Vec<SourceFile<'a>> {
    let outputs: HashSet<&str> = tree.iter().copied().filter_map(paths::output_of).collect();
    let is_wanted =
        |path: &&str| !outputs.contains(path) && !pattern::matches_any(&rules.exclude, path);
    let classify = |path: &'a str| {
        let output = paths::output_of(path);
        let kind = kind_of(paths::file_name(output.unwrap_or(path)), rules)?;
        Some(SourceFile { path, output, kind })
    };
    tree.iter().copied().filter(is_wanted).filter_map(classify).collect()
}

fn kind_of(name: &str, rules: &BuildRules) -> Option<KindId> {
    let (stem, extension) = name.rsplit_once('.')?;
    rules.extensions.iter().find(|known| *known == extension)?;
    rules
        .kinds
        .values()
        .position(|kind| {
            pattern::matches_any(&kind.names, name) || pattern::matches_any(&kind.stems, stem)
        })
        .map(KindId::at)
}

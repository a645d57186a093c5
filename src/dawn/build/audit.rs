//! Mistakes that would pass without a word: settings that match nothing, and names that a BUILD
//! file cannot hold.

use super::lists::Listed;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, HashMap, Result, paths};
use crate::dawn::build_rules::{BuildRules, Pattern};
use crate::dawn::graph::layout::Layout;
use crate::dawn::graph::{Graph, pattern};

/// Refuses what the checkout's `[build]` table names and the tree lacks.
pub fn settings(inputs: &Inputs, rules: &BuildRules, graph: &Graph) -> Result<()> {
    let mut errors = Diagnostics::default();
    let place = |steps: &[&str]| rules.places.of(&[&["build"], steps].concat());
    for Pattern { key, folder, written, glob } in &rules.own.patterns {
        let listing =
            inputs.list_all(&paths::child(folder, paths::parent(pattern::fixed_start(glob))))?;
        let mut files = listing.iter().filter_map(|path| paths::below(folder, path));
        let is_match = |path| pattern::matches(glob, path);
        if !files.any(|path| is_match(path) || paths::output_of(path).is_some_and(is_match)) {
            let error = Diagnostic::error(format!("`{written}` in `build.{key}` matches no file"));
            errors.push(error.at(&place(&[key, written])));
        }
    }
    for name in &rules.own.kinds {
        if !graph.layout.targets.iter().any(|target| rules.kind_name(target.kind) == name) {
            let error = Diagnostic::error(format!("no file is of the kind `{name}`"));
            errors.push(error.at(&place(&["kinds", name])).help("check its `names` and `stems`"));
        }
    }
    let externals = || graph.externals.iter().map(|external| external.name.as_str());
    for name in rules.own.externals.iter().filter(|name| !externals().any(|known| known == *name)) {
        let error = Diagnostic::error(format!("`{name}` is not declared in `{}`", rules.externals));
        errors.push(error.at(&place(&["bazel", "externals", name])).suggest(name, externals()));
    }
    for flag in &rules.own.platforms {
        errors.absorb(graph.flags.check(flag, &place(&["bazel", "platforms", flag])));
    }
    errors.or(())
}

/// Templates write paths into GN, CMake and Bazel as they are, without escapes.
pub fn paths(rules: &BuildRules, graph: &Graph, listed: &Listed) -> Result<()> {
    let Layout { folders, files, .. } = &graph.layout;
    let sources = files.iter().map(|file| &file.origin).chain(folders.iter().map(|it| &it.path));
    let in_tree = sources.chain(&listed.inputs).map(|path| (rules.sources.as_str(), path));
    let all = in_tree.chain(listed.tool_sources.iter().map(|path| ("", path)));
    let errors = all.filter_map(|(folder, path)| {
        let (at, letter) = path.char_indices().find(|&(_, it)| pattern::breaks_build_files(it))?;
        // A folder's name is one mistake, however many files it holds.
        let end = path[at..].find('/').map_or(path.len(), |length| at + length);
        let path = paths::child(folder, &path[..end]);
        let error = Diagnostic::error(format!("the name of {path:?} would break the BUILD files"))
            .note(format!("GN, CMake or Bazel would not read {letter:?} as part of a name"));
        Some(error.help("rename it, or leave it out with `exclude` under `[build]` in defgen.toml"))
    });
    Diagnostics(errors.collect()).or(())
}

/// CMake's targets share one namespace, in which `/` and `:` both become `_`.
pub fn cmake_names(graph: &Graph) -> Result<()> {
    let mut seen = HashMap::default();
    let named = graph.layout.targets.iter().filter(|target| !target.files.is_empty());
    let clashes = named.filter_map(|target| {
        let flat = target.name.replace(['/', ':'], "_");
        let first = seen.insert(flat.clone(), &target.name)?;
        let message =
            format!("the targets `{first}` and `{}` are both `{flat}` in CMake", target.name);
        Some(Diagnostic::error(message).help("rename one of the folders"))
    });
    Diagnostics(clashes.collect()).or(())
}

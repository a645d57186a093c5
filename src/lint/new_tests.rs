//! Finds the tests that a change adds, and has them checked.

use super::{Finding, View, growth};
use crate::base::paths::is_template;
use crate::base::{HashSet, Result, parallel};
use crate::dawn::checks;
use crate::def::shape::Shaper;
use crate::def::{Group, Model};
use crate::output::plan::Output;
use crate::snapshot::Snapshot;
use crate::workspace::Stage;

/// `differing` are the paths that differ between the earlier side and the later.
pub fn check(
    [(old, then), (new, now)]: [(&Snapshot, &View); 2],
    differing: &[String],
) -> Result<Vec<Finding>> {
    let inputs = &now.workspace.inputs;
    // A submodule that moved is listed as its folder.
    let is_recipe = |path: &String| {
        is_template(path) || path.ends_with(".toml") || inputs.root().join(path).is_dir()
    };
    let edited = edited_builtins(then, now).filter(|_| !differing.iter().any(is_recipe));
    if edited.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let run = |side: &Snapshot| match &edited {
        Some(names) => side.tests(names.iter().copied(), None),
        None => side.run(&[Stage::Tests], None),
    };
    // A revision that cannot generate offers nothing to compare with.
    let (Ok(before), Ok(after)) = parallel::join(|| run(old), || run(new)) else {
        return Ok(Vec::new());
    };
    let (before, after) = (&before.contents.outputs, &after.contents.outputs);
    let files = now.files_in_focus();
    let is_new = |test: &&Output| {
        let declared_at = test.subject.as_ref().map(|subject| &subject.declared_at);
        declared_at.is_some_and(|at| {
            files.contains(at.source().path.as_str())
                && edited.as_ref().is_none_or(|names| names.binary_search(&at.text()).is_ok())
        }) && before.binary_search_by(|old| old.path.cmp(&test.path)).is_err()
    };
    let added: HashSet<_> = after.iter().filter(is_new).map(|test| test.path.as_str()).collect();
    let mut findings = growth::check(before, after, &added);
    if now.workspace.checkout.is_some() && !added.is_empty() {
        // The neighbours of a new test belong to other builtins too.
        let whole = edited.as_ref().map(|_| new.run(&[Stage::Tests], None)).transpose()?;
        let all = whole.as_ref().map_or(after, |whole| &whole.contents.outputs);
        findings.extend(checks::missing_expectations(inputs, all, &added)?);
    }
    Ok(findings)
}

/// The sorted names of the builtins whose tests an edit of the definitions may have changed, or
/// `None` for all: a new type can stand for any parameter that has no constraint.
fn edited_builtins<'a>(then: &View, now: &View<'a>) -> Option<Vec<&'a str>> {
    let mut edited = Vec::new();
    for loaded in now.focus {
        let earlier = then.focus.iter().find(|it| it.entry.name == loaded.entry.name)?;
        let (old, new) = (&earlier.language.model, &loaded.language.model);
        if texts(old).eq(texts(new)) {
            continue;
        }
        if !new.types.iter().all(|ty| earlier.language.aliases().declared(&ty.name).is_some()) {
            return None;
        }
        let known = super::mirror::by_name(earlier.language);
        let (mut old_shaper, mut new_shaper) = (Shaper::new(old), Shaper::new(new));
        for builtin in new.group(Group::Builtins) {
            let was = known.get(&(builtin.group, &builtin.name)).map(|it| old_shaper.all(it));
            let [was, is] = [was.unwrap_or_default(), new_shaper.all(builtin)].map(|overloads| {
                overloads.into_iter().map(|it| (it.overload.decl.span.text(), it.shape))
            });
            edited.extend(was.ne(is).then_some(&*builtin.name));
        }
    }
    edited.sort_unstable();
    Some(edited)
}

fn texts(model: &Model) -> impl Iterator<Item = &str> {
    model.texts.iter().map(|text| text.source.text.as_str())
}

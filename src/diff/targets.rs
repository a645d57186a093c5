//! The targets of a Dawn checkout that come and go, and the dependencies between them.

use super::{Action, Detail, Pair, Side, blame, pair_up};
use crate::base::{Result, parallel, paths};
use crate::dawn::build_rules::BuildRules;
use crate::dawn::targets::{self, Step, Target, Targets};

#[derive(Default, serde::Serialize)]
pub struct BuildChanges {
    pub targets: Vec<TargetChange>,
    /// Between targets, of which at least the dependent is on both sides.
    pub dependencies: Vec<Edge>,
}

#[derive(serde::Serialize)]
pub struct TargetChange {
    pub action: Action,
    pub name: String,
    /// Of one that came or went.
    pub files: Vec<String>,
    pub dependencies: Vec<String>,
    pub details: Vec<Detail>,
}

#[derive(serde::Serialize)]
pub struct Edge {
    pub action: Action,
    pub from: String,
    pub to: String,
    /// The line that came or went with it.
    pub cause: Option<Step>,
}

/// Whether any of the paths that differ can change a target or a BUILD file.
pub fn may_differ(old: &Side, new: &Side, differing: &[String]) -> bool {
    let (before, after) = (&old.snapshot.workspace, &new.snapshot.workspace);
    let Some(checkout) = after.checkout.as_ref().filter(|it| it.has_build_files) else {
        return false;
    };
    let Ok(rules) = BuildRules::new(&after.inputs, &checkout.build) else { return true };
    let versions = [&before.inputs, &after.inputs];
    let is_test = |path: &str| checkout.tests.iter().any(|it| paths::below(it, path).is_some());
    let is_noticed = |path: &String| !is_test(path) && targets::may_notice(&rules, path, versions);
    old.era() != new.era() || differing.iter().any(is_noticed)
}

pub fn compare(old: &Side, new: &Side) -> Result<BuildChanges> {
    let read = |side: &Side| blame(side.name, side.snapshot.targets());
    let (old, new) = parallel::join(|| read(old), || read(new));
    let (old, new) = (&old?, &new?);
    let mut changes = BuildChanges::default();
    for pair in pair_up(&old.all, &new.all, |target| &target.name) {
        let (action, target) = (pair.action(), pair.latest());
        let name = target.name.clone();
        let empty =
            TargetChange { action, name, files: vec![], dependencies: vec![], details: vec![] };
        let Pair::Kept(before, after) = pair else {
            let side = if action == Action::Added { new } else { old };
            let files = side.compiled_files(target).map(|file| file.path.clone()).collect();
            let dependencies = target.dependencies.iter().cloned().collect();
            changes.targets.push(TargetChange { files, dependencies, ..empty });
            continue;
        };
        let details = details((old, before), (new, after));
        if !details.is_empty() {
            changes.targets.push(TargetChange { details, ..empty });
        }
        changes.dependencies.extend(edges(Action::Added, (new, after), (old, before)));
        changes.dependencies.extend(edges(Action::Removed, (old, before), (new, after)));
    }
    Ok(changes)
}

type Version<'a> = (&'a Targets, &'a Target);

fn details(old: Version, new: Version) -> Vec<Detail> {
    let condition = |what: &str, old: &str, new: &str| {
        let [old, new] = [old, new].map(|it| if it.is_empty() { "absent" } else { it }.to_owned());
        Detail::of_property(what, old, new)
    };
    let [before, after] =
        [old, new].map(|(all, target)| Vec::from_iter(all.compiled_files(target)));
    let files = pair_up(&before, &after, |file| &file.path);
    let conditions = files.iter().filter_map(|pair| {
        let Pair::Kept(old, new) = pair else { return None };
        let detail = condition("the condition", &old.condition, &new.condition)?;
        Some(detail.within(paths::file_name(&new.path).to_owned()))
    });
    let own = [
        Detail::of_pairs(&files, |file| paths::file_name(&file.path)),
        condition("the condition", &old.1.condition, &new.1.condition),
    ];
    own.into_iter().flatten().chain(conditions).collect()
}

/// The dependencies that `ours` has and `theirs` lacks.
fn edges(action: Action, (ours, target): Version, (theirs, twin): Version) -> Vec<Edge> {
    let only_ours: Vec<_> = target.dependencies.difference(&twin.dependencies).collect();
    if only_ours.is_empty() {
        return Vec::new();
    }
    let is_in_theirs = |step: &Step| {
        let includes = theirs.file_at(&step.file).into_iter().flat_map(|file| &file.includes);
        includes.into_iter().any(|(known, _)| known.includes == step.includes)
    };
    let reasons = ours.reasons(target);
    let edges = only_ours.into_iter().map(|to| {
        let chain = reasons.chain(to);
        let cause = chain.iter().find(|step| !is_in_theirs(step)).or(chain.last());
        Edge { action, from: target.name.clone(), to: to.clone(), cause: cause.copied().cloned() }
    });
    edges.collect()
}

//! The tests that a change adds and orphans, as each side's own templates tell.

use super::{Pair, Side, blame, pair_up};
use crate::base::{HashSet, Result};
use crate::def::shape::{Shape, Shaped};
use crate::def::{Group, Intrinsic, Name, Stages};
use crate::derive::Language;
use crate::snapshot::{Focus, Trial};

/// Paths from the root, sorted.
#[derive(Default)]
pub struct TestChanges {
    pub added: Vec<String>,
    pub orphaned: Vec<String>,
}

pub fn compare(old: &Side, new: &Side) -> Result<TestChanges> {
    let touched = touched_builtins(old, new)?;
    let run = |focus: Focus| -> Result<(Trial, Trial)> {
        let tests = |side: &Side| blame(side.name, side.snapshot.tests(focus, None));
        let (before, after) = rayon::join(|| tests(old), || tests(new));
        Ok((before?, after?))
    };
    let mut trials = run(&|entry, name| touched.contains(&(entry.name.clone(), name.into())))?;
    if recipes_differ(old, new, &trials) {
        trials = run(&|_, _| true)?;
    }

    let mut changes = TestChanges::default();
    let (before, after) = (&trials.0.contents.outputs, &trials.1.contents.outputs);
    for pair in pair_up(before, after, |output| &output.path) {
        match pair {
            Pair::Added(output) => changes.added.push(output.path.clone()),
            Pair::Removed(output) => changes.orphaned.push(output.path.clone()),
            Pair::Kept(..) => {}
        }
    }
    Ok(changes)
}

/// Whether templates, rules or settings differ, which may change the tests of any builtin.
fn recipes_differ(old: &Side, new: &Side, trials: &(Trial, Trial)) -> bool {
    let era = |side: &Side| Some(side.snapshot.workspace.checkout.as_ref()?.era.clone());
    let bytes = |side: &Side, path| side.snapshot.workspace.inputs.bytes(path).ok();
    let read = [&trials.0, &trials.1].map(|trial| trial.workspace.inputs.files_read()).concat();
    let mut recipes = read.iter().filter(|path| path.extension().is_none_or(|it| it != "def"));
    era(old) != era(new) || recipes.any(|path| bytes(old, path) != bytes(new, path))
}

/// The builtins whose permutations may differ, each with its language.
fn touched_builtins(old: &Side, new: &Side) -> Result<HashSet<(String, Name)>> {
    let (before, after) = (builtins(old)?, builtins(new)?);
    let pairs = pair_up(&before, &after, |(language, builtin)| (&language.name, &builtin.name));
    let touched = pairs.into_iter().filter(|pair| match pair {
        Pair::Kept(old, new) => ingredients(old.0, old.1) != ingredients(new.0, new.1),
        Pair::Added(_) | Pair::Removed(_) => true,
    });
    let names = touched.map(|pair| (pair.latest().0.name.clone(), pair.latest().1.name.clone()));
    Ok(names.collect())
}

fn builtins<'a>(side: &'a Side) -> Result<Vec<(&'a Language, &'a Intrinsic)>> {
    let builtins = side.languages()?.into_iter().flat_map(|loaded| {
        loaded.language.model.group(Group::Builtins).map(move |builtin| (loaded.language, builtin))
    });
    Ok(builtins.collect())
}

/// All that the tests of a builtin are made from.
#[derive(PartialEq)]
struct Ingredients<'a> {
    overloads: Vec<(String, Shape, Stages, bool)>,
    /// The language's types, if an overload ranges over them.
    types: Vec<&'a Name>,
    internal_entries: Vec<&'a Name>,
}

fn ingredients<'a>(language: &'a Language, builtin: &Intrinsic) -> Ingredients<'a> {
    let (model, overloads) = (&language.model, Shaped::all(&language.model, builtin));
    let ranges_over_types = overloads.iter().any(|each| {
        let mut placeholders = language.rules.expand.iter();
        each.shape.takes_any_type() || placeholders.any(|rule| each.shape.mentions(&rule.id))
    });
    let entries = model.enums.iter().flat_map(|each| &each.entries);
    let overloads = overloads.into_iter().map(|Shaped { overload, shape, .. }| {
        (overload.decl.to_string(), shape, overload.stages.clone(), overload.is_deprecated)
    });
    Ingredients {
        overloads: overloads.collect(),
        types: model.types.iter().filter(|_| ranges_over_types).map(|ty| &ty.name).collect(),
        internal_entries: entries.filter(|it| it.is_internal).map(|it| &it.name).collect(),
    }
}

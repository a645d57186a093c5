//! Changes to builtins, operators, constructors and conversions.

use super::{Action, Change, Detail, Pair, Tally, pair_up};
use crate::base::HashMap;
use crate::def::shape::{Alignment, Domain, Shaped};
use crate::def::{Group, Intrinsic, Model, Overload, Parameter};

pub fn compare(old: &Model, new: &Model) -> Vec<Change> {
    let pairs = pair_up(&old.intrinsics, &new.intrinsics, |each| (each.group, &each.name));
    let changes = pairs.into_iter().flat_map(|pair| match pair {
        Pair::Added(intrinsic) => vec![whole(Action::Added, new, intrinsic)],
        Pair::Removed(intrinsic) => vec![whole(Action::Removed, old, intrinsic)],
        Pair::Kept(before, after) => overloads(&Shaped::all(old, before), &Shaped::all(new, after)),
    });
    changes.collect()
}

fn whole(action: Action, model: &Model, intrinsic: &Intrinsic) -> Change {
    let kind = match intrinsic.group {
        Group::Builtins => "builtin",
        Group::UnaryOperators | Group::BinaryOperators => "operator",
        Group::ConstructorsAndConverters => "constructor",
    };
    Change {
        declarations: intrinsic.overloads.iter().map(|&id| model[id].decl.to_string()).collect(),
        ..Change::new(action, kind, &model[intrinsic.overloads[0]].decl.name)
    }
}

fn single(action: Action, overload: &Overload) -> Change {
    let declarations = vec![overload.decl.to_string()];
    Change { declarations, ..Change::new(action, "overload", &overload.decl.name) }
}

fn overloads(old: &[Shaped], new: &[Shaped]) -> Vec<Change> {
    let forerunners = forerunners(old, new);
    let mut is_kept = vec![false; old.len()];
    let mut changes = Vec::new();
    for (after, forerunner) in new.iter().zip(forerunners) {
        let aligned =
            forerunner.and_then(|index| Some((index, old[index].shape.align(&after.shape)?)));
        let Some((index, alignment)) = aligned else {
            changes.push(single(Action::Added, after.overload));
            continue;
        };
        is_kept[index] = true;
        changes.extend(changed(&old[index], after, &alignment));
    }
    let removed = old.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
    changes.extend(removed.map(|(before, _)| single(Action::Removed, before.overload)));
    changes
}

/// For each new overload, the old one that it continues: an equal one, else the closest.
fn forerunners(old: &[Shaped], new: &[Shaped]) -> Vec<Option<usize>> {
    let mut by_shape: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, before) in old.iter().enumerate().rev() {
        by_shape.entry(&before.shape).or_default().push(index);
    }
    let mut found: Vec<_> = new.iter().map(|after| by_shape.get_mut(&after.shape)?.pop()).collect();

    let mut is_free = vec![false; old.len()];
    by_shape.into_values().flatten().for_each(|index| is_free[index] = true);
    let mut candidates = Vec::new();
    for (to, after) in new.iter().enumerate().filter(|(to, _)| found[*to].is_none()) {
        for (from, before) in old.iter().enumerate().filter(|(from, _)| is_free[*from]) {
            if let Some(alignment) = before.shape.align(&after.shape) {
                let details = members(before, after, &alignment);
                let moved: usize = details.iter().map(|it| it.gained.len() + it.lost.len()).sum();
                candidates.push((!alignment.returns_agree, moved, to, from));
            }
        }
    }
    candidates.sort_unstable();
    for (.., to, from) in candidates {
        if found[to].is_none() && std::mem::take(&mut is_free[from]) {
            found[to] = Some(from);
        }
    }
    found
}

fn changed(old: &Shaped, new: &Shaped, alignment: &Alignment) -> Option<Change> {
    let mut details = members(old, new, alignment);
    let instantiations = tally(old, new, alignment).filter(|_| !details.is_empty());
    let (old, new) = (old.overload, new.overload);
    if !alignment.returns_agree {
        let [before, after] =
            [old, new].map(|overload| overload.returns.as_ref().map_or("nothing", |ty| &ty.text));
        details.push(Detail::says(format!("now returns {after}, was {before}")));
    }
    details.extend(attributes(old, new));
    for (index, (before, after)) in old.parameters.iter().zip(&new.parameters).enumerate() {
        details.extend(parameter(index, before, after));
    }
    (!details.is_empty()).then(|| Change {
        details,
        instantiations,
        ..single(Action::Changed, new)
    })
}

/// What each slot gained and lost.
fn members(old: &Shaped, new: &Shaped, alignment: &Alignment) -> Vec<Detail> {
    let beyond = |ours: &Domain, theirs: &Domain| match ours {
        Domain::AnyType if ours != theirs => vec!["every other type".to_owned()],
        _ => ours.names().filter(|name| !theirs.has(name)).map(ToString::to_string).collect(),
    };
    let details = alignment.slots.iter().filter_map(|&(from, to)| {
        let (before, after) = (old.shape.domain(from), new.shape.domain(to));
        let label = if after.is_fixed() { &old.labels[from] } else { &new.labels[to] };
        Some(
            Detail::of_members(beyond(after, before), beyond(before, after))?.within(label.clone()),
        )
    });
    details.collect()
}

fn tally(old: &Shaped, new: &Shaped, alignment: &Alignment) -> Option<Tally> {
    let mut shared = 1u64;
    for &(from, to) in &alignment.slots {
        shared = shared.saturating_mul(match (old.shape.domain(from), new.shape.domain(to)) {
            (Domain::OneOf(before), Domain::OneOf(after)) => {
                before.intersection(after).count() as u64
            }
            (before, after) if before == after => 1,
            _ => return None,
        });
    }
    let (before, after) = (old.shape.instantiations(), new.shape.instantiations());
    (alignment.returns_agree && before.max(after) < u64::MAX).then(|| Tally {
        gained: after.saturating_sub(shared),
        lost: before.saturating_sub(shared),
    })
}

fn attributes(old: &Overload, new: &Overload) -> impl Iterator<Item = Detail> {
    let stages = |overload: &Overload| overload.stages.names().join(" + ");
    let evaluator =
        |overload: &Overload| overload.const_eval.as_deref().unwrap_or("absent").to_owned();
    let details = [
        Detail::of_flag("must_use", old.must_use, new.must_use),
        Detail::of_flag("deprecated", old.is_deprecated, new.is_deprecated),
        Detail::of_property("@stage", stages(old), stages(new)),
        Detail::of_property("@const", evaluator(old), evaluator(new)),
    ];
    details.into_iter().flatten()
}

/// A parameter's name is meaning: Tint looks arguments up by it, and tests are named after it.
fn parameter(index: usize, old: &Parameter, new: &Parameter) -> impl Iterator<Item = Detail> {
    let name = |parameter: &Parameter| match &*parameter.name {
        "" => format!("parameter {}", index + 1),
        name => format!("`{name}`"),
    };
    let renamed = match (&*old.name, &*new.name) {
        (before, after) if before == after => None,
        (_, "") => Some(format!("{} lost its name", name(old))),
        _ => Some(format!("{} is now named {}", name(old), name(new))),
    };
    let attributes = [
        Detail::of_flag("const", old.is_const, new.is_const),
        Detail::of_property("@test_value", old.test_value.to_string(), new.test_value.to_string()),
    ];
    let label = name(new);
    let attributes = attributes.into_iter().flatten().map(move |it| it.within(label.clone()));
    renamed.map(Detail::says).into_iter().chain(attributes)
}

//! Changes to builtins, operators, constructors and conversions. What an intrinsic accepts is
//! compared as a whole, so a call that only moves to another overload is neither gained nor lost.

use super::{Action, Change, Detail, Pair, Regrouping, Tally, details, pair_up};
use crate::base::{HashMap, names};
use crate::def::shape::{Edit, Edits, Index, Remainder, Shaped, Shaper, Site};
use crate::def::{Group, Intrinsic, Model, Overload, Target};
use crate::derive::Language;

/// Among very many changed overloads, one looks only this far for its earlier self.
const REACH: usize = 64;

pub fn compare(old: &Language, new: &Language) -> (Vec<Change>, Vec<Regrouping>) {
    let (mut changes, mut regrouped) = (Vec::new(), Vec::new());
    let mut as_written = [old, new].map(|language| Shaper::new(&language.model));
    let mut with_aliases = [old, new].map(Language::shaper);
    let intrinsics = [old, new].map(|language| &language.model.intrinsics);
    for pair in pair_up(intrinsics[0], intrinsics[1], |each| (each.group, &each.name)) {
        match pair {
            Pair::Added(intrinsic) => changes.push(whole(Action::Added, &new.model, intrinsic)),
            Pair::Removed(intrinsic) => changes.push(whole(Action::Removed, &old.model, intrinsic)),
            Pair::Kept(before, after) => {
                let compare = |[of_old, of_new]: &mut [Shaper; 2]| {
                    let (before, after) = (of_old.all(before), of_new.all(after));
                    let (found, moved) = overloads((old, &before), (new, &after));
                    (found, moved.map(|overload| overload.decl.name.clone()))
                };
                // An alias that changes is one change, and not one for each of its uses.
                let (found, moved) = match compare(&mut as_written) {
                    (found, _) if !found.is_empty() => compare(&mut with_aliases),
                    unchanged => unchanged,
                };
                let overloads = [before, after].map(|intrinsic| intrinsic.overloads.len());
                let moved = moved.filter(|_| found.is_empty());
                regrouped.extend(moved.map(|at| Regrouping { at, overloads }));
                changes.extend(found);
            }
        }
    }
    (changes, regrouped)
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

fn changed(old: &Overload, new: &Overload, details: Vec<Detail>) -> Option<Change> {
    let was = || Some(old.decl.to_string());
    (!details.is_empty()).then(|| Change { details, was: was(), ..single(Action::Changed, new) })
}

/// An overload whose shape the other side lacks.
pub struct Moved<'s, 'a> {
    pub shaped: &'s Shaped<'a>,
    /// Its calls that no overload of the other side accepts.
    pub alone: Remainder,
    names_family: bool,
}

impl<'s, 'a> Moved<'s, 'a> {
    /// `members` are its shapes for the members of a family that it names.
    fn new(shaped: &'s Shaped<'a>, members: &'s [Shaped<'a>], others: &Index<'s, 'a>) -> Self {
        let mut of_members = Vec::from_iter(members.iter().map(|it| others.remainder(&it.shape)));
        let is_covered = of_members.iter().all(Remainder::is_empty);
        let none = of_members.pop().filter(|_| is_covered);
        let alone = none.unwrap_or_else(|| others.remainder(&shaped.shape));
        Self { shaped, alone, names_family: !members.is_empty() }
    }

    /// For one that continues nothing.
    fn come_or_go(&self, action: Action) -> Change {
        let shared = self.alone.instantiations().filter(|_| self.alone.is_shared).map(|alone| {
            let all = names::count(self.shaped.shape.instantiations() as usize, "instantiation");
            let verb = if action == Action::Added { "gained" } else { "lost" };
            Detail::says(format!("{alone} of its {all} {verb}; other overloads have the rest"))
        });
        let overload = self.shaped.overload;
        let types = overload.types().filter(|ty| matches!(ty.target, Target::Type(_)));
        let types = types.map(|ty| ty.name.clone()).collect();
        Change { details: Vec::from_iter(shared), types, ..single(action, overload) }
    }
}

fn share_a_call(old: &Shaped, new: &Shaped) -> bool {
    new.shape.without([&old.shape]).is_shared
}

/// The changes, and an overload to point at if any shape differs.
fn overloads<'a>(
    (old_language, old): (&'a Language, &[Shaped<'a>]),
    (new_language, new): (&'a Language, &[Shaped<'a>]),
) -> (Vec<Change>, Option<&'a Overload>) {
    let mut by_shape: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, before) in old.iter().enumerate().rev() {
        by_shape.entry(&before.shape).or_default().push(index);
    }
    let (mut changes, mut came, mut is_kept) = (Vec::new(), Vec::new(), vec![false; old.len()]);
    for (to, after) in new.iter().enumerate() {
        match by_shape.get_mut(&after.shape).and_then(Vec::pop) {
            Some(index) => {
                is_kept[index] = true;
                let (before, after) = (old[index].overload, after.overload);
                changes.extend(changed(before, after, details::of_traits(before, after)));
            }
            None => came.push(to),
        }
    }
    let went = Vec::from_iter((0..old.len()).filter(|&from| !is_kept[from]));
    if went.is_empty() && came.is_empty() {
        return (changes, None);
    }
    let moved = new[came.first().copied().unwrap_or_default()].overload;
    let [old_members, new_members] =
        [(old_language, old), (new_language, new)].map(|(language, all)| {
            Vec::from_iter(all.iter().map(|it| language.member_shapes(it.overload)))
        });
    let old_index = Index::new(old.iter().chain(old_members.iter().flatten()));
    let new_index = Index::new(new.iter().chain(new_members.iter().flatten()));
    let went =
        Vec::from_iter(went.iter().map(|&at| Moved::new(&old[at], &old_members[at], &new_index)));
    let came =
        Vec::from_iter(came.iter().map(|&at| Moved::new(&new[at], &new_members[at], &old_index)));

    let mut is_continued = vec![false; went.len()];
    for (after, forerunner) in came.iter().zip(forerunners(&went, &came)) {
        match forerunner {
            Some(index) => {
                is_continued[index] = true;
                changes.extend(edited(&went[index], after));
            }
            None if !after.alone.is_empty() => changes.push(after.come_or_go(Action::Added)),
            None => {
                let mut near = old_index.near(&after.shaped.shape).into_iter();
                changes.extend(near.find_map(|before| heir(before, after.shaped)));
            }
        }
    }
    for (before, _) in went.iter().zip(is_continued).filter(|(_, is_continued)| !is_continued) {
        if !before.alone.is_empty() {
            changes.push(before.come_or_go(Action::Removed));
        }
        let mut near = new_index.near(&before.shaped.shape).into_iter();
        changes.extend(near.find_map(|after| heir(before.shaped, after)));
    }
    changes.sort_by_key(|change| (change.action == Action::Removed, change.at.range().start));
    // Overloads that were merged each tell of what happened to the one that is left.
    changes.dedup_by(|later, kept| {
        let is_told = |detail: &Detail| kept.details.iter().any(|it| it.text == detail.text);
        (later.action, later.at.range()) == (kept.action, kept.at.range())
            && later.details.iter().all(is_told)
    });
    (changes, Some(moved))
}

/// What happens to the calls that `new` takes over from `old`.
fn heir(old: &Shaped, new: &Shaped) -> Option<Change> {
    let details = share_a_call(old, new).then(|| details::of_shared_calls(old, new))?;
    changed(old.overload, new.overload, details)
}

fn edited(old: &Moved, new: &Moved) -> Option<Change> {
    let details = details::of_edit(old, new, share_a_call(old.shaped, new.shaped));
    let is_counted = details.iter().any(Detail::moves_values);
    let counts = new.alone.instantiations().zip(old.alone.instantiations()).filter(|_| is_counted);
    let change = changed(old.shaped.overload, new.shaped.overload, details)?;
    Some(Change { instantiations: counts.map(|(gained, lost)| Tally { gained, lost }), ..change })
}

/// For each new overload, the closest old one that it may continue.
fn forerunners(old: &[Moved], new: &[Moved]) -> Vec<Option<usize>> {
    let mut candidates = Vec::new();
    for (to, after) in new.iter().enumerate() {
        let middle = to * old.len() / new.len();
        let near = old.iter().enumerate().take(middle + REACH).skip(middle.saturating_sub(REACH));
        for (from, before) in near {
            if let Some(distance) = distance(before, after) {
                candidates.push((distance, from.abs_diff(middle), to, from));
            }
        }
    }
    candidates.sort_unstable();
    let (mut found, mut is_free) = (vec![None; new.len()], vec![true; old.len()]);
    for (.., to, from) in candidates {
        if found[to].is_none() && std::mem::take(&mut is_free[from]) {
            found[to] = Some(from);
        }
    }
    found
}

/// `None` if a reader would take the two for different overloads.
fn distance(old: &Moved, new: &Moved) -> Option<impl Ord + use<>> {
    let (before, after) = (old.shaped, new.shaped);
    let Edits { all, parameters, .. } = before.edits_to(after);
    let is_structural = |(_, edit): &&(Site, Edit)| {
        !matches!(edit, Edit::Values(..) | Edit::Untied(..) | Edit::Tied(_))
    };
    let of_result =
        all.iter().filter(is_structural).filter(|(site, _)| *site == Site::Result).count();
    let of_inputs = all.iter().filter(is_structural).count() - of_result;
    let inputs =
        |it: &Shaped| it.overload.parameters.len() + it.overload.explicit_templates().len();
    let is_shared = share_a_call(before, after);
    let is_close = before.overload.decl.kind == after.overload.decl.kind
        && of_inputs <= inputs(before).max(inputs(after)).div_ceil(2)
        && match old.names_family == new.names_family {
            true => !old.alone.is_empty() && !new.alone.is_empty(),
            false => !old.alone.is_empty() || !new.alone.is_empty(),
        };
    let renamed = parameters.iter().filter(|&&(from, to)| {
        before.overload.parameters[from].name != after.overload.parameters[to].name
    });
    let moved_values = all.iter().map(|(_, edit)| match *edit {
        Edit::Values(from, to) => {
            let (ours, theirs) = (before.shape.domain(from), after.shape.domain(to));
            let shared = ours.names().filter(|name| theirs.has(name)).count() as u64;
            (ours.size() + theirs.size()).saturating_sub(2 * shared)
        }
        _ => 0,
    });
    (is_shared || is_close)
        .then(|| (!is_shared, of_inputs + renamed.count(), of_result, moved_values.sum::<u64>()))
}

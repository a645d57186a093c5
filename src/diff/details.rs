//! Puts into words how two overloads differ.

use super::Detail;
use super::overloads::Moved;
use crate::def::shape::{Domain, Edit, Shaped, Site};
use crate::def::{Overload, Parameter};

/// For an overload that continues another. `is_shared` says whether they have a call in common.
pub fn of_edit(old: &Moved, new: &Moved, is_shared: bool) -> Vec<Detail> {
    let (before, after) = (old.shaped.overload, new.shaped.overload);
    let edits = old.shaped.edits_to(new.shaped);
    let of_calls = edits.all.iter().filter(|(site, _)| !is_shared || *site != Site::Result);
    let mut details: Vec<_> =
        of_calls.filter_map(|(site, edit)| of_part(old, new, *site, edit)).collect();
    let is_member = [before, after].map(|overload| overload.is_member_function);
    if details.is_empty() && is_member[0] == is_member[1] {
        let news = match (new.alone.is_empty(), old.alone.is_empty()) {
            (true, true) => None,
            (false, true) => Some("more"),
            (true, false) => Some("fewer"),
            (false, false) => Some("other"),
        };
        details
            .extend(news.map(|news| Detail::says(format!("accepts {news} combinations of types"))));
    }
    details.extend(result(old.shaped, new.shaped).filter(|_| is_shared));
    details.extend(traits(before, after, edits.parameters));
    details
}

/// How the calls that both accept are treated differently.
pub fn of_shared_calls(old: &Shaped, new: &Shaped) -> Vec<Detail> {
    result(old, new).into_iter().chain(of_traits(old.overload, new.overload)).collect()
}

/// All that a shape leaves out, for overloads with as many parameters.
pub fn of_traits(old: &Overload, new: &Overload) -> Vec<Detail> {
    traits(old, new, (0..new.parameters.len()).map(|index| (index, index)))
}

fn result(old: &Shaped, new: &Shaped) -> Option<Detail> {
    old.shape.returns_otherwise(&new.shape).then(|| returns(old.overload, new.overload))
}

fn returns(old: &Overload, new: &Overload) -> Detail {
    let [before, after] = [old, new].map(|it| it.returns.as_ref().map_or("nothing", |ty| &ty.text));
    Detail::says(match before == after {
        true => format!("the result {after} now stands for another type"),
        false => format!("now returns {after}, was {before}"),
    })
}

fn of_part(old: &Moved, new: &Moved, site: Site, edit: &Edit) -> Option<Detail> {
    let is_gone = matches!(edit, Edit::Removed { of: None, .. });
    let overload = if is_gone { old.shaped.overload } else { new.shaped.overload };
    let (label, noun) = match site {
        Site::Template(index) => {
            (format!("`{}`", overload.templates[index].name), "template parameter")
        }
        Site::Parameter(index) => (name(index, &overload.parameters[index]), "parameter"),
        Site::Result => ("the result".to_owned(), ""),
    };
    let whole = |verb: &str, ty: &str| match (site, label.starts_with('`')) {
        (Site::Result, _) => returns(old.shaped.overload, new.shaped.overload),
        (_, true) => Detail::says(format!("{verb} the {noun} {label}, of type {ty}")),
        (_, false) => Detail::says(format!("{verb} a {noun} of type {ty}")),
    };
    let argument = |verb: &str, ty: &str, of: &str| Detail {
        cause: Some(of.to_owned()),
        ..Detail::says(format!("`{of}` {verb} the argument {ty}"))
    };
    Some(match edit {
        &Edit::Values(from, to) => return values(old, new, from, to),
        Edit::Untied(..) if new.alone.is_empty() => return None,
        Edit::Tied(_) if old.alone.is_empty() => return None,
        &Edit::Untied(one, other) => {
            let labels = &new.shaped.labels;
            Detail::says(format!("may now differ from {}", labels[other]))
                .within(labels[one].clone())
        }
        &Edit::Tied(slot) => Detail::says("is now one choice in places that could differ".into())
            .within(new.shaped.labels[slot].clone()),
        Edit::Replaced { old, new } => Detail::says(format!("{new} replaces {old}")).within(label),
        Edit::Added { ty, of: Some(of) } => argument("gained", ty, of),
        Edit::Removed { ty, of: Some(of) } => argument("lost", ty, of),
        Edit::Added { ty, of: None } => whole("gained", ty),
        Edit::Removed { ty, of: None } => whole("lost", ty),
    })
}

/// What a slot gained and lost, less the values whose calls another overload has.
fn values(old: &Moved, new: &Moved, from: usize, to: usize) -> Option<Detail> {
    let beyond = |own: &Moved, slot: usize, theirs: &Domain| match own.shaped.shape.domain(slot) {
        _ if own.alone.is_empty() => Vec::new(),
        Domain::AnyType => vec!["every other type".to_owned()],
        Domain::AnyNumber => vec!["every other number".to_owned()],
        listed => {
            let names =
                listed.names().filter(|name| !theirs.has(name) && own.alone.has(slot, name));
            names.map(ToString::to_string).collect()
        }
    };
    let (before, after) = (old.shaped.shape.domain(from), new.shaped.shape.domain(to));
    let gained = if *before == Domain::AnyType { Vec::new() } else { beyond(new, to, before) };
    let lost = if *after == Domain::AnyType { Vec::new() } else { beyond(old, from, after) };
    let label = if after.is_fixed() { &old.shaped.labels[from] } else { &new.shaped.labels[to] };
    let spelling = &new.shaped.spellings[to];
    let cause = (*spelling == old.shaped.spellings[from]).then(|| spelling.to_string());
    Some(Detail { cause, ..Detail::of_members(gained, lost)?.within(label.clone()) })
}

fn traits(
    old: &Overload,
    new: &Overload,
    parameters: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Detail> {
    let stages = |overload: &Overload| overload.stages.names().join(" + ");
    let sorted = |overload: &Overload| {
        std::collections::BTreeSet::from_iter(overload.stages.iter().map(String::from))
    };
    let evaluator =
        |overload: &Overload| overload.const_eval.as_deref().unwrap_or("absent").to_owned();
    let built_in = [
        Detail::of_flag("must_use", old.must_use, new.must_use),
        Detail::of_flag("deprecated", old.is_deprecated, new.is_deprecated),
        Detail::of_flag("member_function", old.is_member_function, new.is_member_function),
        (old.stages != new.stages && sorted(old) != sorted(new))
            .then(|| Detail::of_property("@stage", stages(old), stages(new)))
            .flatten(),
        Detail::of_property("@const", evaluator(old), evaluator(new)),
    ];
    let mut details: Vec<_> = built_in.into_iter().flatten().collect();
    details.extend(Detail::of_attributes(&old.attributes, &new.attributes));
    for (from, to) in parameters {
        details.extend(parameter(to, &old.parameters[from], &new.parameters[to]));
    }
    details
}

fn name(index: usize, parameter: &Parameter) -> String {
    match &*parameter.name {
        "" => format!("parameter {}", index + 1),
        name => format!("`{name}`"),
    }
}

/// A parameter's name is meaning: Tint looks arguments up by it, and tests are named after it.
fn parameter(index: usize, old: &Parameter, new: &Parameter) -> impl Iterator<Item = Detail> {
    let renamed = match (&*old.name, &*new.name) {
        (before, after) if before == after => None,
        (_, "") => Some("lost its name".to_owned()),
        _ => Some(format!("is now named {}", name(index, new))),
    };
    let built_in = [
        Detail::of_flag("const", old.is_const, new.is_const),
        Detail::of_property("@test_value", old.test_value.to_string(), new.test_value.to_string()),
    ];
    let own = Detail::of_attributes(&old.attributes, &new.attributes);
    let attributes = built_in.into_iter().flatten().chain(own);
    renamed
        .map(|text| Detail::says(text).within(name(index, old)))
        .into_iter()
        .chain(attributes.map(move |it| it.within(name(index, new))))
}

//! Changes to enums, types and matchers, and to the rules that say what a type means in a call.

use super::{Action, Change, Detail, Pair, pair_up};
use crate::base::Span;
use crate::def::syntax::Joined;
use crate::def::{DisplayPart, Enum, Model, Name, Target, Template, TemplateKind, Ty, Type};
use crate::derive::Language;

pub fn compare(before: &Language, after: &Language) -> Vec<Change> {
    let (old, new) = (&before.model, &after.model);
    let of_enum = |pair: Pair<Enum>| {
        let entries = pair.latest().entries.iter().map(|entry| entry.name.to_string());
        let mut change = change("enum", &pair.latest().decl.name, pair, enum_details)?;
        if change.action == Action::Added {
            change.details.extend(Detail::of_members(entries.collect(), Vec::new()));
        }
        Some(change)
    };
    let enums = pair_up(&old.enums, &new.enums, |each| &each.name).into_iter().filter_map(of_enum);
    let types = pair_up(&old.types, &new.types, |each| &each.name).into_iter().filter_map(|pair| {
        change("type", &pair.latest().decl.name, pair, |a, b| type_details((before, a), (after, b)))
    });
    // A matcher is only a name for a list, so its coming or going means nothing. One that changes
    // is shown as the cause of what its overloads gain and lose.
    let (old_matchers, new_matchers) = (matchers(old), matchers(new));
    let matchers = pair_up(&old_matchers, &new_matchers, |(name, _)| name.text())
        .into_iter()
        .filter(|pair| matches!(pair, Pair::Kept(..)))
        .filter_map(|pair| {
            change("matcher", pair.latest().0, pair, |(_, a), (_, b)| {
                Detail::of_pairs(&pair_up(a, b, |name| name), |name| name).into_iter().collect()
            })
        });
    enums.chain(types).chain(matchers).collect()
}

fn change<T>(
    kind: &'static str,
    name: &Span,
    pair: Pair<T>,
    details: impl Fn(&T, &T) -> Vec<Detail>,
) -> Option<Change> {
    let change = Change::new(pair.action(), kind, name);
    let Pair::Kept(old, new) = pair else { return Some(change) };
    let details = details(old, new);
    (!details.is_empty()).then_some(Change { details, ..change })
}

fn enum_details(old: &Enum, new: &Enum) -> Vec<Detail> {
    let entries = pair_up(&old.entries, &new.entries, |entry| &entry.name);
    let mut details = Vec::from_iter(Detail::of_pairs(&entries, |entry| &entry.name));
    for pair in &entries {
        let Pair::Kept(old, new) = pair else { continue };
        let hidden = Detail::of_flag("internal", old.is_internal, new.is_internal);
        let all = hidden.into_iter().chain(Detail::of_attributes(&old.attributes, &new.attributes));
        details.extend(all.map(|detail| detail.within(format!("`{}`", new.name))));
    }
    details.extend(Detail::of_property(
        "@ns",
        old.namespace.to_string(),
        new.namespace.to_string(),
    ));
    details.extend(Detail::of_attributes(&old.attributes, &new.attributes));
    details
}

fn type_details(old: (&Language, &Type), new: (&Language, &Type)) -> Vec<Detail> {
    let properties = |(language, ty): (&Language, &Type)| {
        let takes: Vec<_> = ty.templates.iter().map(|it| sort(&language.model, it)).collect();
        let alias = language.aliases().by_name.get(&ty.name);
        [
            ("the template list", format!("<{}>", takes.join(", "))),
            ("@display", display(ty)),
            ("@precedence", ty.precedence.to_string()),
            ("what it is an alias of", alias.map_or("absent".into(), |it| by_position(&it.ty))),
            ("what it converts to", conversions(language, ty)),
        ]
    };
    let values = properties(old).into_iter().zip(properties(new));
    let built_in = values.filter_map(|((name, a), (_, b))| Detail::of_property(name, a, b));
    built_in.chain(Detail::of_attributes(&old.1.attributes, &new.1.attributes)).collect()
}

/// With positions for the names of template parameters, as in [`display`].
fn by_position(ty: &Ty) -> String {
    let arguments: Vec<_> = ty.arguments.iter().map(by_position).collect();
    match ty.target {
        Target::Template(position) => format!("{{{position}}}"),
        _ => format!("{}{}", ty.name, Joined("<", &arguments, ">")),
    }
}

fn conversions(language: &Language, ty: &Type) -> String {
    let rule = language.rules.conversions.iter().find(|rule| rule.id == *ty.name);
    let ranks = rule.iter().flat_map(|rule| &rule.body).map(|(to, rank)| (rank, to));
    let sorted = std::collections::BTreeSet::from_iter(ranks).into_iter();
    let listed: Vec<_> = sorted.map(|(rank, to)| format!("{to} (rank {rank})")).collect();
    if listed.is_empty() { "nothing".into() } else { listed.join(", ") }
}

/// What a type's template parameter takes.
fn sort(model: &Model, template: &Template) -> String {
    match &template.kind {
        TemplateKind::Type(None) => "type".into(),
        TemplateKind::Type(Some(constraint)) => constraint.to_string(),
        TemplateKind::Number => "num".into(),
        TemplateKind::Enum(id, _) => model[*id].name.to_string(),
    }
}

/// With positions for the names of template parameters, which may change freely.
fn display(ty: &Type) -> String {
    let parts = ty.display.iter().map(|part| match part {
        DisplayPart::Text(text) => text.clone(),
        DisplayPart::Template(name) => {
            let position = ty.templates.iter().position(|template| *template.name == **name);
            format!("{{{}}}", position.unwrap_or_default())
        }
    });
    if ty.display.is_empty() {
        "absent".into()
    } else {
        format!("\"{}\"", parts.collect::<String>())
    }
}

fn matchers(model: &Model) -> Vec<(&Span, Vec<Name>)> {
    let of_types = model.type_matchers.iter().map(|matcher| {
        (&matcher.decl.name, matcher.types.iter().map(|&id| model[id].name.clone()).collect())
    });
    let of_entries = model.enum_matchers.iter().map(|matcher| {
        let entry = |&index: &u32| model[matcher.enum_id].entries[index as usize].name.clone();
        (&matcher.decl.name, matcher.options.iter().map(entry).collect())
    });
    of_types.chain(of_entries).collect()
}

//! Changes to enums, types and matchers.

use super::{Change, Detail, Pair, pair_up};
use crate::base::Span;
use crate::def::{DisplayPart, Enum, Model, Name, Template, TemplateKind, Type};

pub fn compare(old: &Model, new: &Model) -> Vec<Change> {
    let enums = pair_up(&old.enums, &new.enums, |each| &each.name)
        .into_iter()
        .filter_map(|pair| change("enum", &pair.latest().decl.name, pair, enum_details));
    let types = pair_up(&old.types, &new.types, |each| &each.name).into_iter().filter_map(|pair| {
        change("type", &pair.latest().decl.name, pair, |a, b| type_details((old, a), (new, b)))
    });
    // A matcher is only a name for a list, so its coming or going means nothing. One that changes
    // is shown as the cause of what its overloads gain and lose.
    let (old_matchers, new_matchers) = (matchers(old), matchers(new));
    let matchers = pair_up(&old_matchers, &new_matchers, |(name, _)| name.text())
        .into_iter()
        .filter(|pair| matches!(pair, Pair::Kept(..)))
        .filter_map(|pair| {
            change("matcher", pair.latest().0, pair, |(_, a), (_, b)| {
                members(&pair_up(a, b, |name| name), |name| name).into_iter().collect()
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

fn members<T>(pairs: &[Pair<T>], name: impl Fn(&T) -> &Name) -> Option<Detail> {
    let (mut gained, mut lost) = (Vec::new(), Vec::new());
    for pair in pairs {
        match pair {
            Pair::Added(member) => gained.push(name(member).to_string()),
            Pair::Removed(member) => lost.push(name(member).to_string()),
            Pair::Kept(..) => {}
        }
    }
    Detail::of_members(gained, lost)
}

fn enum_details(old: &Enum, new: &Enum) -> Vec<Detail> {
    let entries = pair_up(&old.entries, &new.entries, |entry| &entry.name);
    let hidden = entries.iter().filter_map(|pair| {
        let Pair::Kept(old, new) = pair else { return None };
        let detail = Detail::of_flag("internal", old.is_internal, new.is_internal)?;
        Some(detail.within(format!("`{}`", new.name)))
    });
    let namespace =
        Detail::of_property("@ns", old.namespace.to_string(), new.namespace.to_string());
    members(&entries, |entry| &entry.name).into_iter().chain(hidden).chain(namespace).collect()
}

fn type_details(old: (&Model, &Type), new: (&Model, &Type)) -> Vec<Detail> {
    let properties = |(model, ty): (&Model, &Type)| {
        let takes: Vec<_> = ty.templates.iter().map(|template| sort(model, template)).collect();
        [format!("<{}>", takes.join(", ")), display(ty), ty.precedence.to_string()]
    };
    let names = ["the template list", "@display", "@precedence"];
    let values = properties(old).into_iter().zip(properties(new));
    names.iter().zip(values).filter_map(|(name, (a, b))| Detail::of_property(name, a, b)).collect()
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

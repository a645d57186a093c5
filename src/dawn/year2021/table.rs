//! The intrinsic table of 2021, as the plain maps and lists that its template reads.
//! Type and number parameters ("open" ones) had separate tables and were numbered separately.

use super::sort;
use crate::dawn::model::{Node, Object, Value};
use crate::def::*;
use crate::derive::pack::{self, Packed};
use crate::derive::table::matcher_index;
use crate::gotemplate::Map;
use std::cmp::Reverse;
use std::hash::Hash;

pub fn record<'a, const N: usize>(fields: [(&'static str, Value<'a>); N]) -> Value<'a> {
    let map = Map::new("map[string]interface {}");
    fields.into_iter().for_each(|(name, value)| map.put(&name.into(), &value));
    Value::Map(map)
}

fn list<'a>(items: impl IntoIterator<Item = impl Into<Value<'a>>>) -> Value<'a> {
    Value::list("[]interface {}", items)
}

fn is_type(template: &Template) -> bool {
    matches!(template.kind, TemplateKind::Type(_))
}

fn open(overload: &Overload, types: bool) -> impl Iterator<Item = &Template> {
    overload.templates.iter().filter(move |template| is_type(template) == types)
}

/// The most open types, or open numbers, of any overload.
pub fn most_open(model: &Model, types: bool) -> usize {
    model.overloads.iter().map(|overload| open(overload, types).count()).max().unwrap_or(0)
}

/// Today's packing after that year's sort. An empty sequence lies at the end.
fn pack<T: Clone + Eq + Hash>(sequences: &[Vec<T>]) -> (Vec<T>, Vec<usize>) {
    let mut order: Vec<_> =
        sequences.iter().map(|sequence| Reverse(sequence.len())).zip(0..).collect();
    sort::sort(&mut order);
    let Packed { items, offsets: sorted } =
        pack::pack(&order.iter().map(|&(_, index)| sequences[index].clone()).collect());
    let mut offsets = vec![0; sequences.len()];
    order
        .iter()
        .zip(sorted)
        .for_each(|(&(_, index), offset)| offsets[index] = offset.unwrap_or(items.len()));
    (items, offsets)
}

pub fn build<'a>(root: Object<'a>) -> Value<'a> {
    let model = root.model();
    let overloads: Vec<&Overload> = model
        .intrinsics
        .iter()
        .flat_map(|function| &function.overloads)
        .map(|&id| &model[id])
        .collect();
    let (type_slots, number_slots) = (most_open(model, true), most_open(model, false));
    let index = |overload: &Overload, target| match target {
        Target::Template(position) => {
            let (before, from) = overload.templates.split_at(position as usize);
            before.iter().filter(|other| is_type(other) == is_type(&from[0])).count()
        }
        Target::EnumMatcher(_) => matcher_index(model, number_slots, target),
        _ => matcher_index(model, type_slots, target),
    };
    let offset = |offset| root.at(Node::Offset(offset));

    // For each overload, the lists of its parameters and then that of its return type.
    let mut first_list = Vec::new();
    let mut lists: Vec<Vec<usize>> = Vec::new();
    for &overload in &overloads {
        first_list.push(lists.len());
        let types =
            overload.parameters.iter().map(|parameter| &parameter.ty).chain(&overload.returns);
        lists.extend(types.map(|ty| ty.walk().map(|part| index(overload, part.target)).collect()));
    }
    let (matcher_indices, list_offsets) = pack(&lists);

    let [(open_types, type_offsets), (open_numbers, number_offsets)] = [true, false].map(|types| {
        let rows = overloads.iter().map(|&overload| {
            let rows = open(overload, types).map(|template| {
                let matcher = match template.kind {
                    TemplateKind::Enum(_, matcher) => matcher.map(Target::EnumMatcher),
                    _ => template.constraint().map(|ty| ty.target),
                };
                (&*template.name, matcher.map_or(-1, |target| index(overload, target) as i64))
            });
            rows.collect()
        });
        let (rows, offsets) = pack(&rows.collect::<Vec<_>>());
        (
            list(rows.into_iter().map(|(name, matcher)| {
                record([("Name", name.into()), ("MatcherIndex", matcher.into())])
            })),
            offsets,
        )
    });

    // Rows of parameters and of overloads were compared by address, so none is shared.
    let by_overload = overloads.iter().zip(&first_list).map(|(overload, &first)| {
        overload.parameters.iter().map(|each| &*each.name).zip(first..).collect()
    });
    let (parameters, parameter_offsets) = pack(&by_overload.collect::<Vec<_>>());
    let mut serials = 0usize..;
    let by_function = model
        .intrinsics
        .iter()
        .map(|function| serials.by_ref().take(function.overloads.len()).collect());
    let (overload_rows, function_offsets) = pack(&by_function.collect::<Vec<_>>());

    let overload_row = |serial: usize| {
        let overload = overloads[serial];
        let returns = overload
            .returns
            .as_ref()
            .map(|_| list_offsets[first_list[serial] + overload.parameters.len()]);
        record([
            ("NumParameters", overload.parameters.len().into()),
            ("NumOpenTypes", open(overload, true).count().into()),
            ("NumOpenNumbers", open(overload, false).count().into()),
            ("OpenTypesOffset", offset(type_offsets[serial])),
            ("OpenNumbersOffset", offset(number_offsets[serial])),
            ("ParametersOffset", offset(parameter_offsets[serial])),
            ("ReturnMatcherIndicesOffset", returns.map_or(Value::NilPointer("*int"), offset)),
            ("CanBeUsedInStage", root.at(Node::Stages(&overload.stages))),
            ("IsDeprecated", overload.is_deprecated.into()),
        ])
    };
    let function_row = |(function, start): (&Intrinsic, usize)| {
        let descriptions = function
            .overloads
            .iter()
            .map(|&id| model[id].decl.to_string().replace('[', "<").replace(']', ">"));
        record([
            ("OverloadDescriptions", list(descriptions)),
            ("NumOverloads", function.overloads.len().into()),
            ("OverloadsOffset", offset(start)),
        ])
    };
    let matchers = |today: &[Target], slots| root.matchers(&today[model.max_templates() - slots..]);
    let today = root.language.0.table();
    record([
        ("Sem", root.at(Node::Sem)),
        ("TMatchers", matchers(&today.type_matchers, type_slots)),
        ("NMatchers", matchers(&today.number_matchers, number_slots)),
        ("MatcherIndices", list(matcher_indices)),
        ("OpenTypes", open_types),
        ("OpenNumbers", open_numbers),
        (
            "Parameters",
            list(parameters.into_iter().map(|(name, at)| {
                record([("Usage", name.into()), ("MatcherIndicesOffset", offset(list_offsets[at]))])
            })),
        ),
        ("Overloads", list(overload_rows.into_iter().map(overload_row))),
        ("Functions", list(model.intrinsics.iter().zip(function_offsets).map(function_row))),
    ])
}

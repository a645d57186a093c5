//! The tables that Tint resolves overloads with. Each is packed before the next one refers to it.

use super::pack::{Sequences, pack};
use crate::def::syntax::ast::Kind;
use crate::def::*;
use crate::rules::TableRules;
use std::sync::LazyLock;

#[derive(Default)]
pub struct Table {
    /// The first [`Model::max_templates`] slots of both matcher lists are [`Target::Template`].
    pub type_matchers: Vec<Target>,
    pub number_matchers: Vec<Target>,
    pub matcher_indices: Vec<usize>,
    pub const_eval_functions: Vec<Name>,
    pub templates: Vec<TemplateRow>,
    pub parameters: Vec<ParameterRow>,
    pub overloads: Vec<OverloadRow>,
    /// Where each of [`Model::intrinsics`] starts in `overloads`.
    pub intrinsic_offsets: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TemplateRow {
    pub name: Name,
    /// `Type`, `Number` or the name of an enum.
    pub kind: Name,
    pub matcher_indices: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ParameterRow {
    pub usage: Name,
    pub is_const: bool,
    pub matcher_indices: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OverloadRow {
    pub kind: Kind,
    pub stages: Stages,
    pub must_use: bool,
    pub is_member_function: bool,
    pub is_deprecated: bool,
    pub parameter_count: usize,
    pub explicit_template_count: usize,
    pub template_count: usize,
    pub templates: Option<usize>,
    pub parameters: Option<usize>,
    pub return_matcher_indices: Option<usize>,
    pub const_eval_function: Option<usize>,
}

impl Table {
    pub fn build(model: &Model, rules: &TableRules) -> Self {
        let intrinsics = || Group::ALL.into_iter().flat_map(|group| model.group_ids(group));
        let overloads: Vec<&Overload> =
            intrinsics().flat_map(|id| &model[id].overloads).map(|&id| &model[id]).collect();
        let slots = model.max_templates();

        let mut lists = Sequences::new();
        overloads.iter().for_each(|overload| add_matcher_lists(model, slots, overload, &mut lists));
        let matchers = pack(&lists);
        let const_evals = pack(&overloads.iter().map(|it| it.const_eval.clone()).collect());

        // The offsets come back in the order of `add_matcher_lists`.
        let mut offsets = matchers.offsets.iter().copied();
        let (mut template_rows, mut return_offsets, mut parameter_rows) =
            (Sequences::new(), Vec::new(), Sequences::new());
        for overload in &overloads {
            let rows =
                overload.templates.iter().zip(&mut offsets).map(|(template, matcher_indices)| {
                    TemplateRow {
                        name: template.name.clone(),
                        kind: template_kind(model, rules, template),
                        matcher_indices,
                    }
                });
            template_rows.push(rows);
            return_offsets.extend(offsets.next());
            let rows =
                overload.parameters.iter().zip(&mut offsets).map(|(parameter, matcher_indices)| {
                    ParameterRow {
                        usage: parameter.name.clone(),
                        is_const: parameter.is_const && rules.const_parameters != Some(false),
                        matcher_indices,
                    }
                });
            parameter_rows.push(rows);
        }
        let (templates, parameters) = (pack(&template_rows), pack(&parameter_rows));

        let mut rows = overloads.iter().enumerate().map(|(index, overload)| OverloadRow {
            kind: overload.decl.kind,
            stages: overload.stages.clone(),
            must_use: overload.must_use,
            is_member_function: overload.is_member_function,
            is_deprecated: overload.is_deprecated,
            parameter_count: overload.parameters.len(),
            explicit_template_count: overload.explicit_templates().len(),
            template_count: overload.templates.len(),
            templates: templates.offsets[index],
            parameters: parameters.offsets[index],
            return_matcher_indices: return_offsets[index],
            const_eval_function: const_evals.offsets[index],
        });
        let mut by_intrinsic = Sequences::new();
        intrinsics()
            .for_each(|id| by_intrinsic.push(rows.by_ref().take(model[id].overloads.len())));
        let overloads = pack(&by_intrinsic);
        let mut intrinsic_offsets = vec![0; model.intrinsics.len()];
        for (id, offset) in intrinsics().zip(overloads.offsets.iter().flatten()) {
            intrinsic_offsets[id.0 as usize] = *offset;
        }

        let ids = |count: usize| 0..count as u32;
        let reserved = ids(slots).map(Target::Template);
        let types = ids(model.types.len()).map(TypeId).map(Target::Type);
        let type_matchers =
            ids(model.type_matchers.len()).map(TypeMatcherId).map(Target::TypeMatcher);
        let enum_matchers =
            ids(model.enum_matchers.len()).map(EnumMatcherId).map(Target::EnumMatcher);
        Self {
            type_matchers: reserved.clone().chain(types).chain(type_matchers).collect(),
            number_matchers: reserved
                .chain(enum_matchers)
                .chain(model.literals.iter().copied().map(Target::Number))
                .collect(),
            matcher_indices: matchers.items,
            const_eval_functions: const_evals.items,
            templates: templates.items,
            parameters: parameters.items,
            overloads: overloads.items,
            intrinsic_offsets,
        }
    }
}

/// The index of a name in its matcher list, when `slots` are reserved for template parameters.
pub fn matcher_index(model: &Model, slots: usize, target: Target) -> usize {
    match target {
        Target::Template(index) => index as usize,
        Target::Type(TypeId(index)) | Target::EnumMatcher(EnumMatcherId(index)) => {
            slots + index as usize
        }
        Target::TypeMatcher(TypeMatcherId(index)) => slots + model.types.len() + index as usize,
        Target::Number(number) => {
            slots + model.enum_matchers.len() + model.literals.get_index_of(&number).unwrap_or(0)
        }
        Target::Enum(_) | Target::Entry(..) => {
            unreachable!("the resolver keeps these out of signatures")
        }
    }
}

/// One list for each template parameter, one for the return type, and one for each parameter.
fn add_matcher_lists(
    model: &Model,
    slots: usize,
    overload: &Overload,
    lists: &mut Sequences<usize>,
) {
    let index = |target| matcher_index(model, slots, target);
    let mut add = |ty: Option<&Ty>, matcher: Option<EnumMatcherId>| {
        ty.inspect(|ty| ty.visit(&mut |part| lists.items.push(index(part.target))));
        lists.push(matcher.map(Target::EnumMatcher).map(index));
    };
    for template in &overload.templates {
        match template.kind {
            TemplateKind::Enum(_, matcher) => add(None, matcher),
            _ => add(template.constraint(), None),
        }
    }
    add(overload.returns.as_ref(), None);
    overload.parameters.iter().for_each(|parameter| add(Some(&parameter.ty), None));
}

pub fn template_kind(model: &Model, rules: &TableRules, template: &Template) -> Name {
    static TYPE: LazyLock<Name> = LazyLock::new(|| "Type".into());
    static NUMBER: LazyLock<Name> = LazyLock::new(|| "Number".into());
    match template.kind {
        TemplateKind::Type(_) => TYPE.clone(),
        TemplateKind::Enum(id, _)
            if rules.template_kinds.iter().flatten().any(|name| *name == *model[id].name) =>
        {
            model[id].name.clone()
        }
        _ => NUMBER.clone(),
    }
}

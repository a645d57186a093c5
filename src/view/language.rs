//! A language as plain data: what Tera templates see, and what `dump` prints.
//! Users store dumps, so a key is never renamed or removed without a new version.

use crate::base::{HashMap, names};
use crate::def::*;
use crate::derive::Language;
use crate::derive::table::Table;
use crate::rules::Cpp;
use tera::Value;
use toml::Spanned;

const VERSION: u32 = 1;

/// Thousands of parameters share a few hundred types, and so can their views.
type TypeViews = HashMap<Ty, Value>;

pub(super) fn list<T, V: Into<Value>>(
    items: impl IntoIterator<Item = T>,
    view: impl FnMut(T) -> V,
) -> Value {
    items.into_iter().map(view).map(Into::into).collect::<Vec<Value>>().into()
}

pub fn language(language: &Language) -> Value {
    let (model, rules) = (&language.model, &language.rules);
    let known = &mut TypeViews::default();
    let groups = list(&rules.groups, |group| {
        object! { name: &*group.id, doc: &*group.body.doc, builtins: list(language.members(group), |builtin| &*builtin.name) }
    });
    object! {
        version: VERSION,
        language: &*language.name,
        cpp: cpp(language),
        vars: Value::from_serializable(&rules.vars),
        groups: groups,
        enums: list(&model.enums, |each| object! {
            name: &*each.name,
            namespace: &*each.namespace,
            entries: list(&each.entries, |entry| object! { name: &*entry.name, is_internal: entry.is_internal }),
        }),
        types: list(&model.types, |each| object! {
            name: &*each.name,
            precedence: each.precedence,
            display: Value::from_serializable(&each.display),
            templates: list(&each.templates, |each| template(model, each, known)),
        }),
        type_matchers: list(&model.type_matchers, |each| object! {
            name: &*each.name,
            types: list(&each.types, |&id| &*model[id].name),
            by_precedence: list(each.by_precedence(model), |id| &*model[id].name),
        }),
        enum_matchers: list(&model.enum_matchers, |each| object! {
            name: &*each.name,
            enum: &*model[each.enum_id].name,
            namespace: &*model[each.enum_id].namespace,
            options: list(&each.options, |&index| &*model[each.enum_id].entries[index as usize].name),
        }),
        builtins: intrinsics(language, known, Group::Builtins),
        unary_operators: intrinsics(language, known, Group::UnaryOperators),
        binary_operators: intrinsics(language, known, Group::BinaryOperators),
        constructors_and_converters: intrinsics(language, known, Group::ConstructorsAndConverters),
        parameter_names: list(language.parameter_names(), |name| &**name),
        table: table(model, language.table()),
    }
}

/// Where the rules are silent, the names follow Tint's layout for a language.
fn cpp(language: &Language) -> Value {
    let Cpp { namespace, includes, preamble } = language.rules.cpp.clone();
    let mut name = language.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if !names::is_identifier(&name) {
        name.insert_str(0, "lang_");
    }
    let own_headers = ["dialect.h", "type_matchers.h"]
        .map(|file| format!("src/tint/lang/{name}/intrinsic/{file}"));
    let core_header = "src/tint/lang/core/intrinsic/type_matchers.h".to_owned();
    object! {
        namespace: namespace.map_or_else(|| format!("tint::{name}"), Spanned::into_inner),
        includes: includes.map_or_else(|| [core_header].into_iter().chain(own_headers).collect(), Spanned::into_inner),
        preamble: preamble,
    }
}

fn template(model: &Model, template: &Template, known: &mut TypeViews) -> Value {
    let (kind, constraint) = match &template.kind {
        TemplateKind::Type(constraint) => ("type", constraint.as_ref().map(|each| ty(each, known))),
        TemplateKind::Number => ("number", None),
        TemplateKind::Enum(id, matcher) => {
            let (name, target) = match *matcher {
                Some(matcher) => (&model[matcher].name, Target::EnumMatcher(matcher)),
                None => (&model[*id].name, Target::Enum(*id)),
            };
            ("enum", Some(ty(&Ty::new(name.clone(), target, Vec::new()), known)))
        }
    };
    object! { name: &*template.name, kind: kind, constraint: constraint }
}

fn ty(used: &Ty, known: &mut TypeViews) -> Value {
    if let Some(view) = known.get(used) {
        return view.clone();
    }
    let kind = match used.target {
        Target::Type(_) => "type",
        Target::TypeMatcher(_) => "type_matcher",
        Target::Enum(_) => "enum",
        Target::EnumMatcher(_) => "enum_matcher",
        Target::Template(_) => "template",
        Target::Entry(..) => "entry",
        Target::Number(_) => "number",
    };
    let arguments = list(&used.arguments, |argument| ty(argument, known));
    let view = object! { name: &*used.name, kind: kind, text: &*used.text, arguments: arguments };
    known.entry(used.clone()).or_insert(view).clone()
}

fn intrinsics(language: &Language, known: &mut TypeViews, group: Group) -> Value {
    let model = &language.model;
    list(model.group_ids(group), |id| {
        object! {
            name: &*model[id].name,
            offset: language.table().intrinsic_offsets[id.0 as usize],
            overloads: list(&model[id].overloads, |&id| overload(model, &model[id], known)),
        }
    })
}

fn overload(model: &Model, overload: &Overload, known: &mut TypeViews) -> Value {
    object! {
        kind: overload.decl.kind.name(),
        declaration: overload.decl.to_string(),
        explicit_templates: list(overload.explicit_templates(), |each| template(model, each, known)),
        implicit_templates: list(overload.implicit_templates(), |each| template(model, each, known)),
        parameters: list(&overload.parameters, |each| parameter(each, ty(&each.ty, known))),
        result: overload.returns.as_ref().map(|each| ty(each, known)),
        stages: overload.stages.names(),
        must_use: overload.must_use,
        is_member_function: overload.is_member_function,
        is_deprecated: overload.is_deprecated,
        const_eval: overload.const_eval.as_deref(),
    }
}

pub(super) fn parameter(parameter: &Parameter, ty: Value) -> Value {
    object! { name: &*parameter.name, type: ty, is_const: parameter.is_const, test_value: parameter.test_value }
}

fn table(model: &Model, table: &Table) -> Value {
    let matcher = |target: &Target| match *target {
        Target::Type(id) => Some(&*model[id].name),
        Target::TypeMatcher(id) => Some(&*model[id].name),
        Target::EnumMatcher(id) => Some(&*model[id].name),
        _ => None,
    };
    object! {
        type_matchers: list(&table.type_matchers, matcher),
        number_matchers: list(&table.number_matchers, matcher),
        matcher_indices: table.matcher_indices.clone(),
        const_eval_functions: list(&table.const_eval_functions, |name| &**name),
        templates: list(&table.templates, |row| object! {
            name: &*row.name, kind: &*row.kind, matcher_indices: row.matcher_indices,
        }),
        parameters: list(&table.parameters, |row| object! {
            usage: &*row.usage, is_const: row.is_const, matcher_indices: row.matcher_indices,
        }),
        overloads: list(&table.overloads, |row| object! {
            kind: row.kind.name(),
            stages: row.stages.names(),
            must_use: row.must_use,
            is_member_function: row.is_member_function,
            is_deprecated: row.is_deprecated,
            parameter_count: row.parameter_count,
            explicit_template_count: row.explicit_template_count,
            template_count: row.template_count,
            templates: row.templates,
            parameters: row.parameters,
            return_matcher_indices: row.return_matcher_indices,
            const_eval_function: row.const_eval_function,
        }),
    }
}

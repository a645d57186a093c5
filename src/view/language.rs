//! Fills the schema from a language's model and rules.

use super::*;
use crate::base::{HashMap, Span};
use crate::def::{self, Model, Stages, Target, TemplateKind, Ty};
use crate::derive;
use crate::rules::Rule;

/// What the C++ is called where the rules are silent.
pub struct Layout {
    pub namespace: String,
    pub includes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Whole,
    /// With no overloads and an empty table. Those cost as much to view as the file does to load.
    WithoutOverloads,
}

impl Language {
    pub(crate) fn of(language: &derive::Language, layout: Layout, detail: Detail) -> Self {
        let (model, rules) = (&language.model, &language.rules);
        let mut views = Views {
            language,
            model,
            detail,
            types: HashMap::default(),
            stages: Default::default(),
        };
        let type_name = |id: def::TypeId| model[id].name.clone();
        let operator = |(symbol, name)| Operator { symbol, name };
        let (cpp, no_table) = (rules.cpp.clone(), derive::table::Table::default());
        Self {
            version: VERSION,
            language: language.name.as_str().into(),
            cpp: Cpp {
                namespace: cpp.namespace.map_or(layout.namespace, toml::Spanned::into_inner),
                includes: cpp.includes.map_or(layout.includes, toml::Spanned::into_inner),
                preamble: cpp.preamble,
            },
            vars: rules.vars.clone(),
            groups: list(&rules.groups, |group| Group {
                name: group.id.clone(),
                doc: group.body.doc.clone(),
                builtins: list(language.members(group), |builtin| builtin.name.clone()),
            }),
            enums: list(&model.enums, |each| views.enumeration(each)),
            types: list(&model.types, |each| Type {
                name: each.name.clone(),
                precedence: each.precedence,
                display: each.display.clone(),
                templates: list(&each.templates, |each| views.template(each)),
                doc: model.doc(&each.decl.span),
                attributes: attributes(&each.attributes),
                place: place(&each.decl.name),
            }),
            type_matchers: list(&model.type_matchers, |each| TypeMatcher {
                name: each.name.clone(),
                types: list(each.types.iter().copied(), type_name),
                by_precedence: list(each.by_precedence(model), type_name),
                doc: model.doc(&each.decl.span),
                place: place(&each.decl.name),
            }),
            enum_matchers: list(&model.enum_matchers, |each| {
                let owner = &model[each.enum_id];
                EnumMatcher {
                    name: each.name.clone(),
                    r#enum: owner.name.clone(),
                    namespace: owner.namespace.clone(),
                    options: list(&each.options, |&at| owner.entries[at as usize].name.clone()),
                    doc: model.doc(&each.decl.span),
                    place: place(&each.decl.name),
                }
            }),
            builtins: views.intrinsics(def::Group::Builtins),
            unary_operators: views.intrinsics(def::Group::UnaryOperators),
            binary_operators: views.intrinsics(def::Group::BinaryOperators),
            constructors_and_converters: views.intrinsics(def::Group::ConstructorsAndConverters),
            parameter_names: list(language.parameter_names(), Text::clone),
            table: Table::of(
                model,
                if detail == Detail::Whole { language.table() } else { &no_table },
            ),
            stage_names: list(rules.vocabulary.stages.iter(), Text::from),
            literals: model.literals.iter().copied().collect(),
            operators: Operators {
                unary: list(def::UNARY_OPERATORS, operator),
                binary: list(def::BINARY_OPERATORS, operator),
            },
            aliases: list(&language.aliases().by_name, |(name, meaning)| Alias {
                name: name.clone(),
                templates: list(&meaning.parameters, |(name, _)| name.clone()),
                r#type: views.ty(&meaning.ty),
            }),
            conversions: conversions(language),
            converts_inside: type_names(language, &rules.converts_inside),
            compile_time: type_names(language, &rules.calls.compile_time),
        }
    }
}

/// Built-in rules may speak of types that these definitions lack.
fn type_name(language: &derive::Language, name: &str) -> Option<Text> {
    let aliases = language.aliases();
    (aliases.declared(name).is_some() || aliases.by_name.contains_key(name)).then(|| name.into())
}

fn type_names<T>(language: &derive::Language, rules: &[Rule<T>]) -> Vec<Text> {
    rules.iter().filter_map(|rule| type_name(language, &rule.id)).collect()
}

fn conversions(language: &derive::Language) -> Vec<Conversion> {
    let mut all = Vec::new();
    for rule in &language.rules.conversions {
        all.extend(rule.body.iter().filter_map(|(to, rank)| {
            let (from, to) = (type_name(language, &rule.id)?, type_name(language, to)?);
            Some(Conversion { from, to, rank: rank.get() })
        }));
    }
    all.sort_by_key(|each| each.rank);
    all
}

pub(super) fn attributes(own: &def::OwnAttributes) -> Attributes {
    own.iter().cloned().collect()
}

pub(super) fn number(ty: &Ty) -> Option<i64> {
    if let Target::Number(number) = ty.target { Some(number) } else { None }
}

fn place(name: &Span) -> Place {
    let (line, column) = name.line_column();
    Place { file: name.source().path.clone(), line, column }
}

/// The view of each set of stages met so far.
#[derive(Default)]
pub(super) struct StageViews(HashMap<Stages, Shared<Vec<Text>>>);

impl StageViews {
    pub fn of(&mut self, stages: &Stages) -> Shared<Vec<Text>> {
        let view = || list(stages.iter(), Text::from).into();
        self.0.entry(stages.clone()).or_insert_with(view).clone()
    }
}

struct Views<'a> {
    language: &'a derive::Language,
    model: &'a Model,
    detail: Detail,
    types: HashMap<Ty, Shared<TypeUse>>,
    stages: StageViews,
}

impl Views<'_> {
    fn enumeration(&self, each: &def::Enum) -> Enum {
        let written = each.decl.entries.iter();
        let spans: HashMap<_, _> = written.map(|entry| (entry.name.text(), &entry.span)).collect();
        Enum {
            name: each.name.clone(),
            namespace: each.namespace.clone(),
            entries: list(&each.entries, |entry| Entry {
                name: entry.name.clone(),
                is_internal: entry.is_internal,
                doc: spans.get(&*entry.name).map(|span| self.model.doc(span)).unwrap_or_default(),
                attributes: attributes(&entry.attributes),
                place: place(&entry.span),
            }),
            doc: self.model.doc(&each.decl.span),
            attributes: attributes(&each.attributes),
            place: place(&each.decl.name),
        }
    }

    fn intrinsics(&mut self, group: def::Group) -> Vec<Intrinsic> {
        let model = self.model;
        list(model.group_ids(group), |id| {
            let (offset, overloads) = match self.detail {
                Detail::Whole => (
                    self.language.table().intrinsic_offsets[id.0 as usize],
                    &model[id].overloads[..],
                ),
                Detail::WithoutOverloads => (0, &[][..]),
            };
            let overloads = list(overloads, |&id| self.overload(&model[id]));
            Intrinsic { name: model[id].name.clone(), offset, overloads }
        })
    }

    fn overload(&mut self, overload: &def::Overload) -> Overload {
        Overload {
            kind: overload.decl.kind.name(),
            declaration: overload.decl.to_string(),
            explicit_templates: list(overload.explicit_templates(), |each| self.template(each)),
            implicit_templates: list(overload.implicit_templates(), |each| self.template(each)),
            parameters: list(&overload.parameters, |each| Parameter {
                name: each.name.clone(),
                r#type: self.ty(&each.ty),
                is_const: each.is_const,
                test_value: each.test_value,
                attributes: attributes(&each.attributes),
            }),
            result: overload.returns.as_ref().map(|each| self.ty(each)),
            stages: self.stages.of(&overload.stages),
            must_use: overload.must_use,
            is_member_function: overload.is_member_function,
            is_deprecated: overload.is_deprecated,
            const_eval: overload.const_eval.clone(),
            name: self.model[overload.intrinsic].name.clone(),
            source: overload.decl.span.text().to_owned(),
            doc: self.model.doc(&overload.decl.span),
            attributes: attributes(&overload.attributes),
            place: place(&overload.decl.name),
        }
    }

    fn template(&mut self, template: &def::Template) -> Template {
        let model = self.model;
        let (kind, constraint) = match &template.kind {
            TemplateKind::Type(constraint) => ("type", constraint.clone()),
            TemplateKind::Number => ("number", None),
            TemplateKind::Enum(id, matcher) => {
                let (name, target) = match *matcher {
                    Some(matcher) => (&model[matcher].name, Target::EnumMatcher(matcher)),
                    None => (&model[*id].name, Target::Enum(*id)),
                };
                ("enum", Some(Ty::new(name.clone(), target, Vec::new())))
            }
        };
        let constraint = constraint.map(|each| self.ty(&each));
        Template { name: template.name.clone(), kind, constraint }
    }

    fn ty(&mut self, used: &Ty) -> Shared<TypeUse> {
        if let Some(view) = self.types.get(used) {
            return view.clone();
        }
        let view = TypeUse {
            name: used.name.clone(),
            kind: match used.target {
                Target::Type(_) => "type",
                Target::TypeMatcher(_) => "type_matcher",
                Target::Enum(_) => "enum",
                Target::EnumMatcher(_) => "enum_matcher",
                Target::Template(_) => "template",
                Target::Entry(..) => "entry",
                Target::Number(_) => "number",
            },
            text: used.text.clone(),
            arguments: list(&used.arguments, |argument| self.ty(argument)),
            number: number(used),
        };
        self.types.entry(used.clone()).or_insert(view.into()).clone()
    }
}

//! The functions, enums and types of a language, as the generated code declares them.

use super::identifiers::{Identifier, Scope};
use super::rows::{self, TypeValue};
use crate::base::names::pascal_case;
use crate::calls::Resolver;
use crate::calls::runtime::types::Word;
use crate::calls::symbols::{Named, Symbol};
use crate::def::{self, EnumId, Group, Model, Name, Target};
use crate::derive::Language;
use crate::derive::aliases::Sort;
use crate::render::tera::snake_case;
use serde::Serialize;

#[derive(Serialize)]
pub struct Names {
    functions: Vec<Declared>,
    groups: Vec<FunctionGroup>,
    enums: Vec<Enum>,
    types: Vec<Type>,
}

#[derive(Serialize)]
struct Declared {
    name: Name,
    #[serde(flatten)]
    identifier: Identifier,
    doc: String,
}

#[derive(Serialize)]
struct FunctionGroup {
    rust: String,
    doc: String,
    members: Vec<String>,
}

#[derive(Serialize)]
struct Enum {
    #[serde(flatten)]
    declared: Declared,
    entries: Vec<Declared>,
    words: Vec<String>,
}

/// A constant if it has a `value`, and else a function of its `parameters`.
#[derive(Serialize)]
struct Type {
    #[serde(flatten)]
    declared: Declared,
    word: Word,
    value: Option<TypeValue>,
    parameters: Vec<Parameter>,
}

#[derive(Serialize)]
struct Parameter {
    #[serde(flatten)]
    identifier: Identifier,
    sort: &'static str,
    r#enum: Option<Identifier>,
}

fn enumerator(scope: &mut Scope, name: &Name, doc: String) -> Declared {
    let pascal = pascal_case(name);
    Declared { name: name.clone(), identifier: scope.claim(&format!("k{pascal}"), &pascal), doc }
}

impl Names {
    pub fn of(language: &Language, resolver: &Resolver) -> Self {
        let model = &language.model;
        let mut scope = Scope::new(&["ALL"]);
        let functions = model.group(Group::Builtins).map(|function| {
            let mut docs = function.overloads.iter().map(|&id| model.doc(&model[id].decl.span));
            let doc = docs.find(|doc| !doc.is_empty()).unwrap_or_default();
            (&function.name, enumerator(&mut scope, &function.name, doc))
        });
        let functions: indexmap::IndexMap<_, _> = functions.collect();

        let mut scope = Scope::new(&["name", "from_name"]);
        let groups = language.rules.groups.iter().map(|group| {
            let members = language.members(group).map(|each| &functions[&each.name].identifier);
            FunctionGroup {
                rust: scope.claim(&group.id, &snake_case(&group.id)).rust,
                doc: group.body.doc.clone(),
                members: members.map(|identifier| identifier.rust.clone()).collect(),
            }
        });
        let groups = groups.collect();

        let mut scope = Scope::new(&[]);
        let enums = (0..).map(EnumId).zip(&model.enums);
        let enums: Vec<_> =
            enums.map(|(id, each)| Enum::of(id, each, &mut scope, model, resolver)).collect();

        // Declared types come first, so that a new alias never renames one.
        let mut symbols: Vec<_> = resolver.symbols.all.iter().collect();
        symbols.sort_by_key(|symbol| matches!(symbol.named, Named::Alias(_)));
        let mut scope = Scope::new(&[]);
        let types = symbols.iter();
        let types = types.filter_map(|each| Type::of(each, &mut scope, model, resolver, &enums));
        let types = types.collect();
        Self { functions: functions.into_values().collect(), groups, enums, types }
    }
}

impl Enum {
    fn of(
        id: EnumId,
        declared: &def::Enum,
        scope: &mut Scope,
        model: &Model,
        resolver: &Resolver,
    ) -> Self {
        let (pascal, mut inner) = (pascal_case(&declared.name), Scope::new(&["ALL"]));
        let written = declared.decl.entries.iter();
        let docs: crate::base::HashMap<_, _> =
            written.map(|entry| (entry.name.text(), model.doc(&entry.span))).collect();
        let entries = declared.entries.iter().map(|entry| {
            enumerator(&mut inner, &entry.name, docs.get(&*entry.name).cloned().unwrap_or_default())
        });
        let indices = 0..declared.entries.len() as u32;
        let words = indices.filter_map(|index| resolver.symbols.word(Target::Entry(id, index)));
        Self {
            declared: Declared {
                name: declared.name.clone(),
                identifier: scope.claim(&pascal, &pascal),
                doc: model.doc(&declared.decl.span),
            },
            entries: entries.collect(),
            words: rows::lines(&Vec::from_iter(words)),
        }
    }
}

impl Type {
    /// `None` for an entry of an enum.
    fn of(
        symbol: &Symbol,
        scope: &mut Scope,
        model: &Model,
        resolver: &Resolver,
        enums: &[Enum],
    ) -> Option<Self> {
        let (doc, names): (_, Vec<_>) = match symbol.named {
            Named::Type(id) => (
                model.doc(&model[id].decl.span),
                model[id].templates.iter().map(|each| &each.name).collect(),
            ),
            Named::Alias(meaning) => (
                format!("An alias of {}.", meaning.ty),
                meaning.parameters.iter().map(|(name, _)| name).collect(),
            ),
            Named::Entry(..) => return None,
        };
        // In Rust a constant has a capital and a parameter has none, so neither hides the other.
        let (name, pascal) = (&symbol.name, pascal_case(&symbol.name));
        let identifier = match names.is_empty() {
            true => scope.claim(&format!("k{pascal}"), &snake_case(name).to_uppercase()),
            false => scope.claim(&format!("Make{pascal}"), &snake_case(name)),
        };
        let mut inner = Scope::new(&["arguments"]);
        let parameters = names.iter().zip(&symbol.sorts).map(|(name, &sort)| {
            let (sort, r#enum) = match sort {
                Sort::Type => ("type", None),
                Sort::Number => ("number", None),
                Sort::Entry(id) => ("enum", Some(enums[id.0 as usize].declared.identifier.clone())),
            };
            let name = snake_case(name);
            let name = if name.starts_with(char::is_lowercase) { name } else { format!("n{name}") };
            Parameter { identifier: inner.claim(&name, &name), sort, r#enum }
        });
        Some(Self {
            declared: Declared { name: name.clone(), identifier, doc },
            word: symbol.word,
            value: names.is_empty().then(|| (&resolver.table.apply(symbol.word, &[])).into()),
            parameters: parameters.collect(),
        })
    }
}

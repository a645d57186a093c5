//! Types, enums, entries and matchers: what each is, and which overloads use it.

use crate::base::Span;
use crate::def::syntax::{Joined, ast};
use crate::def::{
    EnumId, EnumMatcherId, Model, Overload, Target, Template, TemplateKind, TypeId, TypeMatcherId,
};
use crate::derive::Language;
use crate::snapshot::Loaded;
use indexmap::{IndexMap, IndexSet};

/// One declaration, for all the languages that import it.
pub struct Declaration<'a> {
    /// `type`, `enum`, `entry` or `matcher`.
    pub kind: &'static str,
    /// With a type's template parameters, and an entry's enum.
    pub name: String,
    pub at: &'a Span,
    pub doc: String,
    pub languages: Vec<&'a str>,
    /// Lists of names, each under a label such as `options`. None is empty.
    pub facts: IndexMap<&'static str, IndexSet<String>>,
    pub uses: Vec<Use<'a>>,
}

pub struct Use<'a> {
    pub language: &'a str,
    pub overload: &'a Overload,
    /// The matcher or enum that the overload names, if it does not name the declaration itself.
    pub through: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    target: Target,
    whole: &'a Span,
    pub name: &'a Span,
    /// For an entry, the name of its enum.
    owner: Option<&'a str>,
}

impl Declared<'_> {
    pub fn is(&self, word: &str) -> bool {
        let name = self.name.text();
        word == name || self.owner.is_some_and(|owner| word.split_once('.') == Some((owner, name)))
    }
}

pub fn all(model: &Model) -> impl Iterator<Item = Declared<'_>> {
    let plain = |target, whole, name| Declared { target, whole, name, owner: None };
    let types = (0..).zip(&model.types);
    let types =
        types.map(move |(id, it)| plain(Target::Type(TypeId(id)), &it.decl.span, &it.decl.name));
    let enums = (0..).map(EnumId).zip(&model.enums).flat_map(move |(id, it)| {
        let entries = it.decl.entries.iter().filter_map(move |entry| {
            let target = Target::Entry(id, it.find(entry.name.text())?);
            Some(Declared { owner: Some(&it.name), ..plain(target, &entry.span, &entry.name) })
        });
        std::iter::once(plain(Target::Enum(id), &it.decl.span, &it.decl.name)).chain(entries)
    });
    let of_types = (0..).map(|id| Target::TypeMatcher(TypeMatcherId(id)));
    let of_entries = (0..).map(|id| Target::EnumMatcher(EnumMatcherId(id)));
    let matchers = (of_types.zip(model.type_matchers.iter().map(|it| &it.decl)))
        .chain(of_entries.zip(model.enum_matchers.iter().map(|it| &it.decl)));
    types
        .chain(enums)
        .chain(matchers.map(move |(target, decl)| plain(target, &decl.span, &decl.name)))
}

/// `is_wanted` also gets the span of the whole declaration.
pub fn matching<'a>(
    languages: &[Loaded<'a>],
    is_wanted: impl Fn(&Span, &Declared) -> bool,
) -> Vec<Declaration<'a>> {
    let mut found: IndexMap<_, Declaration> = IndexMap::new();
    for Loaded { language, .. } in languages {
        let model = &language.model;
        for declared in all(model).filter(|declared| is_wanted(declared.whole, declared)) {
            let (at, holders) = (declared.name, holders(model, declared));
            let known = found.entry((&at.source().path, at.range())).or_insert_with(|| {
                let (kind, name) = title(model, declared);
                let (doc, facts) = (model.doc(declared.whole), IndexMap::new());
                Declaration { kind, name, at, doc, languages: vec![], facts, uses: vec![] }
            });
            known.languages.push(&language.name);
            for (label, names) in facts(language, declared.target, &holders) {
                if !names.is_empty() {
                    known.facts.entry(label).or_default().extend(names);
                }
            }
            known.uses.extend(uses(language, declared.target, &holders));
        }
    }
    found.into_values().collect()
}

fn title(model: &Model, Declared { target, name, owner, .. }: Declared) -> (&'static str, String) {
    let name = name.text();
    match target {
        Target::Type(id) => {
            ("type", format!("{name}{}", Joined("<", &model[id].decl.templates, ">")))
        }
        Target::Enum(_) => ("enum", name.into()),
        Target::Entry(..) => ("entry", format!("{}.{name}", owner.unwrap_or_default())),
        _ => ("matcher", name.into()),
    }
}

/// The declarations that stand for this one among others, with their names.
fn holders<'a>(model: &'a Model, declared: Declared) -> IndexMap<Target, &'a str> {
    let is_option = |matcher: &ast::Matcher| {
        matcher.options.iter().any(|option| option.to_string() == declared.name.text())
    };
    let holds = |holder: &Declared| match (holder.target, declared.target) {
        (Target::TypeMatcher(id), Target::Type(ty)) => model[id].types.contains(&ty),
        (Target::EnumMatcher(id), Target::Enum(of)) => model[id].enum_id == of,
        (Target::EnumMatcher(id), Target::Entry(of, index)) => {
            model[id].enum_id == of && model[id].options.contains(&index)
        }
        (Target::Enum(id), Target::Entry(of, _)) => id == of,
        (Target::TypeMatcher(id), Target::TypeMatcher(_)) => is_option(&model[id].decl),
        (Target::EnumMatcher(id), Target::EnumMatcher(_)) => is_option(&model[id].decl),
        _ => false,
    };
    all(model).filter(holds).map(|holder| (holder.target, holder.name.text())).collect()
}

fn facts(
    language: &Language,
    target: Target,
    holders: &IndexMap<Target, &str>,
) -> Vec<(&'static str, Vec<String>)> {
    fn texts(all: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
        all.into_iter().map(|each| each.to_string()).collect()
    }
    let model = &language.model;
    let attributes = |all: &[_]| texts(all.iter().map(|it: &ast::Attribute| format!("@{it}")));
    let mut facts = match target {
        Target::Type(id) => {
            let alias = language.aliases().by_name.get(&model[id].name);
            let conversions = language.rules.conversions.iter().find(|it| it.id == *model[id].name);
            vec![
                ("attributes", attributes(&model[id].decl.attributes)),
                ("alias of", texts(alias.map(|meaning| &meaning.ty))),
                ("converts to", texts(conversions.iter().flat_map(|rule| rule.body.keys()))),
            ]
        }
        Target::Enum(id) => {
            let takes = |template: &Template| matches!(template.kind, TemplateKind::Enum(of, _) if of == id);
            let takers = model.types.iter().filter(|ty| ty.templates.iter().any(takes));
            vec![
                ("attributes", attributes(&model[id].decl.attributes)),
                ("entries", texts(model[id].entries.iter().map(|entry| &entry.name))),
                ("types", texts(takers.map(|ty| &ty.name))),
            ]
        }
        Target::Entry(id, index) => {
            let name = &*model[id].entries[index as usize].name;
            let written = model[id].decl.entries.iter().filter(|entry| entry.name.text() == name);
            written.map(|entry| ("attributes", attributes(&entry.attributes))).collect()
        }
        Target::TypeMatcher(id) => {
            vec![("options", texts(model[id].types.iter().map(|&id| &model[id].name)))]
        }
        Target::EnumMatcher(id) => {
            let of = &model[model[id].enum_id];
            let options = model[id].options.iter().map(|&index| &of.entries[index as usize].name);
            vec![("enum", texts([&of.name])), ("options", texts(options))]
        }
        Target::Template(_) | Target::Number(_) => Vec::new(),
    };
    let matchers = holders.iter().filter(|(holder, _)| !matches!(holder, Target::Enum(_)));
    facts.push(("matchers", texts(matchers.map(|(_, name)| name))));
    facts
}

fn uses<'a>(
    language: &'a Language,
    target: Target,
    holders: &IndexMap<Target, &'a str>,
) -> Vec<Use<'a>> {
    let found = language.model.overloads.iter().filter_map(|overload| {
        let named = named_in(overload);
        let through = match named.contains(&target) {
            true => None,
            false => Some(*named.iter().find_map(|target| holders.get(target))?),
        };
        Some(Use { language: &language.name, overload, through })
    });
    found.collect()
}

fn named_in(overload: &Overload) -> Vec<Target> {
    let enums = overload.templates.iter().filter_map(|template| match template.kind {
        TemplateKind::Enum(id, matcher) => {
            Some(matcher.map_or(Target::Enum(id), Target::EnumMatcher))
        }
        _ => None,
    });
    overload.types().map(|ty| ty.target).chain(enums).collect()
}

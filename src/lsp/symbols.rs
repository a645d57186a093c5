//! What has a name in a model, which of it the cursor is on, and where else it is named.

use super::session::{Reading, Session};
use crate::base::{HashSet, Span};
use crate::def::syntax::ast;
use crate::def::{Entry, Enum, EnumMatcher, Group, Model, OverloadId, Type, TypeMatcher};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum Symbol<'a> {
    Enum(&'a Enum),
    Entry(&'a Enum, &'a Entry),
    Type(&'a Type),
    TypeMatcher(&'a TypeMatcher),
    EnumMatcher(&'a EnumMatcher),
    Overload(OverloadId, &'a ast::Intrinsic),
    /// With its name.
    Parameter(&'a ast::Parameter, &'a Span),
    Template(&'a ast::Template),
}

impl<'a> Symbol<'a> {
    pub fn name(self) -> &'a Span {
        match self {
            Self::Enum(it) => &it.decl.name,
            Self::Entry(_, it) => &it.span,
            Self::Type(it) => &it.decl.name,
            Self::TypeMatcher(TypeMatcher { decl, .. })
            | Self::EnumMatcher(EnumMatcher { decl, .. }) => &decl.name,
            Self::Overload(_, decl) => &decl.name,
            Self::Parameter(_, name) => name,
            Self::Template(it) => &it.name,
        }
    }

    /// The whole declaration; of a parameter of either kind, only the name.
    pub fn extent(self) -> &'a Span {
        match self {
            Self::Enum(it) => &it.decl.span,
            Self::Entry(owner, it) => {
                let entries = &owner.decl.entries;
                let start = it.span.range().start;
                &entries[entries.partition_point(|entry| entry.name.range().start < start)].span
            }
            Self::Type(it) => &it.decl.span,
            Self::TypeMatcher(TypeMatcher { decl, .. })
            | Self::EnumMatcher(EnumMatcher { decl, .. }) => &decl.span,
            Self::Overload(_, decl) => &decl.span,
            Self::Parameter(..) | Self::Template(_) => self.name(),
        }
    }

    pub fn is_local(self) -> bool {
        matches!(self, Self::Parameter(..) | Self::Template(_))
    }

    /// The symbols that are declared inside it.
    pub fn children(self) -> Vec<Self> {
        match self {
            Self::Enum(it) => it.entries.iter().map(|entry| Self::Entry(it, entry)).collect(),
            Self::Type(it) => it.decl.templates.iter().map(Self::Template).collect(),
            Self::Overload(_, decl) => {
                let parameters = decl.parameters.iter();
                let named =
                    parameters.filter_map(|it| Some(Self::Parameter(it, it.name.as_ref()?)));
                decl.explicit
                    .iter()
                    .chain(&decl.implicit)
                    .map(Self::Template)
                    .chain(named)
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The enums, types and matchers: all that a signature can name.
pub fn globals(model: &Model) -> impl Iterator<Item = Symbol<'_>> {
    (model.enums.iter().map(Symbol::Enum))
        .chain(model.types.iter().map(Symbol::Type))
        .chain(model.type_matchers.iter().map(Symbol::TypeMatcher))
        .chain(model.enum_matchers.iter().map(Symbol::EnumMatcher))
}

pub fn global<'a>(model: &'a Model, name: &str) -> Option<Symbol<'a>> {
    globals(model).find(|symbol| symbol.name().text() == name)
}

/// The globals and the overloads.
pub fn declared(model: &Model) -> impl Iterator<Item = Symbol<'_>> {
    let overloads = (0..).zip(&model.overloads);
    globals(model).chain(overloads.map(|(id, it)| Symbol::Overload(OverloadId(id), &it.decl)))
}

fn is_same(one: &Span, other: &Span) -> bool {
    Arc::ptr_eq(one.source(), other.source()) && one.range() == other.range()
}

/// The symbol that is declared with the name at `name`.
pub fn symbol<'a>(model: &'a Model, name: &Span) -> Option<Symbol<'a>> {
    let around = declared(model).filter(|it| {
        Arc::ptr_eq(it.extent().source(), name.source())
            && it.extent().range().contains(&name.range().start)
    });
    around.flat_map(|it| it.children().into_iter().chain([it])).find(|it| is_same(it.name(), name))
}

/// Many places, among which to look for one in a declaration.
pub struct Places<'a>(BTreeSet<(&'a str, usize)>);

impl<'a> Places<'a> {
    pub fn new(spans: impl Iterator<Item = &'a Span>) -> Self {
        Self(spans.map(|span| (&*span.source().path, span.range().start)).collect())
    }

    pub fn any_in(&self, declaration: &'a Span) -> bool {
        let (path, bytes) = (&*declaration.source().path, declaration.range());
        self.0.range((path, bytes.start)..(path, bytes.end)).next().is_some()
    }
}

/// A name in the text, and the name in the declaration that it stands for.
pub struct Mention {
    pub at: Span,
    pub declared_at: Span,
}

impl<'a> Reading<'a> {
    /// Whether a cursor at `byte` of this file touches `span`.
    pub fn touches(&self, span: &Span, byte: usize) -> bool {
        Arc::ptr_eq(span.source(), self.source)
            && (span.range().start..=span.range().end).contains(&byte)
    }

    pub fn mention(&self, byte: usize) -> Option<Mention> {
        let mention = |at: &Span, declared_at: &Span| {
            Some(Mention { at: at.clone(), declared_at: declared_at.clone() })
        };
        if let Some(found) = self.model.uses.iter().find(|it| self.touches(&it.at, byte)) {
            return mention(&found.at, &found.declared_at);
        }
        let around = declared(self.model).filter(|it| self.touches(it.extent(), byte));
        let mut inside = around.flat_map(|it| it.children().into_iter().chain([it]));
        if let Some(found) = inside.find(|it| self.touches(it.name(), byte)) {
            return mention(found.name(), found.name());
        }
        // A half-typed declaration has no uses, but its words still mean something.
        self.model.left_out.iter().find(|span| self.touches(span, byte))?;
        let word = self.word_at(byte);
        mention(&word, global(self.model, word.text())?.name())
    }

    /// The letters around `byte`, if any.
    pub fn word_at(&self, byte: usize) -> Span {
        let (before, after) = self.source.text.split_at(byte);
        let end = self.source.text.len() - after.trim_start_matches(is_letter).len();
        self.source.span(before.trim_end_matches(is_letter).len()..end)
    }
}

pub fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// All that names one symbol.
pub struct Occurrences<'a> {
    /// In order, each with its file unless that is built in.
    pub places: Vec<(Option<PathBuf>, Span)>,
    /// Of every language that has the symbol.
    pub models: Vec<&'a Model>,
}

/// The occurrences of what is declared at `name`, in every language that shares its file.
pub fn occurrences<'a>(session: &'a Session, start: Reading<'a>, name: &Span) -> Occurrences<'a> {
    let (mut places, mut models) = (BTreeMap::new(), Vec::<&Model>::new());
    let mut pending = vec![(start, name.clone())];
    while let Some((Reading { model, unit, .. }, name)) = pending.pop() {
        if models.iter().any(|&visited| std::ptr::eq(visited, model)) {
            continue;
        }
        models.push(model);
        let declarations = namesakes(model, &name);
        let mut files = HashSet::default();
        for declared in declarations.iter().filter(|it| files.insert(&it.source().path)) {
            let sharing =
                unit.home.path_of(declared).into_iter().flat_map(|it| session.readings(it));
            pending.extend(sharing.map(|other| (other, other.source.span(declared.range()))));
        }
        let uses = model.uses.iter().filter(|it| is_same(&it.declared_at, &declarations[0]));
        let spans = declarations.iter().chain(uses.map(|it| &it.at));
        places.extend(spans.map(|it| ((unit.home.path_of(it), it.range().start), it.clone())));
    }
    let places = places.into_iter().map(|((path, _), span)| (path, span));
    Occurrences { places: places.collect(), models }
}

/// The declarations that must keep one name: the overloads of a function or an operator, or a
/// type with its constructors and conversions. One that can have uses comes first.
fn namesakes(model: &Model, name: &Span) -> Vec<Span> {
    let group = match symbol(model, name) {
        Some(Symbol::Overload(id, _)) => model[model[id].intrinsic].group,
        Some(Symbol::Type(_)) => Group::ConstructorsAndConverters,
        _ => return vec![name.clone()],
    };
    let types = model.types.iter().filter(|_| group == Group::ConstructorsAndConverters);
    let overloads = model.group(group).flat_map(|it| &it.overloads).map(|&id| &model[id].decl.name);
    let names = types.map(|it| &it.decl.name).chain(overloads);
    names.filter(|it| it.text() == name.text()).cloned().collect()
}

//! The resolved declarations of one language. Entities sit in vectors and refer to each other by id.

use super::{OwnAttributes, Stages, Target, Ty, TypePool};
use crate::base::{HashMap, HashSet, Source, Span};
use crate::def::syntax::ast;
use std::ops::Index;
use std::sync::Arc;

pub type Name = Arc<str>;

#[derive(Default)]
pub struct Model {
    pub enums: Vec<Enum>,
    pub types: Vec<Type>,
    pub type_matchers: Vec<TypeMatcher>,
    pub enum_matchers: Vec<EnumMatcher>,
    /// In order of first declaration within each [`Group`].
    pub intrinsics: Vec<Intrinsic>,
    pub overloads: Vec<Overload>,
    /// The numbers that signatures spell out, in order of first use.
    pub literals: indexmap::IndexSet<i64>,
    /// The file and its imports.
    pub texts: Vec<ast::Text>,
    /// Each import that was found, with the path of its source.
    pub imports: Vec<(Span, String)>,
    /// An index into `texts`, by the address of a source.
    text_of: HashMap<usize, usize>,
    /// Every use of a name that resolved, even in a declaration that did not.
    pub uses: Vec<Use>,
    /// The declarations that did not parse or did not resolve.
    pub left_out: Vec<Span>,
    /// The words in them.
    doubted: HashSet<String>,
    /// The types of the declarations, and those made from them since.
    pub pool: TypePool,
}

macro_rules! ids {
    ($($id:ident => $field:ident: $entity:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl Index<$id> for Model {
            type Output = $entity;

            fn index(&self, id: $id) -> &$entity {
                &self.$field[id.0 as usize]
            }
        }
    )*};
}

ids! {
    EnumId => enums: Enum,
    TypeId => types: Type,
    TypeMatcherId => type_matchers: TypeMatcher,
    EnumMatcherId => enum_matchers: EnumMatcher,
    IntrinsicId => intrinsics: Intrinsic,
    OverloadId => overloads: Overload,
}

pub struct Enum {
    pub decl: ast::Enum,
    pub name: Name,
    /// The C++ namespace.
    pub namespace: Name,
    /// Sorted by name, as Tint numbers them.
    pub entries: Vec<Entry>,
    pub attributes: OwnAttributes,
}

pub struct Entry {
    pub name: Name,
    pub is_internal: bool,
    pub attributes: OwnAttributes,
    pub span: Span,
}

pub struct Type {
    pub decl: ast::Type,
    pub name: Name,
    pub templates: Vec<Template>,
    /// The parts of `@display`; empty without one.
    pub display: Vec<DisplayPart>,
    pub precedence: i64,
    pub attributes: OwnAttributes,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DisplayPart {
    Text(String),
    Template(String),
}

pub struct TypeMatcher {
    pub decl: ast::Matcher,
    pub name: Name,
    pub types: Vec<TypeId>,
}

pub struct EnumMatcher {
    pub decl: ast::Matcher,
    pub name: Name,
    pub enum_id: EnumId,
    /// Indices into the enum's entries, in the order written.
    pub options: Vec<u32>,
}

pub struct Template {
    pub name: Name,
    pub span: Span,
    pub kind: TemplateKind,
}

pub enum TemplateKind {
    /// With its constraint, if it has one.
    Type(Option<Ty>),
    Number,
    Enum(EnumId, Option<EnumMatcherId>),
}

/// The four lists of Tint's tables, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    Builtins,
    UnaryOperators,
    BinaryOperators,
    ConstructorsAndConverters,
}

impl Group {
    pub const ALL: [Self; 4] = [
        Self::Builtins,
        Self::UnaryOperators,
        Self::BinaryOperators,
        Self::ConstructorsAndConverters,
    ];
}

/// All the overloads of one name in one group.
pub struct Intrinsic {
    pub name: Name,
    pub group: Group,
    pub overloads: Vec<OverloadId>,
}

pub struct Overload {
    pub decl: ast::Intrinsic,
    pub intrinsic: IntrinsicId,
    /// The explicit ones, then the implicit ones. [`Target::Template`] indexes this list.
    pub templates: Vec<Template>,
    pub parameters: Vec<Parameter>,
    pub returns: Option<Ty>,
    pub stages: Stages,
    pub must_use: bool,
    pub is_member_function: bool,
    pub is_deprecated: bool,
    /// The function that evaluates it at compile time.
    pub const_eval: Option<Name>,
    pub attributes: OwnAttributes,
}

#[derive(Clone)]
pub struct Parameter {
    /// Empty if it has none.
    pub name: Name,
    pub ty: Ty,
    pub is_const: bool,
    pub test_value: f64,
    pub attributes: OwnAttributes,
}

/// A name, and the name in the declaration that it stands for.
pub struct Use {
    pub at: Span,
    pub declared_at: Span,
}

impl Model {
    pub(super) fn new(texts: Vec<ast::Text>) -> Self {
        let text_of = texts.iter().map(|text| address(&text.source)).zip(0..).collect();
        Self { texts, text_of, ..Self::default() }
    }

    pub(super) fn leave_out(&mut self, declaration: &Span) {
        self.doubted.extend(words(declaration.text()).map(str::to_owned));
        self.left_out.push(declaration.clone());
    }

    /// Whether a declaration that was left out mentions `name`, so that its absence proves nothing.
    pub fn is_in_doubt(&self, name: &str) -> bool {
        match words(name).next() {
            Some(_) => self.doubted.contains(name),
            None => self.left_out.iter().any(|declaration| declaration.text().contains(name)),
        }
    }

    /// The file in which `place` lies.
    pub fn text(&self, place: &Span) -> Option<&ast::Text> {
        self.text_of.get(&address(place.source())).map(|&index| &self.texts[index])
    }

    /// The doc comment above a declaration, without its `///`; empty if it has none.
    pub fn doc(&self, declaration: &Span) -> String {
        self.text(declaration).map(|text| text.doc(declaration)).unwrap_or_default()
    }

    /// The whole span of each enum, type, matcher and overload.
    pub fn declarations(&self) -> impl Iterator<Item = &Span> {
        (self.enums.iter().map(|each| &each.decl.span))
            .chain(self.types.iter().map(|each| &each.decl.span))
            .chain(self.type_matchers.iter().map(|each| &each.decl.span))
            .chain(self.enum_matchers.iter().map(|each| &each.decl.span))
            .chain(self.overloads.iter().map(|each| &each.decl.span))
    }

    pub fn group(&self, group: Group) -> impl Iterator<Item = &Intrinsic> {
        self.group_ids(group).map(|id| &self[id])
    }

    pub fn group_ids(&self, group: Group) -> impl Iterator<Item = IntrinsicId> {
        (0..self.intrinsics.len() as u32)
            .map(IntrinsicId)
            .filter(move |&id| self[id].group == group)
    }

    /// The most template parameters that any overload has.
    pub fn max_templates(&self) -> usize {
        self.overloads.iter().map(|overload| overload.templates.len()).max().unwrap_or(0)
    }

    /// Every parameter name, and the entries of the enum `further`, sorted.
    pub fn parameter_names(&self, further: Option<&str>) -> Vec<&Name> {
        let entries = self
            .enums
            .iter()
            .filter(|each| Some(&*each.name) == further)
            .flat_map(|each| &each.entries);
        let parameters = self.overloads.iter().flat_map(|overload| &overload.parameters);
        let names =
            entries.map(|entry| &entry.name).chain(parameters.map(|parameter| &parameter.name));
        let sorted: std::collections::BTreeSet<_> = names.filter(|name| !name.is_empty()).collect();
        sorted.into_iter().collect()
    }

    /// A use of a type that has no template parameters.
    pub fn plain_type(&self, id: TypeId) -> Ty {
        self.pool.get(&self[id].name, Target::Type(id), &[])
    }

    /// A use of an enum entry.
    pub fn entry(&self, id: EnumId, index: u32) -> Ty {
        self.pool.get(&self[id].entries[index as usize].name, Target::Entry(id, index), &[])
    }
}

fn address(source: &Arc<Source>) -> usize {
    Arc::as_ptr(source).addr()
}

/// The runs of letters, digits and `_` in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Enum {
    /// The index of the entry with this name.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.entries
            .binary_search_by(|entry| (*entry.name).cmp(name))
            .ok()
            .map(|index| index as u32)
    }
}

impl TypeMatcher {
    /// The order in which Tint tries the types.
    pub fn by_precedence(&self, model: &Model) -> Vec<TypeId> {
        let mut types = self.types.clone();
        types.sort_by_key(|&id| std::cmp::Reverse(model[id].precedence));
        types
    }
}

impl Template {
    pub fn constraint(&self) -> Option<&Ty> {
        match &self.kind {
            TemplateKind::Type(constraint) => constraint.as_ref(),
            _ => None,
        }
    }
}

impl Overload {
    pub fn name(&self) -> &str {
        self.decl.name.text()
    }

    pub fn explicit_templates(&self) -> &[Template] {
        &self.templates[..self.decl.explicit.len()]
    }

    pub fn implicit_templates(&self) -> &[Template] {
        &self.templates[self.decl.explicit.len()..]
    }

    /// For each template parameter, whether a call depends on it: it is explicit, or stands in the
    /// signature, or in the constraint of one that does.
    pub fn templates_in_use(&self) -> Vec<bool> {
        let mut used = vec![false; self.templates.len()];
        let signature = self.parameters.iter().map(|parameter| &parameter.ty).chain(&self.returns);
        let mut pending: Vec<usize> = signature.flat_map(Ty::templates).collect();
        pending.extend(0..self.decl.explicit.len());
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut used[index], true) {
                pending
                    .extend(self.templates[index].constraint().into_iter().flat_map(Ty::templates));
            }
        }
        used
    }
}

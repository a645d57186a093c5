//! The handles that templates hold, with their Go type names.

use crate::base::Span;
use crate::def::syntax::ast;
use crate::def::*;
use crate::derive::{Language, Permutation};
use crate::gotemplate::{self, symbols};
use std::hash::{Hash, Hasher};

pub type Value<'a> = gotemplate::Value<'a, Object<'a>>;

symbols! {
    /// The fields and methods of all objects.
    pub enum Member {
        AST, ASTParam, AllTemplates, Attributes, BinaryOperators, Builtins, CanBeUsedInStage, Clone,
        Column, Compute, ConstEvalFunction, ConstEvalFunctionOffset, ConstEvalFunctions,
        ConstructorsAndConverters, Contains, ContainsAll, ContainsAny, Decl, Desc, DisplayName, E,
        Entries, Entry, Enum, EnumMatchers, Enums, ExplicitTemplateArgs, ExplicitTemplateParams,
        ExplicitTemplates, Filepath, FindEntry, Fragment, GetName, Hash, ImplicitTemplateParams,
        ImplicitTemplates, Intrinsic, IsConst, IsDeprecated, IsInternal, IsValid, Kind, Line, List, Matcher,
        MatcherIndices, MatcherIndicesOffset, MaxTemplates, Member, MemberFunction, MustUse,
        NMatcherIndex, NMatchers, NS, Name, NameSet, NumExplicitTemplates, NumOverloads,
        NumParameters, NumTemplates, Numbers, One, Options, Overload, OverloadDescriptions,
        Overloads, OverloadsOffset, Owner, Parameters, ParametersOffset, Permute, Precedence,
        PrecedenceSortedTypes, PublicEntries, ReturnMatcherIndicesOffset, ReturnType, Rune, S, Sem,
        Source, TMatcherIndex, TMatchers, Table, Target, TemplateArgs, TemplateArguments,
        TemplateKind, TemplateParams, Templates, TemplatesOffset, TestValue, Type, TypeMatchers,
        Types, UnaryOperators, UniqueParameterNames, Usage, Values, Vertex,
    }
}

/// A reference that is equal only to itself.
pub struct Same<'a, T>(pub &'a T);

impl<T> Clone for Same<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Same<'_, T> {}

impl<T> PartialEq for Same<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Same<'_, T> {}

impl<T> Hash for Same<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

#[derive(Clone, Copy, Eq)]
pub struct Object<'a> {
    pub language: Same<'a, Language>,
    pub node: Node<'a>,
}

impl PartialEq for Object<'_> {
    /// The kinds that are compared most need no call.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let is_same = match (&self.node, &other.node) {
            (Node::Name(a, Scope::Concrete), Node::Name(b, Scope::Concrete)) => a == b,
            (Node::Permutation(a), Node::Permutation(b)) => a == b,
            (a, b) => a == b,
        };
        is_same && self.language == other.language
    }
}

impl Hash for Object<'_> {
    /// Most remembered outputs are found by a type.
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.node {
            Node::Name(ty, Scope::Concrete) => ty.hash(state),
            _ => self.node.hash(state),
        }
    }
}

/// Whose template parameters a type may mention.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Nobody's: the types of permutations, which are equal wherever they stand.
    Concrete,
    Overload(OverloadId),
    Type(TypeId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
// As for `Value`: a narrow tag makes every move an unaligned copy.
#[repr(u64)]
pub enum Node<'a> {
    /// What `LoadIntrinsics` returns.
    File,
    Sem,
    Enum(EnumId),
    Entry(EnumId, u32),
    NameSet(EnumId),
    /// The value in a set.
    Unit,
    Type(TypeId),
    TypeMatcher(TypeMatcherId),
    EnumMatcher(EnumMatcherId),
    Intrinsic(IntrinsicId),
    Overload(OverloadId),
    Permutation(Same<'a, Permutation>),
    /// The overload that a permutation embeds.
    Permuted(Same<'a, Permutation>),
    Parameter(OverloadId, u8),
    /// The same in all permutations that give it this type, so they share remembered outputs.
    BoundParameter(OverloadId, u8, &'a Ty),
    Template(Scope, u32),
    BoundTemplate(Same<'a, Permutation>, u8),
    /// A range of an overload's template parameters.
    Templates(OverloadId, u8, u8),
    BoundTemplates(Same<'a, Permutation>),
    Name(&'a Ty, Scope),
    Stages(&'a Stages),

    Table,
    TemplateRow(usize),
    ParameterRow(usize),
    OverloadRow(usize),
    IntrinsicRow(IntrinsicId),
    /// A pointer to an integer: true even when it is 0.
    Offset(usize),

    Decl(Decl<'a>),
}

/// Declarations as written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Decl<'a> {
    Enum(Same<'a, ast::Enum>),
    Entry(Same<'a, ast::Entry>),
    Type(Same<'a, ast::Type>),
    Matcher(Same<'a, ast::Matcher>),
    Options(Same<'a, ast::Matcher>),
    TypeOptions(Same<'a, ast::Matcher>),
    MemberOptions(Same<'a, ast::Matcher>),
    Member(Same<'a, ast::MatcherOption>),
    Intrinsic(Same<'a, ast::Intrinsic>),
    Parameters(Same<'a, ast::Intrinsic>),
    Parameter(Same<'a, ast::Parameter>),
    Template(Same<'a, ast::Template>),
    /// `None` is the empty name of an absent constraint.
    TypeName(Option<Same<'a, ast::TypeName>>),
    Arguments(Option<Same<'a, ast::TypeName>>),
    Attributes(Same<'a, Vec<ast::Attribute>>),
    Attribute(Same<'a, ast::Attribute>),
    Source(Same<'a, Span>),
    Start(Same<'a, Span>),
    End(Same<'a, Span>),
}

impl<'a> Object<'a> {
    pub fn new(language: &'a Language, node: Node<'a>) -> Self {
        Self { language: Same(language), node }
    }

    pub fn model(self) -> &'a Model {
        &self.language.0.model
    }

    /// Another object of the same language.
    #[inline(always)]
    pub fn at(self, node: Node<'a>) -> Value<'a> {
        Value::Object(Self { node, ..self })
    }

    pub fn list(
        self,
        type_name: &'static str,
        nodes: impl IntoIterator<Item = Node<'a>>,
    ) -> Value<'a> {
        Value::list(type_name, nodes.into_iter().map(|node| self.at(node)))
    }

    /// The elements, if this is a slice type with methods of its own.
    pub fn items(self) -> Option<Vec<Value<'a>>> {
        let nodes: Vec<Node> = match self.node {
            Node::Templates(id, from, to) => {
                (from..to).map(|index| Node::Template(Scope::Overload(id), index.into())).collect()
            }
            Node::BoundTemplates(permutation) => {
                let arguments = permutation.0.explicit_arguments(self.model()).iter().zip(0..);
                let shown = arguments.filter(|(ty, _)| !matches!(ty.target, Target::Number(_)));
                shown.map(|(_, index)| Node::BoundTemplate(permutation, index)).collect()
            }
            Node::Decl(decl) => decl.items()?.into_iter().map(Node::Decl).collect(),
            _ => return None,
        };
        Some(nodes.into_iter().map(|node| self.at(node)).collect())
    }

    pub fn template(self, scope: Scope, index: u32) -> (&'a Template, &'a ast::Template) {
        let (model, index) = (self.model(), index as usize);
        match scope {
            Scope::Type(id) => (&model[id].templates[index], &model[id].decl.templates[index]),
            Scope::Overload(id) => {
                let ast::Intrinsic { explicit, implicit, .. } = &model[id].decl;
                (
                    &model[id].templates[index],
                    explicit.get(index).unwrap_or_else(|| &implicit[index - explicit.len()]),
                )
            }
            Scope::Concrete => unreachable!("a permutation binds every template parameter"),
        }
    }

    pub fn type_name(self) -> &'static str {
        match self.node {
            Node::File => "*templates.intrinsicCache",
            Node::Sem => "*sem.Sem",
            Node::Enum(_) => "*sem.Enum",
            Node::Entry(..) => "*sem.EnumEntry",
            Node::NameSet(_) => "container.Set[string]",
            Node::Unit => "struct {}",
            Node::Type(_) => "*sem.Type",
            Node::TypeMatcher(_) => "*sem.TypeMatcher",
            Node::EnumMatcher(_) => "*sem.EnumMatcher",
            Node::Intrinsic(_) => "*sem.Intrinsic",
            Node::Overload(_) => "*sem.Overload",
            Node::Permutation(_) => "gen.Permutation",
            Node::Permuted(_) => "sem.Overload",
            Node::Parameter(..) | Node::BoundParameter(..) => "sem.Parameter",
            Node::Template(scope, index) => match self.template(scope, index).0.kind {
                TemplateKind::Type(_) => "*sem.TemplateTypeParam",
                TemplateKind::Number => "*sem.TemplateNumberParam",
                TemplateKind::Enum(..) => "*sem.TemplateEnumParam",
            },
            Node::BoundTemplate(permutation, index) => {
                match permutation.0.bindings[index as usize].target {
                    Target::Entry(..) => "*sem.TemplateEnumEntryParam",
                    _ => "*sem.TemplateTypeParam",
                }
            }
            Node::Templates(..) | Node::BoundTemplates(_) => "sem.IntrinsicTemplates",
            Node::Name(..) => "sem.FullyQualifiedName",
            Node::Stages(_) => "sem.StageUses",
            Node::Table => "*gen.IntrinsicTable",
            Node::TemplateRow(_) => "gen.Template",
            Node::ParameterRow(_) => "gen.Parameter",
            Node::OverloadRow(_) => "gen.Overload",
            Node::IntrinsicRow(_) => "gen.Intrinsic",
            Node::Offset(_) => "*int",
            Node::Decl(decl) => decl.type_name(),
        }
    }
}

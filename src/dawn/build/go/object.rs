//! The graph as Go templates hold it: handles, under the names of the Go tool's types.

use crate::dawn::graph::condition::{Clause, Condition, Literal, Parts};
use crate::dawn::graph::ids::{ExternalId, FileId, FolderId, KindId, TargetId};
use crate::gotemplate;
use std::sync::Arc;

pub type Value<'a> = gotemplate::Value<'a, Object<'a>>;
pub type Reply<'a> = gotemplate::Reply<'a, Object<'a>>;
pub type Args<'v, 'a> = gotemplate::Args<'v, 'a, Object<'a>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Object<'a> {
    Project,
    Index(Index),
    Folder(FolderId),
    Target(TargetId),
    Kind(KindId),
    File(FileId),
    /// A file, and a position among its includes.
    Include(FileId, usize),
    External(ExternalId),
    Dependencies(Dependent),
    /// The conditional groups of a target.
    Groups(TargetId),
    /// A target, and a position among its conditional groups.
    Group(TargetId, usize),
    Condition(Arc<Condition>),
    Clause(Arc<Clause>),
    Literal(Literal),
    Parts(Arc<Parts>),
    /// Sorted.
    Set(Arc<[&'a str]>),
    /// What a set holds under each of its keys.
    Unit,
}

/// One of the project's maps, from path or name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Index {
    Files,
    Folders,
    Targets,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dependent {
    File(FileId),
    Target(TargetId),
}

pub const FOLDER: &str = "*build.Directory";
pub const TARGET: &str = "*build.Target";
pub const FILE: &str = "*build.File";

impl Object<'_> {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Project => "*build.Project",
            Self::Index(_) => "container.Map",
            Self::Folder(_) => FOLDER,
            Self::Target(_) => TARGET,
            Self::Kind(_) => "build.TargetKind",
            Self::File(_) => FILE,
            Self::Include(..) => "build.Include",
            Self::External(_) => "build.ExternalDependency",
            Self::Dependencies(_) => "*build.Dependencies",
            Self::Groups(_) => "build.TargetConditionals",
            Self::Group(..) => "*build.TargetConditional",
            Self::Condition(_) => "cnf.Ands",
            Self::Clause(_) => "cnf.Ors",
            Self::Literal(_) => "cnf.Unary",
            Self::Parts(_) => "cnf.Decomposed",
            Self::Set(_) => "container.Set[string]",
            Self::Unit => "struct {}",
        }
    }
}

impl<'a> From<Object<'a>> for Value<'a> {
    fn from(object: Object<'a>) -> Self {
        Self::Object(object)
    }
}

impl From<&Condition> for Value<'_> {
    fn from(condition: &Condition) -> Self {
        Object::Condition(Arc::new(condition.clone())).into()
    }
}

impl From<&Clause> for Value<'_> {
    fn from(clause: &Clause) -> Self {
        Object::Clause(Arc::new(clause.clone())).into()
    }
}

impl From<&Literal> for Value<'_> {
    fn from(literal: &Literal) -> Self {
        Object::Literal(literal.clone()).into()
    }
}

pub fn folders<'a>(ids: impl IntoIterator<Item = FolderId>) -> Value<'a> {
    Value::list("[]*build.Directory", ids.into_iter().map(Object::Folder))
}

pub fn targets<'a>(ids: impl IntoIterator<Item = TargetId>) -> Value<'a> {
    Value::list("[]*build.Target", ids.into_iter().map(Object::Target))
}

pub fn files<'a>(ids: impl IntoIterator<Item = FileId>) -> Value<'a> {
    Value::list("[]*build.File", ids.into_iter().map(Object::File))
}

pub fn externals<'a>(ids: impl IntoIterator<Item = ExternalId>) -> Value<'a> {
    Value::list("[]build.ExternalDependency", ids.into_iter().map(Object::External))
}

/// `sorted` has no repeats.
pub fn set<'a>(sorted: impl IntoIterator<Item = &'a str>) -> Value<'a> {
    Object::Set(sorted.into_iter().collect()).into()
}

pub fn or_nil<'a>(object: Option<Object<'a>>, type_name: &'static str) -> Value<'a> {
    object.map_or(Value::NilPointer(type_name), Value::Object)
}

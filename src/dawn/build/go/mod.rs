//! The graph as Dawn's Go tool shows it to BUILD templates. Only what changes the graph is left out.

mod calls;
mod fields;
mod object;

use crate::dawn::build_rules::BuildRules;
use crate::dawn::graph::Graph;
use crate::dawn::graph::condition::Operators;
use crate::dawn::graph::groups::Group;
use crate::dawn::graph::ids::{FileId, FolderId, Id, TargetId};
use crate::dawn::graph::link::Dependencies;
use crate::gotemplate::{Host, Shape, symbols};
pub use object::Object;
use object::{Args, Dependent, Index, Reply, Value};
use std::path::Path;

symbols! {
    pub enum Member {
        AbsPath, AllTemplatePaths, Ands, AssumeTrue, Clone, Condition, ConditionalExternal,
        Conditionals, Contains, ContainsAll, ContainsAny, ContainsExternal, DecomposedConditionals,
        Dependencies, Depth, Directories, Directory, External, ExternalDependencies, File, Files,
        Format, GeneratedFileSet, GeneratedFiles, GeneratedProtobufSources, GeneratedSourcePaths,
        HasDependencies, HasObjcSrcs, HasSourceFiles, Includes, Internal, InternalDependencies,
        Intersection, IsBench, IsBenchCmd, IsBenchOrBenchCmd, IsCmd, IsFuzz, IsFuzzCmd, IsGenerated,
        IsGeneratedProtobufSource, IsGeneratedSource, IsLib, IsNegative, IsProto, IsTest, IsTestCmd,
        IsTestOrTestCmd, Key, Keys, Kind, Line, List, Name, Negate, One, Ors, OutputName, Parent,
        Path, PositiveVarsOfNegative, Project, Root, SourceFileSet, SourceFiles, String,
        Subdirectories, SubdirectoryNames, Target, TargetName, TargetNames, Targets,
        TemplateFileSet, TemplateFiles, TransitiveDependencies, Unarys, UnconditionalExternal,
        UnconditionalExternalDependencies, UnconditionalInternal, UnconditionalInternalDependencies,
        UnconditionalSourceFiles, Values, Var,
    }
}

symbols! {
    pub enum Function {
        ConditionTargetLabel, ExternalDependencyTarget, HasCppSrcs, HasSupportedDeps, PlatformLabel,
        ShouldSkipAnds, ShouldSkipOrs, ShouldSkipUnary,
    }
}

#[derive(Clone, Copy)]
pub struct GraphHost<'a> {
    pub graph: &'a Graph,
    pub rules: &'a BuildRules,
    pub root: &'a Path,
}

impl<'a> GraphHost<'a> {
    fn needs(&self, dependent: Dependent) -> &'a Dependencies {
        match dependent {
            Dependent::File(id) => &self.graph.links.files[id],
            Dependent::Target(id) => &self.graph.links.targets[id],
        }
    }

    fn group(&self, target: TargetId, position: usize) -> &'a Group {
        &self.graph.groups[target].conditional[position]
    }

    fn size(&self, index: Index) -> usize {
        let layout = &self.graph.layout;
        match index {
            Index::Files => layout.files.len(),
            Index::Folders => layout.folders.len(),
            Index::Targets => layout.targets.len(),
        }
    }
}

impl<'a> Host<'a> for GraphHost<'a> {
    type Object = Object<'a>;
    type Member = Member;
    type Function = Function;

    fn field(&self, object: &Object<'a>, member: Member) -> Option<Value<'a>> {
        self.read(object, member)
    }

    fn method(&self, object: &Object<'a>, member: Member, args: Args<'_, 'a>) -> Reply<'a> {
        self.invoke(object, member, args)
    }

    fn call(&mut self, function: Function, args: Args<'_, 'a>) -> Reply<'a> {
        self.apply(function, args)
    }

    fn is_effect(_: Function) -> bool {
        false
    }

    fn type_name(&self, object: &Object<'a>) -> &'static str {
        object.type_name()
    }

    fn prints_itself(&self, object: &Object<'a>) -> bool {
        !matches!(object, Object::Kind(_) | Object::Index(_) | Object::Groups(_))
    }

    /// Where Go would print a struct full of addresses, this prints the name or the type.
    fn print(&self, object: &Object<'a>, out: &mut String) {
        let layout = &self.graph.layout;
        match object {
            Object::Condition(all) => out.push_str(&all.spell(Operators::C)),
            Object::Clause(any) => out.push_str(&any.spell(Operators::C)),
            Object::Literal(one) => out.push_str(&one.spell(Operators::C)),
            Object::Set(items) => out.extend(["[", &items.join(", "), "]"]),
            Object::Unit => out.push_str("{}"),
            Object::Folder(id) => out.push_str(&layout.folders[*id].path),
            Object::Target(id) => out.push_str(&layout.targets[*id].name),
            Object::File(id) => out.push_str(&layout.files[*id].path),
            Object::External(id) => out.push_str(&self.graph.externals[*id].name),
            _ => out.push_str(object.type_name()),
        }
    }

    fn shape<'s>(&'s self, object: &'s Object<'a>) -> Shape<'s> {
        match object {
            Object::Kind(id) => Shape::Text(self.rules.kind_name(*id)),
            Object::Groups(target) => Shape::List(self.graph.groups[*target].conditional.len()),
            Object::Condition(all) => Shape::List(all.0.len()),
            Object::Clause(any) => Shape::List(any.0.len()),
            Object::Set(items) => Shape::Map(items.len()),
            Object::Index(index) => Shape::Map(self.size(*index)),
            _ => Shape::Opaque,
        }
    }

    fn item(&self, object: &Object<'a>, position: usize) -> Value<'a> {
        match object {
            Object::Groups(target) => Object::Group(*target, position).into(),
            Object::Condition(all) => (&all.0[position]).into(),
            Object::Clause(any) => (&any.0[position]).into(),
            Object::Set(_) => Object::Unit.into(),
            Object::Index(Index::Files) => Object::File(Id::at(position)).into(),
            Object::Index(Index::Folders) => Object::Folder(Id::at(position)).into(),
            Object::Index(Index::Targets) => Object::Target(Id::at(position)).into(),
            _ => Value::Nil,
        }
    }

    fn key(&self, object: &Object<'a>, position: usize) -> Value<'a> {
        let layout = &self.graph.layout;
        match object {
            Object::Set(items) => items[position].into(),
            Object::Index(Index::Files) => (&layout.files[FileId::at(position)].path).into(),
            Object::Index(Index::Folders) => (&layout.folders[FolderId::at(position)].path).into(),
            Object::Index(Index::Targets) => (&layout.targets[TargetId::at(position)].name).into(),
            _ => Value::Nil,
        }
    }
}

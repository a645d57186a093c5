//! The fields of each object, and its methods that take no arguments.

use super::GraphHost;
use super::Member::{self, *};
use super::object::{self, Dependent, Index, Object, Value};
use crate::base::paths;
use crate::dawn::graph::condition::{self, Clause, Literal, Operators, Parts};
use crate::dawn::graph::groups::Group;
use crate::dawn::graph::ids::{ExternalId, FileId, FolderId, Id, TargetId};
use crate::dawn::graph::layout::Role;
use crate::dawn::graph::link;
use crate::gotemplate::Host;
use std::sync::Arc;

impl<'a> GraphHost<'a> {
    pub(super) fn read(&self, object: &Object<'a>, member: Member) -> Option<Value<'a>> {
        match object {
            Object::Project => self.project(member),
            Object::Index(index) => self.index(*index, member),
            Object::Folder(id) => self.folder(*id, member),
            Object::Target(id) => self.target(*id, member),
            Object::Kind(id) => kind(self.rules.kind_name(*id), member),
            Object::File(id) => self.file(*id, member),
            Object::Include(file, position) => self.include(*file, *position, member),
            Object::External(id) => self.external(*id, member),
            Object::Dependencies(dependent) => self.dependencies(self.needs(*dependent), member),
            Object::Groups(target) => groups(&self.graph.groups[*target].conditional, member),
            Object::Group(target, position) => group(self.group(*target, *position), member),
            Object::Condition(all) => condition(all, member),
            Object::Clause(any) => clause(any, member),
            Object::Literal(one) => literal(one, member),
            Object::Parts(all) => parts(all, member),
            Object::Set(items) => set(items, member),
            Object::Unit => None,
        }
    }

    fn project(&self, member: Member) -> Option<Value<'a>> {
        Some(match member {
            Root => self.absolute(""),
            Files => Object::Index(Index::Files).into(),
            Directories => Object::Index(Index::Folders).into(),
            Targets => Object::Index(Index::Targets).into(),
            AllTemplatePaths => object::set(self.graph.layout.templates.iter().map(AsRef::as_ref)),
            _ => return None,
        })
    }

    fn index(&self, index: Index, member: Member) -> Option<Value<'a>> {
        let all = 0..self.size(index);
        Some(match (member, index) {
            (Keys, _) => Value::list("[]string", all.map(|at| self.key(&Object::Index(index), at))),
            (Values, Index::Files) => object::files(all.map(Id::at)),
            (Values, Index::Folders) => object::folders(all.map(Id::at)),
            (Values, Index::Targets) => object::targets(all.map(Id::at)),
            _ => return None,
        })
    }

    fn folder(&self, id: FolderId, member: Member) -> Option<Value<'a>> {
        let layout = &self.graph.layout;
        let folder = &layout.folders[id];
        Some(match member {
            Project => Object::Project.into(),
            Parent => object::or_nil(folder.parent.map(Object::Folder), object::FOLDER),
            Name => folder.name().into(),
            Path => (&folder.path).into(),
            AbsPath => self.absolute(&folder.path),
            Depth => folder.depth().into(),
            Condition => (&self.graph.configuration.folder_conditions[id]).into(),
            Subdirectories => object::folders(folder.subfolders.iter().copied()),
            SubdirectoryNames => {
                object::set(folder.subfolders.iter().map(|&id| layout.folders[id].name()))
            }
            Targets => object::targets(folder.targets.iter().copied()),
            TargetNames => object::set(folder.targets.iter().map(|&id| &*layout.targets[id].name)),
            HasObjcSrcs => folder.targets.iter().any(|&id| layout.has_objective_c(id)).into(),
            DecomposedConditionals => {
                Object::Parts(Arc::new(self.graph.condition_parts(id))).into()
            }
            _ => return None,
        })
    }

    fn target(&self, id: TargetId, member: Member) -> Option<Value<'a>> {
        let layout = &self.graph.layout;
        let target = &layout.targets[id];
        let options = &self.graph.configuration.targets[id];
        let always = &self.graph.groups[id].always;
        let files = |role| object::files(layout.files_of(id, role));
        let paths = |role| object::set(layout.files_of(id, role).map(|id| &*layout.files[id].path));
        Some(match member {
            Name => (&target.name).into(),
            Kind => Object::Kind(target.kind).into(),
            Directory => Object::Folder(target.folder).into(),
            OutputName => (&options.output_name).into(),
            Condition => (&options.condition).into(),
            SourceFiles => files(Role::Source),
            SourceFileSet => paths(Role::Source),
            TemplateFiles => files(Role::Template),
            TemplateFileSet => paths(Role::Template),
            GeneratedFiles => files(Role::Derived),
            GeneratedProtobufSources | GeneratedFileSet => paths(Role::Derived),
            GeneratedSourcePaths => object::set(target.generated.iter().map(AsRef::as_ref)),
            HasObjcSrcs => layout.has_objective_c(id).into(),
            Dependencies => Object::Dependencies(Dependent::Target(id)).into(),
            Conditionals => Object::Groups(id).into(),
            UnconditionalSourceFiles => group(always, SourceFiles)?,
            UnconditionalInternalDependencies => group(always, InternalDependencies)?,
            UnconditionalExternalDependencies => group(always, ExternalDependencies)?,
            _ => return None,
        })
    }

    fn file(&self, id: FileId, member: Member) -> Option<Value<'a>> {
        let file = &self.graph.layout.files[id];
        Some(match member {
            Name => file.name().into(),
            Path => (&file.path).into(),
            AbsPath => self.absolute(&file.path),
            Directory => Object::Folder(self.graph.layout.targets[file.target].folder).into(),
            Target => Object::Target(file.target).into(),
            Condition => (&file.scan.condition).into(),
            IsGeneratedProtobufSource | IsGenerated => (file.role == Role::Derived).into(),
            Includes => Value::list(
                "[]build.Include",
                (0..file.scan.includes.len()).map(|at| Object::Include(id, at)),
            ),
            TransitiveDependencies => Object::Dependencies(Dependent::File(id)).into(),
            _ => return None,
        })
    }

    fn include(&self, file: FileId, position: usize, member: Member) -> Option<Value<'a>> {
        let scan = &self.graph.layout.files[file].scan;
        let include = &scan.includes[position];
        Some(match member {
            Path => (&*include.path).into(),
            Line => include.line.into(),
            Condition => (&scan.guard_of(include)).into(),
            _ => return None,
        })
    }

    fn external(&self, id: ExternalId, member: Member) -> Option<Value<'a>> {
        let external = &self.graph.externals[id];
        Some(match member {
            Name => (&external.name).into(),
            Condition => (&external.condition).into(),
            _ => return None,
        })
    }

    fn dependencies(&self, needs: &link::Dependencies, member: Member) -> Option<Value<'a>> {
        let (internal, external) = (needs.internal.iter().copied(), needs.external.iter().copied());
        let target_is_plain =
            |&id: &TargetId| self.graph.configuration.targets[id].condition.is_always();
        let library_is_plain = |&id: &ExternalId| self.graph.externals[id].condition.is_always();
        Some(match member {
            Internal => object::targets(internal),
            UnconditionalInternal => object::targets(internal.filter(target_is_plain)),
            External => object::externals(external),
            UnconditionalExternal => object::externals(external.filter(library_is_plain)),
            ConditionalExternal => object::externals(external.filter(|id| !library_is_plain(id))),
            _ => return None,
        })
    }

    fn absolute(&self, path: &str) -> Value<'a> {
        paths::to_slash(&self.root.join(self.rules.in_sources(path))).into()
    }
}

fn kind<'a>(name: &str, member: Member) -> Option<Value<'a>> {
    let names: &[&str] = match member {
        IsLib => &["lib"],
        IsProto => &["proto"],
        IsCmd => &["cmd"],
        IsTest => &["test"],
        IsTestCmd => &["test_cmd"],
        IsTestOrTestCmd => &["test", "test_cmd"],
        IsBench => &["bench"],
        IsBenchCmd => &["bench_cmd"],
        IsBenchOrBenchCmd => &["bench", "bench_cmd"],
        IsFuzz => &["fuzz"],
        IsFuzzCmd => &["fuzz_cmd"],
        _ => return None,
    };
    Some(names.contains(&name).into())
}

fn groups<'a>(all: &[Group], member: Member) -> Option<Value<'a>> {
    Some(match member {
        HasSourceFiles => all.iter().any(|group| !group.files.is_empty()).into(),
        HasDependencies => all.iter().any(|group| !group.dependencies.is_empty()).into(),
        _ => return None,
    })
}

fn group<'a>(group: &Group, member: Member) -> Option<Value<'a>> {
    Some(match member {
        Condition => (&group.condition).into(),
        SourceFiles => object::files(group.files.iter().copied()),
        InternalDependencies => object::targets(group.dependencies.internal.iter().copied()),
        ExternalDependencies => object::externals(group.dependencies.external.iter().copied()),
        _ => return None,
    })
}

fn condition<'a>(all: &condition::Condition, member: Member) -> Option<Value<'a>> {
    Some(match member {
        String => all.spell(Operators::C).into(),
        Key => all.key().into(),
        IsNegative => all.is_negative().into(),
        PositiveVarsOfNegative => Value::list(
            "[]string",
            all.negated_variables().iter().map(|name| Value::copy_text(name)),
        ),
        _ => return None,
    })
}

fn clause<'a>(any: &Clause, member: Member) -> Option<Value<'a>> {
    Some(match member {
        String => any.spell(Operators::C).into(),
        Key => any.key().into(),
        _ => return None,
    })
}

fn literal<'a>(one: &Literal, member: Member) -> Option<Value<'a>> {
    Some(match member {
        String => one.spell(Operators::C).into(),
        Key => one.key().into(),
        Var => Value::copy_text(&one.variable),
        Negate => one.negated.into(),
        _ => return None,
    })
}

fn parts<'a>(parts: &Parts, member: Member) -> Option<Value<'a>> {
    Some(match member {
        Ands => Value::list("[]cnf.Ands", &parts.conjunctions),
        Ors => Value::list("[]cnf.Ors", &parts.disjunctions),
        Unarys => Value::list("[]cnf.Unary", &parts.literals),
        _ => return None,
    })
}

fn set<'a>(items: &[&'a str], member: Member) -> Option<Value<'a>> {
    Some(match member {
        List => Value::list("[]string", items.iter().copied()),
        Clone => object::set(items.iter().copied()),
        One => items.first().copied().unwrap_or_default().into(),
        _ => return None,
    })
}

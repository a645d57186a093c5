//! Methods that take arguments, and the functions that only BUILD templates have.

use super::object::{self, Args, Object, Reply, Value};
use super::{Function, GraphHost, Member};
use crate::dawn::build::bazel;
use crate::dawn::graph::condition::{Condition, Operators};
use crate::dawn::graph::groups::Group;
use crate::dawn::graph::ids::{FolderId, Id, KindId};
use crate::dawn::graph::layout::{self};
use crate::gotemplate::{Fault, Host};

/// The argument at a position, which must be one variant of [`Object`].
macro_rules! argument {
    ($args:expr, $position:expr, $wanted:expr, $variant:pat => $value:expr) => {
        $args.object(
            $position,
            $wanted,
            |object| if let $variant = object { Some($value) } else { None },
        )
    };
}

impl<'a> GraphHost<'a> {
    pub(super) fn invoke(
        &self,
        object: &Object<'a>,
        member: Member,
        args: Args<'_, 'a>,
    ) -> Reply<'a> {
        let layout = &self.graph.layout;
        let text = || args.exactly(1)?.text(0);
        Ok(match (object, member) {
            (Object::Project, Member::File) => {
                object::or_nil(layout.file_at(text()?).map(Object::File), object::FILE)
            }
            (Object::Project, Member::Directory) => {
                let folder = layout.folder_at(text()?.trim_end_matches('/'));
                object::or_nil(folder.map(Object::Folder), object::FOLDER)
            }
            (Object::Project, Member::Target) => {
                let (folder, kind) = self.folder_and_kind(args)?;
                object::or_nil(layout.target_in(folder, kind).map(Object::Target), object::TARGET)
            }
            (Object::Project, Member::TargetName) => {
                let (folder, kind) = self.folder_and_kind(args)?;
                layout::target_name((&layout.folders[folder].path, kind), self.rules).into()
            }
            (Object::Target(id), Member::IsGeneratedSource) => {
                layout.targets[*id].generated.contains(text()?).into()
            }
            (Object::Dependencies(dependent), Member::ContainsExternal) => {
                let name = text()?;
                self.needs(*dependent)
                    .external
                    .iter()
                    .any(|&id| self.graph.externals[id].name == name)
                    .into()
            }
            (Object::Index(index), Member::Contains) => {
                let key = Value::copy_text(text()?);
                (0..self.size(*index)).any(|at| self.key(object, at) == key).into()
            }
            (Object::Set(items), _) => set_method(items, member, args)?,
            (Object::Condition(all), Member::AssumeTrue) => {
                (&all.assuming(condition(args)?)).into()
            }
            (Object::Condition(all), Member::Format) => {
                let (and, or, not) = (args.exactly(3)?.text(0)?, args.text(1)?, args.text(2)?);
                all.spell(Operators { and, or, not }).into()
            }
            (Object::Clause(any), Member::Format) => {
                let (or, not) = (args.exactly(2)?.text(0)?, args.text(1)?);
                any.spell(Operators { or, not, ..Operators::C }).into()
            }
            (Object::Literal(one), Member::Format) => {
                one.spell(Operators { not: text()?, ..Operators::C }).into()
            }
            _ => return Err(Fault::NoSuchMember),
        })
    }

    pub(super) fn apply(&self, function: Function, args: Args<'_, 'a>) -> Reply<'a> {
        let labels = &self.rules.bazel;
        Ok(match function {
            Function::ConditionTargetLabel => {
                bazel::condition_label(labels, args.exactly(2)?.text(0)?, args.bool(1)?).into()
            }
            Function::PlatformLabel => {
                labels.platforms.get(args.exactly(1)?.text(0)?).map_or("", String::as_str).into()
            }
            Function::ExternalDependencyTarget => {
                let id = argument!(args.exactly(1)?, 0, "an external dependency", Object::External(id) => *id)?;
                bazel::external_entries(labels, &self.graph.externals[id].name)?.into()
            }
            Function::HasCppSrcs => {
                let files = &self.group_argument(args)?.files;
                files.iter().any(|&id| !self.graph.layout.files[id].is_objective_c()).into()
            }
            Function::HasSupportedDeps => {
                bazel::has_dependencies(labels, self.graph, self.group_argument(args)?).into()
            }
            Function::ShouldSkipAnds => {
                bazel::only_excludes_platforms(labels, condition(args)?.literals()).into()
            }
            Function::ShouldSkipOrs => {
                let literals =
                    argument!(args.exactly(1)?, 0, "a clause", Object::Clause(any) => &any.0)?;
                bazel::only_excludes_platforms(labels, literals).into()
            }
            Function::ShouldSkipUnary => {
                let literal =
                    argument!(args.exactly(1)?, 0, "a literal", Object::Literal(one) => one)?;
                bazel::is_platform(labels, literal).into()
            }
        })
    }

    fn folder_and_kind(&self, args: Args<'_, 'a>) -> Result<(FolderId, KindId), Fault> {
        let folder = argument!(args.exactly(2)?, 0, "a directory", Object::Folder(id) => *id)?;
        if let Some(Object::Kind(kind)) = args.value(1)?.as_object() {
            return Ok((folder, *kind));
        }
        let name = args.text(1)?;
        let kind = self.rules.kinds.get_index_of(name).ok_or_else(|| {
            let known: Vec<&str> = self.rules.kinds.keys().map(String::as_str).collect();
            format!("`{name}` is not a kind of target; the kinds are {}", known.join(", "))
        })?;
        Ok((folder, KindId::at(kind)))
    }

    fn group_argument(&self, args: Args<'_, 'a>) -> Result<&'a Group, Fault> {
        argument!(args.exactly(1)?, 0, "one of a target's conditionals", Object::Group(target, at) => self.group(*target, *at))
    }
}

fn condition<'v>(args: Args<'v, '_>) -> Result<&'v Condition, Fault> {
    argument!(args.exactly(1)?, 0, "a condition", Object::Condition(all) => &**all)
}

fn set_method<'a>(items: &[&'a str], member: Member, args: Args<'_, 'a>) -> Reply<'a> {
    let has = |item: &&str| items.binary_search(item).is_ok();
    let other = || argument!(args.exactly(1)?, 0, "a set", Object::Set(other) => other.iter());
    Ok(match member {
        Member::Contains => has(&args.exactly(1)?.text(0)?).into(),
        Member::ContainsAll => other()?.all(has).into(),
        Member::ContainsAny => other()?.any(has).into(),
        Member::Intersection => object::set(other()?.copied().filter(has)),
        _ => return Err(Fault::NoSuchMember),
    })
}

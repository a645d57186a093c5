//! The functions, and the methods with arguments, that templates of sources and tests may call.

use super::ModelHost;
use super::object::{Member, Node, Object, Same, Value};
use crate::def::{DisplayPart, EnumId, Model, Ty};
use crate::gotemplate::{self, Fault, Shape, symbols};
use crate::rules::{Call, Rules};

type Args<'v, 'a> = gotemplate::Args<'v, 'a, Object<'a>>;
type Reply<'a> = gotemplate::Reply<'a, Object<'a>>;

symbols! {
    pub enum Function {
        DeepestElementType, ElementType, IsAbstract, IsDeclarable, IsEnumEntry, IsEnumMatcher, IsFQN,
        IsFirstIn, IsHostShareable, IsInt, IsLastIn, IsTemplateEnumParam, IsTemplateNumberParam,
        IsTemplateTypeParam, IsType, LoadIntrinsics, OverloadNeedsDesktopGLSL,
        OverloadUsesReadWriteStorageTexture, OverloadUsesType, Scramble, SetCommentPrefix,
        SplitDisplayName, WriteFile,
    }
}

/// The classes that a type belongs to.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    is_abstract: bool,
    is_declarable: bool,
    is_host_shareable: bool,
}

impl Facts {
    #[cold]
    fn of(ty: &Ty, rules: &Rules) -> Self {
        Self {
            is_abstract: rules.is("abstract", ty),
            is_declarable: rules.is("declarable", ty),
            is_host_shareable: rules.is("host_shareable", ty),
        }
    }
}

impl<'a> ModelHost<'a> {
    pub(super) fn call_function(&mut self, function: Function, args: Args<'_, 'a>) -> Reply<'a> {
        use Function::*;
        let takes_two =
            matches!(function, IsFirstIn | IsLastIn | OverloadUsesType | Scramble | WriteFile);
        let args = args.exactly(if takes_two { 2 } else { 1 })?;
        let has_type = |name| Ok((args.value(0)?.type_name(self) == name).into());
        match function {
            IsEnumEntry => has_type("*sem.EnumEntry"),
            IsEnumMatcher => has_type("*sem.EnumMatcher"),
            IsFQN => has_type("sem.FullyQualifiedName"),
            IsInt => has_type("int"),
            IsTemplateEnumParam => has_type("*sem.TemplateEnumParam"),
            IsTemplateNumberParam => has_type("*sem.TemplateNumberParam"),
            IsTemplateTypeParam => has_type("*sem.TemplateTypeParam"),
            IsType => has_type("*sem.Type"),

            IsAbstract | IsDeclarable | IsHostShareable | ElementType | DeepestElementType => {
                args.object(0, "a type", |object| self.about_type(function, object, |it| it))
            }

            OverloadNeedsDesktopGLSL => has_tag("desktop_glsl", args),
            OverloadUsesReadWriteStorageTexture => has_tag("readable_storage_texture", args),
            OverloadUsesType => {
                let name = args.text(1)?;
                Ok(call(args)?.1.uses(&|ty: &Ty| *ty.name == *name).into())
            }

            IsFirstIn | IsLastIn => {
                let list = args.value(1)?;
                let Shape::List(length) = list.shape(self) else {
                    return Err(Fault::Argument { position: 1, wanted: "a list" });
                };
                if let Value::List(_) = args.value(0)? {
                    return Err(Fault::Argument { position: 0, wanted: "a value that compares" });
                }
                let position = if function == IsFirstIn { 0 } else { length.saturating_sub(1) };
                Ok((list.item(self, position).as_ref() == Some(args.value(0)?)).into())
            }
            SplitDisplayName => {
                let parts = DisplayPart::split(args.text(0)?)
                    .ok_or("the braces in the display name do not pair up")?;
                let pieces = parts.into_iter().map(|part| match part {
                    DisplayPart::Text(text) => format!("\"{text}\""),
                    DisplayPart::Template(name) => name,
                });
                Ok(Value::list("[]string", pieces))
            }

            LoadIntrinsics => match self.project.load_path(args.text(0)?) {
                Ok(language) => Ok(Value::Object(Object::new(language, Node::File))),
                // An error without a place, such as a missing file, is best shown at the call.
                Err(mut errors) if errors.0[0].place.is_none() => {
                    Err(errors.0.swap_remove(0).message.into())
                }
                Err(errors) => Err(errors.into()),
            },
            Scramble => {
                let (model, id) = name_set(args, 1)?;
                Ok(self
                    .scrambler
                    .scramble(args.text(0)?, |word| model[id].find(word).is_some())
                    .into())
            }
            SetCommentPrefix => silent(self.emitter.get_mut().set_comment_prefix(args.text(0)?)),
            WriteFile => {
                silent(self.emitter.get_mut().write(args.text(0)?, args.text(1)?.to_owned()))
            }
        }
    }

    /// What `take` makes of the result, if `object` is a type and `function` is about one.
    #[inline(always)]
    pub(super) fn about_type<T>(
        &mut self,
        function: Function,
        object: &Object<'a>,
        mut take: impl FnMut(Value<'a>) -> T,
    ) -> Option<T> {
        use Function::*;
        let (Node::Name(ty, scope), rules) = (object.node, &object.language.0.rules) else {
            return None;
        };
        let mut facts = || match self.facts.get(&(object.language, ty)) {
            Some(known) => *known,
            None => *self.facts.entry((object.language, ty)).or_insert(Facts::of(ty, rules)),
        };
        Some(match function {
            ElementType => take(object.name(rules.element(ty), scope)),
            DeepestElementType => take(object.name(rules.innermost(ty), scope)),
            IsAbstract => take(facts().is_abstract.into()),
            IsDeclarable => take(facts().is_declarable.into()),
            IsHostShareable => take(facts().is_host_shareable.into()),
            _ => return None,
        })
    }

    pub(super) fn call_method(
        &self,
        object: Object<'a>,
        member: Member,
        args: Args<'_, 'a>,
    ) -> Reply<'a> {
        let model = object.model();
        let name = || args.exactly(1)?.text(0);
        Ok(match (object.node, member) {
            (Node::File, Member::Permute) => return self.permute(args),
            (Node::Sem, Member::Enum) => {
                let name = name()?;
                let index = model.enums.iter().position(|each| *each.name == *name);
                index.map_or(Value::NilPointer("*sem.Enum"), |index| {
                    object.at(Node::Enum(EnumId(index as u32)))
                })
            }
            (Node::Enum(id), Member::FindEntry) => {
                model[id].find(name()?).map_or(Value::NilPointer("*sem.EnumEntry"), |index| {
                    object.at(Node::Entry(id, index))
                })
            }
            (Node::NameSet(id), Member::Contains) => model[id].find(name()?).is_some().into(),
            (Node::NameSet(id), Member::ContainsAll | Member::ContainsAny) => {
                let (other_model, other) = name_set(args.exactly(1)?, 0)?;
                let mut found = other_model[other]
                    .entries
                    .iter()
                    .map(|entry| model[id].find(&entry.name).is_some());
                if member == Member::ContainsAll {
                    found.all(|is_in| is_in)
                } else {
                    found.any(|is_in| is_in)
                }
                .into()
            }
            _ => return Err(Fault::NoSuchMember),
        })
    }

    pub fn permute(&self, args: Args<'_, 'a>) -> Reply<'a> {
        let (object, id) =
            args.exactly(1)?.object(0, "an overload", |object| match object.node {
                Node::Overload(id) => Some((object, id)),
                _ => None,
            })?;
        let permutations = object.language.0.permutations(id)?.pinned()?;
        self.emitter.borrow_mut().note(object.language.0, permutations);
        self.emitter.borrow().spare(object.language.0, id);
        Ok(object.list("[]gen.Permutation", permutations.iter().map(Same).map(Node::Permutation)))
    }
}

fn silent<'a>(done: Result<(), String>) -> Reply<'a> {
    Ok(done.map(|()| "")?.into())
}

fn name_set<'a>(args: Args<'_, 'a>, position: usize) -> Result<(&'a Model, EnumId), Fault> {
    args.object(position, "the NameSet of an enum", |object| match object.node {
        Node::NameSet(id) => Some((object.model(), id)),
        _ => None,
    })
}

fn call<'a>(args: Args<'_, 'a>) -> Result<(Object<'a>, Call<'a>), Fault> {
    args.object(0, "an overload", |&object| match object.node {
        Node::Overload(id) => Some((object, Call::declared(&object.model()[id]))),
        Node::Permutation(each) | Node::Permuted(each) => {
            Some((object, each.0.call(object.model())))
        }
        _ => None,
    })
}

fn has_tag<'a>(tag: &str, args: Args<'_, 'a>) -> Reply<'a> {
    let (object, call) = call(args)?;
    Ok(object.language.0.rules.tag_values(tag, call).next().is_some().into())
}

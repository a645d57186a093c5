//! Shows the model to Go templates under the names that Dawn's tool gives it. These are views only:
//! every decision about tables, permutations and types is made in `derive` and `rules`.

mod declarations;
mod functions;
mod object;
mod print;
mod semantics;
mod tables;

pub use functions::Function;
pub use object::{Member, Node, Object, Value};

use crate::base::HashMap;
use crate::def::Ty;
use crate::derive::Language;
use crate::derive::scramble::Scrambler;
use crate::gotemplate::{Args, Host, Reply, Shape};
use crate::project::Project;
use crate::render::emitter::Emitter;
use functions::Facts;
use object::Same;
use std::cell::RefCell;

/// One run of one template.
pub struct ModelHost<'a> {
    project: &'a Project,
    pub emitter: RefCell<Emitter>,
    scrambler: Scrambler,
    /// Tests ask the same few questions about a type many times.
    facts: HashMap<(Same<'a, Language>, &'a Ty), Facts>,
}

impl<'a> ModelHost<'a> {
    pub fn new(project: &'a Project, emitter: Emitter) -> Self {
        Self {
            project,
            emitter: emitter.into(),
            scrambler: Scrambler::default(),
            facts: HashMap::default(),
        }
    }
}

impl<'a> Host<'a> for ModelHost<'a> {
    type Object = Object<'a>;
    type Member = Member;
    type Function = Function;

    fn field(&self, object: &Object<'a>, member: Member) -> Option<Value<'a>> {
        object.field(member)
    }

    #[inline(always)]
    fn put_usual_field(&self, object: &Object<'a>, member: Member, to: &mut Value<'a>) -> bool {
        object
            .usual_field(
                member,
                #[inline(always)]
                |field| to.set(field),
            )
            .is_some()
    }

    fn method(
        &self,
        object: &Object<'a>,
        member: Member,
        args: Args<'_, 'a, Object<'a>>,
    ) -> Reply<'a, Object<'a>> {
        self.call_method(*object, member, args)
    }

    fn call(
        &mut self,
        function: Function,
        args: Args<'_, 'a, Object<'a>>,
    ) -> Reply<'a, Object<'a>> {
        self.call_function(function, args)
    }

    #[inline(never)]
    fn put_usual_result(
        &mut self,
        function: Function,
        argument: &Object<'a>,
        to: &mut Value<'a>,
    ) -> bool {
        self.about_type(
            function,
            argument,
            #[inline(always)]
            |result| to.set(result),
        )
        .is_some()
    }

    fn is_effect(function: Function) -> bool {
        matches!(function, Function::Scramble | Function::SetCommentPrefix | Function::WriteFile)
    }

    fn can_wait(function: Function) -> bool {
        function == Function::WriteFile
    }

    fn branch(&self) -> Option<Self> {
        Some(Self::new(self.project, self.emitter.borrow_mut().branch()))
    }

    fn merge(&mut self, branch: Self) {
        self.emitter.get_mut().merge(branch.emitter.into_inner());
    }

    fn type_name(&self, object: &Object<'a>) -> &'static str {
        object.type_name()
    }

    fn print(&self, object: &Object<'a>, out: &mut String) {
        object.print(out);
    }

    fn prints_itself(&self, _: &Object<'a>) -> bool {
        true
    }

    #[inline]
    fn shape<'s>(&'s self, object: &'s Object<'a>) -> Shape<'s> {
        match object.node {
            Node::NameSet(id) => Shape::Map(object.model()[id].entries.len()),
            Node::Templates(..) | Node::BoundTemplates(_) | Node::Decl(_) => {
                object.items().map_or(Shape::Opaque, |items| Shape::List(items.len()))
            }
            _ => Shape::Opaque,
        }
    }

    fn item(&self, object: &Object<'a>, position: usize) -> Value<'a> {
        object
            .items()
            .map_or_else(|| object.at(Node::Unit), |mut items| items.swap_remove(position))
    }

    fn key(&self, object: &Object<'a>, position: usize) -> Value<'a> {
        let Node::NameSet(id) = object.node else { return Value::Nil };
        Value::from(&*object.model()[id].entries[position].name)
    }
}

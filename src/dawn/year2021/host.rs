//! The names under which templates of 2021 knew the model. Most are today's.

use super::table;
use crate::base::{Result, Source};
use crate::dawn::functions::Engine;
use crate::dawn::model::{self, ModelHost, Node, Object, Value};
use crate::gotemplate::{Args, Host, Reply, Shape, Symbol, symbols};
use crate::project::Project;
use crate::render::emitter::Emitter;
use std::sync::Arc;

symbols! {
    enum Member {
        CanBeUsedInStage, Compute, Decl, Desc, DisplayName, Entries, Enum, EnumMatchers, Enums,
        Filepath, Fragment, Function, Functions, GetName, Hash, IsDeprecated, IsInternal, List,
        Matcher, MaxOpenNumbers, MaxOpenTypes, Name, Options, Overload, Overloads, Parameters,
        ReturnType, S, Source, Target, TemplateArguments, TemplateParams, Type, TypeMatchers, Types,
        UniqueParameterNames, Vertex,
    }
}

symbols! {
    enum Function {
        IntrinsicTable, IsDeclarable, IsEnumEntry, IsEnumMatcher, IsFQN, IsFirstIn, IsInt, IsLastIn,
        IsTemplateEnumParam, IsTemplateNumberParam, IsTemplateTypeParam, IsType, Permute,
        SplitDisplayName, WriteFile,
    }
}

/// Runs a template on the tree's one `.def` file, and writes its text to `path`.
pub fn run(project: &Project, emitter: Emitter, template: &Arc<Source>, path: &str) -> Result<()> {
    let engine = Engine::new(&project.inputs);
    let language =
        project.load(&project.settings.languages.first().cloned().unwrap_or_default())?;
    let root = Object::new(language, Node::Sem);
    let members = Member::NAMES.iter().map(|&name| match name {
        "Function" => Some(model::Member::Intrinsic),
        "Functions" => Some(model::Member::Builtins),
        _ => named(name),
    });
    let functions = Function::NAMES.iter().copied().map(named).collect();
    let mut host = Renamed {
        today: ModelHost::new(project, emitter),
        root,
        members: members.collect(),
        functions,
    };
    let text = engine.run(template, &mut host, table::record([("Sem", Value::Object(root))]))?;
    host.today.emitter.get_mut().finish(path, text, template)
}

fn named<S: Symbol>(name: &str) -> Option<S> {
    S::NAMES.iter().position(|known| *known == name).map(|index| S::ALL[index])
}

struct Renamed<'a> {
    today: ModelHost<'a>,
    root: Object<'a>,
    /// Today's counterpart of each name, where there is one.
    members: Vec<Option<model::Member>>,
    functions: Vec<Option<model::Function>>,
}

impl<'a> Host<'a> for Renamed<'a> {
    type Object = Object<'a>;
    type Member = Member;
    type Function = Function;

    fn field(&self, object: &Object<'a>, member: Member) -> Option<Value<'a>> {
        match self.members[member as usize] {
            Some(today) => self.today.field(object, today),
            None if object.node == Node::Sem => {
                Some(table::most_open(object.model(), member == Member::MaxOpenTypes).into())
            }
            None => None,
        }
    }

    fn call(
        &mut self,
        function: Function,
        args: Args<'_, 'a, Object<'a>>,
    ) -> Reply<'a, Object<'a>> {
        match self.functions[function as usize] {
            Some(today) => self.today.call(today, args),
            None if function == Function::Permute => self.today.permute(args),
            None => args.exactly(0).map(|_| table::build(self.root)),
        }
    }

    fn is_effect(function: Function) -> bool {
        function == Function::WriteFile
    }

    fn type_name(&self, object: &Object<'a>) -> &'static str {
        self.today.type_name(object)
    }

    fn print(&self, object: &Object<'a>, out: &mut String) {
        self.today.print(object, out);
    }

    fn shape<'s>(&'s self, object: &'s Object<'a>) -> Shape<'s> {
        self.today.shape(object)
    }

    fn item(&self, object: &Object<'a>, position: usize) -> Value<'a> {
        self.today.item(object, position)
    }
}

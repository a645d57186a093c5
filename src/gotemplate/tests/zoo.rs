//! A small host with one object of each shape, and files to import.

use crate::base::inputs::{Inputs, Store};
use crate::base::{Diagnostic, Result, Source};
use crate::dawn::functions::Engine;
use crate::gotemplate::{Args, Fault, Host, Reply, Shape, Value, symbols};
use std::io;
use std::path::Path;

const ANIMALS: [(&str, i64); 3] = [("ant", 6), ("cat", 4), ("emu", 2)];

const FILES: [(&str, &str); 5] = [
    ("greet.inc", r#"dropped{{define "greet"}}hello {{.}}{{end}}{{define "blank"}} {{end}}"#),
    ("lib/setup.inc", r#"{{(Globals).Put "ticket" Next}}{{Import "greet.inc"}}"#),
    ("itself.inc", r#"{{Import "itself.inc"}}"#),
    ("unparsable.inc", "\n{{if 1}}"),
    ("failing.inc", "\n {{.Name}}"),
];

symbols! {
    pub enum Member { Animals, Find, Kind, Legs, Name, Nobody, Say, Weight }
}

symbols! {
    pub enum Function { Load, Next, Twice }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Object {
    Zoo,
    Animals,
    Animal(usize),
    LegsByName,
    Kind,
}

#[derive(Default)]
pub struct Zoo {
    /// What `Next` last returned.
    pub ticket: i64,
    pub calls_of_twice: usize,
}

const NO_ANIMAL: &str = "*main.Animal";

impl<'a> Host<'a> for Zoo {
    type Object = Object;
    type Member = Member;
    type Function = Function;

    fn field(&self, object: &Object, member: Member) -> Option<Value<'a, Object>> {
        Some(match (*object, member) {
            (Object::Zoo, Member::Name) => "city".into(),
            (Object::Zoo, Member::Weight) => 2.5.into(),
            (Object::Zoo, Member::Nobody) => Value::NilPointer(NO_ANIMAL),
            (Object::Zoo, Member::Animals) => Value::Object(Object::Animals),
            (Object::Zoo, Member::Legs) => Value::Object(Object::LegsByName),
            (Object::Zoo, Member::Kind) => Value::Object(Object::Kind),
            (Object::Animal(at), Member::Name) => ANIMALS[at].0.into(),
            (Object::Animal(at), Member::Legs) => ANIMALS[at].1.into(),
            _ => return None,
        })
    }

    fn method(
        &self,
        object: &Object,
        member: Member,
        args: Args<'_, 'a, Object>,
    ) -> Reply<'a, Object> {
        match (*object, member) {
            (Object::Zoo, Member::Find) => {
                let name = args.exactly(1)?.text(0)?;
                let found = ANIMALS.iter().position(|(known, _)| *known == name);
                Ok(found
                    .map_or(Value::NilPointer(NO_ANIMAL), |at| Value::Object(Object::Animal(at))))
            }
            (Object::Animal(at), Member::Say) => {
                let (word, is_loud) = (args.exactly(2)?.text(0)?, args.bool(1)?);
                Ok(format!("{}: {word}{}", ANIMALS[at].0, if is_loud { "!" } else { "" }).into())
            }
            _ => Err(Fault::NoSuchMember),
        }
    }

    fn call(&mut self, function: Function, args: Args<'_, 'a, Object>) -> Reply<'a, Object> {
        match function {
            Function::Next => {
                args.exactly(0)?;
                self.ticket += 1;
                Ok(self.ticket.into())
            }
            Function::Twice => {
                self.calls_of_twice += 1;
                Ok(args.exactly(1)?.int(0)?.wrapping_mul(2).into())
            }
            Function::Load => {
                let file = Source::new("zoo.def", "type cat cat");
                Err(Diagnostic::error("`cat` is repeated").at(&file.span(9..12)).into())
            }
        }
    }

    fn is_effect(function: Function) -> bool {
        function == Function::Next
    }

    fn type_name(&self, object: &Object) -> &'static str {
        match object {
            Object::Zoo => "*main.Zoo",
            Object::Animals => "[]*main.Animal",
            Object::Animal(_) => "*main.Animal",
            Object::LegsByName => "map[string]int",
            Object::Kind => "main.Kind",
        }
    }

    fn print(&self, object: &Object, out: &mut String) {
        out.push_str(if let Object::Animal(at) = object { ANIMALS[*at].0 } else { "zoo" });
    }

    fn shape<'s>(&'s self, object: &'s Object) -> Shape<'s> {
        match object {
            Object::Animals => Shape::List(ANIMALS.len()),
            Object::LegsByName => Shape::Map(ANIMALS.len()),
            Object::Kind => Shape::Text("open"),
            Object::Zoo | Object::Animal(_) => Shape::Opaque,
        }
    }

    fn item(&self, object: &Object, position: usize) -> Value<'a, Object> {
        match object {
            Object::Animals => Value::Object(Object::Animal(position)),
            _ => ANIMALS[position].1.into(),
        }
    }

    fn key(&self, _: &Object, position: usize) -> Value<'a, Object> {
        ANIMALS[position].0.into()
    }
}

struct Files;

impl Store for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = FILES.iter().find(|(name, _)| path == Path::new(name));
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

pub fn inputs() -> Inputs {
    Inputs::new("", Files)
}

impl Zoo {
    /// Runs `template` as the file `t`, with the zoo as its data.
    pub fn run(&mut self, template: &str, step_limit: u64) -> Result<String> {
        let inputs = inputs();
        let engine = Engine::new(&inputs).with_step_limit(step_limit);
        engine.run(&Source::new("t", template), self, Value::Object(Object::Zoo))
    }
}

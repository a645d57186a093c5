//! The type checker of Glow. It prints the type of each variable in a file, or what is wrong.

#[path = "generated/intrinsics.rs"]
mod glow;

use glow::{Argument, Callee, Notation, TABLE, Type, types};
use std::collections::HashMap;
use std::process::ExitCode;

/// The generated table decides every call, operator and constructor.
fn call(callee: Callee, arguments: &[Argument]) -> Result<Type, String> {
    match TABLE.resolve(callee, &[], arguments) {
        Ok(resolved) => resolved.result().copied().ok_or("this call has no value".into()),
        Err(refusal) => Err(refusal.to_string()),
    }
}

fn show(ty: &Type) -> String {
    TABLE.type_text(ty, Notation::Display)
}

#[derive(Default)]
struct Checker<'a> {
    variables: HashMap<&'a str, Type>,
    /// What is left of the line.
    rest: &'a str,
}

impl<'a> Checker<'a> {
    /// `var NAME: TYPE`, `let NAME = VALUE` or `let NAME: TYPE = VALUE`.
    fn line(&mut self, line: &'a str) -> Result<(&'a str, Type), String> {
        let (head, value) = line.split_once('=').map_or((line, None), |(a, b)| (a, Some(b)));
        self.rest = head;
        let (keyword, name) = (self.word(), self.word());
        let declared = self.eat(":").then(|| TABLE.parse_type(std::mem::take(&mut self.rest)));
        let declared = declared.transpose().map_err(|error| error.message)?;
        self.end()?;
        let ty = match (keyword, declared, value) {
            ("var", Some(ty), None) => ty,
            ("let", _, Some(value)) => {
                self.rest = value;
                self.expression()?
            }
            _ => return Err("expected `var NAME: TYPE` or `let NAME = VALUE`".into()),
        };
        self.end()?;
        if let Some(declared) = declared.filter(|declared| *declared != ty) {
            return Err(format!("`{name}` is `{}`, not `{}`", show(&ty), show(&declared)));
        }
        self.variables.insert(name, ty);
        Ok((name, ty))
    }

    /// Glow's operators have no precedence: they apply from left to right.
    fn expression(&mut self) -> Result<Type, String> {
        let mut left = self.operand()?;
        while let Some(symbol) = ["+", "*", "<"].into_iter().find(|symbol| self.eat(symbol)) {
            let callee = TABLE.operator(symbol).ok_or(format!("there is no `{symbol}`"))?;
            left = call(callee, &[left.into(), self.operand()?.into()])?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Type, String> {
        let word = self.word();
        if self.eat("(") {
            let callee = TABLE.function(word).or(TABLE.constructor(word));
            let callee = callee.ok_or(format!("there is no function `{word}`"))?;
            let mut arguments = Vec::new();
            while !self.eat(")") {
                if !arguments.is_empty() && !self.eat(",") {
                    return Err("expected `,` or `)`".into());
                }
                arguments.push(self.expression()?.into());
            }
            call(callee, &arguments)
        } else if word.starts_with(char::is_numeric) && word.parse::<f32>().is_ok() {
            Ok(if word.contains('.') { types::FLOAT } else { types::INT })
        } else {
            self.variables.get(word).copied().ok_or(format!("there is no variable `{word}`"))
        }
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || "_.".contains(c));
        &text[..text.len() - self.rest.len()]
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn end(&self) -> Result<(), String> {
        if self.rest.trim().is_empty() {
            Ok(())
        } else {
            Err(format!("unexpected `{}`", self.rest))
        }
    }
}

fn main() -> std::io::Result<ExitCode> {
    let path = std::env::args().nth(1).ok_or(std::io::Error::other("usage: check FILE"))?;
    let text = std::fs::read_to_string(&path)?;
    let (mut checker, mut status) = (Checker::default(), ExitCode::SUCCESS);
    let lines = (1..).zip(text.lines().map(str::trim));
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("//")) {
        match checker.line(line) {
            Ok((name, ty)) => println!("{name}: {}", show(&ty)),
            Err(message) => {
                println!("{path}:{number}: error: {message}");
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

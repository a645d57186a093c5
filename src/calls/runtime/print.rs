//! Types, calls and signatures as text.

use super::resolve::Resolved;
use super::table::{Callee, Form, Overload, Table, Test, Variable};
use super::trial::Call;
use super::types::{self, Type, Word};

/// How types are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// As in the definitions: `vec<3, f32>`.
    Definition,
    /// By their `@display`, for the users of the language: `float3`.
    Display,
}

pub fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

/// `<a, b>`, or nothing for no parts.
fn angled(parts: impl IntoIterator<Item = String>) -> String {
    let list = join(parts, ", ");
    if list.is_empty() { list } else { format!("<{list}>") }
}

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub table: &'a Table,
    pub notation: Notation,
    pub variables: &'a [Variable],
}

impl Printer<'_> {
    /// The type or pattern that `words` starts with.
    pub fn words(self, words: &[Word]) -> String {
        let table = self.table;
        let Some(&word) = words.first() else { return "<invalid>".into() };
        if let Some(variable) = types::as_variable(word) {
            return table.text(self.variables[variable].name).into();
        }
        let Some(symbol) = table.symbol(word) else { return (word & !types::NUMBER).to_string() };
        let argument = |index| self.words(types::argument(words, index));
        let format = table.text(symbol.display);
        // With a variable for `T`, `{T}{N}` would read as one unknown name.
        let runs_together = format.match_indices("}{").any(|(at, _)| {
            let index = (format.as_bytes()[at - 1] - b'a') as usize;
            types::as_variable(types::argument(words, index)[0]).is_some()
        });
        if self.notation == Notation::Definition || format.is_empty() || runs_together {
            let arguments = angled((0..types::arity(word)).map(argument));
            return format!("{}{arguments}", table.text(symbol.name));
        }
        let mut pieces = format.split('{');
        let start = pieces.next().unwrap_or_default().to_string();
        pieces.fold(start, |text, piece| {
            text + &argument((piece.as_bytes()[0] - b'a') as usize) + &piece[2..]
        })
    }

    /// The values that the variable may take.
    pub fn constraint(self, variable: &Variable) -> String {
        match self.table.tests[variable.test as usize] {
            _ if variable.label != 0 => self.table.text(variable.label).into(),
            Test::OneOf(options) => {
                join(self.table.words(options).iter().map(|&word| self.words(&[word])), " | ")
            }
            _ => self.table.text(self.table.kinds[variable.kind as usize]).into(),
        }
    }

    fn callee(self, callee: Callee) -> String {
        let intrinsic = &self.table.intrinsics[callee.0 as usize];
        let keyword = if intrinsic.form == Form::Operator { "op " } else { "" };
        format!("{keyword}{}", self.table.text(intrinsic.name))
    }

    pub fn call(self, call: Call) -> String {
        let explicit = angled(call.explicit.iter().map(|ty| self.words(ty.words())));
        let arguments = call.arguments.iter().map(|argument| {
            let is_marked = argument.is_const() && !argument.ty().is_compile_time();
            format!(
                "{}{}",
                if is_marked { "const " } else { "" },
                self.words(argument.ty().words())
            )
        });
        format!("{}{explicit}({})", self.callee(call.callee), join(arguments, ", "))
    }

    pub fn signature(mut self, callee: Callee, overload: &Overload) -> String {
        let table = self.table;
        self.variables = table.variables(overload);
        let explicit = &table.parameters(overload.templates)[..overload.explicit_count as usize];
        let explicit = angled(explicit.iter().map(|each| self.words(table.words(each.pattern))));
        let parameters = table.parameters(overload.parameters).iter().map(|each| {
            let constant = if each.is_const { "@const " } else { "" };
            let colon = if each.name == 0 { "" } else { ": " };
            let ty = self.words(table.words(each.pattern));
            format!("{constant}{}{colon}{ty}", table.text(each.name))
        });
        let mut text = format!("{}{explicit}({})", self.callee(callee), join(parameters, ", "));
        if !table.words(overload.result).is_empty() {
            text = format!("{text} -> {}", self.words(table.words(overload.result)));
        }
        let mut separator = " where ";
        for (index, variable) in self.variables.iter().enumerate() {
            if variable.test != 0 && !self.variables[..index].contains(variable) {
                let (name, values) = (table.text(variable.name), self.constraint(variable));
                text = format!("{text}{separator}{name}: {values}");
                separator = ", ";
            }
        }
        text
    }
}

impl Table {
    pub(crate) fn printer(&self, notation: Notation) -> Printer<'_> {
        Printer { table: self, notation, variables: &[] }
    }

    pub fn type_text(&self, ty: &Type, notation: Notation) -> String {
        self.printer(notation).words(ty.words())
    }
}

impl Resolved<'_> {
    /// The overload as it is declared, with its constraints.
    pub fn signature(&self, notation: Notation) -> String {
        self.call.table.printer(notation).signature(self.call.callee, self.overload)
    }
}

impl std::fmt::Debug for Resolved<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.signature(Notation::Definition))
    }
}

//! Overload resolution. A language becomes a table of numbers, and `runtime` resolves calls with it,
//! both inside defgen and in the generated Rust. Nothing here names a type or builtin of any language.

mod automaton;
mod builder;
mod overloads;
mod pool;
mod predicates;
pub mod report;
pub mod runtime;
mod shortcuts;
pub mod symbols;

use crate::base::Result;
use crate::def::{IntrinsicId, OverloadId, Stages, Target, Ty};
use crate::derive::Language;
use runtime::resolve::Resolved;
use runtime::table::Table;
use runtime::types::{self, Argument, Type, Word};
use symbols::{Named, Symbols};

pub struct Resolver<'a> {
    language: &'a Language,
    pub symbols: Symbols<'a>,
    pub table: Table,
}

/// What a call resolved to. Its types are free of aliases.
pub struct Choice {
    pub overload: OverloadId,
    /// The types that the arguments convert to.
    pub parameters: Vec<Ty>,
    pub returns: Option<Ty>,
    pub stages: Stages,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoMatch,
    Ambiguous,
}

impl<'a> Resolver<'a> {
    /// Fails if the rules do not fit the definitions, or if an overload is past the limits.
    pub fn new(language: &'a Language) -> Result<Self> {
        let symbols = Symbols::new(language)?;
        let table = builder::build(language, &symbols)?;
        Ok(Self { language, symbols, table })
    }

    /// Works out the answers to common calls beforehand. That pays only in generated code.
    pub fn with_shortcuts(mut self) -> Self {
        shortcuts::add(&mut self.table, self.language);
        self
    }

    /// Each argument comes with whether it is constant. The types may have aliases.
    pub fn resolve(
        &self,
        intrinsic: IntrinsicId,
        explicit: &[Ty],
        arguments: &[(Ty, bool)],
    ) -> Result<Choice, Refusal> {
        let callee = builder::callee(&self.table, &self.language.model[intrinsic]);
        let explicit: Vec<_> = explicit.iter().map(|ty| self.lower(ty)).collect();
        let arguments: Vec<_> = arguments
            .iter()
            .map(|(ty, is_const)| Argument::new(self.lower(ty), *is_const))
            .collect();
        match self.table.resolve(callee, &explicit, &arguments) {
            Ok(resolved) => Ok(self.choice(&resolved)),
            Err(refusal) if refusal.is_ambiguous() => Err(Refusal::Ambiguous),
            Err(_) => Err(Refusal::NoMatch),
        }
    }

    fn choice(&self, resolved: &Resolved) -> Choice {
        Choice {
            overload: OverloadId(resolved.overload_index() as u32),
            parameters: resolved.parameters().map(|each| self.lift(each.ty.words())).collect(),
            returns: resolved.result().map(|ty| self.lift(ty.words())),
            stages: resolved.stages().map(Into::into).collect(),
        }
    }

    /// Whether values of the type exist only at compile time.
    pub fn is_compile_time(&self, ty: &Ty) -> bool {
        self.lower(ty).is_compile_time()
    }

    /// Whether the types are the same, or the first converts to the second.
    pub fn converts(&self, from: &Ty, to: &Ty) -> bool {
        self.table.conversion_rank(&self.lower(from), &self.lower(to)).is_some()
    }

    /// `Type::INVALID` unless the type is concrete and within the limits.
    pub fn lower(&self, ty: &Ty) -> Type {
        let ty =
            Some(self.language.expand_aliases(ty)).filter(|ty| ty.templates().next().is_none());
        let words = ty.and_then(|ty| self.symbols.words(&ty, |_| Vec::new()));
        self.table.make(&words.unwrap_or_default())
    }

    fn lift(&self, words: &[Word]) -> Ty {
        if let Some(number) = types::as_number(words[0]) {
            return Ty::number(number.into());
        }
        let symbol = &self.symbols.all[types::symbol_index(words[0])];
        let target = match symbol.named {
            Named::Type(id) => Target::Type(id),
            Named::Entry(id, index) => Target::Entry(id, index),
            Named::Alias(_) => unreachable!("a type holds what an alias stands for"),
        };
        let arguments =
            (0..symbol.sorts.len()).map(|index| self.lift(types::argument(words, index)));
        Ty::new(symbol.name.clone(), target, arguments.collect())
    }
}

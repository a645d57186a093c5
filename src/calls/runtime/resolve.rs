//! Chooses the overload of a call. Nothing here allocates.

use super::refusal::Refusal;
use super::table::{self, Callee, Overload, Run, Table, TestId};
use super::trial::{Call, MAX_OPERANDS, Trial};
use super::types::{Argument, Type};

/// The inputs of the shortcuts, besides the ids of types. Every call ends in one of the first two.
pub const END_RUNTIME: usize = 1;
pub const END_CONSTANT: usize = 2;
pub const END_EXPLICIT: usize = 3;
/// The answer of a shortcut that does not know. Another answer is 0 for a refusal, or else holds
/// one more than the index of the result, and in the low eight bits that of the overload.
pub const SEARCH: u32 = 1;

impl Table {
    /// Resolves a call with these explicit template arguments and these arguments.
    #[inline]
    pub fn resolve<'a>(
        &'a self,
        callee: impl Into<Callee>,
        explicit: &'a [Type],
        arguments: &'a [Argument],
    ) -> Result<Resolved<'a>, Refusal<'a>> {
        let callee = callee.into();
        let intrinsic = &self.intrinsics[callee.0 as usize];
        let count = explicit.len() + arguments.len();
        let mut is_covered = count < 8 && intrinsic.covered >> count & 1 != 0;
        let (mut state, mut is_const) = (intrinsic.start, true);
        if !explicit.is_empty() {
            for ty in explicit {
                state = self.step(state, ty.id as usize);
                is_covered &= ty.id != 0;
            }
            state = self.step(state, END_EXPLICIT);
        }
        for argument in arguments {
            state = self.step(state, argument.ty().id as usize);
            is_covered &= argument.ty().id != 0;
            is_const &= argument.is_const();
        }
        let call = Call { table: self, callee, explicit, arguments, is_const };
        let answer = self.step(state, if is_const { END_CONSTANT } else { END_RUNTIME });
        if answer > SEARCH {
            let overload = &self.overloads[(intrinsic.first + (answer & 255)) as usize];
            // The shortcuts take it that each `@const` parameter has a constant argument.
            if !intrinsic.has_const_parameter || self.has_constants(overload, arguments) {
                let result = Returned::Known(&self.results[(answer >> 8) as usize - 1]);
                return Ok(Resolved { call, overload, result });
            }
        } else if answer == 0 && is_covered {
            return Err(Refusal(call));
        }
        self.resolve_by_search(callee, explicit, arguments, is_const)
    }

    /// It takes no `Call`, so that the shortcuts need not put theirs in memory.
    #[inline(never)]
    fn resolve_by_search<'a>(
        &'a self,
        callee: Callee,
        explicit: &'a [Type],
        arguments: &'a [Argument],
        is_const: bool,
    ) -> Result<Resolved<'a>, Refusal<'a>> {
        let call = Call { table: self, callee, explicit, arguments, is_const };
        match search(call) {
            Verdict::Chosen(overload, result) => {
                Ok(Resolved { call, overload, result: Returned::Built(result) })
            }
            Verdict::Ambiguous | Verdict::NoMatch => Err(Refusal(call)),
        }
    }

    #[inline]
    fn has_constants(&self, overload: &Overload, arguments: &[Argument]) -> bool {
        let mut pairs = self.parameters(overload.parameters).iter().zip(arguments);
        pairs.all(|(parameter, argument)| !parameter.is_const || argument.is_const())
    }
}

pub enum Verdict<'a> {
    Chosen(&'a Overload, Type),
    Ambiguous,
    NoMatch,
}

/// Tries every overload.
pub fn search(call: Call<'_>) -> Verdict<'_> {
    let overloads = call.table.overloads(call.callee).iter();
    choose(call, overloads.filter(|overload| call.has_counts_of(overload)))
}

/// The winner converts no argument at a higher rank than another overload does. Of overloads with
/// the very same parameter types, the first wins. Each must have the counts of the call.
pub fn choose<'a>(call: Call<'a>, overloads: impl Iterator<Item = &'a Overload>) -> Verdict<'a> {
    let (count, mut fitting) = (call.operand_count(), overloads.peekable());
    let Some(&first) = fitting.peek() else { return Verdict::NoMatch };
    let mut trial = Trial::new(call, first);
    let sum = |ranks: &[u8]| ranks[..count].iter().map(|&rank| u32::from(rank)).sum::<u32>();

    let (mut floor, mut leaves) = ([u8::MAX; MAX_OPERANDS], [0; MAX_OPERANDS]);
    let (mut verdict, mut lowest) = (Verdict::NoMatch, (u32::MAX, true));
    for overload in fitting {
        trial.overload = overload;
        let Ok(result) = trial.run() else { continue };
        let cost = (sum(&trial.ranks), trial.is_ambiguous);
        if cost == (0, false) {
            return Verdict::Chosen(overload, result);
        }
        (0..count).for_each(|index| floor[index] = floor[index].min(trial.ranks[index]));
        if cost < lowest {
            (verdict, lowest, leaves) = (Verdict::Chosen(overload, result), cost, trial.leaves);
        } else if cost == lowest && leaves[..count] != trial.leaves[..count] {
            verdict = Verdict::Ambiguous;
        }
    }
    match verdict {
        Verdict::Chosen(..) if lowest != (sum(&floor), false) => Verdict::Ambiguous,
        verdict => verdict,
    }
}

/// The overload that a call resolved to.
#[derive(Clone, Copy)]
pub struct Resolved<'a> {
    pub(crate) call: Call<'a>,
    pub(crate) overload: &'a Overload,
    result: Returned<'a>,
}

/// Spares a shortcut the copy of a type.
#[derive(Clone, Copy)]
enum Returned<'a> {
    Known(&'a Type),
    Built(Type),
}

/// A parameter of the chosen overload.
#[derive(Clone)]
pub struct Parameter<'a> {
    /// Empty if it has none.
    pub name: &'a str,
    /// The type that the argument converts to.
    pub ty: Type,
    /// The rank of that conversion; 0 if none is needed.
    pub rank: u8,
    pub is_const: bool,
    pub attributes: Attributes<'a>,
}

/// The attributes of an overload or a parameter that the language's rules declare.
#[derive(Clone, Copy)]
pub struct Attributes<'a>(&'a Table, Run);

impl<'a> Attributes<'a> {
    /// Each name, with its value as text. That is empty for an attribute that takes none.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let Self(table, run) = self;
        let rows = table::run(&table.attributes[..], run).iter();
        rows.map(move |row| (table.text(row.name), table.text(row.value)))
    }

    /// The value of the attribute, if it is there.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.iter().find(|(each, _)| *each == name).map(|(_, value)| value)
    }
}

impl<'a> Resolved<'a> {
    /// `None` if the overload returns nothing.
    #[inline]
    pub fn result(&self) -> Option<&Type> {
        let ty = match &self.result {
            Returned::Known(ty) => *ty,
            Returned::Built(ty) => ty,
        };
        ty.is_valid().then_some(ty)
    }

    /// The overload's place among all those of the definitions, from 0.
    pub fn overload_index(&self) -> usize {
        self.overload.index as usize
    }

    fn trial(&self) -> Trial<'a> {
        let mut trial = Trial::new(self.call, self.overload);
        let outcome = trial.run_on(0..self.call.operand_count());
        debug_assert!(outcome.is_ok());
        trial
    }

    pub fn parameters(&self) -> impl Iterator<Item = Parameter<'a>> {
        let (table, trial) = (self.call.table, self.trial());
        (self.call.explicit.len()..self.call.operand_count()).map(move |index| {
            let declared = trial.parameter(index);
            Parameter {
                name: table.text(declared.name),
                ty: trial.converted(index),
                rank: trial.ranks[index],
                is_const: declared.is_const,
                attributes: Attributes(table, declared.attributes),
            }
        })
    }

    /// Each template parameter, the explicit ones first, with its value if the call gives it one.
    pub fn bindings(&self) -> impl Iterator<Item = (&'a str, Option<Type>)> {
        let (table, trial) = (self.call.table, self.trial());
        let templates = table.parameters(self.overload.templates).iter();
        templates.map(move |each| (table.text(each.name), trial.build(each.pattern).ok()))
    }

    /// The names of the stages in which this call is legal.
    pub fn stages(&self) -> impl Iterator<Item = &'a str> {
        let table = self.call.table;
        let passes = |test: TestId, ty: &Type| table.passes(test, ty.words());
        let in_parameters = |test| self.parameters().any(|parameter| passes(test, &parameter.ty));
        let in_result = |test| self.result().is_some_and(|ty| passes(test, ty));
        let limits = table::run(&table.limits[..], self.overload.limits).iter().filter(|limit| {
            (limit.parameter == 0 || in_parameters(limit.parameter))
                && (limit.contains == 0 || in_parameters(limit.contains))
                && (limit.uses == 0 || in_parameters(limit.uses) || in_result(limit.uses))
                && (limit.returns == 0 || in_result(limit.returns))
        });
        let set = limits.fold(self.overload.stages, |set, limit| set & limit.stages);
        let stages = table.stages.iter().enumerate().filter(move |(bit, _)| set >> bit & 1 != 0);
        stages.map(move |(_, &name)| table.text(name))
    }

    pub fn attributes(&self) -> Attributes<'a> {
        Attributes(self.call.table, self.overload.attributes)
    }

    /// The name that `@const` gives to the function that evaluates the overload at compile time.
    pub fn evaluator(&self) -> Option<&'a str> {
        (self.overload.evaluator != 0).then(|| self.call.table.text(self.overload.evaluator))
    }

    /// Whether the result is known at compile time: the overload and all arguments are constant.
    pub fn is_const(&self) -> bool {
        self.overload.evaluator != 0 && self.call.is_const
    }

    pub fn must_use(&self) -> bool {
        self.overload.flags & Overload::MUST_USE != 0
    }

    /// Whether the first argument is the object of a member function.
    pub fn is_member_function(&self) -> bool {
        self.overload.flags & Overload::MEMBER_FUNCTION != 0
    }

    pub fn is_deprecated(&self) -> bool {
        self.overload.flags & Overload::DEPRECATED != 0
    }
}

//! Tries one overload on one call: binds its variables, and finds the cheapest conversions.

use super::table::{Callee, Overload, Parameter, Run, Table};
use super::types::{self, Argument, Builder, MAX_WORDS, Type, Word};
use std::ops::Range;

/// The most operands, and the most variables, of one overload.
pub const MAX_OPERANDS: usize = 64;

/// Its operands are the explicit template arguments, followed by the arguments.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub table: &'a Table,
    pub callee: Callee,
    pub explicit: &'a [Type],
    pub arguments: &'a [Argument],
    /// Whether all the arguments are constant.
    pub is_const: bool,
}

impl Call<'_> {
    pub fn operand_count(&self) -> usize {
        self.explicit.len() + self.arguments.len()
    }

    pub fn has_counts_of(&self, overload: &Overload) -> bool {
        self.explicit.len() == overload.explicit_count as usize
            && self.arguments.len() == self.table.parameters(overload.parameters).len()
    }
}

/// Why a trial failed. The numbers are those of variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Shape,
    NotConstant,
    CompileTime,
    Conflict(usize),
    Constraint(usize),
    Undetermined(usize),
    ResultTooLarge,
}

/// Some of the words of an operand. None, if `end` is 0.
#[derive(Clone, Copy, Default)]
struct Place {
    operand: u8,
    start: u8,
    end: u8,
}

pub struct Trial<'a> {
    call: Call<'a>,
    pub overload: &'a Overload,
    /// Where each variable's value stands, once that operand is converted.
    values: [Place; MAX_OPERANDS],
    /// A bit for each variable that stands where nothing converts.
    pinned: u64,
    /// For each operand, the variable that holds its leaf and may convert it, and the words of that.
    loose: [(u8, Place); MAX_OPERANDS],
    /// For each operand, what its leaf becomes, and the rank of that conversion.
    pub leaves: [Word; MAX_OPERANDS],
    pub ranks: [u8; MAX_OPERANDS],
    /// Set if no value of some variable is the best. `ranks` then holds the lowest that any reaches.
    pub is_ambiguous: bool,
}

impl<'a> Trial<'a> {
    /// The call must have the overload's number of explicit template arguments.
    pub fn new(call: Call<'a>, overload: &'a Overload) -> Self {
        Self {
            call,
            overload,
            values: [Place::default(); MAX_OPERANDS],
            pinned: 0,
            loose: [(0, Place::default()); MAX_OPERANDS],
            leaves: [0; MAX_OPERANDS],
            ranks: [0; MAX_OPERANDS],
            is_ambiguous: false,
        }
    }

    pub fn operand(&self, index: usize) -> &'a Type {
        let Call { explicit, arguments, .. } = self.call;
        explicit.get(index).unwrap_or_else(|| arguments[index - explicit.len()].ty())
    }

    pub fn parameter(&self, index: usize) -> &'a Parameter {
        match index.checked_sub(self.call.explicit.len()) {
            Some(index) => &self.call.table.parameters(self.overload.parameters)[index],
            None => &self.call.table.parameters(self.overload.templates)[index],
        }
    }

    /// Tries the whole call, and gives its result: `Type::INVALID` if there is none.
    pub fn run(&mut self) -> Result<Type, Failure> {
        self.run_on(0..self.call.operand_count())?;
        let result = self.build(self.overload.result).map_err(Failure::Undetermined)?;
        let is_void = self.call.table.words(self.overload.result).is_empty();
        if result.is_valid() || is_void { Ok(result) } else { Err(Failure::ResultTooLarge) }
    }

    /// Tries some of the operands, as if there were no others.
    pub fn run_on(&mut self, operands: Range<usize>) -> Result<(), Failure> {
        let variables = self.call.table.variables(self.overload).len();
        self.values[..variables].fill(Place::default());
        (self.pinned, self.is_ambiguous) = (0, false);
        operands.clone().try_for_each(|index| self.bind(index))?;
        (0..variables).try_for_each(|variable| self.settle(variable, operands.clone()))?;
        for index in operands {
            let Some(argument) = index.checked_sub(self.call.explicit.len()) else { continue };
            if self.parameter(index).is_const && !self.call.arguments[argument].is_const() {
                return Err(Failure::NotConstant);
            }
            if !self.call.is_const && types::is_compile_time(self.leaves[index]) {
                return Err(Failure::CompileTime);
            }
        }
        Ok(())
    }

    /// Lays the parameter's pattern over the operand, and notes where its variables fall.
    fn bind(&mut self, index: usize) -> Result<(), Failure> {
        let (table, ty, parameter) = (self.call.table, self.operand(index), self.parameter(index));
        let (words, mut at) = (ty.words(), 0);
        (self.leaves[index], self.ranks[index]) = (ty.leaf_word(), 0);
        self.loose[index].1 = Place::default();
        for (place, &wanted) in table.words(parameter.pattern).iter().enumerate() {
            let word = *words.get(at).ok_or(Failure::Shape)?;
            let converts = place + 1 == parameter.converts as usize;
            let Some(variable) = types::as_variable(wanted) else {
                if word != wanted {
                    let rank = table.rank(word, wanted).filter(|_| converts);
                    (self.leaves[index], self.ranks[index]) = (wanted, rank.ok_or(Failure::Shape)?);
                }
                at += 1;
                continue;
            };
            let end = types::skip(words, at, 1);
            let here = Place { operand: index as u8, start: at as u8, end: end as u8 };
            if converts {
                self.loose[index] = (variable as u8, here);
                if self.values[variable].end == 0 {
                    self.values[variable] = here;
                }
            } else if self.pinned >> variable & 1 == 0 {
                self.pinned |= 1 << variable;
                self.values[variable] = here;
            } else if self.words(self.values[variable]) != self.words(here) {
                return Err(Failure::Conflict(variable));
            }
            at = end;
        }
        Ok(())
    }

    /// Gives the variable the value that its operands convert to at the lowest ranks.
    fn settle(&mut self, variable: usize, operands: Range<usize>) -> Result<(), Failure> {
        let (table, place) = (self.call.table, self.values[variable]);
        if place.end == 0 {
            return Ok(());
        }
        let mut users = [0; MAX_OPERANDS];
        let mut count = 0;
        for index in operands {
            if self.loose[index].1.end != 0 && self.loose[index].0 as usize == variable {
                (users[count], self.ranks[index]) = (index as u8, u8::MAX);
                count += 1;
            }
        }
        let users = users[..count].iter().map(|&index| index as usize);

        let first = self.words(place);
        let mut value = [0; MAX_WORDS];
        let value = &mut value[..first.len()];
        value.copy_from_slice(first);
        let leaf = types::leaf(first);
        let is_pinned = self.pinned >> variable & 1 != 0;
        let others = if is_pinned { &[] } else { table.conversions(first[leaf]) };
        let rule = &table.variables(self.overload)[variable];

        let (mut failure, mut best, mut is_tied) = (Failure::Conflict(variable), None, false);
        for target in std::iter::once(first[leaf]).chain(others.iter().map(|each| each.to)) {
            value[leaf] = target;
            let rank =
                |index: usize| table.words_rank(self.words(self.loose[index].1), leaf, value);
            let total: Option<u32> = users.clone().map(|index| rank(index).map(u32::from)).sum();
            let Some(total) = total else { continue };
            if table.kind(value[0]) != rule.kind || !table.passes(rule.test, value) {
                if failure != Failure::CompileTime {
                    failure = Failure::Constraint(variable);
                }
            } else if !self.call.is_const && count > 0 && types::is_compile_time(target) {
                failure = Failure::CompileTime;
            } else {
                for index in users.clone() {
                    let rank = table.rank(self.operand(index).leaf_word(), target);
                    self.ranks[index] = self.ranks[index].min(rank.unwrap_or(u8::MAX));
                }
                match best {
                    Some((lowest, _)) if lowest <= total => is_tied |= lowest == total,
                    _ => (best, is_tied) = (Some((total, target)), false),
                }
            }
        }
        let (total, target) = best.ok_or(failure)?;
        let floor: u32 = users.clone().map(|index| u32::from(self.ranks[index])).sum();
        self.is_ambiguous |= is_tied || total != floor;
        users.for_each(|index| self.leaves[index] = target);
        Ok(())
    }

    fn words(&self, place: Place) -> &'a [Word] {
        &self.operand(place.operand as usize).words()[place.start as usize..place.end as usize]
    }

    fn push_converted(&self, place: Place, built: &mut Builder) {
        let (index, ty) = (place.operand as usize, self.operand(place.operand as usize));
        for at in place.start as usize..place.end as usize {
            built.push(if at == ty.leaf() { self.leaves[index] } else { ty.words()[at] });
        }
    }

    fn converted_part(&self, place: Place) -> Type {
        let mut built = Builder::default();
        self.push_converted(place, &mut built);
        self.call.table.make(built.words())
    }

    /// The operand after its conversion.
    pub fn converted(&self, index: usize) -> Type {
        let end = self.operand(index).words().len() as u8;
        self.converted_part(Place { operand: index as u8, start: 0, end })
    }

    /// `Type::INVALID` if nothing has bound it.
    pub fn value(&self, variable: usize) -> Type {
        self.converted_part(self.values[variable])
    }

    /// What the first operand to mention the variable has in its place.
    pub fn offered(&self, variable: usize) -> Type {
        self.call.table.make(self.words(self.values[variable]))
    }

    /// The pattern with its variables replaced, or the first variable that has no value.
    pub fn build(&self, pattern: Run) -> Result<Type, usize> {
        let mut built = Builder::default();
        for &word in self.call.table.words(pattern) {
            match types::as_variable(word) {
                Some(variable) if self.values[variable].end == 0 => return Err(variable),
                Some(variable) => self.push_converted(self.values[variable], &mut built),
                None => built.push(word),
            }
        }
        Ok(self.call.table.make(built.words()))
    }
}

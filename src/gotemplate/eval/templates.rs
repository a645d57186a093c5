//! Calls templates, unless their output is [remembered](super::memo).
//!
//! An output goes to the place `to` as a value, or is printed if there is none.

use super::failure::Evaluated;
use super::machine::{Frame, Machine};
use super::memo::LONGEST_OUTPUT;
use crate::gotemplate::code::{Operand, Pairs};
use crate::gotemplate::syntax::Callee;
use crate::gotemplate::syntax::tree::{Place, Slot, StringId};
use crate::gotemplate::{Host, Library, Map, Symbol, Text, Value};

/// What finding a template or its remembered output costs.
const STEPS_PER_CALL: usize = 8;

/// An instruction that calls a function with a template's name.
#[derive(Clone, Copy)]
pub struct Rendering {
    pub at: Place,
    pub callee: Callee,
    pub to: usize,
    pub prints: bool,
}

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    /// `callee "name" data`
    #[inline(never)]
    pub fn render(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        Rendering { at, callee, to, prints }: Rendering,
        name: StringId,
        data: Slot,
    ) -> Evaluated<()> {
        if !Self::renders(callee) {
            let args = [Operand::String(name), Operand::Slot(data)];
            return self.call_on(frame, at, callee, &args, to);
        }
        let (number, to) = (self.number_of(frame, at, name)?, self.destination(to, prints));
        self.render_template(frame, at, number, frame.place(data), to)
    }

    /// `callee "name" "key" value …`
    #[inline(never)]
    pub fn render_pairs(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        Rendering { at, callee, to, prints }: Rendering,
        pairs: &Pairs,
    ) -> Evaluated<()> {
        let Pairs { name, entries } = pairs;
        if !Self::renders(callee) {
            let args = entries.iter().flat_map(|&(key, value)| [Operand::String(key), value]);
            let args = Vec::from_iter([Operand::String(*name)].into_iter().chain(args));
            return self.call_on(frame, at, callee, &args, to);
        }
        let number = self.number_of(frame, at, *name)?;
        self.budget.count(2 * STEPS_PER_CALL + entries.len());
        let to = self.destination(to, prints);
        match self.memo.recall_pairs(pairs, values(frame, &self.stack, pairs)) {
            Some(output) => self.deliver(frame, at, output.clone(), to),
            None => self.run_on_pairs(frame, at, number, pairs, to),
        }
    }

    fn run_on_pairs(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        number: usize,
        pairs: &Pairs,
        to: Option<usize>,
    ) -> Evaluated<()> {
        let looks = |stack: &[Value<'a, H::Object>]| -> u64 {
            values(frame, stack, pairs).filter_map(Value::as_map).map(Map::looks).sum()
        };
        let entry = |&(key, value): &(StringId, Operand)| {
            [frame.unit.text(key).into(), frame.read(&self.stack, value).clone()]
        };
        let map = Value::Map(Map::of_few(L::MAP_TYPE, pairs.entries.iter().map(entry).collect()));
        let (start, looks_before, data) =
            (self.out.len(), looks(&self.stack), self.stack.push(map));
        let is_pure = self.run_template(frame, at, number, data)?;
        self.stack.pop_to(data);
        let is_repeatable = is_pure && looks(&self.stack) == looks_before;
        if let Some(output) = self.output_from(start, to, is_repeatable) {
            if is_repeatable {
                self.memo.remember_pairs(pairs, values(frame, &self.stack, pairs), &output);
            }
            self.deliver(frame, at, output, to)?;
        }
        self.check_budget(frame, at)
    }

    #[inline]
    fn renders(callee: Callee) -> bool {
        matches!(callee, Callee::Library(position) if L::renders(L::Function::ALL[usize::from(position)]))
    }

    /// An output that is printed at once leaves an empty value.
    #[inline]
    fn destination(&mut self, to: usize, prints: bool) -> Option<usize> {
        if prints {
            self.stack[to].set("".into());
        }
        Some(to).filter(|_| !prints)
    }

    /// `template "name" data`
    #[inline(never)]
    pub fn print_template(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        name: StringId,
        data: usize,
    ) -> Evaluated<()> {
        let number = self.number_of(frame, at, name)?;
        self.render_template(frame, at, number, data, None)
    }

    #[inline(always)]
    pub fn render_template(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        number: usize,
        data: usize,
        to: Option<usize>,
    ) -> Evaluated<()> {
        self.budget.count(STEPS_PER_CALL);
        match self.memo.recall(number, &self.stack[data]) {
            Some(output) => self.deliver(frame, at, output.clone(), to),
            None => self.run_and_remember(frame, at, number, data, to),
        }
    }

    #[inline(never)]
    fn run_and_remember(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        number: usize,
        data: usize,
        to: Option<usize>,
    ) -> Evaluated<()> {
        let start = self.out.len();
        let is_kept = self.run_template(frame, at, number, data)?
            && self.memo.keeps(number, &self.stack[data]);
        if let Some(output) = self.output_from(start, to, is_kept) {
            if is_kept {
                self.memo.remember(number, self.stack[data].clone(), &output);
            }
            self.deliver(frame, at, output, to)?;
        }
        self.check_budget(frame, at)
    }

    /// Takes back what has been printed from `start` on, unless nobody wants it as a value.
    fn output_from(&mut self, start: usize, to: Option<usize>, is_kept: bool) -> Option<Text<'a>> {
        let is_wanted = to.is_some() || (is_kept && self.out.len() - start <= LONGEST_OUTPUT);
        let output = is_wanted.then(|| Text::copy(&self.out[start..]))?;
        self.out.truncate(start);
        Some(output)
    }

    #[inline(always)]
    fn deliver(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        output: Text<'a>,
        to: Option<usize>,
    ) -> Evaluated<()> {
        self.budget.count_text(output.len());
        let Some(to) = to else {
            self.out.push_str(&output);
            return self.check_limits(frame, at);
        };
        self.stack[to].set(Value::Text(output));
        Ok(())
    }
}

fn values<'v, 'a, O>(
    frame: &'v Frame<'_, 'a, O>,
    stack: &'v [Value<'a, O>],
    pairs: &'v Pairs,
) -> impl Iterator<Item = &'v Value<'a, O>> + Clone {
    pairs.entries.iter().map(|&(_, value)| frame.read(stack, value))
}

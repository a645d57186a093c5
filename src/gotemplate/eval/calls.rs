//! Calls functions and templates. Arguments and results are places on the stack.

use super::builtins;
use super::failure::Evaluated;
use super::machine::{Frame, Machine, STEPS_PER_CALL};
use crate::gotemplate::code::{Arguments, Operand, Pairs};
use crate::gotemplate::syntax::Callee;
use crate::gotemplate::syntax::tree::{Place, Slot, StringId};
use crate::gotemplate::{Args, Fault, Host, Library, Map, Outcome, Symbol, Value};
use std::mem::replace;
use std::ops::Range;

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    #[inline(never)]
    pub fn call(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        callee: Callee,
        places: Range<usize>,
        to: usize,
    ) -> Evaluated<()> {
        let args = Args::new(&self.stack[places.clone()]);
        self.budget.count_arguments(args.all());
        let mut reply = match callee {
            Callee::Builtin(builtin) => {
                builtins::call(self.host, &mut self.budget, &mut self.scratch, builtin, args)
            }
            Callee::Host(position) => {
                let function = H::Function::ALL[usize::from(position)];
                if H::is_effect(function) {
                    let noted = self.effects.note(H::can_wait(function), self.role);
                    noted.map_err(|fault| self.locate(frame, at, fault, &[]))?;
                }
                self.host.call(function, args)
            }
            Callee::Library(position) => {
                let function = L::Function::ALL[usize::from(position)];
                return self.call_library(frame, at, function, places, to);
            }
        };
        self.conclude(frame, at, reply.as_mut(), places, to)
    }

    #[inline(never)]
    fn call_library(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        function: L::Function,
        places: Range<usize>,
        to: usize,
    ) -> Evaluated<()> {
        if L::is_effect(function) {
            let noted = self.effects.note(false, self.role);
            noted.map_err(|fault| self.locate(frame, at, fault, &[]))?;
        }
        let args = Args::new(&self.stack[places.clone()]);
        match &mut self.library.call(self.host, &mut self.budget, function, args) {
            Ok(Outcome::Value(value)) => self.conclude(frame, at, Ok(value), places, to),
            Err(fault) => self.conclude(frame, at, Err(fault), places, to),
            Ok(Outcome::Render { name, data }) => self.capture(frame, at, name, data, to),
            Ok(Outcome::Include(template)) => {
                self.include(frame, at, template).map(|()| self.stack[to].set("".into()))
            }
        }
    }

    #[inline]
    fn conclude(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        reply: Result<&mut Value<'a, H::Object>, &mut Fault>,
        args: Range<usize>,
        to: usize,
    ) -> Evaluated<()> {
        let value = reply.map_err(|fault| {
            self.locate(frame, at, replace(fault, Fault::NoSuchMember), &self.stack[args])
        })?;
        self.budget.count_text(value.as_text().map_or(0, str::len));
        self.stack[to].copy_from(value);
        self.check_budget(frame, at)
    }

    #[inline]
    pub fn drop_arguments(&mut self, frame: &Frame<'_, 'a, H::Object>, args: &Arguments) {
        if args.are_temporary {
            self.stack.release(frame.places(args));
        }
    }

    /// Copies operands to the top of the stack, and says where they lie.
    pub fn push(&mut self, frame: &Frame<'_, 'a, H::Object>, operands: &[Operand]) -> Range<usize> {
        let start = self.stack.grow(operands.len());
        operands.iter().zip(start..).for_each(|(operand, to)| self.copy(frame, *operand, to));
        start..self.stack.top()
    }

    /// The truth of `callee left right`.
    #[inline(never)]
    pub fn compare(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        callee: Callee,
        operands: [Operand; 2],
    ) -> Evaluated<bool> {
        let Range { start, end } = self.push(frame, &operands);
        self.call(frame, at, callee, start..end, start)?;
        let truth = self.stack[start].is_true(self.host);
        self.stack.pop_to(start);
        Ok(truth)
    }

    /// `callee "name" data`
    #[inline(never)]
    pub fn render(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        callee: Callee,
        name: StringId,
        data: Slot,
        to: usize,
    ) -> Evaluated<()> {
        if Self::renders(callee)
            && let Some(number) = self.number_of(frame.unit, name)
            && let Some(output) = self.memo.recall(number, &self.stack[frame.place(data)])
        {
            self.budget.count(STEPS_PER_CALL);
            self.budget.count_text(output.len());
            self.stack[to].set(Value::Text(output.clone()));
            return Ok(());
        }
        let args = self.push(frame, &[Operand::String(name), Operand::Slot(data)]);
        self.call(frame, at, callee, args.clone(), to).map(|()| self.stack.pop_to(args.start))
    }

    /// `callee "name" "key" value …`
    #[inline(never)]
    pub fn render_pairs(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        callee: Callee,
        Pairs { name, keys, args }: &Pairs,
        to: usize,
    ) -> Evaluated<()> {
        let places = frame.places(args);
        if !Self::renders(callee) {
            for (&id, place) in
                [name].into_iter().chain(keys).zip([0].into_iter().chain((1..).step_by(2)))
            {
                self.copy(frame, Operand::String(id), places.start + place);
            }
            return self
                .call(frame, at, callee, places, to)
                .map(|()| self.drop_arguments(frame, args));
        }
        let values = self.stack[places].iter_mut().step_by(2).skip(1);
        let pairs = keys
            .iter()
            .zip(values)
            .map(|(&key, value)| [frame.unit.text(key).into(), replace(value, Value::Nil)]);
        let map = Value::Map(Map::of_few(L::MAP_TYPE, pairs.collect()));
        self.budget.count(STEPS_PER_CALL + keys.len());
        self.capture(frame, at, frame.unit.text(*name), &map, to)
    }

    #[inline]
    fn renders(callee: Callee) -> bool {
        matches!(callee, Callee::Library(position) if L::renders(L::Function::ALL[usize::from(position)]))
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
        if let Some(number) = self.number_of(frame.unit, name)
            && self.print_remembered(number, data)
        {
            return self.check_limits(frame, at);
        }
        let data = self.stack[data].clone();
        self.call_template(frame, at, frame.unit.text(name), &data)
    }

    #[inline]
    fn print_remembered(&mut self, template: usize, data: usize) -> bool {
        let Some(output) = self.memo.recall(template, &self.stack[data]) else { return false };
        self.out.push_str(output);
        self.budget.count(STEPS_PER_CALL);
        self.budget.count_text(output.len());
        true
    }

    /// Puts the output of the template `name` in the place `to`.
    fn capture(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        name: &str,
        data: &Value<'a, H::Object>,
        to: usize,
    ) -> Evaluated<()> {
        let start = self.out.len();
        self.call_template(frame, at, name, data)?;
        self.stack[to].set(Value::copy_text(&self.out[start..]));
        self.budget.count_text(self.out.len() - start);
        self.out.truncate(start);
        self.check_budget(frame, at)
    }
}

//! Calls functions. Arguments and results are places on the stack.

use super::builtins;
use super::failure::Evaluated;
use super::machine::{Frame, Machine};
use crate::gotemplate::code::{Arguments, Operand};
use crate::gotemplate::syntax::Callee;
use crate::gotemplate::syntax::tree::Place;
use crate::gotemplate::{Args, Fault, Host, Library, Outcome, Symbol, Value};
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
            Ok(Outcome::Render { name, data }) => {
                let number = self.find_template(frame, at, name)?;
                let data = self.stack.push(replace(data, Value::Nil));
                let rendered = self.render_template(frame, at, number, data, Some(to));
                rendered.map(|()| self.stack.pop_to(data))
            }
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

    /// As [`Self::call`], with arguments that do not lie side by side.
    pub fn call_on(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        callee: Callee,
        operands: &[Operand],
        to: usize,
    ) -> Evaluated<()> {
        let args = self.push(frame, operands);
        self.call(frame, at, callee, args.clone(), to).map(|()| self.stack.pop_to(args.start))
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
        let result = self.stack.grow(1);
        self.call_on(frame, at, callee, &operands, result)?;
        let truth = self.stack[result].is_true(self.host);
        self.stack.pop_to(result);
        Ok(truth)
    }
}

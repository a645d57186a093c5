//! Carries out instructions. Only their usual cases are here, so that the loop stays small.
//!
//! Moving a value that was just written stalls the processor, and costs more than most instructions.
//! So operands are read where they lie, and results are built where they will stay.

use super::failure::Evaluated;
use super::machine::{Frame, Machine};
use super::templates::Rendering;
use crate::gotemplate::code::{Instruction, Op, Operand};
use crate::gotemplate::limits::LONGEST_WORD;
use crate::gotemplate::syntax::tree::{Constant, Place, Slot};
use crate::gotemplate::syntax::{Builtin, Callee};
use crate::gotemplate::text::same_text;
use crate::gotemplate::{Host, Library, Symbol, Value};
use std::ops::Range;

/// How a list of instructions ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Finished,
    Break,
    Continue,
}

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    pub fn run(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        code: &[Instruction],
    ) -> Evaluated<Flow> {
        let (base, mut next) = (frame.base, 0);
        let place = |slot: &Slot| base + *slot as usize;
        while let Some(Instruction { op, at }) = code.get(next) {
            next += 1;
            self.budget.count(1);
            match op {
                Op::Text(text) => {
                    self.out.push_str(text);
                    self.budget.count_text(text.len());
                }
                Op::Print(operand) => self.print(frame, *at, *operand)?,
                Op::Copy { to, from } => self.copy(frame, *from, place(to)),
                Op::Constant { to, value } => self.put_constant(*value, place(to)),
                Op::Field { to, from, step } => {
                    let is_usual = if let Some(member) = step.member
                        && let Ok([Value::Object(object), field]) =
                            self.stack.get_disjoint_mut([place(from), place(to)])
                    {
                        self.host.put_usual_field(
                            object,
                            H::Member::ALL[usize::from(member)],
                            field,
                        )
                    } else {
                        false
                    };
                    if !is_usual {
                        self.field(frame, step, place(from), place(to))?;
                    }
                }
                Op::Lookup { to, from, step, key } => {
                    self.lookup(frame, step, place(from), *key, place(to))?;
                }
                Op::Method { to, from, step, args } => {
                    self.method(frame, step, place(from), frame.places(args), place(to))?;
                    self.drop_arguments(frame, args);
                }
                Op::Call { to, callee, args } => {
                    if !self.call_usual(*callee, frame.places(args), place(to)) {
                        self.call(frame, *at, *callee, frame.places(args), place(to))?;
                    }
                    self.drop_arguments(frame, args);
                }
                &Op::Render { to, callee, name, data, prints } => {
                    let rendering = Rendering { at: *at, callee, to: place(&to), prints };
                    self.render(frame, rendering, name, data)?;
                }
                &Op::RenderPairs { to, callee, ref pairs, prints } => {
                    let rendering = Rendering { at: *at, callee, to: place(&to), prints };
                    self.render_pairs(frame, rendering, pairs)?;
                }
                Op::Template { name, data } => {
                    self.print_template(frame, *at, *name, place(data))?
                }
                Op::Jump(to) => next = *to as usize,
                Op::Branch { on, exit } => {
                    let truth = match &self.stack[place(on)] {
                        Value::Bool(truth) => *truth,
                        other => other.is_true(self.host),
                    };
                    if truth == exit.when {
                        next = exit.to as usize;
                    }
                }
                Op::Compare { callee, left, right, exit } => {
                    let truth = match self.compare_words(frame, *callee, *left, *right) {
                        Some(truth) => truth,
                        None => self.compare(frame, *at, *callee, [*left, *right])?,
                    };
                    if truth == exit.when {
                        next = exit.to as usize;
                    }
                }
                Op::Range(range) => match self.run_range(frame, range)? {
                    Flow::Finished => {}
                    flow => return Ok(flow),
                },
                Op::Break => return Ok(Flow::Break),
                Op::Continue => return Ok(Flow::Continue),
                Op::Refuse(message) => return Err(frame.refusal(*at, message)),
            }
        }
        Ok(Flow::Finished)
    }

    #[inline]
    pub fn copy(&mut self, frame: &Frame<'_, 'a, H::Object>, from: Operand, to: usize) {
        match from {
            Operand::String(id) => self.stack[to].set(frame.unit.text(id).into()),
            Operand::Slot(slot) => self.stack.copy(frame.place(slot), to),
        }
    }

    /// Fails unless the host has a quick answer for one object.
    #[inline]
    fn call_usual(&mut self, callee: Callee, args: Range<usize>, to: usize) -> bool {
        if let (Callee::Host(position), 1) = (callee, args.len())
            && let Ok([Value::Object(object), result]) =
                self.stack.get_disjoint_mut([args.start, to])
        {
            return self.host.put_usual_result(
                H::Function::ALL[usize::from(position)],
                object,
                result,
            );
        }
        false
    }

    #[inline(never)]
    fn put_constant(&mut self, constant: Constant, to: usize) {
        self.stack[to].set(match constant {
            Constant::Nil => Value::Nil,
            Constant::Bool(truth) => Value::Bool(truth),
            Constant::Int(number) => Value::Int(number),
            Constant::Float(number) => Value::Float(number),
            Constant::Complex(real, imaginary) => Value::Complex(real, imaginary),
        });
    }

    /// `None` unless `callee` only tests two strings, and these are too short to count.
    #[inline]
    fn compare_words(
        &self,
        frame: &Frame<'_, 'a, H::Object>,
        callee: Callee,
        left: Operand,
        right: Operand,
    ) -> Option<bool> {
        let (left, right) = (frame.read(&self.stack, left), frame.read(&self.stack, right));
        let (left, right) = (left.as_text()?, right.as_text()?);
        match callee {
            _ if left.len() > LONGEST_WORD => None,
            Callee::Builtin(Builtin::eq) => Some(same_text(left, right)),
            Callee::Library(position) => {
                L::test_texts(L::Function::ALL[usize::from(position)], left, right)
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn print(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        operand: Operand,
    ) -> Evaluated<()> {
        match frame.read(&self.stack, operand) {
            Value::Text(text) => {
                self.out.push_str(text);
                self.budget.count_text(text.len());
            }
            Value::Nil => self.out.push_str("<no value>"),
            value => {
                let start = self.out.len();
                let printed = value.print(self.host, &mut self.out);
                printed.map_err(|fault| self.locate(frame, at, fault, &[]))?;
                self.budget.count_formatted(self.out.len() - start);
            }
        }
        self.check_limits(frame, at)
    }
}

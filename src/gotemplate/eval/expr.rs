//! Evaluates pipelines: operands, and calls of functions.

use super::builtins;
use super::compare::equal;
use super::failure::Evaluated;
use super::machine::{Frame, Machine};
use crate::gotemplate::syntax::tree::{Expr, Kind, Place};
use crate::gotemplate::syntax::{Builtin, Callee};
use crate::gotemplate::{Args, Fault, Host, Library, Outcome, Symbol, Value};
use std::mem::replace;

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        expr: &Expr,
    ) -> Evaluated<Value<'a, H::Object>> {
        match &expr.kind {
            Kind::Load(slot) => Ok(self.stack[frame.base + slot].clone()),
            Kind::Chain(chain) => self.chain(frame, chain),
            _ => self.compute(frame, expr),
        }
    }

    /// The value of a variable or a string, which needs no copy.
    #[inline(always)]
    pub fn peek<'s>(
        &'s self,
        frame: &'s Frame<'_, 'a, H::Object>,
        expr: &Expr,
    ) -> Option<&'s Value<'a, H::Object>> {
        match expr.kind {
            Kind::Load(slot) => Some(&self.stack[frame.base + slot]),
            Kind::String(id) => Some(&frame.unit.strings[id]),
            _ => None,
        }
    }

    fn compute(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        expr: &Expr,
    ) -> Evaluated<Value<'a, H::Object>> {
        self.budget.count(1);
        Ok(match &expr.kind {
            Kind::Load(slot) => self.stack[frame.base + slot].clone(),
            Kind::String(id) => frame.unit.strings[*id].clone(),
            Kind::Chain(chain) => return self.chain(frame, chain),
            Kind::Call(Callee::Builtin(junction @ (Builtin::and | Builtin::or)), args)
                if !args.is_empty() =>
            {
                return self.first_decisive(frame, args, *junction == Builtin::or);
            }
            Kind::Call(callee, args) => {
                return self
                    .call(frame, expr.at, *callee, args, |value, _| replace(value, Value::Nil));
            }
            Kind::Store(slot, _) => {
                self.perform(frame, expr)?;
                self.stack[frame.base + slot].clone()
            }
            Kind::Sequence(commands) => return self.sequence(frame, commands),
            Kind::Nil => Value::Nil,
            Kind::Bool(truth) => Value::Bool(*truth),
            Kind::Int(number) => Value::Int(*number),
            Kind::Float(number) => Value::Float(*number),
            Kind::Complex(real, imaginary) => Value::Complex(*real, *imaginary),
            Kind::Refusal(message) => return Err(frame.error(expr.at, &**message).into()),
        })
    }

    /// Evaluates an expression whose value is not wanted.
    pub fn perform(&mut self, frame: &Frame<'_, 'a, H::Object>, expr: &Expr) -> Evaluated<()> {
        match &expr.kind {
            Kind::Store(slot, value) => {
                self.stack[frame.base + slot] = self.evaluate(frame, value)?
            }
            _ => _ = self.evaluate(frame, expr)?,
        }
        Ok(())
    }

    /// Evaluates an expression of which only the truth is wanted.
    pub fn test(&mut self, frame: &Frame<'_, 'a, H::Object>, expr: &Expr) -> Evaluated<bool> {
        self.budget.count(1);
        match &expr.kind {
            Kind::Load(slot) => Ok(self.stack[frame.base + slot].is_true(self.host)),
            Kind::Call(callee @ Callee::Builtin(builtin), args) => match (builtin, &args[..]) {
                (Builtin::not, [operand]) => Ok(!self.test(frame, operand)?),
                (Builtin::and | Builtin::or, [_, ..]) => {
                    let decisive = *builtin == Builtin::or;
                    for operand in args {
                        if self.test(frame, operand)? == decisive {
                            return Ok(decisive);
                        }
                    }
                    Ok(!decisive)
                }
                (Builtin::eq, [left, right]) => self.test_equal(frame, expr.at, left, right),
                _ => self.test_call(frame, expr.at, *callee, args),
            },
            Kind::Call(callee, args) => self.test_call(frame, expr.at, *callee, args),
            _ => Ok(self.evaluate(frame, expr)?.is_true(self.host)),
        }
    }

    fn test_equal(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        left: &Expr,
        right: &Expr,
    ) -> Evaluated<bool> {
        let owned;
        let (left, right) = match (self.peek(frame, left), self.peek(frame, right)) {
            (Some(left), Some(right)) => (left, right),
            _ => {
                owned = (self.evaluate(frame, left)?, self.evaluate(frame, right)?);
                (&owned.0, &owned.1)
            }
        };
        let bytes = left.as_text().map_or(0, str::len);
        let verdict = equal(self.host, left, right);
        self.budget.count_text(2 * bytes);
        (self.budget.check().and(verdict)).map_err(|fault| self.locate(frame, at, fault, &[]))
    }

    fn sequence(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        commands: &[Expr],
    ) -> Evaluated<Value<'a, H::Object>> {
        let Some((last, earlier)) = commands.split_last() else { return Ok(Value::Nil) };
        earlier.iter().try_for_each(|command| self.perform(frame, command))?;
        self.evaluate(frame, last)
    }

    /// The first operand whose truth is `decisive`, else the last. Later ones are not evaluated.
    fn first_decisive(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        operands: &[Expr],
        decisive: bool,
    ) -> Evaluated<Value<'a, H::Object>> {
        let mut value = Value::Nil;
        for operand in operands {
            value = self.evaluate(frame, operand)?;
            if value.is_true(self.host) == decisive {
                break;
            }
        }
        Ok(value)
    }

    /// Evaluates arguments onto the stack, and returns where they start.
    #[inline(always)]
    pub fn push_args(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        args: &[Expr],
    ) -> Evaluated<usize> {
        let start = self.stack.len();
        for arg in args {
            match arg.kind {
                Kind::String(id) => self.stack.push(frame.unit.strings[id].clone()),
                Kind::Load(slot) => self.stack.push(self.stack[frame.base + slot].clone()),
                _ => {
                    let value = self.evaluate(frame, arg)?;
                    self.stack.push(value);
                }
            }
        }
        let bytes = self.stack[start..].iter().filter_map(Value::as_text).map(str::len).sum();
        self.budget.count(args.len());
        self.budget.count_text(bytes);
        Ok(start)
    }

    /// Calls a function, and gives what `take` makes of its value. Looking at the value where it
    /// lies spares a condition the cost of moving it.
    fn call<T>(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        callee: Callee,
        args: &[Expr],
        take: impl FnOnce(&mut Value<'a, H::Object>, &H) -> T,
    ) -> Evaluated<T> {
        let start = self.push_args(frame, args)?;
        let args = Args::new(&self.stack[start..]);
        let (mut reply, mut outcome, mut output);
        let result = match callee {
            Callee::Builtin(builtin) => {
                reply =
                    builtins::call(self.host, &mut self.budget, &mut self.scratch, builtin, args);
                reply.as_mut()
            }
            Callee::Host(position) => {
                let function = H::Function::ALL[usize::from(position)];
                if H::is_effect(function) {
                    let noted = self.effects.note(H::can_wait(function), self.role);
                    noted.map_err(|fault| self.locate(frame, at, fault, &[]))?;
                }
                reply = self.host.call(function, args);
                reply.as_mut()
            }
            Callee::Library(position) => {
                let function = L::Function::ALL[usize::from(position)];
                if L::is_effect(function) {
                    let noted = self.effects.note(false, self.role);
                    noted.map_err(|fault| self.locate(frame, at, fault, &[]))?;
                }
                outcome = self.library.call(self.host, &mut self.budget, function, args);
                match &mut outcome {
                    Ok(Outcome::Value(value)) => Ok(value),
                    Ok(Outcome::Render { name, data }) => {
                        output = self.render(frame, at, name, replace(data, Value::Nil))?;
                        Ok(&mut output)
                    }
                    Ok(Outcome::Include(template)) => {
                        self.include(frame, at, template)?;
                        output = "".into();
                        Ok(&mut output)
                    }
                    Err(fault) => Err(fault),
                }
            }
        };
        let value = result.map_err(|fault| {
            self.locate(frame, at, replace(fault, Fault::NoSuchMember), &self.stack[start..])
        })?;
        self.stack.truncate(start);
        self.budget.count_text(value.as_text().map_or(0, str::len));
        self.budget.check().map_err(|fault| self.locate(frame, at, fault, &[]))?;
        Ok(take(value, self.host))
    }

    fn test_call(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        callee: Callee,
        args: &[Expr],
    ) -> Evaluated<bool> {
        self.call(frame, at, callee, args, |value, host| value.is_true(host))
    }

    #[inline]
    fn render(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        name: &str,
        data: Value<'a, H::Object>,
    ) -> Evaluated<Value<'a, H::Object>> {
        let start = self.out.len();
        self.call_template(frame, at, name, data)?;
        let output = Value::copy_text(&self.out[start..]);
        self.out.truncate(start);
        Ok(output)
    }
}

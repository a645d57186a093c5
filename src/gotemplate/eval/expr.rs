//! Evaluates pipelines: operands, and calls of functions.

use super::builtins;
use super::compare::equal;
use super::failure::Evaluated;
use super::machine::{Frame, Machine, STEPS_PER_CALL};
use super::members::follow;
use crate::gotemplate::syntax::tree::{Expr, Kind, Place, StringId};
use crate::gotemplate::syntax::{Builtin, Callee};
use crate::gotemplate::text::same_text;
use crate::gotemplate::{Args, Fault, Host, Library, Outcome, Symbol, Text, Value};
use std::mem::replace;

/// What a [`Kind::Fields`] costs.
const FIELD_STEPS: usize = 2;

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        expr: &Expr,
    ) -> Evaluated<Value<'a, H::Object>> {
        match &expr.kind {
            Kind::Load(slot) => Ok(self.stack[frame.base + slot].clone()),
            _ => self.compute(frame, expr),
        }
    }

    /// What `take` makes of a variable, a string or some fields, where it lies. `None` for anything else.
    #[inline(always)]
    fn look<T>(
        &self,
        frame: &Frame<'_, 'a, H::Object>,
        expr: &Expr,
        take: impl FnOnce(&Value<'a, H::Object>) -> T,
    ) -> Option<T> {
        match &expr.kind {
            Kind::Load(slot) => Some(take(&self.stack[frame.base + slot])),
            Kind::String(id) => Some(take(&frame.unit.strings[*id])),
            Kind::Fields(slot, members, _) => {
                let object = self.stack[frame.base + slot].as_object()?;
                follow(self.host, object, members, |value| take(value))
            }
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
            Kind::Fields(_, _, chain) => {
                self.budget.count(FIELD_STEPS);
                let Some(value) = self.look(frame, expr, Value::clone) else {
                    return self.chain(frame, chain);
                };
                value
            }
            Kind::Call(Callee::Library(position), args)
                if let [Expr { kind: Kind::String(name), .. }, data] = &args[..]
                    && L::renders(L::Function::ALL[usize::from(*position)]) =>
            {
                let output = match self.recall(frame, *name, data) {
                    Some(output) => output,
                    None => {
                        let data = self.evaluate(frame, data)?;
                        let name = frame.unit.strings[*name].as_text().unwrap_or_default();
                        self.render(frame, expr.at, name, data)?
                    }
                };
                Value::Text(output)
            }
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
            _ => match self.look(frame, expr, |value| value.is_true(self.host)) {
                Some(truth) => Ok(truth),
                None => Ok(self.evaluate(frame, expr)?.is_true(self.host)),
            },
        }
    }

    fn test_equal(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        left: &Expr,
        right: &Expr,
    ) -> Evaluated<bool> {
        let texts = |left: &Value<'a, H::Object>| {
            let left = left.as_text()?;
            self.look(frame, right, |right| Some((same_text(left, right.as_text()?), left.len())))?
        };
        if let Some(Some((verdict, bytes))) = self.look(frame, left, texts) {
            self.budget.count_text(2 * bytes);
            return self.check_limits(frame, at).map(|()| verdict);
        }
        let (left, right) = (self.evaluate(frame, left)?, self.evaluate(frame, right)?);
        self.budget.count_text(2 * left.as_text().map_or(0, str::len));
        let verdict = equal(self.host, &left, &right);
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
            match &arg.kind {
                Kind::String(id) => self.stack.push(frame.unit.strings[*id].clone()),
                Kind::Load(slot) => self.stack.push(self.stack[frame.base + slot].clone()),
                Kind::Fields(slot, members, _) if self.push_fields(frame.base + slot, members) => {}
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

    fn push_fields(&mut self, receiver: usize, members: &[u16]) -> bool {
        let Some(object) = self.stack[receiver].as_object().cloned() else { return false };
        follow(self.host, &object, members, |value| self.stack.push(replace(value, Value::Nil)))
            .is_some()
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
                        output =
                            Value::Text(self.render(frame, at, name, replace(data, Value::Nil))?);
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

    /// What the template `name` printed before for the same data, if that is known without running any.
    #[inline(always)]
    pub fn recall(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        name: StringId,
        data: &Expr,
    ) -> Option<Text<'a>> {
        let number = self.number_of(frame.unit, name)?;
        let output = self.look(frame, data, |data| self.memo.recall(number, data).cloned())??;
        self.budget.count(STEPS_PER_CALL);
        self.budget.count_text(output.len());
        Some(output)
    }

    #[inline]
    fn render(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        name: &str,
        data: Value<'a, H::Object>,
    ) -> Evaluated<Text<'a>> {
        let start = self.out.len();
        self.call_template(frame, at, name, data)?;
        let output = Text::copy(&self.out[start..]);
        self.out.truncate(start);
        Ok(output)
    }
}

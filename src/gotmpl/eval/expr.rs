//! Evaluates pipelines: operands, fields, and calls of functions and methods.

use super::builtins;
use super::failure::{Evaluated, Failure};
use super::machine::{Frame, Machine};
use crate::base::names;
use crate::gotmpl::syntax::tree::{Chain, Expr, Kind, Place, Step};
use crate::gotmpl::syntax::{Builtin, Callee};
use crate::gotmpl::{Args, Fault, Host, Library, Outcome, Reply, Shape, Symbol, Value};

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    pub fn evaluate(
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
            Kind::Call(callee, args) => return self.call(frame, expr.at, *callee, args),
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
        Ok(self.evaluate(frame, expr)?.is_true(self.host))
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
    fn push_args(&mut self, frame: &Frame<'_, 'a, H::Object>, args: &[Expr]) -> Evaluated<usize> {
        let start = self.stack.len();
        for arg in args {
            let value = self.evaluate(frame, arg)?;
            if let Value::Text(text) = &value {
                self.budget.count_text(text.len());
            }
            self.stack.push(value);
        }
        Ok(start)
    }

    fn call(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        at: Place,
        callee: Callee,
        args: &[Expr],
    ) -> Evaluated<Value<'a, H::Object>> {
        let start = self.push_args(frame, args)?;
        let args = Args::new(&self.stack[start..]);
        let reply = match callee {
            Callee::Builtin(builtin) => {
                builtins::call(self.host, &mut self.budget, &mut self.scratch, builtin, args)
            }
            Callee::Host(position) => {
                let function = H::Function::ALL[usize::from(position)];
                self.effects += u64::from(H::is_effect(function));
                self.host.call(function, args)
            }
            Callee::Library(position) => {
                let function = L::Function::ALL[usize::from(position)];
                self.effects += u64::from(L::is_effect(function));
                match self.library.call(self.host, &mut self.budget, function, args) {
                    Ok(Outcome::Value(value)) => Ok(value),
                    Ok(Outcome::Render { name, data }) => Ok(self.render(frame, at, &name, data)?),
                    Ok(Outcome::Include(template)) => {
                        self.include(frame, at, &template)?;
                        Ok("".into())
                    }
                    Err(fault) => Err(fault),
                }
            }
        };
        let value = reply.map_err(|fault| self.locate(frame, at, fault, &self.stack[start..]))?;
        self.stack.truncate(start);
        if let Value::Text(text) = &value {
            self.budget.count_text(text.len());
        }
        self.budget.check().map_err(|fault| self.locate(frame, at, fault, &[]))?;
        Ok(value)
    }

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

    fn chain(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        chain: &Chain,
    ) -> Evaluated<Value<'a, H::Object>> {
        self.budget.count(chain.steps.len());
        let mut value = self.evaluate(frame, &chain.receiver)?;
        let Some((last, fields)) = chain.steps.split_last() else { return Ok(value) };
        for step in fields {
            value = self.member(frame, &value, step, &[])?;
        }
        let start = self.push_args(frame, &chain.args)?;
        let value = self.member(frame, &value, last, &self.stack[start..])?;
        self.stack.truncate(start);
        self.budget.check().map_err(|fault| self.locate(frame, last.at, fault, &[]))?;
        Ok(value)
    }

    #[inline]
    fn member(
        &self,
        frame: &Frame<'_, 'a, H::Object>,
        receiver: &Value<'a, H::Object>,
        step: &Step,
        args: &[Value<'a, H::Object>],
    ) -> Evaluated<Value<'a, H::Object>> {
        let reply = match (receiver, step.member, step.map_method) {
            (Value::Object(object), Some(position), _) => {
                self.host_member(object, H::Member::ALL[usize::from(position)], args)
            }
            (Value::Map(map), _, Some(position)) => {
                let method = L::MapMethod::ALL[usize::from(position)];
                L::call_on_map(self.host, map, method, Args::new(args))
            }
            _ => Err(Fault::NoSuchMember),
        };
        match reply {
            Ok(value) => Ok(value),
            Err(Fault::NoSuchMember) => {
                match receiver.lookup(self.host, &frame.unit.strings[step.name]) {
                    Some(value) if args.is_empty() => Ok(value),
                    Some(_) => Err(self.locate(frame, step.at, TAKES_NOTHING, args)),
                    None => Err(self.missing_member(frame, receiver, step)),
                }
            }
            Err(fault) => Err(self.locate(frame, step.at, fault, args)),
        }
    }

    #[inline]
    fn host_member(
        &self,
        object: &H::Object,
        member: H::Member,
        args: &[Value<'a, H::Object>],
    ) -> Reply<'a, H::Object> {
        if args.is_empty() {
            return match self.host.field(object, member) {
                Err(Fault::NoSuchMember) => self.host.method(object, member, Args::new(args)),
                reply => reply,
            };
        }
        match self.host.method(object, member, Args::new(args)) {
            Err(Fault::NoSuchMember) => self.host.field(object, member).and(Err(TAKES_NOTHING)),
            reply => reply,
        }
    }

    #[cold]
    fn missing_member(
        &self,
        frame: &Frame<'_, 'a, H::Object>,
        receiver: &Value<'a, H::Object>,
        step: &Step,
    ) -> Box<Failure> {
        let name = frame.unit.strings[step.name].as_text().unwrap_or_default();
        let entries = receiver.entries(self.host).unwrap_or_default();
        let mut known: Vec<&str> = entries.iter().filter_map(|(key, _)| key.as_text()).collect();
        match receiver {
            Value::Map(_) => known.extend(L::MapMethod::NAMES),
            // Only names that are close are tried, since a field may be costly to compute.
            Value::Object(object) => known.extend(
                (H::Member::NAMES.iter().zip(H::Member::ALL))
                    .filter(|(other, _)| names::closest(name, [**other]).is_some())
                    .filter(|(_, member)| {
                        !matches!(self.host_member(object, **member, &[]), Err(Fault::NoSuchMember))
                    })
                    .map(|(other, _)| *other),
            ),
            _ => {}
        }
        let message = match (receiver, receiver.shape(self.host)) {
            (Value::Nil | Value::NilPointer(_), _) => {
                format!("cannot read `{name}` of {}", receiver.describe(self.host))
            }
            (_, Shape::Map(_)) => format!("the map has no key `{name}`"),
            _ => format!("`{}` has no field or method `{name}`", receiver.type_name(self.host)),
        };
        frame.error(step.at, message).suggest(name, known).into()
    }
}

const TAKES_NOTHING: Fault = Fault::Count { wanted: 0, or_more: false };

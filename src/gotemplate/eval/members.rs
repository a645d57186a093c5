//! Evaluates fields, methods and map keys: `.A.B args`.

use super::failure::{Evaluated, Failure};
use super::machine::{Frame, Machine};
use crate::base::names;
use crate::gotemplate::syntax::tree::{Chain, Step};
use crate::gotemplate::{Args, Fault, Host, Library, Reply, Shape, Symbol, Value};

const TAKES_NOTHING: Fault = Fault::Count { wanted: 0, or_more: false };

/// Gives what `take` makes of `object.A.B`, or `None` unless each is a field of an object. No value is
/// moved on the way: moving one that was just written stalls the processor.
pub fn follow<'a, H: Host<'a>, T>(
    host: &H,
    object: &H::Object,
    members: &[u16],
    take: impl FnOnce(&mut Value<'a, H::Object>) -> T,
) -> Option<T> {
    let (&first, rest) = members.split_first()?;
    match (host.field(object, H::Member::ALL[usize::from(first)]).as_mut()?, rest) {
        (value, []) => Some(take(value)),
        (Value::Object(next), _) => follow(host, next, rest, take),
        _ => None,
    }
}

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    pub fn chain(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        chain: &Chain,
    ) -> Evaluated<Value<'a, H::Object>> {
        self.budget.count(2 * chain.steps.len());
        let mut receiver = self.evaluate(frame, &chain.receiver)?;
        let Some((last, fields)) = chain.steps.split_last() else { return Ok(receiver) };
        for step in fields {
            receiver = self.member(frame, &receiver, step, &[])?;
        }
        let start = self.push_args(frame, &chain.args)?;
        let value = self.member(frame, &receiver, last, &self.stack[start..])?;
        self.stack.truncate(start);
        self.budget.check().map_err(|fault| self.locate(frame, last.at, fault, &[]))?;
        Ok(value)
    }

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

    fn host_member(
        &self,
        object: &H::Object,
        member: H::Member,
        args: &[Value<'a, H::Object>],
    ) -> Reply<'a, H::Object> {
        if args.is_empty()
            && let Some(value) = self.host.field(object, member)
        {
            return Ok(value);
        }
        match self.host.method(object, member, Args::new(args)) {
            Err(Fault::NoSuchMember) if self.host.field(object, member).is_some() => {
                Err(TAKES_NOTHING)
            }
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

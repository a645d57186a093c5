//! Evaluates fields, methods and map keys: `.A.B args`.

use super::failure::{Evaluated, Failure};
use super::machine::{Frame, Machine};
use crate::base::names;
use crate::gotemplate::code::Operand;
use crate::gotemplate::limits::LONGEST_WORD;
use crate::gotemplate::syntax::tree::Step;
use crate::gotemplate::{Args, Fault, Host, Library, Reply, Shape, Symbol, Value};
use std::ops::Range;

const TAKES_NOTHING: Fault = Fault::Count { wanted: 0, or_more: false };

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    /// `from.Name`
    #[inline(never)]
    pub fn field(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        step: &Step,
        from: usize,
        to: usize,
    ) -> Evaluated<()> {
        if self.read_object(step, from, to)
            || (step.map_method.is_none()
                && self.read_map(frame, from, Operand::String(step.name), to))
        {
            return Ok(());
        }
        self.method(frame, step, from, 0..0, to)
    }

    /// Fails unless `from` is an object that has the field.
    #[inline]
    fn read_object(&mut self, step: &Step, from: usize, to: usize) -> bool {
        let (Value::Object(object), Some(member)) = (&self.stack[from], step.member) else {
            return false;
        };
        let latest = &mut self.latest_lists[usize::from(member)];
        self.budget.count(2);
        if let Some((_, list)) = latest.as_ref().filter(|(owner, _)| owner == object) {
            self.stack[to].set(Value::List(list.clone()));
            return true;
        }
        let Some(field) = &self.host.field(object, H::Member::ALL[usize::from(member)]) else {
            return false;
        };
        if let Value::List(list) = field {
            *latest = Some((object.clone(), list.clone()));
        }
        self.stack[to].copy_from(field);
        true
    }

    /// `from.Name key`
    #[inline(never)]
    pub fn lookup(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        step: &Step,
        from: usize,
        key: Operand,
        to: usize,
    ) -> Evaluated<()> {
        let reads = |method| L::reads(L::MapMethod::ALL[usize::from(method)]);
        if step.map_method.is_some_and(reads) && self.read_map(frame, from, key, to) {
            return Ok(());
        }
        let args = self.push(frame, &[key]);
        self.method(frame, step, from, args.clone(), to).map(|()| self.stack.pop_to(args.start))
    }

    /// Fails unless `from` is a map that has the key, and the key is too short to count.
    #[inline(always)]
    fn read_map(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        from: usize,
        key: Operand,
        to: usize,
    ) -> bool {
        let (Value::Map(map), key) = (&self.stack[from], frame.read(&self.stack, key)) else {
            return false;
        };
        if key.as_text().is_none_or(|text| text.len() <= LONGEST_WORD)
            && let Some(position) = map.position(key)
            && let Ok([Value::Map(map), value]) = self.stack.get_disjoint_mut([from, to])
        {
            value.copy_from(&map.value_at(position));
            return true;
        }
        false
    }

    /// `from.Name args…`
    #[inline(never)]
    pub fn method(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        step: &Step,
        from: usize,
        args: Range<usize>,
        to: usize,
    ) -> Evaluated<()> {
        self.budget.count_arguments(&self.stack[args.clone()]);
        self.stack[to] = self.member(frame, &self.stack[from], step, &self.stack[args])?;
        self.check_budget(frame, step.at)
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
                match receiver.lookup(self.host, &frame.unit.strings[step.name as usize]) {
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
        let name = frame.unit.text(step.name);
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

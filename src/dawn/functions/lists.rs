//! The functions on lists. Each returns a new list.

use crate::gotemplate::limits::{self, Budget};
use crate::gotemplate::{Args, Fault, Host, Reply, Shape, Value};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub const OF_ANY: &str = "[]interface {}";

pub fn items<'v, 'a, H: Host<'a>>(
    host: &H,
    args: Args<'v, 'a, H::Object>,
    position: usize,
) -> Result<Cow<'v, [Value<'a, H::Object>]>, Fault> {
    args.pick(position, "a list", |value| value.items(host))
}

pub fn append<'a, H: Host<'a>>(
    host: &H,
    budget: &mut Budget,
    args: Args<'_, 'a, H::Object>,
) -> Reply<'a, H::Object> {
    let (old, new) = (items(host, args, 0)?, &args.all()[1..]);
    limits::check_list(old.len() + new.len())?;
    budget.count(old.len());
    Ok(Value::list(args.value(0)?.type_name(host), old.iter().chain(new).cloned()))
}

pub fn concat<'a, H: Host<'a>>(
    host: &H,
    budget: &mut Budget,
    args: Args<'_, 'a, H::Object>,
) -> Reply<'a, H::Object> {
    let type_name = args.value(0)?.type_name(host);
    let mut all = Vec::new();
    for position in 0..args.all().len() {
        let more = items(host, args, position)?;
        limits::check_list(all.len() + more.len())?;
        all.extend_from_slice(&more);
    }
    budget.count(all.len());
    Ok(Value::list(type_name, all))
}

pub fn iterate<'a, O>(budget: &mut Budget, args: Args<'_, 'a, O>) -> Reply<'a, O> {
    let count = args.exactly(1)?.int(0)?;
    let count = usize::try_from(count).map_err(|_| format!("cannot iterate {count} times"))?;
    limits::check_list(count)?;
    budget.count(count);
    Ok(Value::list("[]int", 0..count))
}

/// Sorts by printed text. Of those that print alike, the last is kept.
pub fn sort_unique<'a, H: Host<'a>>(
    host: &H,
    budget: &mut Budget,
    args: Args<'_, 'a, H::Object>,
) -> Reply<'a, H::Object> {
    let items = items(host, args.exactly(1)?, 0)?;
    let mut printed = String::new();
    let mut ends = vec![0];
    for item in items.iter() {
        item.print(host, &mut printed)?;
        ends.push(printed.len());
    }
    budget.count_formatted(printed.len());
    budget.count_sort(items.len());
    let texts = ends.windows(2).map(|ends| &printed[ends[0]..ends[1]]);
    let mut sorted = BTreeMap::new();
    sorted.extend(texts.zip(items.iter()));
    Ok(Value::list(OF_ANY, sorted.into_values().cloned()))
}

/// As Go's `index`, but once something on the way is nil or missing, the result is nil.
pub fn index<'a, H: Host<'a>>(host: &H, args: Args<'_, 'a, H::Object>) -> Reply<'a, H::Object> {
    let is_nil = |value: &Value<_>| matches!(value, Value::Nil | Value::NilPointer(_));
    let mut value = args.value(0)?.clone();
    for (position, key) in args.all().iter().enumerate().skip(1) {
        value = match value.shape(host) {
            Shape::Map(_) => value.lookup(host, key.as_key(host)?).unwrap_or(Value::Nil),
            Shape::List(length) => {
                let index = args.int(position)?;
                let item = usize::try_from(index).ok().and_then(|at| value.item(host, at));
                item.ok_or_else(|| Fault::out_of_range(index, length))?
            }
            _ if !value.is_true(host) => Value::Nil,
            _ => return Err(format!("cannot index {}", value.describe(host)).into()),
        };
    }
    Ok(if is_nil(&value) { Value::Nil } else { value })
}

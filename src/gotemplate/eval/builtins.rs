//! Go's predefined functions.

use super::compare::{equal, order};
use crate::gotemplate::format::{self, escape};
use crate::gotemplate::limits::{self, Budget};
use crate::gotemplate::syntax::Builtin;
use crate::gotemplate::{Args, Fault, Host, Reply, Shape, Value};
use std::cmp::Ordering;

pub fn call<'a, H: Host<'a>>(
    host: &H,
    budget: &mut Budget,
    scratch: &mut String,
    builtin: Builtin,
    args: Args<'_, 'a, H::Object>,
) -> Reply<'a, H::Object> {
    let ordered = |holds: fn(Ordering) -> bool| {
        Ok(holds(order(host, args.exactly(2)?.value(0)?, args.value(1)?)?).into())
    };
    scratch.clear();
    match builtin {
        // With operands these are lazy, and so are the evaluator's.
        Builtin::and | Builtin::or => return Err(Fault::Count { wanted: 1, or_more: true }),
        Builtin::not => return Ok((!args.exactly(1)?.value(0)?.is_true(host)).into()),
        Builtin::eq => return equals_any(host, args),
        Builtin::ne => {
            return Ok((!equal(host, args.exactly(2)?.value(0)?, args.value(1)?)?).into());
        }
        Builtin::lt => return ordered(Ordering::is_lt),
        Builtin::le => return ordered(Ordering::is_le),
        Builtin::gt => return ordered(Ordering::is_gt),
        Builtin::ge => return ordered(Ordering::is_ge),
        Builtin::len => {
            let wanted = "a string, a list or a map";
            return Ok(args.exactly(1)?.pick(0, wanted, |value| length(host, value))?.into());
        }
        Builtin::index => return index(host, args),
        Builtin::slice => return slice(host, budget, args),
        // No value is a function.
        Builtin::call => return args.pick(0, "a function", |_| None),
        Builtin::print => format::print(host, args.all(), scratch)?,
        Builtin::println => format::println(host, args.all(), scratch)?,
        Builtin::printf => format::printf(host, args.text(0)?, &args.all()[1..], scratch)?,
        Builtin::html => escaped(host, args, escape::html, scratch)?,
        Builtin::js => escaped(host, args, escape::js, scratch)?,
        Builtin::urlquery => escaped(host, args, escape::url_query, scratch)?,
    }
    // Strings are copied, which is counted elsewhere; all else costs more to format.
    let copied = args.all().iter().filter_map(Value::as_text).map(str::len).sum();
    budget.count_formatted(scratch.len().saturating_sub(copied));
    Ok(Value::copy_text(scratch))
}

fn equals_any<'a, H: Host<'a>>(host: &H, args: Args<'_, 'a, H::Object>) -> Reply<'a, H::Object> {
    let first = args.at_least(2)?.value(0)?;
    for other in &args.all()[1..] {
        if equal(host, first, other)? {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn length<'a, H: Host<'a>>(host: &H, value: &Value<'a, H::Object>) -> Option<usize> {
    match value.shape(host) {
        Shape::Text(text) => Some(text.len()),
        Shape::List(length) | Shape::Map(length) => Some(length),
        Shape::Opaque => None,
    }
}

fn index<'a, H: Host<'a>>(host: &H, args: Args<'_, 'a, H::Object>) -> Reply<'a, H::Object> {
    let mut value = args.value(0)?.clone();
    if value == Value::Nil {
        return Err("cannot index nil".into());
    }
    for (argument, key) in args.all().iter().enumerate().skip(1) {
        let position = |length| {
            let index = args.pick(argument, "an integer", Value::as_int)?;
            let position = usize::try_from(index).ok().filter(|position| *position < length);
            position.ok_or_else(|| Fault::out_of_range(index, length))
        };
        value = match value.shape(host) {
            Shape::Text(text) => Value::Byte(text.as_bytes()[position(text.len())?]),
            Shape::List(length) => value.item(host, position(length)?).unwrap_or(Value::Nil),
            Shape::Map(_) => value.lookup(host, key.as_key(host)?).unwrap_or(Value::Nil),
            Shape::Opaque => return Err(format!("cannot index {}", value.describe(host)).into()),
        };
    }
    Ok(value)
}

fn slice<'a, H: Host<'a>>(
    host: &H,
    budget: &mut Budget,
    args: Args<'_, 'a, H::Object>,
) -> Reply<'a, H::Object> {
    let value = args.value(0)?;
    let (length, most) = match value.shape(host) {
        Shape::Text(text) => (text.len(), 2),
        Shape::List(length) => (length, 3),
        _ => return Err(Fault::Argument { position: 0, wanted: "a string or a list" }),
    };
    let given = args.all().len() - 1;
    if given > most {
        return Err(format!("`slice` takes at most {most} indexes for this value").into());
    }
    let mut bounds = [0, length, length];
    for (position, bound) in bounds.iter_mut().enumerate().take(given) {
        let index = args.pick(position + 1, "an integer", Value::as_int)?;
        let checked = usize::try_from(index).ok().filter(|bound| *bound <= length);
        *bound = checked.ok_or_else(|| Fault::out_of_range(index, length))?;
    }
    if !bounds.is_sorted() {
        return Err("the indexes of `slice` must not decrease".into());
    }
    let range = bounds[0]..bounds[1];
    if let Shape::Text(text) = value.shape(host) {
        return Ok(Value::copy_text(text.get(range).ok_or("this slice cuts a character in two")?));
    }
    budget.count(range.len());
    Ok(Value::list(value.type_name(host), range.filter_map(|at| value.item(host, at))))
}

fn escaped<'a, H: Host<'a>>(
    host: &H,
    args: Args<'_, 'a, H::Object>,
    escape: fn(char, &mut String),
    out: &mut String,
) -> Result<(), Fault> {
    let shown = |arg: &Value<'a, H::Object>| match arg {
        Value::Nil => "<no value>".into(),
        _ => arg.clone(),
    };
    let mut plain = String::new();
    format::print(host, &args.all().iter().map(shown).collect::<Vec<_>>(), &mut plain)?;
    plain.chars().try_for_each(|letter| {
        escape(letter, out);
        limits::check_text(out.len())
    })
}

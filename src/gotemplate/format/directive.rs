//! Reads a `printf` format. As in Go, a mistake in it is printed, as `%!…`, and is no error.

use super::Spec;
use super::printer::format_value;
use crate::gotemplate::{Fault, Host, Value, limits};
use std::fmt::Write;

/// Go's own bound on widths and precisions.
const LARGEST_NUMBER: usize = 1_000_000;

/// Go's `Sprintf`. It fails only at a limit.
pub fn printf<'a, H: Host<'a>>(
    host: &H,
    format: &str,
    values: &[Value<'a, H::Object>],
    out: &mut String,
) -> Result<(), Fault> {
    let mut reader = Reader { rest: format, values, next: 0, has_index: false, bad_index: false };
    while let Some(percent) = reader.rest.bytes().position(|byte| byte == b'%') {
        out.push_str(&reader.rest[..percent]);
        reader.rest = &reader.rest[percent + 1..];
        if reader.next < values.len() && reader.skip('v') {
            values[reader.next].print(host, out)?;
            reader.next += 1;
            continue;
        }
        match reader.spec(out) {
            None => out.push_str("%!(NOVERB)"),
            Some(Spec { verb: '%', .. }) => out.push('%'),
            Some(spec) if reader.bad_index => _ = write!(out, "%!{}(BADINDEX)", spec.verb),
            Some(spec) => match reader.take_value() {
                Some(value) => format_value(host, &spec, value, 0, out)?,
                None => _ = write!(out, "%!{}(MISSING)", spec.verb),
            },
        }
        limits::check_text(out.len())?;
    }
    out.push_str(reader.rest);
    if !reader.has_index && reader.next < values.len() {
        for (position, value) in values[reader.next..].iter().enumerate() {
            out.push_str(if position == 0 { "%!(EXTRA " } else { ", " });
            if *value != Value::Nil {
                out.extend([value.type_name(host), "="]);
            }
            value.print(host, out)?;
        }
        out.push(')');
    }
    limits::check_text(out.len())
}

struct Reader<'f, 'a, O> {
    rest: &'f str,
    values: &'f [Value<'a, O>],
    next: usize,
    /// Whether an `[n]` has chosen a value, so that unused ones are no mistake.
    has_index: bool,
    bad_index: bool,
}

impl<'f, 'a, O> Reader<'f, 'a, O> {
    /// What follows a `%`; `None` if the format ends before the verb.
    fn spec(&mut self, out: &mut String) -> Option<Spec> {
        let mut spec = self.flags();
        self.bad_index = false;
        let mut follows_index = self.index();
        if self.skip('*') {
            let width = self.take_number();
            out.push_str(if width.is_none() { "%!(BADWIDTH)" } else { "" });
            spec.width = width.unwrap_or(0).unsigned_abs() as usize;
            spec.minus |= width.is_some_and(i64::is_negative);
            follows_index = false;
        } else if let Some(width) = self.number() {
            spec.width = width;
            self.bad_index |= follows_index;
        }
        if self.rest.len() > 1 && self.skip('.') {
            self.bad_index |= follows_index;
            follows_index = self.index();
            if self.skip('*') {
                spec.precision = self.take_number().and_then(|number| number.try_into().ok());
                out.push_str(if spec.precision.is_none() { "%!(BADPREC)" } else { "" });
                follows_index = false;
            } else {
                spec.precision = self.number().or(Some(0));
            }
        }
        if !follows_index {
            self.index();
        }
        spec.verb = self.rest.chars().next()?;
        self.skip(spec.verb);
        if matches!(spec.verb, 'v' | 'w') {
            spec = Spec { go_syntax: spec.sharp, sharp: false, plus: false, ..spec };
        }
        Some(spec)
    }

    fn flags(&mut self) -> Spec {
        let rest = self.rest.trim_start_matches(['+', '-', ' ', '0', '#']);
        let flags = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        let [plus, minus, space, zero, sharp] =
            ['+', '-', ' ', '0', '#'].map(|it| flags.contains(it));
        Spec { plus, minus, space, zero, sharp, ..Spec::default() }
    }

    #[inline]
    fn skip(&mut self, letter: char) -> bool {
        self.rest.strip_prefix(letter).map(|rest| self.rest = rest).is_some()
    }

    /// A number that is far too large uses up the format.
    fn number(&mut self) -> Option<usize> {
        let rest = self.rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        let number = small_number(digits);
        self.rest = if number.is_none() && !digits.is_empty() { "" } else { rest };
        number
    }

    /// Reads an `[n]`, and says whether it held a number.
    fn index(&mut self) -> bool {
        if !self.skip('[') {
            return false;
        }
        self.has_index = true;
        let (digits, rest) = match self.rest.split_once(']') {
            Some(parts) if self.rest.len() > 1 => parts,
            _ => ("", self.rest),
        };
        self.rest = rest;
        let number = small_number(digits);
        match number.filter(|number| (1..=self.values.len()).contains(number)) {
            Some(number) => self.next = number - 1,
            None => self.bad_index = true,
        }
        number.is_some()
    }

    fn take_value(&mut self) -> Option<&'f Value<'a, O>> {
        self.values.get(self.next).inspect(|_| self.next += 1)
    }

    fn take_number(&mut self) -> Option<i64> {
        self.take_value()?.as_int().filter(|number| number.unsigned_abs() <= LARGEST_NUMBER as u64)
    }
}

/// Go checks its bound before it reads the last digit.
fn small_number(digits: &str) -> Option<usize> {
    digits.parse().ok().filter(|number| number / 10 <= LARGEST_NUMBER && !digits.starts_with('+'))
}

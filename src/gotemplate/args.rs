//! The arguments of a call, and the ways in which a call fails.

use super::Value;
use crate::base::{Diagnostic, Diagnostics};

pub type Reply<'a, O> = Result<Value<'a, O>, Fault>;

/// Why a field or a call has no value. The evaluator adds the name, the place and the callers.
#[derive(Debug)]
pub enum Fault {
    NoSuchMember,
    /// Too few or too many arguments.
    Count {
        wanted: usize,
        or_more: bool,
    },
    /// The argument at `position`, from 0, is not what is `wanted`: "a string".
    Argument {
        position: usize,
        wanted: &'static str,
    },
    /// One line.
    Message(String),
    /// Errors in another file, which are reported as they are.
    Elsewhere(Diagnostics),
}

impl Fault {
    pub fn out_of_range(index: i64, length: usize) -> Self {
        format!("the index {index} is out of range for a length of {length}").into()
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        Self::Message(message.to_owned())
    }
}

impl From<Diagnostics> for Fault {
    fn from(errors: Diagnostics) -> Self {
        Self::Elsewhere(errors)
    }
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Self {
        Self::Elsewhere(error.into())
    }
}

/// Checked access to arguments: `args.exactly(2)?.text(0)?`. A piped value is the last one.
pub struct Args<'v, 'a, O>(&'v [Value<'a, O>]);

impl<O> Clone for Args<'_, '_, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O> Copy for Args<'_, '_, O> {}

impl<'v, 'a, O> Args<'v, 'a, O> {
    pub fn new(values: &'v [Value<'a, O>]) -> Self {
        Self(values)
    }

    pub fn all(self) -> &'v [Value<'a, O>] {
        self.0
    }

    pub fn exactly(self, wanted: usize) -> Result<Self, Fault> {
        if self.0.len() == wanted { Ok(self) } else { Err(Fault::Count { wanted, or_more: false }) }
    }

    pub fn at_least(self, wanted: usize) -> Result<Self, Fault> {
        if self.0.len() >= wanted { Ok(self) } else { Err(Fault::Count { wanted, or_more: true }) }
    }

    pub fn value(self, position: usize) -> Result<&'v Value<'a, O>, Fault> {
        self.at_least(position + 1).map(|args| &args.0[position])
    }

    /// The argument as `pick` converts it. `wanted` says what that accepts: "an overload".
    pub fn pick<T>(
        self,
        position: usize,
        wanted: &'static str,
        pick: impl FnOnce(&'v Value<'a, O>) -> Option<T>,
    ) -> Result<T, Fault> {
        match pick(self.value(position)?) {
            Some(picked) => Ok(picked),
            None => Err(Fault::Argument { position, wanted }),
        }
    }

    /// As [`Self::pick`], for one of the host's objects.
    pub fn object<T>(
        self,
        position: usize,
        wanted: &'static str,
        pick: impl FnOnce(&'v O) -> Option<T>,
    ) -> Result<T, Fault> {
        self.pick(position, wanted, |value| value.as_object().and_then(pick))
    }

    pub fn text(self, position: usize) -> Result<&'v str, Fault> {
        self.pick(position, "a string", Value::as_text)
    }

    /// A whole float counts, since Go takes a constant such as `1e3` for an `int` parameter.
    pub fn int(self, position: usize) -> Result<i64, Fault> {
        self.pick(position, "an integer", |value| match *value {
            Value::Float(number) => Some(number as i64).filter(|whole| *whole as f64 == number),
            _ => value.as_int(),
        })
    }

    pub fn bool(self, position: usize) -> Result<bool, Fault> {
        self.pick(position, "a boolean", |value| match value {
            Value::Bool(truth) => Some(*truth),
            _ => None,
        })
    }
}

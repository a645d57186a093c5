//! The values that templates compute with, and what Go's reflection says about each.

use super::text::same_text;
use super::{Fault, Host, List, Map, Shape, Text};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::mem::{ManuallyDrop, forget, needs_drop, replace};
use std::rc::Rc;

/// A value, where `O` is the host's object. `==` is Go's on two interfaces: no conversions.
#[derive(Clone)]
// A narrow tag makes every move an unaligned copy, which stalls the processor.
#[repr(u64)]
pub enum Value<'a, O> {
    /// A nil interface, which prints as `<no value>`.
    Nil,
    /// A nil pointer of this Go type, which prints as `<nil>`.
    NilPointer(&'static str),
    Bool(bool),
    Int(i64),
    /// What indexing a string gives.
    Byte(u8),
    Float(f64),
    Complex(f64, f64),
    Text(Text<'a>),
    List(Rc<List<'a, O>>),
    Map(Rc<Map<'a, O>>),
    Object(O),
}

impl<'a, O> Value<'a, O> {
    /// A slice whose Go type is `type_name`: `[]string`.
    pub fn list(type_name: &'static str, items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(Rc::new(List::new(type_name, items.into_iter().map(Into::into).collect())))
    }

    /// For text that does not live long enough to be borrowed.
    pub fn copy_text(text: &str) -> Self {
        Self::Text(Text::copy(text))
    }

    /// Gives up what the value holds, so that it can be forgotten. `drop` would be a call, whatever the kind.
    #[inline]
    pub(super) fn release(&mut self) {
        let holds_memory = match self {
            Self::Text(text) => text.is_shared(),
            Self::Object(_) => needs_drop::<O>(),
            _ => matches!(self, Self::List(_) | Self::Map(_)),
        };
        if holds_memory {
            *self = Self::Nil;
        }
    }

    /// Drops the last of `values` where it lies.
    #[inline]
    pub(super) fn pop(values: &mut Vec<Self>) {
        if let Some(last) = values.last_mut() {
            last.release();
        }
        forget(values.pop());
    }

    /// `*self = value`, without the move.
    #[inline(always)]
    pub fn set(&mut self, value: Self) {
        // A value that a panic would have to drop could not stay in registers.
        let value = ManuallyDrop::new(value);
        self.release();
        forget(replace(self, ManuallyDrop::into_inner(value)));
    }

    /// `*self = other.clone()`, likewise.
    #[inline]
    pub(super) fn copy_from(&mut self, other: &Self)
    where
        O: Clone,
    {
        match other {
            Self::Text(text) => self.set(Self::Text(text.clone())),
            Self::Object(object) => self.set(Self::Object(object.clone())),
            Self::Bool(truth) => self.set(Self::Bool(*truth)),
            Self::Int(number) => self.set(Self::Int(*number)),
            Self::List(list) => self.set(Self::List(list.clone())),
            Self::Map(map) => self.set(Self::Map(map.clone())),
            _ => self.clone_from(other),
        }
    }

    #[inline]
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Byte(byte) => Some(i64::from(*byte)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn as_map(&self) -> Option<&Map<'a, O>> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    pub fn as_object(&self) -> Option<&O> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

impl<'a, O: Clone + Eq + Hash> Value<'a, O> {
    /// As `%T` prints it.
    pub fn type_name(&self, host: &impl Host<'a, Object = O>) -> &'static str {
        match self {
            Self::Nil => "<nil>",
            Self::NilPointer(name) => name,
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Byte(_) => "uint8",
            Self::Float(_) => "float64",
            Self::Complex(..) => "complex128",
            Self::Text(_) => "string",
            Self::List(list) => list.type_name(),
            Self::Map(map) => map.type_name(),
            Self::Object(object) => host.type_name(object),
        }
    }

    /// For messages: "nil", or "a value of type `int`".
    pub fn describe(&self, host: &impl Host<'a, Object = O>) -> String {
        match self {
            Self::Nil => "nil".to_owned(),
            Self::NilPointer(name) => format!("a nil `{name}`"),
            _ => format!("a value of type `{}`", self.type_name(host)),
        }
    }

    #[inline]
    pub fn is_true(&self, host: &impl Host<'a, Object = O>) -> bool {
        match self {
            Self::Nil | Self::NilPointer(_) => false,
            Self::Bool(truth) => *truth,
            Self::Int(number) => *number != 0,
            Self::Byte(byte) => *byte != 0,
            Self::Float(number) => *number != 0.0,
            Self::Complex(real, imaginary) => *real != 0.0 || *imaginary != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::List(list) => !list.items().is_empty(),
            Self::Map(map) => map.size() != 0,
            Self::Object(object) => host.is_true(object),
        }
    }

    /// Treats the engine's own strings, lists and maps and the host's alike.
    #[inline]
    pub fn shape<'s>(&'s self, host: &'s impl Host<'a, Object = O>) -> Shape<'s> {
        match self {
            Self::Text(text) => Shape::Text(text),
            Self::List(list) => Shape::List(list.items().len()),
            Self::Map(map) => Shape::Map(map.size()),
            Self::Object(object) => host.shape(object),
            _ => Shape::Opaque,
        }
    }

    /// An element of a list, if this is one and is long enough.
    #[inline]
    pub fn item(&self, host: &impl Host<'a, Object = O>, position: usize) -> Option<Self> {
        match self {
            Self::List(list) => list.items().get(position).cloned(),
            Self::Object(object) => match host.shape(object) {
                Shape::List(length) if position < length => Some(host.item(object, position)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The elements of a list.
    pub fn items(&self, host: &impl Host<'a, Object = O>) -> Option<Cow<'_, [Self]>> {
        match (self, self.shape(host)) {
            (Self::List(list), _) => Some(list.items().into()),
            (Self::Object(object), Shape::List(length)) => {
                Some((0..length).map(|position| host.item(object, position)).collect())
            }
            _ => None,
        }
    }

    /// The keys and values of a map, sorted by key.
    pub fn entries(&self, host: &impl Host<'a, Object = O>) -> Option<Vec<(Self, Self)>> {
        match (self, self.shape(host)) {
            (Self::Map(map), _) => {
                let mut entries = map.entries();
                entries.sort_by(|(a, _), (b, _)| a.key_order(b));
                Some(entries)
            }
            (Self::Object(object), Shape::Map(size)) => {
                Some((0..size).map(|at| (host.key(object, at), host.item(object, at))).collect())
            }
            _ => None,
        }
    }

    /// What a map holds under `key`.
    pub fn lookup(&self, host: &impl Host<'a, Object = O>, key: &Self) -> Option<Self> {
        match (self, self.shape(host)) {
            (Self::Map(map), _) => map.get(key),
            (Self::Object(object), Shape::Map(size)) => {
                let position = (0..size).find(|at| host.key(object, *at) == *key)?;
                Some(host.item(object, position))
            }
            _ => None,
        }
    }

    /// Refuses what Go cannot hash.
    #[inline]
    pub fn as_key(&self, host: &impl Host<'a, Object = O>) -> Result<&Self, Fault> {
        match self.shape(host) {
            Shape::List(_) | Shape::Map(_) => {
                Err(format!("{} cannot be a map key", self.describe(host)).into())
            }
            _ => Ok(self),
        }
    }

    /// Go orders keys of different types, and pointers, by address. Here the order of types is
    /// fixed, and objects are equal so that they stay in the order of insertion.
    fn key_order(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| match value {
            Self::Nil => 0,
            Self::Text(_) => 1,
            Self::Byte(_) => 2,
            Self::Int(_) => 3,
            Self::Complex(..) => 4,
            Self::Float(_) => 5,
            Self::Bool(_) => 6,
            _ => 7,
        };
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => str::cmp(a, b),
            (Self::Byte(a), Self::Byte(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Complex(a, i), Self::Complex(b, j)) => a.total_cmp(b).then(i.total_cmp(j)),
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl<O: PartialEq> PartialEq for Value<'_, O> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => same_text(a, b),
            (Self::Int(a), Self::Int(b)) => a == b,
            _ => self.equals_otherwise(other),
        }
    }
}

impl<O: PartialEq> Value<'_, O> {
    fn equals_otherwise(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Nil, Self::Nil) => true,
            (Self::NilPointer(a), Self::NilPointer(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Byte(a), Self::Byte(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Complex(a, i), Self::Complex(b, j)) => {
                (a.to_bits(), i.to_bits()) == (b.to_bits(), j.to_bits())
            }
            (Self::List(a), Self::List(b)) if a.items().is_empty() && b.items().is_empty() => {
                a.type_name() == b.type_name()
            }
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            (Self::Map(a), Self::Map(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl<O: Eq> Eq for Value<'_, O> {}

impl<O: Hash> Hash for Value<'_, O> {
    #[inline]
    fn hash<S: Hasher>(&self, state: &mut S) {
        match self {
            Self::Text(text) => str::hash(text, state),
            Self::Object(object) => object.hash(state),
            Self::Int(number) => number.hash(state),
            Self::Byte(byte) => byte.hash(state),
            Self::Bool(truth) => truth.hash(state),
            Self::Float(number) => number.to_bits().hash(state),
            Self::Complex(real, imaginary) => (real.to_bits(), imaginary.to_bits()).hash(state),
            Self::Nil | Self::NilPointer(_) | Self::List(_) | Self::Map(_) => {}
        }
    }
}

impl<O> From<bool> for Value<'_, O> {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl<O> From<i64> for Value<'_, O> {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl<O> From<usize> for Value<'_, O> {
    fn from(number: usize) -> Self {
        Self::Int(number as i64)
    }
}

impl<O> From<f64> for Value<'_, O> {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl<'a, O> From<&'a str> for Value<'a, O> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl<'a, O> From<&'a String> for Value<'a, O> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

impl<O> From<String> for Value<'_, O> {
    fn from(text: String) -> Self {
        Self::copy_text(&text)
    }
}

//! Copies of values that another thread can use.

use crate::gotemplate::Value;

/// Any value but a map, whose changes a copy would miss.
pub enum Portable<O> {
    Nil,
    NilPointer(&'static str),
    Bool(bool),
    Int(i64),
    Byte(u8),
    Float(f64),
    Complex(f64, f64),
    Text(String),
    List(&'static str, Vec<Self>),
    Object(O),
}

impl<O: Clone> Portable<O> {
    /// Takes the steps of copying from `allowance`, and fails if that is too small.
    pub fn new(value: &Value<O>, allowance: &mut usize) -> Option<Self> {
        *allowance = allowance.checked_sub(1 + value.as_text().map_or(0, str::len) / 8)?;
        Some(match value {
            Value::Nil => Self::Nil,
            Value::NilPointer(name) => Self::NilPointer(name),
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(number) => Self::Int(*number),
            Value::Byte(byte) => Self::Byte(*byte),
            Value::Float(number) => Self::Float(*number),
            Value::Complex(real, imaginary) => Self::Complex(*real, *imaginary),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Object(object) => Self::Object(object.clone()),
            Value::Map(_) => return None,
            Value::List(list) => {
                // Flat, since a loop can nest lists deeper than the stack.
                let flat = |item: &Value<O>| match item {
                    Value::List(_) => None,
                    _ => Self::new(item, allowance),
                };
                Self::List(list.type_name(), list.items().iter().map(flat).collect::<Option<_>>()?)
            }
        })
    }

    pub fn value<'a>(&self) -> Value<'a, O> {
        match self {
            Self::Nil => Value::Nil,
            Self::NilPointer(name) => Value::NilPointer(name),
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(number) => Value::Int(*number),
            Self::Byte(byte) => Value::Byte(*byte),
            Self::Float(number) => Value::Float(*number),
            Self::Complex(real, imaginary) => Value::Complex(*real, *imaginary),
            Self::Text(text) => Value::copy_text(text),
            Self::List(name, items) => Value::list(name, items.iter().map(Self::value)),
            Self::Object(object) => Value::Object(object.clone()),
        }
    }
}

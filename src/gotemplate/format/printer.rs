//! Prints one value under one verb, going into lists and maps.

use super::{Spec, float, scalar};
use crate::gotemplate::{Fault, Host, Shape, Value, limits};
use std::fmt::Write;
use std::hash::Hash;

impl<'a, O: Clone + Eq + Hash> Value<'a, O> {
    /// Appends what `%v` prints. It fails only at a limit.
    #[inline]
    pub fn print(&self, host: &impl Host<'a, Object = O>, out: &mut String) -> Result<(), Fault> {
        match self {
            Self::Text(text) => out.push_str(text),
            Self::Int(digit @ 0..=9) => out.push(char::from(b'0' + *digit as u8)),
            Self::Int(number) => _ = write!(out, "{number}"),
            Self::Float(whole @ 1.0..1e6) if whole.fract() == 0.0 => {
                _ = write!(out, "{}", *whole as u32)
            }
            Self::Object(object) if host.prints_itself(object) => host.print(object, out),
            _ => format_value(host, &Spec::plain(), self, 0, out)?,
        }
        limits::check_text(out.len())
    }
}

/// Go's `Sprint`: a space goes between two operands if neither is a string.
pub fn print<'a, H: Host<'a>>(
    host: &H,
    values: &[Value<'a, H::Object>],
    out: &mut String,
) -> Result<(), Fault> {
    let mut follows_string = true;
    for value in values {
        let is_string = matches!(value.shape(host), Shape::Text(_));
        if !is_string && !follows_string {
            out.push(' ');
        }
        follows_string = is_string;
        value.print(host, out)?;
    }
    Ok(())
}

/// Go's `Sprintln`.
pub fn println<'a, H: Host<'a>>(
    host: &H,
    values: &[Value<'a, H::Object>],
    out: &mut String,
) -> Result<(), Fault> {
    for (position, value) in values.iter().enumerate() {
        if position > 0 {
            out.push(' ');
        }
        value.print(host, out)?;
    }
    out.push('\n');
    Ok(())
}

/// `depth` counts the collections around the value.
pub(super) fn format_value<'a, H: Host<'a>>(
    host: &H,
    spec: &Spec,
    value: &Value<'a, H::Object>,
    depth: usize,
    out: &mut String,
) -> Result<(), Fault> {
    let word = |word: &str, out: &mut String| spec.pad(word, out);
    match value {
        Value::Nil if depth > 0 && spec.go_syntax => out.push_str("interface {}(nil)"),
        Value::Nil if depth > 0 => out.push_str("<nil>"),
        Value::Nil if !matches!(spec.verb, 'v' | 'T') => _ = write!(out, "%!{}(<nil>)", spec.verb),
        Value::Nil => word("<nil>", out),
        _ if spec.verb == 'T' => {
            scalar::string(&Spec { verb: 's', ..*spec }, value.type_name(host), out);
        }
        Value::NilPointer(name) if spec.go_syntax => _ = write!(out, "({name})(nil)"),
        Value::NilPointer(_) => word("<nil>", out),
        Value::Bool(truth) if matches!(spec.verb, 'v' | 't') => {
            word(if *truth { "true" } else { "false" }, out);
        }
        Value::Object(object) if host.prints_itself(object) => {
            let mut text = String::new();
            host.print(object, &mut text);
            if spec.go_syntax || !scalar::string(spec, &text, out) {
                out.push_str(&text);
            }
        }
        _ => match value.shape(host) {
            Shape::List(_) | Shape::Map(_) => format_collection(host, spec, value, depth, out)?,
            _ if format_scalar(host, spec, value, out) => {}
            _ => {
                _ = write!(out, "%!{}({}=", spec.verb, value.type_name(host));
                format_value(host, &Spec { verb: 'v', ..*spec }, value, depth, out)?;
                out.push(')');
            }
        },
    }
    limits::check_text(out.len())
}

/// Says whether the verb suits the value.
fn format_scalar<'a, H: Host<'a>>(
    host: &H,
    spec: &Spec,
    value: &Value<'a, H::Object>,
    out: &mut String,
) -> bool {
    match (value, value.shape(host)) {
        (_, Shape::Text(text)) => scalar::string(spec, text, out),
        (Value::Int(number), _) => scalar::integer(spec, *number, out),
        (Value::Byte(byte), _) if spec.go_syntax => {
            scalar::integer(&Spec { verb: 'x', sharp: true, ..*spec }, i64::from(*byte), out)
        }
        (Value::Byte(byte), _) => scalar::integer(spec, i64::from(*byte), out),
        (Value::Float(number), _) => float::float(spec, *number, out),
        (Value::Complex(real, imaginary), _) if float::suits(spec.verb) => {
            out.push('(');
            float::float(spec, *real, out);
            float::float(&Spec { plus: true, ..*spec }, *imaginary, out);
            out.push_str("i)");
            true
        }
        _ => false,
    }
}

fn format_collection<'a, H: Host<'a>>(
    host: &H,
    spec: &Spec,
    value: &Value<'a, H::Object>,
    depth: usize,
    out: &mut String,
) -> Result<(), Fault> {
    if depth == limits::PRINT_DEPTH {
        let message =
            format!("cannot print a value that is nested past the limit of {depth} levels");
        return Err(message.into());
    }
    let entries = value.entries(host);
    let (open, gap, close) = match spec.go_syntax {
        true => ("{", ", ", '}'),
        false => (if entries.is_some() { "map[" } else { "[" }, " ", ']'),
    };
    out.extend([if spec.go_syntax { value.type_name(host) } else { "" }, open]);
    for (position, (key, item)) in entries.iter().flatten().enumerate() {
        out.push_str(if position > 0 { gap } else { "" });
        format_value(host, spec, key, depth + 1, out)?;
        out.push(':');
        format_value(host, spec, item, depth + 1, out)?;
    }
    for (position, item) in value.items(host).unwrap_or_default().iter().enumerate() {
        out.push_str(if position > 0 { gap } else { "" });
        format_value(host, spec, item, depth + 1, out)?;
    }
    out.push(close);
    Ok(())
}

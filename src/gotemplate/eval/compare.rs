//! Go's rules for `eq` and `lt`: values compare only within one basic kind.

use crate::gotemplate::{Fault, Host, Shape, Value};
use std::cmp::Ordering;

#[inline]
pub fn equal<'a, H: Host<'a>>(
    host: &H,
    left: &Value<'a, H::Object>,
    right: &Value<'a, H::Object>,
) -> Result<bool, Fault> {
    use Value::{Bool, Complex, Nil, NilPointer, Object, Text};
    match (left, right) {
        (Text(a), Text(b)) => Ok(**a == **b),
        (Nil | NilPointer(_), Nil | NilPointer(_)) => Ok(true),
        (Nil, _) | (_, Nil) => Ok(false),
        (Bool(a), Bool(b)) => Ok(a == b),
        (Complex(a, i), Complex(b, j)) => Ok(a == b && i == j),
        (Object(_) | NilPointer(_), Object(_) | NilPointer(_))
            if left.shape(host) == Shape::Opaque && right.shape(host) == Shape::Opaque =>
        {
            Ok(left == right)
        }
        _ => order(host, left, right).map(Ordering::is_eq),
    }
}

pub fn order<'a, H: Host<'a>>(
    host: &H,
    left: &Value<'a, H::Object>,
    right: &Value<'a, H::Object>,
) -> Result<Ordering, Fault> {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        return Ok(a.cmp(&b));
    }
    let order = match (left, right, left.shape(host), right.shape(host)) {
        (Value::Float(a), Value::Float(b), ..) => a.partial_cmp(b),
        (.., Shape::Text(a), Shape::Text(b)) => Some(a.cmp(b)),
        _ => None,
    };
    order.ok_or_else(|| {
        format!("cannot compare {} with {}", left.describe(host), right.describe(host)).into()
    })
}

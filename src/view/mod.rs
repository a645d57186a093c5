//! The model as plain data, for templates and `dump`.

/// A map with the keys in the order given.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        tera::Value::from(tera::Map::from_iter([
            $((tera::value::Key::Str(stringify!($key)), tera::Value::from($value))),*
        ]))
    };
}

pub mod language;
pub mod test;

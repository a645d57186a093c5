//! A language as plain data: what `defgen dump` prints, and what Tera templates see.
//!
//! Users store dumps, so a key is never renamed or removed without a new [`VERSION`].

mod case;
mod declarations;
mod language;
pub(crate) mod outline;
mod shared;
mod table;
pub(crate) mod test;

pub use crate::def::{AttributeValue, DisplayPart};
pub use declarations::*;
pub(crate) use language::{Detail, Layout};
pub use shared::Shared;
pub use table::{OverloadRow, ParameterRow, Table, TemplateRow};

/// The version of the schema. Within one, keys are only ever added.
pub const VERSION: u32 = 1;

/// Text that is cheap to clone.
pub type Text = std::sync::Arc<str>;

/// The attributes that the language's rules declare, as written on one declaration.
pub type Attributes = indexmap::IndexMap<Text, AttributeValue>;

/// All that a language or a test can hold.
pub(crate) fn structs() -> impl Iterator<Item = &'static outline::Struct> {
    [declarations::STRUCTS, table::STRUCTS, test::STRUCTS, case::STRUCTS].into_iter().flatten()
}

/// The fields of a struct.
pub(crate) fn variables(view: &impl serde::Serialize) -> tera::Map {
    tera::Value::from_serializable(view).into_map().expect("a view is a struct")
}

/// The fields of a struct or a map, as the variables of a template.
pub(crate) fn context(view: &impl serde::Serialize) -> tera::Context {
    tera::Context::from_serialize(view).expect("a view is a struct")
}

pub(crate) fn list<T, V>(items: impl IntoIterator<Item = T>, view: impl FnMut(T) -> V) -> Vec<V> {
    items.into_iter().map(view).collect()
}

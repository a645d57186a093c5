//! A language as plain data: what `defgen dump` prints, and what Tera templates see.
//!
//! Users store dumps, so a key is never renamed or removed without a new [`VERSION`].

/// Declares structs that templates see. `FIELDS` names the fields of all of them, so that a
/// misspelled one can be told from one that this language happens not to fill.
macro_rules! schema {
    ($($(#[$about:meta])* pub struct $name:ident {
        $($(#[$note:meta])* pub $field:ident: $type:ty,)*
    })*) => {
        $($(#[$about])*
        #[derive(Clone, Debug, serde::Serialize)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$note])* pub $field: $type,)*
        })*
        pub(crate) const FIELDS: &[&str] = &[$($(stringify!($field),)*)*];
    };
}
pub(crate) use schema;

mod case;
mod declarations;
mod language;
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

/// The name of every field that a language or a test can have.
pub(crate) fn fields() -> impl Iterator<Item = &'static str> {
    [declarations::FIELDS, table::FIELDS, test::FIELDS, case::FIELDS, &["template"]]
        .into_iter()
        .flatten()
        .map(|field| field.trim_start_matches("r#"))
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

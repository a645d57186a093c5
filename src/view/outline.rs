//! The names and types of the fields that templates see, by which their mistakes are found.

/// Declares structs that templates see, and describes them in `STRUCTS`.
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
        pub(crate) const STRUCTS: &[$crate::view::outline::Struct] = &[$($crate::view::outline::Struct {
            name: stringify!($name),
            fields: &[$($crate::view::outline::Field {
                spelling: stringify!($field),
                ty: stringify!($type),
                attributes: stringify!($($note)*),
            },)*],
        },)*];
    };
}
pub(crate) use schema;

pub struct Struct {
    pub name: &'static str,
    pub fields: &'static [Field],
}

/// As Rust spells it.
pub struct Field {
    pub spelling: &'static str,
    pub ty: &'static str,
    pub attributes: &'static str,
}

impl Field {
    pub fn name(&self) -> &'static str {
        self.spelling.trim_start_matches("r#")
    }

    /// Whether what it holds stands beside the other fields, instead of under its name.
    pub fn is_flattened(&self) -> bool {
        self.attributes.contains("serde(flatten)")
    }
}

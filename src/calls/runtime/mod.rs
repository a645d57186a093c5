//! The resolver itself. The output `rust` holds the files of this folder word for word, so they use
//! only the standard library and each other. `templates/intrinsic/` has their twin in C++.

// Generated modules export parts that defgen has no use for.
#![allow(dead_code)]

pub mod parse;
pub mod print;
pub mod refusal;
pub mod resolve;
pub mod table;
pub mod trial;
pub mod types;

/// A generated module makes these two static references.
type List<T> = Vec<T>;
type Text = std::sync::Arc<str>;

/// Each file's module name and text.
pub const SOURCES: [(&str, &str); 7] = [
    ("types", include_str!("types.rs")),
    ("table", include_str!("table.rs")),
    ("trial", include_str!("trial.rs")),
    ("resolve", include_str!("resolve.rs")),
    ("refusal", include_str!("refusal.rs")),
    ("print", include_str!("print.rs")),
    ("parse", include_str!("parse.rs")),
];

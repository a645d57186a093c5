//! Go's `text/template` language. It knows nothing of Dawn.
//!
//! [`Template::parse`] makes instructions that threads can share, and [`execute`] runs them. Data and
//! functions come from a [`Host`]; functions that suit every host come from a [`Library`].

mod args;
mod code;
mod collections;
mod eval;
mod format;
mod host;
mod library;
pub mod limits;
mod memory;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod value;

pub use args::{Args, Fault, Reply};
pub use code::Template;
pub use collections::{List, Map};
pub use eval::execute;
pub use format::printf;
pub(crate) use host::symbols;
pub use host::{Host, Shape, Symbol};
pub use library::{Library, Outcome};
pub use syntax::{Vocabulary, refuse_conflict};
pub use text::Text;
pub use value::Value;

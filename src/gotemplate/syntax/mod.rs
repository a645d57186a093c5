//! From text to a tree in which every name is resolved. pest's types stay inside.

mod blocks;
mod conflict;
mod literal;
mod pipeline;
mod scope;
mod tokens;
pub(super) mod tree;
mod vocabulary;

pub(super) use blocks::parse;
pub use conflict::refuse_conflict;
pub use vocabulary::Vocabulary;
pub(super) use vocabulary::{Builtin, Callee};

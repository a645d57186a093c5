//! Runs a parsed template by walking its tree.

mod builtins;
mod compare;
mod expr;
mod failure;
mod machine;
mod members;
mod memo;
mod nodes;
mod portable;
mod share;

pub use machine::execute;

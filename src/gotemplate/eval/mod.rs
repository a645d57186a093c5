//! Runs the instructions of a template.

mod builtins;
mod calls;
mod compare;
mod failure;
mod loops;
mod machine;
mod members;
mod memo;
mod portable;
mod run;
mod share;
mod stack;
mod templates;

pub use machine::execute;

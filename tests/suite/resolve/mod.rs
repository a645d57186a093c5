//! Overload resolution: `defgen resolve`, and the generated C++ and Rust.

mod calls;
mod command;
mod generated;
mod guide;
mod names;
mod programs;
mod rules;
#[cfg(feature = "judges")]
mod tint;

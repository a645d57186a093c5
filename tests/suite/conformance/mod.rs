//! The conformance tests that defgen writes, and the runner that puts them before a compiler.

mod generated;
pub mod manual;
mod reference;
mod runner;

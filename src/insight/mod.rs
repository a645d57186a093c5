//! Questions about a project that generate nothing: lint, diff by meaning, explain, and what to
//! watch. Answers are data; nothing here prints or writes.

pub mod diff;
pub mod explain;
pub mod git;
pub mod interest;
pub mod lint;
pub mod renames;
mod shape;
mod snapshot;

pub use snapshot::Snapshot;

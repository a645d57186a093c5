//! Generates intrinsic tables, shader tests and BUILD files from `.def` files.

pub mod base;
pub mod buildgraph;
pub mod config;
pub mod engine;
pub mod gotmpl;
pub mod stages;

//! Each stage adds its files to the plan.

pub mod build;

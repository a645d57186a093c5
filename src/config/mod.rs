//! Typed settings: `defgen.toml` and the Dawn preset. Unknown keys are errors.

pub mod build;
pub mod sign;
pub mod toml_file;

//! Typed settings: `defgen.toml` and the Dawn preset. Unknown keys are errors.

pub mod build;
pub mod preset;
pub mod settings;
pub mod sign;
pub mod toml_file;

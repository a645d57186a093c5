//! What follows from a model and its rules: tables, permutations and spellings. Pure functions only.

pub mod aliases;
mod language;
pub mod pack;
mod permute;
pub mod scramble;
mod shapes;
pub mod signature;
pub mod spell;
pub mod table;

pub use language::Language;
pub use permute::{Permutation, Permutations, number_values};

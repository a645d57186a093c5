//! From the text of one `.def` file to its declarations. Pest's types stay inside this module.

pub mod ast;
mod comments;
mod grammar;
mod mistakes;
mod parse;
mod print;
pub mod tokens;

pub use mistakes::replacing;
pub use parse::parse;
pub use print::Joined;
pub use tokens::KEYWORDS;

//! Go's `text/template` language. It knows nothing of Dawn.

mod args;
mod collections;
mod host;
mod memory;
mod text;
mod value;

pub use args::{Args, Fault, Reply};
pub use collections::{List, Map};
pub use host::{Host, Shape, Symbol, symbols};
pub use text::Text;
pub use value::Value;

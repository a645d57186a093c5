//! What every layer shares: text with places, diagnostics, reading inputs, and the plan of outputs.
//! Nothing here knows the `.def` language, a template engine or Dawn.

pub mod diagnostic;
pub mod header;
pub mod inputs;
pub mod limits;
pub mod names;
pub mod paths;
pub mod plan;
pub mod program;
mod screening;
pub mod source;

pub use diagnostic::{Diagnostic, Diagnostics, Result};
pub use source::{Source, Span};

/// Hash maps for look-ups only: their order must never reach an output.
pub use foldhash::{HashMap, HashSet};

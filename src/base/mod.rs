//! What every layer shares: text with places, diagnostics, and reading inputs.
//! Nothing here knows the `.def` language, a template engine or Dawn.

pub mod diagnostic;
pub mod disk;
pub mod finding;
pub mod inputs;
pub mod limits;
pub mod names;
pub mod parallel;
pub mod paths;
pub mod program;
pub mod source;
pub mod stamps;
pub mod toml_file;

pub use diagnostic::{Diagnostic, Diagnostics, Result};
pub use source::{Source, Span};

/// Hash maps for look-ups only: their order must never reach an output.
pub use foldhash::{HashMap, HashSet};

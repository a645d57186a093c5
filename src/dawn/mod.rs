//! All that exists only for Dawn: its checkouts and their eras, its templates, and its BUILD files.
//! No module above this one in `docs/architecture.md` knows any of it.

pub mod build;
pub mod build_rules;
mod buildtools;
pub mod checkout;
pub mod checks;
mod enumerators;
pub mod functions;
pub mod graph;
mod model;
mod preset;
mod settings;
mod sign;
#[cfg(feature = "cli")]
pub mod targets;
pub mod templates;
mod timeline;
mod year2021;

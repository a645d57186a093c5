//! Generates intrinsic tables, shader tests and BUILD files from `.def` files.
//!
//! [`plan`] and [`render`] work in memory and return [`Changes`], which can be inspected or written.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! let def = folder.path().join("scales.def");
//! std::fs::write(&def, "type gram\nfn weigh(load: gram) -> gram\n")?;
//!
//! let mut options = defgen::Options::default();
//! options.out = Some(folder.path().join("generated"));
//! let changes = defgen::render(&def, None, &options)?;
//! assert!(changes.stale().any(|path| path == "builtin_fn.h"));
//!
//! changes.write()?;
//! assert_eq!(defgen::render(&def, None, &options)?.stale().count(), 0);
//! # Ok(()) }
//! ```
//!
//! [`load`] gives a language as data. `docs/builds.md` shows a whole `build.rs`.

// The lower layers have parts that only the command line calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// docs/architecture.md shows the layers; each module uses only those below it.
mod base;
mod calls;
mod conformance;
mod def;
mod derive;
mod gotemplate;
mod output;
mod project;
mod render;
mod rules;
pub mod view;

mod dawn;
mod workspace;

mod api;
mod options;

// Only the command line asks these questions.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod diff;
#[cfg(feature = "cli")]
mod explain;
#[cfg(feature = "cli")]
mod git;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod lint;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "cli")]
mod snapshot;

pub use api::{Changes, load, plan, render};
pub use base::diagnostic::Severity;
pub use base::{Diagnostic, Diagnostics, Source, Span};
pub use options::Options;
pub use workspace::Stage;

//! Stops a template that would not end, or would fill the memory.
//!
//! Tera has no limits and no hooks. So a project's template is given to it with probes: calls that
//! change no value and count what the run uses. Counting, and not timing, gives one answer on every machine.

pub mod meter;
mod probes;

pub use probes::Probed;

//! The two template engines, and what templates see through them. Neither imports the other.

pub mod emitter;
pub mod go;
pub mod go_model;
pub mod tera;

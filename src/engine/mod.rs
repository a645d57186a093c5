//! Adapters between the template engines and the rest. Neither imports the other.

pub mod go;

//! A warning, with what may allow it.

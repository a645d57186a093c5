//! Overload resolution.

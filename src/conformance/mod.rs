//! The calls that a compiler must accept, and those that it must refuse.

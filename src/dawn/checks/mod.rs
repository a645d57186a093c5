//! Checks that exist only for Dawn.

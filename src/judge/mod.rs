//! Runs a compiler on tests.

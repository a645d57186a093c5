//! Targets and their dependencies, as the `#include` lines of a source tree imply them.

//! Questions about a project that generate nothing: lint, diff by meaning, explain.

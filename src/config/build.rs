//! Settings of the `build` stage.

/// The `[build]` table of a checkout's `defgen.toml`.
#[derive(Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildSettings {}

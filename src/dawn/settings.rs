//! The tables of `defgen.toml` that only a checkout has.

use super::build_rules::BuildSettings;
use crate::output::header::HeaderFormat;
use crate::rules::RulesFile;
use serde::Deserialize;
use toml::Spanned;

/// The project reads all other keys, and refuses those that nobody knows.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CheckoutTables {
    pub dawn: DawnSettings,
    pub build: BuildSettings,
}

/// What a checkout changes in the Dawn preset.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DawnSettings {
    pub era: Option<Spanned<String>>,
    pub header: Option<Spanned<HeaderFormat>>,
    pub rules: RulesFile,
    /// The folders whose templates each stage runs.
    pub sources: Option<Vec<String>>,
    pub tests: Option<Vec<String>>,
}

//! The keys of the built-in Dawn preset, `defs/dawn/preset.toml`, which explains them.

use super::sign::Sign;
use crate::output::header::HeaderFormat;
use crate::rules::RulesFile;
use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    #[serde(default)]
    pub applies_if: Vec<Sign>,
    #[serde(default)]
    pub dialect: Dialect,
    pub shapes: IndexMap<String, Vec<String>>,
    pub build_files: bool,
    pub sources: Vec<String>,
    pub tests: Vec<String>,
    pub languages: IndexMap<String, PresetLanguage>,
    pub header: HeaderFormat,
    pub rules: RulesFile,
    #[serde(default)]
    pub too_old: Vec<Sign>,
    pub eras: Vec<Era>,
}

/// How `.def` files and templates are spelled.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub enum Dialect {
    #[default]
    Today,
    #[serde(rename = "2021")]
    Year2021,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PresetLanguage {
    pub def: String,
    pub mirrors: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Era {
    /// The day on which it starts.
    pub name: String,
    pub commit: String,
    /// If all of these hold, the checkout is older than this era.
    #[serde(default)]
    pub older_if: Vec<Sign>,
    /// How it differs from the era after it.
    #[serde(default)]
    pub rules: RulesFile,
    pub formatter: Option<Formatter>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Formatter {
    pub program: String,
    endings: Vec<String>,
}

impl Formatter {
    pub fn applies_to(&self, path: &str) -> bool {
        self.endings.iter().any(|ending| path.ends_with(ending))
    }
}

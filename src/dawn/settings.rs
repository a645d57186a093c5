//! The tables of `defgen.toml` that only a checkout has.

use super::build_rules::BuildSettings;
use crate::base::{Source, Span};
use crate::output::header::HeaderFormat;
use crate::rules::RulesFile;
use serde::Deserialize;
use std::sync::Arc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The project reads all other keys, and refuses those that nobody knows.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CheckoutTables {
    pub dawn: DawnSettings,
    pub build: Option<BuildSettings>,
}

/// What a checkout changes in the Dawn preset.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DawnSettings {
    pub era: Option<String>,
    pub header: Option<Spanned<HeaderFormat>>,
    pub rules: RulesFile,
    /// The folders whose templates each stage runs.
    pub sources: Option<Vec<String>>,
    pub tests: Option<Vec<String>>,
}

/// Finds where in `defgen.toml` a setting stands, so that the settings themselves are plain values.
#[derive(Clone, Debug)]
pub struct Places(pub Arc<Source>);

impl Places {
    /// Each step is a key of a table, or a string of a list. It goes as far as the file does.
    pub fn of(&self, steps: &[&str]) -> Span {
        let document = DeValue::Table(DeTable::parse_recoverable(&self.0.text).0.into_inner());
        let (mut value, mut bytes) = (&document, 0..0);
        for &step in steps {
            let found = match value {
                DeValue::Table(table) => table.get_key_value(step).map(|(key, value)| {
                    (if value.get_ref().is_str() { value.span() } else { key.span() }, value)
                }),
                DeValue::Array(items) => (items.iter())
                    .find(|item| item.get_ref().as_str() == Some(step))
                    .map(|item| (item.span(), item)),
                _ => None,
            };
            let Some((place, inner)) = found else { break };
            (bytes, value) = (place, inner.get_ref());
        }
        self.0.span(bytes)
    }
}

//! The keys of `defgen.toml`. `docs/projects.md` is their reference.

use super::build::BuildSettings;
use crate::base::header::HeaderFormat;
use crate::rules::{FormatVersion, RulesFile};
use crate::sema::ImportPath;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

pub const FILE_NAME: &str = "defgen.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(rename = "version")]
    _version: FormatVersion,
    pub import_paths: Vec<ImportPath>,
    /// The folder whose templates replace those of the pack, or add to them.
    pub templates: Option<Spanned<String>>,
    /// The text above the banner. `{year}` is the copyright year.
    pub license: Option<String>,
    pub languages: IndexMap<Spanned<String>, LanguageSettings>,
    pub lint: LintSettings,
    pub dawn: Option<Spanned<DawnSettings>>,
    pub build: BuildSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    pub def: Spanned<String>,
    pub out: Spanned<String>,
    pub rules: Option<Spanned<String>>,
    /// The tests to write, each as `builtin` or `builtin/hash`; all by default.
    pub tests: Option<Vec<String>>,
    /// A language whose shared overloads must agree with this one's.
    pub mirrors: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LintSettings {
    /// `rule`, or `rule:name` for the findings about one name.
    pub allow: Vec<Spanned<String>>,
}

/// What a checkout changes in the Dawn preset.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DawnSettings {
    pub era: Option<Spanned<String>>,
    pub header: Option<HeaderFormat>,
    pub rules: RulesFile,
    /// The folders whose templates each stage runs.
    pub sources: Option<Vec<String>>,
    pub tests: Option<Vec<String>>,
}

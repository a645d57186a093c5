//! The keys of `defgen.toml`. `docs/projects.md` is their reference.

use crate::def::ImportPath;
use crate::rules::FormatVersion;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

pub const FILE_NAME: &str = "defgen.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SettingsFile {
    #[serde(rename = "version")]
    _version: FormatVersion,
    pub import_paths: Vec<Spanned<ImportPath>>,
    /// The folder whose templates replace the built-in ones, or add to them.
    pub templates: Option<Spanned<String>>,
    /// The text above the banner. `{year}` is the copyright year.
    pub license: Option<Spanned<String>>,
    pub languages: IndexMap<Spanned<String>, LanguageSettings>,
    /// The languages that a template of the project runs for, if not all.
    pub template_languages: IndexMap<Spanned<String>, Vec<Spanned<String>>>,
    pub lint: LintSettings,
    /// These two are for a [`super::Preset`] to read.
    pub dawn: Option<Spanned<IgnoredAny>>,
    pub build: Option<Spanned<IgnoredAny>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    pub def: Spanned<String>,
    pub out: Spanned<String>,
    pub rules: Option<Spanned<String>>,
    /// The tests to write, each as `builtin` or `builtin/hash`; all by default.
    pub tests: Option<Vec<Spanned<String>>>,
    /// The built-in outputs to write.
    pub outputs: Option<Vec<Spanned<String>>>,
    /// A language whose shared overloads must agree with this one's.
    pub mirrors: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LintSettings {
    /// `rule`, or `rule:name` for the findings about one name.
    pub allow: Vec<Spanned<String>>,
}

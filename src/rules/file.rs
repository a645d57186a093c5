//! The keys of a rules file. `docs/rules.md` is their reference.

use super::{CallsFile, Format, Pattern, Selector, Term};
use crate::def::AttributeRule;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

/// The property that spells a type in the language's own syntax.
pub const CODE: &str = "code";
/// The properties that every type has without a rule.
pub const BUILT_IN_PROPERTIES: [&str; 9] = [
    "name",
    "text",
    "arguments",
    "number",
    "is",
    "test_value",
    "test_decimal",
    "test_integer",
    "test_unsigned",
];

type ById<T> = IndexMap<Spanned<String>, T>;

/// The format version of a file that users store. There is one so far.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "i64")]
pub struct FormatVersion;

impl TryFrom<i64> for FormatVersion {
    type Error = String;

    fn try_from(version: i64) -> Result<Self, String> {
        (version == 1)
            .then_some(Self)
            .ok_or_else(|| format!("this defgen reads format version 1, not {version}"))
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RulesFile {
    #[serde(rename = "version")]
    _version: FormatVersion,
    /// A bundled language whose rules lie under this file's.
    pub extends: Option<Spanned<String>>,
    /// Rules of the layers below to remove, as `section.id`.
    pub without: Vec<Spanned<String>>,
    /// The stages that `@stage` can name.
    pub stage_names: Option<Spanned<Vec<String>>>,
    pub attributes: ById<AttributeRule>,
    pub table: TableRules,
    pub cpp: Cpp,
    pub tests: Option<Spanned<Tests>>,
    pub conformance: Option<Spanned<super::Conformance>>,
    pub vars: toml::Table,
    pub classes: ById<Pattern>,
    pub elements: ById<usize>,
    pub wrappers: ById<usize>,
    pub expand: ById<Pattern>,
    pub aliases: ById<Term>,
    pub families: ById<Vec<Term>>,
    pub conversions: ById<IndexMap<String, std::num::NonZeroU8>>,
    pub converts_inside: ById<usize>,
    pub calls: CallsFile,
    pub numbers: ById<Numbers>,
    pub drop: ById<Exclusion>,
    pub omit: ById<Exclusion>,
    pub stages: ById<StageLimit>,
    pub tags: ById<Tag>,
    pub groups: ById<Group>,
    pub spell: ById<Spelling>,
}

/// What makes two rows of Tint's tables the same.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableRules {
    /// Whether parameter rows record `@const`.
    pub const_parameters: Option<bool>,
    /// The enums whose template parameters have a kind of their own instead of `Number`.
    pub template_kinds: Option<Vec<String>>,
    /// The enum whose entries count as parameter names, although no parameter has them.
    pub further_parameter_names: Option<String>,
}

impl TableRules {
    pub fn overlay(&mut self, upper: Self) {
        self.const_parameters = upper.const_parameters.or(self.const_parameters);
        self.further_parameter_names =
            upper.further_parameter_names.or(self.further_parameter_names.take());
        self.template_kinds = upper.template_kinds.or(self.template_kinds.take());
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cpp {
    pub namespace: Option<Spanned<String>>,
    /// What `intrinsic/data.cc` includes.
    pub includes: Option<Spanned<Vec<String>>>,
    /// C++ that stands before the tables.
    pub preamble: Option<String>,
}

impl Cpp {
    pub fn overlay(&mut self, upper: Self) {
        self.namespace = upper.namespace.or(self.namespace.take());
        self.includes = upper.includes.or(self.includes.take());
        self.preamble = upper.preamble.or(self.preamble.take());
    }
}

/// How each permutation becomes a file.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tests {
    /// A template of the template set.
    pub template: String,
    /// Below `tests/`, from `{builtin}`, `{hash}`, `{variant}` and `{stage}`.
    pub path: Format,
    /// One file is written for each.
    #[serde(default = "one_variant")]
    pub variants: Vec<String>,
    #[serde(default = "slashes")]
    pub comment: String,
    /// The stages that a test may use, best first, each with its word in the path.
    #[serde(default)]
    pub stages: IndexMap<String, String>,
}

fn one_variant() -> Vec<String> {
    vec![String::new()]
}

fn slashes() -> String {
    "//".into()
}

/// The values that number templates take. The first rule that matches decides.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Numbers {
    #[serde(default)]
    pub when: Selector,
    /// The name of the template parameter; any by default.
    pub template: Option<String>,
    pub values: Vec<i64>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exclusion {
    pub when: Selector,
    pub why: String,
    /// For `[drop]`: the permutation is legal, so a test of it that exists is no orphan.
    #[serde(default)]
    pub keeps_tests: bool,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StageLimit {
    pub when: Selector,
    pub only: Vec<String>,
}

/// Adds `value` to the list that test templates see as `test.tags.<tag>`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tag {
    #[serde(default)]
    pub when: Selector,
    pub tag: String,
    #[serde(default)]
    pub value: String,
    /// Of the matching rules that share this word, only the first counts.
    pub first_of: Option<String>,
}

/// The builtins with an overload that matches. Each group becomes a C++ predicate.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub when: Selector,
    #[serde(default)]
    pub doc: String,
}

/// Properties of the types that match. For each property, the first rule that gives it decides.
#[derive(Clone, Deserialize)]
pub struct Spelling {
    pub types: Pattern,
    #[serde(flatten)]
    pub properties: IndexMap<String, Format>,
}

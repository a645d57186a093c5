//! The words that a language's rules add to `.def` files: its stages and its own attributes.

use super::Name;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Vocabulary {
    pub stages: Stages,
    pub attributes: IndexMap<String, AttributeRule>,
    /// The enum whose entries join the parameter names.
    pub parameter_enum: Option<String>,
    pub reserved: Reserved,
}

/// C++ identifiers that a source tree's own templates take for themselves.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reserved {
    pub enums: Vec<String>,
    pub entries: Vec<String>,
    /// Those of types, which keep their spelling.
    pub template_parameters: Vec<String>,
}

/// Where an attribute of the language's own may stand, and what it takes.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AttributeRule {
    /// Anywhere by default.
    pub on: Option<Vec<Bearer>>,
    #[serde(default)]
    pub takes: Takes,
}

/// What can have attributes.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bearer {
    Function,
    Parameter,
    Type,
    Enum,
    Entry,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Takes {
    #[default]
    Nothing,
    Text,
    Number,
}

/// The value of an attribute that the rules declare. One that takes nothing is `true`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum AttributeValue {
    Flag(bool),
    Text(Name),
    Integer(i64),
    Fraction(f64),
}

/// The attributes that the rules declare, as written on one declaration.
pub type OwnAttributes = Vec<(Name, AttributeValue)>;

impl Bearer {
    pub const ALL: [Self; 5] =
        [Self::Function, Self::Parameter, Self::Type, Self::Enum, Self::Entry];

    /// The attributes that it has in every language.
    pub fn built_in(self) -> &'static [&'static str] {
        match self {
            Self::Function => &["const", "deprecated", "member_function", "must_use", "stage"],
            Self::Parameter => &["const", "test_value"],
            Self::Type => &["display", "precedence"],
            Self::Enum => &["ns"],
            Self::Entry => &["internal"],
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Function => "a function",
            Self::Parameter => "a parameter",
            Self::Type => "a type",
            Self::Enum => "an enum",
            Self::Entry => "an enum entry",
        }
    }
}

impl Vocabulary {
    /// The names of all the attributes that may stand on `bearer`.
    pub fn attributes_of(&self, bearer: Bearer) -> impl Iterator<Item = &str> {
        let own = self
            .attributes
            .iter()
            .filter(move |(_, rule)| rule.on.as_ref().is_none_or(|on| on.contains(&bearer)));
        bearer.built_in().iter().copied().chain(own.map(|(name, _)| name.as_str()))
    }
}

/// A set of pipeline stages, in the order in which the rules name them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stages(Arc<[Name]>);

impl Stages {
    pub fn has(&self, stage: &str) -> bool {
        self.iter().any(|name| name == stage)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|name| &**name)
    }

    pub fn names(&self) -> Vec<&str> {
        self.iter().collect()
    }

    /// Those of them for which `keep` holds.
    pub fn filter(&self, keep: impl Fn(&str) -> bool) -> Self {
        self.0.iter().filter(|name| keep(name)).cloned().collect()
    }
}

impl FromIterator<Name> for Stages {
    fn from_iter<I: IntoIterator<Item = Name>>(names: I) -> Self {
        Self(names.into_iter().collect())
    }
}

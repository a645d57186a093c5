//! `defs/dawn/lint.toml`, whose comments explain each key.

use crate::base::{HashMap, toml_file};
use crate::project::bundled;
use serde::Deserialize;
use std::sync::LazyLock;

pub static KNOWN: LazyLock<Knowledge> = LazyLock::new(|| {
    let source = bundled::def_file("dawn/lint.toml").expect("it is built in");
    toml_file::parse(&source).expect("the tests read it")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Knowledge {
    pub paste_macros: Vec<String>,
    pub cases: Cases,
    pub side_effects: Need,
    pub type_functions: Need,
    pub const_functions: Need,
    pub operator_names: HashMap<String, String>,
    pub usages: Usages,
    pub largest: HashMap<String, u64>,
    pub indices: Vec<Index>,
    pub syntax: Syntax,
    pub expectations: Expectations,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    pub folder: String,
    pub further_folders: Vec<String>,
    pub endings: Vec<String>,
    pub tests: Vec<String>,
    pub usual_files: Vec<String>,
    pub languages_folder: String,
    pub default_language: String,
    pub builtins_enum: String,
    pub sentinels: Vec<String>,
    pub traps: Vec<String>,
    pub proto_namespace: String,
    pub companions: HashMap<String, Vec<String>>,
}

/// Text that must stand in hand-written C++ for each name of some kind.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Need {
    pub files: Vec<String>,
    /// The files of the languages that have their own.
    #[serde(default)]
    pub files_of: HashMap<String, Vec<String>>,
    pub landmark: String,
    /// If given, only the text from the landmark to this counts.
    pub end: Option<String>,
    /// If this stands there, nothing is needed.
    pub unless: Option<String>,
    pub phrases: Vec<String>,
    pub message: String,
    pub help: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Usages {
    pub language: String,
    pub r#enum: String,
    /// For the names that the C++ adds by hand.
    pub extra: Need,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Index {
    pub counts: Counted,
    pub file: String,
    pub landmark: String,
    /// How many of the type's values cannot be a count.
    pub reserved: u64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counted {
    OverloadsOfOneName,
    Overloads,
    Parameters,
    Templates,
    Matchers,
    MatcherIndices,
    ConstFunctions,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Syntax {
    pub parser: String,
    pub knows_implicit: String,
    pub resolver: String,
    pub names_constants: String,
    pub stages: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectations {
    pub command: String,
}

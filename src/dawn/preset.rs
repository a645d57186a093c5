//! The keys of the built-in Dawn preset, `defs/dawn/preset.toml`, which explains them.

use super::sign::Sign;
use super::timeline::Timeline;
use crate::base::inputs::Inputs;
use crate::base::{Result, Source, toml_file};
use crate::def::Reserved;
use crate::output::header::HeaderFormat;
use crate::project::bundled;
use crate::rules::RulesFile;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    applies_if: Option<Sign>,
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
    pub reserved: Reserved,
    /// Its own eras, if not those of `timeline.toml`.
    timeline: Option<Timeline>,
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

/// A value, and the built-in file that it was read from.
pub type Read<T> = (T, Arc<Source>);

/// The preset that suits a checkout, and its eras.
pub fn choose(inputs: &Inputs) -> Result<(Read<Preset>, Read<Timeline>)> {
    let (mut early, source): Read<Preset> = read("dawn/2021.toml")?;
    if let (Some(sign), Some(timeline)) = (&early.applies_if, early.timeline.take())
        && sign.holds(inputs)?
    {
        return Ok(((early, source.clone()), (timeline, source)));
    }
    Ok((read("dawn/preset.toml")?, read("dawn/timeline.toml")?))
}

pub fn read<T: DeserializeOwned>(name: &str) -> Result<Read<T>> {
    let source = bundled::def_file(name).expect("the presets are built in");
    Ok((toml_file::parse(&source)?, source))
}

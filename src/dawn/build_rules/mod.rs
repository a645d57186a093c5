//! Settings of the `build` stage: the Dawn preset, with a checkout's overrides laid over it.

mod setup;

pub use setup::{Additions, BuildSetup, Pattern};

use super::preset;
use super::settings::Places;
use super::sign::Sign;
use crate::base::inputs::Inputs;
use crate::dawn::graph::ids::{Id, KindId};

use crate::base::{Diagnostics, Result, paths};
use indexmap::IndexMap;
use serde::Deserialize;

/// The `[build]` table of a checkout's `defgen.toml`. The preset has the same form.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuildSettings {
    sources: Option<String>,
    templates: Option<String>,
    externals: Option<String>,
    extensions: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    flags: Vec<String>,
    flag_files: Vec<String>,
    definitions: Option<Vec<String>>,
    template_imports: Option<Vec<String>>,
    tool_sources: Option<Vec<String>>,
    tool_sources_exclude: Option<Vec<String>>,
    kinds: IndexMap<String, Kind>,
    bazel: BazelSettings,
    switches: IndexMap<Switch, When>,
    lists: IndexMap<String, SourceList>,
}

/// A kind of target. A folder has at most one target of each kind.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Kind {
    /// Patterns for the names of its files.
    pub names: Vec<String>,
    /// Patterns for the names of its files, less the extension.
    pub stems: Vec<String>,
    pub may_include: Vec<String>,
    /// Extensions of the files that the build makes from each of its files.
    pub generates: Vec<String>,
    pub condition: String,
    pub needs_output_name: bool,
    /// Whether its targets are called `folder` rather than `folder:kind`.
    pub named_after_folder: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BazelSettings {
    flag: Option<String>,
    platforms: IndexMap<String, String>,
    externals: IndexMap<String, Vec<String>>,
}

/// Behaviour that changed between Dawn's revisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    /// A folder's condition holds in its subfolders, and joined conditions are simplified.
    InheritConditions,
    /// [`Kind::condition`] applies.
    KindConditions,
    ListToolSources,
    ListTemplateImports,
    /// Conditions inside a target leave out what the target's own condition says.
    AssumeTargetCondition,
    /// [`Kind::needs_output_name`] applies.
    RequireOutputNames,
    /// Lists in `BUILD.gn` have short labels and no repeats.
    TidyGnLists,
}

/// `on` if that is set. Otherwise on when every sign in `given` holds and none in `unless`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct When {
    on: Option<bool>,
    given: Vec<Sign>,
    unless: Vec<Sign>,
}

/// A file that tells a build system what the `sources` stage reads and writes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SourceList {
    file: Option<String>,
    text: Option<String>,
    when: Option<When>,
}

/// The settings in force for one checkout.
#[derive(Debug)]
pub struct BuildRules {
    /// The folder of the source tree, from the root.
    pub sources: String,
    /// The folder of the BUILD templates, from the root.
    pub templates: String,
    pub externals: String,
    pub extensions: Vec<String>,
    pub exclude: Vec<String>,
    pub flags: Vec<String>,
    pub flag_files: Vec<String>,
    pub definitions: Vec<String>,
    pub template_imports: Vec<String>,
    pub tool_sources: Vec<String>,
    pub tool_sources_exclude: Vec<String>,
    /// In the order in which they are tried.
    pub kinds: IndexMap<String, Kind>,
    pub bazel: Bazel,
    /// The text of each source list, by its path from the root; none if this revision lacks it.
    pub lists: IndexMap<String, Option<String>>,
    switches_off: Vec<Switch>,
    pub own: Additions,
    pub places: Places,
}

#[derive(Debug)]
pub struct Bazel {
    /// The label that tests a `{variable}` for a `{value}`.
    pub flag: String,
    /// The labels of the variables that name a platform.
    pub platforms: IndexMap<String, String>,
    pub externals: IndexMap<String, Vec<String>>,
}

impl BuildRules {
    pub fn new(inputs: &Inputs, setup: &BuildSetup) -> Result<Self> {
        if let Some(doubt) = &setup.doubt {
            return Err(doubt.clone().into());
        }
        let (preset, _): (BuildSettings, _) = preset::read("dawn/build.toml")?;
        let own = setup.settings.clone();
        let sources =
            setup.locate(&["sources"], "", &either(own.sources, preset.sources.clone()))?;
        let additions = Additions::of(&setup.settings, &preset, &sources);
        setup.check_paths(inputs)?;

        let mut switches_off = setup.switches_off.clone();
        for (switch, when) in own.switches {
            switches_off.retain(|other| *other != switch);
            switches_off.extend((!when.holds(inputs)?).then_some(switch));
        }
        let lists = setup.choose_lists(inputs, preset.lists, &sources)?;
        let kinds = overlay(own.kinds, preset.kinds, |own, _| own);
        setup.check_kinds(&kinds)?;

        Ok(Self {
            sources,
            templates: setup.locate(
                &["templates"],
                "",
                &either(own.templates, preset.templates),
            )?,
            externals: setup.locate(
                &["externals"],
                "",
                &either(own.externals, preset.externals),
            )?,
            extensions: either(own.extensions, preset.extensions),
            exclude: either(own.exclude, preset.exclude),
            flags: [own.flags, preset.flags].concat(),
            flag_files: [own.flag_files, preset.flag_files].concat(),
            definitions: either(own.definitions, preset.definitions),
            template_imports: either(own.template_imports, preset.template_imports),
            tool_sources: either(own.tool_sources, preset.tool_sources),
            tool_sources_exclude: either(own.tool_sources_exclude, preset.tool_sources_exclude),
            kinds,
            bazel: Bazel {
                flag: either(own.bazel.flag, preset.bazel.flag),
                platforms: overlay(own.bazel.platforms, preset.bazel.platforms, |own, _| own),
                externals: overlay(own.bazel.externals, preset.bazel.externals, |own, _| own),
            },
            lists,
            switches_off,
            own: additions,
            places: setup.places.clone(),
        })
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        !self.switches_off.contains(&switch)
    }

    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.position()]
    }

    pub fn each_kind(&self) -> impl Iterator<Item = (KindId, &String, &Kind)> {
        self.kinds.iter().enumerate().map(|(at, (name, kind))| (KindId::at(at), name, kind))
    }

    pub fn kind_name(&self, id: KindId) -> &str {
        self.kinds.get_index(id.position()).map_or("", |(name, _)| name)
    }

    /// A path in the source tree, as a path from the root.
    pub fn in_sources(&self, path: &str) -> String {
        paths::child(&self.sources, path)
    }
}

impl When {
    fn holds(&self, inputs: &Inputs) -> Result<bool> {
        if let Some(on) = self.on {
            return Ok(on);
        }
        let test =
            |signs: &[Sign]| Diagnostics::gather(signs.iter().map(|sign| sign.holds(inputs)));
        Ok(!test(&self.given)?.contains(&false) && !test(&self.unless)?.contains(&true))
    }
}

impl SourceList {
    fn over(self, preset: Self) -> Self {
        Self {
            file: self.file.or(preset.file),
            text: self.text.or(preset.text),
            when: self.when.or(preset.when),
        }
    }
}

fn either<T: Default>(own: Option<T>, preset: Option<T>) -> T {
    own.or(preset).unwrap_or_default()
}

/// New entries come first, so that they are tried before the preset's catch-alls.
fn overlay<K: std::hash::Hash + Eq, V>(
    mut own: IndexMap<K, V>,
    preset: IndexMap<K, V>,
    merge: impl Fn(V, V) -> V,
) -> IndexMap<K, V> {
    for (key, value) in preset {
        let merged = match own.shift_remove(&key) {
            Some(replacement) => merge(replacement, value),
            None => value,
        };
        own.insert(key, merged);
    }
    own
}

//! What one checkout brings to the `build` stage, and the mistakes that its settings can hold.

use super::{BuildSettings, Kind, SourceList, Switch, overlay};
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result, names, paths};
use crate::dawn::settings::Places;
use indexmap::IndexMap;

/// What a line of a source list can be repeated for.
const PLACEHOLDERS: [&str; 5] =
    ["{output}", "{input}", "{input_folder}", "{input_name}", "{tool_source}"];

/// What a checkout brings to the stage: its settings, and its era.
pub struct BuildSetup {
    pub(super) settings: BuildSettings,
    pub(super) places: Places,
    pub(in crate::dawn) switches_off: Vec<Switch>,
    /// The names of the preset's lists that the era writes.
    pub(in crate::dawn) lists: Vec<String>,
    /// Set if the checkout fits several eras whose BUILD files differ.
    pub(in crate::dawn) doubt: Option<Diagnostic>,
    pub(in crate::dawn) runs_gn: bool,
}

impl BuildSetup {
    pub(in crate::dawn) fn new(settings: BuildSettings, places: Places) -> Self {
        let (switches_off, lists) = Default::default();
        Self { settings, places, switches_off, lists, doubt: None, runs_gn: true }
    }

    /// An error at a setting. `steps` lead to it from `[build]`.
    fn refuse(&self, steps: &[&str], message: String) -> Diagnostic {
        Diagnostic::error(message).at(&self.places.of(&[&["build"], steps].concat()))
    }

    pub(super) fn locate(&self, steps: &[&str], folder: &str, path: &str) -> Result<String> {
        let outside = || self.refuse(steps, format!("`{path}` leaves the checkout"));
        Ok(paths::join(folder, path).ok_or_else(outside)?)
    }

    pub(super) fn check_paths(&self, inputs: &Inputs) -> Result<()> {
        let own = &self.settings;
        let mut errors = Diagnostics::default();
        for (key, folder) in [("sources", &own.sources), ("templates", &own.templates)] {
            let Some(folder) = folder else { continue };
            if inputs.list_all(&self.locate(&[key], "", folder)?)?.is_empty() {
                errors.push(self.refuse(&[key], format!("`{folder}` is not a folder with files")));
            }
        }
        let externals = own.externals.iter().map(|file| ("externals", file));
        for (key, file) in externals.chain(own.flag_files.iter().map(|file| ("flag_files", file))) {
            if !inputs.exists(file) {
                errors.push(self.refuse(&[key, file], format!("`{file}` does not exist")));
            }
        }
        if let Some(label) = own.bazel.flag.as_ref().filter(|it| !it.contains("{variable}")) {
            let message = format!("`{label}` lacks `{{variable}}`, so all flags would share it");
            errors.push(self.refuse(&["bazel", "flag"], message));
        }
        errors.or(())
    }

    /// The text of each list by its path, or `None` where no list of that path is on.
    pub(super) fn choose_lists(
        &self,
        inputs: &Inputs,
        preset: IndexMap<String, SourceList>,
        sources: &str,
    ) -> Result<IndexMap<String, Option<String>>> {
        let added = new_keys(&self.settings.lists, &preset);
        let mut lists = IndexMap::<String, Option<String>>::new();
        for (name, list) in overlay(self.settings.lists.clone(), preset, SourceList::over) {
            let (Some(file), Some(text)) = (list.file, list.text) else {
                let message = format!("`build.lists.{name}` needs a `file` and a `text`");
                return Err(self.refuse(&["lists", &name], message).into());
            };
            self.check_placeholders(&name, &text)?;
            let is_on = match list.when {
                Some(when) => when.holds(inputs)?,
                None => added.contains(&name) || self.lists.contains(&name),
            };
            let chosen = lists.entry(self.locate(&["lists", &name], sources, &file)?).or_default();
            if chosen.is_none() && is_on {
                *chosen = Some(text);
            }
        }
        Ok(lists)
    }

    /// Braces are common in build languages, so only a near miss is taken for a mistake.
    fn check_placeholders(&self, list: &str, text: &str) -> Result<()> {
        let opened = text.match_indices('{').filter(|(at, _)| !text[..*at].ends_with('$'));
        for word in opened.filter_map(|(at, _)| text[at..].split_inclusive('}').next()) {
            let meant =
                names::closest(word, PLACEHOLDERS).filter(|_| !PLACEHOLDERS.contains(&word));
            if let Some(meant) = meant {
                let error =
                    self.refuse(&["lists", list, "text"], format!("unknown placeholder `{word}`"));
                return Err(error.help(format!("did you mean `{meant}`?")).into());
            }
        }
        Ok(())
    }

    pub(super) fn check_kinds(&self, kinds: &IndexMap<String, Kind>) -> Result<()> {
        let mut errors = Diagnostics::default();
        for (name, kind) in kinds {
            for unknown in kind.may_include.iter().filter(|other| !kinds.contains_key(*other)) {
                let steps = ["kinds", name, "may_include", unknown];
                let error = self.refuse(&steps, format!("unknown kind `{unknown}`"));
                errors.push(error.suggest(unknown, kinds.keys().map(String::as_str)));
            }
        }
        let mut unnamed = kinds.iter().filter(|(_, kind)| kind.named_after_folder);
        if let (Some((one, _)), Some((other, _))) = (unnamed.next(), unnamed.next()) {
            let message = format!("the kinds `{one}` and `{other}` both have `named_after_folder`");
            errors.push(self.refuse(&["kinds", one], message));
        }
        errors.or(())
    }
}

/// What the checkout's settings add to the preset. Each must turn out to match something.
#[derive(Debug)]
pub struct Additions {
    pub patterns: Vec<Pattern>,
    pub kinds: Vec<String>,
    /// The libraries, and the flags, that are given labels for Bazel.
    pub externals: Vec<String>,
    pub platforms: Vec<String>,
}

/// An entry of the setting `key`, which stands for the files that match `glob` below `folder`.
#[derive(Debug)]
pub struct Pattern {
    pub key: &'static str,
    pub written: String,
    pub folder: String,
    pub glob: String,
}

impl Additions {
    pub(super) fn of(own: &BuildSettings, preset: &BuildSettings, sources: &str) -> Self {
        let mut patterns = Vec::new();
        for (key, folder, prefix, own, preset) in [
            ("extensions", sources, "**.", &own.extensions, &preset.extensions),
            ("exclude", sources, "", &own.exclude, &preset.exclude),
            ("definitions", sources, "", &own.definitions, &preset.definitions),
            ("template_imports", sources, "", &own.template_imports, &preset.template_imports),
            ("tool_sources", "", "", &own.tool_sources, &preset.tool_sources),
            (
                "tool_sources_exclude",
                "",
                "",
                &own.tool_sources_exclude,
                &preset.tool_sources_exclude,
            ),
        ] {
            let added =
                own.iter().flatten().filter(|it| !preset.iter().flatten().any(|old| old == *it));
            patterns.extend(added.map(|written| Pattern {
                key,
                written: written.clone(),
                folder: folder.to_owned(),
                glob: format!("{prefix}{written}"),
            }));
        }
        Self {
            patterns,
            kinds: new_keys(&own.kinds, &preset.kinds),
            externals: new_keys(&own.bazel.externals, &preset.bazel.externals),
            platforms: new_keys(&own.bazel.platforms, &preset.bazel.platforms),
        }
    }
}

fn new_keys<V>(own: &IndexMap<String, V>, preset: &IndexMap<String, V>) -> Vec<String> {
    own.keys().filter(|key| !preset.contains_key(*key)).cloned().collect()
}

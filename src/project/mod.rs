//! A project: its files, its settings, and its languages, each of which is analysed at most once.

pub mod bundled;
mod file;
pub mod layers;
mod settings;

pub use file::FILE_NAME;
pub use settings::{Choice, LanguageEntry, Rendering, Role, Settings};

use crate::base::inputs::Inputs;
use crate::base::{Diagnostics, Result, Source, paths};
use crate::def::{Analysis, FrontEnd, ImportPath, Importing};
use crate::derive::Language;
use crate::output::header::HeaderFormat;
use crate::rules::Rules;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub struct Project {
    pub inputs: Inputs,
    pub settings: Settings,
    front_end: Box<dyn FrontEnd>,
    /// The rules of the languages that only templates load, if a preset gives any.
    shared_rules: Option<Arc<Rules>>,
    /// By name and file.
    languages: elsa::sync::FrozenMap<(String, String), Box<OnceLock<Result<Language>>>>,
}

/// What a source tree with conventions of its own brings to a project, below its `defgen.toml`.
pub struct Preset {
    pub header: HeaderFormat,
    pub languages: Vec<LanguageEntry>,
    pub rules: Arc<Rules>,
    /// Set where `.def` files are not spelled as today.
    pub front_end: Option<Box<dyn FrontEnd>>,
}

/// The text of `defgen.toml`; empty if there is none.
pub fn settings_source(inputs: &Inputs) -> Result<Arc<Source>> {
    Ok(inputs.optional(FILE_NAME, None)?.unwrap_or_else(|| Source::new("", "")))
}

impl Project {
    /// `source` is the text of `defgen.toml`. `import_paths` come before those in it.
    pub fn open(
        inputs: Inputs,
        source: &Arc<Source>,
        preset: Option<Preset>,
        import_paths: &[ImportPath],
    ) -> Result<Self> {
        let settings = Settings::read(&inputs, source, preset.as_ref())?;
        let mut project = Self::new(inputs, settings, import_paths);
        if let Some(Preset { rules, front_end, .. }) = preset {
            project.shared_rules = Some(rules);
            project.front_end = front_end.unwrap_or(project.front_end);
        }
        Ok(project)
    }

    /// A project of one `.def` file, which the built-in templates render into the output root.
    pub fn single(
        inputs: Inputs,
        import_paths: &[ImportPath],
        def: &Path,
        name: Option<&str>,
        outputs: Option<Vec<Choice>>,
    ) -> Self {
        let mut project = Self::new(inputs, Settings::default(), import_paths);
        let role = Role::Rendered(Rendering { outputs, ..Rendering::default() });
        let entry = LanguageEntry { role, ..project.entry_for(def, name) };
        project.settings.languages.push(entry);
        project
    }

    pub fn new(inputs: Inputs, settings: Settings, import_paths: &[ImportPath]) -> Self {
        let front_end = Box::new(Importing {
            paths: [import_paths, &settings.import_paths].concat(),
            bundled: bundled::import,
        });
        Self {
            inputs,
            settings,
            front_end,
            shared_rules: None,
            languages: elsa::sync::FrozenMap::new(),
        }
    }

    /// The project's language in this file (absolute, or from the root), or else one named after the file.
    pub fn entry_for(&self, def: &Path, name: Option<&str>) -> LanguageEntry {
        let def = paths::display(self.inputs.root(), def);
        let def = paths::join("", &def).unwrap_or(def);
        let listed = self.settings.languages.iter().find(|entry| {
            paths::join("", &entry.def).as_ref() == Some(&def)
                && name.is_none_or(|name| name == entry.name)
        });
        listed.cloned().unwrap_or_else(|| {
            let stem = paths::file_name(&def).split('.').next().unwrap_or_default();
            LanguageEntry { name: name.unwrap_or(stem).to_owned(), def, ..LanguageEntry::default() }
        })
    }

    /// The language that a user means by `word`: a file from the current folder, else a language of
    /// the project, else a bundled one. `name` replaces the language's name.
    pub fn entry_named(&self, word: &Path, name: Option<&str>) -> Result<LanguageEntry> {
        let is_name =
            !word.is_file() && word.extension().is_none() && word.components().count() == 1;
        let Some(text) = word.to_str().filter(|_| is_name) else {
            return Ok(self.entry_for(&paths::input(word)?, name));
        };
        let listed = || self.settings.languages.iter();
        if let Some(entry) = listed().find(|entry| entry.name == text) {
            return Ok(name.map_or_else(
                || entry.clone(),
                |name| self.entry_for(Path::new(&entry.def), Some(name)),
            ));
        }
        if let Some(source) = bundled::import(text) {
            return Ok(self.entry_for(Path::new(&source.path), name));
        }
        let known: indexmap::IndexSet<_> = listed()
            .map(|entry| entry.name.as_str())
            .chain(bundled::definitions().map(|name| -> &str { name }))
            .collect();
        let error =
            crate::base::Diagnostic::error(format!("`{text}` is neither a file nor a language"))
                .note(format!("the languages are: {}", Vec::from_iter(known.clone()).join(", ")));
        Err(error.suggest(text, known).into())
    }

    /// The language's model and rules, if nothing in them is wrong.
    pub fn load(&self, entry: &LanguageEntry) -> Result<&Language> {
        let slot = self.languages.insert((entry.name.clone(), entry.def.clone()), Box::default());
        // No `parallel` in here: a waiting thread could steal a job that waits for this very slot.
        let loaded = slot
            .get_or_init(|| self.analyze(entry).and_then(|(language, errors)| errors.or(language)));
        loaded.as_ref().map_err(Clone::clone)
    }

    /// All that resolves of a language, with the mistakes in its `.def` files. Nothing is remembered.
    pub fn analyze(&self, entry: &LanguageEntry) -> Result<(Language, Diagnostics)> {
        let rules = match (&entry.role, &self.shared_rules) {
            (Role::Loaded, Some(rules)) if bundled::at(&entry.def).is_none() => rules.clone(),
            _ => Arc::new(layers::of_language(&self.inputs, entry)?),
        };
        let source = bundled::at(&entry.def).map_or_else(|| self.inputs.source(&entry.def), Ok)?;
        let Analysis { model, errors } =
            self.front_end.analyze(&self.inputs, &source, &rules.vocabulary);
        Ok((Language::new(&entry.name, model, rules), errors))
    }

    /// The language in the `.def` file that a template names.
    pub fn load_path(&self, def: &str) -> Result<&Language> {
        self.load(&self.entry_for(Path::new(def), None))
    }
}

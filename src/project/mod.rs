//! A project's root, its settings and its languages, each of which is analysed at most once.

pub mod bundled;
mod checkout;
mod layers;

pub use checkout::Checkout;

use crate::base::header::HeaderFormat;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result, Source, Span, paths};
use crate::config::build::BuildSettings;
use crate::config::preset::Formatter;
use crate::config::settings::{self, LanguageSettings, Settings};
use crate::config::toml_file;
use crate::derive::Language;
use crate::sema::{self, ImportPath, Model};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use toml::Spanned;

pub struct Workspace {
    pub inputs: Inputs,
    pub header: HeaderFormat,
    pub languages: Vec<LanguageEntry>,
    /// The folder of the project's own Tera templates.
    pub templates: Option<String>,
    /// Set in a Dawn checkout.
    pub checkout: Option<Checkout>,
    pub build: BuildSettings,
    /// The lint findings that `defgen.toml` allows.
    pub allowed: Vec<(String, Span)>,
    /// How a `.def` file becomes a model.
    pub analyze: fn(&Inputs, &Arc<Source>, &[ImportPath]) -> Result<Model>,
    import_paths: Vec<ImportPath>,
    loaded: elsa::sync::FrozenMap<(String, String), Box<OnceLock<Result<Language>>>>,
}

/// A language as the project lists it.
#[derive(Clone, Default)]
pub struct LanguageEntry {
    pub name: String,
    pub def: String,
    rules: Option<String>,
    /// Where the Tera pack writes; `None` where a checkout's own templates do the writing.
    pub out: Option<String>,
    /// The builtins that get tests, if not all do.
    pub tests: Option<Vec<String>>,
    pub mirrors: Option<String>,
}

/// What the command line adds to a project's settings.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub import_paths: Vec<ImportPath>,
    pub era: Option<String>,
}

/// The nearest folder at or above `start` that is a project's root.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    start.ancestors().find(|folder| is_root(folder)).map(Path::to_owned)
}

pub fn is_root(folder: &Path) -> bool {
    folder.join(settings::FILE_NAME).is_file() || checkout::is_root(folder)
}

impl Workspace {
    /// Reads the settings at the root of `inputs`. A root without any gives a project with no languages.
    pub fn open(inputs: Inputs, overrides: &Overrides) -> Result<Self> {
        let source =
            inputs.optional(settings::FILE_NAME, None)?.unwrap_or_else(|| Source::new("", ""));
        let mut settings: Settings = toml_file::parse(&source)?;
        let mut workspace = Self::bare(inputs, overrides);
        workspace.import_paths.append(&mut settings.import_paths);
        workspace.header.license = settings.license.unwrap_or_default();
        workspace.build = settings.build;
        let spanned = |text: Spanned<String>| (text.get_ref().clone(), source.span(text.span()));
        workspace.allowed = settings.lint.allow.into_iter().map(spanned).collect();

        let mut errors = Diagnostics::default();
        if checkout::is_root(workspace.inputs.root()) {
            let dawn = settings.dawn.map(Spanned::into_inner).unwrap_or_default();
            let opened =
                Checkout::open(&workspace.inputs, dawn, &source, overrides.era.as_deref())?;
            (workspace.checkout, workspace.header, workspace.languages) =
                (Some(opened.0), opened.1, opened.2);
        } else if let Some(dawn) = settings.dawn {
            errors.push(
                Diagnostic::error("`[dawn]` applies only in a Dawn checkout")
                    .at(&source.span(dawn.span())),
            );
        }
        workspace.templates = match &settings.templates {
            Some(folder) => errors.absorb(workspace.existing_folder(folder, &source)),
            None => Some("templates".into()),
        };

        let listed = workspace.languages.iter().map(|entry| entry.name.clone());
        let names: Vec<String> =
            listed.chain(settings.languages.keys().map(|name| name.get_ref().clone())).collect();
        for (name, language) in settings.languages {
            if let Some(entry) = errors.absorb(workspace.entry(name, language, &names, &source)) {
                workspace.languages.retain(|preset| preset.name != entry.name);
                workspace.languages.push(entry);
            }
        }
        errors.or(workspace)
    }

    /// A project of one `.def` file, which the built-in pack renders into the output root.
    pub fn single(inputs: Inputs, overrides: &Overrides, def: &Path, name: Option<&str>) -> Self {
        let mut workspace = Self::bare(inputs, overrides);
        let entry = workspace.entry_for(def, name);
        workspace.languages.push(LanguageEntry { out: Some(String::new()), ..entry });
        workspace
    }

    fn bare(inputs: Inputs, overrides: &Overrides) -> Self {
        Self {
            inputs,
            header: HeaderFormat::standard(String::new()),
            languages: Vec::new(),
            templates: None,
            checkout: None,
            build: BuildSettings::default(),
            allowed: Vec::new(),
            analyze: sema::analyze,
            import_paths: overrides.import_paths.clone(),
            loaded: elsa::sync::FrozenMap::new(),
        }
    }

    fn existing_folder(&self, folder: &Spanned<String>, source: &Arc<Source>) -> Result<String> {
        let found =
            paths::join("", folder.get_ref()).filter(|path| self.inputs.root().join(path).is_dir());
        let missing = || {
            Diagnostic::error(format!("`{folder}` is not a folder of the project"))
                .at(&source.span(folder.span()))
        };
        Ok(found.ok_or_else(missing)?)
    }

    fn entry(
        &self,
        name: Spanned<String>,
        settings: LanguageSettings,
        names: &[String],
        source: &Arc<Source>,
    ) -> Result<LanguageEntry> {
        let mut errors = Diagnostics::default();
        let refuse = |text: &Spanned<String>, problem| {
            Diagnostic::error(format!("`{text}` {problem}")).at(&source.span(text.span()))
        };
        for file in std::iter::once(&settings.def).chain(&settings.rules) {
            if !self.inputs.exists(file.get_ref()) {
                errors.push(refuse(file, "does not exist"));
            }
        }
        let out = paths::join("", settings.out.get_ref());
        if out.is_none() {
            errors.push(
                refuse(&settings.out, "leaves the output root")
                    .help("`--out DIR` moves the output root"),
            );
        }
        if let Some(other) =
            settings.mirrors.as_ref().filter(|other| !names.contains(other.get_ref()))
        {
            errors.push(
                refuse(other, "is not a language of this project")
                    .suggest(other.get_ref(), names.iter().map(String::as_str)),
            );
        }
        errors.or(LanguageEntry {
            name: name.into_inner(),
            def: settings.def.into_inner(),
            rules: settings.rules.map(Spanned::into_inner),
            out,
            tests: settings.tests,
            mirrors: settings.mirrors.map(Spanned::into_inner),
        })
    }

    /// The project's language in this file (absolute, or from the root), or else one named after the file.
    pub fn entry_for(&self, def: &Path, name: Option<&str>) -> LanguageEntry {
        let def = paths::display(self.inputs.root(), def);
        let def = paths::join("", &def).unwrap_or(def);
        let listed = self.languages.iter().find(|entry| {
            paths::join("", &entry.def).as_ref() == Some(&def)
                && name.is_none_or(|name| name == entry.name)
        });
        listed.cloned().unwrap_or_else(|| {
            let stem = paths::file_name(&def).split('.').next().unwrap_or_default();
            LanguageEntry { name: name.unwrap_or(stem).to_owned(), def, ..LanguageEntry::default() }
        })
    }

    /// The program that C++ outputs pass through, in the eras that have one.
    pub fn formatter(&self) -> Option<&Formatter> {
        self.checkout.as_ref()?.formatter.as_ref()
    }

    /// The language's model and rules.
    pub fn load(&self, entry: &LanguageEntry) -> Result<&Language> {
        let slot = self.loaded.insert((entry.name.clone(), entry.def.clone()), Box::default());
        // No rayon in here: a waiting thread could steal a job that waits for this very slot.
        let loaded = slot.get_or_init(|| {
            let mut errors = Diagnostics::default();
            let rules = errors.absorb(match &self.checkout {
                Some(checkout) if entry.out.is_none() => Ok(checkout.rules.clone()),
                _ => layers::of_language(&self.inputs, entry).map(Arc::new),
            });
            let source = self.inputs.source(&entry.def);
            let model = errors.absorb(
                source.and_then(|source| (self.analyze)(&self.inputs, &source, &self.import_paths)),
            );
            model
                .zip(rules)
                .map(|(model, rules)| Language::new(&entry.name, model, rules))
                .ok_or(errors)
        });
        loaded.as_ref().map_err(Clone::clone)
    }

    /// The language in the `.def` file that a template names.
    pub fn load_path(&self, def: &str) -> Result<&Language> {
        self.load(&self.entry_for(Path::new(def), None))
    }
}

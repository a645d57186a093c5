//! A project's settings, checked: whatever they name exists, and none of them is ignored.

use super::file::{LanguageSettings, SettingsFile};
use super::{Preset, bundled};
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result, Source, Span, paths, toml_file};
use crate::def::ImportPath;
use crate::output::header::HeaderFormat;
use std::sync::Arc;
use toml::Spanned;

#[derive(Default)]
pub struct Settings {
    pub header: HeaderFormat,
    pub languages: Vec<LanguageEntry>,
    /// The folder of the project's own Tera templates; `None` outside a project.
    pub templates: Option<String>,
    /// Patterns for templates, each with the languages that they run for.
    pub template_languages: Vec<(Choice, Vec<Choice>)>,
    /// The lint findings that `defgen.toml` allows.
    pub allowed: Vec<(String, Span)>,
    pub(super) import_paths: Vec<ImportPath>,
}

/// A language as the project lists it.
#[derive(Clone, Default)]
pub struct LanguageEntry {
    pub name: String,
    pub def: String,
    pub mirrors: Option<String>,
    pub role: Role,
}

#[derive(Clone, Default)]
pub enum Role {
    /// Templates or commands load it by its path; it has no folder of its own.
    #[default]
    Loaded,
    /// The template set renders it.
    Rendered(Rendering),
}

#[derive(Clone, Default)]
pub struct Rendering {
    /// From the output root.
    pub out: String,
    pub rules: Option<String>,
    /// The builtins that get tests, if not all do.
    pub tests: Option<Vec<Choice>>,
    /// The built-in outputs, if not the default ones.
    pub outputs: Option<Vec<Choice>>,
}

/// A word that the user chose, which a later step may find to mean nothing.
#[derive(Clone)]
pub struct Choice {
    pub text: String,
    /// `None` on the command line.
    pub at: Option<Span>,
}

impl LanguageEntry {
    pub fn rendering(&self) -> Option<&Rendering> {
        match &self.role {
            Role::Rendered(rendering) => Some(rendering),
            Role::Loaded => None,
        }
    }
}

impl Settings {
    pub(super) fn read(
        inputs: &Inputs,
        source: &Arc<Source>,
        preset: Option<&Preset>,
    ) -> Result<Self> {
        let file: SettingsFile = toml_file::parse(source)?;
        let mut reader = Reader { inputs, source, errors: Diagnostics::default() };
        let mut settings = Self::default();
        if let Some(preset) = preset {
            (settings.header, settings.languages) =
                (preset.header.clone(), preset.languages.clone());
            if let Some(license) = &file.license {
                let error =
                    reader.refuse(license, "`license` has no effect in a Dawn checkout".into());
                reader.errors.push(error.help("set `license` under `[dawn.header]`"));
            }
        } else {
            settings.header.license = file.license.map(Spanned::into_inner).unwrap_or_default();
            for (key, table) in [("dawn", file.dawn), ("build", file.build)] {
                let errors = table.map(|table| {
                    reader.refuse(&table, format!("`[{key}]` applies only in a Dawn checkout"))
                });
                reader.errors.0.extend(errors);
            }
        }
        let mut about_templates = file.templates.iter().chain(file.template_languages.keys());
        if let Some(value) =
            about_templates.next().filter(|_| preset.is_some() && file.languages.is_empty())
        {
            let error =
                reader.refuse(value, format!("`{value}` has no effect without `[languages]`"));
            reader.errors.push(error.note("Dawn's templates lie beside the files that they write"));
        }
        for path in file.import_paths {
            let folder = &path.get_ref().folder;
            if !inputs.root().join(folder).is_dir() {
                reader.errors.push(
                    reader.refuse(&path, format!("`{}` is not a folder", paths::to_slash(folder))),
                );
            }
            settings.import_paths.push(path.into_inner());
        }
        let located = |text: Spanned<String>| (text.get_ref().clone(), source.span(text.span()));
        settings.allowed = file.lint.allow.into_iter().map(located).collect();
        settings.templates =
            Some(file.templates.map_or("templates".into(), |folder| reader.folder(&folder)));

        let limited = file.template_languages.into_iter();
        settings.template_languages = limited
            .map(|(pattern, names)| (reader.choice(pattern), reader.choices(names)))
            .collect();

        let listed = settings.languages.iter().map(|entry| entry.name.clone());
        let names: Vec<_> =
            listed.chain(file.languages.keys().map(|name| name.get_ref().clone())).collect();
        for (name, language) in file.languages {
            settings.languages.retain(|preset| preset.name != *name.get_ref());
            settings.languages.push(reader.entry(name.into_inner(), language, &names));
        }
        reader.errors.or(settings)
    }
}

struct Reader<'a> {
    inputs: &'a Inputs,
    source: &'a Arc<Source>,
    errors: Diagnostics,
}

impl Reader<'_> {
    fn refuse<T>(&self, value: &Spanned<T>, message: String) -> Diagnostic {
        Diagnostic::error(message).at(&self.source.span(value.span()))
    }

    fn folder(&mut self, folder: &Spanned<String>) -> String {
        let found =
            paths::join("", folder.get_ref()).filter(|path| self.inputs.root().join(path).is_dir());
        if found.is_none() {
            self.errors
                .push(self.refuse(folder, format!("`{folder}` is not a folder of the project")));
        }
        found.unwrap_or_default()
    }

    fn file(&mut self, file: Spanned<String>) -> String {
        if !self.inputs.exists(file.get_ref()) {
            self.errors.push(self.refuse(&file, format!("`{file}` does not exist")));
        }
        file.into_inner()
    }

    fn choice(&self, word: Spanned<String>) -> Choice {
        Choice { at: Some(self.source.span(word.span())), text: word.into_inner() }
    }

    fn choices(&self, words: Vec<Spanned<String>>) -> Vec<Choice> {
        words.into_iter().map(|word| self.choice(word)).collect()
    }

    fn entry(
        &mut self,
        name: String,
        settings: LanguageSettings,
        names: &[String],
    ) -> LanguageEntry {
        let out = paths::join("", settings.out.get_ref());
        if out.is_none() {
            let error =
                self.refuse(&settings.out, format!("`{}` leaves the output root", settings.out));
            self.errors.push(error.help("`--out DIR` moves the output root"));
        }
        if let Some(other) =
            settings.mirrors.as_ref().filter(|other| !names.contains(other.get_ref()))
        {
            let error = self.refuse(other, format!("`{other}` is not a language of this project"));
            self.errors.push(error.suggest(other.get_ref(), names.iter().map(String::as_str)));
        }
        let def = settings.def.get_ref();
        let bundled = bundled::import(def)
            .filter(|_| !def.contains('/') && !self.inputs.root().join(def).is_file());
        let def = bundled.map_or_else(|| self.file(settings.def), |source| source.path.clone());
        let rendering = Rendering {
            out: out.unwrap_or_default(),
            rules: settings.rules.map(|rules| self.file(rules)),
            tests: settings.tests.map(|words| self.choices(words)),
            outputs: settings.outputs.map(|words| self.choices(words)),
        };
        LanguageEntry {
            name,
            def,
            mirrors: settings.mirrors.map(Spanned::into_inner),
            role: Role::Rendered(rendering),
        }
    }
}

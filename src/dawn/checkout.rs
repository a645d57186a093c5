//! Recognises a Dawn checkout and its era, and applies the preset to it.

use super::build_rules::BuildSettings;
use super::settings::CheckoutTables;
use crate::def::FrontEnd;
use crate::project::{self, LanguageEntry, Role, bundled, layers};
use indexmap::IndexMap;

use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Result, Source};
use crate::dawn::preset::{Dialect, Era, Formatter, Preset};

use crate::base::toml_file;

use std::path::Path;
use std::sync::Arc;

/// How the templates of a Dawn checkout are run.
pub struct Checkout {
    pub era: String,
    pub dialect: Dialect,
    pub shapes: IndexMap<String, Vec<String>>,
    pub build: BuildSettings,
    pub has_build_files: bool,
    pub sources: Vec<String>,
    pub tests: Vec<String>,

    pub formatter: Option<Formatter>,
}

pub fn is_root(folder: &Path) -> bool {
    folder.join("DEPS").is_file()
        && (folder.join("src/tint").is_dir() || folder.join("src/intrinsics.def").is_file())
}

impl Checkout {
    /// `era` comes from the command line.
    pub fn open(
        inputs: &Inputs,
        settings_source: &Arc<Source>,
        era: Option<&str>,
    ) -> Result<(Self, project::Preset)> {
        let CheckoutTables { dawn: settings, build } = toml_file::parse(settings_source)?;
        let (preset, source) = choose_preset(inputs)?;
        let index = match (era, &settings.era) {
            (Some(name), _) => named(&preset.eras, name).map_err(|error| *error)?,
            (None, Some(name)) => named(&preset.eras, name.get_ref())
                .map_err(|error| error.at(&settings_source.span(name.span())))?,
            (None, None) => detect(inputs, &preset)?,
        };

        let era = preset.eras[index].name.clone();
        let (mut rules, mut formatter) = (layers::common()?, None);
        layers::add(&mut rules, preset.rules, &source)?;
        for era in preset.eras.into_iter().take(index + 1) {
            layers::add(&mut rules, era.rules, &source)?;
            formatter = era.formatter.or(formatter);
        }
        layers::add(&mut rules, settings.rules, settings_source)?;

        let mut languages = Vec::new();
        for (name, language) in preset.languages {
            if inputs.exists(&language.def) {
                languages.push(LanguageEntry {
                    name,
                    def: language.def,
                    mirrors: language.mirrors,
                    role: Role::Loaded,
                });
            }
        }
        let (sources, tests) =
            (settings.sources.unwrap_or(preset.sources), settings.tests.unwrap_or(preset.tests));
        let checkout = Self {
            era,
            dialect: preset.dialect,
            has_build_files: preset.build_files,
            sources,
            tests,
            shapes: preset.shapes,
            build,
            formatter,
        };
        let front_end = (preset.dialect == Dialect::Year2021)
            .then(|| Box::new(super::year2021::Spelling) as Box<dyn FrontEnd>);
        let header = match settings.header {
            Some(own) => {
                own.get_ref().clone().replacing(preset.header, &settings_source.span(own.span()))?
            }
            None => preset.header,
        };
        Ok((checkout, project::Preset { header, languages, rules: Arc::new(rules), front_end }))
    }
}

fn choose_preset(inputs: &Inputs) -> Result<(Preset, Arc<Source>)> {
    let read = |name| -> Result<(Preset, _)> {
        let source = bundled::def_file(name).expect("the presets are built in");
        Ok((toml_file::parse(&source)?, source))
    };
    let early = read("dawn/2021.toml")?;
    for sign in &early.0.applies_if {
        if !sign.holds(inputs)? {
            return read("dawn/preset.toml");
        }
    }
    Ok(early)
}

fn named(eras: &[Era], name: &str) -> Result<usize, Box<Diagnostic>> {
    let names = || eras.iter().map(|era| era.name.as_str());
    names().position(|known| known == name).ok_or_else(|| {
        let error = Diagnostic::error(format!("unknown era `{name}`"));
        Box::new(
            error
                .note(format!("the eras are: {}", names().collect::<Vec<_>>().join(", ")))
                .suggest(name, names()),
        )
    })
}

/// Goes from the newest era down, so that a later revision which loses an old sign is not misjudged.
fn detect(inputs: &Inputs, preset: &Preset) -> Result<usize> {
    let oldest = preset.eras.len() - 1;
    for sign in &preset.too_old {
        if sign.holds(inputs)? {
            let Era { name, commit, .. } = &preset.eras[oldest];
            let error = Diagnostic::error("this revision of Dawn is too old for defgen")
                .note(format!("`{}` shows that it predates {commit} ({name})", sign.file))
                .help("use the checkout's own generator");
            return Err(error.into());
        }
    }
    for (index, era) in preset.eras[..oldest].iter().enumerate() {
        for sign in &era.older_if {
            if index > 0 && !inputs.exists(&sign.file) {
                let error = Diagnostic::error(format!(
                    "cannot tell the era of this checkout without `{}`",
                    sign.file
                ));
                return Err(error
                    .help(format!("pass `--era {}`, or an older one", era.name))
                    .into());
            }
            if !sign.holds(inputs)? {
                return Ok(index);
            }
        }
    }
    Ok(oldest)
}

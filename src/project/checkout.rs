//! Recognises a Dawn checkout and its era, and applies the preset to it.

use super::{LanguageEntry, bundled, layers};
use crate::base::header::HeaderFormat;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Result, Source};
use crate::config::preset::{Era, Formatter, Preset};
use crate::config::settings::DawnSettings;
use crate::config::toml_file;
use crate::rules::Rules;
use std::path::Path;
use std::sync::Arc;

/// How the templates of a Dawn checkout are run.
pub struct Checkout {
    pub era: String,
    /// Set where `.def` files and templates are not in today's dialect.
    pub dialect: Option<String>,
    pub has_build_files: bool,
    pub sources: Vec<String>,
    pub tests: Vec<String>,
    pub rules: Arc<Rules>,
    pub formatter: Option<Formatter>,
}

pub fn is_root(folder: &Path) -> bool {
    folder.join("DEPS").is_file()
        && (folder.join("src/tint").is_dir() || folder.join("src/intrinsics.def").is_file())
}

impl Checkout {
    /// `settings` were read from `settings_source`; `era` comes from the command line.
    pub(super) fn open(
        inputs: &Inputs,
        settings: DawnSettings,
        settings_source: &Arc<Source>,
        era: Option<&str>,
    ) -> Result<(Self, HeaderFormat, Vec<LanguageEntry>)> {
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
                    ..LanguageEntry::default()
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
            rules: Arc::new(rules),
            formatter,
        };
        Ok((checkout, settings.header.unwrap_or(preset.header), languages))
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

//! Recognises a Dawn checkout, and lays its era and its settings over the preset.

use super::build_rules::BuildSetup;
use super::preset::{self, Dialect};
use super::settings::{CheckoutTables, Places};
use super::timeline::{Dating, Formatter, Part};
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, Result, Source, parallel, paths, toml_file};
use crate::def::FrontEnd;
use crate::project::{self, LanguageEntry, Role, layers};
use indexmap::IndexMap;
use std::path::Path;
use std::sync::Arc;

/// Only Tint has this file, and a build that generates sources must declare it.
const TABLE_TEMPLATE: &str = "src/tint/utils/templates/intrinsic_table_data.tmpl.inc";

/// How the templates of a Dawn checkout are run.
pub struct Checkout {
    pub era: String,
    /// Whether the era is the newest only for want of any evidence.
    pub era_is_assumed: bool,
    pub dialect: Dialect,
    pub shapes: IndexMap<String, Vec<String>>,
    pub build: BuildSetup,
    pub has_build_files: bool,
    /// The folders whose templates each stage runs.
    pub sources: Vec<String>,
    pub tests: Vec<String>,
    pub formatter: Option<Formatter>,
    doubts: Vec<(Part, Diagnostic)>,
}

/// A copy of `src/tint` has no `DEPS`. It counts too, unless its settings make it a plain project.
pub fn is_root(folder: &Path) -> bool {
    if folder.join("DEPS").is_file() {
        return folder.join("src/tint").is_dir() || folder.join("src/intrinsics.def").is_file();
    }
    let is_plain = |settings: String| {
        let keys = toml::from_str::<toml::Table>(&settings);
        keys.is_ok_and(|keys| !keys.contains_key("dawn") && !keys.contains_key("build"))
    };
    folder.join(TABLE_TEMPLATE).is_file()
        && !std::fs::read_to_string(folder.join(project::FILE_NAME)).is_ok_and(is_plain)
}

impl Checkout {
    /// `era` comes from the command line.
    pub fn open(
        inputs: &Inputs,
        settings_source: &Arc<Source>,
        era: Option<&str>,
    ) -> Result<(Self, project::Preset)> {
        let CheckoutTables { dawn: settings, build } = toml_file::parse(settings_source)?;
        let places = Places(settings_source.clone());
        let (chosen, common) = parallel::join(|| preset::choose(inputs), layers::common);
        let ((preset, preset_source), (timeline, timeline_source)) = chosen?;
        let in_settings = settings.era.as_ref().map(|name| {
            timeline.named(name).map_err(|error| error.at(&places.of(&["dawn", "era"])))
        });
        let Dating { era: position, doubts, is_assumed } = match (era, in_settings.transpose()?) {
            (Some(name), _) => timeline.named(name).map_err(|error| *error)?,
            (None, Some(dating)) => dating,
            (None, None) => timeline.detect(inputs)?,
        };
        if build.is_some() && !preset.build_files {
            let error = Diagnostic::error("this revision of Dawn generates no BUILD files");
            return Err(error.at(&places.of(&["build"])).help("remove `[build]`").into());
        }

        let era = timeline.eras[position].name.clone();
        let mut build = BuildSetup::new(build.unwrap_or_default(), places.clone());
        build.doubt = doubt_about(Part::Build, &doubts).cloned();
        let (mut rules, mut formatter) = (common?, None);
        layers::add(&mut rules, preset.rules, &preset_source)?;
        for era in timeline.eras.into_iter().take(position + 1) {
            layers::add(&mut rules, era.rules, &timeline_source)?;
            formatter = era.formatter.or(formatter);
            build.switches_off.extend(era.switches_off);
            build.lists = era.lists.unwrap_or(build.lists);
        }
        layers::add(&mut rules, settings.rules, settings_source)?;
        rules.vocabulary.reserved = preset.reserved;

        let folders = |key, own: Option<Vec<String>>, preset| {
            own.map_or(Ok(preset), |own| template_folders(inputs, &places, key, &own))
        };
        let checkout = Self {
            era,
            era_is_assumed: is_assumed,
            dialect: preset.dialect,
            has_build_files: preset.build_files,
            sources: folders("sources", settings.sources, preset.sources)?,
            tests: folders("tests", settings.tests, preset.tests)?,
            shapes: preset.shapes,
            build,
            formatter,
            doubts,
        };
        let present = preset.languages.into_iter().filter(|(_, it)| inputs.exists(&it.def));
        let languages = present
            .map(|(name, it)| LanguageEntry {
                name,
                def: it.def,
                mirrors: it.mirrors,
                role: Role::Loaded,
            })
            .collect();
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

    /// From now on no stage runs gn or clang-format, and their files stay as the templates write them.
    pub fn without_formatters(&mut self) {
        (self.formatter, self.build.runs_gn) = (None, false);
    }

    /// Refuses to run the templates in `folders` if their output depends on an era that is not known.
    pub(super) fn require_era_for(&self, folders: &[String]) -> Result<()> {
        let parts = [(Part::Sources, &self.sources), (Part::Tests, &self.tests)];
        let mut running = parts.into_iter().filter(|(_, own)| *own == folders);
        let doubt = running.find_map(|(part, _)| doubt_about(part, &self.doubts));
        doubt.map_or(Ok(()), |doubt| Err(doubt.clone().into()))
    }
}

fn doubt_about(part: Part, doubts: &[(Part, Diagnostic)]) -> Option<&Diagnostic> {
    doubts.iter().find(|(doubted, _)| *doubted == part).map(|(_, error)| error)
}

/// The folders that the setting `dawn.KEY` names, each of which must hold a template.
fn template_folders(
    inputs: &Inputs,
    places: &Places,
    key: &str,
    written: &[String],
) -> Result<Vec<String>> {
    Diagnostics::gather(written.iter().map(|written| {
        let refuse = |problem| {
            Diagnostic::error(format!("`{written}` in `dawn.{key}` {problem}"))
                .at(&places.of(&["dawn", key, written]))
        };
        let folder = paths::join("", written).ok_or_else(|| refuse("leaves the checkout"))?;
        let files = inputs.listing(&folder, false)?;
        if files.is_empty() && !inputs.root().join(&folder).is_dir() {
            return Err(refuse("is not a folder").into());
        }
        if !files.iter().any(|path| paths::output_of(path).is_some()) {
            return Err(refuse("has no `.tmpl` or `.tera` file").into());
        }
        Ok(folder)
    }))
}

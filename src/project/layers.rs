//! Finds the rules files of a language and lays them over each other.

use super::{LanguageEntry, bundled};
use crate::base::inputs::Inputs;
use crate::base::toml_file;
use crate::base::{Diagnostic, Result, Source, paths};
use crate::def::syntax::{self, ast::Declaration};
use crate::rules::{Rules, RulesFile};
use std::path::Path;
use std::sync::Arc;

/// The rules that every language starts from.
pub fn common() -> Result<Rules> {
    let mut rules = Rules::default();
    add_file(
        &mut rules,
        &bundled::def_file("common.rules.toml").expect("the common rules are built in"),
    )?;
    Ok(rules)
}

/// The file that the project names, else `<language>.rules.toml` beside the `.def`, else the bundled
/// one of that name, else that of a bundled language which the file imports.
pub fn of_language(inputs: &Inputs, entry: &LanguageEntry) -> Result<Rules> {
    let beside = Path::new(&entry.def).with_file_name(format!("{}.rules.toml", entry.name));
    let source = match entry.rendering().and_then(|rendering| rendering.rules.as_ref()) {
        Some(path) => Some(inputs.source(path)?),
        None if bundled::at(&entry.def).is_some() => {
            bundled::rules(&entry.name).or_else(|| bundled::rules(stem(entry)))
        }
        None => inputs.optional(beside, None)?.or_else(|| bundled::rules(&entry.name)),
    };
    let source = source.or_else(|| of_imported_language(inputs, entry));
    if source.is_none() {
        refuse_missed_rules(inputs, entry)?;
    }
    let mut rules = common()?;
    source.iter().try_for_each(|source| add_file(&mut rules, source))?;
    Ok(rules)
}

fn stem(entry: &LanguageEntry) -> &str {
    paths::file_name(&entry.def).split('.').next().unwrap_or_default()
}

/// The rules of the first bundled language that the file imports by name.
fn of_imported_language(inputs: &Inputs, entry: &LanguageEntry) -> Option<Arc<Source>> {
    let source = inputs.source(&entry.def).ok()?;
    // Most files name none, and need not be parsed twice.
    bundled::languages().find(|name| source.text.contains(&format!("\"{name}\"")))?;
    let file = syntax::parse(&source, &mut Default::default());
    file.declarations.iter().find_map(|declaration| match declaration {
        Declaration::Import(name) => bundled::rules(name.text()),
        _ => None,
    })
}

/// A language may have no rules. But if its name only just misses some, it would silently lose its tests.
fn refuse_missed_rules(inputs: &Inputs, entry: &LanguageEntry) -> Result<()> {
    let (name, stem) = (&entry.name, stem(entry));
    let beside = Path::new(&entry.def).with_file_name(format!("{stem}.rules.toml"));
    let own = Some(stem).filter(|_| inputs.exists(&beside));
    let mut near = bundled::languages().map(|name| -> &str { name }).chain(own);
    let meant =
        near.find(|known| name != stem && strsim::osa_distance(&name.to_lowercase(), known) <= 1);
    let Some(meant) = meant else { return Ok(()) };
    let error = Diagnostic::error(format!(
        "there are no rules for the language `{name}`; did you mean `{meant}`?"
    ));
    Err(error
        .help(format!("if not, put an empty `{name}.rules.toml` beside `{}`", entry.def))
        .into())
}

fn add_file(rules: &mut Rules, source: &Arc<Source>) -> Result<()> {
    add(rules, toml_file::parse(source)?, source)
}

/// Lays `file` over `rules`, and between them the bundled rules that it extends.
pub fn add(rules: &mut Rules, file: RulesFile, source: &Arc<Source>) -> Result<()> {
    if let Some(name) = &file.extends {
        let unknown = || {
            let error = Diagnostic::error(format!("there are no bundled rules for `{name}`"))
                .at(&source.span(name.span()));
            error.suggest(name.get_ref(), bundled::languages())
        };
        add_file(rules, &bundled::rules(name.get_ref()).ok_or_else(unknown)?)?;
    }
    rules.overlay(file, source)
}

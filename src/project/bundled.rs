//! The templates, rules and presets that are built into the binary.

use crate::base::{Source, paths};
use include_dir::{Dir, File, include_dir};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub use crate::base::source::BUILT_IN;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static DEFS: Dir = include_dir!("$CARGO_MANIFEST_DIR/defs");

fn source(folder: &str, file: &File) -> Arc<Source> {
    let path = format!("{BUILT_IN}/{folder}/{}", paths::to_slash(file.path()));
    Source::new(path, String::from_utf8_lossy(file.contents()))
}

/// A file of `defs/`.
pub fn def_file(path: &str) -> Option<Arc<Source>> {
    DEFS.get_file(path).map(|file| source("defs", file))
}

/// The file that messages call `path`, if it is built in.
pub fn at(path: &str) -> Option<Arc<Source>> {
    def_file(path.strip_prefix(BUILT_IN)?.strip_prefix("/defs/")?)
}

/// A bundled `.def` file, by its language's name or as the bundled files import it.
pub fn import(path: &str) -> Option<Arc<Source>> {
    def_file(
        &path.strip_prefix("defs/").map_or_else(|| format!("{path}/{path}.def"), str::to_owned),
    )
}

pub fn rules(language: &str) -> Option<Arc<Source>> {
    def_file(&format!("{language}/{language}.rules.toml"))
}

/// The languages that have rules.
pub fn languages() -> impl Iterator<Item = &'static str> {
    DEFS.dirs().filter_map(|folder| folder.path().to_str()).filter(|name| rules(name).is_some())
}

/// The languages that have a `.def` file too.
pub fn definitions() -> impl Iterator<Item = &'static str> {
    languages().filter(|name| DEFS.contains(format!("{name}/{name}.def")))
}

/// Each template by its path below `templates/`.
pub fn templates() -> &'static BTreeMap<String, Arc<Source>> {
    static FOUND: LazyLock<BTreeMap<String, Arc<Source>>> = LazyLock::new(|| {
        let (mut found, mut pending) = (BTreeMap::new(), vec![&TEMPLATES]);
        while let Some(folder) = pending.pop() {
            pending.extend(folder.dirs());
            let named = |file: &File| (paths::to_slash(file.path()), source("templates", file));
            found.extend(folder.files().map(named));
        }
        found
    });
    &FOUND
}

pub fn template(name: &str) -> Option<&'static Arc<Source>> {
    templates().get(name)
}

//! The templates, rules and presets that are built into the binary.

use crate::base::{Source, paths};
use include_dir::{Dir, DirEntry, File, include_dir};
use std::sync::Arc;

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

/// The Tera pack: each template with its path below `templates/`.
pub fn templates() -> Vec<(String, Arc<Source>)> {
    let (mut found, mut pending) = (Vec::new(), TEMPLATES.entries().iter().collect::<Vec<_>>());
    while let Some(entry) = pending.pop() {
        match entry {
            DirEntry::Dir(folder) => pending.extend(folder.entries()),
            DirEntry::File(file) => {
                found.push((paths::to_slash(file.path()), source("templates", file)))
            }
        }
    }
    found
}

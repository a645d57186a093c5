//! The templates, rules and presets that are built into the binary.

use crate::base::{Source, paths};
use include_dir::{Dir, DirEntry, File, include_dir};
use std::sync::Arc;

/// What the path of a built-in file starts with in messages.
pub const BUILT_IN: &str = "<built in>";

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

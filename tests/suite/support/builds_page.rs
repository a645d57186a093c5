//! The examples of `docs/builds.md`.

use super::page::{self, Page};
use std::sync::LazyLock;

static PAGE: LazyLock<Page> = LazyLock::new(|| Page::at("docs/builds.md"));

/// The blocks of one language, from a heading on.
pub fn recipes(heading: &str, language: &str) -> impl Iterator<Item = &'static str> {
    page::blocks(PAGE.around(heading).1, language)
}

pub fn recipe(heading: &str, language: &str) -> &'static str {
    recipes(heading, language).next().expect(language)
}

/// The text of `defs/scales.def`.
pub fn example() -> &'static str {
    recipe("Running defgen in a build", "def")
}

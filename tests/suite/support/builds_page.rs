//! The examples of `docs/builds.md`.

/// The blocks of one language, from a heading on.
pub fn recipes(heading: &str, language: &str) -> impl Iterator<Item = &'static str> {
    let page = include_str!("../../../docs/builds.md");
    let (_, rest) = page.split_once(&format!("# {heading}\n")).expect(heading);
    let blocks: Vec<_> = rest.split(&format!("```{language}\n")).skip(1).collect();
    blocks.into_iter().map(|block| block.split_once("```").unwrap().0)
}

pub fn recipe(heading: &str, language: &str) -> &'static str {
    recipes(heading, language).next().expect(language)
}

/// The text of `defs/scales.def`.
pub fn example() -> &'static str {
    recipe("Running defgen in a build", "def")
}

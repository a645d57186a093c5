//! The guide and the resolver's page, followed as a reader would.

use crate::support::page::Page;
use crate::support::{REPOSITORY, Sandbox};
use std::path::Path;

const EXAMPLE: &str = "docs/examples/glow";

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

#[test]
fn the_guide_leads_from_init_to_a_type_checker() {
    let (sandbox, page) = (Sandbox::with(&[]), Page::at("docs/guide.md"));
    let checker = read(&format!("{EXAMPLE}/check.rs"));
    sandbox.write("check.rs", &checker);
    page.follow(&sandbox);
    for file in ["defgen.toml", "defs/glow.def", "defs/glow.rules.toml", "light.glow"] {
        assert_eq!(sandbox.read(file), read(&format!("{EXAMPLE}/{file}")));
    }
    assert!(checker.contains(&page.block("rust")));
}

#[test]
fn the_resolvers_page_shows_what_happens() {
    let sandbox = Sandbox::with(&[]);
    for file in ["defs/glow.def", "defs/glow.rules.toml"] {
        sandbox.write(file, read(&format!("{EXAMPLE}/{file}")));
    }
    Page::at("docs/resolver.md").follow(&sandbox);
    assert!(sandbox.path("generated/intrinsic/table.h").exists());
}

//! The guide and the resolver's page, followed as a reader would.

use crate::support::{DEFGEN, REPOSITORY, Run, Sandbox};
use std::path::Path;

const EXAMPLE: &str = "docs/examples/glow";

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

/// Each fenced block: the words after its fence, and its text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Saves each block that names a file, and runs each command to compare what it prints.
fn follow(sandbox: &Sandbox, page: &str) {
    for (label, text) in blocks(page) {
        if let Some((_, path)) = label.split_once(' ') {
            sandbox.write(path, text);
        }
        for step in text.split("$ ").skip(1).filter(|_| label == "console") {
            let (line, shown) = step.split_once('\n').unwrap();
            let words = shlex::split(line).unwrap();
            let run = match &*words[0] {
                "defgen" => Run::of(sandbox.command(DEFGEN).args(&words[1..])),
                "rm" => {
                    std::fs::remove_file(sandbox.path(&words[1])).unwrap();
                    continue;
                }
                "g++" | "./by_cpp" if !cfg!(feature = "judges") => continue,
                "g++" => Run::of(sandbox.command("sh").args(["-c", line])),
                "rustc" => Run::of(sandbox.command("rustc").args(&words[1..])),
                own => {
                    Run::of(sandbox.command(sandbox.path(own).to_str().unwrap()).args(&words[1..]))
                }
            };
            assert_eq!(run.all(), shown, "of `{line}`");
        }
    }
}

#[test]
fn the_guide_leads_from_init_to_a_type_checker() {
    let (sandbox, page) = (Sandbox::with(&[]), read("docs/guide.md"));
    let checker = read(&format!("{EXAMPLE}/check.rs"));
    sandbox.write("check.rs", &checker);
    follow(&sandbox, &page);
    for file in ["defgen.toml", "defs/glow.def", "defs/glow.rules.toml", "light.glow"] {
        assert_eq!(sandbox.read(file), read(&format!("{EXAMPLE}/{file}")));
    }
    let mut excerpts = blocks(&page).filter(|(label, _)| *label == "rust");
    assert!(checker.contains(excerpts.next().unwrap().1));
}

#[test]
fn the_resolvers_page_shows_what_happens() {
    let sandbox = Sandbox::with(&[]);
    for file in ["defs/glow.def", "defs/glow.rules.toml"] {
        sandbox.write(file, read(&format!("{EXAMPLE}/{file}")));
    }
    follow(&sandbox, &read("docs/resolver.md"));
    assert!(sandbox.path("generated/intrinsic/table.h").exists());
}

//! The README and the pages about the command line do what they show, and every link leads somewhere.

use crate::support::page::Page;
use crate::support::{DEFGEN, REPOSITORY, Run, Sandbox};
use std::path::{Path, PathBuf};

#[test]
fn the_readme_shows_what_happens() {
    let readme = Page::at("README.md");
    readme.until("Replace `./tools/run gen`").follow(&Sandbox::with(&[]));
    readme
        .from("Get a type checker for your builtins")
        .until("Find bugs in a shader compiler")
        .follow(&Sandbox::with(&[]));
}

#[test]
fn the_pages_on_commands_and_files_show_what_happens() {
    for page in ["docs/usage.md", "docs/files.md"] {
        Page::at(page).follow(&Sandbox::with(&[]));
    }
}

#[test]
fn conflicts_in_generated_files_are_mended_as_the_manual_says() {
    let project = Sandbox::with(&[]);
    let commit_with = |builtin: &str, after: &str| {
        project.edit("defs/wgsl.def", after, &format!("{after}\nfn {builtin}()\n"));
        project.run("").exits(0);
        project.git("add --all");
        project.git("commit --quiet --message edit");
    };
    project.run("init").exits(0);
    project.git("init --quiet --initial-branch one");
    commit_with("shared", "type i32\n");
    project.git("branch two");
    commit_with("first", "fn shared()\n");
    project.git("checkout --quiet two");
    commit_with("second", "match number: f32 | i32\n");
    let merge = ["-c", "user.name=a", "-c", "user.email=a@example.com", "merge", "one"];
    Run::of(project.command("git").args(merge)).exits(1).never_says("conflict in defs");
    assert!(project.read("generated/wgsl/builtin_fn.h").contains("<<<<<<<"));

    let advice = Page::at("docs/files.md").from("After a merge or a rebase").block("sh");
    for line in advice.lines() {
        match line.split_once(' ').unwrap() {
            ("git", arguments) => project.git(arguments),
            (_, arguments) => project.run(arguments).exits(0),
        };
    }
    project.run("--check").exits(0);
    project.git("commit --quiet --no-edit");
    let header = project.read("generated/wgsl/builtin_fn.h");
    assert!(header.contains("kFirst") && header.contains("kSecond") && !header.contains("<<<<<<<"));
}

#[test]
fn each_command_is_in_the_manual_and_shows_only_its_own_options() {
    let (sandbox, usage) = (Sandbox::with(&[]), Page::at("docs/usage.md"));
    let help =
        sandbox.run("--help").exits(0).says("Bundled languages: glsl, hlsl, msl, spirv, wgsl");
    let commands = help.stdout.split_once("Commands:\n").unwrap().1.lines();
    let commands: Vec<_> = commands.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() >= 12);
    for command in commands {
        assert!(usage.0.contains(&format!("`defgen {command}")), "{command}");
        let own = Run::of(sandbox.command(DEFGEN).args([command, "--help"])).exits(0).stdout;
        assert_eq!(own.contains("markdown"), command == "diff", "{command}");
        assert_eq!(own.contains("--prune"), command == "render", "{command}");
        assert_eq!(own.contains("--root <"), !["judge", "completions", "man"].contains(&command));
    }
    sandbox
        .run("judge . --with cc --era 2025-01-01")
        .exits(2)
        .says("`defgen judge` does not take `--era");
    sandbox.run("-I . init").exits(2).says("`defgen init` does not take `-I");
    sandbox
        .run("explain abs --format github")
        .exits(2)
        .says("no `--format github`; it has text, json");
}

#[test]
fn every_link_leads_to_a_file_or_a_heading() {
    let top = Path::new(REPOSITORY);
    let docs = top.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "golden/README.md"].map(|page| top.join(page));
    let pages: Vec<PathBuf> = docs.filter(|path| path.is_file()).chain(others).collect();
    let mut broken = Vec::new();
    for page in &pages {
        let text: String = prose(page).split('`').step_by(2).collect();
        for link in text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let leads = link.starts_with("https://")
                || target.exists()
                    && (anchor.is_empty() || anchors(&target).contains(&anchor.into()));
            broken.extend((!leads).then(|| format!("{}: {link}", page.display())));
        }
    }
    assert_eq!(broken, [""; 0]);
    let readme = Page::at("README.md").0;
    for page in pages.iter().filter_map(|page| page.strip_prefix(top.join("docs")).ok()) {
        assert!(readme.contains(&format!("(docs/{})", page.display())), "the index lacks {page:?}");
    }
}

fn prose(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let is_kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
        heading
            .trim_start_matches(['#', ' '])
            .replace(|c| !is_kept(c), "")
            .replace(' ', "-")
            .to_lowercase()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

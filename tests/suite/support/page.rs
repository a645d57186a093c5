//! Follows a page of the manual as its reader would.

use super::{DEFGEN, REPOSITORY, Run, Sandbox};
use std::path::Path;

pub struct Page(pub String);

impl Page {
    /// `path` starts at the repository.
    pub fn at(path: &str) -> Self {
        Self(std::fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap().replace('\r', ""))
    }

    /// The page from a heading on.
    pub fn from(&self, heading: &str) -> Self {
        Self(self.around(heading).1.to_owned())
    }

    /// The page up to a heading.
    pub fn until(&self, heading: &str) -> Self {
        Self(self.around(heading).0.to_owned())
    }

    /// The text before a heading, and the text after it.
    pub fn around(&self, heading: &str) -> (&str, &str) {
        self.0.split_once(&format!("# {heading}\n")).expect(heading)
    }

    /// The first block of a language.
    pub fn block(&self, language: &str) -> String {
        self.blocks(language).next().expect(language).to_owned()
    }

    pub fn blocks<'a>(&'a self, language: &'a str) -> impl Iterator<Item = &'a str> {
        blocks(&self.0, language)
    }

    /// Saves, extends or edits the file that a block names, and runs each `console` block, which
    /// must show what is printed. There, a line of `...` stands for any lines.
    #[track_caller]
    pub fn follow(&self, sandbox: &Sandbox) {
        let mut commands = 0;
        for (label, text) in fences(&self.0) {
            match label.split([' ', '=']).collect::<Vec<_>>()[..] {
                [_, "file", path] => sandbox.write(path, text),
                [_, "append", path] => sandbox.write(path, sandbox.read(path) + text),

                ["diff", "edit", path] => sandbox.edit(path, &side(text, '-'), &side(text, '+')),
                ["console"] => {
                    for step in format!("\n{text}").split("\n$ ").skip(1) {
                        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                        if let Some(printed) = printed(command, sandbox) {
                            assert_shows(shown, &printed, command);
                            commands += 1;
                        }
                    }
                }
                [_] => {}
                _ => panic!("nothing follows the block `{label}`"),
            }
        }
        assert!(commands > 0, "the page has no command");
    }
}

pub fn blocks<'a>(text: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    fences(text).filter(move |(label, _)| *label == language).map(|(_, block)| block)
}

/// The words after each opening fence, and the text of its block.
fn fences(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn side(diff: &str, sign: char) -> String {
    diff.split_inclusive('\n').filter_map(|line| line.strip_prefix([sign, ' '])).collect()
}

#[track_caller]
fn assert_shows(shown: &str, whole: &str, of: &str) {
    let (pattern, lines): (Vec<_>, Vec<_>) =
        (shown.trim_end().lines().collect(), whole.trim_end().lines().collect());
    assert!(fits(&pattern, &lines), "for `{of}`, the page shows:\n{shown}\nbut it is:\n{whole}");
}

fn fits(pattern: &[&str], lines: &[&str]) -> bool {
    match pattern {
        [] => lines.is_empty(),
        [gap, rest @ ..] if gap.trim() == "..." => {
            (0..=lines.len()).any(|at| fits(rest, &lines[at..]))
        }
        [first, rest @ ..] => lines.first() == Some(first) && fits(rest, &lines[1..]),
    }
}

/// What a command prints, with no shell, or `None` if it needs the `judges` suite.
fn printed(command: &str, sandbox: &Sandbox) -> Option<String> {
    let words = shlex::split(command).unwrap();
    let run = |program: &str| Run::of(sandbox.command(program).args(&words[1..])).all();
    Some(match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["defgen", ..] => run(DEFGEN),
        ["rustc", ..] => run("rustc"),
        ["git", ..] => sandbox.git(&words[1..].join(" ")).all(),
        ["g++" | "./by_cpp", ..] if !cfg!(feature = "judges") => return None,
        ["g++", ..] => Run::of(sandbox.command("sh").args(["-c", command])).all(),
        [own, ..] if own.starts_with("./") => run(sandbox.path(own).to_str().unwrap()),
        ["cat", path] => sandbox.read(path),
        ["grep", "-m1", words, path] => {
            sandbox.read(path).lines().find(|line| line.contains(words)).unwrap_or_default().into()
        }
        ["tail", "-n", count, path] => {
            let text = sandbox.read(path);
            let lines: Vec<_> = text.lines().collect();
            lines[lines.len() - count.parse::<usize>().unwrap()..].join("\n")
        }
        ["ls", folder] => {
            let entries = sandbox.path(folder).read_dir().unwrap();
            let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name()));
            names.sort();
            names.join("  ".as_ref()).into_string().unwrap()
        }
        ["cp", from, to] => {
            sandbox.write(to, sandbox.read(from));
            String::new()
        }
        ["rm", path] => {
            sandbox.remove(path);
            String::new()
        }
        _ => panic!("cannot run `{command}`"),
    })
}

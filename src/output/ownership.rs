//! The one rule for whose file a path is. Stages only describe what their templates can write.

use crate::base::{HashSet, names, paths};

/// A folder, from the output root, with the paths that templates can write below it.
pub struct Territory {
    pub folder: String,
    pub claims: Vec<Claim>,
    /// Files, from the output root, that say that they are written by hand.
    pub adopted: HashSet<String>,
}

impl Territory {
    pub fn new(folder: &str, claims: Vec<Claim>) -> Self {
        Self { folder: folder.to_owned(), claims, adopted: HashSet::default() }
    }
}

/// Which templates, present or deleted, can write which paths of a territory.
pub enum Claim {
    /// A template below the folder `templates` writes the same path below the territory, less its ending.
    OwnPath { templates: String },
    /// A template in the folder `templates` writes a file of its own name in any folder.
    OwnName { templates: String },
    /// The templates that match, without their ending and with `*` for any text, choose paths of a shape.
    Shaped { template: String, shape: Shape },
}

/// What one run of a template wrote, whatever `--only` let through.
pub struct Run {
    pub template: String,
    /// Where its paths start, from the output root.
    pub folder: String,
    pub wrote: Wrote,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrote {
    Nothing,
    OwnFile,
    FurtherFiles,
}

/// A path in which a builtin's name and a test's hash are left open.
pub struct Shape(String);

impl Shape {
    /// Stands for an identifier. No output path has a control character.
    pub const NAME: &str = "\u{1}";
    /// Stands for six hex digits.
    pub const HASH: &str = "\u{2}";

    pub fn new(text: &str) -> Self {
        Self(paths::join("", text).unwrap_or_default())
    }

    pub fn matches(&self, path: &str) -> bool {
        Self::fits(&self.0, path)
    }

    fn fits(shape: &str, path: &str) -> bool {
        let Some(at) = shape.find(['\u{1}', '\u{2}']) else { return shape == path };
        let (Some(path), rest) = (path.strip_prefix(&shape[..at]), &shape[at + 1..]) else {
            return false;
        };
        if shape[at..].starts_with(Self::HASH) {
            let is_hash =
                |word: &str| word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
            return path.get(..6).is_some_and(is_hash) && Self::fits(rest, &path[6..]);
        }
        let mut letters = path.char_indices().take_while(|&(_, c)| c.is_alphanumeric() || c == '_');
        letters.any(|(at, letter)| Self::fits(rest, &path[at + letter.len_utf8()..]))
    }
}

impl Claim {
    /// One path of one template, or of none if `template` is empty.
    pub fn file(template: &str, path: &str) -> Self {
        Self::Shaped { template: stem(template).to_owned(), shape: Shape::new(path) }
    }

    /// Whether `template` can write `path`, which starts at the territory.
    pub(super) fn covers(&self, path: &str, template: &str) -> bool {
        let own = |templates| paths::below(templates, paths::output_of(template)?);
        match self {
            Self::OwnPath { templates } => own(templates) == Some(path),
            Self::OwnName { templates } => own(templates) == Some(paths::file_name(path)),
            Self::Shaped { template: glob, shape } => {
                names::matches(glob, stem(template)) && shape.matches(path)
            }
        }
    }
}

/// A template stays the same one when it moves to the other engine.
pub(super) fn stem(template: &str) -> &str {
    paths::output_of(template).unwrap_or(template)
}

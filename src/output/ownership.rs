//! The one rule for whose file a path is. Stages only describe what their templates can write.

use crate::base::{HashSet, names, paths};

/// What the stages of one run have said about their templates.
#[derive(Default)]
pub struct Owners {
    pub(super) territories: Vec<Territory>,
    pub(super) runs: Vec<Run>,
    /// Folders in which only shapes count, each with the folder of their templates.
    pub(super) reserved: Vec<(String, &'static str)>,
    /// The hashes of tests that are no orphans, although nothing writes them.
    pub(super) spared: HashSet<std::sync::Arc<str>>,
}

/// Whose a file is, given that its banner names a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whose {
    /// The template can write that very path.
    Generated,
    /// The template chooses paths of no known shape, so this may be its file or a copy of one.
    Unsure,
    /// A copy, or a file of another project.
    Users,
}

impl Owners {
    pub(super) fn whose(&self, path: &str, template: &str) -> Whose {
        if self.can_write(path, template) {
            return Whose::Generated;
        }
        let claims = || self.claims_at(path).map(|(claim, _)| claim);
        let own_path = claims().find_map(|claim| match claim {
            Claim::OwnPath { templates } => paths::below(templates, paths::output_of(template)?),
            _ => None,
        });
        let Some(own_path) = own_path else { return Whose::Users };
        let has_shape = claims().any(|claim| matches!(claim, Claim::Shaped { template: glob, .. } if names::matches(glob, stem(template))))
            || self.reserved.iter().any(|(_, templates)| paths::below(templates, template).is_some());
        let (name, own_name) = (paths::file_name(path), paths::file_name(own_path));
        // A copy keeps its ending, or adds to its name. A Tera template may just have lost its `write_file`.
        let is_of_other_type =
            template.ends_with(".tera") && name.rsplit('.').next() != own_name.rsplit('.').next();
        let may_have_written = self
            .wrote(template)
            .is_none_or(|wrote| wrote == Wrote::FurtherFiles || is_of_other_type);
        if may_have_written && !has_shape && !name.starts_with(own_name) {
            Whose::Unsure
        } else {
            Whose::Users
        }
    }

    pub(super) fn can_write(&self, path: &str, template: &str) -> bool {
        self.claims_at(path).any(|(claim, below)| claim.covers(below, template))
    }

    /// Whether a file at `path` that names `named`, and that `planned` is about to replace, is plainly a copy.
    pub(super) fn is_copy(&self, path: &str, named: &str, planned: &str) -> bool {
        // A folder that was copied whole has its templates' outputs in their right places.
        paths::file_name(stem(named)) != paths::file_name(stem(planned))
            && self.wrote(named) == Some(Wrote::OwnFile)
            && self.whose(path, named) == Whose::Users
    }

    /// Whether the banner of a file at `path` could make it anything but the user's.
    pub(super) fn is_worth_opening(&self, path: &str) -> bool {
        let may_cover = |(claim, below): (&Claim, &str)| match claim {
            Claim::Shaped { shape, .. } => shape.matches(below),
            Claim::OwnName { sources, .. }
                if sources.iter().any(|it| below.rsplit('.').next() == Some(it)) =>
            {
                false
            }
            _ => !self.reserved.iter().any(|(folder, _)| paths::below(folder, path).is_some()),
        };
        self.claims_at(path).any(may_cover)
            && !self.territories.iter().any(|territory| territory.adopted.contains(path))
    }

    pub fn spares(&self, path: &str) -> bool {
        path.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| self.spared.contains(word))
    }

    /// Whether the template of a leftover still exists, and yet wrote nothing at all.
    pub(super) fn is_barren(&self, path: &str, template: &str) -> bool {
        self.runs.iter().any(|run| {
            run.wrote == Wrote::Nothing
                && stem(&run.template) == stem(template)
                && paths::below(&run.folder, path).is_some()
        })
    }

    /// The most that any run of a template wrote; `None` if it did not run.
    fn wrote(&self, template: &str) -> Option<Wrote> {
        self.runs
            .iter()
            .filter(|run| stem(&run.template) == stem(template))
            .map(|run| run.wrote)
            .max()
    }

    /// The claims of the territories around `path`, each with the path from there.
    fn claims_at<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a Claim, &'a str)> {
        let around = self
            .territories
            .iter()
            .filter_map(|territory| Some((territory, paths::below(&territory.folder, path)?)));
        around
            .flat_map(|(territory, below)| territory.claims.iter().map(move |claim| (claim, below)))
    }
}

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
    /// A template in the folder `templates` writes a file of its own name in any folder, unless that
    /// has one of the extensions of `sources`.
    OwnName { templates: String, sources: Vec<String> },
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    fn covers(&self, path: &str, template: &str) -> bool {
        let own = |templates| paths::below(templates, paths::output_of(template)?);
        match self {
            Self::OwnPath { templates } => own(templates) == Some(path),
            Self::OwnName { templates, .. } => own(templates) == Some(paths::file_name(path)),
            Self::Shaped { template: glob, shape } => {
                names::matches(glob, stem(template)) && shape.matches(path)
            }
        }
    }
}

/// A template stays the same one when it moves to the other engine.
fn stem(template: &str) -> &str {
    paths::output_of(template).unwrap_or(template)
}

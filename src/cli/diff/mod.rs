//! `defgen diff`. Text and Markdown show the same rows, one for each cause.

mod build;
mod files;
mod json;
mod meaning;
mod rows;

use super::console::{Console, Format};
use crate::Options;
use crate::base::inputs::Disk;
use crate::base::{Diagnostic, Result, parallel};
use crate::diff::{self, Side};
use crate::git::{Repository, Revision};
use crate::snapshot::Snapshot;
use rows::Rows;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// The revision to compare with; or A..B; or A...B, for what B did since it left A
    #[arg(default_value = "HEAD")]
    old: String,
    /// The revision to compare [default: the work tree]
    new: Option<String>,
}

/// How messages call a side, and its revision unless it is the work tree.
type Named = (String, Option<Arc<Revision>>);

impl Arguments {
    fn sides(&self, repository: &Arc<Repository>) -> Result<[Named; 2]> {
        let named = |name: &str| repository.revision(name).map(|it| (name.to_owned(), Some(it)));
        // The words of a commit's message may have dots.
        let range = self.old.split_once("..").filter(|_| !self.old.starts_with(":/"));
        match (range, &self.new) {
            (None, None) => Ok([named(&self.old)?, ("the work tree".into(), None)]),
            (None, Some(new)) => Ok([named(&self.old)?, named(new)?]),
            (Some(_), Some(new)) => {
                let message =
                    format!("`{}` names both sides, so `{new}` is one too many", self.old);
                Err(Diagnostic::error(message).into())
            }
            (Some((old, rest)), None) => {
                let after_third_dot = rest.strip_prefix('.');
                let [old, new] = [old, after_third_dot.unwrap_or(rest)]
                    .map(|name| if name.is_empty() { "HEAD" } else { name });
                if after_third_dot.is_none() {
                    return Ok([named(old)?, named(new)?]);
                }
                let base = repository.merge_base(old, new)?;
                Ok([(format!("the merge base {:.10}", base.commit), Some(base)), named(new)?])
            }
        }
    }
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<()> {
    let (root, overrides) = (options.root_or_current()?, options.overrides()?);
    if !crate::workspace::is_root(&root) {
        options.project()?;
    }
    let [old, new] = arguments.sides(&Repository::open(&root)?)?;
    let open = |(name, revision): &Named| match revision {
        Some(revision) => diff::blame(name, Snapshot::at(&root, revision.clone(), &overrides)),
        None => Snapshot::with_store(&root, Disk, &overrides),
    };
    let (before, after) = parallel::join(|| open(&old), || open(&new));
    let before = Side { name: &old.0, snapshot: &before? };
    let after = Side { name: &new.0, snapshot: &after? };
    let diff = console.with_progress("comparing", || diff::compare(before, after))?;

    let rows = || {
        let mut rows = Rows::new(console.verbose);
        let causes = meaning::add(&mut rows, &diff.languages);
        diff.build.iter().for_each(|changes| build::add(&mut rows, changes));
        files::sum_up(&mut rows, &diff, causes, [&old.0, &new.0]);
        rows
    };
    let commits = [&old, &new].map(|(_, revision)| revision.as_ref().map(|it| &*it.commit));
    match console.format {
        Format::Json => console.json(&json::report(&diff, commits)),
        Format::Markdown => console.data([rows().markdown()]),
        Format::Text | Format::Github => console.text(&rows().text()),
    }
    Ok(())
}

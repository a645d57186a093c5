//! The files that a change adds, rewrites and orphans. Each side's own templates run in memory.

use super::{Pair, Side, blame, pair_up};
use crate::base::paths::is_template;
use crate::base::{Result, paths};
use crate::output::patch;
use crate::snapshot::{Trial, Variation};
use crate::workspace::Stage;
use similar::DiffTag;
use std::collections::BTreeSet;

/// Paths from the root, sorted.
#[derive(Default, serde::Serialize)]
pub struct FileChanges {
    pub added: Vec<String>,
    pub orphaned: Vec<String>,
    pub rewritten: Vec<String>,
    /// Tests that nothing writes any more, and that a rule with `keeps_tests` leaves in place.
    pub kept: Vec<String>,
    /// The first lines that differ in the first rewritten test, as they were and as they are.
    #[serde(skip)]
    pub sample: Option<[String; 2]>,
    /// The templates and rules that the stage reads, and that differ.
    #[serde(skip)]
    pub recipes: BTreeSet<String>,
}

impl FileChanges {
    pub fn is_empty(&self) -> bool {
        [&self.added, &self.orphaned, &self.rewritten, &self.kept].iter().all(|it| it.is_empty())
    }
}

/// `differing` are the paths that differ between the sides, sorted.
pub fn compare(old: &Side, new: &Side, differing: &[String], stage: Stage) -> Result<FileChanges> {
    let run = |side: &Side| {
        let variation = Variation { is_unformatted: true, ..Variation::default() };
        blame(side.name, side.snapshot.trial(variation, &[stage], None))
    };
    let after = run(new)?;
    let mut changed_inputs = differing_reads(&after, old, new);
    // A stage makes the same of the same inputs. It cannot have read a template that is gone.
    let inputs = &new.snapshot.workspace.inputs;
    let may_be_missed = |path: &String| {
        (is_template(path) && !inputs.exists(path)) || inputs.root().join(path).is_dir()
    };
    if stage != Stage::Build
        && changed_inputs.is_empty()
        && old.era() == new.era()
        && !differing.iter().any(may_be_missed)
    {
        return Ok(FileChanges::default());
    }
    let before = run(old)?;
    changed_inputs.extend(differing_reads(&before, old, new));

    let mut changes = FileChanges::default();
    for pair in pair_up(&before.contents.outputs, &after.contents.outputs, |output| &output.path) {
        let list = match pair {
            Pair::Added(_) => &mut changes.added,
            Pair::Removed(output) if after.contents.owners.spares(&output.path) => {
                &mut changes.kept
            }
            Pair::Removed(_) => &mut changes.orphaned,
            Pair::Kept(old, new) => {
                let headers = [old, new].map(|output| output.header.with_year(""));
                let texts = match old.body == new.body {
                    true if headers[0] == headers[1] => continue,
                    true => [&headers[0], &headers[1]],
                    false => [&old.body, &new.body],
                };
                if changes.rewritten.is_empty() && stage == Stage::Tests {
                    changes.sample = first_lines(texts[0], texts[1]);
                }
                &mut changes.rewritten
            }
        };
        list.push(pair.latest().path.clone());
    }
    // The build stage reads the templates of sources only for their includes.
    let sources = after.workspace.checkout.iter().flat_map(|checkout| &checkout.sources);
    let is_scanned = |path: &str| {
        stage == Stage::Build && sources.clone().any(|folder| paths::below(folder, path).is_some())
    };
    let is_recipe =
        |path: &String| (is_template(path) && !is_scanned(path)) || path.ends_with(".toml");
    changes.recipes = changed_inputs.into_iter().filter(is_recipe).collect();
    Ok(changes)
}

/// The files that a trial read or looked for, and in which the sides differ.
fn differing_reads(trial: &Trial, old: &Side, new: &Side) -> Vec<String> {
    let [before, after] = [old, new].map(|side| &side.snapshot.workspace.inputs);
    let asked = trial.files_asked_for().into_iter();
    let differing = asked.filter(|path| before.bytes(path).ok() != after.bytes(path).ok());
    differing.map(|path| paths::display(after.root(), &path)).collect()
}

fn first_lines(old: &str, new: &str) -> Option<[String; 2]> {
    let [old, new] = [old, new].map(|text| {
        Vec::from_iter(text.lines().map(|line| line.trim().as_bytes()).filter(|it| !it.is_empty()))
    });
    let edit = patch::edits(&old, &new).into_iter().find(|edit| edit.tag() != DiffTag::Equal)?;
    let lines = [old[edit.old_range()].first(), new[edit.new_range()].first()];
    Some(lines.map(|line| String::from_utf8_lossy(line.copied().unwrap_or_default()).into_owned()))
}

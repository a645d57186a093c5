//! The BUILD files that are already there: which to leave alone, and which may be orphans.

use crate::base::inputs::Inputs;
use crate::base::plan::Territory;
use crate::base::{Diagnostics, HashSet, Result, paths};
use crate::buildgraph::configure::CONFIG_FILE;
use crate::buildgraph::directives;
use crate::config::build::BuildRules;
use rayon::prelude::*;

pub struct Existing {
    /// The file names that templates write.
    names: Vec<String>,
    hand_written: HashSet<String>,
}

impl Existing {
    pub fn new(inputs: &Inputs, rules: &BuildRules, names: Vec<String>) -> Result<Self> {
        let listing = inputs.list(&rules.sources)?;
        let examine = |path: &String| {
            let Some(source) = inputs.optional(path, None)? else { return Ok(None) };
            Ok(directives::is_hand_written(&source)?.then(|| path.clone()))
        };
        let found: Vec<_> =
            listing.par_iter().filter(|path| is_build_file(&names, path)).map(examine).collect();
        let hand_written = Diagnostics::gather(found)?.into_iter().flatten().collect();
        Ok(Self { names, hand_written })
    }

    pub fn is_hand_written(&self, path: &str) -> bool {
        self.hand_written.contains(path)
    }

    pub fn territory(self, rules: &BuildRules) -> Territory {
        let lists: Vec<String> = rules.lists.keys().cloned().collect();
        let is_list = move |path: &str| lists.iter().any(|list| list == path);
        let may_be_list = is_list.clone();
        let templates = rules.templates.clone();
        Territory {
            folder: rules.sources.clone(),
            may_hold: Box::new(move |path| {
                may_be_list(path)
                    || (is_build_file(&self.names, path) && !self.is_hand_written(path))
            }),
            owns: Box::new(move |path, template| match template {
                "" => is_list(path),
                // The name tells a generated file from someone's copy of it.
                _ => {
                    paths::below(&templates, template).and_then(paths::output_of)
                        == Some(paths::file_name(path))
                }
            }),
        }
    }
}

/// Any `BUILD.*` counts, so that the files of a deleted template are noticed.
fn is_build_file(names: &[String], path: &str) -> bool {
    let name = paths::file_name(path);
    (name.starts_with("BUILD.") && name != CONFIG_FILE) || names.iter().any(|known| known == name)
}

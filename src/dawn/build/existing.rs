//! The BUILD files that are already there: which to leave alone, and which may be orphans.

use crate::base::inputs::Inputs;
use crate::base::{Diagnostics, HashSet, Result, paths};
use crate::dawn::build_rules::BuildRules;
use crate::dawn::graph::configure::CONFIG_FILE;
use crate::dawn::graph::directives;
use crate::output::ownership::{Claim, Territory};

pub struct Existing {
    hand_written: HashSet<String>,
}

impl Existing {
    pub fn new(inputs: &Inputs, rules: &BuildRules, names: Vec<String>) -> Result<Self> {
        let listing = inputs.list(&rules.sources)?;
        let files = listing.iter().filter(|path| is_build_file(&names, path));
        let found = inputs.read_each(files.map(|path| (path.clone(), ())), |source, ()| {
            let Some(source) = source? else { return Ok(None) };
            Ok(directives::is_hand_written(&source)?.then(|| source.path.clone()))
        });
        let hand_written = Diagnostics::gather(found)?.into_iter().flatten().collect();
        Ok(Self { hand_written })
    }

    pub fn is_hand_written(&self, path: &str) -> bool {
        self.hand_written.contains(path)
    }

    pub fn territory(self, rules: &BuildRules) -> Territory {
        let lists = rules.lists.keys().filter_map(|path| paths::below(&rules.sources, path));
        let mut claims: Vec<_> = lists.map(|path| Claim::file("", path)).collect();
        claims.push(Claim::OwnName {
            templates: rules.templates.clone(),
            sources: rules.extensions.clone(),
        });
        Territory { folder: rules.sources.clone(), claims, adopted: self.hand_written }
    }
}

/// Any `BUILD.*` counts, so that the files of a deleted template are noticed.
fn is_build_file(names: &[String], path: &str) -> bool {
    let name = paths::file_name(path);
    (name.starts_with("BUILD.") && name != CONFIG_FILE) || names.iter().any(|known| known == name)
}

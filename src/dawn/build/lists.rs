//! The files that tell a build system what the `sources` stage reads and writes.

use crate::base::inputs::Inputs;
use crate::base::{Result, paths};
use crate::dawn::build_rules::{BuildRules, Switch};
use crate::dawn::graph::{Graph, pattern};
use std::collections::BTreeSet;

/// The paths that a list's text can name.
pub struct Listed {
    /// From the top of the source tree.
    outputs: Vec<String>,
    /// From the top of the source tree.
    pub inputs: Vec<String>,
    /// From the root.
    pub tool_sources: Vec<String>,
}

impl Listed {
    pub fn new(inputs: &Inputs, rules: &BuildRules, graph: &Graph) -> Result<Self> {
        let lists_imports = rules.is_on(Switch::ListTemplateImports);
        let is_read = |path: &&str| {
            pattern::matches_any(&rules.definitions, path)
                || (lists_imports && pattern::matches_any(&rules.template_imports, path))
        };
        let listing = inputs.list(&rules.sources)?;
        let tree = listing.iter().filter_map(|path| paths::below(&rules.sources, path));
        let mut read: Vec<&str> = tree.filter(is_read).collect();
        // Dawn lists these as a walk meets them, which puts `a/b` before `a.def`.
        read.sort_by(|a, b| a.split('/').cmp(b.split('/')));

        let templates = graph.layout.templates.iter().map(String::as_str);
        Ok(Self {
            outputs: templates.clone().filter_map(paths::output_of).map(str::to_owned).collect(),
            inputs: read.into_iter().chain(templates).map(str::to_owned).collect(),
            tool_sources: tool_sources(inputs, rules)?,
        })
    }

    /// `text`, with each line that has a placeholder repeated for every path it stands for.
    pub fn fill(&self, text: &str) -> String {
        let mut filled = String::new();
        for line in text.split_inclusive('\n') {
            if line.contains("{output}") {
                filled.extend(self.outputs.iter().map(|path| line.replace("{output}", path)));
            } else if line.contains("{tool_source}") {
                filled.extend(
                    self.tool_sources.iter().map(|path| line.replace("{tool_source}", path)),
                );
            } else if ["{input}", "{input_folder}", "{input_name}"]
                .iter()
                .any(|name| line.contains(name))
            {
                filled.extend(self.inputs.iter().map(|path| {
                    line.replace("{input}", path)
                        .replace("{input_folder}", paths::parent(path))
                        .replace("{input_name}", paths::file_name(path))
                }));
            } else {
                filled.push_str(line);
            }
        }
        filled
    }
}

fn tool_sources(inputs: &Inputs, rules: &BuildRules) -> Result<Vec<String>> {
    let mut found = BTreeSet::new();
    for wanted in rules.tool_sources.iter().filter(|_| rules.is_on(Switch::ListToolSources)) {
        let listing = inputs.list(paths::parent(pattern::fixed_start(wanted)))?;
        found.extend(listing.iter().filter(|path| pattern::matches(wanted, path)).cloned());
    }
    found.retain(|path| !pattern::matches_any(&rules.tool_sources_exclude, path));
    Ok(found.into_iter().collect())
}

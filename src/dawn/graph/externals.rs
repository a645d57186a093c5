//! The libraries outside the source tree, as `externals.json` declares them.

use super::condition::Condition;
use super::ids::{ExternalId, Table};
use super::json::{Findings, Reader};
use crate::base::inputs::Inputs;

#[derive(Debug)]
pub struct External {
    pub name: String,
    pub condition: Condition,
    pub include_patterns: Vec<String>,
}

/// `None` if the file cannot be read or parsed.
pub(super) fn load(
    inputs: &Inputs,
    path: &str,
    findings: &mut Findings,
) -> Option<Table<ExternalId, External>> {
    let source = findings.errors.absorb(inputs.source(path))?;
    let mut reader = Reader { source: &source, findings };
    let document = reader.document()?;
    let mut externals = Vec::new();
    for (name, value) in reader.members(&document, str::eq) {
        let fields = reader.fields(Some(value), &["IncludePatterns", "Condition"]);
        let patterns = reader.texts(fields.get("IncludePatterns"));
        externals.push(External {
            name: name.value,
            condition: reader.condition(fields.get("Condition")),
            include_patterns: patterns.into_iter().map(|pattern| pattern.value).collect(),
        });
    }
    externals.sort_by(|a, b| a.name.cmp(&b.name));
    Some(externals.into())
}

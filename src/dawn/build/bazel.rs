//! What BUILD templates are told about Bazel's labels.

use crate::dawn::build_rules::Bazel;
use crate::dawn::graph::Graph;
use crate::dawn::graph::condition::Literal;
use crate::dawn::graph::groups::Group;
use crate::dawn::graph::ids::ExternalId;

/// The label that holds when `variable` does, or with `negated` when it does not. Platforms
/// have no negative form, and templates test for those through a default branch.
pub fn condition_label(bazel: &Bazel, variable: &str, negated: bool) -> String {
    bazel.platforms.get(variable).cloned().unwrap_or_else(|| {
        let value = if negated { "false" } else { "true" };
        bazel.flag.replace("{value}", value).replace("{variable}", variable)
    })
}

pub fn is_platform(bazel: &Bazel, literal: &Literal) -> bool {
    bazel.platforms.contains_key(&*literal.variable)
}

pub fn only_excludes_platforms<'a>(
    bazel: &Bazel,
    literals: impl IntoIterator<Item = &'a Literal>,
) -> bool {
    literals.into_iter().all(|literal| literal.negated && is_platform(bazel, literal))
}

/// An external library's labels as list entries: `"a", "b",`. The error is one line.
pub fn external_entries(bazel: &Bazel, name: &str) -> Result<String, String> {
    let labels = bazel.externals.get(name).ok_or_else(|| {
        format!(
            "`{name}` has no Bazel labels; list them under [build.bazel.externals] in defgen.toml"
        )
    })?;
    Ok(labels.iter().map(|label| format!("\"{label}\",")).collect::<Vec<_>>().join(" "))
}

/// Whether the group has a dependency that Bazel can build.
pub fn has_dependencies(bazel: &Bazel, graph: &Graph, group: &Group) -> bool {
    let has_labels = |&id: &ExternalId| {
        bazel.externals.get(&graph.externals[id].name).is_some_and(|labels| !labels.is_empty())
    };
    !group.dependencies.internal.is_empty() || group.dependencies.external.iter().any(has_labels)
}

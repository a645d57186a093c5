//! The dependencies of each kind of target, for Graphviz.

use crate::dawn::graph::Graph;
use crate::dawn::graph::ids::{KindId, TargetId};
use std::collections::BTreeSet;

const STYLE: &str = r#"  node [shape=box, style="filled,rounded", fillcolor=yellow, fontname=Courier, fontsize=14];
"#;

/// The targets of `kind`, and in grey the targets of other kinds that they depend on.
pub fn render(graph: &Graph, kind: KindId, title: &str) -> String {
    let targets = &graph.layout.targets;
    let name = |id: TargetId| quote(&targets[id].name);
    let own = targets.ids().filter(|&id| targets[id].kind == kind);
    let edges = own
        .clone()
        .flat_map(|from| graph.links.targets[from].internal.iter().map(move |&to| (from, to)));
    let others: BTreeSet<_> =
        edges.clone().map(|(_, to)| to).filter(|&id| targets[id].kind != kind).collect();

    let mut text = format!("digraph {} {{\n{STYLE}", quote(title));
    text.extend(own.map(|id| format!("  {};\n", name(id))));
    text.extend(others.into_iter().map(|id| format!("  {} [fillcolor=lightgrey];\n", name(id))));
    text.extend(edges.map(|(from, to)| format!("  {} -> {};\n", name(from), name(to))));
    text + "}\n"
}

fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', r"\\").replace('"', "\\\""))
}

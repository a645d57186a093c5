//! The graph as Tera templates see it: plain data, in which a dependency is named and not nested.

use super::bazel;
use crate::dawn::build_rules::BuildRules;
use crate::dawn::graph::Graph;
use crate::dawn::graph::condition::{Clause, Condition, Literal, Operators};
use crate::dawn::graph::groups::Group;
use crate::dawn::graph::ids::{ExternalId, FileId, FolderId, Table, TargetId};
use crate::dawn::graph::layout::Role;
use tera::{Context, Map, Value, value::Key};

pub struct View {
    folders: Table<FolderId, Value>,
    project: Value,
}

impl View {
    pub fn new(graph: &Graph, rules: &BuildRules) -> Self {
        let mut builder =
            Builder { graph, rules, targets: Table::default(), externals: Table::default() };
        builder.targets =
            graph.layout.targets.ids().map(|id| object(builder.summary(id))).collect();
        builder.externals = graph.externals.ids().map(|id| builder.external(id)).collect();
        let folders: Table<FolderId, Value> =
            graph.layout.folders.ids().map(|id| builder.folder(id)).collect();
        let project = object([
            ("sources", rules.sources.as_str().into()),
            ("folders", list(folders.iter(), Value::clone)),
            ("externals", list(builder.externals.iter(), Value::clone)),
            ("templates", list(&graph.layout.templates, |path| path.as_str().into())),
        ]);
        Self { folders, project }
    }

    pub fn context(&self, folder: FolderId) -> Context {
        let mut context = Context::new();
        context.insert_value("folder", self.folders[folder].clone());
        context.insert_value("project", self.project.clone());
        context
    }
}

struct Builder<'a> {
    graph: &'a Graph,
    rules: &'a BuildRules,
    /// What is shown of each target and external as a dependency, made once and shared.
    targets: Table<TargetId, Value>,
    externals: Table<ExternalId, Value>,
}

type Fields = Vec<(&'static str, Value)>;

impl Builder<'_> {
    fn folder(&self, id: FolderId) -> Value {
        let folders = &self.graph.layout.folders;
        let place = |id: FolderId| -> Fields {
            vec![("name", folders[id].name().into()), ("path", folders[id].path.as_str().into())]
        };
        let parts = self.graph.condition_parts(id);
        let parts = object([
            ("conjunctions", list(&parts.conjunctions, |all| self.condition(all))),
            ("clauses", list(&parts.disjunctions, |any| self.clause(any))),
            ("literals", list(&parts.literals, |one| self.literal(one))),
        ]);
        object(place(id).into_iter().chain([
            ("depth", folders[id].depth().into()),
            ("condition", self.condition(&self.graph.configuration.folder_conditions[id])),
            ("subfolders", list(&folders[id].subfolders, |&id| object(place(id)))),
            ("targets", list(&folders[id].targets, |&id| self.target(id))),
            ("condition_parts", parts),
        ]))
    }

    fn summary(&self, id: TargetId) -> Fields {
        let target = &self.graph.layout.targets[id];
        let options = &self.graph.configuration.targets[id];
        vec![
            ("name", target.name.as_str().into()),
            ("kind", self.rules.kind_name(target.kind).into()),
            ("folder", self.graph.layout.folders[target.folder].path.as_str().into()),
            ("output_name", options.output_name.as_str().into()),
            ("condition", self.condition(&options.condition)),
        ]
    }

    fn target(&self, id: TargetId) -> Value {
        let layout = &self.graph.layout;
        let groups = &self.graph.groups[id];
        let everything = Group {
            files: layout.files_of(id, Role::Source).collect(),
            dependencies: self.graph.links.targets[id].clone(),
            ..Group::default()
        };
        let group = |group: &Group| {
            object(
                self.members(group)
                    .into_iter()
                    .chain([("condition", self.condition(&group.condition))]),
            )
        };
        object(self.summary(id).into_iter().chain(self.members(&everything)).chain([
            ("templates", list(layout.files_of(id, Role::Template), |id| self.file(id))),
            ("derived", list(layout.files_of(id, Role::Derived), |id| self.file(id))),
            ("always", group(&groups.always)),
            ("conditionals", list(&groups.conditional, group)),
        ]))
    }

    fn members(&self, group: &Group) -> Fields {
        vec![
            ("files", list(&group.files, |&id| self.file(id))),
            ("dependencies", list(&group.dependencies.internal, |&id| self.targets[id].clone())),
            ("externals", list(&group.dependencies.external, |&id| self.externals[id].clone())),
        ]
    }

    fn file(&self, id: FileId) -> Value {
        let file = &self.graph.layout.files[id];
        object([
            ("name", file.name().into()),
            ("path", file.path.as_str().into()),
            ("is_generated", (file.path != file.origin).into()),
            ("condition", self.condition(&file.scan.condition)),
            ("includes", list(&file.scan.includes, |include| (*include.path).into())),
        ])
    }

    fn external(&self, id: ExternalId) -> Value {
        let external = &self.graph.externals[id];
        let labels = self.rules.bazel.externals.get(&external.name);
        object([
            ("name", external.name.as_str().into()),
            ("condition", self.condition(&external.condition)),
            (
                "bazel_labels",
                labels.map_or(Value::none(), |labels| list(labels, |label| label.as_str().into())),
            ),
        ])
    }

    fn condition(&self, all: &Condition) -> Value {
        if all.is_always() {
            return Value::none();
        }
        object([
            ("text", all.spell(Operators::C).into()),
            ("clauses", list(&all.0, |any| self.clause(any))),
            ("is_negative", all.is_negative().into()),
            ("negated_variables", list(all.negated_variables(), |name| (*name).into())),
        ])
    }

    fn clause(&self, any: &Clause) -> Value {
        object([
            ("text", any.spell(Operators::C).into()),
            ("literals", list(&any.0, |one| self.literal(one))),
        ])
    }

    fn literal(&self, one: &Literal) -> Value {
        object([
            ("text", one.spell(Operators::C).into()),
            ("variable", (*one.variable).into()),
            ("negated", one.negated.into()),
            ("is_platform", bazel::is_platform(&self.rules.bazel, one).into()),
            (
                "bazel_label",
                bazel::condition_label(&self.rules.bazel, &one.variable, one.negated).into(),
            ),
        ])
    }
}

fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    fields.into_iter().map(|(key, value)| (Key::Str(key), value)).collect::<Map>().into()
}

fn list<T>(items: impl IntoIterator<Item = T>, view: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(view).collect::<Vec<Value>>().into()
}

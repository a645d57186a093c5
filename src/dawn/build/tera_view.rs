//! The graph as Tera templates see it: plain data, in which a dependency is named and not nested.

use super::bazel;
use crate::dawn::build_rules::BuildRules;
use crate::dawn::graph::condition::{self, Operators};
use crate::dawn::graph::ids::{ExternalId, FileId, FolderId, Table, TargetId};
use crate::dawn::graph::layout::Role;
use crate::dawn::graph::{Graph, groups};
use crate::render::tera::Names;
use crate::view::outline::schema;
use crate::view::{Shared, list};

schema! {
    pub struct Variables {
        pub folder: Shared<Folder>,
        pub project: Shared<Project>,
    }

    pub struct Project {
        pub sources: String,
        pub folders: Vec<Shared<Folder>>,
        pub externals: Vec<Shared<External>>,
        pub templates: Vec<String>,
    }

    pub struct Subfolder {
        pub name: String,
        pub path: String,
    }

    pub struct Folder {
        pub name: String,
        pub path: String,
        pub depth: usize,
        pub condition: Option<Condition>,
        pub subfolders: Vec<Subfolder>,
        pub targets: Vec<Target>,
        pub condition_parts: ConditionParts,
    }

    /// What is shown of a target as a dependency.
    pub struct Summary {
        pub name: String,
        pub kind: String,
        pub folder: String,
        pub output_name: String,
        pub condition: Option<Condition>,
    }

    pub struct Target {
        #[serde(flatten)]
        pub summary: Summary,
        #[serde(flatten)]
        pub members: Members,
        pub templates: Vec<File>,
        pub derived: Vec<File>,
        pub always: Group,
        pub conditionals: Vec<Group>,
    }

    pub struct Group {
        #[serde(flatten)]
        pub members: Members,
        pub condition: Option<Condition>,
    }

    pub struct Members {
        pub files: Vec<File>,
        pub dependencies: Vec<Shared<Summary>>,
        pub externals: Vec<Shared<External>>,
    }

    pub struct File {
        pub name: String,
        pub path: String,
        pub is_generated: bool,
        pub condition: Option<Condition>,
        pub includes: Vec<String>,
    }

    pub struct External {
        pub name: String,
        pub condition: Option<Condition>,
        pub bazel_labels: Option<Vec<String>>,
    }

    pub struct ConditionParts {
        pub conjunctions: Vec<Option<Condition>>,
        pub clauses: Vec<Clause>,
        pub literals: Vec<Literal>,
    }

    pub struct Condition {
        pub text: String,
        pub clauses: Vec<Clause>,
        pub is_negative: bool,
        pub negated_variables: Vec<String>,
    }

    pub struct Clause {
        pub text: String,
        pub literals: Vec<Literal>,
    }

    pub struct Literal {
        pub text: String,
        pub variable: String,
        pub negated: bool,
        pub is_platform: bool,
        pub bazel_label: String,
    }
}

pub struct View {
    folders: Table<FolderId, Shared<Folder>>,
    project: Shared<Project>,
}

impl View {
    pub fn new(graph: &Graph, rules: &BuildRules) -> Self {
        let mut builder =
            Builder { graph, rules, targets: Table::default(), externals: Table::default() };
        builder.targets = graph.layout.targets.ids().map(|id| builder.summary(id).into()).collect();
        builder.externals = graph.externals.ids().map(|id| builder.external(id).into()).collect();
        let folders: Table<FolderId, Shared<Folder>> =
            graph.layout.folders.ids().map(|id| builder.folder(id).into()).collect();
        let project = Project {
            sources: rules.sources.clone(),
            folders: list(folders.iter(), Shared::clone),
            externals: list(builder.externals.iter(), Shared::clone),
            templates: list(&graph.layout.templates, String::clone),
        };
        Self { folders, project: project.into() }
    }

    pub fn names() -> Names {
        Names::new(&["folder", "project"])
            .with_schema(STRUCTS, [("folder", "Folder"), ("project", "Project")])
    }

    pub fn context(&self, folder: FolderId) -> tera::Context {
        let (folder, project) = (self.folders[folder].clone(), self.project.clone());
        crate::view::context(&Variables { folder, project })
    }
}

struct Builder<'a> {
    graph: &'a Graph,
    rules: &'a BuildRules,
    targets: Table<TargetId, Shared<Summary>>,
    externals: Table<ExternalId, Shared<External>>,
}

impl Builder<'_> {
    fn folder(&self, id: FolderId) -> Folder {
        let (folders, parts) = (&self.graph.layout.folders, self.graph.condition_parts(id));
        Folder {
            name: folders[id].name().into(),
            path: folders[id].path.clone(),
            depth: folders[id].depth(),
            condition: self.condition(&self.graph.configuration.folder_conditions[id]),
            subfolders: list(&folders[id].subfolders, |&id| Subfolder {
                name: folders[id].name().into(),
                path: folders[id].path.clone(),
            }),
            targets: list(&folders[id].targets, |&id| self.target(id)),
            condition_parts: ConditionParts {
                conjunctions: list(&parts.conjunctions, |all| self.condition(all)),
                clauses: list(&parts.disjunctions, |any| self.clause(any)),
                literals: list(&parts.literals, |one| self.literal(one)),
            },
        }
    }

    fn summary(&self, id: TargetId) -> Summary {
        let target = &self.graph.layout.targets[id];
        let options = &self.graph.configuration.targets[id];
        Summary {
            name: target.name.clone(),
            kind: self.rules.kind_name(target.kind).into(),
            folder: self.graph.layout.folders[target.folder].path.clone(),
            output_name: options.output_name.clone(),
            condition: self.condition(&options.condition),
        }
    }

    fn target(&self, id: TargetId) -> Target {
        let (layout, groups) = (&self.graph.layout, &self.graph.groups[id]);
        let everything = groups::Group {
            files: layout.files_of(id, Role::Source).collect(),
            dependencies: self.graph.links.targets[id].clone(),
            ..groups::Group::default()
        };
        let group = |group: &groups::Group| Group {
            members: self.members(group),
            condition: self.condition(&group.condition),
        };
        Target {
            summary: self.summary(id),
            members: self.members(&everything),
            templates: list(layout.files_of(id, Role::Template), |id| self.file(id)),
            derived: list(layout.files_of(id, Role::Derived), |id| self.file(id)),
            always: group(&groups.always),
            conditionals: list(&groups.conditional, group),
        }
    }

    fn members(&self, group: &groups::Group) -> Members {
        Members {
            files: list(&group.files, |&id| self.file(id)),
            dependencies: list(&group.dependencies.internal, |&id| self.targets[id].clone()),
            externals: list(&group.dependencies.external, |&id| self.externals[id].clone()),
        }
    }

    fn file(&self, id: FileId) -> File {
        let file = &self.graph.layout.files[id];
        File {
            name: file.name().into(),
            path: file.path.clone(),
            is_generated: file.path != file.origin,
            condition: self.condition(&file.scan.condition),
            includes: list(&file.scan.includes, |include| include.path.to_string()),
        }
    }

    fn external(&self, id: ExternalId) -> External {
        let external = &self.graph.externals[id];
        External {
            name: external.name.clone(),
            condition: self.condition(&external.condition),
            bazel_labels: self.rules.bazel.externals.get(&external.name).cloned(),
        }
    }

    fn condition(&self, all: &condition::Condition) -> Option<Condition> {
        (!all.is_always()).then(|| Condition {
            text: all.spell(Operators::C),
            clauses: list(&all.0, |any| self.clause(any)),
            is_negative: all.is_negative(),
            negated_variables: list(all.negated_variables(), |name| name.to_string()),
        })
    }

    fn clause(&self, any: &condition::Clause) -> Clause {
        Clause { text: any.spell(Operators::C), literals: list(&any.0, |one| self.literal(one)) }
    }

    fn literal(&self, one: &condition::Literal) -> Literal {
        Literal {
            text: one.spell(Operators::C),
            variable: one.variable.to_string(),
            negated: one.negated,
            is_platform: bazel::is_platform(&self.rules.bazel, one),
            bazel_label: bazel::condition_label(&self.rules.bazel, &one.variable, one.negated),
        }
    }
}

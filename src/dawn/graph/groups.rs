//! A target's files and dependencies, grouped by the condition under which it needs them.

use super::condition::Condition;
use super::configure::Configuration;
use super::externals::External;
use super::ids::{ExternalId, FileId, Table, TargetId};
use super::layout::{Layout, Role};
use super::link::Dependencies;
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct Group {
    pub condition: Condition,
    pub files: Vec<FileId>,
    pub dependencies: Dependencies,
}

#[derive(Debug)]
pub struct Groups {
    /// What the target needs whenever it is built.
    pub always: Group,
    /// Sorted by the text of their conditions.
    pub conditional: Vec<Group>,
}

pub(super) struct Grouper<'a> {
    pub layout: &'a Layout,
    pub externals: &'a Table<ExternalId, External>,
    pub configuration: &'a Configuration,
    /// Whether conditions leave out what the target's own condition says.
    pub assume_target_condition: bool,
}

impl Grouper<'_> {
    pub fn run(&self, target: TargetId, dependencies: &Dependencies) -> Groups {
        let options = &self.configuration.targets;
        let mut groups = BTreeMap::<String, Group>::new();
        for file in self.layout.files_of(target, Role::Source) {
            self.group(&mut groups, target, &self.layout.files[file].scan.condition)
                .files
                .push(file);
        }
        for &id in &dependencies.internal {
            self.group(&mut groups, target, &options[id].condition).dependencies.internal.push(id);
        }
        for &id in &dependencies.external {
            self.group(&mut groups, target, &self.externals[id].condition)
                .dependencies
                .external
                .push(id);
        }
        let always = groups.remove("").unwrap_or_default();
        Groups { always, conditional: groups.into_values().collect() }
    }

    fn group<'g>(
        &self,
        groups: &'g mut BTreeMap<String, Group>,
        target: TargetId,
        needed: &Condition,
    ) -> &'g mut Group {
        let condition = if self.assume_target_condition {
            needed.assuming(&self.configuration.targets[target].condition)
        } else {
            needed.clone()
        };
        groups
            .entry(condition.to_string())
            .or_insert_with(|| Group { condition, ..Group::default() })
    }
}

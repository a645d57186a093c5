//! From direct includes to the dependencies of files and targets, which must have no cycle.

use super::configure::Configuration;
use super::ids::{ExternalId, FileId, Id, Table, TargetId};
use super::layout::Layout;
use super::order::{self, Order};
use super::resolve::{Places, Resolved};
use super::scan::Include;
use crate::base::{Diagnostic, Diagnostics, Span};

/// Both lists are sorted by name.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    pub internal: Vec<TargetId>,
    pub external: Vec<ExternalId>,
}

impl Dependencies {
    pub fn is_empty(&self) -> bool {
        self.internal.is_empty() && self.external.is_empty()
    }
}

#[derive(Debug)]
pub struct Links {
    /// All that a file includes, at any depth.
    pub files: Table<FileId, Dependencies>,
    /// All that a target's files include and its options add, except itself.
    pub targets: Table<TargetId, Dependencies>,
}

/// Why one target depends on another.
enum Cause<'a> {
    Include(FileId, &'a Include),
    Config(&'a Span),
}

pub(super) struct Linker<'a> {
    pub layout: &'a Layout,
    pub configuration: &'a Configuration,
    pub resolved: &'a Resolved<'a>,
    pub places: &'a Places<'a>,
}

impl Linker<'_> {
    pub fn run(&self, errors: &mut Diagnostics) -> Links {
        let order = order::of(&self.resolved.files);
        self.report_include_cycles(&order, errors);
        self.report_target_cycles(&order, errors);

        let (mut internal, mut external) = (Union::new(), Union::new());
        let mut files = self.layout.files.map(|_| Dependencies::default());
        for &file in &order.leaves_first {
            external.add(&self.resolved.externals[file]);
            for &(included, _) in &self.resolved.files[file] {
                internal.add(&[self.layout.files[included].target]);
                internal.add(&files[included].internal);
                external.add(&files[included].external);
            }
            files[file] = Dependencies { internal: internal.take(), external: external.take() };
        }

        let mut targets = Table::default();
        for (id, options) in self.configuration.targets.entries() {
            options.internal.iter().for_each(|(other, _)| internal.add(&[*other]));
            external.add(&options.external);
            for &file in &self.layout.targets[id].files {
                internal.add(&files[file].internal);
                external.add(&files[file].external);
            }
            let mut others = internal.take();
            others.retain(|&other| other != id);
            targets.push(Dependencies { internal: others, external: external.take() });
        }
        Links { files, targets }
    }

    fn report_include_cycles(&self, order: &Order<FileId>, errors: &mut Diagnostics) {
        for cycle in &order.cycles {
            let steps = cycle.iter().map(|&(id, position)| {
                let file = &self.layout.files[id];
                (file.path.as_str(), self.places.of(file, self.resolved.files[id][position].1))
            });
            errors.push(describe_cycle("includes", &steps.collect::<Vec<_>>()));
        }
    }

    /// Direct includes suffice: a dependency through other files is a path through their targets.
    fn report_target_cycles(&self, includes: &Order<FileId>, errors: &mut Diagnostics) {
        let mut edges = Table::<TargetId, Vec<(TargetId, Cause)>>::default();
        for (id, options) in self.configuration.targets.entries() {
            let mut causes = Vec::new();
            for &file in &self.layout.targets[id].files {
                for (position, &(included, include)) in self.resolved.files[file].iter().enumerate()
                {
                    let other = self.layout.files[included].target;
                    // A cycle of includes has been reported as that.
                    if other != id && includes.closing.binary_search(&(file, position)).is_err() {
                        causes.push((other, Cause::Include(file, include)));
                    }
                }
            }
            causes.extend(
                options.internal.iter().map(|(other, place)| (*other, Cause::Config(place))),
            );
            edges.push(causes);
        }
        for cycle in order::of(&edges).cycles {
            let steps = cycle.iter().map(|&(id, position)| {
                let place = match edges[id][position].1 {
                    Cause::Include(file, include) => {
                        self.places.of(&self.layout.files[file], include)
                    }
                    Cause::Config(place) => place.clone(),
                };
                (self.layout.targets[id].name.as_str(), place)
            });
            errors.push(describe_cycle("targets", &steps.collect::<Vec<_>>()));
        }
    }
}

/// Each step is a name, and the place where it leads to the next.
fn describe_cycle(what: &str, steps: &[(&str, Span)]) -> Diagnostic {
    let names: Vec<&str> = steps.iter().chain(&steps[..1]).map(|(name, _)| *name).collect();
    let error = Diagnostic::error(format!("a cycle of {what}: {}", names.join(" -> ")));
    steps
        .iter()
        .zip(&names[1..])
        .skip(1)
        .fold(error.at(&steps[0].1), |error, ((name, place), next)| {
            error.also(place, format!("`{name}` needs `{next}`"))
        })
}

/// Gathers ids, each once, in time that does not depend on how many ids exist.
struct Union<I> {
    members: Vec<I>,
    is_member: Vec<bool>,
}

impl<I: Id> Union<I> {
    fn new() -> Self {
        Self { members: Vec::new(), is_member: Vec::new() }
    }

    fn add(&mut self, ids: &[I]) {
        for &id in ids {
            if id.position() >= self.is_member.len() {
                self.is_member.resize(id.position() + 1, false);
            }
            if !std::mem::replace(&mut self.is_member[id.position()], true) {
                self.members.push(id);
            }
        }
    }

    /// The members in order, leaving none.
    fn take(&mut self) -> Vec<I> {
        self.members.sort_unstable();
        self.members.drain(..).inspect(|&id| self.is_member[id.position()] = false).collect()
    }
}

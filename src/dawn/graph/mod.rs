//! Targets and their dependencies, as the `#include` lines of a source tree imply them.
//!
//! Each step makes a new value from those before it, and goes on after a mistake so that one run
//! finds them all. Nothing here knows a template engine or a build system.

pub mod condition;
pub mod configure;
pub mod directives;
pub mod externals;
mod flags;
pub mod groups;
pub mod ids;
mod json;
pub mod layout;
pub mod link;
mod order;
pub mod pattern;
mod resolve;
pub mod scan;
pub mod sources;

use crate::base::inputs::{self, Inputs};
use crate::base::{Diagnostics, Result, Span, parallel, paths};
use crate::dawn::build_rules::{BuildRules, Switch};
use condition::Parts;
use configure::{Configuration, Configurer};
use externals::External;
use flags::Flags;
use groups::{Grouper, Groups};
use ids::{ExternalId, FolderId, Table, TargetId};
use json::Findings;
use layout::Layout;
use link::{Linker, Links};
use resolve::{Places, Resolver};
use scan::Scan;
use sources::SourceFile;

/// A source tree in which nothing is wrong.
#[derive(Debug)]
pub struct Graph {
    pub layout: Layout,
    pub externals: Table<ExternalId, External>,
    pub configuration: Configuration,
    pub flags: Flags,
    pub links: Links,
    pub groups: Table<TargetId, Groups>,
    /// Keys of configuration files that mean nothing where they stand.
    pub idle_keys: Vec<Span>,
}

impl Graph {
    pub fn new(inputs: &Inputs, rules: &BuildRules) -> Result<Self> {
        let listing = inputs.list(&rules.sources)?;
        let tree: Vec<&str> =
            listing.iter().filter_map(|path| paths::below(&rules.sources, path)).collect();
        let flags = Flags::read(inputs, rules)?;
        let mut findings =
            Findings { flags: &flags, errors: Diagnostics::default(), idle_keys: Vec::new() };

        let sources = scan_all(sources::select(&tree, rules), inputs, rules, &mut findings);
        let layout = Layout::new(sources, rules, &mut findings.errors);
        let externals = externals::load(inputs, &rules.externals, &mut findings);
        let configuration = Configurer {
            inputs,
            rules,
            tree: &tree,
            layout: &layout,
            externals: externals.as_ref(),
        }
        .run(&mut findings);
        let externals = externals.unwrap_or_default();

        let Findings { mut errors, idle_keys, .. } = findings;
        let places = &Places::new(inputs, rules);
        let resolver = Resolver {
            rules,
            tree: &tree,
            layout: &layout,
            externals: &externals,
            configuration: &configuration,
            places,
        };
        let resolved = &resolver.run(&mut errors);
        let links = Linker { layout: &layout, configuration: &configuration, resolved, places }
            .run(&mut errors);
        errors.or(())?;

        let assume_target_condition = rules.is_on(Switch::AssumeTargetCondition);
        let grouper = Grouper {
            layout: &layout,
            externals: &externals,
            configuration: &configuration,
            assume_target_condition,
        };
        let groups =
            parallel::map(links.targets.entries(), |(id, needs)| grouper.run(id, needs)).into();
        Ok(Self { layout, externals, configuration, flags, links, groups, idle_keys })
    }

    /// The pieces of every condition that a folder's BUILD files test.
    pub fn condition_parts(&self, folder: FolderId) -> Parts {
        let conditions = self.layout.folders[folder].targets.iter().flat_map(|&target| {
            let inner = self.groups[target].conditional.iter().map(|group| &group.condition);
            inner.chain([&self.configuration.targets[target].condition])
        });
        Parts::of(&conditions.collect::<Vec<_>>())
    }
}

fn scan_all<'a>(
    sources: Vec<SourceFile<'a>>,
    inputs: &Inputs,
    rules: &BuildRules,
    findings: &mut Findings,
) -> Vec<(SourceFile<'a>, Scan)> {
    let flags = findings.flags;
    let scan_one = |text: Result<Option<_>>, source: SourceFile<'a>| {
        let mut errors = Diagnostics::default();
        let text =
            errors.absorb(text.and_then(|text| {
                text.ok_or_else(|| inputs::missing(&rules.in_sources(source.path)))
            }));
        let scan = text.map_or_else(Scan::unreadable, |text| Scan::new(&text, flags, &mut errors));
        ((source, scan), errors.0)
    };
    let files = sources.into_iter().map(|source| (rules.in_sources(source.path), source));
    let (scanned, found): (_, Vec<_>) = inputs.read_each(files, scan_one).into_iter().unzip();
    findings.errors.0.extend(found.into_iter().flatten());
    scanned
}

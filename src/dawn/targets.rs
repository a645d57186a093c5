//! The build graph by names, for the commands that compare and explain it.

use super::build_rules::BuildRules;
use super::checkout::Checkout;
use super::graph::Graph;
use super::graph::configure::CONFIG_FILE;
use super::graph::ids::Id;
use super::graph::layout::Role;
use super::graph::pattern;
use crate::base::inputs::Inputs;
use crate::base::{HashMap, Result, paths};
use std::collections::{BTreeSet, VecDeque};

/// Paths in it start at the root.
#[derive(Default)]
pub struct Targets {
    /// The folder of the source tree.
    pub sources: String,
    /// Sorted by name.
    pub all: Vec<Target>,
    /// Sorted by path.
    pub files: Vec<SourceFile>,
}

pub struct Target {
    pub name: String,
    pub kind: String,
    pub folder: String,
    /// Empty if it is always built.
    pub condition: String,
    /// Indices into [`Targets::files`].
    pub files: Vec<usize>,
    /// The targets and outside libraries that its BUILD files list.
    pub dependencies: BTreeSet<String>,
    /// Those that its folder's configuration adds.
    configured: Vec<Step>,
}

pub struct SourceFile {
    pub path: String,
    pub target: String,
    pub is_compiled: bool,
    /// Empty if it is built whenever its target is.
    pub condition: String,
    /// Each with the file that it includes, if that is in the tree.
    pub includes: Vec<(Step, Option<usize>)>,
}

/// A line that makes its target depend on another.
#[derive(Clone, serde::Serialize)]
pub struct Step {
    pub file: String,
    pub line: Option<usize>,
    /// `None` for a line of a configuration file.
    pub includes: Option<String>,
    pub dependency: String,
}

/// For each dependency of one target, the shortest chain of lines that causes it.
pub struct Reasons<'a> {
    last: HashMap<&'a str, (&'a Step, Option<usize>)>,
    /// How each file was reached: by which line of which file.
    reached: HashMap<usize, Option<(&'a Step, usize)>>,
}

/// Whether a file that differs between two versions of a checkout may change its BUILD files.
pub fn may_notice(rules: &BuildRules, path: &str, versions: [&Inputs; 2]) -> bool {
    /// Of a source, only these lines count.
    fn directives(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        let has = |line: &[u8], word: &str| memchr::memmem::find(line, word.as_bytes()).is_some();
        let lines = text.split(|&byte| byte == b'\n');
        lines.filter(move |line| ["#", "@import", "GEN_BUILD"].iter().any(|word| has(line, word)))
    }
    let ending = paths::output_of(path).unwrap_or(path).rsplit('.').next().unwrap_or_default();
    let is_source = rules.extensions.iter().any(|known| known == ending);
    if paths::below(&rules.sources, path).is_none() {
        return paths::below(&rules.templates, path).is_some() || !(is_source || ending == "md");
    }
    match versions.map(|inputs| inputs.bytes(path)) {
        [Ok(old), Ok(new)] if is_source => !directives(&old).eq(directives(&new)),
        [Ok(_), Ok(_)] => ending != "def",
        _ => true,
    }
}

impl Targets {
    /// Empty unless it is a checkout with BUILD files.
    pub fn new(inputs: &Inputs, checkout: Option<&Checkout>) -> Result<Self> {
        let Some(checkout) = checkout.filter(|it| it.has_build_files) else {
            return Ok(Self::default());
        };
        let rules = BuildRules::new(inputs, &checkout.build)?;
        let Graph { layout, externals, configuration, links, .. } = &Graph::new(inputs, &rules)?;
        let files = layout.files.iter().map(|file| {
            let includes = file.scan.includes.iter().flat_map(|include| {
                let inside = paths::below(&rules.sources, &include.path);
                let included = inside.and_then(|path| layout.file_at(path));
                let target = included.map(|id| &layout.targets[layout.files[id].target].name);
                let libraries = externals.iter().filter(move |library| {
                    included.is_none()
                        && pattern::matches_any(&library.include_patterns, &include.path)
                });
                let (rules, names) =
                    (&rules, target.into_iter().chain(libraries.map(|it| &it.name)));
                names.map(move |name| {
                    let step = Step {
                        file: rules.in_sources(&file.origin),
                        line: Some(include.line),
                        includes: Some(include.path.to_string()),
                        dependency: name.clone(),
                    };
                    (step, included.map(Id::position))
                })
            });
            SourceFile {
                path: rules.in_sources(&file.path),
                target: layout.targets[file.target].name.clone(),
                is_compiled: file.role == Role::Source,
                condition: file.scan.condition.to_string(),
                includes: includes.collect(),
            }
        });
        let each =
            layout.targets.iter().zip(configuration.targets.iter()).zip(links.targets.iter());
        let all = each.map(|((target, options), needs)| {
            let folder = rules.in_sources(&layout.folders[target.folder].path);
            let step = |dependency: &String, line| Step {
                file: paths::child(&folder, CONFIG_FILE),
                line,
                includes: None,
                dependency: dependency.clone(),
            };
            let internal = options.internal.iter();
            let internal =
                internal.map(|(id, at)| step(&layout.targets[*id].name, Some(at.line_column().0)));
            let external = options.external.iter().map(|&id| step(&externals[id].name, None));
            let targets = needs.internal.iter().map(|&id| &layout.targets[id].name);
            let libraries = needs.external.iter().map(|&id| &externals[id].name);
            Target {
                name: target.name.clone(),
                kind: rules.kind_name(target.kind).to_owned(),
                condition: options.condition.to_string(),
                files: target.files.iter().map(|id| id.position()).collect(),
                dependencies: targets.chain(libraries).cloned().collect(),
                configured: internal.chain(external).collect(),
                folder,
            }
        });
        Ok(Self { sources: rules.sources.clone(), all: all.collect(), files: files.collect() })
    }

    pub fn named(&self, name: &str) -> Option<&Target> {
        self.all.binary_search_by(|target| (*target.name).cmp(name)).ok().map(|at| &self.all[at])
    }

    pub fn file_at(&self, path: &str) -> Option<&SourceFile> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok().map(|at| &self.files[at])
    }

    pub fn compiled_files<'a>(
        &'a self,
        target: &'a Target,
    ) -> impl Iterator<Item = &'a SourceFile> {
        target.files.iter().map(|&id| &self.files[id]).filter(|file| file.is_compiled)
    }

    pub fn reasons<'a>(&'a self, target: &'a Target) -> Reasons<'a> {
        let mut last = HashMap::default();
        let mut reached: HashMap<_, _> = target.files.iter().map(|&id| (id, None)).collect();
        let mut pending = VecDeque::from(target.files.clone());
        while let Some(id) = pending.pop_front() {
            for (step, included) in &self.files[id].includes {
                last.entry(&*step.dependency).or_insert((step, Some(id)));
                if let Some(included) = included.filter(|id| !reached.contains_key(id)) {
                    reached.insert(included, Some((step, id)));
                    pending.push_back(included);
                }
            }
        }
        for step in &target.configured {
            last.entry(&step.dependency).or_insert((step, None));
        }
        Reasons { last, reached }
    }
}

impl<'a> Reasons<'a> {
    /// From a file of the target on. Empty if it has no such dependency.
    pub fn chain(&self, dependency: &str) -> Vec<&'a Step> {
        let earlier = |&(_, file): &(&Step, Option<usize>)| {
            self.reached[&file?].map(|(step, file)| (step, Some(file)))
        };
        let steps = std::iter::successors(self.last.get(dependency).copied(), earlier);
        let mut chain: Vec<_> = steps.map(|(step, _)| step).collect();
        chain.reverse();
        chain
    }
}

impl Step {
    /// `file:line`.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

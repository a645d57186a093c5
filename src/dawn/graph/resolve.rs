//! What each include refers to, and whether the file may include it.

use super::condition::Condition;
use super::configure::Configuration;
use super::externals::External;
use super::ids::{ExternalId, FileId, Table};
use super::layout::{File, Layout};
use super::pattern;
use super::scan::Include;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, HashMap, Source, Span, parallel, paths};
use crate::dawn::build_rules::BuildRules;
use std::sync::{Arc, LazyLock, Mutex};

/// A guess searches every file, so only this many missing includes get one.
const MOST_GUESSES: usize = 20;

/// The direct includes of every file, less those that are wrong.
pub(super) struct Resolved<'a> {
    pub files: Table<FileId, Vec<(FileId, &'a Include)>>,
    pub externals: Table<FileId, Vec<ExternalId>>,
}

/// Finds the lines of includes again. The text of all sources is too much to keep for errors.
pub(super) struct Places<'a> {
    inputs: &'a Inputs,
    rules: &'a BuildRules,
    reread: Mutex<HashMap<String, Arc<Source>>>,
}

impl<'a> Places<'a> {
    pub fn new(inputs: &'a Inputs, rules: &'a BuildRules) -> Self {
        Self { inputs, rules, reread: Mutex::default() }
    }

    pub fn of(&self, file: &File, include: &Include) -> Span {
        let mut reread = self.reread.lock().unwrap();
        let source = reread.entry(self.rules.in_sources(&file.origin)).or_insert_with_key(|path| {
            self.inputs.source(path).unwrap_or_else(|_| Source::new(path, ""))
        });
        source.span(include.bytes.clone())
    }
}

pub(super) struct Resolver<'a> {
    pub rules: &'a BuildRules,
    /// Every file in the source tree, sorted.
    pub tree: &'a [&'a str],
    pub layout: &'a Layout,
    pub externals: &'a Table<ExternalId, External>,
    pub configuration: &'a Configuration,
    pub places: &'a Places<'a>,
}

impl<'a> Resolver<'a> {
    pub fn run(&self, errors: &mut Diagnostics) -> Resolved<'a> {
        let files = &self.layout.files;
        let ids: HashMap<&str, FileId> =
            files.iter().map(|file| file.path.as_str()).zip(files.ids()).collect();
        let conditions = files.map(|file| self.condition_of(file));
        let includes = files.iter().flat_map(|file| &file.scan.includes);
        let missing = includes
            .filter_map(|include| paths::below(&self.rules.sources, &include.path))
            .filter(|path| !ids.contains_key(path));
        let guess = |path| Some((path, self.likely_meant(path)?));
        let guesses = LazyLock::new(|| {
            missing.take(MOST_GUESSES).filter_map(guess).collect::<HashMap<_, _>>()
        });
        let resolve_file = |file: &'a File| {
            let (mut internal, mut external, mut errors) = (Vec::new(), Vec::new(), Vec::new());
            for include in &file.scan.includes {
                let mut report = |error: Option<Diagnostic>| {
                    errors.extend(error.map(|error| error.at(&self.places.of(file, include))));
                };
                let inside = paths::below(&self.rules.sources, &include.path);
                if let Some(&id) = inside.and_then(|path| ids.get(path)) {
                    let forbidden = self.check_kind(file, include, &files[id]);
                    if forbidden.is_none() {
                        internal.push((id, include));
                    }
                    report(forbidden.or_else(|| self.check_guard(file, include, &conditions[id])));
                } else if let Some(path) = inside.filter(|_| !self.rules.sources.is_empty()) {
                    report(Some(self.missing(include, path, guesses.get(path).copied())));
                } else {
                    for (id, library) in self.externals.entries() {
                        if pattern::matches_any(&library.include_patterns, &include.path) {
                            external.push(id);
                            report(self.check_guard(file, include, &library.condition));
                        }
                    }
                }
            }
            ((internal, external), errors)
        };
        let ((files, externals), found): ((Vec<_>, Vec<_>), Vec<_>) =
            parallel::map(files.iter(), resolve_file).into_iter().unzip();
        errors.0.extend(found.into_iter().flatten());
        Resolved { files: files.into(), externals: externals.into() }
    }

    /// When a file is compiled.
    fn condition_of(&self, file: &File) -> Condition {
        file.scan.condition.and(&self.configuration.targets[file.target].condition)
    }

    fn missing(&self, include: &Include, path: &str, meant: Option<&str>) -> Diagnostic {
        if self.tree.binary_search(&path).is_ok() {
            return Diagnostic::error(format!("`{}` belongs to no target", include.path))
                .note("it is excluded, has `GEN_BUILD:IGNORE_FILE`, or has no source file's extension")
                .help("to include it all the same, end this line with `// GEN_BUILD:IGNORE_INCLUDE`");
        }
        let error =
            Diagnostic::error(format!("the included file `{}` does not exist", include.path));
        match meant {
            Some(meant) => error.help(format!("did you mean `{}`?", self.rules.in_sources(meant))),
            None => error,
        }
    }

    /// A file of nearly that name in the same folder, else the only one of that name elsewhere.
    fn likely_meant(&self, path: &str) -> Option<&'a str> {
        let (folder, name) = (paths::parent(path), paths::file_name(path));
        let known = self.layout.files.iter().map(|file| file.path.as_str());
        let neighbours = known.clone().filter(|other| paths::parent(other) == folder);
        if let Some(close) =
            crate::base::names::closest(name, neighbours.clone().map(paths::file_name))
        {
            return neighbours.into_iter().find(|other| paths::file_name(other) == close);
        }
        let mut namesakes = known.filter(|other| paths::file_name(other) == name);
        namesakes.next().filter(|_| namesakes.next().is_none())
    }

    fn check_kind(&self, file: &File, include: &Include, included: &File) -> Option<Diagnostic> {
        let kind = self.layout.targets[file.target].kind;
        let allowed = &self.rules.kind(kind).may_include;
        let other = self.rules.kind_name(self.layout.targets[included.target].kind);
        if allowed.iter().any(|name| name == other) {
            return None;
        }
        let own = self.rules.kind_name(kind);
        let allowed = if allowed.is_empty() { "nothing".to_owned() } else { allowed.join(", ") };
        let message =
            format!("a `{own}` file may not include `{}`, a `{other}` file", include.path);
        Some(
            Diagnostic::error(message)
                .note(format!("a file's name gives its kind, and `{own}` may include {allowed}")),
        )
    }

    fn check_guard(
        &self,
        file: &File,
        include: &Include,
        needed: &Condition,
    ) -> Option<Diagnostic> {
        if needed.is_always() {
            return None;
        }
        let known = file.scan.guard_of(include).and(&self.condition_of(file));
        let unmet = needed.unmet_by(&known).simplified();
        if unmet.is_always() {
            return None;
        }
        let guard = unmet.to_string().to_uppercase();
        let here = if known.is_always() {
            "always compiled".to_owned()
        } else {
            format!("compiled if `{known}`")
        };
        let error = Diagnostic::error(format!(
            "including `{}` needs the guard `#if {guard}`",
            include.path
        ));
        Some(
            error
                .note(format!("it is built only if `{needed}`"))
                .note(format!("this line is {here}")),
        )
    }
}

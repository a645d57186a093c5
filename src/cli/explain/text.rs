//! The answer for people: a section for each thing found.

use super::bindings;
use crate::base::{names, paths};
use crate::cli::brief::{self, file_and_line};
use crate::conformance::Verdict;
use crate::dawn::targets::Step;
use crate::derive::Permutation;
use crate::explain::{
    About, Builtin, Cause, Declaration, Dependency, Excluder, Explanation, File, Member, Origin,
    OverloadTests, Reason, State, TargetFacts,
};
use indexmap::{IndexMap, IndexSet};

/// Without `-v`, a list shows this many names.
const MOST_NAMES: usize = 8;
/// Without `-v`, an answer of one section shows this many examples.
const MOST_EXAMPLES: usize = 4;

pub fn report(explanation: &Explanation, verbose: bool) -> String {
    let is_crowded = explanation.declarations.len() + explanation.builtins.len() > 1;
    let most = if is_crowded { 1 } else { MOST_EXAMPLES };
    let mut page = Page { text: String::new(), verbose, most };
    by_origin(&explanation.files).iter().for_each(|files| page.files(files));
    explanation.declarations.iter().for_each(|it| page.declaration(it));
    explanation.builtins.iter().for_each(|it| page.builtin(it));
    explanation.members.iter().for_each(|it| page.member(it));
    explanation.targets.iter().for_each(|it| page.target(it));
    explanation.dependency.iter().for_each(|it| page.dependency(it));
    page.text
}

/// The variants of one test are explained together.
fn by_origin<'a>(files: &'a [File<'a>]) -> Vec<Vec<&'a File<'a>>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for file in files {
        let subject = file.origin.as_ref().map(|origin| match &origin.about {
            About::Permutation(it, excluder) => {
                (&origin.language.name, &*it.signature, excluder.is_some())
            }
            About::Call(case) => (&origin.language.name, &*case.text, false),
        });
        groups.entry((subject, &file.template)).or_default().push(file);
    }
    groups.into_values().collect()
}

struct Page {
    text: String,
    verbose: bool,
    /// How many examples a section shows.
    most: usize,
}

impl Page {
    fn line(&mut self, depth: usize, text: &str) {
        self.text.extend([&" ".repeat(depth), text, "\n"]);
    }

    fn section(&mut self, title: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line(0, title);
    }

    /// Nothing if `value` is empty.
    fn row(&mut self, label: &str, value: &str) {
        for (index, line) in value.lines().enumerate() {
            self.line(2, &format!("{:<12} {line}", if index == 0 { label } else { "" }));
        }
    }

    fn list<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> String {
        brief::list(names, MOST_NAMES, self.verbose)
    }

    /// The first few of `all`, and then a line for the rest.
    fn some<T>(&mut self, all: &[T], show: impl Fn(&mut Self, &T)) {
        let is_whole = self.verbose || all.len() <= self.most + 1;
        all.iter().take(if is_whole { all.len() } else { self.most }).for_each(|it| show(self, it));
        if !is_whole {
            self.line(2, &format!("and {} more (`-v` lists them)", all.len() - self.most));
        }
    }

    fn files(&mut self, files: &[&File]) {
        let titles = files.iter().map(|file| {
            let state = match file.state {
                State::UpToDate => "up to date",
                State::Stale => "out of date",
                State::Missing => "not written yet",
                State::HandWritten => "a hand-written file is in its place",
                State::Orphan => {
                    "an orphan: nothing generates it any more, and `--prune` deletes it"
                }
                State::Kept => {
                    "nothing generates it any more, but the rule keeps it from `--prune`"
                }
                State::Unknown => "not compared, since its formatter did not run",
            };
            format!("{} ({state})", file.path)
        });
        self.section(&Vec::from_iter(titles).join("\n"));
        if let Some(Origin { overload, about, .. }) = &files[0].origin {
            let (place, declaration) =
                (file_and_line(&overload.decl.name), overload.decl.to_string());
            match about {
                About::Permutation(permutation, excluded_by) => {
                    let bound =
                        bindings(overload, permutation).map(|(name, ty)| format!("{name} = {ty}"));
                    self.row("signature", &permutation.signature);
                    self.row("declared at", &place);
                    self.row("as", &declaration);
                    self.row("bindings", &Vec::from_iter(bound).join(", "));
                    self.row("stages", &permutation.stages.names().join(", "));
                    self.row("excluded by", &excluded_by.map(excluder).unwrap_or_default());
                }
                About::Call(case) => {
                    self.row(&format!("must {}", case.verdict.folder()), &case.text);
                    self.row("why", &case.why);
                    let is_accepted = case.verdict == Verdict::Accept;
                    self.row(if is_accepted { "declared at" } else { "made from" }, &place);
                    self.row("as", &declaration);
                }
            }
        }
        self.row("template", &files[0].template);
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let Declaration { kind, name, at, doc, languages, facts, uses } = declaration;
        self.section(&format!("{kind} {name} in {} ({})", languages.join(", "), file_and_line(at)));
        doc.lines().for_each(|line| self.line(2, line));
        for (label, names) in facts {
            // These are the declaration itself.
            let is_whole = self.verbose || matches!(*label, "options" | "entries");
            self.row(label, &brief::list(names.iter().map(|it| &**it), MOST_NAMES, is_whole));
        }
        let (direct, indirect): (Vec<_>, Vec<_>) = uses.iter().partition(|it| it.through.is_none());
        if uses.is_empty() {
            self.row("used by", "no overload");
        }
        for (label, uses) in [("used by", &direct), ("indirectly", &indirect)] {
            if !uses.is_empty() {
                let names = self.list(uses.iter().map(|it| it.overload.name()));
                self.row(label, &format!("{} of {names}", names::count(uses.len(), "overload")));
            }
        }
        let listed =
            if self.verbose || direct.is_empty() { [direct, indirect].concat() } else { direct };
        self.some(&listed, |page, each| {
            let decl = &each.overload.decl;
            let through = each.through.map(|name| format!(" (through {name})")).unwrap_or_default();
            page.line(2, &format!("{}: {decl}{through}", file_and_line(&decl.name)));
        });
    }

    fn builtin(&mut self, builtin: &Builtin) {
        let tested = builtin.overloads.iter().flat_map(|overload| &overload.tested);
        // Overloads that overlap share a test.
        let tests: std::collections::BTreeSet<_> = tested.flat_map(|(_, paths)| paths).collect();
        let conformance = Vec::from_iter(builtin.overloads.iter().flat_map(|it| &it.conformance));
        let mut counts = vec![names::count(builtin.overloads.len(), "overload")];
        counts.extend(builtin.is_tested.then(|| names::count(tests.len(), "test")));
        if !conformance.is_empty() {
            counts.push(names::count(conformance.len(), "conformance test"));
        }
        let is_untested = counts.len() == 1;
        let skipped =
            builtin.skipped.iter().filter(|_| builtin.is_tested || is_untested).map(reason);
        counts.extend(is_untested.then(|| "not tested".to_owned()));
        self.section(&format!(
            "{} in {}: {}",
            builtin.name,
            builtin.language.name,
            counts.join(", ")
        ));

        skipped.for_each(|why| self.line(2, &format!("because {why}")));
        let paths = tests.into_iter().chain(conformance.iter().map(|test| &test.path));
        let folders: IndexSet<_> = paths.map(|path| paths::parent(path)).collect();
        folders.iter().for_each(|folder| self.line(2, &format!("in {folder}/")));
        if builtin.skipped.is_empty() || !conformance.is_empty() {
            builtin.overloads.iter().for_each(|each| self.overload(each));
        } else {
            self.some(&builtin.overloads, |page, each| page.signature(each));
        }
    }

    fn signature(&mut self, each: &OverloadTests) {
        let decl = &each.overload.decl;
        self.line(2, &format!("{}: {decl}", file_and_line(&decl.name)));
    }

    fn overload(&mut self, each: &OverloadTests) {
        self.signature(each);
        let tested = Vec::from_iter(each.tested.iter().map(|(permutation, _)| *permutation));
        let signatures = |all: &[&Permutation]| -> Vec<_> {
            all.iter().map(|it| (it.hash.to_string(), it.signature.to_string())).collect()
        };
        self.tests("permutation", "tested", signatures(&tested), true);
        for (cause, all) in &each.untested {
            let why = match cause {
                Cause::Rule(rule) => format!("left out by {}", excluder(*rule)),
                Cause::Other(other) => format!("left out because {}", reason(other)),
            };
            self.tests("permutation", &why, signatures(all), false);
        }
        each.too_large.iter().for_each(|why| self.line(6, &format!("not permuted: {why}")));
        for verdict in Verdict::ALL {
            let tests = each.conformance.iter().filter(|test| test.verdict == verdict);
            let hash =
                |path| paths::file_name(path).split('.').next().unwrap_or_default().to_owned();
            let calls = tests.map(|test| (hash(&test.path), test.call.clone())).collect();
            self.tests("call", &format!("to {}", verdict.folder()), calls, true);
        }
    }

    /// `all` are hashes, each with what it stands for.
    fn tests(&mut self, noun: &str, fate: &str, all: Vec<(String, String)>, are_files: bool) {
        if all.is_empty() {
            return;
        }
        let mut title = format!("{} {fate}", names::count(all.len(), noun));
        if are_files && !self.verbose {
            title += &format!(": {}", self.list(all.iter().map(|(hash, _)| &**hash)));
        }
        self.line(6, &title);
        if self.verbose {
            all.iter().for_each(|(hash, text)| self.line(8, &format!("{hash} {text}")));
        }
    }

    fn member(&mut self, member: &Member) {
        self.section(&format!("{} is a source of the target {}", member.path, member.target));
        self.row("built if", &member.condition);
        self.some(&member.includes, |page, it| page.line(2, &step(it)));
    }

    fn target(&mut self, target: &TargetFacts) {
        self.section(&format!("target {} ({})", target.name, target.kind));
        self.row("built if", &target.condition);
        self.row("files", &self.list(target.files.iter().map(|path| paths::file_name(path))));
        self.row("needs", &self.list(target.dependencies.iter().map(|it| &*it.to)));
        self.row("needed by", &self.list(target.dependents.iter().map(|it| &**it)));
        if self.verbose {
            let causes = target.dependencies.iter().filter_map(|it| it.chain.last());
            causes.for_each(|it| self.line(2, &step(it)));
        }
    }

    fn dependency(&mut self, Dependency { from, to, chain }: &Dependency) {
        let verb = if chain.is_empty() { "does not depend" } else { "depends" };
        self.section(&format!("{from} {verb} on {to}"));
        chain.iter().for_each(|it| self.line(2, &step(it)));
    }
}

fn excluder(Excluder { section, rule }: Excluder) -> String {
    format!("{section}.{}: {} ({})", rule.id, rule.body.why, file_and_line(&rule.at))
}

fn reason(Reason { why, at }: &Reason) -> String {
    at.as_ref().map_or_else(|| why.clone(), |at| format!("{why} ({})", file_and_line(at)))
}

fn step(step: &Step) -> String {
    match &step.includes {
        Some(path) => format!("{} includes {path}, of {}", step.place(), step.dependency),
        None => format!("{} adds {}", step.place(), step.dependency),
    }
}

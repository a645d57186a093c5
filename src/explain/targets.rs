//! The targets of a Dawn checkout: what each holds, and why one depends on another.

use super::{Explanation, ends_in};
use crate::base::{Diagnostic, HashMap, Result, paths};
use crate::dawn::targets::{SourceFile, Step, Target, Targets};
use crate::snapshot::Snapshot;
use std::collections::VecDeque;

#[derive(serde::Serialize)]
pub struct TargetFacts {
    pub name: String,
    pub kind: String,
    /// Empty if it is always built.
    pub condition: String,
    pub files: Vec<String>,
    pub dependencies: Vec<Dependency>,
    pub dependents: Vec<String>,
}

/// A source file.
#[derive(serde::Serialize)]
pub struct Member {
    pub path: String,
    pub target: String,
    pub condition: String,
    /// Its includes of other targets' files; or all on one line, if that was asked for.
    pub includes: Vec<Step>,
}

#[derive(serde::Serialize)]
pub struct Dependency {
    pub from: String,
    pub to: String,
    /// The lines that lead from the one to the other. Empty if none do.
    pub chain: Vec<Step>,
}

/// The target that `what` names, those of the folder whose BUILD file it is, or the sources that it ends.
pub fn matching(graph: &Targets, what: &str, line: Option<usize>) -> Explanation<'static> {
    let mut targets = Vec::from_iter(named(graph, what));
    if paths::file_name(what).starts_with("BUILD.") {
        let is_in_folder = |it: &&Target| ends_in(&it.folder, paths::parent(what));
        targets.extend(graph.all.iter().filter(is_in_folder));
    }
    let member = |file: &SourceFile| {
        let includes = file.includes.iter().map(|(step, _)| step).filter(|step| match line {
            Some(_) => step.line == line,
            None => step.dependency != file.target,
        });
        let SourceFile { path, target, condition, .. } = file;
        let (path, target, condition) = (path.clone(), target.clone(), condition.clone());
        Member { path, target, condition, includes: includes.cloned().collect() }
    };
    Explanation {
        members: graph.files.iter().filter(|file| ends_in(&file.path, what)).map(member).collect(),
        targets: targets.into_iter().map(|target| facts(graph, target)).collect(),
        ..Explanation::default()
    }
}

/// A target may also be written from the root, as its folder or as a label of GN.
fn named<'a>(graph: &'a Targets, word: &str) -> Option<&'a Target> {
    let word = word.trim_start_matches("//").trim_end_matches('/');
    let word = paths::below(&graph.sources, word).unwrap_or(word);
    let short = word.split_once(':').filter(|(folder, name)| paths::file_name(folder) == *name);
    graph.named(word).or_else(|| graph.named(short?.0))
}

fn facts(graph: &Targets, target: &Target) -> TargetFacts {
    let reasons = graph.reasons(target);
    let dependencies = target.dependencies.iter().map(|to| {
        let chain = reasons.chain(to).into_iter().cloned().collect();
        Dependency { from: target.name.clone(), to: to.clone(), chain }
    });
    let dependents = graph.all.iter().filter(|other| other.dependencies.contains(&target.name));
    TargetFacts {
        name: target.name.clone(),
        kind: target.kind.clone(),
        condition: target.condition.clone(),
        files: graph.compiled_files(target).map(|file| file.path.clone()).collect(),
        dependencies: dependencies.collect(),
        dependents: dependents.map(|other| other.name.clone()).collect(),
    }
}

/// Each end is a target or one of its files. `to` may also be an outside library.
pub fn dependency(snapshot: &Snapshot, from: &str, to: &str) -> Result<Dependency> {
    let graph = &snapshot.targets()?;
    if graph.all.is_empty() {
        let error = Diagnostic::error("two names ask why one target depends on another");
        return Err(error.note("only a Dawn checkout with BUILD files has targets").into());
    }
    let find = |word: &str| {
        named(graph, word).or_else(|| graph.named(&graph.file_at(word)?.target)).ok_or_else(|| {
            let error = Diagnostic::error(format!("there is no target `{word}`"));
            error.suggest(word, graph.all.iter().map(|target| &*target.name))
        })
    };
    let is_needed = graph.all.iter().any(|target| target.dependencies.contains(to));
    let (from, to) = (find(from)?, if is_needed { to } else { &find(to)?.name });

    // For each target that `from` needs, the nearest one that lists it.
    let (mut listed_by, mut pending) = (HashMap::default(), VecDeque::from([from]));
    while let Some(target) = pending.pop_front() {
        for name in &target.dependencies {
            listed_by.entry(&**name).or_insert_with(|| {
                pending.extend(graph.named(name));
                target
            });
        }
    }
    let (mut chain, mut needed) = (Vec::new(), to);
    while let Some(target) = listed_by.get(needed) {
        chain.splice(..0, graph.reasons(target).chain(needed).into_iter().cloned());
        needed = &target.name;
    }
    Ok(Dependency { from: from.name.clone(), to: to.to_owned(), chain })
}

//! Compares with an earlier revision: takes out its findings, and adds those that only a change has.

use super::*;
use crate::base::{HashMap, paths};
use crate::diff::blame;
use crate::output::plan::Output;

/// The revision that `--since` names.
pub struct Baseline {
    name: String,
    snapshot: Snapshot,
}

impl Baseline {
    pub fn open(now: &Snapshot, name: &str) -> Result<Self> {
        Ok(Self { name: name.to_owned(), snapshot: now.since(name)?.0 })
    }

    /// Leaves only what is new in `findings`, and returns how many it took out.
    pub(super) fn compare(&self, now: &View, findings: &mut Vec<Finding>) -> Result<usize> {
        let workspace = &*self.snapshot.workspace;
        // A language that was absent or broken then is new as a whole.
        let entries: Vec<_> = (now.focus.iter().map(|loaded| loaded.entry))
            .map(|entry| {
                let listed = workspace.settings.languages.iter().find(|it| it.name == entry.name);
                listed
                    .filter(|_| now.reach == Reach::Project)
                    .cloned()
                    .unwrap_or_else(|| workspace.entry_for(entry.def.as_ref(), Some(&entry.name)))
            })
            .collect();
        let load = |entry| Some(Loaded { entry, language: workspace.load(entry).ok()? });
        let (all, focus) = (loadable(workspace), Vec::from_iter(entries.iter().filter_map(load)));
        let then = View::new(workspace, &all, &focus, now.reach);

        let older = match findings.is_empty() {
            true => 0,
            false => {
                let known = blame(&self.name, then.standing(&self.snapshot))?;
                let (allowed, reported) = allow::partition(now, std::mem::take(findings));
                let (new, older) = subtract(reported, allow::partition(&then, known).1);
                findings.extend(new.into_iter().chain(allowed));
                older
            }
        };
        for (one, other) in now.mirrors() {
            let earlier =
                |now: &Language| all.iter().map(|it| it.language).find(|it| it.name == now.name);
            if let Some(before) = earlier(one).zip(earlier(other)) {
                findings.extend(unmirrored::check((one, other), before));
            }
        }
        let (tint, tints) = now.tint();
        findings.extend(tint.cases(&tints, Search::Everywhere, Some(&then.tint().0))?);
        Ok(older)
    }

    /// The findings about the tests among `outputs` that the revision does not generate.
    pub(super) fn new_tests(&self, now: &Workspace, outputs: &[Output]) -> Result<Vec<Finding>> {
        let builtin =
            |output: &Output| Some(output.subject.as_ref()?.declared_at.text().to_owned());
        // Only a builtin with a test that the revision has no file for can have gained one.
        let tests = || outputs.iter().filter(|output| output.subject.is_some());
        let mut suspects = HashSet::default();
        if let Some(top) = tests().map(|test| paths::parent(&test.path)).reduce(common_folder) {
            let stored = self.snapshot.workspace.inputs.list(top)?;
            let unseen = tests().filter(|test| stored.binary_search(&test.path).is_err());
            suspects.extend(unseen.filter_map(builtin));
        }
        if suspects.is_empty() {
            return Ok(Vec::new());
        }
        // A revision that could not generate offers nothing to compare with.
        let Ok(then) = self.snapshot.tests(suspects.iter().map(String::as_str), None) else {
            return Ok(Vec::new());
        };
        let is_suspect = |test: &&Output| builtin(test).is_some_and(|it| suspects.contains(&it));
        let before: Vec<_> = then.contents.outputs.iter().filter(is_suspect).collect();
        let after: Vec<_> = tests().filter(is_suspect).collect();
        let mut added: HashSet<_> = after.iter().map(|test| test.path.as_str()).collect();
        before.iter().for_each(|test| _ = added.remove(test.path.as_str()));

        let is_new_project = self.snapshot.workspace.settings.languages.is_empty();
        let mut findings =
            if is_new_project { Vec::new() } else { growth::check(&before, &after, &added) };
        if now.checkout.is_some() {
            findings.extend(checks::missing_expectations(&now.inputs, outputs, &added)?);
        }
        Ok(findings)
    }
}

fn common_folder<'a>(one: &'a str, other: &'a str) -> &'a str {
    let mut folders = std::iter::once(one).chain(paths::ancestors(one));
    folders.find(|folder| *folder == other || paths::below(folder, other).is_some()).unwrap_or("")
}

/// The findings without one for each of `known`, and how many those were. Places do not count,
/// since lines move; among findings that read the same, the unedited declarations are the old ones.
fn subtract(findings: Vec<Finding>, known: Vec<Finding>) -> (Vec<Finding>, usize) {
    type Key = (String, Option<String>);
    let exact = |it: &Finding| (it.warning.message.clone(), Some(it.scope.text().to_owned()));
    let loose = |it: &Finding| (it.warning.message.clone(), None);
    let (mut findings, known) = (distinct(findings), distinct(known));
    let mut left: HashMap<Key, usize> = HashMap::default();
    for key in known.iter().flat_map(|it| [exact(it), loose(it)]) {
        *left.entry(key).or_default() += 1;
    }
    let mut take = |key: Key| left.get_mut(&key).filter(|it| **it > 0).map(|it| *it -= 1).is_some();
    let all = findings.len();
    findings.retain(|it| !(take(exact(it)) && take(loose(it))));
    findings.retain(|it| !take(loose(it)));
    let older = all - findings.len();
    (findings, older)
}

//! Compares with an earlier revision: takes out its findings, and adds those that only a change has.

use super::*;
use crate::base::HashMap;

/// The revision that `--since` names.
pub struct Baseline {
    snapshot: Snapshot,
    /// The paths that have changed since.
    differing: Vec<String>,
}

impl Baseline {
    pub fn open(now: &Snapshot, name: &str) -> Result<Self> {
        let (snapshot, differing) = now.since(name)?;
        Ok(Self { snapshot, differing })
    }

    /// What is new among `findings` and what the change itself gets wrong, with the number of
    /// findings that were left out as old.
    pub(super) fn news(
        &self,
        snapshot: &Snapshot,
        now: &View,
        findings: Vec<Finding>,
    ) -> Result<(Vec<Finding>, usize)> {
        let workspace = &*self.snapshot.workspace;
        let entries: Vec<_> = now.focus.iter().map(|it| self.entry_then(now, it.entry)).collect();
        // A language that was absent or broken then is new as a whole.
        let load = |entry| Some(Loaded { entry, language: workspace.load(entry).ok()? });
        let (all, focus) = (loadable(workspace), Vec::from_iter(entries.iter().filter_map(load)));
        let then = View::new(workspace, &all, &focus, now.reach);

        let (allowed, reported) = allow::partition(now, findings);
        let known = match reported.is_empty() {
            true => Vec::new(),
            // A revision that cannot generate still has the findings of its declarations.
            false => then.standing(&self.snapshot).unwrap_or_else(|_| then.declarations()),
        };
        let (mut findings, older) = subtract(reported, allow::partition(&then, known).1);
        findings.extend(allowed);

        let earlier =
            |now: &Language| all.iter().map(|it| it.language).find(|it| it.name == now.name);
        for (one, other) in now.mirrors() {
            if let Some(before) = earlier(one).zip(earlier(other)) {
                findings.extend(unmirrored::check((one, other), before));
            }
        }
        let (tint, tints) = now.tint();
        findings.extend(tint.cases(&tints, Search::Everywhere, Some(&then.tint().0))?);
        if !all.is_empty() {
            let sides = [(&self.snapshot, &then), (snapshot, now)];
            findings.extend(new_tests::check(sides, &self.differing)?);
        }
        Ok((findings, older))
    }

    /// A language of the project may have been in another file; a file that was named is itself.
    fn entry_then(&self, now: &View, entry: &LanguageEntry) -> LanguageEntry {
        let workspace = &self.snapshot.workspace;
        let listed = workspace.settings.languages.iter().find(|it| it.name == entry.name);
        let listed = listed.filter(|_| now.reach == Reach::Project).cloned();
        listed.unwrap_or_else(|| workspace.entry_for(entry.def.as_ref(), Some(&entry.name)))
    }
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

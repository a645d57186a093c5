//! The effects that one run of a template has, in either engine: the files that it writes.

use crate::base::{Diagnostic, HashMap, Result, Source};
use crate::def::{Name, OverloadId};
use crate::derive::{Language, Permutation};
use crate::output::header::Header;
use crate::output::ownership::{Run, Wrote};
use crate::output::plan::{Output, Plan, Screened, Subject};
use crate::project::Project;
use crate::rules::{Exclusion, Rule};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use std::sync::Arc;

/// The permutations that a template was given, in that order: by language and overload, the hash and
/// the subject of each.
type Given = IndexMap<(String, OverloadId), Vec<(Name, Subject)>, RandomState>;

/// Files are compared with the disk in batches. After each single one, the template would find the
/// processor's caches cold.
const BATCH: usize = 64;

pub struct Emitter {
    project: Arc<Project>,
    plan: Arc<Plan>,
    /// The paths that the template writes start here.
    folder: String,
    template: String,
    /// The comment prefix that the template chose.
    prefix: Option<String>,
    /// Set for a Go template, whose files all start as Dawn's tool starts them.
    fixed_header: Option<Arc<Header>>,
    given: Given,
    /// The files so far. The plan gets them at the end.
    written: Vec<Screened>,
    /// How many of them have been compared with the disk.
    screened: usize,
}

impl Emitter {
    /// `template` is the name that banners show.
    pub fn new(project: &Arc<Project>, plan: &Arc<Plan>, template: &str, folder: &str) -> Self {
        Self {
            template: template.to_owned(),
            prefix: None,
            fixed_header: template
                .ends_with(".tmpl")
                .then(|| project.settings.header.header(template, "//", "\n")),
            project: project.clone(),
            plan: plan.clone(),
            folder: folder.to_owned(),
            given: Given::default(),
            written: Vec::new(),
            screened: 0,
        }
    }

    /// An emitter for a later part of the same run, which another thread works on.
    pub fn branch(&mut self) -> Self {
        self.screen_batch();
        Self {
            project: self.project.clone(),
            plan: self.plan.clone(),
            folder: self.folder.clone(),
            template: self.template.clone(),
            prefix: self.prefix.clone(),
            fixed_header: self.fixed_header.clone(),
            given: Given::default(),
            written: Vec::new(),
            screened: 0,
        }
    }

    pub fn merge(&mut self, branch: Self) {
        self.screen_batch();
        self.given.extend(branch.given);
        self.written.extend(branch.written);
        self.screened += branch.screened;
    }

    fn screen_batch(&mut self) {
        self.plan.screen(&mut self.written[self.screened..]);
        self.screened = self.written.len();
    }

    pub fn set_comment_prefix(&mut self, prefix: &str) -> Result<(), String> {
        if prefix.is_empty() || prefix.len() > 20 || prefix.contains('\n') {
            return Err(format!("a comment prefix is 1 to 20 bytes on one line, not {prefix:?}"));
        }
        if let Some(header) = &mut self.fixed_header {
            *header = self.project.settings.header.header(&self.template, prefix, "\n");
        }
        self.prefix = Some(prefix.to_owned());
        Ok(())
    }

    /// Remembers permutations, so that a file with one's hash in its path is known to be its test.
    pub fn note(&mut self, language: &Language, permutations: &[Permutation]) {
        let Some(first) = permutations.first() else { return };
        let noted = |each: &Permutation| (each.hash.clone(), language.subject(each));
        (self.given.entry((language.name.clone(), first.overload)))
            .or_insert_with(|| permutations.iter().map(noted).collect());
    }

    /// Keeps the existing tests of the permutations that only rules with `keeps_tests` drop.
    pub fn spare(&self, language: &Language, overload: OverloadId) {
        let (rules, Ok(permutations)) = (&language.rules, language.permutations(overload)) else {
            return;
        };
        let spared = permutations.dropped.iter().filter(|(first, permutation)| {
            let call = permutation.call(&language.model);
            let is_legal = |rule: &Rule<Exclusion>| {
                rule.body.keeps_tests || !rule.body.when.matches(call, rules)
            };
            rules.drop[*first..].iter().all(is_legal)
        });
        self.plan.spare(spared.map(|(_, permutation)| permutation.hash.clone()));
    }

    /// Plans a file. As in Dawn, a blank one is not written.
    pub fn write(&mut self, path: &str, body: String) -> Result<(), String> {
        if body.trim().is_empty() {
            return Ok(());
        }
        let path = Plan::locate(&self.folder, path)?;
        let suiting = || {
            self.project.settings.header.header_for(
                &self.template,
                &path,
                &body,
                self.prefix.as_deref(),
            )
        };
        let header = self.fixed_header.clone().unwrap_or_else(suiting);
        let output = Output { path, header, body, subject: None };
        self.plan.reserve(&output)?;
        self.written.push(output.into());
        if self.written.len() - self.screened >= BATCH {
            self.screen_batch();
        }
        Ok(())
    }

    /// Plans the file that holds the text of `template` itself, after all that it wrote before.
    pub fn finish(&mut self, path: &str, body: String, template: &Arc<Source>) -> Result<()> {
        let further = self.written.len();
        self.write(path, body)
            .map_err(|message| Diagnostic::error(message).at(&template.span(0..0)))?;
        self.screen_batch();
        let wrote = match (further, self.written.len()) {
            (0, 0) => Wrote::Nothing,
            (0, _) => Wrote::OwnFile,
            _ => Wrote::FurtherFiles,
        };
        self.plan.note_run(Run {
            template: self.template.clone(),
            folder: self.folder.clone(),
            wrote,
        });
        self.add_subjects();
        self.plan.insert(std::mem::take(&mut self.written));
        self.screened = 0;
        Ok(())
    }

    /// A file with a permutation's hash in its path is its test. Where several share a hash, the path's
    /// folder names the builtin, and the order of the writes tells the rest.
    fn add_subjects(&mut self) {
        let mut by_hash = HashMap::<&str, Vec<&Subject>>::default();
        by_hash.reserve(self.given.values().map(Vec::len).sum());
        for (hash, subject) in self.given.values().flatten() {
            by_hash.entry(hash).or_default().push(subject);
        }
        let mut writes = HashMap::<&str, usize>::default();
        for Screened { output: Output { path, subject, .. }, is_on_disk } in &mut self.written {
            let mut words = path.rsplit(|c: char| !c.is_ascii_alphanumeric());
            let Some(sharing) = words.find_map(|word| by_hash.get(word)) else { continue };
            // Of a current test, only a clash with another is ever reported.
            if *is_on_disk && sharing.len() == 1 {
                continue;
            }
            let is_named =
                |subject: &Subject| path.split('/').any(|part| part == subject.declared_at.text());
            let any_named = sharing.len() > 1 && sharing.iter().any(|subject| is_named(subject));
            let mut meant = sharing.iter().filter(|subject| !any_named || is_named(subject));
            let earlier = writes.entry(path.as_str()).or_default();
            *subject = meant.nth(*earlier).copied().cloned();
            *earlier += 1;
        }
    }
}

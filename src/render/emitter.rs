//! The effects that one run of a template has, in either engine: the files that it writes.

use crate::base::{Diagnostic, HashMap, HashSet, Result, Source};
use crate::def::{Name, OverloadId};
use crate::derive::{Language, Permutation};
use crate::output::header::Header;
use crate::output::ownership::{Run, Wrote};
use crate::output::plan::{Output, Plan, Subject};
use crate::project::Project;
use crate::rules::{Exclusion, Rule};
use std::sync::Arc;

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
    wrote: Wrote,
    /// The permutations that the template was given, by hash, in that order.
    subjects: HashMap<Name, Vec<Subject>>,
    permuted: HashSet<(String, OverloadId)>,
    /// How often each test's path has been written.
    writes: HashMap<String, usize>,
}

impl Emitter {
    /// `template` is the name that banners show.
    pub fn new(project: &Arc<Project>, plan: &Arc<Plan>, template: &str, folder: &str) -> Self {
        Self {
            template: template.to_owned(),
            prefix: None,
            wrote: Wrote::Nothing,
            fixed_header: template
                .ends_with(".tmpl")
                .then(|| project.settings.header.header(template, "//", "\n")),
            project: project.clone(),
            plan: plan.clone(),
            folder: folder.to_owned(),
            subjects: HashMap::default(),
            permuted: HashSet::default(),
            writes: HashMap::default(),
        }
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
        if permutations
            .first()
            .is_some_and(|first| self.permuted.insert((language.name.clone(), first.overload)))
        {
            for permutation in permutations {
                self.subjects
                    .entry(permutation.hash.clone())
                    .or_default()
                    .push(language.subject(permutation));
            }
        }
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
        let subject = self.subject(&path);
        let suiting = || {
            self.project.settings.header.header_for(
                &self.template,
                &path,
                &body,
                self.prefix.as_deref(),
            )
        };
        let header = self.fixed_header.clone().unwrap_or_else(suiting);
        self.wrote = Wrote::FurtherFiles;
        self.plan.add(Output { path, header, body, subject })
    }

    /// Plans the file that holds the text of `template` itself.
    pub fn finish(&mut self, path: &str, body: String, template: &Arc<Source>) -> Result<()> {
        let further = self.wrote;
        self.write(path, body)
            .map_err(|message| Diagnostic::error(message).at(&template.span(0..0)))?;
        let wrote = if self.wrote == further { further } else { Wrote::OwnFile };
        self.plan.note_run(Run {
            template: self.template.clone(),
            folder: self.folder.clone(),
            wrote,
        });
        Ok(())
    }

    /// Where several permutations share a hash, the path's folder names the builtin, and the order
    /// of the writes tells the rest.
    fn subject(&mut self, path: &str) -> Option<Subject> {
        let sharing = path
            .rsplit(|c: char| !c.is_ascii_alphanumeric())
            .find_map(|word| self.subjects.get(word))?;
        let is_named =
            |subject: &&Subject| path.split('/').any(|part| part == subject.declared_at.text());
        let any_named = sharing.iter().any(|subject| is_named(&subject));
        let earlier = self.writes.entry(path.to_owned()).or_default();
        *earlier += 1;
        sharing.iter().filter(|subject| !any_named || is_named(subject)).nth(*earlier - 1).cloned()
    }
}

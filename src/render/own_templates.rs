//! A project's own templates: which languages each is for, and that none is left unused by mistake.

use super::conformance;
use super::outputs::{Output, refuse};
use super::stages::Job;
use super::template_set::{TESTS, TemplateSet};
use super::tera::{self, PARTIAL};
use crate::base::inputs::{Disk, Store};
use crate::base::{Diagnostic, Diagnostics, HashSet, Result, Source, names, paths};
use crate::project::{Choice, Project, bundled};
use std::sync::Arc;

/// The most edits by which a name is taken for a slip.
const SLIP: usize = 2;

pub struct OwnTemplates<'a> {
    /// By their path below the folder. An unchanged copy of a built-in template is not among them.
    set: TemplateSet,
    /// Globs of templates, each with the only languages that they are for.
    limits: &'a [(Choice, Vec<Choice>)],
}

fn is_template(path: &str) -> bool {
    path.ends_with(".tera") || path.ends_with(PARTIAL)
}

fn is_unchanged(name: &str, source: &Source) -> bool {
    bundled::template(name).is_some_and(|original| original.text == source.text)
}

/// An output may lie among the templates. It is read past `Inputs`, so that it does not become an input.
fn is_generated(project: &Project, path: &str) -> bool {
    let bytes = Disk.read(&project.inputs.root().join(path));
    bytes.is_ok_and(|bytes| project.settings.header.owner(&bytes).is_some())
}

/// Whether the project has its own text for the built-in template `name`.
pub fn replaces(project: &Project, name: &str) -> Result<bool> {
    let Some(folder) = &project.settings.templates else { return Ok(false) };
    let path = paths::child(folder, name);
    Ok(project.inputs.exists(&path) && !is_unchanged(name, &*project.inputs.source(path)?))
}

impl<'a> OwnTemplates<'a> {
    pub fn load(project: &'a Project) -> Result<Self> {
        let limits = &project.settings.template_languages;
        let mut own = Self { set: TemplateSet::default(), limits };
        let Some(folder) = &project.settings.templates else { return Ok(own) };
        let (files, mut names) = (project.inputs.list(folder)?, Vec::new());
        let mut errors = Diagnostics::default();
        for path in files.iter() {
            let name = paths::below(folder, path).unwrap_or(path);
            if !is_template(name) {
                errors.0.extend(wrong_ending(path, name).filter(|_| !is_generated(project, path)));
            } else if let Some(source) = errors.absorb(project.inputs.source(path)) {
                names.push(name);
                if !is_unchanged(name, &source) {
                    own.set.0.insert(name.to_owned(), source);
                }
            }
        }
        own.check_limits(project, &names, &mut errors);
        errors.or(own)
    }

    pub fn set_for(&self, language: &str) -> TemplateSet {
        let is_for_it = |name: &str| {
            let mut limits = self.limits_of(name).peekable();
            limits.peek().is_none() || limits.flatten().any(|named| named.text == language)
        };
        let mut set = TemplateSet::built_in();
        set.0.extend(self.set.0.clone().into_iter().filter(|(name, _)| is_for_it(name)));
        set
    }

    fn limits_of(&self, name: &str) -> impl Iterator<Item = &[Choice]> {
        let matching = self.limits.iter().filter(|(glob, _)| names::matches(&glob.text, name));
        matching.map(|(_, languages)| &languages[..])
    }

    fn check_limits(&self, project: &Project, templates: &[&str], errors: &mut Diagnostics) {
        let rendered =
            project.settings.languages.iter().filter(|entry| entry.rendering().is_some());
        let known: Vec<&str> = rendered.map(|entry| entry.name.as_str()).collect();
        for (glob, languages) in self.limits {
            if !templates.iter().any(|name| names::matches(&glob.text, name)) {
                let error =
                    refuse(glob, format!("`{}` matches no template of this project", glob.text));
                errors.push(error.suggest(&glob.text, templates.iter().copied()));
            }
            for named in languages.iter().filter(|named| !known.contains(&named.text.as_str())) {
                let error =
                    refuse(named, format!("`{}` is not a language of this project", named.text));
                errors.push(error.suggest(&named.text, known.iter().copied()));
            }
        }
    }

    /// Refuses a template whose author must expect an effect that it does not have.
    pub fn check_all_are_used(&self, project: &Project, jobs: &[Job]) -> Result<()> {
        if self.set.0.is_empty() {
            return Ok(());
        }
        let (mut used, mut built_in) = (HashSet::default(), Vec::new());
        for job in jobs {
            for (name, source) in running(project, job)? {
                if source.is_built_in() {
                    built_in.push(name);
                } else {
                    used.insert(name);
                }
            }
        }
        // To name a template in the settings is to say that it is meant as it is.
        let unnamed = self.set.0.iter().filter(|(name, _)| self.limits_of(name).next().is_none());
        let errors = unnamed.filter_map(|(name, source)| {
            let is_test = paths::below(TESTS, name).is_some();
            let original = built_in.iter().find(|original| is_slip_for(name, original));
            let error = match (Output::of_template(name), original) {
                (Some(output), _) if !used.contains(name) => unused_replacement(name, output),
                (None, Some(original)) if !(used.contains(name) && (is_test || name.ends_with(PARTIAL))) => {
                    Diagnostic::error(format!("`{name}` replaces no built-in template"))
                        .help(format!("did you mean `{original}`?"))
                        .note("if the name is right, list it under `[template_languages]` in defgen.toml")
                }
                (None, None) if is_test && !used.contains(name) && !name.ends_with(PARTIAL) => {
                    Diagnostic::error(format!("nothing uses the test template `{name}`"))
                        .help("a language's rules name it as `template` under `[tests]`")
                }
                _ => return None,
            };
            Some(error.at(&source.span(0..0)))
        });
        Diagnostics(errors.collect()).or(())
    }
}

/// The templates that run for a language, and those that they include.
fn running(project: &Project, job: &Job) -> Result<Vec<(String, Arc<Source>)>> {
    let language = project.load(job.entry)?;
    let once = job.set.once_each(&job.outputs);
    let mut names: Vec<String> = once.iter().map(|&(name, _)| name.to_owned()).collect();
    if job.outputs.contains(&Output::Tests) {
        names.extend(
            language.rules.tests.iter().map(|rule| paths::child(TESTS, &rule.body.template)),
        );
    }
    if job.outputs.contains(&Output::Conformance) {
        names.extend(conformance::templates(language));
    }
    let present = names.iter().filter(|name| job.set.0.contains_key(*name));
    Ok(present.flat_map(|name| tera::reachable(job.set.with_partials(name))).collect())
}

fn unused_replacement(name: &str, output: Output) -> Diagnostic {
    let help = match output {
        Output::Tests | Output::Conformance => format!(
            "no language has both the output `{}` and rules that lead to this template",
            output.name()
        ),
        _ => format!("add `{}` to the `outputs` of a language, or rename this file", output.name()),
    };
    Diagnostic::error(format!("`{name}` replaces a built-in template that nothing uses")).help(help)
}

/// A name with another extension is no slip: `builtin_fn.rs.tera` adds a file beside `builtin_fn.h`.
fn is_slip_for(name: &str, original: &str) -> bool {
    let (name, original) = (name.to_lowercase(), original.to_lowercase());
    let ((stem, ending), (original_stem, original_ending)) = (split(&name), split(&original));
    ending == original_ending && strsim::osa_distance(stem, original_stem) <= SLIP
}

/// A path up to the first `.` of its file's name, and the rest.
fn split(path: &str) -> (&str, &str) {
    let ending = paths::file_name(path).split_once('.').map_or("", |(_, ending)| ending);
    (&path[..path.len() - ending.len()], ending)
}

/// The error for a file that looks like a template, but would not be read as one.
fn wrong_ending(path: &str, name: &str) -> Option<Diagnostic> {
    let is_near = |own: &str, ending| strsim::osa_distance(&own.to_lowercase(), ending) <= 1;
    let original = bundled::templates().keys().find(|original| {
        let (stem, ending) = original.split_at(original.find(".tera").unwrap_or(0));
        name.strip_prefix(stem)
            .is_some_and(|own| matches!(own, "" | ".inc") || is_near(own, ending))
    });
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    let mended = || (ending == "tmpl" || is_near(ending, "tera")).then(|| format!("{stem}.tera"));
    let meant = original.cloned().or_else(mended)?;
    let error = Diagnostic::error(format!("`{path}` is not read as a template"));
    Some(
        error
            .note("a project's templates are written in Tera")
            .help(format!("did you mean `{meant}`?")),
    )
}

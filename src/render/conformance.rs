//! Writes the conformance tests: `tests/accept/<builtin>/` and `tests/reject/<builtin>/`.

use super::outputs;
use super::stages::Job;
use super::template_set::{TESTS, TemplateSet};
use super::tera::{Halt, Names, Templates};
use super::tests::{Wanted, test_template};
use crate::base::{Diagnostic, Diagnostics, Result, names, parallel, paths};
use crate::calls::Resolver;
use crate::conformance::{self, Case, Finder, Verdict};
use crate::def::OverloadId;
use crate::derive::Language;
use crate::output::header::Header;
use crate::output::ownership::{Claim, Run, Shape, Territory, Wrote};
use crate::output::plan::{Output, Plan, Remark, Subject};
use crate::project::{Project, bundled};
use crate::view::test::TestViews;
use std::sync::Arc;
use tera::Value;

/// The templates that it would run.
pub fn templates(language: &Language) -> Vec<String> {
    language.rules.conformance.template.iter().map(|file| paths::child(TESTS, file)).collect()
}

pub fn plan(project: &Project, plan: &Plan, job: &Job) -> Result<()> {
    let (language, Job { set, rendering, .. }) = (project.load(job.entry)?, job);
    let folder = paths::child(&rendering.out, TESTS);
    let is_chosen = job.outputs.contains(&outputs::Output::Conformance);
    // As with the other tests, a project's are orphans once it stops asking for them.
    if let Some(extension) = &language.rules.conformance.extension
        && (is_chosen || project.settings.templates.is_some())
    {
        plan.claim(Territory::new(&folder, claims(extension)));
    }
    if !is_chosen {
        return Ok(());
    }
    let (template, extension) = settings(language, set)?;
    refuse_excerpt(project, language)?;
    let of_tests = language.rules.tests.as_ref().map_or("//", |tests| &tests.body.comment);
    let comment = language.rules.conformance.comment.as_deref().unwrap_or(of_tests);
    let writer = Writer {
        templates: Templates::load(set.with_partials(&template), || {
            Names::of(project, &["test", "vars", "stage"])
        })?,
        header: project.settings.header.header(&template, comment, "\n"),
        vars: Value::from_serializable(&language.rules.vars),
        folder,
        wanted: Wanted(rendering.tests.as_deref()),
        language,
        plan,
        comment,
        extension,
    };

    let folders = conformance::folders(&language.model).into_iter();
    let folders: Vec<_> =
        folders.filter(|(name, _)| writer.wanted.hashes(name).count() > 0).collect();
    let overloads = || folders.iter().flat_map(|(_, overloads)| overloads.iter().copied());
    let is_omitted = |id: OverloadId| language.rules.omission_of_all(&language.model[id]).is_some();
    language.check_counts(overloads().filter(|&id| !is_omitted(id)))?;
    let resolver = Resolver::new(language)?;
    let outcomes = parallel::map_with(
        &folders,
        || (Finder::new(language, &resolver), TestViews::new(language)),
        |(finder, views), (name, overloads)| writer.folder(name, overloads, finder, views),
    );
    let outcomes = Diagnostics::gather(outcomes)?;

    if !folders.is_empty() || rendering.tests.is_none() {
        let is_barren = outcomes.iter().all(|outcome| outcome.written == 0);
        let wrote = if is_barren { Wrote::Nothing } else { Wrote::FurtherFiles };
        plan.note_run(Run { template, folder: writer.folder.clone(), wrote });
    }
    let left_out: indexmap::IndexMap<_, _> =
        outcomes.into_iter().flat_map(|outcome| outcome.left_out).collect();
    if !left_out.is_empty() {
        let summary = format!(
            "{}: {} of {} left out of the conformance tests, wholly or in part",
            language.name,
            left_out.len(),
            names::count(overloads().count(), "overload")
        );
        let details = left_out.iter().map(|(&id, why)| {
            let decl = &language.model[id].decl;
            format!("{}: {decl}: {why}", decl.name)
        });
        plan.remark(Remark { summary, is_minor: false, details: details.collect() });
    }
    Ok(())
}

/// The template's name in the set, and the extension of the tests.
fn settings<'a>(language: &'a Language, set: &TemplateSet) -> Result<(String, &'a str)> {
    let rules = &language.rules.conformance;
    let (Some(at), Some(true)) = (&rules.at, rules.complete) else {
        let error = Diagnostic::error(format!(
            "the output `conformance` needs complete definitions, and the rules of `{}` do not call them so",
            language.name
        ));
        let error = Diagnostic { place: rules.at.clone(), ..error };
        return Err(error
            .note("a call that is valid but not declared would get a test that demands its refusal")
            .help("if every overload is declared, give the rules `[conformance]` with `complete = true`, a `template` and an `extension`")
            .into());
    };
    let needs = |key| Diagnostic::error(format!("`[conformance]` needs the key `{key}`")).at(at);
    let template = rules.template.as_deref().ok_or_else(|| needs("template"))?;
    let extension = rules.extension.as_deref().ok_or_else(|| needs("extension"))?;
    Ok((test_template(set, template, at)?, extension))
}

/// Bundled rules call their own definitions complete. That holds for an edited copy, but not for a
/// file with a few builtins that only has the language's name, as the starter does.
fn refuse_excerpt(project: &Project, language: &Language) -> Result<()> {
    let rules = language.rules.conformance.at.as_ref().map(|at| at.source().path.as_str());
    let whole = rules.and_then(|path| bundled::at(&path.replace(".rules.toml", ".def")));
    let Some(whole) = whole else { return Ok(()) };
    let whole = project.load_path(&whole.path)?;
    let [own, all] = [language, whole].map(|it| it.model.overloads.len());
    if 2 * own >= all {
        return Ok(());
    }
    let name = &whole.name;
    Err(Diagnostic::error(format!(
        "the output `conformance` needs complete definitions, and these have {} where the bundled `{name}` has {all}",
        names::count(own, "overload")
    ))
    .note("a call that is valid but not declared would get a test that demands its refusal")
    .help(format!(
        "use `def = \"{name}\"`; or, for a smaller language, write rules with `extends = \"{name}\"` and `complete = true` under `[conformance]`"
    ))
    .into())
}

fn path(verdict: Verdict, builtin: &str, hash: &str, extension: &str) -> String {
    format!("{}/{builtin}/{hash}.{extension}", verdict.folder())
}

/// The paths of the tests. Any template of tests counts, since the rules may have named another.
fn claims(extension: &str) -> Vec<Claim> {
    let claim = |verdict, hashes| Claim::Shaped {
        template: format!("{TESTS}/*"),
        shape: Shape::new(&path(verdict, Shape::NAME, &Shape::HASH.repeat(hashes), extension)),
    };
    Verdict::ALL.into_iter().flat_map(|verdict| [claim(verdict, 1), claim(verdict, 2)]).collect()
}

struct Writer<'a> {
    language: &'a Language,
    plan: &'a Plan,
    wanted: Wanted<'a>,
    templates: Templates,
    header: Arc<Header>,
    vars: Value,
    folder: String,
    comment: &'a str,
    extension: &'a str,
}

/// What became of the overloads of one name.
struct Outcome {
    written: usize,
    left_out: Vec<(OverloadId, String)>,
}

impl Writer<'_> {
    fn folder(
        &self,
        name: &str,
        overloads: &[OverloadId],
        finder: &Finder,
        views: &mut TestViews,
    ) -> Result<Outcome> {
        let found = finder.cases(overloads)?;
        let mut outcome = Outcome { written: 0, left_out: found.left_out };
        let hashes: Vec<_> = self.wanted.hashes(name).collect();
        let is_wanted = |case: &&Case| hashes.iter().any(|glob| names::matches(glob, &case.hash));
        for case in found.cases.iter().filter(is_wanted) {
            match self.write(name, case, views) {
                Ok(()) => outcome.written += 1,
                Err(Halt::LeftOut(why)) => outcome.left_out.push((case.overload, why)),
                Err(Halt::Failed(errors)) => return Err(errors),
            }
        }
        Ok(outcome)
    }

    fn write(&self, name: &str, case: &Case, views: &mut TestViews) -> Result<(), Halt> {
        let mut preferred =
            self.language.rules.tests.iter().flat_map(|tests| tests.body.stages.keys());
        let stage = preferred.find(|stage| case.stages.has(stage));
        let mut context = tera::Context::new();
        context.insert_value("test", views.case(&self.language.model, case));
        context.insert_value("vars", self.vars.clone());
        context.insert_value("stage", stage.map(String::as_str).into());
        let mut body: String =
            case.why.lines().flat_map(|line| [self.comment, " ", line, "\n"]).collect();
        body += &self.templates.render_test(&self.header.template, &context, &case.text)?;

        let declared_at = self.language.model[case.overload].decl.name.clone();
        let failed = |message| Halt::Failed(Diagnostic::error(message).at(&declared_at).into());
        let path = path(case.verdict, name, &case.hash, self.extension);
        let path = Plan::locate(&self.folder, &path).map_err(failed)?;
        let signature = case.text.as_str().into();
        let subject = Some(Subject { signature, declared_at: declared_at.clone() });
        self.plan.add(Output { path, header: self.header.clone(), body, subject }).map_err(failed)
    }
}

//! Writes one test for each permutation that the language's rules can spell, and counts the rest.

use super::outputs::{self, refuse};
use super::stages::Job;
use super::template_set::{TESTS, TemplateSet};
use crate::base::{Diagnostic, Diagnostics, HashMap, Result, Span, names, parallel, paths};
use crate::def::{Group, OverloadId};
use crate::derive::{Language, Permutation};
use crate::output::header::Header;
use crate::output::ownership::{Claim, Run, Shape, Territory, Wrote};
use crate::output::plan::{Output, Plan, Remark};
use crate::project::{Choice, Project};
use crate::render::tera::{Halt, Names, Templates};
use crate::rules::{Rule, Tests};
use crate::view::test::TestViews;
use std::sync::Arc;

const VARIABLES: [&str; 4] = ["test", "vars", "stage", "variant"];
const PATH_WORDS: [&str; 4] = ["builtin", "hash", "variant", "stage"];

pub fn plan(project: &Project, plan: &Plan, job: &Job) -> Result<()> {
    let (language, Job { set, rendering, .. }) = (project.load(job.entry)?, job);
    let folder = paths::child(&rendering.out, TESTS);

    let Some(rule) = &language.rules.tests else { return Ok(()) };
    let is_chosen = job.outputs.contains(&outputs::Output::Tests);
    // A project's tests are orphans once it stops asking for them. `render` is asked for one output at a time.
    if is_chosen || project.settings.templates.is_some() {
        plan.claim(Territory::new(&folder, claims(&rule.body)));
    }
    if !is_chosen {
        return Ok(());
    }
    check_path(rule)?;
    let name = test_template(set, &rule.body.template, &rule.at)?;
    let writer = TestWriter {
        templates: Templates::load(set.with_partials(&name), || Names::of(project, &VARIABLES))?,
        header: project.settings.header.header(&name, &rule.body.comment, "\n"),
        vars: tera::Value::from_serializable(&language.rules.vars),
        wanted: Wanted(rendering.tests.as_deref()),
        language,
        rule,
        plan,
        folder,
    };

    let is_wanted = |&id: &OverloadId| writer.wanted.hashes(language.model[id].name()).count() > 0;
    let overloads: Vec<_> = language.builtin_overloads().filter(is_wanted).collect();
    language.check_counts(
        overloads
            .iter()
            .copied()
            .filter(|&id| language.rules.omission_of_all(&language.model[id]).is_none()),
    )?;
    let outcomes = parallel::map_with(
        &overloads,
        || TestViews::new(language),
        |views, &id| writer.overload(id, views),
    );
    let outcomes = Diagnostics::gather(outcomes)?;

    // A project that asks for no tests expects none.
    if rendering.tests.as_ref().is_none_or(|wanted| !wanted.is_empty()) {
        let is_barren = outcomes.iter().all(|outcome| outcome.outputs.is_empty());
        let wrote = if is_barren { Wrote::Nothing } else { Wrote::FurtherFiles };
        plan.note_run(Run { template: name, folder: writer.folder.clone(), wrote });
    }
    let (mut left_out, mut details) = (0, Vec::new());
    for (&id, outcome) in overloads.iter().zip(outcomes) {
        // In order, because of two overloads that give the same test the later one wins.
        plan.insert(outcome.outputs.into_iter().map(Into::into));
        let decl = &language.model[id].decl;
        left_out += usize::from(!outcome.reasons.is_empty());
        details.extend(outcome.reasons.iter().map(|why| format!("{}: {decl}: {why}", decl.name)));
    }
    if left_out > 0 {
        let summary = format!(
            "{}: {left_out} of {} left out of the tests, wholly or in part",
            language.name,
            names::count(overloads.len(), "overload")
        );
        plan.remark(Remark { summary, is_minor: false, details });
    }
    Ok(())
}

/// Refuses the settings about tests that would have no effect, or that of deleting them all.
pub fn check_settings(project: &Project, job: &Job) -> Result<()> {
    let language = project.load(job.entry)?;
    let has_tests = job.outputs.contains(&outputs::Output::Tests) && language.rules.tests.is_some();
    let has_conformance = job.outputs.contains(&outputs::Output::Conformance);
    let mut errors = Diagnostics::default();
    let mut asked = job.rendering.outputs.iter().flatten();
    if let Some(choice) =
        asked.find(|choice| !has_tests && choice.text == outputs::Output::Tests.name())
    {
        let error = refuse(
            choice,
            format!("the rules of `{}` do not say how to write tests", language.name),
        );
        errors.push(error.help("give them a `[tests]` table, or leave this output out"));
    }
    for choice in job.rendering.tests.iter().flatten() {
        if has_tests || has_conformance {
            errors.absorb(check_wanted(language, choice, has_conformance));
        } else {
            errors.push(refuse(
                choice,
                format!("`tests` has no effect, since `{}` gets no tests", language.name),
            ));
        }
    }
    errors.or(())
}

/// Conformance tests are also written for constructors and operators, and have hashes of their own.
fn check_wanted(language: &Language, choice: &Choice, has_conformance: bool) -> Result<()> {
    let (name, hash) = Wanted::split(choice);
    let known = || {
        language
            .model
            .intrinsics
            .iter()
            .filter(|each| has_conformance || each.group == Group::Builtins)
    };
    let mut overloads = known()
        .filter(|each| names::matches(name, &crate::conformance::folder(&each.name)))
        .flat_map(|each| &each.overloads)
        .peekable();
    if overloads.peek().is_none() {
        let error = refuse(choice, format!("`{name}` matches no builtin of `{}`", language.name));
        return Err(error.suggest(name, known().map(|each| &*each.name)).into());
    }
    if hash == "*" || has_conformance {
        return Ok(());
    }
    let mut hashes = Vec::new();
    for &id in
        overloads.filter(|&&id| language.rules.omission_of_all(&language.model[id]).is_none())
    {
        hashes.extend(language.permutations(id)?.kept.iter().map(|each| &*each.hash));
    }
    if hashes.iter().any(|known| names::matches(hash, known)) {
        return Ok(());
    }
    let error = refuse(choice, format!("no test of `{name}` has the hash `{hash}`"));
    Err(error
        .note("a hash changes with the types and the parameter names of its overload")
        .suggest(hash, hashes)
        .into())
}

/// The path that `[tests]` gives, from the values of [`PATH_WORDS`].
fn path_of(tests: &Tests, words: [&str; 4]) -> String {
    let word = |_: &_, word: &str| Some(words[PATH_WORDS.iter().position(|known| *known == word)?]);
    tests.path.fill(word).unwrap_or_default()
}

/// The paths that `[tests]` can give. Any template of tests counts, since the rules may have named another.
fn claims(tests: &Tests) -> Vec<Claim> {
    let stages =
        || tests.stages.values().map(String::as_str).chain(tests.stages.is_empty().then_some(""));
    let choices =
        tests.variants.iter().flat_map(|variant| stages().map(move |stage| (variant, stage)));
    let shapes =
        choices.map(|(variant, stage)| path_of(tests, [Shape::NAME, Shape::HASH, variant, stage]));
    shapes
        .map(|shape| Claim::Shaped { template: format!("{TESTS}/*"), shape: Shape::new(&shape) })
        .collect()
}

fn check_path(rule: &Rule<Tests>) -> Result<()> {
    let (tests, refuse) = (&rule.body, |message| Diagnostic::error(message).at(&rule.at));
    if let Some(word) = tests.path.properties().find(|word| !PATH_WORDS.contains(word)) {
        return Err(refuse(format!("the path of a test cannot use `{{{word}}}`"))
            .note(format!("it can use: {}", PATH_WORDS.join(", ")))
            .suggest(word, PATH_WORDS)
            .into());
    }
    if tests.variants.is_empty() {
        let error = refuse("with no `variants`, no test is written".into());
        return Err(error.help("leave the key out to get one file for each permutation").into());
    }
    let mut seen = HashMap::default();
    for variant in &tests.variants {
        let path = path_of(tests, [Shape::NAME, Shape::HASH, variant, "stage"]);
        if let Some(first) =
            seen.insert(paths::join("", &path).unwrap_or(path).to_lowercase(), variant)
        {
            let error = refuse(format!(
                "the variants `{first}` and `{variant}` would be written to one path"
            ));
            return Err(error.help("give each its own name, and put `{variant}` in `path`").into());
        }
    }
    Ok(())
}

/// The name in the set of the template of tests that the rules call `file`.
pub(super) fn test_template(set: &TemplateSet, file: &str, at: &Span) -> Result<String> {
    let name = paths::child(TESTS, file);
    if !set.0.contains_key(&name) {
        let error = Diagnostic::error(format!("there is no template `{name}`")).at(at);
        return Err(error.suggest(&name, set.0.keys().map(String::as_str)).into());
    }
    Ok(name)
}

/// The tests that a project asks for, each as `builtin` or `builtin/hash` with wildcards.
pub(super) struct Wanted<'a>(pub Option<&'a [Choice]>);

impl Wanted<'_> {
    fn split(choice: &Choice) -> (&str, &str) {
        choice.text.split_once('/').unwrap_or((&choice.text, "*"))
    }

    /// The patterns for the hashes of `builtin`'s tests; none if it gets no tests.
    pub fn hashes(&self, builtin: &str) -> impl Iterator<Item = &str> {
        let listed = self.0.into_iter().flatten().filter_map(move |glob| {
            let (name, hash) = Self::split(glob);
            names::matches(name, builtin).then_some(hash)
        });
        listed.chain(self.0.is_none().then_some("*"))
    }
}

struct TestWriter<'a> {
    wanted: Wanted<'a>,
    language: &'a Language,
    rule: &'a Rule<Tests>,
    plan: &'a Plan,
    templates: Templates,
    header: Arc<Header>,
    vars: tera::Value,
    folder: String,
}

/// What became of one overload.
#[derive(Default)]
struct Outcome {
    outputs: Vec<Output>,
    /// Why permutations were left out.
    reasons: Vec<String>,
}

impl Outcome {
    /// Of reasons that differ only in a type's template arguments, the first stands for all.
    fn leave_out(&mut self, why: &str) {
        if !self.reasons.iter().any(|known| known.split('<').next() == why.split('<').next()) {
            self.reasons.push(why.into());
        }
    }
}

impl TestWriter<'_> {
    fn overload(&self, id: OverloadId, views: &mut TestViews) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        if let Some(rule) = self.language.rules.omission_of_all(&self.language.model[id]) {
            outcome.leave_out(&rule.body.why);
            return Ok(outcome);
        }
        let permutations = self.language.permutations(id)?;
        if let Some(error) = &permutations.open_return_type {
            outcome.leave_out(&error.message);
            return Ok(outcome);
        }
        if permutations.kept.is_empty() {
            outcome.leave_out(
                permutations
                    .dropped
                    .first()
                    .map_or("no types that a shader can name fit it", |&(rule, _)| {
                        &self.language.rules.drop[rule].body.why
                    }),
            );
        }
        let hashes: Vec<_> = self.wanted.hashes(self.language.model[id].name()).collect();
        let is_wanted =
            |each: &&Permutation| hashes.iter().any(|glob| names::matches(glob, &each.hash));
        for permutation in permutations.kept.iter().filter(is_wanted) {
            match self.permutation(permutation, views, &mut outcome.outputs) {
                Ok(()) => {}
                Err(Halt::LeftOut(why)) => outcome.leave_out(&why),
                Err(Halt::Failed(errors)) => return Err(errors),
            }
        }
        Ok(outcome)
    }

    fn permutation(
        &self,
        permutation: &Permutation,
        views: &mut TestViews,
        outputs: &mut Vec<Output>,
    ) -> Result<(), Halt> {
        let Language { model, rules, .. } = self.language;
        if let Some(rule) = rules.omission(permutation.call(model)) {
            return Err(Halt::LeftOut(rule.body.why.clone()));
        }
        let mut types = permutation
            .explicit_arguments(model)
            .iter()
            .chain(&permutation.parameters)
            .chain(&permutation.returns);
        if let Some(ty) = types.find(|ty| !views.can_spell(ty)) {
            return Err(Halt::LeftOut(format!("the rules cannot spell `{ty}`")));
        }
        let (stage, stage_word) = self.stage(permutation)?;

        let mut context = tera::Context::new();
        context.insert_value("test", views.test(permutation));
        context.insert_value("vars", self.vars.clone());
        context.insert_value("stage", stage.into());
        for variant in &self.rule.body.variants {
            let words =
                [model[permutation.overload].name(), &permutation.hash, variant, stage_word];
            let failed =
                |message| Halt::Failed(Diagnostic::error(message).at(&self.rule.at).into());
            let path =
                Plan::locate(&self.folder, &path_of(&self.rule.body, words)).map_err(failed)?;
            context.insert_value("variant", variant.as_str().into());
            let body = self.templates.render_test(
                &self.header.template,
                &context,
                &permutation.signature,
            )?;
            let subject = Some(self.language.subject(permutation));
            let output = Output { path, header: self.header.clone(), body, subject };
            self.plan.reserve(&output).map_err(failed)?;
            outputs.push(output);
        }
        Ok(())
    }

    /// The best stage that the permutation runs in, if the language's tests have one each.
    fn stage(&self, permutation: &Permutation) -> Result<(Option<&str>, &str), Halt> {
        let stages = &self.rule.body.stages;
        match stages.iter().find(|(stage, _)| permutation.stages.has(stage)) {
            Some((stage, word)) => Ok((Some(stage), word)),
            None if stages.is_empty() => Ok((None, "")),
            None => Err(Halt::LeftOut("it runs in none of the stages that tests use".into())),
        }
    }
}

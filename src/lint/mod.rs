//! Finds what is legal and yet most likely a mistake. `docs/lint.md` describes each rule.

mod allow;
mod growth;
mod mirror;
mod new_tests;
mod overloads;
mod since;
mod templates;
mod unmatched;
mod unmirrored;
mod unused;

pub use since::Baseline;

use crate::base::finding::{Finding, quoted, rules};
use crate::base::{Diagnostic, Diagnostics, HashSet, Result, Span, parallel};
use crate::dawn::checks::{self, Search, Tint};
use crate::def::Overload;
use crate::derive::Language;
use crate::output::plan::Plan;
use crate::project::{LanguageEntry, Role};
use crate::snapshot::{Loaded, Snapshot};
use crate::workspace::{Stage, Workspace};
use crate::{Changes, Options};
use std::sync::Arc;

rules! {
    UNUSED_TEMPLATE = "unused-template",
    UNBOUND_TEMPLATE = "unbound-template",
    UNUSED_MATCHER = "unused-matcher",
    UNUSED_TYPE = "unused-type",
    WRONG_RESULT = "wrong-result",
    HIDDEN_OVERLOAD = "hidden-overload",
    UNMATCHED_RULE = "unmatched-rule",
    MIRROR_MISMATCH = "mirror-mismatch",
    MIRROR_MISSING = "mirror-missing",
    MIRROR_STAGES = "mirror-stages",
    TEST_GROWTH = "test-growth",
    UNKNOWN_LINT = "unknown-lint",
}

/// The name of every rule.
pub fn rules() -> impl Iterator<Item = &'static str> + Clone {
    RULES.iter().chain(checks::RULES).copied()
}

pub struct Report {
    /// In source order.
    pub warnings: Diagnostics,
    /// How many more were allowed.
    pub allowed: usize,
    /// How many more the baseline has too.
    pub older: usize,
}

/// Checks every language of the project, and fails wherever generating it would.
pub fn project(
    snapshot: &Snapshot,
    options: &Options,
    baseline: Option<&Baseline>,
) -> Result<Report> {
    let languages = snapshot.languages()?;
    let view = View::new(&snapshot.workspace, &languages, &languages, Reach::Project);
    view.report(snapshot, baseline, || Changes::rehearse(snapshot.workspace.clone(), options))
}

/// Checks some languages, which the project need not list. `generators` are the projects that
/// would generate them; their errors count if they lie in the files of these languages.
pub fn languages(
    snapshot: &Snapshot,
    entries: &[LanguageEntry],
    generators: &[Arc<Workspace>],
    baseline: Option<&Baseline>,
) -> Result<Report> {
    let (focus, listed) = (snapshot.load(entries)?, loadable(&snapshot.workspace));
    let view = View::new(&snapshot.workspace, &listed, &focus, Reach::Files);
    view.report(snapshot, baseline, || {
        let mut errors = Diagnostics::default();
        for generator in generators {
            let stages = [Stage::Sources, Stage::Tests];
            errors.absorb(generator.plan(&Arc::new(Plan::new(None)), &stages, false));
        }
        let files = view.files_in_focus();
        let is_in_focus = |at: &Span| files.contains(at.source().path.as_str());
        errors.0.retain(|error| error.place.as_ref().is_some_and(is_in_focus));
        errors.or(())
    })
}

/// The findings that will break Dawn's build. A language that does not load has none: generating
/// reports its errors. All of Tint is searched only if sources changed or something is amiss.
pub fn build_breakers(workspace: &Workspace, sources_changed: bool) -> Diagnostics {
    if workspace.checkout.is_none() {
        return Diagnostics::default();
    }
    let languages = loadable(workspace);
    let view = View::new(workspace, &languages, &languages, Reach::Project);
    let (tint, focus) = view.tint();
    let cases = |search| tint.cases(&focus, search, None).unwrap_or_default();
    let (mut findings, usual) = parallel::join(
        || tint.declarations(&focus).unwrap_or_default(),
        || (!sources_changed).then(|| cases(Search::UsualFiles)),
    );
    if !findings.is_empty() || usual.is_none_or(|found| !found.is_empty()) {
        findings.extend(cases(Search::Everywhere));
    }
    view.sift(findings).warnings
}

/// The findings in `focus` that need no template and no permutation, for an editor. `all` are the
/// project's languages. Nothing is loaded, and a model may lack declarations that have mistakes.
pub fn as_typed(workspace: &Workspace, all: &[Loaded], focus: &[Loaded]) -> Diagnostics {
    let is_listed = |one: &Loaded| all.iter().any(|other| other.entry.def == one.entry.def);
    let reach = if focus.iter().all(is_listed) { Reach::Project } else { Reach::Files };
    let view = View::new(workspace, all, focus, reach);
    let (tint, tints) = view.tint();
    let (mut findings, of_tint) = parallel::join(
        || view.declarations(),
        || [tint.declarations(&tints), tint.cases(&tints, Search::UsualFiles, None)],
    );
    findings.extend(of_tint.into_iter().flatten().flatten());
    let models = || all.iter().chain(focus).map(|loaded| &loaded.language.model);
    let is_whole = models().all(|model| model.left_out.is_empty());
    findings.retain(|Finding { warning, name, .. }| match warning.rule {
        Some(checks::LEFTOVER_CASE) => is_whole,
        _ => !models().any(|model| model.is_in_doubt(name)),
    });
    view.sift(findings).warnings
}

/// The project's languages, without those that have errors.
fn loadable(workspace: &Workspace) -> Vec<Loaded<'_>> {
    let entries = workspace.settings.languages.iter();
    entries
        .filter_map(|entry| Some(Loaded { entry, language: workspace.load(entry).ok()? }))
        .collect()
}

/// With only some files in view, others may use what these import.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Project,
    Files,
}

/// The languages of one moment.
struct View<'a> {
    workspace: &'a Workspace,
    /// Those of the project, which may mirror the others or share their files.
    all: &'a [Loaded<'a>],
    /// Those to report on.
    focus: &'a [Loaded<'a>],
    reach: Reach,
}

impl<'a> View<'a> {
    fn new(
        workspace: &'a Workspace,
        all: &'a [Loaded<'a>],
        focus: &'a [Loaded<'a>],
        reach: Reach,
    ) -> Self {
        Self { workspace, all, focus, reach }
    }

    /// `generate` tells whether generating would fail. Its errors come first.
    fn report(
        &self,
        snapshot: &Snapshot,
        baseline: Option<&Baseline>,
        generate: impl FnOnce() -> Result<()> + Send,
    ) -> Result<Report> {
        let (generated, report) = parallel::join(generate, || {
            let mut findings = self.standing(snapshot)?;
            let Some(baseline) = baseline else {
                let (tint, focus) = self.tint();
                findings.extend(tint.cases(&focus, Search::Everywhere, None)?);
                return Ok(self.sift(findings));
            };
            let (findings, older) = baseline.news(snapshot, self, findings)?;
            Ok(Report { older, ..self.sift(findings) })
        });
        generated.and(report)
    }

    /// The findings that are the same with and without a baseline.
    fn standing(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        let mut findings = self.declarations();
        findings.extend(unmatched::check(snapshot, self.focus)?);
        let (tint, focus) = self.tint();
        findings.extend(tint.declarations(&focus)?);
        if let Some(checkout) = &self.workspace.checkout
            && self.reach == Reach::Project
        {
            findings.extend(checks::skipped_templates(&self.workspace.inputs, checkout)?);
        }
        Ok(findings)
    }

    /// The findings that follow from the models alone.
    fn declarations(&self) -> Vec<Finding> {
        let mut findings = unused::declarations(self);
        for Loaded { language, .. } in self.focus {
            findings.extend(templates::check(&language.model));
            findings.extend(overloads::check(language));
        }
        findings.extend(self.mirrors().flat_map(|(one, other)| mirror::check(one, other)));
        findings.extend(allow::unknown_rules(self));
        findings
    }

    /// Each language with the one that it mirrors, if either is in focus.
    fn mirrors(&self) -> impl Iterator<Item = (&'a Language, &'a Language)> {
        self.all.iter().filter_map(|one| {
            let mirrored = one.entry.mirrors.as_ref()?;
            let other = self.all.iter().find(|other| other.entry.name == *mirrored)?;
            let is_in_focus = self.is_in_focus(one) || self.is_in_focus(other);
            is_in_focus.then_some((one.language, other.language))
        })
    }

    fn is_in_focus(&self, loaded: &Loaded) -> bool {
        self.focus.iter().any(|other| other.entry.def == loaded.entry.def)
    }

    fn files_in_focus(&self) -> HashSet<&'a str> {
        allow::sources(self.focus).map(|source| source.path.as_str()).collect()
    }

    /// Tint's own languages, and those of them that are in focus. No other is compiled against its C++.
    fn tint(&self) -> (Tint<'a>, Vec<&'a Language>) {
        let is_checkout = self.workspace.checkout.is_some();
        let own = self.all.iter().filter(|it| is_checkout && matches!(it.entry.role, Role::Loaded));
        let languages = own.clone().map(|it| it.language).collect();
        let focus = own.filter(|it| self.is_in_focus(it)).map(|it| it.language).collect();
        (Tint { inputs: &self.workspace.inputs, languages }, focus)
    }

    fn sift(&self, findings: Vec<Finding>) -> Report {
        let (allowed, reported) = allow::partition(self, findings);
        let warnings = Diagnostics(checks::merge(reported)).sorted();
        Report { warnings, allowed: distinct(allowed).len(), older: 0 }
    }
}

/// Languages that import one file find the same in it.
fn distinct(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = HashSet::default();
    findings.retain(|Finding { warning, .. }| {
        let place = warning.place.as_ref().map(|at| (at.source().path.clone(), at.range()));
        seen.insert((place, warning.message.clone()))
    });
    findings
}

fn in_overload(warning: Diagnostic, overload: &Overload) -> Finding {
    Finding::new(warning, overload.name(), &overload.decl.span)
}

//! Finds what is legal and yet most likely a mistake. `docs/lint.md` describes each rule.

mod allow;
mod cpp;
mod cpp_text;
mod mirror;
mod overloads;
mod unmatched;
mod unused;

use crate::base::{Diagnostic, Diagnostics, Result, Span};
use crate::def::Overload;
use crate::project::LanguageEntry;
use crate::snapshot::Loaded;
use crate::snapshot::Snapshot;
use crate::workspace::{Stage, Workspace};
use globset::GlobSet;

macro_rules! rules {
    ($($constant:ident = $name:literal,)*) => {
        $(const $constant: &str = $name;)*
        /// Users write these names in their files, so none may change.
        pub const RULES: &[&str] = &[$($name),*];
    };
}

rules! {
    UNUSED_TEMPLATE = "unused-template",
    UNUSED_MATCHER = "unused-matcher",
    UNUSED_TYPE = "unused-type",
    WRONG_RESULT = "wrong-result",
    HIDDEN_OVERLOAD = "hidden-overload",
    UNMATCHED_RULE = "unmatched-rule",
    MIRROR_MISMATCH = "mirror-mismatch",
    UNKNOWN_LINT = "unknown-lint",
    MISSING_SIDE_EFFECTS = "missing-side-effects",
    MISSING_TYPE_FUNCTIONS = "missing-type-functions",
    UNKNOWN_PARAMETER_USAGE = "unknown-parameter-usage",
    UNKNOWN_CONST_FUNCTION = "unknown-const-function",
    INDEX_OVERFLOW = "index-overflow",
}

pub struct Report {
    /// In source order.
    pub warnings: Diagnostics,
    /// How many more were allowed.
    pub allowed: usize,
}

struct Finding {
    warning: Diagnostic,
    /// What `rule:name` in `defgen.toml` is matched against.
    name: String,
    /// The declaration that a comment must stand at to allow the finding.
    scope: Span,
}

impl Finding {
    fn new(warning: Diagnostic, name: &str, scope: &Span) -> Self {
        Self { warning, name: name.to_owned(), scope: scope.clone() }
    }

    fn in_overload(warning: Diagnostic, overload: &Overload) -> Self {
        Self::new(warning, overload.name(), &overload.decl.span)
    }
}

/// Checks every language of the project, and its templates.
pub fn project(snapshot: &Snapshot) -> Result<Report> {
    let languages = snapshot.languages()?;
    // Keeping no output spares the formatter.
    let (templates, report) = rayon::join(
        || snapshot.run(&[Stage::Sources, Stage::Tests], Some(GlobSet::empty())),
        || check(snapshot, &languages, Reach::Project),
    );
    templates.and(report)
}

/// Checks some languages, which the project need not list.
pub fn languages(snapshot: &Snapshot, entries: &[LanguageEntry]) -> Result<Report> {
    check(snapshot, &snapshot.load(entries)?, Reach::Files)
}

/// The findings that will break the build of the generated code. Cheap enough for every run.
/// A language that does not load has none: generating reports its errors.
pub fn build_breakers(workspace: &Workspace, _sources_changed: bool) -> Diagnostics {
    let entries = workspace.settings.languages.iter().filter(|_| workspace.checkout.is_some());
    let languages: Vec<_> = entries
        .filter_map(|entry| Some(Loaded { entry, language: workspace.load(entry).ok()? }))
        .collect();
    let findings = cpp::check(workspace, &languages).unwrap_or_default();
    let mut warnings = allow::sift(workspace, &languages, findings).warnings;
    warnings.0.retain(|warning| warning.rule != Some(UNKNOWN_LINT));
    warnings
}

/// The findings that need no template and no permutation, for an editor. If `is_partial`, the
/// models lack declarations that have mistakes, so nothing is concluded from what is absent.
pub fn as_typed(workspace: &Workspace, languages: &[Loaded], is_partial: bool) -> Diagnostics {
    let mut findings = Vec::new();
    for loaded in languages {
        findings.extend(unused::templates(&loaded.language.model));
        findings.extend(overloads::check(&loaded.language.model));
    }
    if !is_partial {
        findings.extend(unused::declarations(languages, Reach::Files));
        findings.extend(mirror::check(workspace, languages).unwrap_or_default());
    }
    findings.extend(cpp::check(workspace, languages).unwrap_or_default());
    allow::sift(workspace, languages, findings).warnings
}

/// With only some files in view, others may use what these import.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Project,
    Files,
}

fn check(snapshot: &Snapshot, languages: &[Loaded], reach: Reach) -> Result<Report> {
    let mut findings = unused::declarations(languages, reach);
    for loaded in languages {
        findings.extend(unused::templates(&loaded.language.model));
        findings.extend(overloads::check(&loaded.language.model));
    }
    findings.extend(unmatched::check(snapshot, languages)?);
    findings.extend(mirror::check(&snapshot.workspace, languages)?);
    findings.extend(cpp::check(&snapshot.workspace, languages)?);
    Ok(allow::sift(&snapshot.workspace, languages, findings))
}

/// `` `a`, `b` ``.
fn quoted(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

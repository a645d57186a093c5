//! Says what a name, a place or a generated file is, and where it comes from.

mod builtins;
mod declarations;
mod files;
mod skips;
mod targets;

pub use builtins::{Builtin, Cause, Excluder, OverloadTests, Reason, builtins, judged};
pub use declarations::Declaration;
pub use files::{About, File, Origin, State, is_test, tests};
pub use targets::{Dependency, Member, TargetFacts, dependency};

use crate::base::{Diagnostic, Result, Span, paths};
use crate::dawn::targets::Targets;
use crate::def::Model;
use crate::snapshot::{Loaded, Snapshot};
use crate::workspace::Stage;

/// All that a question matches. One name can be a type and a constructor, in several languages.
#[derive(Default)]
pub struct Explanation<'a> {
    pub files: Vec<File<'a>>,
    pub declarations: Vec<Declaration<'a>>,
    pub builtins: Vec<Builtin<'a>>,
    pub members: Vec<Member>,
    pub targets: Vec<TargetFacts>,
    pub dependency: Option<Dependency>,
}

impl Explanation<'_> {
    fn found(self) -> Option<Self> {
        let Self { files, declarations, builtins, members, targets, .. } = &self;
        let count = files.len() + declarations.len() + builtins.len() + members.len();
        (count + targets.len() > 0).then_some(self)
    }
}

/// `what` is a name, a hash, or the end of a path from the root. `line` is one of that file.
pub fn explain<'a>(
    snapshot: &'a Snapshot,
    what: &str,
    line: Option<usize>,
) -> Result<Explanation<'a>> {
    let of_files = |files| Explanation { files, ..Explanation::default() }.found();
    if what.ends_with(".def") {
        return at_line(snapshot, what, line);
    }
    // A name such as `facade` looks like a hash, and `/` like a path.
    let is_path = what.contains(['/', '.']) && what.contains(char::is_alphanumeric);
    if !(is_path && is_test(what)) {
        let languages = snapshot.languages()?;
        let declarations = declarations::matching(&languages, |_, name| name.is(what));
        let builtins = builtins(snapshot, what.strip_prefix("op ").unwrap_or(what))?;
        if let Some(found) = (Explanation { declarations, builtins, ..Default::default() }).found()
        {
            return Ok(found);
        }
    }
    if is_test(what)
        && let Some(found) = of_files(tests(snapshot, what)?)
    {
        return Ok(found);
    }
    let is_build_file = paths::file_name(what).starts_with("BUILD.");
    if is_path
        && !is_build_file
        && let Some(found) = of_files(files::of_stage(snapshot, Stage::Sources, what)?)
    {
        return Ok(found);
    }

    let graph = snapshot.targets();
    let mut found =
        graph.as_ref().map(|all| targets::matching(all, what, line)).unwrap_or_default();
    if is_path
        && (is_build_file || (graph.is_ok() && found.members.len() + found.targets.len() == 0))
    {
        found.files = files::of_stage(snapshot, Stage::Build, what)?;
    }
    if let Some(found) = found.found() {
        return Ok(found);
    }
    if is_path
        && !is_test(what)
        && let Some(found) = of_files(files::of_stage(snapshot, Stage::Tests, what)?)
    {
        return Ok(found);
    }
    Err(unknown(&snapshot.languages()?, what, is_path, &graph).into())
}

fn unknown(languages: &[Loaded], what: &str, is_path: bool, graph: &Result<Targets>) -> Diagnostic {
    let mut error = match is_path || is_test(what) {
        true => Diagnostic::error(format!("no generated file, and no orphan, matches `{what}`"))
            .help("`defgen explain BUILTIN` lists the tests of a builtin"),
        false => Diagnostic::error(format!("nothing is named `{what}`"))
            .help("give a name from the definitions, a FILE.def:LINE, a generated file, a test's hash, or a target"),
    };
    if let Err(errors) = graph {
        error = error.note(format!("the build targets are not known: {}", errors.0[0]));
    }
    let declared = languages.iter().flat_map(|it| names(&it.language.model));
    let targets = graph.iter().flat_map(|graph| &graph.all).map(|target| &*target.name);
    error.suggest(what, declared.chain(targets))
}

fn names(model: &Model) -> impl Iterator<Item = &str> {
    let intrinsics = model.intrinsics.iter().map(|intrinsic| &*intrinsic.name);
    intrinsics.chain(declarations::all(model).map(|declared| declared.name.text()))
}

/// Whether `tail` is `path`, or its last parts.
fn ends_in(path: &str, tail: &str) -> bool {
    let start = path.strip_suffix(tail.trim_start_matches("./"));
    start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// The declarations on a line of a `.def` file.
fn at_line<'a>(snapshot: &'a Snapshot, file: &str, line: Option<usize>) -> Result<Explanation<'a>> {
    let languages = snapshot.languages()?;
    let mut texts = languages.iter().flat_map(|loaded| &loaded.language.model.texts);
    if !texts.any(|text| ends_in(&text.source.path, file)) {
        return Err(Diagnostic::error(format!("no language of the project reads `{file}`")).into());
    }
    let line = line.ok_or_else(|| {
        Diagnostic::error(format!("`{file}` needs a line")).help(format!("write `{file}:LINE`"))
    })?;
    let covers = |span: &Span| {
        let lines = || span.line_column().0..=span.source().line_column(span.range().end).0;
        ends_in(&span.source().path, file) && lines().contains(&line)
    };
    let mut declarations = declarations::matching(&languages, |whole, _| covers(whole));
    // On the line of an entry, that is meant and not its enum.
    if declarations.iter().any(|it| it.kind == "entry") {
        declarations.retain(|it| it.at.line_column().0 == line);
    }
    let overloads = languages.iter().flat_map(|loaded| &loaded.language.model.overloads);
    let names: indexmap::IndexSet<_> =
        overloads.filter(|overload| covers(&overload.decl.span)).map(|it| it.name()).collect();
    let mut found = Explanation { declarations, ..Explanation::default() };
    for name in names {
        found.builtins.extend(builtins(snapshot, name)?);
    }
    found.builtins.retain_mut(|builtin| {
        builtin.overloads.retain(|each| covers(&each.overload.decl.span));
        !builtin.overloads.is_empty()
    });
    let nothing = || Diagnostic::error(format!("no declaration stands on line {line} of `{file}`"));
    Ok(found.found().ok_or_else(nothing)?)
}

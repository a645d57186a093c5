//! `defgen explain`.

mod json;
mod text;

use super::console::{Console, Format};
use super::diagnostics::printable;
use crate::Options;
use crate::base::{Result, paths};
use crate::def::Overload;
use crate::derive::Permutation;
use crate::explain::{self, Explanation};
use crate::snapshot::Snapshot;
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name from the definitions, FILE:LINE, a file's path or the end of it, a test's hash, or a target
    what: String,
    /// A second target, to ask why the first depends on it
    dependency: Option<String>,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<()> {
    let snapshot = Snapshot::new(options.project()?, options.overrides()?);
    let from_root = |word: &str| match Path::new(word) {
        path if path.extension().is_some() && (path.is_file() || path.is_absolute()) => {
            paths::input(path).map(|path| paths::display(snapshot.workspace.inputs.root(), &path))
        }
        _ => Ok(word.replace('\\', "/")),
    };
    let (what, line) = split_line(&arguments.what);
    let what = from_root(what)?;
    let explanation = console.with_progress("looking", || match &arguments.dependency {
        None => explain::explain(&snapshot, &what, line),
        Some(to) => {
            let dependency = Some(explain::dependency(&snapshot, &what, &from_root(to)?)?);
            Ok(Explanation { dependency, ..Explanation::default() })
        }
    })?;
    match console.format {
        Format::Json => console.json(&json::report(&explanation)),
        _ => console.text(&printable(&text::report(&explanation, console.verbose))),
    }
    Ok(())
}

/// Takes `:LINE` or `:LINE:COLUMN` off the end, as compilers print them.
fn split_line(what: &str) -> (&str, Option<usize>) {
    let (mut rest, mut line) = (what, None);
    while let Some((start, Ok(number))) = rest.rsplit_once(':').map(|(it, end)| (it, end.parse())) {
        (rest, line) = (start, Some(number));
    }
    (rest, line)
}

fn bindings<'a>(
    overload: &'a Overload,
    permutation: &'a Permutation,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let pairs = overload.templates.iter().zip(&permutation.bindings);
    pairs.map(|(template, ty)| (&*template.name, &*ty.text))
}

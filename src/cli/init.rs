//! `defgen init`: a project that generates and checks at once.

use super::console::Console;
use crate::Options;
use crate::base::inputs::{Disk, Inputs};
use crate::base::{Diagnostic, Diagnostics, Result, paths};
use crate::output::write;
use crate::project::{self, Project, Settings, bundled};
use std::path::Path;

/// The language of the small starter.
const STARTER: &str = "wgsl";

#[derive(clap::Args)]
pub struct Arguments {
    /// Start from a copy of the whole of a bundled language, not from three builtins
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(bundled::definitions()))]
    language: Option<String>,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<()> {
    let folder = options.root.as_deref().unwrap_or(Path::new("."));
    let name = arguments.language.as_deref().unwrap_or(STARTER);
    let mut files = match arguments.language {
        Some(_) => copy_of(name, folder)?,
        None => vec![(def_path(name), starter_file("wgsl.def"))],
    };
    // The settings come last: they make the project.
    files.push((
        project::FILE_NAME.into(),
        starter_file("settings.toml").replace("{language}", name),
    ));
    refuse_to_overwrite(folder, &files, "init")?;
    if crate::workspace::is_root(folder) {
        let folder = paths::to_slash(folder);
        let error =
            Diagnostic::error(format!("`{folder}` is a Dawn checkout, which needs no set-up"));
        return Err(error.help("run `defgen`").into());
    }
    create(folder, &files, "Run `defgen` to generate.", console)
}

/// `files` are paths from `folder`, each with its text.
pub(super) fn refuse_to_overwrite(
    folder: &Path,
    files: &[(String, String)],
    command: &str,
) -> Result<()> {
    let taken = files.iter().filter(|(path, _)| folder.join(path).symlink_metadata().is_ok());
    let refusals = taken.map(|(path, _)| {
        Diagnostic::error(format!("`{path}` exists already, and `{command}` overwrites nothing"))
    });
    Diagnostics(refusals.collect()).or(())
}

pub(super) fn create(
    folder: &Path,
    files: &[(String, String)],
    next_step: &str,
    console: &Console,
) -> Result<()> {
    for (path, text) in files {
        write::create(&folder.join(path), text)?;
    }
    if !console.quiet {
        let paths: Vec<_> = files.iter().map(|(path, _)| path.as_str()).collect();
        console.text(&format!("Created {}. {next_step}\n", paths.join(", ")));
    }
    Ok(())
}

fn def_path(language: &str) -> String {
    format!("defs/{language}.def")
}

fn starter_file(name: &str) -> String {
    bundled::def_file(&format!("starter/{name}")).expect("the starter is built in").text.clone()
}

/// A bundled language's `.def` file, and those that it imports at the paths by which it does.
fn copy_of(name: &str, folder: &Path) -> Result<Vec<(String, String)>> {
    let main = bundled::import(name).expect("the name is one of the possible values");
    let project = Project::new(Inputs::new(folder, Disk), Settings::default(), &[]);
    let language = project.load_path(&main.path)?;
    let copies = language.model.texts.iter().map(|text| {
        let import = text.source.imported_at.as_ref().map(|at| at.text().to_owned());
        (import.unwrap_or_else(|| def_path(name)), text.source.text.clone())
    });
    Ok(copies.collect())
}

//! `defgen init`: a small project that generates and checks at once.

use super::console::Console;
use crate::base::{Diagnostic, Diagnostics, Result, paths};

use crate::Options;
use crate::output::write;
use crate::project::{self, bundled};
use std::path::Path;

/// Each file of the starter, and its original in `defs/`. The settings come last: they make the project.
const FILES: [(&str, &str); 2] =
    [("defs/wgsl.def", "starter/wgsl.def"), (project::FILE_NAME, "starter/settings.toml")];

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, options: &Options, console: &Console) -> Result<()> {
    let folder = options.root.as_deref().unwrap_or(Path::new("."));
    let taken = FILES.iter().filter(|(path, _)| folder.join(path).symlink_metadata().is_ok());
    let refusals = taken.map(|(path, _)| {
        Diagnostic::error(format!("`{path}` exists already, and `init` overwrites nothing"))
    });
    Diagnostics(refusals.collect()).or(())?;
    if crate::workspace::is_root(folder) {
        let error = Diagnostic::error(format!(
            "`{}` is a Dawn checkout, which needs no set-up",
            paths::to_slash(folder)
        ));
        return Err(error.help("run `defgen`").into());
    }
    for (path, original) in FILES {
        write::create(
            &folder.join(path),
            &bundled::def_file(original).expect("the starter is built in").text,
        )?;
    }
    if !console.quiet {
        console.text("Created defgen.toml and defs/wgsl.def. Run `defgen` to generate.\n");
    }
    Ok(())
}

//! Formatting with the real `gn`, many files to a process.

use super::gn_lists;
use crate::base::{Diagnostic, Diagnostics, Result, parallel, paths, program};
use crate::output::plan::Output;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

/// Stands where the header will, since a comment above the first statement affects its layout.
const HEADER: &str = "# defgen: header\n";

/// More processes than this cost more to start than they save.
const PROCESSES: usize = 2;

/// Keeps a command line within Windows' 32,767 characters.
const MOST_FILES: usize = if cfg!(windows) { 100 } else { 1000 };

pub struct Gn<'a> {
    program: PathBuf,
    root: &'a Path,
    /// Whether the era's own gn tidies lists.
    tidies: bool,
}

pub fn applies_to(path: &str) -> bool {
    path.ends_with(".gn")
}

impl<'a> Gn<'a> {
    pub fn find(root: &'a Path, tidies: bool) -> Result<Self> {
        let program = crate::dawn::buildtools::find(root, "gn").map_err(|errors| {
            let hint = "the other files need no gn: try `--only '**/BUILD.cmake'`";
            Diagnostics(errors.0.into_iter().map(|error| error.note(hint)).collect())
        })?;
        Ok(Self { program, root, tidies })
    }

    /// It runs in the checkout, since the `gn` of depot_tools looks for the real one from there.
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("format").current_dir(self.root);
        // Otherwise glibc grows and shrinks gn's heap for each file, which is a third of gn's time.
        command.env("MALLOC_TOP_PAD_", (4 << 20).to_string());
        command
    }

    pub fn format(&self, outputs: &mut [Output]) -> Result<()> {
        let size = outputs.len().div_ceil(PROCESSES).clamp(1, MOST_FILES);
        let results = parallel::map(outputs.chunks_mut(size), |batch| self.format_batch(batch));
        // One mistake in a template spoils most of its files, so the first stands for all.
        results.into_iter().collect()
    }

    fn format_batch(&self, batch: &mut [Output]) -> Result<()> {
        let scratch =
            tempfile::Builder::new().prefix("defgen-gn-").tempdir().map_err(no_scratch)?;
        let folder = paths::absolute(scratch.path())?;
        let files: Vec<_> = (0..batch.len()).map(|at| folder.join(format!("{at}.gn"))).collect();
        let prepare = if self.tidies { gn_lists::tidy } else { gn_lists::disguise };
        for (file, output) in files.iter().zip(&*batch) {
            fs::write(file, [HEADER, &prepare(&output.body)].concat()).map_err(no_scratch)?;
        }
        if let Err(errors) = program::run(self.command().args(&files), b"") {
            return Err(self.blame(batch).unwrap_or(errors));
        }
        for (file, output) in files.iter().zip(batch) {
            let body = fs::read_to_string(file).map_err(no_scratch)?.replacen(HEADER, "", 1);
            output.body = if self.tidies { body } else { gn_lists::unmask(&body) };
        }
        Ok(())
    }

    /// Finds the first file that gn refuses, which its report on a batch does not name.
    fn blame(&self, batch: &[Output]) -> Option<Diagnostics> {
        let format = |text: &str| program::run(self.command().arg("--stdin"), text.as_bytes());
        // If gn refuses even this, no file is to blame.
        format(HEADER).ok()?;
        batch.iter().find_map(|output| {
            let said = format(&output.body).err()?.0.into_iter().flat_map(|error| error.notes);
            let message = format!(
                "gn cannot format `{}` as `{}` writes it",
                output.path, output.header.template
            );
            Some(said.fold(Diagnostic::error(message), Diagnostic::note).into())
        })
    }
}

fn no_scratch(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot use a temporary folder for gn: {error}"))
}

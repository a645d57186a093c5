//! Formatting with the real `gn`, many files to a process.

use crate::base::{Diagnostic, Diagnostics, Result, program};
use crate::output::plan::Output;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

/// Stands where the header will, since a comment above the first statement affects its layout.
const HEADER: &str = "# defgen: header\n";

/// More processes than this cost more to start than they save.
const PROCESSES: usize = 2;

/// Keeps a command line within Windows' 32,767 characters.
const MOST_FILES: usize = 2000;

pub struct Gn(PathBuf);

pub fn applies_to(path: &str) -> bool {
    path.ends_with(".gn")
}

impl Gn {
    pub fn find(root: &Path) -> Result<Self> {
        let found = crate::dawn::buildtools::find(root, "gn").map_err(|errors| {
            let hint = "the other files need no gn: try `--only '**/BUILD.cmake'`";
            Diagnostics(errors.0.into_iter().map(|error| error.note(hint)).collect())
        })?;
        Ok(Self(found))
    }

    pub fn format(&self, outputs: &mut [Output]) -> Result<()> {
        let size = outputs.len().div_ceil(PROCESSES).clamp(1, MOST_FILES);
        let results: Vec<_> =
            outputs.par_chunks_mut(size).map(|batch| self.format_batch(batch)).collect();
        // One mistake in a template spoils most of its files, so the first stands for all.
        results.into_iter().collect()
    }

    fn format_batch(&self, batch: &mut [Output]) -> Result<()> {
        let scratch =
            tempfile::Builder::new().prefix("defgen-gn-").tempdir().map_err(no_scratch)?;
        let names: Vec<String> = (0..batch.len()).map(|number| format!("{number}.gn")).collect();
        for (name, output) in names.iter().zip(&*batch) {
            fs::write(scratch.path().join(name), [HEADER, &output.body].concat())
                .map_err(no_scratch)?;
        }
        let mut command = Command::new(&self.0);
        if let Err(errors) =
            program::run(command.arg("format").args(&names).current_dir(&scratch), b"")
        {
            return Err(self.blame(batch, scratch.path()).unwrap_or(errors));
        }
        for (name, output) in names.iter().zip(batch) {
            let formatted = fs::read_to_string(scratch.path().join(name)).map_err(no_scratch)?;
            output.body = formatted.replacen(HEADER, "", 1);
        }
        Ok(())
    }

    /// Finds the first file that gn refuses, which its report on a batch does not name.
    fn blame(&self, batch: &[Output], scratch: &Path) -> Option<Diagnostics> {
        let format = |text: &str| {
            program::run(
                Command::new(&self.0).args(["format", "--stdin"]).current_dir(scratch),
                text.as_bytes(),
            )
        };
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

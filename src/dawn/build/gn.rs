//! Formatting with the real `gn`, many files to a process.

use super::gn_lists;
use crate::base::{Diagnostic, Diagnostics, Result, parallel, program};
use crate::output::plan::Output;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};
use tempfile::TempDir;

/// Stands where the header will, since a comment above the first statement affects its layout.
const HEADER: &str = "# defgen: header\n";

/// gn rewrites each file, which makes a disk flush it. Linux has this folder in memory.
const IN_MEMORY: &str = "/dev/shm";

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
        // It would start a thread for each core, and formats on one.
        command.args(["format", "--threads=1"]).current_dir(self.root);
        // Otherwise glibc grows, tidies and shrinks gn's heap for each file, which is half of gn's time.
        command
            .env("GLIBC_TUNABLES", "glibc.malloc.top_pad=4194304:glibc.malloc.tcache_count=2000");
        command
    }

    pub fn format(&self, outputs: &mut [Output]) -> Result<()> {
        let size = outputs.len().div_ceil(PROCESSES).clamp(1, MOST_FILES);
        let results = parallel::map(outputs.chunks_mut(size), |batch| self.format_batch(batch));
        // One mistake in a template spoils most of its files, so the first stands for all.
        results.into_iter().collect()
    }

    fn format_batch(&self, batch: &mut [Output]) -> Result<()> {
        let prepare = if self.tidies { gn_lists::tidy } else { gn_lists::disguise };
        let texts: Vec<_> =
            batch.iter().map(|output| [HEADER, &prepare(&output.body)].concat()).collect();
        let (_scratch, files) = lay_out(&texts, Path::new(IN_MEMORY))
            .or_else(|_| lay_out(&texts, &std::env::temp_dir()))
            .map_err(no_scratch)?;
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

/// Writes each text to a file, in a new folder below `parent`.
fn lay_out(texts: &[String], parent: &Path) -> io::Result<(TempDir, Vec<PathBuf>)> {
    let scratch =
        tempfile::Builder::new().prefix("defgen-gn-").tempdir_in(std::path::absolute(parent)?)?;
    let files: Vec<_> =
        (0..texts.len()).map(|at| scratch.path().join(format!("{at}.gn"))).collect();
    files.iter().zip(texts).try_for_each(|(file, text)| fs::write(file, text))?;
    Ok((scratch, files))
}

fn no_scratch(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot use a temporary folder for gn: {error}"))
}

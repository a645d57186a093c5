//! Standard output and error. A closed pipe only ends the printing; any other failure is an error.

use super::diagnostics;
use crate::base::Diagnostics;
use clap::ValueEnum;
use std::io::{BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
    Markdown,
}

/// How a command that could run ended. One that could not exits with 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Clean = 0,
    /// Stale files, warnings under `--strict`, refused calls or surprises.
    Findings = 1,
}

pub struct Console {
    pub format: Format,
    pub verbose: bool,
    pub quiet: bool,
    /// The project's root, from which diagnostics name files.
    pub root: std::path::PathBuf,
    failure: std::sync::OnceLock<std::io::Error>,
}

impl Console {
    pub fn new(format: Format, verbose: bool, quiet: bool, root: std::path::PathBuf) -> Self {
        Self { format, verbose, quiet, root, failure: Default::default() }
    }

    /// Fails if something could not be written to standard output.
    pub fn check(&self) -> crate::base::Result<()> {
        let error = self.failure.get().map(|error| {
            crate::base::Diagnostic::error(format!("cannot write to standard output: {error}"))
        });
        error.map_or(Ok(()), |error| Err(error.into()))
    }

    fn note(&self, written: std::io::Result<()>) {
        if let Err(error) = written
            && error.kind() != std::io::ErrorKind::BrokenPipe
        {
            _ = self.failure.set(error);
        }
    }

    /// Text for people. Its colours are dropped unless the terminal wants them.
    pub fn text(&self, text: &str) {
        let mut out = anstream::stdout();
        self.note(out.write_all(text.as_bytes()).and_then(|()| out.flush()));
    }

    /// Bytes for programs, unchanged.
    pub fn data(&self, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        let mut out = BufWriter::new(std::io::stdout().lock());
        self.note(
            pieces
                .into_iter()
                .try_for_each(|piece| out.write_all(piece.as_ref()))
                .and_then(|()| out.flush()),
        );
    }

    pub fn json(&self, value: &impl serde::Serialize) {
        self.data([
            serde_json::to_string_pretty(value).expect("reports have only text for keys") + "\n"
        ]);
    }

    pub fn diagnostics(&self, all: &Diagnostics) {
        match self.format {
            Format::Json => self.json(&diagnostics::json(all)),
            Format::Github => {
                let places = diagnostics::RepositoryPaths::new(&self.root);
                self.data(all.0.iter().map(|each| diagnostics::github(each, &places)));
            }
            Format::Text | Format::Markdown => self.on_standard_error(all),
        }
    }

    /// Findings beside a report. With JSON they go to standard error, so that the output stays one object.
    pub fn warnings(&self, all: &Diagnostics) {
        if self.format == Format::Json {
            self.on_standard_error(all)
        } else {
            self.diagnostics(all)
        }
    }

    pub fn on_standard_error(&self, all: &Diagnostics) {
        _ = anstream::stderr().write_all(diagnostics::text(all, self.verbose).as_bytes());
    }

    /// Runs `work`. Once that has taken a second, a terminal shows the activity.
    pub fn with_progress<T>(&self, activity: &str, work: impl FnOnce() -> T) -> T {
        self.with_status(|| activity.to_owned(), work)
    }

    /// As `with_progress`, for a status that changes.
    pub fn with_status<T>(
        &self,
        status: impl Fn() -> String + Send,
        work: impl FnOnce() -> T,
    ) -> T {
        if self.quiet || !std::io::stderr().is_terminal() {
            return work();
        }
        std::thread::scope(|scope| {
            let (working, done) = mpsc::channel::<()>();
            scope.spawn(move || {
                let (start, mut pause, mut width) =
                    (std::time::Instant::now(), Duration::from_secs(1), 0);
                while done.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let line = format!("{} ({} s)", status(), start.elapsed().as_secs());
                    (pause, width) = (Duration::from_millis(200), line.len().max(width));
                    _ = write!(std::io::stderr(), "\r{line:width$}");
                }
                if width > 0 {
                    _ = write!(std::io::stderr(), "\r{:width$}\r", "");
                }
            });
            let _working = working;
            work()
        })
    }
}

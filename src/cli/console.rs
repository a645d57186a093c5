//! Standard output and error. A closed pipe ends the printing, and nothing else.

use super::args::{Common, Format};
use super::diagnostics;
use crate::base::Diagnostics;
use std::io::{BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub struct Console {
    pub format: Format,
    pub verbose: bool,
    pub quiet: bool,
}

impl Console {
    pub fn new(common: &Common) -> Self {
        Self { format: common.format, verbose: common.verbose, quiet: common.quiet }
    }

    /// Text for people. Its colours are dropped unless the terminal wants them.
    pub fn text(&self, text: &str) {
        _ = anstream::stdout().write_all(text.as_bytes());
    }

    /// Bytes for programs, unchanged.
    pub fn data(&self, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        let mut out = BufWriter::new(std::io::stdout().lock());
        _ = pieces
            .into_iter()
            .try_for_each(|piece| out.write_all(piece.as_ref()))
            .and_then(|()| out.flush());
    }

    pub fn json(&self, value: &impl serde::Serialize) {
        self.data([
            serde_json::to_string_pretty(value).expect("reports have only text for keys") + "\n"
        ]);
    }

    pub fn diagnostics(&self, all: &Diagnostics) {
        match self.format {
            Format::Json => self.json(&diagnostics::json(all)),
            Format::Github => self.data(all.0.iter().map(diagnostics::github)),
            Format::Text | Format::Markdown => {
                _ = anstream::stderr().write_all(diagnostics::text(all, self.verbose).as_bytes());
            }
        }
    }

    /// Runs `work`, with a spinner on a terminal once it has taken a second.
    pub fn with_progress<T>(&self, activity: &'static str, work: impl FnOnce() -> T) -> T {
        if self.quiet || !std::io::stderr().is_terminal() {
            return work();
        }
        std::thread::scope(|scope| {
            let (working, done) = mpsc::channel::<()>();
            scope.spawn(move || {
                if done.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                    let style =
                        indicatif::ProgressStyle::with_template("{spinner} {msg} ({elapsed})")
                            .expect("the template is valid");
                    let spinner = indicatif::ProgressBar::new_spinner()
                        .with_style(style)
                        .with_message(activity)
                        .with_elapsed(Duration::from_secs(1));
                    spinner.enable_steady_tick(Duration::from_millis(100));
                    _ = done.recv();
                    spinner.finish_and_clear();
                }
            });
            let _working = working;
            work()
        })
    }
}

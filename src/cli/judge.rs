//! `defgen judge`.

use super::console::{Console, Format, Verdict};
use crate::Options;
use crate::base::{Diagnostic, Result};
use crate::judge::{self, Compiler, Known, Report, Steps, Suite};
use globset::{Glob, GlobSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

mod report;

#[derive(clap::Args)]
pub struct Arguments {
    /// The tests. Those in a reject/ folder must be refused, and all others accepted
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The compiler's command: {} is the test, and {out} a scratch file. Repeat it for further steps
    #[arg(long, value_name = "COMMAND", required_unless_present = "as_stated")]
    with: Vec<String>,
    /// Instead, run the commands that each test states after "Compile with:"
    #[arg(long, conflicts_with = "with")]
    as_stated: bool,
    /// Only the tests whose path below DIR matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    only: Vec<Glob>,
    /// How many compilers run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The time limit of each command
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,

    /// Only these exit statuses are refusals [default: all that are no sign of a crash]
    #[arg(long, value_name = "STATUS", value_delimiter = ',', help_heading = "Verdicts")]
    refusal_status: Vec<i32>,
    /// A refusal must contain this text; may be repeated, and then one is enough
    #[arg(long, value_name = "TEXT", help_heading = "Verdicts")]
    refusal_says: Vec<String>,
    /// Expect the failures that FILE lists
    #[arg(long, value_name = "FILE", help_heading = "Verdicts")]
    known: Option<PathBuf>,
    /// Write this run's failures to FILE, or bring it up to date
    #[arg(long, value_name = "FILE", conflicts_with = "known", help_heading = "Verdicts")]
    write_known: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    let time = number.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above zero".into())
}

pub fn run(arguments: &Arguments, _: &Options, console: &Console) -> Result<Verdict> {
    let compiler = Compiler {
        steps: if arguments.as_stated { Steps::Stated } else { Steps::given(&arguments.with)? },
        time_limit: arguments.timeout,
        refusal_statuses: arguments.refusal_status.clone(),
        reasons: arguments.refusal_says.clone(),
    };
    // A file that is to be written is read too, so that one of another kind is never replaced.
    let to_update = arguments.write_known.as_deref().filter(|path| path.exists());
    let known_file = arguments.known.as_deref().or(to_update);
    let mut known = known_file.map(Known::read).transpose()?.unwrap_or_default();
    let only =
        GlobSet::new(&arguments.only).map_err(|error| Diagnostic::error(error.to_string()))?;
    let suite = Suite::find(&arguments.folder, &only, known_file)?;

    let jobs = arguments.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let done = AtomicUsize::new(0);
    let judged = console.with_status(
        || format!("judged {} of {} tests", done.load(Ordering::Relaxed), suite.tests.len()),
        || judge::run(&suite, &compiler, jobs, &|| _ = done.fetch_add(1, Ordering::Relaxed)),
    )?;
    if let Some(path) = &arguments.write_known {
        known.write(path, &suite, &judged)?;
        known = Known::read(path)?;
    }

    let found = Report::new(&suite, &judged, &known);
    match console.format {
        Format::Text | Format::Markdown => console.text(&report::text(&found, console)),
        Format::Json => console.json(&report::json(&found)),
        Format::Github => console.data([report::github(&found)]),
    }
    Ok(if found.is_clean() { Verdict::Clean } else { Verdict::Findings })
}

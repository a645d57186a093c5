//! Runs a compiler on a folder of tests, and finds where it does not do as they say.
//! It knows no language and reads no project: a test's path alone says what must happen.

mod compiler;
mod known;
mod message;
mod process;
mod suite;

pub use compiler::{Compiler, Steps};
pub use known::Known;
pub use suite::Suite;

use crate::base::Result;
use compiler::Outcome;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use suite::Test;

/// The ways in which a compiler can fail a test, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Failure {
    Crashed,
    TimedOut,
    Accepted,
    Refused,
    /// Refused as it must be, but without the words that the user expects.
    WrongReason,
}

impl Failure {
    const ALL: [Self; 5] =
        [Self::Crashed, Self::TimedOut, Self::Accepted, Self::Refused, Self::WrongReason];

    /// Its word in reports and in a file of known failures.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crashed => "crashed",
            Self::TimedOut => "timed-out",
            Self::Accepted => "accepted",
            Self::Refused => "refused",
            Self::WrongReason => "wrong-reason",
        }
    }
}

/// A test, and what became of it.
pub struct Judged<'a> {
    pub test: &'a Test,
    pub failure: Option<Failure>,
    /// What the compiler printed; kept only with a failure.
    pub output: String,
}

/// Failures of one kind and one builtin, whose messages differ only in places and quoted text.
pub struct Surprise {
    pub failure: Failure,
    pub builtin: String,
    /// The gist of the example's output.
    pub message: String,
    /// The names of the tests, sorted.
    pub tests: Vec<String>,
    /// The shortest of the tests.
    pub example: PathBuf,
    pub output: String,
}

pub struct Report {
    pub tests: usize,
    /// How many tests did as they must.
    pub passed: usize,
    /// How many failed as the file of known failures says.
    pub known: usize,
    pub surprises: Vec<Surprise>,
    /// Known failures that are no longer so.
    pub outdated: Vec<known::Outdated>,
}

/// Runs `compiler` on each test, `jobs` at a time, and calls `progress` after each.
pub fn run<'a>(
    suite: &'a Suite,
    compiler: &Compiler,
    jobs: usize,
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<Judged<'a>>> {
    let next = AtomicUsize::new(0);
    let parts =
        process::with_runners(jobs.min(suite.tests.len()), compiler.time_limit, |runner| {
            let mut judged = Vec::new();
            while let Some(test) = suite.tests.get(next.fetch_add(1, Ordering::Relaxed)) {
                let stop_all = |_: &_| next.store(suite.tests.len(), Ordering::Relaxed);
                let outcome = compiler.compile(&test.path, runner).inspect_err(stop_all)?;
                judged.push(verdict(test, outcome, compiler));
                progress();
            }
            Ok(judged)
        })?;
    let mut judged: Vec<_> = parts.into_iter().flatten().collect();
    judged.sort_by_key(|each| &each.test.name);
    Ok(judged)
}

fn verdict<'a>(test: &'a Test, outcome: Outcome, compiler: &Compiler) -> Judged<'a> {
    let (failure, output) = match outcome {
        Outcome::Accepted => (test.must_be_refused.then_some(Failure::Accepted), String::new()),
        Outcome::Refused(output) if !test.must_be_refused => (Some(Failure::Refused), output),
        Outcome::Refused(output) if compiler.gives_reason(&output) => (None, String::new()),
        Outcome::Refused(output) => (Some(Failure::WrongReason), output),
        Outcome::Crashed(output) => (Some(Failure::Crashed), output),
        Outcome::TimedOut(output) => (Some(Failure::TimedOut), output),
    };
    Judged { test, failure, output }
}

impl Report {
    pub fn new(suite: &Suite, judged: &[Judged], known: &Known) -> Self {
        let (mut passed, mut expected) = (0, 0);
        let mut groups: BTreeMap<_, Vec<&Judged>> = BTreeMap::new();
        for each in judged {
            match each.failure {
                None => passed += 1,
                Some(failure) if known.has(failure, &each.test.name) => expected += 1,
                Some(failure) => {
                    let kind = message::kind(&message::gist(&each.output, &each.test.path));
                    groups.entry((failure, &each.test.builtin, kind)).or_default().push(each);
                }
            }
        }
        let surprises = groups.into_iter().filter_map(|((failure, builtin, _), members)| {
            let size =
                |each: &&&Judged| each.test.path.metadata().map_or(u64::MAX, |file| file.len());
            let example = members.iter().min_by_key(size)?;
            Some(Surprise {
                failure,
                builtin: builtin.clone(),
                message: message::gist(&example.output, &example.test.path),
                tests: members.iter().map(|each| each.test.name.clone()).collect(),
                example: example.test.path.clone(),
                output: example.output.clone(),
            })
        });
        Self {
            tests: judged.len(),
            passed,
            known: expected,
            surprises: surprises.collect(),
            outdated: known.outdated(suite, judged),
        }
    }

    /// How many tests failed without being known to.
    pub fn surprising(&self) -> usize {
        self.tests - self.passed - self.known
    }

    pub fn is_clean(&self) -> bool {
        self.surprises.is_empty() && self.outdated.is_empty()
    }
}

//! Edits that multiply the tests of a builtin, as a forgotten constraint or exclusion does.

use super::{Finding, TEST_GROWTH};
use crate::base::{Diagnostic, HashSet, Span, names};
use crate::output::plan::Output;
use indexmap::IndexMap;

/// Tests multiply if there are this many times as many,
const FACTOR: usize = 3;
/// and at least this many more,
const LEAST_GAIN: usize = 100;
/// or this many for a builtin that had none.
const LEAST_FROM_NONE: usize = 500;

#[derive(Default)]
struct Tally<'a> {
    before: usize,
    after: usize,
    /// The new tests of each overload, by the start of its name.
    gains: IndexMap<usize, (&'a Span, usize)>,
    example: Option<&'a str>,
}

/// `added` are the paths in `after` that are not in `before`.
pub fn check(before: &[Output], after: &[Output], added: &HashSet<&str>) -> Vec<Finding> {
    let mut tallies: IndexMap<_, Tally> = IndexMap::new();
    for subject in before.iter().filter_map(|test| test.subject.as_ref()) {
        tallies.entry(builtin(&subject.declared_at)).or_default().before += 1;
    }
    for (test, subject) in after.iter().filter_map(|test| Some((test, test.subject.as_ref()?))) {
        let at = &subject.declared_at;
        let tally = tallies.entry(builtin(at)).or_default();
        tally.after += 1;
        if added.contains(test.path.as_str()) {
            tally.gains.entry(at.range().start).or_insert((at, 0)).1 += 1;
            tally.example.get_or_insert(&subject.signature);
        }
    }
    tallies.into_values().filter_map(Tally::finding).collect()
}

/// Two languages may each have a builtin of one name.
fn builtin(name: &Span) -> (&str, &str) {
    (&name.source().path, name.text())
}

impl Tally<'_> {
    fn finding(self) -> Option<Finding> {
        let Self { before, after, gains, example } = self;
        let least = match before {
            0 => LEAST_FROM_NONE,
            _ => (before * FACTOR).max(before + LEAST_GAIN),
        };
        let &(at, gain) = gains.values().max_by_key(|(_, gain)| gain).filter(|_| after >= least)?;
        let message = format!("the tests of `{}` grow from {before} to {after}", at.text());
        let help = "if they are not all valid, constrain the template parameters, \
            or leave the builtin out in the rules or in the template of the tests";
        let warning = Diagnostic::warning(TEST_GROWTH, message)
            .at(at)
            .note(format!("this overload alone has {}", names::count(gain, "new test")))
            .note(format!("one new test calls `{}`", example?))
            .help(help);
        Some(Finding::new(warning, at.text(), at))
    }
}

//! Finds the line of a checkout's template that passes over a builtin. A template can decide that in
//! any way, so the strings that could match the name are spoiled, to see whether tests then appear.

use super::Reason;
use crate::base::Span;
use crate::base::paths::is_template;
use crate::def::Intrinsic;
use crate::derive::Language;
use crate::snapshot::{Snapshot, Trial, Variation};
use crate::workspace::Stage;

/// Each costs a run of the templates.
const MOST_SUSPECTS: usize = 16;

/// For a builtin of which `trial` has no test. Empty if the rules leave none to write.
pub fn in_templates(
    snapshot: &Snapshot,
    trial: &Trial,
    language: &Language,
    builtin: &Intrinsic,
) -> Vec<Reason> {
    let asked = trial.files_asked_for().into_iter().filter(|path| is_template(path));
    let sources = asked.filter_map(|path| snapshot.workspace.inputs.source(path).ok());
    let mut suspects = Vec::new();
    for source in sources {
        let quotes = Vec::from_iter(source.text.match_indices(['"', '\'', '`']).map(|(at, _)| at));
        let strings = quotes.windows(2).map(|pair| source.span(pair[0] + 1..pair[1]));
        suspects
            .extend(strings.filter(|it| !it.text().is_empty() && builtin.name.contains(it.text())));
    }
    suspects.sort_by_key(|string| std::cmp::Reverse(string.text().len()));
    suspects.truncate(MOST_SUSPECTS);

    let is_reached = |spoiled: &[Span]| is_reached(snapshot, &builtin.name, spoiled);
    // The fewest of the longest strings that do it, and of those only the ones that are needed.
    let Some(count) = (1..=suspects.len()).find(|&count| is_reached(&suspects[..count])) else {
        let has_some = |&id| language.permutations(id).map_or(true, |all| !all.kept.is_empty());
        let reason = Reason::new("the templates of tests pass over it", None);
        return Vec::from_iter(builtin.overloads.iter().any(has_some).then_some(reason));
    };
    suspects.truncate(count);
    for index in (0..count - 1).rev() {
        let others = [&suspects[..index], &suspects[index + 1..]].concat();
        if is_reached(&others) {
            suspects = others;
        }
    }
    let reason = |at: Span| {
        Reason::new(
            format!("the template passes over names that match \"{}\"", at.text()),
            Some(at),
        )
    };
    suspects.into_iter().map(reason).collect()
}

/// Whether the templates write a test of the builtin, or fail in trying, once `spoiled` match nothing.
fn is_reached(snapshot: &Snapshot, name: &str, spoiled: &[Span]) -> bool {
    let run = |focus: &[&str]| {
        let mut variation = Variation::focused(focus.iter().copied());
        for string in spoiled {
            let path = snapshot.workspace.inputs.root().join(&string.source().path);
            let text = variation.edited.entry(path).or_insert_with(|| string.source().text.clone());
            text.replace_range(string.range(), &"-".repeat(string.text().len()));
        }
        snapshot.trial(variation, &[Stage::Tests], None)
    };
    match run(&[name]) {
        Ok(trial) => {
            let mut subjects = trial.contents.outputs.iter().filter_map(|it| it.subject.as_ref());
            subjects.any(|subject| subject.declared_at.text() == name)
        }
        // The failure is the builtin's only if there is none without it.
        Err(_) => run(&[]).is_ok(),
    }
}

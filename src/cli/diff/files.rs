//! The last lines of an answer: what the change does to the generated files.

use super::rows::Rows;
use crate::base::{Result, names, paths};
use crate::diff::{Action, Diff, FileChanges};

pub fn sum_up(rows: &mut Rows, diff: &Diff, causes: usize, [old, new]: [&str; 2]) {
    let changes = if causes == 0 { "No change".into() } else { names::count(causes, "change") };
    rows.summary(format!("{changes} in the meaning of the definitions between {old} and {new}."));
    if let Some([old, new]) = &diff.eras {
        rows.summary(format!("Dawn's generator moves from the era {old} to {new}."));
    }
    let parts =
        [("test", &diff.tests), ("source", &diff.sources), ("BUILD file", &diff.build_files)];
    let is_same = |part: &Result<FileChanges>| part.as_ref().is_ok_and(FileChanges::is_empty);
    if parts.iter().all(|(_, part)| is_same(part)) {
        return rows.summary("No generated file is added, rewritten or orphaned.".into());
    }
    if is_same(&diff.tests) {
        rows.summary("No test is added, rewritten or orphaned.".into());
    }
    for (noun, part) in parts.into_iter().filter(|(_, part)| !is_same(part)) {
        match part {
            Ok(changes) => files(rows, noun, changes),
            Err(errors) => {
                rows.summary(format!("The {noun}s cannot be compared:"));
                for error in errors.0.iter().take(rows.at_most(1)) {
                    rows.detail(format!("{error}; {}", error.notes.join("; ")));
                }
            }
        }
    }
}

fn files(rows: &mut Rows, noun: &str, changes: &FileChanges) {
    let FileChanges { added, rewritten, orphaned, kept, sample, recipes } = changes;
    let fates = [(added, "added"), (rewritten, "rewritten"), (orphaned, "orphaned")];
    let shown = fates.into_iter().filter(|(paths, _)| noun == "test" || !paths.is_empty());
    let shown = shown.chain((!kept.is_empty()).then_some((kept, "kept but no longer generated")));
    let counts = shown.enumerate().map(|(index, (paths, fate))| match index {
        0 => format!("{} {fate}", names::count(paths.len(), noun)),
        _ => format!("{} {fate}", paths.len()),
    });
    let mut line = Vec::from_iter(counts).join(", ");
    if !rows.verbose {
        let all = Vec::from_iter([added, rewritten, orphaned, kept].into_iter().flatten());
        line += &match noun {
            "test" => format!(
                ", in {}",
                rows.list(all.iter().map(|it| paths::file_name(paths::parent(it))))
            ),
            "source" => in_shared_folder(rows, &all),
            _ => String::new(),
        };
    }
    rows.summary(line + ".");
    if !recipes.is_empty() {
        let names = recipes.iter().map(|it| if rows.verbose { it } else { paths::file_name(it) });
        let sample = sample.as_ref().map(|[old, new]| rows.marked(old, new));
        let sample = sample.map(|line| format!("; for example: {line}")).unwrap_or_default();
        rows.detail(format!("with edits to {}{sample}", rows.list(names)));
    }
    if rows.verbose {
        let lists =
            [(Action::Added, added), (Action::Changed, rewritten), (Action::Removed, orphaned)];
        for (action, paths) in lists {
            paths.iter().for_each(|path| rows.change(action, path.clone()));
        }
        kept.iter().for_each(|path| rows.summary(format!("= {path}")));
    }
}

fn in_shared_folder(rows: &Rows, all: &[&String]) -> String {
    let is_shared = |folder: &&str| all.iter().all(|path| paths::below(folder, path).is_some());
    match paths::ancestors(all[0]).find(is_shared) {
        Some(folder) => {
            let rest = all.iter().filter_map(|path| paths::below(folder, path));
            format!(", in {folder}: {}", rows.list(rest))
        }
        None => format!(": {}", rows.list(all)),
    }
}

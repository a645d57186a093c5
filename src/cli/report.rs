//! What a run did, or would do, in each report format. Text is cut to about a screenful.

use super::console::Console;
use super::console::Format;
use super::diagnostics::{RepositoryPaths, annotation, printable};
use super::job::{Job, Mode};
use crate::Changes;
use crate::base::{names, paths, source};
use crate::output::renames;
use crate::output::{Comparison, Orphan, Update, Was, patch};
use clap::builder::styling::{AnsiColor, Style};
use serde_json::{Value, json};
use std::fmt::Write;

/// Longer lists are summed up by folder, unless `-v` asks for every file.
const MOST_FILES: usize = 20;
const MOST_FOLDERS: usize = 5;
const MOST_RENAMES: usize = 2;
const MOST_DIFFS: usize = 3;
const DIFF_LINES: usize = 14;
const DIFF_COLUMNS: usize = 200;

pub fn show(job: &Job, changes: &Changes, console: &Console) {
    let report = Report { job, comparison: &changes.comparison, verbose: console.verbose };
    match console.format {
        Format::Json => console.json(&report.json()),
        Format::Github => console.data(report.github()),
        Format::Text | Format::Markdown => {
            let era = changes.workspace.checkout.as_ref().filter(|_| console.verbose);
            let mut text = era
                .map(|checkout| format!("Dawn checkout of the era {}\n", checkout.era))
                .unwrap_or_default();
            text += &report.findings(console.quiet);
            if !console.quiet {
                text += &(report.remarks() + &report.count());
            }
            console.text(&text);
        }
    }
}

struct Report<'a> {
    job: &'a Job,
    comparison: &'a Comparison,
    verbose: bool,
}

impl Report<'_> {
    fn updates(&self, was: Was) -> impl Iterator<Item = &Update> {
        self.comparison.updates.iter().filter(move |update| update.was == was)
    }

    fn paths(&self, was: Was) -> Vec<&str> {
        self.updates(was).map(|update| update.path.as_str()).collect()
    }

    fn orphans(&self) -> Vec<&str> {
        self.comparison.orphans.iter().map(|orphan| orphan.path.as_str()).collect()
    }

    /// The leftovers that the run deleted, and those of `all` that it did not.
    fn fates<'a>(&'a self, all: &'a [Orphan]) -> (Vec<&'a Orphan>, Vec<&'a Orphan>) {
        let doomed: crate::base::HashSet<_> =
            self.comparison.doomed(self.job.licence).map(|it| &it.path).collect();
        all.iter().partition(|it| doomed.contains(&it.path))
    }

    fn findings(&self, quiet: bool) -> String {
        let mut text = String::new();
        if self.job.mode == Mode::Write {
            if self.verbose {
                self.list(
                    &mut text,
                    "wrote",
                    &self.comparison.updates.iter().map(|update| &*update.path).collect::<Vec<_>>(),
                );
                let (deleted, kept) = self.fates(&self.comparison.orphans);
                self.list(&mut text, "deleted", &paths_of(&deleted));
                self.list(&mut text, "orphan", &paths_of(&kept));
            }
            return text;
        }
        for update in
            self.updates(Was::Stale).take(if self.verbose { usize::MAX } else { MOST_DIFFS })
        {
            text += &short_diff(update);
        }
        self.list(&mut text, "changed", &self.paths(Was::Stale));
        self.list(&mut text, "hand-written", &self.paths(Was::HandWritten));
        self.list(&mut text, "missing", &self.paths(Was::Missing));
        if self.job.mode == Mode::Check || !quiet {
            self.list(&mut text, "orphan", &self.orphans());
        }
        text + &self.renaming() + &self.advice().map(|advice| advice + "\n").unwrap_or_default()
    }

    fn list(&self, text: &mut String, label: &str, files: &[&str]) {
        let bold = Style::new().bold();
        if files.len() <= MOST_FILES || self.verbose {
            return files
                .iter()
                .for_each(|path| _ = writeln!(text, "{bold}{label}:{bold:#} {}", printable(path)));
        }
        let mut folders: Vec<_> =
            files.chunk_by(|a, b| paths::parent(a) == paths::parent(b)).collect();
        folders.sort_by_key(|files| std::cmp::Reverse(files.len()));
        _ = writeln!(text, "{bold}{label}:{bold:#} {} files (`-v` lists them)", files.len());
        for files in folders.iter().take(MOST_FOLDERS) {
            _ = writeln!(text, "{:>8} in {}/", files.len(), printable(paths::parent(files[0])));
        }
        let others: usize = folders.iter().skip(MOST_FOLDERS).map(|files| files.len()).sum();
        if others > 0 {
            _ = writeln!(text, "{others:>8} elsewhere");
        }
    }

    /// Says why tests go missing beside new orphans, since the lists alone do not.
    fn renaming(&self) -> String {
        let mut text = String::new();
        let renames = renames::find(self.comparison);
        for rename in renames.iter().take(MOST_RENAMES) {
            _ = writeln!(
                text,
                "{} renamed, because {}. For example:\n  was: {}\n  now: {}",
                names::count(rename.tests, "test"),
                rename.cause,
                rename.was,
                rename.now
            );
        }
        let others: usize = renames.iter().skip(MOST_RENAMES).map(|rename| rename.tests).sum();
        if others > 0 {
            _ = writeln!(text, "{others} more renamed for other names.");
        }
        let has_new_tests = self.updates(Was::Missing).any(|update| update.subject.is_some());
        if has_new_tests && !self.comparison.orphans.is_empty() {
            text += "A test is named by the hash of its signature; `defgen diff` shows the signatures that changed.\n";
        }
        let companions: usize = renames.iter().map(|rename| rename.companions).sum();
        if companions > 0 {
            let files = names::count(companions, "expectation file");
            _ = writeln!(
                text,
                "The old names have {files}, which must be made again for the new ones."
            );
        }
        printable(&text)
    }

    /// The command that mends what a check found: the user's own, without what only concerns checking.
    fn remedy(&self) -> Option<String> {
        let prunes = self.job.mode == Mode::Check && !self.comparison.orphans.is_empty();
        if self.job.mode == Mode::Write || (self.comparison.updates.is_empty() && !prunes) {
            return None;
        }
        let (mut words, mut typed) = (
            vec!["defgen".to_owned()],
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()),
        );
        while let Some(word) = typed.next() {
            match word.as_str() {
                "--format" => drop(typed.next()),
                "--check" | "--check-stale" | "-check-stale" | "-v" | "-q" | "--verbose"
                | "--quiet" => {}
                _ if word.starts_with("--format=") => {}
                _ => words.push(shlex::try_quote(&word).map_or(word.clone(), Into::into)),
            }
        }
        words.extend(prunes.then(|| "--prune".to_owned()));
        Some(words.join(" "))
    }

    fn advice(&self) -> Option<String> {
        let is_blocked = self.updates(Was::HandWritten).next().is_some();
        let first = if is_blocked { "move the hand-written files away and " } else { "" };
        Some(format!("To mend this, {first}run: {}", printable(&self.remedy()?)))
    }

    fn remarks(&self) -> String {
        let mut text = String::new();
        let (deleted, unsure) = self.fates(&self.comparison.unsure);
        self.list(&mut text, "deleted", &paths_of(&deleted));
        self.list(&mut text, "leftover", &paths_of(&unsure));
        if !unsure.is_empty() {
            text += "A leftover was written by `write_file`, or is someone's copy; `--prune --force` deletes it.\n";
        }
        if self.verbose {
            self.list(
                &mut text,
                "kept, since it is still declared",
                &Vec::from_iter(self.comparison.spared.iter().map(String::as_str)),
            );
        }
        for remark in
            self.comparison.remarks.iter().filter(|remark| self.verbose || !remark.is_minor)
        {
            _ = writeln!(
                text,
                "{}{}",
                remark.summary,
                if self.verbose { ":" } else { " (`-v` says why)" }
            );
            remark
                .details
                .iter()
                .filter(|_| self.verbose)
                .for_each(|detail| _ = writeln!(text, "  {}", printable(detail)));
        }
        text
    }

    fn count(&self) -> String {
        let Comparison { updates, current, orphans, .. } = self.comparison;
        let (missing, mut parts) = (self.updates(Was::Missing).count(), Vec::new());
        if self.job.mode == Mode::Write {
            parts.push(format!("{} written", names::count(updates.len(), "file")));
        } else if !updates.is_empty() {
            parts.push(format!("{} changed, {missing} missing", updates.len() - missing));
        }
        parts.push(format!("{} up to date", current.len()));
        let (deleted, kept) = self.fates(orphans);
        let advice = if self.job.watch && self.job.licence.prune {
            "(`--watch` deletes no expectation file)"
        } else {
            "(`--prune` deletes orphans)"
        };
        for (orphans, fate) in
            [(deleted, "deleted"), (kept, advice)].iter().filter(|(all, _)| !all.is_empty())
        {
            let companions: usize = orphans.iter().map(|orphan| orphan.companions.len()).sum();
            let with = if companions > 0 {
                format!(" with {}", names::count(companions, "expectation file"))
            } else {
                String::new()
            };
            parts.push(format!("{}{with} {fate}", names::count(orphans.len(), "orphan")));
        }
        parts.join(", ") + "\n"
    }

    fn json(&self) -> Value {
        let described = |all: &[Orphan]| {
            all.iter().map(|each| json!({ "path": each.path, "template": each.template, "companions": each.companions })).collect::<Value>()
        };
        let remarks = self.comparison.remarks.iter();
        json!({
            "version": 1,
            "written": self.job.mode == Mode::Write,
            "pruned": self.job.licence.prune,
            "up_to_date": self.comparison.current.len(),
            "changed": self.paths(Was::Stale),
            "hand_written": self.paths(Was::HandWritten),
            "missing": self.paths(Was::Missing),
            "orphans": described(&self.comparison.orphans),
            "leftovers": described(&self.comparison.unsure),
            "kept": self.comparison.spared,
            "remarks": remarks.map(|each| json!({ "summary": each.summary, "details": each.details })).collect::<Value>(),
            "remedy": self.remedy(),
        })
    }

    fn github(&self) -> Vec<String> {
        let advice = self.advice().map(|advice| format!(" {advice}")).unwrap_or_default();
        let mut lines = Vec::new();
        let places = RepositoryPaths::new(&self.comparison.root);
        let mut annotate = |level, files: Vec<&str>, problem: &str| {
            let paths = files.iter().map(|path| places.of(path));
            lines.extend(paths.map(|path| {
                annotation(level, &[("file", path.clone())], &format!("{path} {problem}.{advice}"))
            }));
        };
        annotate(
            "notice",
            paths_of(&self.fates(&self.comparison.unsure).1),
            "is a leftover, or a copy of a generated file",
        );
        if self.job.mode != Mode::Write {
            annotate("error", self.paths(Was::Stale), "is out of date");
            annotate(
                "error",
                self.paths(Was::HandWritten),
                "has no generated-file banner, and is in the way of a generated one",
            );
            annotate("error", self.paths(Was::Missing), "is missing");
        }
        if !self.job.licence.prune {
            annotate(
                if self.job.mode == Mode::Check { "error" } else { "notice" },
                self.orphans(),
                "is no longer generated",
            );
        }
        lines.push(self.count());
        lines
    }
}

fn paths_of<'a>(orphans: &[&'a Orphan]) -> Vec<&'a str> {
    orphans.iter().map(|orphan| orphan.path.as_str()).collect()
}

fn short_diff(update: &Update) -> String {
    let old = String::from_utf8_lossy(&update.old);
    let hunks = patch::hunks(
        source::with_newlines(&old).as_bytes(),
        source::with_newlines(&update.new.text()).as_bytes(),
    );
    let hunks = String::from_utf8_lossy(&hunks);
    let bold = Style::new().bold();
    let mut text = format!("{bold}--- {}{bold:#}\n", printable(&update.path));
    for line in hunks.lines().take(DIFF_LINES) {
        let style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            Some('@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        _ = writeln!(
            text,
            "{style}{}{style:#}",
            printable(&line[..line.floor_char_boundary(DIFF_COLUMNS)])
        );
    }
    match hunks.lines().count().saturating_sub(DIFF_LINES) {
        0 => text,
        cut => text + &format!("… {} (`--diff` prints all)\n", names::count(cut, "more line")),
    }
}

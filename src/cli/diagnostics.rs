//! One diagnostic in each report format. All three carry the same places.

use crate::base::diagnostic::Severity;
use crate::base::{Diagnostic, Diagnostics, Span, names, paths};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Without `-v`, text stops after this many errors.
const MOST_ERRORS: usize = 50;
/// Marks that are further apart get an excerpt each.
const NEAR_LINES: usize = 40;

pub fn text(all: &Diagnostics, verbose: bool) -> String {
    let errors = all.0.iter().filter(|each| each.severity == Severity::Error).count();
    let most = if verbose || errors <= MOST_ERRORS { usize::MAX } else { MOST_ERRORS };
    let mut text: String = all
        .0
        .iter()
        .take(most)
        .map(|each| Renderer::styled().render(&[group(each)]) + "\n\n")
        .collect();
    if errors > 1 {
        let hidden = if most < errors {
            format!("; `-v` shows more than the first {most}")
        } else {
            String::new()
        };
        text += &format!("{}{hidden}\n", names::count(errors, "error"));
    }
    text
}

fn group(diagnostic: &Diagnostic) -> Group<'_> {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(&diagnostic.message);
    let mut group =
        Group::with_title(if let Some(rule) = diagnostic.rule { title.id(rule) } else { title });

    let primary = diagnostic.place.iter().map(|place| (place, AnnotationKind::Primary, None));
    let related = diagnostic
        .related
        .iter()
        .map(|(place, label)| (place, AnnotationKind::Context, Some(label.as_str())));
    let mut marks: Vec<_> = primary.chain(related).collect();
    while let Some(&(first, ..)) = marks.first() {
        let is_near = |place: &Span| {
            Arc::ptr_eq(place.source(), first.source())
                && place.line_column().0.abs_diff(first.line_column().0) <= NEAR_LINES
        };
        let (here, elsewhere): (Vec<_>, _) =
            marks.into_iter().partition(|(place, ..)| is_near(place));
        marks = elsewhere;
        // Only the lines concerned, so that many findings in a big file stay cheap.
        let source = first.source();
        let start = here.iter().map(|(place, ..)| place.range().start).min().unwrap_or(0);
        let end = here.iter().map(|(place, ..)| place.range().end).max().unwrap_or(0);
        let start = source.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let end = source.text[end..].find('\n').map_or(source.text.len(), |at| end + at + 1);
        let annotations = here.into_iter().map(|(place, kind, label)| {
            kind.span(place.range().start - start..place.range().end - start).label(label)
        });
        let snippet = Snippet::source(&source.text[start..end])
            .line_start(source.line_column(start).0)
            .path(&source.path);
        group = group.element(snippet.annotations(annotations));
    }
    let notes = notes(diagnostic).map(|note| Level::NOTE.message(printable(&note)));
    group
        .elements(notes)
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(printable(help))))
}

/// Users' text must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

fn notes(diagnostic: &Diagnostic) -> impl Iterator<Item = String> {
    let imports =
        diagnostic.place.iter().flat_map(Span::import_chain).map(|at| format!("imported at {at}"));
    imports.chain(diagnostic.notes.iter().cloned())
}

pub fn json(all: &Diagnostics) -> Value {
    let diagnostics = all.0.iter().map(|each| {
        let related =
            each.related.iter().map(|(at, label)| json!({ "place": place(at), "label": label }));
        json!({
            "severity": each.severity.name(),
            "rule": each.rule,
            "message": each.message,
            "place": each.place.as_ref().map(place),
            "related": related.collect::<Value>(),
            "notes": notes(each).collect::<Value>(),
            "help": each.help,
        })
    });
    json!({ "version": 1, "diagnostics": diagnostics.collect::<Value>() })
}

pub fn place(span: &Span) -> Value {
    let ((line, column), (end_line, end_column)) =
        (span.line_column(), span.source().line_column(span.range().end));
    json!({ "file": span.source().path, "line": line, "column": column, "end_line": end_line, "end_column": end_column })
}

/// GitHub finds a file only by its path from the top of the repository.
pub struct RepositoryPaths {
    folder: PathBuf,
    top: PathBuf,
}

impl RepositoryPaths {
    /// For paths that start at `folder`.
    pub fn new(folder: &Path) -> Self {
        let (folder, here) =
            (paths::real(folder), paths::real(&std::env::current_dir().unwrap_or_default()));
        // The folder may be a submodule of the repository in which the job runs.
        let around = paths::repository(&here).filter(|top| folder.starts_with(top));
        let top = around.or(paths::repository(&folder)).unwrap_or(&here).to_owned();
        Self { folder, top }
    }

    pub fn of(&self, path: &str) -> String {
        paths::join(&paths::display(&self.top, &self.folder), path)
            .unwrap_or_else(|| paths::display(&self.top, &self.folder.join(path)))
    }

    /// `text` with the files that it quotes or cites named from the top.
    fn within(&self, text: &str) -> String {
        let renamed = |word: &str| self.folder.join(word).is_file().then(|| self.of(word));
        let pieces = text.split('`').enumerate().map(|(index, piece)| match index % 2 {
            1 => renamed(piece).unwrap_or(piece.to_owned()),
            _ => {
                let cited = |word: &str| {
                    word.split_once(':')
                        .and_then(|(file, line)| Some(format!("{}:{line}", renamed(file)?)))
                };
                piece
                    .split(' ')
                    .map(|word| cited(word).unwrap_or(word.to_owned()))
                    .collect::<Vec<_>>()
                    .join(" ")
            }
        });
        pieces.collect::<Vec<_>>().join("`")
    }
}

pub fn github(diagnostic: &Diagnostic, places: &RepositoryPaths) -> String {
    let mut properties = Vec::new();
    if let Some(place) = &diagnostic.place {
        let (line, column) = place.line_column();
        properties.extend([
            ("file", places.of(&place.source().path)),
            ("line", line.to_string()),
            ("col", column.to_string()),
        ]);
    }
    properties.extend(diagnostic.rule.map(|rule| ("title", rule.to_owned())));
    let related = diagnostic.related.iter().map(|(at, label)| format!("{at}: {label}"));
    // The log of a job shows only the message.
    let cited = diagnostic.place.iter().map(|at| format!("at {at}"));
    let lines = [diagnostic.message.clone()]
        .into_iter()
        .chain(cited)
        .chain(related)
        .chain(notes(diagnostic))
        .chain(diagnostic.help.clone());
    annotation(
        diagnostic.severity.name(),
        &properties,
        &lines.map(|line| places.within(&line)).collect::<Vec<_>>().join("\n"),
    )
}

/// One workflow command of GitHub Actions.
pub fn annotation(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let properties = properties.iter().map(|(key, value)| {
        format!("{key}={}", escape(value).replace(':', "%3A").replace(',', "%2C"))
    });
    let properties = properties.collect::<Vec<_>>().join(",");
    format!(
        "::{level}{}{properties}::{}\n",
        if properties.is_empty() { "" } else { " " },
        escape(message)
    )
}

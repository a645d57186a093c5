//! What the judge found, in each report format.

use crate::base::{names, paths};
use crate::cli::console::Console;
use crate::cli::diagnostics::{annotation, place, printable};
use crate::judge::{Failure, Report, Surprise};
use serde_json::{Value, json};

/// Of an example, and of the compiler's output.
const MOST_LINES: usize = 24;
const MOST_COLUMNS: usize = 240;

/// `sign: 3 tests wrongly accepted`.
fn title(surprise: &Surprise) -> String {
    let what = match surprise.failure {
        Failure::Crashed => "crashed the compiler",
        Failure::TimedOut => "timed out",
        Failure::Accepted => "wrongly accepted",
        Failure::Refused => "wrongly refused",
        Failure::WrongReason => "refused for another reason",
    };
    format!("{}: {} {what}", surprise.builtin, names::count(surprise.tests.len(), "test"))
}

fn summary(report: &Report) -> String {
    let mut line = format!("{}: {} as expected", names::count(report.tests, "test"), report.passed);
    if report.known > 0 {
        line += &format!(", {}", names::count(report.known, "known failure"));
    }
    line += &format!(", {}", names::count(report.surprising(), "surprise"));
    if !report.surprises.is_empty() {
        line += &format!(" in {}", names::count(report.surprises.len(), "group"));
    }
    if !report.outdated.is_empty() {
        line += &format!("; {} out of date", names::count(report.outdated.len(), "known failure"));
    }
    line + "\n"
}

/// The start of `text`, without blank lines, each line after `margin`.
fn excerpt(text: &str, margin: &str) -> String {
    let text = anstream::adapter::strip_str(text).to_string();
    let mut lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let shown =
        lines.by_ref().take(MOST_LINES).map(|line| line.chars().take(MOST_COLUMNS).collect());
    let mut shown: Vec<String> = shown.collect();
    shown.extend(lines.next().map(|_| "...".into()));
    shown.iter().map(|line| format!("{margin}{}\n", printable(line))).collect()
}

/// The example, less the licence and banner of a generated file.
fn example(surprise: &Surprise) -> String {
    let bytes = std::fs::read(&surprise.example).unwrap_or_default();
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let after_banner = text.split_once("Do not modify this file directly");
    let body = after_banner.and_then(|(_, rest)| rest.split_once('\n'));
    body.map_or(&*text, |(_, body)| body).into()
}

pub fn text(report: &Report, console: &Console) -> String {
    let mut text = String::new();
    for surprise in &report.surprises {
        text += &format!("\x1b[1m{}\x1b[0m\n", printable(&title(surprise)));
        text += &format!("  {}\n", printable(&paths::to_slash(&surprise.example)));
        text += &excerpt(&example(surprise), "  | ");
        text += &excerpt(&surprise.output, "  > ");
        if console.verbose {
            text.extend(surprise.tests.iter().map(|name| format!("  - {}\n", printable(name))));
        }
        text.push('\n');
    }
    for each in &report.outdated {
        text += &printable(&format!("{}: `{}` {}\n", each.line, each.name, each.now));
    }
    if !report.outdated.is_empty() {
        text += "`--write-known` in place of `--known` brings the file up to date\n";
    }
    if !console.quiet || !report.is_clean() {
        text += &summary(report);
    }
    text
}

pub fn json(report: &Report) -> Value {
    let surprises = report.surprises.iter().map(|each| {
        json!({
            "failure": each.failure.name(),
            "builtin": each.builtin,
            "message": each.message,
            "example": paths::to_slash(&each.example),
            "output": each.output,
            "tests": each.tests,
        })
    });
    let outdated = report.outdated.iter();
    let outdated = outdated
        .map(|each| json!({ "test": each.name, "now": each.now, "place": place(&each.line) }));
    json!({
        "version": 1,
        "tests": report.tests,
        "passed": report.passed,
        "known": report.known,
        "surprising": report.surprising(),
        "surprises": surprises.collect::<Value>(),
        "outdated": outdated.collect::<Value>(),
    })
}

pub fn github(report: &Report) -> String {
    let surprises = report.surprises.iter().map(|each| {
        let properties = [("file", paths::to_slash(&each.example)), ("title", title(each))];
        let message = excerpt(&example(each), "") + &excerpt(&each.output, "> ");
        annotation("error", &properties, message.trim_end())
    });
    let outdated = report.outdated.iter().map(|each| {
        let properties = [
            ("file", each.line.source().path.clone()),
            ("line", each.line.line_column().0.to_string()),
        ];
        annotation("error", &properties, &format!("`{}` {}", each.name, each.now))
    });
    surprises.chain(outdated).chain([summary(report)]).collect()
}

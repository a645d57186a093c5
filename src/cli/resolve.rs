//! `defgen resolve`.

use super::console::{Console, Format, Verdict};
use super::diagnostics::printable;
use crate::Options;
use crate::base::{Diagnostic, Diagnostics, Result, Source, limits, names};
use crate::calls::Resolver;
use crate::calls::report::{Chosen, Outcome, Report};
use crate::calls::runtime::parse::ParseError;
use crate::calls::runtime::print::Notation::Definition;
use crate::calls::runtime::refusal::SHOWN;
use serde_json::json;
use std::fmt::Write;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  defgen resolve wgsl 'clamp(vec3<f32>, vec3<fa>, vec3<fa>)' 'bitcast<u32>(f32)'
  defgen resolve wgsl 'op *(mat<2, 3, f32>, const vec2<f32>)'")]
pub struct Arguments {
    /// A .def file, a language of the project, or a bundled language
    #[arg(value_name = "LANGUAGE")]
    file: PathBuf,
    /// Calls, written with the types of the .def file; `-` reads one from each line of standard input
    #[arg(value_name = "CALL", required = true)]
    calls: Vec<String>,
    /// Whose rules to use [default: the file's stem]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<Verdict> {
    let workspace = options.workspace()?;
    let entry = workspace.entry_named(&arguments.file, arguments.language.as_deref())?;
    let resolver = Resolver::new(workspace.load(&entry)?)?;
    let are_all_accepted = match &arguments.calls[..] {
        [dash] if dash == "-" => answer_lines(&resolver, console)?,
        calls => describe(&resolver, calls, console)?,
    };
    Ok(if are_all_accepted { Verdict::Clean } else { Verdict::Findings })
}

fn unreadable(resolver: &Resolver, call: &str, error: ParseError) -> Diagnostic {
    let at = Source::new("<call>", call).span(error.at);
    let known = resolver.symbols.all.iter().map(|symbol| &*symbol.name);
    let is_unknown = !known.clone().any(|name| name == at.text());
    Diagnostic::error(error.message).at(&at).suggest(at.text(), known.filter(|_| is_unknown))
}

fn describe(resolver: &Resolver, calls: &[String], console: &Console) -> Result<bool> {
    let mut errors = Diagnostics::default();
    let reports = calls.iter().filter_map(|call| {
        errors.absorb(resolver.report(call).map_err(|error| unreadable(resolver, call, error)))
    });
    let reports: Vec<_> = reports.collect();
    errors.or(())?;
    if console.format == Format::Json {
        console.json(&json!({ "version": 1, "calls": reports }));
    } else {
        let texts = reports.iter().map(|report| printable(&text(report, console.verbose)));
        console.text(&Vec::from_iter(texts).join("\n"));
    }
    Ok(reports.iter().all(|report| matches!(report.outcome, Outcome::Resolved(_))))
}

/// Answers as the lines come, so that another program can ask and wait.
fn answer_lines(resolver: &Resolver, console: &Console) -> Result<bool> {
    let mut input = BufReader::with_capacity(1 << 16, std::io::stdin().lock());
    let (mut bytes, mut answers) = (Vec::new(), String::new());
    let (mut are_all_accepted, mut first_unreadable) = (true, None);
    for number in 1.. {
        if !input.buffer().contains(&b'\n') {
            console.data([std::mem::take(&mut answers)]);
        }
        bytes.clear();
        let length = input.by_ref().take(limits::INPUT_BYTES).read_until(b'\n', &mut bytes);
        let length = length
            .map_err(|error| Diagnostic::error(format!("cannot read standard input: {error}")))?;
        if length == 0 {
            break;
        } else if length as u64 == limits::INPUT_BYTES {
            return Err(
                Diagnostic::error(format!("line {number} of standard input is too long")).into()
            );
        }
        if number == 1 && encoding_rs::Encoding::for_bom(&bytes).is_some_and(|(_, size)| size == 2)
        {
            return Err(Diagnostic::error("standard input is UTF-16, and must be UTF-8").into());
        }
        let line = String::from_utf8_lossy(&bytes);
        let answer = answer(resolver, &line);
        are_all_accepted &= matches!(answer, Ok(Ok(_)));
        if let Err(error) = &answer
            && !(error.is_unknown_callee || line.trim().is_empty())
        {
            first_unreadable.get_or_insert(format!("line {number} of standard input: {error}"));
        }
        answers += &match answer {
            _ if console.format == Format::Json => json_line(resolver, &line),
            Ok(Ok(result)) => result,
            Ok(Err(message)) | Err(ParseError { message, .. }) => format!("error: {message}"),
        };
        answers.push('\n');
    }
    first_unreadable.map_or(Ok(are_all_accepted), |message| Err(Diagnostic::error(message).into()))
}

/// The result type of the call, or else one line that says why it is refused.
fn answer(resolver: &Resolver, line: &str) -> Result<Result<String, String>, ParseError> {
    let (table, call) = (&resolver.table, resolver.table.parse_call(line)?);
    Ok(match table.resolve(call.callee, &call.explicit, &call.arguments) {
        Ok(resolved) => {
            Ok(resolved.result().map_or("void".into(), |ty| table.type_text(ty, Definition)))
        }
        Err(refusal) => Err(refusal.summary(Definition)),
    })
}

fn json_line(resolver: &Resolver, line: &str) -> String {
    let report = match resolver.report(line) {
        Ok(report) => json!(report),
        Err(error) => {
            json!({ "call": line.trim(), "outcome": "unreadable", "message": error.message })
        }
    };
    report.to_string()
}

fn text(report: &Report, verbose: bool) -> String {
    let refused = match &report.outcome {
        Outcome::Resolved(chosen) => return chosen_text(&report.call, chosen),
        Outcome::Refused(refused) | Outcome::Ambiguous(refused) => refused,
    };
    let mut text = format!("error: {}\n", refused.message);
    let shown = if verbose { usize::MAX } else { SHOWN };
    for candidate in refused.candidates.iter().take(shown) {
        let overload = &candidate.overload;
        _ = writeln!(
            text,
            "  {}\n    at {}\n    {}",
            overload.signature, overload.place, candidate.reason
        );
    }
    if refused.candidates.len() > shown {
        let more = names::count(refused.candidates.len() - shown, "more overload");
        _ = writeln!(text, "  and {more}; `-v` shows all");
    }
    text
}

fn chosen_text(call: &str, chosen: &Chosen) -> String {
    let bindings = chosen
        .bindings
        .iter()
        .filter_map(|(name, value)| Some(format!("{name} = {}", value.as_ref()?)));
    let converted =
        (1..).zip(&chosen.parameters).filter(|(_, each)| each.rank > 0).map(|(number, each)| {
            format!(
                "argument {number} from {} to {} (rank {})",
                each.argument, each.r#type, each.rank
            )
        });
    let attribute = |(name, value): (&String, &String)| match value.as_str() {
        "" => format!("@{name}"),
        value => format!("@{name}({value})"),
    };
    let constant = chosen.is_const.then(|| "known at compile time".to_owned());
    let rows = [
        ("overload", vec![chosen.overload.signature.clone()]),
        ("at", vec![chosen.overload.place.to_string()]),
        ("bindings", bindings.collect()),
        ("conversions", converted.collect()),
        ("stages", chosen.stages.clone()),
        ("attributes", chosen.attributes.iter().map(attribute).collect()),
        ("value", Vec::from_iter(constant)),
    ];
    let mut text = format!("{call} -> {}\n", chosen.result.as_deref().unwrap_or("void"));
    for (label, values) in rows.iter().filter(|(_, values)| !values.is_empty()) {
        let separator = if *label == "conversions" { "\n               " } else { ", " };
        _ = writeln!(text, "  {label:13}{}", values.join(separator));
    }
    text
}

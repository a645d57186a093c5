//! `defgen explain`.

use super::console::Console;
use super::console::Format;
use super::diagnostics::{place, printable};
use crate::Options;

use crate::base::{Result, Span, names, paths};
use crate::def::Overload;
use crate::derive::Permutation;
use crate::explain::{self, Builtin, Excluder, Explanation, File, Origin, OverloadTests, State};
use crate::snapshot::Snapshot;
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::Path;

/// Without `-v`, an overload shows this many of its hashes.
const MOST_HASHES: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file's path or the end of it, a test's hash, or a builtin's name
    what: String,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<()> {
    let what = &arguments.what;
    let snapshot = Snapshot::new(options.project()?, options.overrides()?);
    let what = match Path::new(what) {
        path if path.is_file() || (path.is_absolute() && path.extension().is_some()) => {
            paths::display(snapshot.workspace.inputs.root(), &paths::input(path)?)
        }
        _ => what.replace('\\', "/"),
    };
    let explanation = console.with_progress("looking", || explain::explain(&snapshot, &what))?;
    let sections: Vec<String> = match (&explanation, console.format) {
        (_, Format::Json) => {
            console.json(&json(&explanation));
            return Ok(());
        }
        (Explanation::Files(files), _) => {
            by_origin(files).iter().map(|it| files_text(it)).collect()
        }
        (Explanation::Builtins(builtins), _) => {
            builtins.iter().map(|builtin| builtin_text(builtin, console.verbose)).collect()
        }
    };
    console.text(&printable(&sections.join("\n")));
    Ok(())
}

/// The variants of one test are explained together.
fn by_origin<'a>(files: &'a [File<'a>]) -> Vec<Vec<&'a File<'a>>> {
    let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
    for file in files {
        let permutation = file.origin.as_ref().map(|origin| std::ptr::from_ref(origin.permutation));
        let key = (permutation, &file.template, file.state == State::Orphan);
        groups.entry(key).or_default().push(file);
    }
    groups.into_values().collect()
}

fn file_and_line(at: &Span) -> String {
    format!("{}:{}", at.source().path, at.line_column().0)
}

fn files_text(files: &[&File]) -> String {
    let mut text = String::new();
    for file in files {
        let state = match file.state {
            State::UpToDate => "up to date",
            State::Stale => "out of date",
            State::Missing => "not written yet",
            State::HandWritten => "a hand-written file is in its place",
            State::Orphan => "an orphan: nothing generates it any more, and `--prune` deletes it",
        };
        _ = writeln!(text, "{} ({state})", file.path);
    }
    let mut row = |label: &str, value: String| {
        if !value.is_empty() {
            _ = writeln!(text, "  {label:<12} {value}");
        }
    };
    if let Some(Origin { language, permutation, excluded_by }) = &files[0].origin {
        let overload = &language.model[permutation.overload];
        let bindings =
            bindings(overload, permutation).map(|(name, value)| format!("{name} = {value}"));
        row("signature", permutation.signature.to_string());
        row("declared at", file_and_line(&overload.decl.name));
        row("as", overload.decl.to_string());
        row("bindings", bindings.collect::<Vec<_>>().join(", "));
        row("stages", permutation.stages.names().join(", "));
        row("excluded by", excluded_by.map(excluder_text).unwrap_or_default());
    }
    row("template", files[0].template.clone());
    text
}

fn bindings<'a>(
    overload: &'a Overload,
    permutation: &'a Permutation,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    overload
        .templates
        .iter()
        .zip(&permutation.bindings)
        .map(|(template, ty)| (&*template.name, &*ty.text))
}

fn excluder_text(Excluder { section, rule }: Excluder) -> String {
    format!("{section}.{}: {} ({})", rule.id, rule.body.why, file_and_line(&rule.at))
}

fn builtin_text(builtin: &Builtin, verbose: bool) -> String {
    let tested = builtin.overloads.iter().flat_map(|overload| &overload.tested);
    // Overloads that overlap share a test.
    let tests: std::collections::BTreeSet<_> = tested.flat_map(|(_, paths)| paths).collect();
    let folders: indexmap::IndexSet<_> = tests.iter().map(|path| paths::parent(path)).collect();
    let mut text = format!(
        "{} in {}: {}, {}\n",
        builtin.name,
        builtin.language.name,
        names::count(builtin.overloads.len(), "overload"),
        if builtin.is_tested { names::count(tests.len(), "test") } else { "not tested".into() },
    );
    folders.iter().for_each(|folder| _ = writeln!(text, "  tests in {folder}/"));
    // The languages without tests would bury the one that has them.
    if !builtin.is_tested && !verbose && builtin.overloads.len() > MOST_HASHES {
        let first = file_and_line(&builtin.overloads[0].overload.decl.name);
        return text + &format!("  from {first} on (`-v` lists them)\n");
    }
    text + &builtin.overloads.iter().map(|each| overload_text(each, verbose)).collect::<String>()
}

fn overload_text(each: &OverloadTests, verbose: bool) -> String {
    let decl = &each.overload.decl;
    let mut text = format!("  {}: {decl}\n", file_and_line(&decl.name));
    let mut row = |title: String, permutations: Vec<&Permutation>| {
        _ = writeln!(text, "      {title}");
        for permutation in permutations.iter().filter(|_| verbose) {
            _ = writeln!(text, "        {} {}", permutation.hash, permutation.signature);
        }
    };
    if !each.tested.is_empty() {
        let tested: Vec<_> = each.tested.iter().map(|(permutation, _)| *permutation).collect();
        let mut title = format!("{} tested:", names::count(tested.len(), "permutation"));
        if !verbose {
            title.extend(tested.iter().take(MOST_HASHES).flat_map(|it| [" ", &*it.hash]));
            title += if tested.len() > MOST_HASHES { " … (`-v` lists all)" } else { "" };
        }
        row(title, tested);
    }
    for (excluder, permutations) in &each.untested {
        let why = excluder.map_or("the templates, or the project's settings".into(), excluder_text);
        let count = names::count(permutations.len(), "permutation");
        row(format!("{count} left out by {why}"), permutations.clone());
    }
    each.too_large.iter().for_each(|why| row(format!("not permuted: {why}"), Vec::new()));
    text
}

fn json(explanation: &Explanation) -> Value {
    let (files, builtins): (&[File], &[Builtin]) = match explanation {
        Explanation::Files(files) => (files, &[]),
        Explanation::Builtins(builtins) => (&[], builtins),
    };
    let files = files.iter().map(|file| {
        let origin = file.origin.as_ref().map(|Origin { language, permutation, excluded_by }| {
            let overload = &language.model[permutation.overload];
            json!({
                "language": language.name,
                "builtin": overload.name(),
                "declaration": overload.decl.to_string(),
                "place": place(&overload.decl.name),
                "permutation": permutation_json(overload, permutation),
                "excluded_by": excluded_by.map(excluder_json),
            })
        });
        json!({ "path": file.path, "state": file.state, "template": file.template, "origin": origin })
    });
    let builtins = builtins.iter().map(|builtin| {
        json!({
            "language": builtin.language.name,
            "name": builtin.name,
            "is_tested": builtin.is_tested,
            "overloads": builtin.overloads.iter().map(overload_json).collect::<Value>(),
        })
    });
    json!({ "version": 1, "files": files.collect::<Value>(), "builtins": builtins.collect::<Value>() })
}

fn overload_json(each: &OverloadTests) -> Value {
    let tested = each.tested.iter().map(|(permutation, paths)| {
        json!({ "permutation": permutation_json(each.overload, permutation), "paths": paths })
    });
    let untested = each.untested.iter().map(|(excluder, permutations)| {
        let permutations = permutations.iter().map(|it| permutation_json(each.overload, it));
        json!({ "excluded_by": excluder.map(excluder_json), "permutations": permutations.collect::<Value>() })
    });
    json!({
        "declaration": each.overload.decl.to_string(),
        "place": place(&each.overload.decl.name),
        "tested": tested.collect::<Value>(),
        "untested": untested.collect::<Value>(),
        "not_permuted": each.too_large,
    })
}

fn permutation_json(overload: &Overload, permutation: &Permutation) -> Value {
    json!({
        "hash": permutation.hash,
        "signature": permutation.signature,
        "bindings": bindings(overload, permutation).collect::<Value>(),
        "stages": permutation.stages.names(),
    })
}

fn excluder_json(Excluder { section, rule }: Excluder) -> Value {
    json!({ "rule": format!("{section}.{}", rule.id), "why": rule.body.why, "place": place(&rule.at) })
}

//! The whole answer, with nothing summed up.

use crate::base::Result;
use crate::cli::diagnostics::{self, place};
use crate::diff::{Change, Diff, LanguageDiff};
use serde_json::{Value, json};

pub fn report(diff: &Diff, [old, new]: [Option<&str>; 2]) -> Value {
    json!({
        "version": 1,
        "old": old,
        "new": new,
        "languages": diff.languages.iter().map(language).collect::<Value>(),
        "tests": part(&diff.tests),
        "sources": part(&diff.sources),
        "build_files": part(&diff.build_files),
        "build": part(&diff.build),
    })
}

fn part(result: &Result<impl serde::Serialize>) -> Value {
    match result {
        Ok(changes) => json!(changes),
        Err(errors) => json!({ "errors": diagnostics::json(errors)["diagnostics"] }),
    }
}

fn language(language: &LanguageDiff) -> Value {
    let regrouped = language.regrouped.iter().map(|each| {
        json!({ "name": each.at.text(), "place": place(&each.at), "overloads": each.overloads })
    });
    json!({
        "name": language.name,
        "def": language.def,
        "action": language.action,
        "changes": language.changes.iter().map(change).collect::<Value>(),
        "regrouped": regrouped.collect::<Value>(),
    })
}

fn change(change: &Change) -> Value {
    json!({
        "action": change.action,
        "kind": change.kind,
        "name": change.name,
        "place": place(&change.at),
        "declarations": change.declarations,
        "was": change.was,
        "details": change.details,
        "instantiations": change.instantiations,
    })
}

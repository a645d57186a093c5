//! The whole answer, with nothing summed up.

use super::bindings;
use crate::cli::diagnostics::place;
use crate::def::Overload;
use crate::derive::Permutation;
use crate::explain::{
    About, Builtin, Cause, Declaration, Excluder, Explanation, File, Origin, OverloadTests, Reason,
};
use serde_json::{Value, json};

pub fn report(explanation: &Explanation) -> Value {
    json!({
        "version": 1,
        "files": explanation.files.iter().map(file).collect::<Value>(),
        "builtins": explanation.builtins.iter().map(builtin).collect::<Value>(),
        "declarations": explanation.declarations.iter().map(declaration).collect::<Value>(),
        "sources": explanation.members,
        "targets": explanation.targets,
        "dependency": explanation.dependency,
    })
}

fn file(file: &File) -> Value {
    let origin = file.origin.as_ref().map(|Origin { language, overload, about }| {
        let (tested, excluded_by, conformance) = match about {
            About::Permutation(it, by) => (Some(permutation(overload, it)), by.map(excluder), None),
            About::Call(case) => {
                let call =
                    json!({ "verdict": case.verdict.folder(), "call": case.text, "why": case.why });
                (None, None, Some(call))
            }
        };
        json!({
            "language": language.name,
            "builtin": overload.name(),
            "declaration": overload.decl.to_string(),
            "place": place(&overload.decl.name),
            "permutation": tested,
            "excluded_by": excluded_by,
            "conformance": conformance,
        })
    });
    json!({ "path": file.path, "state": file.state, "template": file.template, "origin": origin })
}

fn builtin(builtin: &Builtin) -> Value {
    json!({
        "language": builtin.language.name,
        "name": builtin.name,
        "is_tested": builtin.is_tested,
        "skipped": builtin.skipped.iter().map(reason).collect::<Value>(),
        "overloads": builtin.overloads.iter().map(overload).collect::<Value>(),
    })
}

fn overload(each: &OverloadTests) -> Value {
    let tested = each.tested.iter().map(
        |(it, paths)| json!({ "permutation": permutation(each.overload, it), "paths": paths }),
    );
    let untested = each.untested.iter().map(|(cause, all)| {
        let (excluded_by, other) = match cause {
            Cause::Rule(rule) => (Some(excluder(*rule)), None),
            Cause::Other(other) => (None, Some(reason(other))),
        };
        let all: Value = all.iter().map(|it| permutation(each.overload, it)).collect();
        json!({ "excluded_by": excluded_by, "reason": other, "permutations": all })
    });
    let conformance = each.conformance.iter();
    let conformance = conformance
        .map(|it| json!({ "verdict": it.verdict.folder(), "call": it.call, "path": it.path }));
    json!({
        "declaration": each.overload.decl.to_string(),
        "place": place(&each.overload.decl.name),
        "tested": tested.collect::<Value>(),
        "untested": untested.collect::<Value>(),
        "not_permuted": each.too_large,
        "conformance": conformance.collect::<Value>(),
    })
}

fn permutation(overload: &Overload, permutation: &Permutation) -> Value {
    json!({
        "hash": permutation.hash,
        "signature": permutation.signature,
        "bindings": bindings(overload, permutation).collect::<Value>(),
        "stages": permutation.stages.names(),
    })
}

fn excluder(Excluder { section, rule }: Excluder) -> Value {
    json!({ "rule": format!("{section}.{}", rule.id), "why": rule.body.why, "place": place(&rule.at) })
}

fn reason(reason: &Reason) -> Value {
    json!({ "why": reason.why, "place": reason.at.as_ref().map(place) })
}

fn declaration(declaration: &Declaration) -> Value {
    let uses = declaration.uses.iter().map(|each| {
        json!({
            "language": each.language,
            "declaration": each.overload.decl.to_string(),
            "place": place(&each.overload.decl.name),
            "through": each.through,
        })
    });
    let facts =
        declaration.facts.iter().map(|(label, names)| (label.replace(' ', "_"), json!(names)));
    json!({
        "kind": declaration.kind,
        "name": declaration.name,
        "place": place(declaration.at),
        "doc": declaration.doc,
        "languages": declaration.languages,
        "facts": facts.collect::<Value>(),
        "uses": uses.collect::<Value>(),
    })
}

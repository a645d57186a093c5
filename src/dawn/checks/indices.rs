//! Tables that are longer than the C++ type of their index allows.

use super::knowledge::{Counted, KNOWN};
use super::*;
use crate::base::Diagnostic;
use crate::def::Overload;

/// The width is read from the checkout, so that widening the type ends the warning.
pub fn check(tint: &Tint, focus: &[&Language]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for index in &KNOWN.indices {
        let Some(landmark) = tint.find(&index.file, &index.landmark)? else { continue };
        let (text, at) = (&landmark.source().text, landmark.range().start);
        let line = text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next();
        let mut words = tokens::words(line.unwrap_or_default());
        let Some((ty, largest)) = words.find_map(|word| KNOWN.largest.get_key_value(word)) else {
            continue;
        };
        let most = (largest - index.reserved) as usize;
        for language in focus {
            for (count, what, overload) in excesses(language, index.counts, most) {
                let message =
                    format!("{} has {count} {what}, but a `{ty}` allows {most}", language.name);
                let warning = Diagnostic::warning(INDEX_OVERFLOW, message)
                    .at(&overload.decl.name)
                    .help(format!("widen the `{ty}` at {landmark}"));
                findings.push(Finding::new(warning, overload.name(), &overload.decl.span));
            }
        }
    }
    Ok(findings)
}

/// Each count above `most`, with what it counts and the last overload that adds to it.
fn excesses(language: &Language, counted: Counted, most: usize) -> Vec<(usize, String, &Overload)> {
    let model = &language.model;
    let table = || language.table();
    let (count, what) = match counted {
        Counted::OverloadsOfOneName => {
            let crowded = model.intrinsics.iter().filter(|each| each.overloads.len() > most);
            let counts = crowded.filter_map(|each| {
                let what = format!("overloads of `{}`", each.name);
                Some((each.overloads.len(), what, &model[*each.overloads.last()?]))
            });
            return counts.collect();
        }
        // Packing a table is the costly part, and few languages come near a limit.
        _ if unpacked_count(language, counted) <= most => return Vec::new(),
        Counted::Overloads => (table().overloads.len(), "rows of overloads"),
        Counted::Parameters => (table().parameters.len(), "rows of parameters"),
        Counted::Templates => (table().templates.len(), "rows of template parameters"),
        Counted::Matchers => {
            (table().matcher_indices.iter().max().map_or(0, |last| last + 1), "types and matchers")
        }
        Counted::MatcherIndices => (table().matcher_indices.len(), "matcher indices"),
        Counted::ConstFunctions => (table().const_eval_functions.len(), "`@const` functions"),
    };
    let last = model.overloads.last().filter(|_| count > most);
    last.map(|last| (count, what.to_owned(), last)).into_iter().collect()
}

/// A number that the count in the packed table does not exceed.
fn unpacked_count(language: &Language, counted: Counted) -> usize {
    let model = &language.model;
    let sum = |count: fn(&Overload) -> usize| model.overloads.iter().map(count).sum();
    match counted {
        Counted::OverloadsOfOneName | Counted::Overloads => model.overloads.len(),
        Counted::Parameters => sum(|each| each.parameters.len()),
        Counted::Templates => sum(|each| each.templates.len()),
        Counted::Matchers => {
            let matchers = model.type_matchers.len() + model.enum_matchers.len();
            model.max_templates() + model.types.len() + model.literals.len() + matchers
        }
        Counted::MatcherIndices => sum(|each| {
            let constraints = each.templates.iter().filter_map(|it| it.constraint());
            let types = each.parameters.iter().map(|it| &it.ty).chain(&each.returns);
            each.templates.len() + types.chain(constraints).flat_map(|ty| ty.walk()).count()
        }),
        Counted::ConstFunctions => {
            let functions = model.overloads.iter().filter_map(|each| each.const_eval.as_ref());
            functions.collect::<crate::base::HashSet<_>>().len()
        }
    }
}

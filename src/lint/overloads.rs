//! Overloads that cannot do what they say.

use super::{Finding, HIDDEN_OVERLOAD, WRONG_RESULT, in_overload};
use crate::base::{Diagnostic, HashMap};
use crate::def::shape::Shaped;
use crate::def::{Group, Overload, Target, Ty};
use crate::derive::Language;

/// Comparing all pairs is quadratic, and Tint's tables hold no more overloads of a name than this.
pub const MOST_COMPARED: usize = 255;

pub fn check(language: &Language) -> Vec<Finding> {
    let (model, mut shaper) = (&language.model, language.shaper());
    let mut findings = Vec::new();
    for intrinsic in &model.intrinsics {
        if intrinsic.overloads.len() > 1 {
            findings.extend(hidden_among(&shaper.all(intrinsic)));
        }
        // One that is named after no type, as a shorthand is, may return anything.
        if intrinsic.group == Group::ConstructorsAndConverters
            && language.aliases().declared(&intrinsic.name).is_some()
        {
            let overloads = intrinsic.overloads.iter();
            findings.extend(overloads.filter_map(|&id| wrong_result(language, &model[id])));
        }
    }
    findings
}

fn hidden_among(overloads: &[Shaped]) -> Vec<Finding> {
    let mut first_of_shape = HashMap::default();
    let findings = overloads.iter().enumerate().filter_map(|(index, later)| {
        // Past the limit, a repeated shape is still found.
        let same = *first_of_shape.entry(&later.shape).or_insert(index);
        let mut earlier =
            overloads[..index.min(MOST_COMPARED)].iter().chain(overloads[..index].get(same));
        Some(hidden(earlier.find(|earlier| hides(earlier, later))?.overload, later.overload))
    });
    findings.collect()
}

fn hides(earlier: &Shaped, later: &Shaped) -> bool {
    let mut parameters = earlier.overload.parameters.iter().zip(&later.overload.parameters);
    earlier.shape.covers(&later.shape) && parameters.all(|(a, b)| !a.is_const || b.is_const)
}

fn hidden(earlier: &Overload, later: &Overload) -> Finding {
    let message =
        format!("an earlier overload of `{}` accepts every call that this one does", later.name());
    let warning = Diagnostic::warning(HIDDEN_OVERLOAD, message)
        .at(&later.decl.name)
        .also(&earlier.decl.name, "the earlier overload")
        .help("remove this one, or narrow the other");
    in_overload(warning, later)
}

fn wrong_result(language: &Language, overload: &Overload) -> Option<Finding> {
    let (model, name) = (&language.model, overload.name());
    let returned = overload.returns.as_ref().map(|ty| match ty.target {
        Target::Template(index) => overload.templates[index as usize].constraint().unwrap_or(ty),
        _ => ty,
    });
    let is_named_type = returned.is_some_and(|ty| match ty.target {
        Target::TypeMatcher(id) => model[id].types.iter().all(|&id| *model[id].name == *name),
        _ => match (language.aliases().by_name.get(name), language.expand_aliases(ty)) {
            (Some(alias), expanded) => fits(&expanded, &alias.ty),
            (None, expanded) => *expanded.name == *name,
        },
    });
    if is_named_type {
        return None;
    }
    let what = overload.returns.as_ref().map_or("nothing".to_owned(), |ty| format!("`{ty}`"));
    let message = format!("`{} {name}` returns {what}, not `{name}`", overload.decl.kind.keyword());
    let place = overload.decl.returns.as_ref().map_or(&overload.decl.name, |ty| &ty.name);
    Some(in_overload(Diagnostic::warning(WRONG_RESULT, message).at(place), overload))
}

/// Whether `ty` is `pattern` with anything in place of the template parameters.
fn fits(ty: &Ty, pattern: &Ty) -> bool {
    let mut arguments = ty.arguments.iter().zip(&pattern.arguments);
    matches!(pattern.target, Target::Template(_))
        || (ty.name == pattern.name && arguments.all(|(ty, pattern)| fits(ty, pattern)))
}

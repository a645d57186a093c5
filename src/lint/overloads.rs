//! Overloads that cannot do what they say.

use super::{Finding, HIDDEN_OVERLOAD, WRONG_RESULT};
use crate::base::Diagnostic;
use crate::def::shape::Shaped;
use crate::def::{Group, Model, Overload, Target};

/// Comparing all pairs is quadratic, and Tint's tables hold no more overloads of a name than this.
const MOST_HIDERS: usize = 255;

pub fn check(model: &Model) -> Vec<Finding> {
    let mut findings = Vec::new();
    for intrinsic in &model.intrinsics {
        let overloads = Shaped::all(model, intrinsic);
        for (index, later) in overloads.iter().enumerate() {
            let hider =
                overloads[..index.min(MOST_HIDERS)].iter().find(|earlier| hides(earlier, later));
            findings.extend(hider.map(|earlier| hidden(earlier.overload, later.overload)));
        }
        // One that is named after no type, as a shorthand is, may return anything.
        if intrinsic.group == Group::ConstructorsAndConverters
            && model.types.iter().any(|ty| ty.name == intrinsic.name)
        {
            findings.extend(overloads.iter().filter_map(|each| wrong_result(model, each.overload)));
        }
    }
    findings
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
    Finding::in_overload(warning, later)
}

fn wrong_result(model: &Model, overload: &Overload) -> Option<Finding> {
    let name = overload.name();
    let returned = overload.returns.as_ref().map(|ty| match ty.target {
        Target::Template(index) => overload.templates[index as usize].constraint().unwrap_or(ty),
        _ => ty,
    });
    let is_named_type = returned.is_some_and(|ty| match ty.target {
        Target::TypeMatcher(id) => model[id].types.iter().all(|&id| *model[id].name == *name),
        _ => *ty.name == *name,
    });
    if is_named_type {
        return None;
    }
    let what = overload.returns.as_ref().map_or("nothing".to_owned(), |ty| format!("`{ty}`"));
    let message = format!("`{} {name}` returns {what}, not `{name}`", overload.decl.kind.keyword());
    let place = overload.decl.returns.as_ref().map_or(&overload.decl.name, |ty| &ty.name);
    Some(Finding::in_overload(Diagnostic::warning(WRONG_RESULT, message).at(place), overload))
}

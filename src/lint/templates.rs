//! Implicit template parameters that a call does not decide.

use super::{Finding, UNBOUND_TEMPLATE, UNUSED_TEMPLATE, in_overload};
use crate::base::Diagnostic;
use crate::def::{Model, Overload, Target, TemplateKind, Ty};

pub fn check(model: &Model) -> Vec<Finding> {
    let mut findings = Vec::new();
    for overload in &model.overloads {
        let name = overload.name();
        let states = overload.templates_in_use().into_iter().zip(bound(overload));
        for (template, (is_used, is_bound)) in overload.templates.iter().zip(states) {
            let warning = if !is_used {
                let message =
                    format!("`{name}` does not use its template parameter `{}`", template.name);
                Diagnostic::warning(UNUSED_TEMPLATE, message)
                    .help("remove it, or use it in the signature")
            } else if !is_bound && has_a_choice(model, &template.kind) {
                let parameter = &template.name;
                let message =
                    format!("no argument of `{name}` binds its template parameter `{parameter}`");
                Diagnostic::warning(UNBOUND_TEMPLATE, message).help(format!(
                    "use it in a parameter, or make it explicit, as in `{name}<{parameter}>`"
                ))
            } else {
                continue;
            };
            findings.push(in_overload(warning.at(&template.span), overload));
        }
    }
    findings
}

/// For each template parameter, whether it is explicit, or stands in a parameter's type, or in the
/// constraint of one that does.
fn bound(overload: &Overload) -> Vec<bool> {
    let given = overload.parameters.iter().flat_map(|parameter| parameter.ty.templates());
    let mut pending = Vec::from_iter(given.chain(0..overload.decl.explicit.len()));
    let mut bound = vec![false; overload.templates.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut bound[index], true) {
            pending
                .extend(overload.templates[index].constraint().into_iter().flat_map(Ty::templates));
        }
    }
    bound
}

/// One whose constraint leaves a single value needs no argument.
fn has_a_choice(model: &Model, kind: &TemplateKind) -> bool {
    match kind {
        TemplateKind::Type(Some(constraint)) => constraint.any(&|part| match part.target {
            Target::TypeMatcher(id) => model[id].types.len() > 1,
            Target::EnumMatcher(id) => model[id].options.len() > 1,
            _ => false,
        }),
        TemplateKind::Enum(_, Some(matcher)) => model[*matcher].options.len() > 1,
        _ => true,
    }
}

//! Declarations that are fine alone, but would give broken or ambiguous C++ together.

use super::*;
use crate::base::{Diagnostic, HashMap, Span, names};
use std::fmt::Write;

pub fn check(model: &Model, errors: &mut Diagnostics) {
    let types = model.types.iter().map(|each| &each.decl.name);
    let type_matchers = model.type_matchers.iter().map(|each| &each.decl.name);
    let enum_matchers = model.enum_matchers.iter().map(|each| &each.decl.name);
    identifiers(types.chain(type_matchers).chain(enum_matchers), None, errors);
    identifiers(model.enums.iter().map(|each| &each.decl.name), None, errors);
    for each in &model.enums {
        identifiers(each.entries.iter().map(|entry| &entry.span), None, errors);
    }
    let builtins =
        model.group(Group::Builtins).map(|builtin| &model[builtin.overloads[0]].decl.name);
    identifiers(builtins, Some("None"), errors);

    for intrinsic in &model.intrinsics {
        let mut seen = HashMap::default();
        for overload in intrinsic.overloads.iter().map(|&id| &model[id]) {
            if let Some(first) = seen.insert(call_shape(overload), overload) {
                let error = Diagnostic::error(format!(
                    "this overload of `{}` is declared twice",
                    intrinsic.name
                ));
                errors.push(
                    error.at(&overload.decl.name).also(&first.decl.name, "first declared here"),
                );
            }
        }
    }
}

/// Reports names that become one C++ identifier, or the `reserved` one.
fn identifiers<'a>(
    names: impl Iterator<Item = &'a Span>,
    reserved: Option<&str>,
    errors: &mut Diagnostics,
) {
    let mut seen: HashMap<String, &Span> = HashMap::default();
    for name in names {
        let (word, identifier) = (name.text(), names::pascal_case(name.text()));
        if identifier.is_empty() || reserved == Some(&identifier) {
            errors.push(
                Diagnostic::error(format!(
                    "`{word}` becomes `k{identifier}` in C++, which is reserved"
                ))
                .at(name),
            );
        } else if let Some(first) = seen.insert(identifier.clone(), name) {
            let message =
                format!("`{word}` and `{}` both become `{identifier}` in C++", first.text());
            errors.push(Diagnostic::error(message).at(name).also(first, "the other name"));
        }
    }
}

/// A text that two overloads share if no call can tell them apart, however their templates are named.
pub fn call_shape(overload: &Overload) -> String {
    let mut shape = format!(
        "{:?} {} {}:",
        overload.decl.kind,
        overload.is_member_function,
        overload.decl.explicit.len()
    );
    let mut numbered: Vec<usize> = (0..overload.decl.explicit.len()).collect();
    for parameter in &overload.parameters {
        write_type(&mut shape, &parameter.ty, &mut numbered);
    }
    let mut next = 0;
    while let Some(&index) = numbered.get(next) {
        next += 1;
        _ = match &overload.templates[index].kind {
            TemplateKind::Type(None) => write!(shape, ";any"),
            TemplateKind::Number => write!(shape, ";num"),
            TemplateKind::Enum(id, matcher) => write!(shape, ";{id:?}{matcher:?}"),
            TemplateKind::Type(Some(constraint)) => {
                write_type(&mut shape, constraint, &mut numbered);
                Ok(())
            }
        };
    }
    shape
}

/// Template parameters are numbered in order of first use.
fn write_type(shape: &mut String, ty: &Ty, numbered: &mut Vec<usize>) {
    for part in ty.walk() {
        let Target::Template(index) = part.target else {
            shape.extend([" ", &*part.name]);
            continue;
        };
        let number =
            numbered.iter().position(|&known| known == index as usize).unwrap_or_else(|| {
                numbered.push(index as usize);
                numbered.len() - 1
            });
        _ = write!(shape, " #{number}");
    }
    shape.push(',');
}

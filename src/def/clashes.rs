//! Declarations that are fine alone, but would give broken or ambiguous C++ together.

use super::*;
use crate::base::{Diagnostic, HashMap, HashSet, Span, names};
use std::sync::LazyLock;

/// The words of C++20 that cannot name anything, between spaces.
const CPP_KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char16_t char32_t char8_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename union unsigned using \
    virtual void volatile wchar_t while xor xor_eq";

/// The enumerator that ends the enums of builtins, of constructors and of parameter names.
const NONE: &[&str] = &["None"];

fn is_cpp_keyword(word: &str) -> bool {
    static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| CPP_KEYWORDS.split(' ').collect());
    KEYWORDS.contains(word)
}

pub fn check(model: &Model, vocabulary: &Vocabulary, errors: &mut Diagnostics) {
    let Vocabulary { parameter_enum, reserved, .. } = vocabulary;
    let Reserved { enums, entries, template_parameters } = reserved;
    let types = model.types.iter().map(|each| &each.decl.name);
    let type_matchers = model.type_matchers.iter().map(|each| &each.decl.name);
    let enum_matchers = model.enum_matchers.iter().map(|each| &each.decl.name);
    identifiers(types.chain(type_matchers).chain(enum_matchers), "k", &[], errors);

    let reserved: Vec<_> = enums.iter().map(String::as_str).chain(["BuiltinFn"]).collect();
    identifiers(model.enums.iter().map(|each| &each.decl.name), "", &reserved, errors);
    let reserved: Vec<_> = entries.iter().map(String::as_str).collect();
    for each in &model.enums {
        identifiers(each.entries.iter().map(|entry| &entry.span), "k", &reserved, errors);
    }
    for group in [Group::Builtins, Group::ConstructorsAndConverters] {
        let names = model.group(group).map(|each| &model[each.overloads[0]].decl.name);
        identifiers(names, "k", NONE, errors);
    }

    let further = model.enums.iter().filter(|it| parameter_enum.as_deref() == Some(&it.name));
    let parameters = model.overloads.iter().flat_map(|overload| &overload.decl.parameters);
    let mut seen = HashSet::default();
    let names = (further.flat_map(|each| &each.entries).map(|entry| &entry.span))
        .chain(parameters.filter_map(|parameter| parameter.name.as_ref()))
        .filter(|name| seen.insert(name.text()));
    identifiers(names, "k", NONE, errors);

    for template in model.types.iter().flat_map(|ty| &ty.templates) {
        let name = &*template.name;
        if is_cpp_keyword(name) || template_parameters.iter().any(|taken| taken == name) {
            errors
                .push(Diagnostic::error(format!("`{name}` is reserved in C++")).at(&template.span));
        }
    }
    for each in &model.enums {
        if let Some(word) = each.namespace.split("::").find(|word| is_cpp_keyword(word)) {
            let error = Diagnostic::error(format!("the namespace `{word}` is reserved in C++"));
            errors
                .push(error.at(attribute(&each.decl.attributes, "ns").unwrap_or(&each.decl.name)));
        }
    }
    for Overload { const_eval, decl, .. } in &model.overloads {
        if let Some(name) = const_eval.as_deref().filter(|name| is_cpp_keyword(name)) {
            let error =
                Diagnostic::error(format!("`@const` names `{name}`, which is reserved in C++"))
                    .at(attribute(&decl.attributes, "const").unwrap_or(&decl.name));
            errors.push(error.help(format!("write `@const(\"{}\")`", names::pascal_case(name))));
        }
    }
    repeated_overloads(model, errors);
}

fn attribute<'a>(list: &'a [ast::Attribute], name: &str) -> Option<&'a Span> {
    list.iter().map(|attribute| &attribute.name).find(|written| written.text() == name)
}

fn repeated_overloads(model: &Model, errors: &mut Diagnostics) {
    for intrinsic in model.intrinsics.iter().filter(|it| it.overloads.len() > 1) {
        let mut seen = HashMap::default();
        seen.reserve(intrinsic.overloads.len());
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

/// Reports names that become one C++ identifier, a `reserved` one, or with `prefix` none at all.
fn identifiers<'a>(
    names: impl Iterator<Item = &'a Span>,
    prefix: &str,
    reserved: &[&str],
    errors: &mut Diagnostics,
) {
    let mut seen: HashMap<String, &Span> = HashMap::default();
    for name in names {
        let (word, identifier) = (name.text(), names::pascal_case(name.text()));
        let refuse = |why: &str| {
            Diagnostic::error(format!("`{word}` becomes `{prefix}{identifier}` in C++, {why}"))
                .at(name)
        };
        if prefix.is_empty() && !names::is_identifier(&identifier) {
            errors.push(refuse("which is no identifier"));
        } else if identifier.is_empty() || reserved.contains(&&*identifier) {
            errors.push(refuse("which is reserved"));
        } else if let Some(first) = seen.insert(identifier.clone(), name) {
            let message =
                format!("`{word}` and `{}` both become `{identifier}` in C++", first.text());
            errors.push(Diagnostic::error(message).at(name).also(first, "the other name"));
        }
    }
}

/// One word of a [`call_shape`].
#[derive(PartialEq, Eq, Hash)]
enum Word {
    /// The kind, whether it is a member function, and how many parameters of either sort a call gives.
    Head(ast::Kind, bool, usize, usize),
    /// Its arguments follow. A name always has as many.
    Name(Target),
    AnyType,
    AnyNumber,
    AnyEntry(EnumId, Option<EnumMatcherId>),
}

/// What two overloads share if no call can tell them apart, however their templates are named.
fn call_shape(overload: &Overload) -> Vec<Word> {
    let Overload { decl, parameters, is_member_function, .. } = overload;
    let mut shape = Vec::with_capacity(16);
    shape.push(Word::Head(decl.kind, *is_member_function, decl.explicit.len(), parameters.len()));
    let mut numbered: Vec<u32> = (0..decl.explicit.len() as u32).collect();
    for parameter in parameters {
        add_type(&mut shape, &parameter.ty, &mut numbered);
    }
    let mut next = 0;
    while let Some(&index) = numbered.get(next) {
        next += 1;
        match &overload.templates[index as usize].kind {
            TemplateKind::Type(None) => shape.push(Word::AnyType),
            TemplateKind::Number => shape.push(Word::AnyNumber),
            TemplateKind::Enum(id, matcher) => shape.push(Word::AnyEntry(*id, *matcher)),
            TemplateKind::Type(Some(constraint)) => add_type(&mut shape, constraint, &mut numbered),
        }
    }
    shape
}

/// Template parameters are numbered in order of first use.
fn add_type(shape: &mut Vec<Word>, ty: &Ty, numbered: &mut Vec<u32>) {
    ty.visit(&mut |part| {
        let mut target = part.target;
        if let Target::Template(index) = &mut target {
            let number = numbered.iter().position(|known| known == index).unwrap_or_else(|| {
                numbered.push(*index);
                numbered.len() - 1
            });
            *index = number as u32;
        }
        shape.push(Word::Name(target));
    });
}

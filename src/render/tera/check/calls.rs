//! Checks filters, tests, functions, components and includes, and the names of their arguments.

use super::outline::{Call, Link};
use super::{File, Files, advise};
use crate::base::{Diagnostic, Diagnostics, HashMap, HashSet, Span, names};
use crate::render::tera::tags::Role;
use crate::render::tera::{PARTIAL, filters};

/// A name, and those of its arguments.
pub type Signature = (&'static str, &'static [&'static str]);

/// Tera's own, which it does not tell. It ignores an argument that it does not know.
const PLAIN_FILTERS: &str = "abs capitalize escape escape_html escape_xml first float keys last \
    length lower newlines_to_br pairs reverse safe str title unique upper values wordcount";
const FILTERS: [Signature; 13] = [
    ("default", &["value", "boolean"]),
    ("get", &["key", "default"]),
    ("indent", &["width", "indentation", "first", "blank"]),
    ("int", &["base"]),
    ("nth", &["n"]),
    ("pluralize", &["singular", "plural"]),
    ("round", &["method", "precision"]),
    ("sort", &["attribute"]),
    ("split", &["pat"]),
    ("trim", &["pat"]),
    ("trim_end", &["pat"]),
    ("trim_start", &["pat"]),
    ("truncate", &["length", "end"]),
];
const PLAIN_TESTS: &str =
    "array bool defined even float integer iterable map none number odd string undefined";
const TESTS: [Signature; 4] = [
    ("containing", &["pat"]),
    ("divisible_by", &["divisor"]),
    ("ending_with", &["pat"]),
    ("starting_with", &["pat"]),
];
const FUNCTIONS: [Signature; 3] =
    [("range", &["start", "end", "step_by"]), ("super", &[]), ("throw", &["message"])];

impl<'a> Files<'a> {
    /// `functions` and `partials` are those that the template could use.
    pub fn unknown_calls(&self, functions: &[Signature], partials: &[String]) -> Diagnostics {
        let mut errors = Diagnostics::default();
        let mut defined = HashMap::default();
        for file in &self.0 {
            let calls = file.outline.calls.iter();
            errors.0.extend(calls.flat_map(|call| self.check_call(file, call, functions)));
            errors.0.extend(
                file.outline.links.iter().filter_map(|link| self.check_link(file, link, partials)),
            );
            for name in file.outline.components.iter().map(|component| &component.name) {
                if let Some(first) = defined.insert(name.text, file.source.span(name.range.clone()))
                {
                    let error = Diagnostic::error(format!(
                        "the component `{}` is defined twice",
                        name.text
                    ));
                    errors.push(error.at(&first).also(&defined[name.text], "and here"));
                }
            }
        }
        errors
    }

    /// A call by which a component comes to call itself.
    pub fn recursion(&self) -> Option<Span> {
        let calls = || self.all(|each| &each.calls).filter(|call| call.role == Role::Component);
        let edges: Vec<_> =
            calls().filter_map(|call| Some((call.caller?, call.name.text))).collect();
        self.0.iter().find_map(|file| {
            let is_recursive = |call: &&Call| {
                call.role == Role::Component
                    && call.caller.is_some_and(|caller| leads(&edges, call.name.text, caller))
            };
            let call = file.outline.calls.iter().find(is_recursive)?;
            Some(file.source.span(call.name.range.clone()))
        })
    }

    fn check_link(&self, file: &File, link: &Link, partials: &[String]) -> Option<Diagnostic> {
        let name = link.name.text;
        if self.0.iter().all(|other| other.name != name) {
            let error = file
                .refuse(&link.name, format!("there is no partial `{name}`"))
                .note(format!("only a file whose name ends in `{PARTIAL}` can be included"));
            let longer = partials.iter().find(|path| path.contains(name)).map(String::as_str);
            let meant =
                longer.or_else(|| names::closest(name, partials.iter().map(String::as_str)));
            return Some(Diagnostic {
                help: meant.map(|path| format!("did you mean `{path}`?")),
                ..error
            });
        }
        let of = |file: &File<'a>| {
            Vec::from_iter(file.outline.links.iter().map(|to| (file.name, to.name.text)))
        };
        let edges: Vec<_> = self.0.iter().flat_map(of).collect();
        leads(&edges, name, file.name)
            .then(|| file.refuse(&link.name, format!("`{name}` leads back to this file")))
    }

    fn check_call(&self, file: &File, call: &Call, functions: &[Signature]) -> Vec<Diagnostic> {
        let plain = |names: &'static str| names.split(' ').map(|name| (name, &[][..]));
        let any = |(name, parameters): Signature| (name, Some(parameters));
        let (noun, known): (_, Vec<(&str, _)>) = match call.role {
            Role::Filter => {
                let all = plain(PLAIN_FILTERS).chain(FILTERS).chain(filters::signatures());
                ("filter", all.map(any).collect())
            }
            Role::Test => ("test", plain(PLAIN_TESTS).chain(TESTS).map(any).collect()),
            Role::Function => {
                ("function", FUNCTIONS.iter().chain(functions).copied().map(any).collect())
            }
            _ => {
                let all = self.all(|each| &each.components);
                (
                    "component",
                    all.map(|each| (each.name.text, each.parameters.as_deref())).collect(),
                )
            }
        };
        let name = call.name.text;
        let Some((_, parameters)) = known.iter().find(|(known, _)| *known == name) else {
            let error = file.refuse(&call.name, format!("there is no {noun} `{name}`"));
            if call.role == Role::Function
                && self.all(|each| &each.components).any(|it| it.name.text == name)
            {
                return vec![
                    error.help(format!("a component is called as `<{name} argument={{…}} />`")),
                ];
            }
            return vec![advise(error, name, known.iter().map(|(name, _)| *name))];
        };
        let Some(parameters) = parameters else { return Vec::new() };
        let unknown = call.arguments.iter().filter(|argument| !parameters.contains(&argument.text));
        let errors = unknown.map(|argument| {
            let error =
                file.refuse(argument, format!("`{name}` has no argument `{}`", argument.text));
            advise(error, argument.text, parameters.iter().copied())
        });
        errors.collect()
    }
}

/// Whether `to` is `from`, or can be reached from it.
fn leads(edges: &[(&str, &str)], from: &str, to: &str) -> bool {
    let (mut pending, mut seen) = (vec![from], HashSet::default());
    while let Some(name) = pending.pop() {
        if seen.insert(name) {
            pending.extend(edges.iter().filter(|edge| edge.0 == name).map(|edge| edge.1));
        }
    }
    seen.contains(to)
}

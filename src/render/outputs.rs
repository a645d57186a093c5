//! The built-in outputs, the templates that make each, and the ones that a language gets.

use super::own_templates;
use crate::base::{Diagnostic, Diagnostics, Result, names, paths};
use crate::project::{Choice, LanguageEntry, Project, bundled};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Enum,
    Cpp,
    Tint,
    Rust,
    Docs,
    Tests,
    Conformance,
}

/// Each output with its name and its built-in templates. The rules choose among those of tests.
const OUTPUTS: [(Output, &str, &[&str]); 7] = [
    (Output::Enum, "enum", &["builtin_fn*"]),
    (Output::Cpp, "cpp", &["intrinsic/resolver*", "intrinsic/table*", "intrinsic/text*"]),
    (Output::Tint, "tint", &["intrinsic/data.cc.tera", "intrinsic/matchers.tera.inc"]),
    (Output::Rust, "rust", &["intrinsics.rs.tera", "rust/*"]),
    (Output::Docs, "docs", &["reference.md.tera", "reference/*"]),
    (Output::Conformance, "conformance", &["tests/*conformance*"]),
    (Output::Tests, "tests", &["tests/*"]),
];

/// The table of `cpp` is written where Tint's would be, so that a build names one file for either.
pub const CPP_TABLE: (&str, &str) = ("intrinsic/table.cc.tera", "intrinsic/data.cc");

/// The path that a template writes if it runs once for a language.
pub fn path_of(template: &str) -> Option<&str> {
    if template == CPP_TABLE.0 { Some(CPP_TABLE.1) } else { template.strip_suffix(".tera") }
}

/// Where Tint's own `.def` files lie.
const TINT_FOLDER: &str = "/src/tint/";

impl Output {
    pub fn named(word: &str) -> Option<Self> {
        OUTPUTS.iter().find(|(_, name, _)| *name == word).map(|(output, ..)| *output)
    }

    pub fn names() -> [&'static str; OUTPUTS.len()] {
        OUTPUTS.map(|(_, name, _)| name)
    }

    pub fn name(self) -> &'static str {
        OUTPUTS.iter().find(|(output, ..)| *output == self).map_or("", |(_, name, _)| name)
    }

    /// The output that `template` belongs to, if it is the name of a built-in one.
    pub fn of_template(template: &str) -> Option<Self> {
        bundled::template(template)?;
        let has = |globs: &[&str]| globs.iter().any(|glob| names::matches(glob, template));
        OUTPUTS.iter().find(|(.., globs)| has(globs)).map(|(output, ..)| *output)
    }

    /// The names of its built-in templates.
    pub fn templates(self) -> impl Iterator<Item = &'static str> {
        bundled::templates()
            .keys()
            .map(String::as_str)
            .filter(move |name| Self::of_template(name) == Some(self))
    }
}

/// The outputs that a language gets.
pub fn chosen(project: &Project, entry: &LanguageEntry) -> Result<Vec<Output>> {
    let Some(choices) = entry.rendering().and_then(|rendering| rendering.outputs.as_ref()) else {
        let needs_tint = lies_in_tint(project, entry) || edits_tint_table(project)?;
        let table = if needs_tint { Output::Tint } else { Output::Cpp };
        return Ok(vec![Output::Enum, table, Output::Tests]);
    };
    let mut outputs = Diagnostics::gather(choices.iter().map(parse))?;
    // The resolver includes the enum's header.
    if outputs.contains(&Output::Cpp) {
        if let Some(tint) = choices.iter().find(|choice| choice.text == Output::Tint.name()) {
            let error =
                refuse(tint, format!("`cpp` and `tint` would both write `{}`", CPP_TABLE.1));
            return Err(error
                .help("choose one, or list the language twice with two `out` folders")
                .into());
        }
        outputs.push(Output::Enum);
    }
    Ok(outputs)
}

/// Whether the language's C++ is meant to be compiled as a part of Tint.
pub fn is_for_tint(project: &Project, entry: &LanguageEntry) -> Result<bool> {
    Ok(lies_in_tint(project, entry) || chosen(project, entry)?.contains(&Output::Tint))
}

fn parse(choice: &Choice) -> Result<Output> {
    Output::named(&choice.text).ok_or_else(|| {
        let error = refuse(choice, format!("there is no output `{}`", choice.text))
            .note(format!("the outputs are: {}", Output::names().join(", ")));
        error.suggest(&choice.text, Output::names()).into()
    })
}

/// An error at a word that the user chose.
pub fn refuse(choice: &Choice, message: String) -> Diagnostic {
    Diagnostic { place: choice.at.clone(), ..Diagnostic::error(message) }
}

fn lies_in_tint(project: &Project, entry: &LanguageEntry) -> bool {
    !entry.def.starts_with(bundled::BUILT_IN)
        && paths::to_slash(&project.inputs.root().join(&entry.def)).contains(TINT_FOLDER)
}

fn edits_tint_table(project: &Project) -> Result<bool> {
    let edits = Output::Tint.templates().map(|name| own_templates::replaces(project, name));
    Ok(Diagnostics::gather(edits)?.contains(&true))
}

//! Finds a name that stands twice in one generated C++ enum. Dawn's templates make enumerators of
//! the names in `.def` files and add some by hand, so only their output shows every clash.

use crate::base::{Diagnostic, Diagnostics, HashSet, Result, Span, names};
use crate::def::{Group, Model};
use crate::output::plan::Output;
use crate::project::Project;

const OPENING: &str = "\nenum class ";

pub fn is_cpp(path: &str) -> bool {
    [".h", ".cc", ".inl"].iter().any(|ending| path.ends_with(ending))
}

pub fn check(project: &Project, outputs: &[Output]) -> Result<()> {
    let mut errors = Diagnostics::default();
    for output in outputs.iter().filter(|output| is_cpp(&output.path)) {
        for at in memchr::memmem::find_iter(output.body.as_bytes(), OPENING) {
            let Some((name, enumerators)) = read_enum(&output.body[at + OPENING.len()..]) else {
                continue;
            };
            let mut seen = HashSet::default();
            let repeated = enumerators.iter().filter(|each| !seen.insert(**each));
            errors.0.extend(repeated.map(|each| describe(project, output, name, each)));
        }
    }
    errors.or(())
}

/// The name and the enumerators, unless the preprocessor has a say in them.
fn read_enum(text: &str) -> Option<(&str, Vec<&str>)> {
    let (head, body) = text.split_at(text.find(['{', ';'])?);
    let mut enumerators = Vec::new();
    for line in body.strip_prefix('{')?.lines() {
        let code = line.split("//").next().unwrap_or(line);
        if code.contains(['#', '(', '\'']) || code.contains("/*") {
            return None;
        }
        let (inside, _) = code.split_once('}').unwrap_or((code, ""));
        let words = inside.split(',').map(|item| item.split('=').next().unwrap_or(item).trim());
        enumerators.extend(words.filter(|word| names::is_identifier(word)));
        if inside.len() < code.len() {
            break;
        }
    }
    Some((head.split([' ', ':']).next()?, enumerators))
}

fn describe(project: &Project, output: &Output, name: &str, enumerator: &str) -> Diagnostic {
    let error = Diagnostic::error(format!(
        "`{enumerator}` would stand twice in the C++ enum `{name}` of `{}`",
        output.path
    ));
    let mut nearest_first: Vec<_> = project.settings.languages.iter().collect();
    nearest_first.sort_by_key(|entry| !output.path.contains(&format!("/{}/", entry.name)));
    let languages = nearest_first.into_iter().filter_map(|entry| project.load(entry).ok());
    let mut found = languages.map(|language| spellings(&language.model, name, enumerator));
    let error = match found.find(|places| !places.is_empty()).as_deref() {
        Some([first, .., last]) => error.at(last).also(first, "this gives the same enumerator"),
        Some([only]) => error.at(only).note(format!("`{}` adds it too", output.header.template)),
        _ => return error.note(format!("`{}` writes it", output.header.template)),
    };
    error.help("choose another name")
}

/// The first place of each spelling that gives `enumerator`, among the likeliest names for the enum.
fn spellings<'a>(model: &'a Model, enum_name: &str, enumerator: &str) -> Vec<&'a Span> {
    let own = model.enums.iter().find(|each| names::pascal_case(&each.name) == enum_name);
    let entries = |each: &'a crate::def::Enum| each.entries.iter().map(|entry| &entry.span);
    let mut places: Vec<&Span> = if let Some(own) = own {
        entries(own).collect()
    } else if enum_name.contains("Parameter") {
        let parameters = model.overloads.iter().flat_map(|overload| &overload.decl.parameters);
        let named = parameters.filter_map(|parameter| parameter.name.as_ref());

        let extra = model.enums.iter().filter(|each| &*each.name == "usages").flat_map(entries);

        extra.chain(named).collect()
    } else {
        let builtins = model.group(Group::Builtins);
        builtins.map(|builtin| &model[builtin.overloads[0]].decl.name).collect()
    };
    let mut seen = HashSet::default();
    places.retain(|place| {
        enumerator.strip_prefix('k') == Some(&names::pascal_case(place.text()))
            && seen.insert(place.text())
    });
    places
}

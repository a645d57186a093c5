//! `defgen template`: lists the built-in templates, or copies some into the project.

use super::console::{Console, Format, Verdict};
use super::init;
use crate::Options;
use crate::base::{Diagnostic, Diagnostics, Result, paths};
use crate::project::bundled;
use crate::render::outputs::{Output, path_of};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in template, or an output for all of its templates [default: list them]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Print the templates instead of copying them
    #[arg(long, requires = "names")]
    print: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<Verdict> {
    let named = Diagnostics::gather(arguments.names.iter().map(|word| templates_named(word)))?;
    let names: indexmap::IndexSet<&str> = named.into_iter().flatten().collect();
    let text = |name: &str| bundled::templates()[name].text.clone();
    if arguments.names.is_empty() {
        list(console);
    } else if arguments.print {
        console.data(names.into_iter().map(text));
    } else {
        let advice = |mut errors: Diagnostics| {
            errors.0[0].notes.push("`--print` prints a template, and needs no project".into());
            errors
        };
        let project = options.project().map_err(advice)?;
        if project.settings.languages.iter().all(|entry| entry.rendering().is_none()) {
            let error =
                Diagnostic::error("no language of this checkout uses the built-in templates");
            return Err(advice(error.into()));
        }
        let (root, folder) = (project.inputs.root(), project.settings.templates.as_deref());
        let copy = |name| (paths::child(folder.unwrap_or_default(), name), text(name));
        let files: Vec<_> = names.into_iter().map(copy).collect();
        init::refuse_to_overwrite(root, &files, "template")?;
        init::create(root, &files, "Edit, and run `defgen`.", console)?;
    }
    Ok(Verdict::Clean)
}

fn list(console: &Console) {
    let outputs = Output::names().into_iter().filter_map(Output::named);
    let rows: Vec<_> = outputs
        .flat_map(|output| output.templates().map(move |name| (output.name(), name)))
        .collect();
    if console.format == Format::Json {
        let row = |(output, name)| serde_json::json!({ "name": name, "output": output });
        console
            .json(&serde_json::json!({ "templates": Vec::from_iter(rows.into_iter().map(row)) }));
    } else {
        console.data(rows.iter().map(|(output, name)| format!("{output:12} {name}\n")));
    }
}

/// An output's templates, or the template of that name, with or without its `.tera`.
fn templates_named(word: &str) -> Result<Vec<&'static str>> {
    if let Some(output) = Output::named(word) {
        return Ok(output.templates().collect());
    }
    let all = || bundled::templates().keys().map(String::as_str);
    let spellings = |name: &'static str| {
        let written = path_of(name).unwrap_or(name);
        [name, written, paths::file_name(name), paths::file_name(written)]
    };
    let found: Vec<_> = all().filter(|name| spellings(name).contains(&word)).collect();
    let error = match found[..] {
        [_] => return Ok(found),
        [] => Diagnostic::error(format!("there is no built-in template `{word}`"))
            .help("`defgen template` lists them")
            .suggest(word, all().flat_map(spellings).chain(Output::names())),
        _ => {
            let choice = |name: &&str| {
                format!("`{name}` for `{}`", Output::of_template(name).map_or("", Output::name))
            };
            Diagnostic::error(format!("more than one template writes `{word}`"))
                .help(format!("name {}", Vec::from_iter(found.iter().map(choice)).join(", or ")))
        }
    };
    Err(error.into())
}

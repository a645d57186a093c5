//! The options that several commands share, and which command takes which.
//!
//! They may stand before a command as well as after it, so clap gives all of them to every command.

use super::console::{Console, Format};
use crate::Options;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
pub struct Shared {
    /// The project's root [default: the nearest one upwards]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Input")]
    root: Option<PathBuf>,
    /// Also find imports in DIR; with PREFIX, those that start with it
    #[arg(short = 'I', global = true, value_name = "[PREFIX=]DIR", help_heading = "Input")]
    import_paths: Vec<String>,
    /// Treat a Dawn checkout as of this era, not the detected one
    #[arg(long, global = true, value_name = "DATE", help_heading = "Input")]
    era: Option<String>,

    /// How to report
    #[arg(long, global = true, value_enum, default_value_t, help_heading = "Reporting")]
    format: Format,
    /// Report everything, with nothing cut short
    #[arg(short, long, global = true, help_heading = "Reporting")]
    verbose: bool,
    /// Print only errors and findings
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = "Reporting")]
    quiet: bool,
}

const INPUTS: &[&str] = &["root", "import_paths", "era"];

/// Of the shared options, those that mean something to one command.
struct Taken {
    inputs: &'static [&'static str],
    /// Empty if the command makes no report, and so is neither verbose nor quiet.
    formats: &'static [Format],
}

impl Taken {
    /// The stages have no name.
    fn by(command: &str) -> Self {
        use Format::{Github, Json, Markdown, Text};
        let (inputs, formats): (&[_], &[_]) = match command {
            "render" => (&["root", "import_paths"], &[Text, Json, Github]),
            "init" | "template" => (&["root"], &[Text, Json, Github]),
            "diff" => (INPUTS, &[Text, Json, Markdown]),
            "explain" | "resolve" => (INPUTS, &[Text, Json]),
            "judge" => (&[], &[Text, Json, Github]),
            "lsp" => (INPUTS, &[]),
            "completions" | "man" => (&[], &[]),
            _ => (INPUTS, &[Text, Json, Github]),
        };
        Self { inputs, formats }
    }

    fn includes(&self, option: &Arg) -> bool {
        let id = option.get_id().as_str();
        if INPUTS.contains(&id) { self.inputs.contains(&id) } else { !self.formats.is_empty() }
    }

    /// `option` as the command's help shows it.
    fn shown(&self, option: Arg) -> Arg {
        let is_hidden = !self.includes(&option);
        if option.get_id() != "format" {
            return option.hide(is_hidden);
        }
        let values = Format::value_variants().iter().filter_map(|format| {
            Some(format.to_possible_value()?.hide(!self.formats.contains(format)))
        });
        let parser =
            PossibleValuesParser::new(values).try_map(|word| Format::from_str(&word, false));
        option.hide(is_hidden).value_parser(parser)
    }
}

/// Leaves out of each command's help the shared options that it does not take.
pub fn tailor(program: Command) -> Command {
    let shared: Vec<_> = program.get_arguments().filter(|it| it.is_global_set()).cloned().collect();
    program.mut_arg("format", |option| Taken::by("").shown(option)).mut_subcommands(|command| {
        let taken = Taken::by(command.get_name());
        command.args(shared.iter().map(|option| taken.shown(option.clone()).display_order(100)))
    })
}

impl Shared {
    /// What is wrong, if an option was given to a command that would ignore it.
    pub fn misuse(&self, program: &Command, given: &ArgMatches) -> Option<String> {
        let name = given.subcommand_name().unwrap_or_default();
        let (taken, command) = (Taken::by(name), format!("defgen {name}"));
        let command = command.trim_end();
        let ignored = program.get_arguments().find(|option| {
            option.is_global_set()
                && !taken.includes(option)
                && given.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
        });
        if let Some(option) = ignored {
            return Some(format!("`{command}` does not take `{option}`"));
        }
        let word = |format: &Format| Some(format.to_possible_value()?.get_name().to_owned());
        (self.format != Format::Text && !taken.formats.contains(&self.format)).then(|| {
            let known: Vec<_> = taken.formats.iter().filter_map(word).collect();
            let given = word(&self.format).unwrap_or_default();
            format!("`{command}` has no `--format {given}`; it has {}", known.join(", "))
        })
    }

    pub fn console(&self) -> Console {
        let root = self.options().root_or_current().unwrap_or_default();
        Console::new(self.format, self.verbose, self.quiet, root)
    }

    pub fn options(&self) -> Options {
        Options {
            root: self.root.clone(),
            import_paths: self.import_paths.clone(),
            era: self.era.clone(),
            ..Options::default()
        }
    }
}

//! What users may type.

use super::job::{Job, Mode};
use super::shared_options::{self, Shared};
use super::{diff, dump, explain, init, lint};
use crate::base::names;
use crate::project::bundled;
use crate::{Options, Stage};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use std::ffi::OsString;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  defgen                                  Regenerate whatever is out of date
  defgen --check                          In CI: fail if anything is stale or orphaned
  defgen tests --prune                    Regenerate the tests and delete their orphans
  defgen init --language wgsl             Start a project from a bundled language
  defgen render my.def --out gen          The built-in templates on one file
  defgen resolve wgsl 'max(f32, ia)'      The overload that a call chooses
  defgen diff HEAD^                       What the last commit changed in meaning
  defgen explain textureLoad/6273b1.wgsl  Where a test comes from";

const EXIT_STATUS: &str = "Exit status: 0 all is well; 1 stale files, findings or refused calls; 2 an error in input or usage.";

/// Generates intrinsic tables, shader tests and BUILD files from .def files.
///
/// It works on the nearest folder upwards that has a defgen.toml or is a Dawn checkout.
#[derive(Parser)]
#[command(name = "defgen", version, disable_help_subcommand = true)]
#[command(
    override_usage = "defgen [all|sources|tests|build] [OPTIONS]\n       defgen <COMMAND> [OPTIONS]"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// What to generate [default: all]
    #[arg(value_parser = StageParser, value_name = "STAGE")]
    stage: Option<StageName>,

    /// After `sources`: the same as --out
    #[arg(value_name = "DIR", conflicts_with = "out")]
    folder: Option<PathBuf>,

    /// Write below DIR instead of the project's root
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,

    /// With the build stage, also write its dependency graphs for Graphviz
    #[arg(long, help_heading = "Output")]
    dot: bool,

    #[command(flatten)]
    writing: Writing,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the built-in templates on one .def file, with no project
    Render(Render),
    /// Report errors and warnings, writing nothing
    Lint(lint::Arguments),
    /// Show what changed in meaning between two git revisions
    Diff(diff::Arguments),
    /// Show where a generated file comes from, or what a name in the definitions is
    Explain(explain::Arguments),
    /// Print the model that templates see, as JSON
    Dump(dump::Arguments),
    /// Start a project in the current folder, or in --root
    Init(init::Arguments),
    /// Choose the overload for a call, or say why there is none
    Resolve(super::resolve::Arguments),
    /// Run a compiler on generated tests, and report what it gets wrong
    Judge(super::judge::Arguments),
    /// Copy a built-in template into the project, to edit it
    Template(super::template::Arguments),
    /// Run the language server on standard input and output
    Lsp(super::lsp::Arguments),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
}

#[derive(Args)]
pub struct Render {
    /// A .def file, a language of the project, or a bundled language
    #[arg(value_name = "LANGUAGE")]
    file: PathBuf,
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Whose rules to use [default: the file's stem]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// The outputs to write, with commas between them [default: enum,cpp,tests]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    outputs: Option<Vec<String>>,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Args, Default, PartialEq)]
struct Writing {
    /// Write nothing; report changed, missing and orphaned files
    #[arg(long, group = "mode", help_heading = "Mode")]
    check: bool,
    /// As --check, but orphans are only mentioned
    #[arg(long, group = "mode", help_heading = "Mode")]
    check_stale: bool,
    /// Write nothing; print the whole patch, fit for `git apply`
    #[arg(long, group = "mode", help_heading = "Mode")]
    diff: bool,
    /// Keep running, and regenerate whenever an input changes
    #[arg(long, group = "mode", help_heading = "Mode")]
    watch: bool,

    /// Only the outputs whose path matches; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Output")]
    only: Vec<String>,
    /// Also delete orphans, with their *.expected.* files
    #[arg(long, conflicts_with_all = ["check", "check_stale"], help_heading = "Output")]
    prune: bool,
    /// Overwrite files that have no generated-file banner; with --prune, delete doubtful leftovers too
    #[arg(long, help_heading = "Output")]
    force: bool,
    /// Write the files that were read as a rule for Ninja or Make
    #[arg(long, value_name = "FILE", conflicts_with_all = ["check", "check_stale", "diff"], help_heading = "Output")]
    depfile: Option<PathBuf>,
    /// The target of the depfile's rule [default: every output]
    #[arg(long, value_name = "FILE", requires = "depfile", help_heading = "Output")]
    depfile_target: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum StageName {
    All,
    Sources,
    Tests,
    Build,
}

/// A stage's name, with suggestions drawn from the commands too: both stand in the same place.
#[derive(Clone)]
struct StageParser;

impl clap::builder::TypedValueParser for StageParser {
    type Value = StageName;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<StageName, clap::Error> {
        let word = value.to_string_lossy();
        StageName::from_str(&word, false).map_err(|_| {
            let stages: Vec<_> = self.possible_values().into_iter().flatten().collect();
            let known = stages
                .iter()
                .map(|stage| stage.get_name())
                .chain(command.get_subcommands().map(clap::Command::get_name));
            let tip = names::closest(&word, known)
                .map(|name| format!("; did you mean `{name}`?"))
                .unwrap_or_default();
            command
                .clone()
                .error(ErrorKind::InvalidSubcommand, format!("unknown command `{word}`{tip}"))
        })
    }

    fn possible_values(
        &self,
    ) -> Option<Box<dyn Iterator<Item = clap::builder::PossibleValue> + '_>> {
        Some(Box::new(StageName::value_variants().iter().filter_map(ValueEnum::to_possible_value)))
    }
}

impl Arguments {
    /// The commands and options as help, completions and the manual page show them.
    pub fn program() -> clap::Command {
        let languages = Vec::from_iter(bundled::definitions()).join(", ");
        let languages = format!("Bundled languages: {languages}");
        shared_options::tailor(Self::command())
            .after_help(format!("{EXAMPLES}\n\n{languages}\n\n{EXIT_STATUS}"))
            .mut_subcommands(|command| match command.get_name() {
                "render" | "lint" | "dump" | "init" | "resolve" => {
                    let own = command.get_after_help().map(|text| format!("{text}\n\n"));
                    command.after_help(own.unwrap_or_default() + &languages)
                }
                _ => command,
            })
    }

    /// Exits with 2 on a mistake.
    pub fn from_command_line() -> Self {
        // Go's flag package takes long flags with one dash.
        let words = std::env::args_os().map(|word| match word.to_str() {
            Some(flag @ ("-check-stale" | "-dot")) => OsString::from(format!("-{flag}")),
            _ => word,
        });
        Self::from_words(words).unwrap_or_else(|message| match message.print() {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => clap::Error::raw(
                ErrorKind::Io,
                format!("cannot write to standard output: {error}\n"),
            )
            .exit(),
            _ => std::process::exit(message.exit_code()),
        })
    }

    fn from_words(words: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        let mut program = Self::program();
        let given = program.try_get_matches_from_mut(words)?;
        let arguments = Self::from_arg_matches(&given)?;
        let mistake = arguments.mistake().map(str::to_owned);
        match mistake.or_else(|| arguments.shared.misuse(&program, &given)) {
            Some(mistake) => Err(program.error(ErrorKind::ArgumentConflict, mistake)),
            None => Ok(arguments),
        }
    }

    fn mistake(&self) -> Option<&'static str> {
        let generates = self.stage.is_some()
            || self.out.is_some()
            || self.dot
            || self.writing != Writing::default();
        let folder = self.folder.as_ref().map(|folder| folder.to_string_lossy());
        if self.command.is_some() && generates {
            Some("a stage, or an option of one, cannot stand before a command")
        } else if folder.is_some() && self.stage != Some(StageName::Sources) {
            Some("only `sources` takes a folder; with other stages, use `--out DIR`")
        } else if folder.is_some_and(|word| StageName::from_str(&word, false).is_ok()) {
            Some("give one stage at a time; for a folder of that name, use `--out DIR`")
        } else {
            None
        }
    }

    pub fn job(&self, mut options: Options) -> Job {
        options.out = self.out.clone().or(self.folder.clone());
        options.dot = self.dot;
        match self.stage {
            Some(StageName::Sources) => options.stages = vec![Stage::Sources],
            Some(StageName::Tests) => options.stages = vec![Stage::Tests],
            Some(StageName::Build) => options.stages = vec![Stage::Build],
            Some(StageName::All) | None => {}
        }
        self.writing.job(options)
    }
}

impl Render {
    pub fn job(&self, mut options: Options) -> Job {
        (options.out, options.outputs) = (Some(self.out.clone()), self.outputs.clone());
        Job { file: Some((self.file.clone(), self.language.clone())), ..self.writing.job(options) }
    }
}

impl Writing {
    fn job(&self, mut options: Options) -> Job {
        options.only = self.only.clone();
        let flags = [
            (self.check, Mode::Check),
            (self.check_stale, Mode::CheckStale),
            (self.diff, Mode::Diff),
        ];
        Job {
            options,
            file: None,
            mode: flags
                .into_iter()
                .find_map(|(is_set, mode)| is_set.then_some(mode))
                .unwrap_or(Mode::Write),
            licence: crate::output::Licence {
                prune: self.prune,
                force: self.force,
                unattended: self.watch,
            },
            watch: self.watch,
            depfile: self.depfile.clone(),
            depfile_target: self.depfile_target.clone(),
        }
    }
}

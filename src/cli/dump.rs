//! `defgen dump`.

use super::console::Console;
use crate::Options;
use crate::base::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .def file, a language of the project, or a bundled language
    #[arg(value_name = "LANGUAGE")]
    file: PathBuf,
    /// Whose rules to use [default: the file's stem]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

pub fn run(arguments: &Arguments, options: &Options, console: &Console) -> Result<()> {
    console.json(&crate::load(&arguments.file, arguments.language.as_deref(), options)?);
    Ok(())
}

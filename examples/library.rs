//! Calls defgen as a library, on the project around the current folder. `scripts/benchmark.py` times it.
//!
//! `library plan` lists the stale files, `library load LANGUAGE` counts a language's overloads, and
//! `library render LANGUAGE DIR` writes its default outputs.

use defgen::{Diagnostics, Options};
use std::process::ExitCode;

fn main() -> Result<ExitCode, Diagnostics> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut options = Options::default();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["plan"] => defgen::plan(&options)?.stale().for_each(|path| println!("{path}")),
        ["load", language] => {
            let builtins = defgen::load(language, None, &options)?.builtins;
            println!("{}", builtins.iter().map(|builtin| builtin.overloads.len()).sum::<usize>());
        }
        ["render", language, folder] => {
            options.out = Some(folder.into());
            defgen::render(language, None, &options)?.write()?;
        }
        _ => {
            eprintln!("usage: library plan | load LANGUAGE | render LANGUAGE DIR");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

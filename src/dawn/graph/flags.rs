//! The flags that the build declares. CMake takes any other for false, and so silently leaves out
//! all that a misspelled one guards.

use super::condition::Condition;
use super::directives;
use crate::base::inputs::Inputs;
use crate::base::{Diagnostic, Diagnostics, HashSet, Result, Span, paths};
use crate::dawn::build_rules::BuildRules;

#[derive(Debug)]
pub struct Flags {
    /// Every word of the files that declare flags, in lower case.
    words: HashSet<String>,
    /// Those files. If there are none, nothing shows a flag to be wrong.
    files: Vec<String>,
}

impl Flags {
    pub fn read(inputs: &Inputs, rules: &BuildRules) -> Result<Self> {
        let mut flags = Self { words: rules.flags.iter().cloned().collect(), files: Vec::new() };
        for path in &rules.flag_files {
            let Some(source) = inputs.optional(path, None)? else { continue };
            // A BUILD file that is generated only repeats the conditions.
            if paths::file_name(path).starts_with("BUILD.")
                && !directives::is_hand_written(&source)?
            {
                continue;
            }
            let text = source.text.to_ascii_lowercase();
            let code = text.lines().map(|line| line.split('#').next().unwrap_or(line));
            let words =
                code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
            for word in words {
                if !word.is_empty() && !flags.words.contains(word) {
                    flags.words.insert(word.to_owned());
                }
            }
            flags.files.push(path.clone());
        }
        Ok(flags)
    }

    /// Reads a condition, whose variables must all be declared.
    pub fn condition(&self, text: &str, place: &Span) -> Result<Condition> {
        let condition = Condition::parse(text, place)?;
        Diagnostics::gather(condition.literals().map(|one| self.check(&one.variable, place)))?;
        Ok(condition)
    }

    /// `place` is where the flag stands, or the text around it.
    pub fn check(&self, flag: &str, place: &Span) -> Result<()> {
        if self.files.is_empty() || self.words.contains(flag) {
            return Ok(());
        }
        let exact = place.text().find(flag).map(|at| {
            let start = place.range().start + at;
            place.source().span(start..start + flag.len())
        });
        let error = Diagnostic::error(format!("the build flag `{flag}` is not declared"))
            .at(exact.as_ref().unwrap_or(place))
            .note(format!("looked in {}", self.files.join(", ")))
            .help("declare it there, or add it to `flags` under `[build]` in defgen.toml");
        Err(error.suggest(flag, self.words.iter().map(String::as_str)).into())
    }
}

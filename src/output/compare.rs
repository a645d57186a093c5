//! Whether one file on disk is what the plan wants.

use crate::base::{Diagnostic, Result, limits, source};
use crate::output::header::HeaderFormat;
use crate::output::plan::{Output, Subject};
use std::io::ErrorKind;
use std::path::Path;

/// A file that must be written.
pub struct Update {
    pub path: String,
    pub was: Was,
    /// What is on disk; empty if nothing is.
    pub old: String,
    pub new: String,
    pub subject: Option<Subject>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Was {
    Missing,
    Stale,
    /// Not empty, and without the banner.
    HandWritten,
}

pub fn file(
    root: &Path,
    format: &HeaderFormat,
    output: &Output,
    this_year: &str,
) -> Result<Option<Update>> {
    let expected = format.reach() + output.body.len();
    let on_disk = match super::read_start(&root.join(&output.path), expected, limits::OUTPUT_BYTES)
    {
        Ok(bytes) => Some(bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => {
            return Err(Diagnostic::error(format!(
                "cannot read the output `{}`: {error}",
                output.path
            ))
            .into());
        }
    };
    let buffer = on_disk.as_deref().unwrap_or_default();
    let header = output.header.with_year(output.header.year_in(buffer).unwrap_or(this_year));
    if buffer.strip_prefix(header.as_bytes()) == Some(output.body.as_bytes()) {
        return Ok(None);
    }
    let (old, new) = (String::from_utf8_lossy(buffer), header + &output.body);
    if source::with_newlines(old.trim_start_matches('\u{feff}')) == source::with_newlines(&new) {
        return Ok(None);
    }
    let was = match on_disk {
        None => Was::Missing,
        Some(_) if old.trim().is_empty() || format.owner(buffer).is_some() => Was::Stale,
        Some(_) => Was::HandWritten,
    };
    Ok(Some(Update {
        path: output.path.clone(),
        was,
        old: old.into_owned(),
        new,
        subject: output.subject.clone(),
    }))
}

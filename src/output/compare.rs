//! Whether one file on disk is what the plan wants, and if not, whose it is.

use super::header::{Header, HeaderFormat};
use super::ownership::Owners;
use super::plan::{Output, Subject};
use crate::base::disk::Reader;
use crate::base::{Diagnostic, Result, source};
use std::io::ErrorKind;
use std::sync::Arc;

/// A file that must be written.
pub struct Update {
    pub path: String,
    pub was: Was,
    /// What is on disk; empty if nothing is.
    pub old: Vec<u8>,
    pub new: Draft,
    pub subject: Option<Subject>,
}

/// The text of a file, in parts. A test's header is most of it, and thousands share one.
pub struct Draft {
    header: Arc<Header>,
    year: String,
    body: String,
    prefers_crlf: bool,
}

impl Draft {
    pub fn text(&self) -> String {
        let text = self.header.around(&self.body, &self.year);
        if self.prefers_crlf && !text.contains('\r') { text.replace('\n', "\r\n") } else { text }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Was {
    Missing,
    Stale,
    /// Not empty, and not known to be generated.
    HandWritten,
}

/// The bytes at the output's path, if there is a file.
pub fn read<'r>(reader: &'r mut Reader, output: &Output) -> Result<Option<&'r [u8]>> {
    match output.read(reader) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => {
            Err(Diagnostic::error(format!("cannot read the output `{}`: {error}", output.path))
                .into())
        }
    }
}

pub fn file(
    on_disk: Option<&[u8]>,
    format: &HeaderFormat,
    owners: &Owners,
    output: Output,
    this_year: &str,
) -> Option<Update> {
    let Output { path, header, body, subject } = output;
    let old = on_disk.unwrap_or_default();
    if header.is_around(&body, old) {
        return None;
    }
    let (raw, encoding, is_damaged) = encoding_rs::UTF_8.decode(old);
    let text = source::with_newlines(&raw);
    let year = header.year_in(&text).unwrap_or(this_year).to_owned();
    if on_disk.is_some()
        && encoding == encoding_rs::UTF_8
        && !is_damaged
        && text == source::with_newlines(&header.around(&body, &year))
    {
        return None;
    }
    let is_generated = || match format.owner(old) {
        Some(named) => !owners.is_copy(&path, &named, &header.template),
        None if !header.has_banner() => owners.can_write(&path, &header.template),
        // Under a banner that the project no longer knows, only that banner can be lost.
        None => text.strip_suffix(body.as_str()).is_some_and(|start| {
            !header.template.is_empty()
                && start.contains(&header.template)
                && super::header::leading_comments(start) == start.len()
        }),
    };
    let was = match on_disk {
        None => Was::Missing,
        Some(_) if text.trim().is_empty() || is_generated() => Was::Stale,
        Some(_) => Was::HandWritten,
    };
    // A checkout with CRLF keeps it, so that only the lines that change differ.
    let prefers_crlf = raw.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n"));
    let new = Draft { header, year, body, prefers_crlf };
    Some(Update { path, was, old: old.to_vec(), new, subject })
}

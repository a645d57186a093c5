//! The comment atop each generated file: a licence with its year, and the banner that marks ownership.

use serde::Deserialize;
use std::sync::Arc;

/// How a project's headers read, without comment marks. In both texts `{year}` is the copyright
/// year, `{template}` the template's path, a line `{rule}` is 80 columns of comment marks, and a
/// line `{blank}` has no comment mark.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeaderFormat {
    pub text: String,
    /// For files that no template writes.
    pub text_without_template: Option<String>,
    /// The words that only this project's banners contain.
    pub marker: String,
}

/// A header with all but its year filled in.
#[derive(Debug)]
pub struct Header {
    /// The template that writes the file; empty if none does.
    pub template: String,
    /// The text, cut at each year.
    pieces: Vec<String>,
}

impl HeaderFormat {
    /// The header for files of `template`, where comments start with `comment`. `gap` stands
    /// between the header and the body.
    pub fn header(&self, template: &str, comment: &str, gap: &str) -> Arc<Header> {
        let text = self.text_without_template.as_ref().filter(|_| template.is_empty());
        let commented = text.unwrap_or(&self.text).lines().map(|line| match line {
            "{rule}" => comment.repeat(80 / comment.len().max(1)) + "\n",
            "{blank}" => "\n".to_owned(),
            "" => format!("{comment}\n"),
            line => format!("{comment} {line}\n"),
        });
        let text = commented.collect::<String>() + gap;
        // A line break in a file name must not end the comment.
        let name = template.replace(char::is_control, "?");
        let pieces = text.split("{year}").map(|piece| piece.replace("{template}", &name)).collect();
        Arc::new(Header { template: template.to_owned(), pieces })
    }

    /// How far into a file its banner can lie.
    pub fn reach(&self) -> usize {
        2 * self.text.len() + 1024
    }

    /// If `file` carries this project's banner, the template that the banner names (or "").
    pub fn owner<'a>(&self, file: &'a [u8]) -> Option<&'a str> {
        let head = &file[..file.len().min(self.reach())];
        let banner = &head[memchr::memmem::find(head, self.marker.as_bytes())?..];
        let banner = banner.utf8_chunks().next()?.valid();
        let banner = &banner[..banner.find("Do not modify this file directly")?];
        let named =
            banner.split_once("using the template:").and_then(|(_, rest)| rest.lines().nth(1));
        Some(named.and_then(|line| line.split_once("   ")).map_or("", |(_, path)| path.trim()))
    }
}

impl Header {
    pub fn with_year(&self, year: &str) -> String {
        self.pieces.join(year)
    }

    /// The copyright year in an earlier version of the file.
    pub fn year_in<'a>(&self, file: &'a [u8]) -> Option<&'a str> {
        let [before, _, ..] = &self.pieces[..] else { return None };
        let lead = before.rsplit('\n').next()?.as_bytes();
        let rest = match file.strip_prefix(before.as_bytes()) {
            Some(rest) => rest,
            None => &file[memchr::memmem::find(file, lead)? + lead.len()..],
        };
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        str::from_utf8(&rest[..digits]).ok().filter(|year| !year.is_empty())
    }
}

//! How each type of file writes a comment, and what must stand before one.

use crate::base::paths;

#[derive(Clone, Copy, PartialEq)]
pub enum Comment<'a> {
    /// Runs to the end of the line.
    Line(&'a str),
    /// Opened and closed on each line.
    Block(&'static str, &'static str),
    /// The format has none.
    Impossible,
}

const MARKUP: Comment = Comment::Block("<!--", "-->");
const STYLE_SHEET: Comment = Comment::Block("/*", "*/");

impl<'a> Comment<'a> {
    /// The comment for a file, where its template has `chosen` a prefix or left that to the file's type.
    pub fn of(path: &str, body: &str, chosen: Option<&'a str>) -> Self {
        let name = paths::file_name(path).to_lowercase();
        let by_type = match name.rsplit('.').next().unwrap_or_default() {
            "json" | "jsonl" | "ndjson" | "ipynb" | "csv" | "tsv" => Self::Impossible,
            "md" | "markdown" | "xml" | "html" | "htm" | "svg" | "xsd" | "xsl" | "plist"
            | "natvis" | "props" | "vcxproj" => MARKUP,
            _ if body.starts_with("<?xml") => MARKUP,
            "css" => STYLE_SHEET,
            "py" | "pyi" | "sh" | "bash" | "zsh" | "ps1" | "rb" | "pl" | "toml" | "yaml"
            | "yml" | "cmake" | "gn" | "gni" | "bzl" | "bazel" | "mk" | "ninja" | "makefile"
            | "dockerfile" | "gitignore" | "gitattributes" => Self::Line("#"),
            _ if name == "cmakelists.txt" => Self::Line("#"),
            "js" | "mjs" | "cjs" | "ts" | "rs" | "swift" => Self::Line("//"),
            "lua" | "sql" | "hs" => Self::Line("--"),
            "spvasm" | "ll" | "ini" => Self::Line(";"),
            "bat" | "cmd" => Self::Line("::"),
            _ if body.starts_with("#!") => Self::Line("#"),
            _ => Self::Line("//"),
        };
        match (by_type, chosen) {
            (Self::Line(_), Some(prefix)) => Self::Line(prefix),
            _ => by_type,
        }
    }

    /// One line of a header. `{rule}` is 80 columns of marks.
    pub fn line(self, text: &str) -> String {
        match (self, text) {
            (Self::Impossible, _) => String::new(),
            (Self::Line(prefix), "{rule}") => prefix.repeat(80 / prefix.len().max(1)) + "\n",
            (Self::Line(prefix), "") => format!("{prefix}\n"),
            (Self::Line(prefix), _) => format!("{prefix} {text}\n"),
            (Self::Block(..), "{rule}") => self.line(&"=".repeat(70)),
            (Self::Block(open, close), _) => format!("{open} {} {close}\n", self.inert(text)),
        }
    }

    /// `text` with what would end the comment drawn apart by a character of no width.
    pub fn inert(self, text: &str) -> String {
        match self {
            MARKUP => text.replace("--", "-\u{200b}-").replace("--", "-\u{200b}-"),
            STYLE_SHEET => text.replace("*/", "*\u{200b}/"),
            _ => text.to_owned(),
        }
    }
}

/// A line of a comment as it was before [`Comment::line`], less its `prefix`.
pub fn uncommented(line: &str, prefix: &str) -> Option<String> {
    let text = line.strip_prefix(prefix)?.trim_end().trim_end_matches("-->").trim_end_matches("*/");
    Some(text.trim().replace('\u{200b}', ""))
}

/// The length of what only works at the very start of a file: `#!`, `<?xml`, or Markdown's front matter.
pub fn opening_length(body: &str, comment: Comment) -> usize {
    let after = |end: &str| body.find(end).map(|at| at + end.len());
    let length = match body.as_bytes() {
        [b'#', b'!', b'[', ..] => None,
        [b'#', b'!', ..] => after("\n"),
        [b'<', b'?', b'x', b'm', b'l', ..] => {
            after("?>").map(|end| end + usize::from(body[end..].starts_with('\n')))
        }
        [b'-', b'-', b'-', b'\n', ..] if comment == MARKUP => after("\n---\n"),
        _ => None,
    };
    length.unwrap_or(0)
}

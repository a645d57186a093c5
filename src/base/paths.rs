//! Paths as text with `/`, the form that outputs and messages use on every platform.

use super::{Diagnostic, Result};
use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub fn text(name: &OsStr) -> Cow<'_, str> {
    // The lossy conversion is slow even where it loses nothing.
    name.to_str().map_or_else(|| name.to_string_lossy(), Into::into)
}

pub fn to_slash(path: &Path) -> String {
    let text = text(path.as_os_str());
    if cfg!(windows) {
        let plain = text.strip_prefix(r"\\?\UNC").map(|share| format!("/{share}"));
        plain.as_deref().unwrap_or(text.trim_start_matches(r"\\?\")).replace('\\', "/")
    } else {
        text.into_owned()
    }
}

/// `path` relative to `root` if it lies there, else whole.
pub fn display(root: &Path, path: &Path) -> String {
    to_slash(path.strip_prefix(root).unwrap_or(path))
}

/// The folder of a relative path; empty at the top.
pub fn parent(path: &str) -> &str {
    last_slash(path).map_or("", |at| &path[..at])
}

/// The folders around a relative path, innermost first, without the top.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}

pub fn file_name(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

fn last_slash(path: &str) -> Option<usize> {
    memchr::memrchr(b'/', path.as_bytes())
}

/// `folder/name`, where either may be empty.
pub fn child(folder: &str, name: &str) -> String {
    let slash = if folder.is_empty() || name.is_empty() { "" } else { "/" };
    [folder, slash, name].concat()
}

pub const TEMPLATE_ENDINGS: [&str; 2] = [".tmpl", ".tera"];

/// The file that `path` writes, if it is a template of either engine.
pub fn output_of(path: &str) -> Option<&str> {
    TEMPLATE_ENDINGS.iter().find_map(|ending| path.strip_suffix(ending))
}

/// Whether a stage takes a file of this name or path for a template, or for a part of one.
pub fn is_template(path: impl AsRef<OsStr>) -> bool {
    let path = path.as_ref().as_encoded_bytes();
    let whole = path.strip_suffix(b".inc").unwrap_or(path);
    TEMPLATE_ENDINGS.iter().any(|ending| whole.ends_with(ending.as_bytes()))
}

/// The rest of `path` below `folder`. Every path is below the empty folder.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// `folder/path` without `.` and `..`, or `None` if it is absolute or climbs above the top.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let is_absolute = |path: &str| path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    if is_absolute(folder) || is_absolute(path) {
        return None;
    }
    let mut joined = String::with_capacity(folder.len() + path.len() + 1);
    for part in parts(folder).chain(parts(path)) {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(parent(&joined).len()),
            _ if joined.is_empty() => joined.push_str(part),
            _ => joined.extend(["/", part]),
        }
    }
    Some(joined)
}

/// What stands between slashes of either kind. `split` takes several times as long.
pub fn parts(path: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(path);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.bytes().position(|byte| matches!(byte, b'/' | b'\\'));
        rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// Why Windows cannot have a file at a relative path. It would write to a device, to a hidden stream
/// of another file, or under another name.
pub fn unfit_for_windows(path: &str) -> Option<String> {
    if let Some(character) = path.chars().find(|character| r#"<>:"|?*"#.contains(*character)) {
        return Some(format!("Windows allows no `{character}` in a name"));
    }
    path.split('/').find_map(|name| {
        let stem = name.split('.').next()?.trim_end();
        match stem.to_ascii_lowercase().as_bytes() {
            b"aux"
            | b"con"
            | b"nul"
            | b"prn"
            | b"conin$"
            | b"conout$"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9'] => {
                Some(format!("Windows keeps the name `{stem}` for a device"))
            }
            _ => name
                .ends_with(['.', ' '])
                .then(|| "Windows drops a dot or space that ends a name".into()),
        }
    })
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(path)
        .map_err(|error| Diagnostic::error(format!("cannot use the path {path:?}: {error}")))?)
}

/// A file that the user named, in the form in which the root is a prefix of it if it lies there.
pub fn input(path: &Path) -> Result<PathBuf> {
    let path = absolute(path)?;
    let real_folder = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
    Ok(real_folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name)))
}

/// An absolute `path` without links, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| {
        let parts = path.parent().zip(path.file_name());
        parts.map_or_else(|| path.to_owned(), |(folder, name)| real(folder).join(name))
    })
}

/// The way from `folder` to `path`, both absolute. It is `path` itself if they are on different drives.
pub fn relative(folder: &Path, path: &Path) -> PathBuf {
    let mut ways = folder
        .ancestors()
        .enumerate()
        .filter_map(|(ups, top)| Some((ups, path.strip_prefix(top).ok()?)));
    ways.next().map_or(path.to_owned(), |(ups, rest)| {
        std::iter::repeat_n("..".as_ref(), ups).chain(rest).collect()
    })
}

/// The top of the git work tree around an absolute `path`.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

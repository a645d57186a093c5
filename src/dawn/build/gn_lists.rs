//! What makes every version of gn format alike.
//!
//! Since September 2025 gn tidies the lists that it sorts: it shortens the label `dir/x:x` to
//! `dir/x`, and drops repeated entries. For an era that has this we tidy first, which leaves any
//! gn nothing to do. For an earlier one we disguise the entries that a new gn would touch.

use crate::base::HashMap;
use std::ops::Range;

/// Ends a disguised entry. It sorts before all text, so the entry keeps its place.
const MARK: &str = "\u{1}";
/// Stands for the colon of an entry that is alone, whose width decides whether its line is broken.
const COLON: &str = "\u{2}";

/// A list that gn sorts.
struct List {
    holds_labels: bool,
    /// Its strings, with their quotes.
    entries: Vec<Range<usize>>,
}

type Edit = (Range<usize>, String);

pub fn tidy(text: &str) -> String {
    let mut edits = Vec::new();
    for list in lists(text) {
        let mut seen = HashMap::default();
        for bytes in list.entries {
            let written = contents(text, &bytes);
            let entry = shortened(written).filter(|_| list.holds_labels).unwrap_or(written);
            if seen.insert(entry, ()).is_some() {
                edits.push((with_separator(text, bytes), String::new()));
            } else if entry != written {
                edits.push((bytes, format!("\"{entry}\"")));
            }
        }
    }
    apply(text, edits)
}

pub fn disguise(text: &str) -> String {
    let mut edits = Vec::new();
    for list in lists(text) {
        let mut marks = HashMap::<&str, usize>::default();
        for bytes in &list.entries {
            let entry = contents(text, bytes);
            let is_long = list.holds_labels && shortened(entry).is_some();
            let count = *marks.entry(entry).and_modify(|it| *it += 1).or_insert(is_long.into());
            let disguised = match (count, list.entries.len()) {
                (0, _) => continue,
                (_, 1) => entry.replace(':', COLON),
                _ => entry.to_owned() + &MARK.repeat(count),
            };
            edits.push((bytes.clone(), format!("\"{disguised}\"")));
        }
    }
    apply(text, edits)
}

pub fn unmask(formatted: &str) -> String {
    formatted.replace(MARK, "").replace(COLON, ":")
}

fn contents<'a>(text: &'a str, quoted: &Range<usize>) -> &'a str {
    &text[quoted.start + 1..quoted.end - 1]
}

fn shortened(label: &str) -> Option<&str> {
    let (folder, name) = label.rsplit_once(':')?;
    (!folder.is_empty() && folder.rsplit('/').next() == Some(name)).then_some(folder)
}

/// An entry with its comma, and with its line if that would be left blank.
fn with_separator(text: &str, entry: Range<usize>) -> Range<usize> {
    let rest = &text[entry.end..];
    let rest = rest.trim_start().strip_prefix(',').unwrap_or(rest);
    let before = text[..entry.start].trim_end_matches(' ');
    match rest.trim_start_matches(' ').strip_prefix('\n') {
        Some(next_line) if before.ends_with('\n') => before.len()..text.len() - next_line.len(),
        _ => entry.start..text.len() - rest.len(),
    }
}

fn apply(text: &str, edits: Vec<Edit>) -> String {
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for (bytes, replacement) in edits {
        edited.extend([&text[done..bytes.start.max(done)], &replacement]);
        done = bytes.end;
    }
    edited + &text[done..]
}

/// The lists of `deps = [`, `sources += [` and their like, in order. Only whole entries count.
fn lists(text: &str) -> Vec<List> {
    let tokens: Vec<Range<usize>> = tokens(text).collect();
    let word = |at: usize| tokens.get(at).map_or("", |bytes| &text[bytes.clone()]);
    let list_at = |open: usize| {
        if word(open) != "[" || word(open - 1) != "=" {
            return None;
        }
        let name =
            word(open.checked_sub(if matches!(word(open - 2), "+" | "-") { 3 } else { 2 })?);
        let holds_labels = name.ends_with("deps") || name == "visibility";
        if name.contains('.') || !(holds_labels || name.ends_with("sources") || name == "public") {
            return None;
        }
        let is_entry = |&at: &usize| {
            let is_string = word(at).len() > 1 && word(at).starts_with('"');
            is_string && matches!((word(at - 1), word(at + 1)), ("[" | ",", "," | "]"))
        };
        let inside = (open + 1..tokens.len()).take_while(|&at| !matches!(word(at), "[" | "]"));
        let entries = inside.filter(is_entry).map(|at| tokens[at].clone()).collect();
        Some(List { holds_labels, entries })
    };
    (2..tokens.len()).filter_map(list_at).collect()
}

/// Strings, names and single marks, without comments. It ends at a string that does not.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.');
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n')?.1.trim_ascii_start();
        }
        let length = match rest.chars().next()? {
            '"' => string_length(rest.as_bytes())?,
            first if is_name(first) => rest.len() - rest.trim_start_matches(is_name).len(),
            mark => mark.len_utf8(),
        };
        let start = text.len() - rest.len();
        rest = &rest[length..];
        Some(start..start + length)
    })
}

fn string_length(quoted: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', quoted.get(at..)?)?;
        if quoted[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LISTS: &str = r#"deps += [
  "a/b:b",
  "a/b:c",
  "a/b",
  "x\":y" + z,  # "a/b",
]
public_deps = [ "${d}/e:e" ]
sources = [ "a/b:b", "f.h", "f.h" ]
configs = [ "a/b:b", "a/b:b" ]
scope.deps = [ "a/b:b" ]
"#;

    #[test]
    fn only_the_lists_that_gn_sorts_are_tidied() {
        let expected = LISTS
            .replace("  \"a/b:b\",\n  \"a/b:c\",\n  \"a/b\",\n", "  \"a/b\",\n  \"a/b:c\",\n")
            .replace("/e:e", "/e")
            .replace("\"f.h\", \"f.h\"", "\"f.h\", ");
        assert_eq!(tidy(LISTS), expected);
    }

    #[test]
    fn a_disguise_leaves_nothing_to_tidy_and_comes_off_whole() {
        let disguised = disguise(LISTS);
        assert_eq!(tidy(&disguised), disguised);
        assert_eq!(unmask(&disguised), LISTS);
    }

    #[test]
    fn text_that_is_cut_short_is_left_to_gn() {
        for (end, _) in LISTS.char_indices() {
            assert_eq!(unmask(&disguise(&LISTS[..end])), &LISTS[..end]);
            assert!(tidy(&LISTS[..end]).len() <= end);
        }
    }
}

//! Finds the point of a compiler's output, whatever the compiler.

use std::path::Path;

const LONGEST: usize = 200;

/// One line: the first that tells of an error, and the last cause that is given for it.
pub fn gist(output: &str, test: &Path) -> String {
    let name = test.file_name().unwrap_or_default().to_string_lossy();
    let output = anstream::adapter::strip_str(output).to_string();
    let output = output.replace(&*test.to_string_lossy(), &name);
    let lines = output.lines().map(|line| {
        let words: Vec<_> = line.split_whitespace().filter(|word| !word.contains(&*name)).collect();
        words.join(" ")
    });
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let tells = |line: &&String| {
        let line = line.to_lowercase();
        ["error", "panicked", "assert"].iter().any(|word| line.contains(word))
    };
    let first = lines.iter().find(tells).or(lines.first()).map_or("", String::as_str);
    let cause = lines
        .iter()
        .rev()
        .find_map(|line| line.strip_prefix("= ").filter(|cause| !cause.starts_with("note:")));
    let gist = cause.map_or(first.into(), |cause| format!("{first}: {cause}"));
    gist.chars().take(LONGEST).collect()
}

/// `gist` without what varies from one test to the next: what is quoted or bracketed, and words
/// with digits or angle brackets, which are places and types.
pub fn kind(gist: &str) -> String {
    let mut kind = String::new();
    let mut rest = gist;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let is_apostrophe = first == '\'' && kind.ends_with(char::is_alphabetic);
        let closer = match first {
            '\'' | '"' | '`' if !is_apostrophe => Some(first),
            '‘' => Some('’'),
            '(' => Some(')'),
            '{' => Some('}'),
            _ => None,
        };
        match closer.and_then(|closer| rest.split_once(closer)) {
            Some((_, after)) => {
                kind.push('_');
                rest = after;
            }
            None => kind.push(first),
        }
    }
    let varies = |word: &&str| word.contains(|c: char| c.is_ascii_digit() || "<>".contains(c));
    kind.split(' ').filter(|word| !varies(word)).collect::<Vec<_>>().join(" ")
}

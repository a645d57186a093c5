//! The wildcards of Dawn's configuration files. They are not globs: `**` is any text wherever it
//! stands, as in `**:test`, and brackets and braces are ordinary characters.

/// Whether all of `text` matches. `?` is one character and `*` any number, neither being a `/`.
pub fn matches(pattern: &str, text: &str) -> bool {
    // Most texts differ at once, and then the wildcards need not be sought.
    let differs = |(a, b): &(u8, u8)| a != b || is_wildcard(*a);
    if pattern.bytes().zip(text.bytes()).find(differs).is_some_and(|(a, _)| !is_wildcard(a)) {
        return false;
    }
    let head = fixed_start(pattern);
    let Some(text) = text.strip_prefix(head) else { return false };
    let pattern = &pattern[head.len()..];
    let tail = &pattern[pattern.bytes().rposition(is_wildcard).map_or(0, |at| at + 1)..];
    let Some(text) = text.strip_suffix(tail) else { return false };
    match &pattern[..pattern.len() - tail.len()] {
        "" => text.is_empty(),
        "*" => !text.contains('/'),
        "**" => true,
        middle => search(middle, text),
    }
}

pub fn matches_any(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, text))
}

/// The part before the first wildcard.
pub fn fixed_start(pattern: &str) -> &str {
    &pattern[..pattern.bytes().position(is_wildcard).unwrap_or(pattern.len())]
}

fn is_wildcard(byte: u8) -> bool {
    matches!(byte, b'*' | b'?')
}

/// Whether a character would end or change a name in GN, CMake or Bazel.
pub fn breaks_build_files(letter: char) -> bool {
    matches!(letter, '"' | '\\' | '$' | ';' | '#' | ':' | '(' | ')' | '[' | ']' | '\u{fffd}')
        || letter.is_whitespace()
        || letter.is_control()
}

/// Follows every way to match at once, so that no pattern takes exponential time.
fn search(pattern: &str, text: &str) -> bool {
    let text: Vec<char> = text.chars().collect();
    // Whether the pattern so far can match the first so many characters.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    let mut symbols = pattern.chars().peekable();
    while let Some(symbol) = symbols.next() {
        if symbol == '*' {
            let crosses_folders = symbols.next_if_eq(&'*').is_some();
            for (at, &letter) in text.iter().enumerate() {
                reached[at + 1] |= reached[at] && (crosses_folders || letter != '/');
            }
        } else {
            for (at, &letter) in text.iter().enumerate().rev() {
                reached[at + 1] =
                    reached[at] && if symbol == '?' { letter != '/' } else { letter == symbol };
            }
            reached[0] = false;
        }
    }
    reached[text.len()]
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn only_a_double_star_crosses_folders() {
        for (pattern, yes, no) in [
            ("a/b", "a/b", "a/bc"),
            ("a/*", "a/b.h", "a/b/c.h"),
            ("a/**", "a/b/c.h", "b/a/c.h"),
            ("**:test", "a/b:test", "a/b:test_cmd"),
            ("**/*.def", "a/b/c.def", "c.def"),
            ("a?c*", "aécd", "a/cd"),
            ("ab*ba", "abba", "aba"),
            ("[a]{b}", "[a]{b}", "ab"),
        ] {
            assert!(matches(pattern, yes), "{pattern} {yes}");
            assert!(!matches(pattern, no), "{pattern} {no}");
        }
    }
}

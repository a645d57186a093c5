//! Users' text inside C++, where it must stay text.

/// `text` as a C++ string literal.
pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            // `??` could start a trigraph.
            '?' if literal.ends_with('?') => literal.push_str("\\?"),
            _ if character.is_ascii_control() => {
                literal.push_str(&format!("\\{:03o}", character as u8))
            }
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// `text` as the rest of a `//` comment: on one line, and not continued by a final backslash.
pub fn comment(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.ends_with('\\') || line.ends_with("??/") { line + " ." } else { line }
}

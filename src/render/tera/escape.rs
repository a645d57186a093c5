//! Users' text inside code and documents, where it must stay text.

/// `text` as a C++ string literal.
pub fn cpp_string(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            // `??` could start a trigraph.
            '?' if literal.ends_with('?') => literal.push_str("\\?"),
            ' '..='~' => literal.push(character),
            // As bytes, the text is UTF-8 whatever the compiler's code page.
            _ => literal.extend(character.to_string().bytes().map(|byte| format!("\\{byte:03o}"))),
        }
    }
    literal + "\""
}

/// `text` as the rest of a `//` comment: on one line, and not continued by a final backslash.
pub fn cpp_comment(text: &str) -> String {
    // Compilers warn of the characters that change the direction of writing.
    let is_unfit =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let line = text.replace(is_unfit, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    if line.ends_with('\\') || line.ends_with("??/") { line + " ." } else { line }
}

/// `text` as a Rust string literal.
pub fn rust_string(text: &str) -> String {
    format!("{text:?}")
}

/// `text` as one line of Markdown, in which nothing is markup. It can stand in a table's cell.
pub fn markdown(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let starts_a_block = match character {
            '-' | '+' | '=' => at == 0,
            '.' | ')' => at > 0 && at == digits,
            _ => false,
        };
        if starts_a_block || "\\`*_[]<>|&~#$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// `text` as a code span of Markdown, on one line.
pub fn markdown_code(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let longest_run = line.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    if line.is_empty() { line } else { format!("{fence}{gap}{line}{gap}{fence}") }
}

//! Escapes text for Go source, HTML, JavaScript and URLs.

use std::fmt::Write;

/// Letters, marks, numbers, punctuation, symbols and the plain space.
pub fn is_printable(letter: char) -> bool {
    if letter.is_ascii() {
        return !letter.is_ascii_control();
    }
    // Rust leaves the same categories unescaped, once a mark has something to combine with.
    String::from_iter(['a', letter]).escape_debug().nth(1) == Some(letter)
}

/// `text` as a Go literal between `quote`s.
pub fn quoted(text: &str, quote: char, ascii_only: bool) -> String {
    let mut out = String::from(quote);
    for letter in text.chars() {
        let code = u32::from(letter);
        _ = match letter {
            _ if letter == quote || letter == '\\' => write!(out, "\\{letter}"),
            _ if is_printable(letter) && (letter.is_ascii() || !ascii_only) => {
                out.write_char(letter)
            }
            '\x07'..='\r' => write!(out, "\\{}", char::from(b"abtnvfr"[code as usize - 7])),
            '\0'..='\x7f' => write!(out, "\\x{code:02x}"),
            '\u{80}'..='\u{ffff}' => write!(out, "\\u{code:04x}"),
            _ => write!(out, "\\U{code:08x}"),
        };
    }
    out.push(quote);
    out
}

pub fn html(letter: char, out: &mut String) {
    match letter {
        '<' => out.push_str("&lt;"),
        '>' => out.push_str("&gt;"),
        '&' => out.push_str("&amp;"),
        '"' => out.push_str("&#34;"),
        '\'' => out.push_str("&#39;"),
        '\0' => out.push(char::REPLACEMENT_CHARACTER),
        _ => out.push(letter),
    }
}

pub fn js(letter: char, out: &mut String) {
    let is_special = match letter {
        '\0'..' ' | '<' | '>' | '&' | '=' => true,
        _ => !letter.is_ascii() && !is_printable(letter),
    };
    match letter {
        '\\' | '\'' | '"' => out.extend(['\\', letter]),
        _ if is_special => _ = write!(out, "\\u{:04X}", u32::from(letter)),
        _ => out.push(letter),
    }
}

pub fn url_query(letter: char, out: &mut String) {
    match letter {
        ' ' => out.push('+'),
        _ if letter.is_ascii_alphanumeric() || "-_.~".contains(letter) => out.push(letter),
        _ => {
            letter.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(out, "%{byte:02X}"))
        }
    }
}

//! The verbs of integers and strings. Each function says whether the verb suits its type.

use super::{Spec, escape};
use std::fmt::Write;

pub fn integer(spec: &Spec, number: i64, out: &mut String) -> bool {
    let size = number.unsigned_abs();
    let letter = u32::try_from(number).ok().and_then(char::from_u32);
    let letter_text = || letter.unwrap_or(char::REPLACEMENT_CHARACTER).to_string();
    match spec.verb {
        'v' | 'd' => digits(spec, number < 0, "", size.to_string(), out),
        'b' => digits(spec, number < 0, "0b", format!("{size:b}"), out),
        'o' | 'O' => digits(spec, number < 0, "0", format!("{size:o}"), out),
        'x' => digits(spec, number < 0, "0x", format!("{size:x}"), out),
        'X' => digits(spec, number < 0, "0X", format!("{size:X}"), out),
        'c' => spec.pad(&letter_text(), out),
        'q' => spec.pad(&escape::quoted(&letter_text(), '\'', spec.plus), out),
        'U' => {
            let least = spec.precision.unwrap_or(0).max(4);
            let mut text = format!("U+{}", zero_filled(format!("{number:X}"), least));
            if let Some(letter) = letter.filter(|it| spec.sharp && escape::is_printable(*it)) {
                _ = write!(text, " '{letter}'");
            }
            spec.pad_with_spaces(&text, out);
        }
        _ => return false,
    }
    true
}

/// Rust's own widths stop at 65,535, and Go's go further.
pub fn zero_filled(digits: String, least: usize) -> String {
    "0".repeat(least.saturating_sub(digits.len())) + &digits
}

/// `prefix` is what the `#` flag adds.
fn digits(spec: &Spec, is_negative: bool, prefix: &str, digits: String, out: &mut String) {
    let sign = spec.sign(is_negative);
    let least = match spec.precision {
        Some(0) if digits == "0" => return spec.pad_with_spaces("", out),
        Some(precision) => precision,
        None if spec.pads_with_zeros() => spec.width.saturating_sub(sign.len()),
        None => 0,
    };
    let digits = zero_filled(digits, least);
    let prefix =
        if !spec.sharp || (prefix == "0" && digits.starts_with('0')) { "" } else { prefix };
    let octal = if spec.verb == 'O' { "0o" } else { "" };
    spec.pad_with_spaces(&[sign, octal, prefix, &digits].concat(), out);
}

pub fn string(spec: &Spec, text: &str, out: &mut String) -> bool {
    let cut_at = spec.precision.and_then(|most| text.char_indices().nth(most));
    let cut = cut_at.map_or(text, |(at, _)| &text[..at]);
    let needs_escapes =
        |letter: char| matches!(letter, '`' | '\u{feff}' | '\0'..' ' | '\x7f') && letter != '\t';
    match spec.verb {
        'v' if spec.go_syntax => spec.pad(&escape::quoted(cut, '"', false), out),
        'v' | 's' => spec.pad(cut, out),
        'q' if spec.sharp && !cut.contains(needs_escapes) => spec.pad(&format!("`{cut}`"), out),
        'q' => spec.pad(&escape::quoted(cut, '"', spec.plus), out),
        'x' | 'X' => {
            let mut hex = String::new();
            for (at, byte) in text.bytes().take(spec.precision.unwrap_or(usize::MAX)).enumerate() {
                let gap = if spec.space && at > 0 { " " } else { "" };
                let prefix = if spec.sharp && (spec.space || at == 0) { "0x" } else { "" };
                _ = write!(hex, "{gap}{prefix}{byte:02x}");
            }
            if spec.verb == 'X' {
                hex.make_ascii_uppercase();
            }
            spec.pad(&hex, out);
        }
        _ => return false,
    }
    true
}

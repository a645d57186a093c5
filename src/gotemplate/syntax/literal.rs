//! The values of Go's string, character and number literals. Errors are one line.

use super::tree::{Constant, Kind};

/// `literal` includes its quotes.
pub fn string(literal: &str) -> Result<String, String> {
    let mut rest = &literal[1..literal.len() - 1];
    if literal.starts_with('`') || !rest.contains('\\') {
        return Ok(rest.to_owned());
    }
    let mut bytes = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        match take_unit(&mut rest, '"')? {
            Unit::Byte(byte) => bytes.push(byte),
            Unit::Char(letter) => bytes.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    String::from_utf8(bytes).map_err(|_| "the escapes in this string are not valid UTF-8".into())
}

/// `literal` includes its quotes.
pub fn character(literal: &str) -> Result<i64, String> {
    let not_one = || format!("`{literal}` must hold exactly one character");
    let mut rest = Some(&literal[1..literal.len() - 1]).filter(|inside| !inside.is_empty());
    let rest = rest.as_mut().ok_or_else(not_one)?;
    match take_unit(rest, '\'')? {
        _ if !rest.is_empty() => Err(not_one()),
        Unit::Byte(byte) => Ok(byte.into()),
        Unit::Char(letter) => Ok(u32::from(letter).into()),
    }
}

enum Unit {
    Byte(u8),
    Char(char),
}

/// Takes one character or escape off the front of `rest`, which is not empty.
fn take_unit(rest: &mut &str, quote: char) -> Result<Unit, String> {
    let whole = *rest;
    let mut letters = whole.chars();
    let (first, second) = (letters.next().unwrap_or_default(), letters.next().unwrap_or_default());
    if first != '\\' {
        *rest = &whole[first.len_utf8()..];
        return Ok(Unit::Char(first));
    }
    let (skipped, length, radix) = match second {
        'x' => (2, 4, 16),
        'u' => (2, 6, 16),
        'U' => (2, 10, 16),
        '0'..='7' => (1, 4, 8),
        _ => {
            *rest = letters.as_str();
            return match "abtnvfr".find(second) {
                Some(offset) => Ok(Unit::Byte(7 + offset as u8)),
                None if second == '\\' || second == quote => Ok(Unit::Char(second)),
                None => Err(format!("unknown escape `\\{second}`")),
            };
        }
    };
    let digits = whole.get(skipped..length).filter(|digits| !digits.starts_with('+'));
    let code = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
    let unit = code.and_then(|code| match second {
        'u' | 'U' => char::from_u32(code).map(Unit::Char),
        _ => u8::try_from(code).ok().map(Unit::Byte),
    });
    let (escape, after) = whole.split_at(whole.ceil_char_boundary(length));
    *rest = after;
    unit.ok_or_else(|| format!("`{escape}` is not a valid escape"))
}

pub fn number(literal: &str) -> Result<Kind, String> {
    let parsed = match literal.strip_suffix('i') {
        Some(parts) => complex(parts).map(Kind::Constant),
        None => real(literal),
    };
    parsed.ok_or_else(|| format!("`{literal}` is not a number that Go can hold"))
}

fn real(literal: &str) -> Option<Kind> {
    let (is_negative, radix, digits) = split_number(literal)?;
    let marks: &[char] = if radix == 16 { &['.', 'p'] } else { &['.', 'e'] };
    if digits.contains(marks) {
        return float(literal).map(Constant::Float).map(Kind::Constant);
    }
    let radix = if radix == 10 && digits.starts_with('0') { 8 } else { radix };
    let size = u64::from_str_radix(&digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    match i64::try_from(if is_negative { -i128::from(size) } else { size.into() }) {
        Ok(number) => Some(Kind::Constant(Constant::Int(number))),
        Err(_) if is_negative => None,
        Err(_) => Some(Kind::Refusal(format!("`{literal}` is too large for an integer").into())),
    }
}

/// `2` or `1+2`, from `2i` or `1+2i`.
fn complex(parts: &str) -> Option<Constant> {
    if let Some(imaginary) = float(parts) {
        return Some(Constant::Complex(0.0, imaginary));
    }
    // The imaginary part may have one more sign, in its exponent.
    parts
        .rmatch_indices(['+', '-'])
        .take(2)
        .find_map(|(at, _)| Some(Constant::Complex(float(&parts[..at])?, float(&parts[at..])?)))
}

fn float(literal: &str) -> Option<f64> {
    let (is_negative, radix, digits) = split_number(literal)?;
    let size = match radix {
        10 if !digits.starts_with(['+', '-']) => digits.parse().ok()?,
        16 => hex_float(&digits)?,
        _ => return None,
    };
    size.is_finite().then_some(if is_negative { -size } else { size })
}

fn hex_float(digits: &str) -> Option<f64> {
    let (mantissa, exponent) = digits.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut bits = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if bits >> 60 == 0 {
            bits = bits << 4 | digit;
        } else {
            // Digits past the precision matter only to rounding.
            bits |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // In two halves, so that neither power of two overflows by itself.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    Some(bits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// Whether it is negative, the radix of its prefix, and the rest in lower case without `_`.
fn split_number(literal: &str) -> Option<(bool, u32, String)> {
    let lower = literal.strip_prefix(['+', '-']).unwrap_or(literal).to_ascii_lowercase();
    let radix = match lower.get(..2) {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => 10,
    };
    let prefix = if radix == 10 { 0 } else { 2 };
    let is_digit = |letter: char| letter.is_digit(radix.max(10));
    let separates_digits = |(at, _): (usize, &str)| {
        (lower[..at].ends_with(is_digit) || (prefix > 0 && at == prefix))
            && lower[at + 1..].starts_with(is_digit)
    };
    let is_valid = lower.match_indices('_').all(separates_digits);
    is_valid.then(|| (literal.starts_with('-'), radix, lower[prefix..].replace('_', "")))
}

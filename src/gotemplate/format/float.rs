//! The verbs of floating-point numbers.

use super::Spec;
use super::scalar::zero_filled;

/// No `f64` has more decimal places, so further ones are zeros.
const MOST_PLACES: usize = 1100;
const FRACTION_BITS: u32 = 52;

/// Says whether the verb suits the type.
pub fn float(spec: &Spec, number: f64, out: &mut String) -> bool {
    if !suits(spec.verb) {
        return false;
    }
    if !number.is_finite() {
        let signed = Spec { plus: spec.plus || (number.is_infinite() && !spec.space), ..*spec };
        let name = if number.is_nan() { "NaN" } else { "Inf" };
        spec.pad_with_spaces(&[signed.sign(number < 0.0), name].concat(), out);
        return true;
    }
    let size = number.abs();
    let (mut digits, mut exponent) = match spec.verb {
        'e' | 'E' => {
            let (digits, power) = scientific(size, spec.precision.or(Some(6)));
            (digits, format!("e{power:+03}"))
        }
        'f' | 'F' => (fixed(size, spec.precision.unwrap_or(6)), String::new()),
        'x' | 'X' => hexadecimal(size, spec.precision),
        'b' => {
            let (mantissa, power) = binary(size);
            (mantissa.to_string(), format!("p{power:+}"))
        }
        _ => general(size, spec.precision),
    };
    if spec.verb.is_ascii_uppercase() {
        digits.make_ascii_uppercase();
        exponent.make_ascii_uppercase();
    }
    if spec.sharp && spec.verb != 'b' {
        keep_point(spec, &mut digits);
    }
    let sign = spec.sign(number.is_sign_negative());
    let least = if spec.pads_with_zeros() { spec.width.saturating_sub(sign.len()) } else { 0 };
    spec.pad_with_spaces(&[sign, &zero_filled(digits + &exponent, least)].concat(), out);
    true
}

pub fn suits(verb: char) -> bool {
    "vbeEfFgGxX".contains(verb)
}

/// The `#` flag: always a point, and for some verbs all the significant digits asked for.
fn keep_point(spec: &Spec, digits: &mut String) {
    let wanted = if "vgGx".contains(spec.verb) { spec.precision.unwrap_or(6) } else { 0 };
    let significant = digits.trim_start_matches(['0', '.']).replace('.', "").len();
    let shown = if digits == "0" { 1 } else { significant };
    if !digits.contains('.') {
        digits.push('.');
    }
    digits.push_str(&"0".repeat(wanted.saturating_sub(shown)));
}

fn fixed(size: f64, places: usize) -> String {
    let exact = places.min(MOST_PLACES);
    format!("{size:.exact$}") + &"0".repeat(places - exact)
}

/// `d.ddd` and its power of ten. Without `places`, the fewest digits that read back the same.
fn scientific(size: f64, places: Option<usize>) -> (String, i32) {
    let exact = places.map(|places| places.min(MOST_PLACES));
    let text = exact.map_or_else(|| format!("{size:e}"), |exact| format!("{size:.exact$e}"));
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    let zeros = "0".repeat(places.unwrap_or(0).saturating_sub(MOST_PLACES));
    (digits.to_owned() + &zeros, power.parse().unwrap_or(0))
}

/// `%g`: an exponent only for very small and large numbers, and no trailing zeros.
fn general(size: f64, precision: Option<usize>) -> (String, String) {
    let significant = precision.map(|precision| precision.max(1));
    let (digits, power) = scientific(size, significant.map(|count| count - 1));
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    if power < -4 || power >= significant.unwrap_or(6) as i32 {
        return (trimmed(&digits), format!("e{power:+03}"));
    }
    let places = significant.map(|count| (count as i32 - 1 - power) as usize);
    (places.map_or_else(|| size.to_string(), |places| trimmed(&fixed(size, places))), String::new())
}

/// An integer, and the power of two that it is multiplied by.
fn binary(size: f64) -> (u64, i32) {
    let fraction = size.to_bits() & ((1 << FRACTION_BITS) - 1);
    match (size.to_bits() >> FRACTION_BITS) as i32 {
        0 => (fraction, -1074),
        biased => (fraction | 1 << FRACTION_BITS, biased - 1075),
    }
}

fn hexadecimal(size: f64, places: Option<usize>) -> (String, String) {
    const ALL_PLACES: usize = FRACTION_BITS as usize / 4;
    let (mut mantissa, mut power) = binary(size);
    if mantissa == 0 {
        power = 0;
    } else {
        let shift = FRACTION_BITS - mantissa.ilog2();
        mantissa <<= shift;
        power += (FRACTION_BITS - shift) as i32;
    }
    if let Some(places) = places.filter(|places| *places < ALL_PLACES) {
        let unit = 1u64 << (4 * (ALL_PLACES - places));
        // To the nearest unit, and a tie to the even one.
        mantissa = (mantissa + unit / 2 - 1 + (mantissa / unit) % 2) / unit * unit;
        if mantissa >> FRACTION_BITS > 1 {
            mantissa /= 2;
            power += 1;
        }
    }
    let all = format!("{mantissa:014x}");
    let (whole, fraction) = (&all[..1], all[1..].trim_end_matches('0'));
    let zeros = "0".repeat(places.unwrap_or(0).saturating_sub(fraction.len()));
    let point = if fraction.is_empty() && zeros.is_empty() { "" } else { "." };
    (format!("0x{whole}{point}{fraction}{zeros}"), format!("p{power:+03}"))
}

//! Turning names into C++ identifiers, matching them, and guessing at misspelled ones.

/// `texture_2d_array` becomes `Texture2DArray`, as in Tint's identifiers.
pub fn pascal_case(name: &str) -> String {
    let mut pascal = String::with_capacity(name.len());
    let mut starts_word = true;
    for letter in name.chars() {
        match letter {
            '_' | ' ' => {}
            _ if starts_word => pascal.extend(letter.to_uppercase()),
            _ => pascal.push(letter),
        }
        starts_word = matches!(letter, '_' | ' ') || letter.is_numeric();
    }
    pascal
}

pub fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_numeric())
        && word.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Whether `path` reads like `core::type`.
pub fn is_namespace(path: &str) -> bool {
    path.strip_prefix("::").unwrap_or(path).split("::").all(is_identifier)
}

/// Whether `name` matches `glob`, in which `*` stands for any text. Nothing else is special,
/// because names include operators such as `[` and `!`.
pub fn matches(glob: &str, name: &str) -> bool {
    if glob.bytes().next().is_some_and(|first| first != b'*' && name.bytes().next() != Some(first))
    {
        return false;
    }
    let mut pieces = glob.split('*');
    let Some(mut rest) = pieces.next().and_then(|first| name.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

/// The known name that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_of(word, &mut known.into_iter())
}

/// Compiled once, not for each of the many callers.
fn closest_of<'a>(word: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 100;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let lower = word.to_lowercase();
    let allowed = word.len().div_ceil(3).min(word.len().saturating_sub(1));
    known
        .filter(|name| *name != word && name.len().abs_diff(word.len()) <= allowed)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        // Of two that are equally near, the one with the same letters: `lnit` is `lint`, not `init`.
        .min_by_key(|&(distance, name)| {
            (
                distance,
                lower.chars().filter(|&letter| !name.to_lowercase().contains(letter)).count(),
                name,
            )
        })
        .map(|(_, name)| name)
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

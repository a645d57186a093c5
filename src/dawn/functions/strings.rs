//! The functions on strings, where they differ from Rust's or must stay within a limit.

use super::lists;
use crate::base::HashSet;
use crate::gotemplate::limits::{self, Budget};
use crate::gotemplate::{Args, Fault, Host, Reply, Value};

/// Go changes case one character for one, so `ß` stays as it is.
pub fn upper(letter: char) -> char {
    let mut changed = letter.to_uppercase();
    if changed.len() == 1 { changed.next().unwrap_or(letter) } else { letter }
}

pub fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

/// Capitalises each word. Digits and `_` are parts of words.
pub fn title(text: &str) -> String {
    let mut starts_word = true;
    let capitalise = |letter: char| {
        let shown = if starts_word { upper(letter) } else { letter };
        starts_word = match letter.is_ascii() {
            true => !letter.is_ascii_alphanumeric() && letter != '_',
            false => letter.is_whitespace(),
        };
        shown
    };
    let mut title = String::with_capacity(text.len());
    title.extend(text.chars().map(capitalise));
    title
}

/// Drops the characters of `cutset` from one end.
pub fn trim<'t>(budget: &mut Budget, text: &'t str, cutset: &str, from_start: bool) -> &'t str {
    let cut: HashSet<char> = cutset.chars().collect();
    let is_cut = |letter| cut.contains(&letter);
    let kept =
        if from_start { text.trim_start_matches(is_cut) } else { text.trim_end_matches(is_cut) };
    budget.count_formatted(cutset.len() + text.len() - kept.len());
    kept
}

pub fn join<'a, H: Host<'a>>(
    host: &H,
    budget: &mut Budget,
    args: Args<'_, 'a, H::Object>,
) -> Reply<'a, H::Object> {
    let (items, gap) = (lists::items(host, args.exactly(2)?, 0)?, args.text(1)?);
    let texts: Option<Vec<&str>> = items.iter().map(Value::as_text).collect();
    let texts = texts.ok_or(Fault::Argument { position: 0, wanted: "a list of strings" })?;
    let bytes = texts.iter().fold(0usize, |sum, text| sum.saturating_add(text.len() + gap.len()));
    limits::check_text(bytes.saturating_sub(gap.len()))?;
    budget.count(texts.len());
    Ok(texts.join(gap).into())
}

pub fn repeat<'a, O>(args: Args<'_, 'a, O>) -> Reply<'a, O> {
    let (text, count) = (args.exactly(2)?.text(0)?, args.int(1)?);
    let count = usize::try_from(count).map_err(|_| format!("cannot repeat {count} times"))?;
    limits::check_text(text.len().saturating_mul(count))?;
    Ok(text.repeat(count).into())
}

/// An empty `gap` splits into characters.
pub fn split<'a, O>(budget: &mut Budget, text: &str, gap: &str) -> Reply<'a, O> {
    /// What allocating one piece costs.
    const STEPS_PER_PIECE: usize = 8;
    let pieces = || text.split(gap).filter(|piece| !gap.is_empty() || !piece.is_empty());
    let count = pieces().take(limits::LIST_ITEMS + 1).count();
    limits::check_list(count)?;
    budget.count(STEPS_PER_PIECE * count);
    Ok(Value::list("[]string", pieces().map(Value::copy_text)))
}

/// Replaces in one pass. Where several pairs match, the first one wins; an empty string matches
/// once at each place.
pub fn replace<'a, O>(budget: &mut Budget, args: Args<'_, 'a, O>) -> Reply<'a, O> {
    let mut rest = args.text(0)?;
    if args.all().len().is_multiple_of(2) {
        return Err("`Replace` takes pairs of old and new text after its first argument".into());
    }
    let pairs = (1..args.all().len()).step_by(2).map(|at| Ok((args.text(at)?, args.text(at + 1)?)));
    let pairs = pairs.collect::<Result<Vec<_>, Fault>>()?;
    let steps_per_place: usize = pairs.iter().map(|(old, _)| 1 + old.len() / 64).sum();
    budget.count(rest.len().saturating_mul(1 + steps_per_place));
    budget.check()?;

    let mut replaced = String::with_capacity(rest.len());
    let mut matched_empty = false;
    loop {
        let matches = |old: &str| has_prefix(rest, old) && !(matched_empty && old.is_empty());
        if let Some((old, new)) = pairs.iter().find(|(old, _)| matches(old)) {
            replaced.push_str(new);
            rest = &rest[old.len()..];
            matched_empty = old.is_empty();
        } else if let Some(letter) = rest.chars().next() {
            replaced.push(letter);
            rest = &rest[letter.len_utf8()..];
            matched_empty = false;
        } else {
            return Ok(replaced.into());
        }
        limits::check_text(replaced.len())?;
    }
}

/// Most texts differ in the first byte, which is quicker to see than to ask.
#[inline]
pub fn has_prefix(text: &str, part: &str) -> bool {
    part.is_empty() || (text.bytes().next() == part.bytes().next() && text.starts_with(part))
}

//! The filters that templates have besides Tera's own.

use super::check::Signature;
use super::escape;
use super::limits::meter;
use crate::base::names;
use indexmap::IndexMap;
use tera::{Error, Kwargs, Map, State, Tera, TeraResult, Value};

type TextFilter = fn(&str) -> String;

/// The filters that make text of text, and take no arguments.
const TEXT_FILTERS: [(&str, TextFilter); 10] = [
    ("pascal_case", names::pascal_case),
    ("camel_case", camel_case),
    ("snake_case", snake_case),
    ("screaming_snake_case", |name| words(name).join("_").to_uppercase()),
    ("kebab_case", |name| words(name).join("-").to_lowercase()),
    ("cpp_string", escape::cpp_string),
    ("cpp_comment", escape::cpp_comment),
    ("rust_string", escape::rust_string),
    ("markdown", escape::markdown),
    ("markdown_code", escape::markdown_code),
];

/// The others. All but `json` stand in for one of Tera's.
const OTHERS: [Signature; 4] = [
    ("json", &["pretty"]),
    ("group_by", &["attribute"]),
    ("join", &["sep"]),
    ("replace", &["from", "to"]),
];

pub fn signatures() -> impl Iterator<Item = Signature> {
    TEXT_FILTERS.iter().map(|&(name, _)| (name, &[][..])).chain(OTHERS)
}

pub fn register(tera: &mut Tera) {
    for (name, filter) in TEXT_FILTERS {
        tera.register_filter(name, move |text: &str, _: Kwargs, _: &State| filter(text));
    }
    tera.register_filter("json", json);
    tera.register_filter("group_by", group_by);
    tera.register_filter("join", join);
    tera.register_filter("replace", replace);
}

/// The words of a name in any case: `textureLoad`, `texture_2d`, `HTMLParser`. Digits stay with their word.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
        let (mut start, mut previous) = (0, None::<char>);
        for (at, letter) in part.char_indices() {
            let goes_on_small = part[at + letter.len_utf8()..].starts_with(char::is_lowercase);
            let is_boundary = previous.is_some_and(|before| before.is_lowercase() || goes_on_small);
            if letter.is_uppercase() && is_boundary {
                words.push(&part[std::mem::replace(&mut start, at)..at]);
            }
            previous = Some(letter);
        }
        words.push(&part[start..]);
    }
    words
}

pub fn snake_case(name: &str) -> String {
    words(name).join("_").to_lowercase()
}

fn camel_case(name: &str) -> String {
    let words = words(name);
    let Some((first, rest)) = words.split_first() else { return String::new() };
    first.to_lowercase() + &names::pascal_case(&rest.join("_").to_lowercase())
}

fn json(value: &Value, arguments: Kwargs, _: &State) -> TeraResult<String> {
    if value.is_undefined() {
        return Err(Error::message("`json` was given a value that is not defined"));
    }
    let text = match arguments.get("pretty")? {
        Some(true) => serde_json::to_string_pretty(value),
        _ => serde_json::to_string(value),
    };
    text.map_err(Error::message)
}

/// This and `replace` can multiply the sizes of their operands, so they ask before they allocate.
fn join(items: &[Value], arguments: Kwargs, _: &State) -> TeraResult<String> {
    let (separator, mut text) = (arguments.get("sep")?.unwrap_or(""), String::new());
    for (index, item) in items.iter().enumerate() {
        text += if index > 0 { separator } else { "" };
        match item.as_str() {
            Some(item) => text += item,
            None => text += &item.to_string(),
        }
        meter::allow_string(text.len())?;
    }
    Ok(text)
}

fn replace(text: &str, arguments: Kwargs, _: &State) -> TeraResult<String> {
    let (from, to): (&str, &str) = (arguments.must_get("from")?, arguments.must_get("to")?);
    meter::allow_string(text.matches(from).count().saturating_mul(to.len()))?;
    Ok(text.replace(from, to))
}

/// Tera's own gives the groups in hash order. Here they come in the order of their first items.
fn group_by(items: &[Value], arguments: Kwargs, _: &State) -> TeraResult<Map> {
    use tera::value::Key;
    let attribute: &str = arguments.must_get("attribute")?;
    let mut groups: IndexMap<Key, Vec<Value>> = IndexMap::new();
    for (index, item) in items.iter().enumerate() {
        let missing = || Error::message(format!("item {index} has no `{attribute}` to group by"));
        let value = item.get_from_path(attribute).ok_or_else(missing)?;
        let key = match (value.as_str(), value.as_bool(), value.as_i64()) {
            _ if value.is_none() => continue,
            (Some(text), ..) => Key::String(text.into()),
            (_, Some(flag), _) => Key::Bool(flag),
            (.., Some(number)) => Key::I64(number),
            _ => {
                return Err(Error::message(format!(
                    "cannot group by a value of type {}",
                    value.name()
                )));
            }
        };
        groups.entry(key).or_default().push(item.clone());
    }
    Ok(groups.into_iter().map(|(key, items)| (key, items.into())).collect())
}

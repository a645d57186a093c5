//! Just enough reading of C++ to tell whether it names something.

use crate::base::HashMap;

/// The words of C++ text in order, without comments and punctuation.
pub struct Words(String);

impl Words {
    /// `paste` is the macro that joins two words into one. The names that it makes count as written.
    pub fn of(text: &str, paste: &str) -> Self {
        let code = without_comments(text).replace("\\\n", " ");
        let mut all = spaced(&code);
        let mut prefixes: HashMap<&str, Vec<&str>> = HashMap::default();
        for line in code.lines() {
            match words(line).collect::<Vec<_>>()[..] {
                ["define", name, ref body @ ..] => {
                    let pasted = body.windows(2).filter(|pair| pair[0] == paste);
                    prefixes.insert(name, pasted.map(|pair| pair[1]).collect());
                }
                [name, argument, ..] => {
                    for prefix in prefixes.get(name).into_iter().flatten() {
                        all.extend([prefix, argument, " "]);
                    }
                }
                _ => {}
            }
        }
        Self(all)
    }

    /// Whether the words of `phrase` stand here one after the other.
    pub fn has(&self, phrase: &str) -> bool {
        self.0.contains(&spaced(phrase))
    }

    /// The words that directly follow those of `phrase`.
    pub fn after<'a>(&'a self, phrase: &str) -> Vec<&'a str> {
        self.0.split(&spaced(phrase)).skip(1).filter_map(|rest| rest.split(' ').next()).collect()
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn spaced(text: &str) -> String {
    std::iter::once(" ").chain(words(text).flat_map(|word| [word, " "])).collect()
}

fn without_comments(mut text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once('/') {
        code.extend([before, " "]);
        text = match after.as_bytes().first() {
            Some(b'/') => after.find('\n').map_or("", |end| &after[end..]),
            Some(b'*') => after[1..].split_once("*/").map_or("", |(_, rest)| rest),
            _ => after,
        };
    }
    code + text
}

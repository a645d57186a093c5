//! Just enough reading of C++ to tell whether it names something.

use crate::base::HashMap;

/// The words of C++ text in order, without comments and punctuation.
pub struct Words(String);

impl Words {
    /// `pasters` are the macros that join their arguments into one word. The words that they make
    /// from another macro's first argument count as written.
    pub fn of(text: &str, pasters: &[String]) -> Self {
        let code = without_comments(text).replace("\\\n", " ");
        let mut all = spaced(&code);
        let mut macros: HashMap<&str, (&str, &str)> = HashMap::default();
        for line in code.lines() {
            match words(line).take(3).collect::<Vec<_>>()[..] {
                ["define", name, parameter] => drop(macros.insert(name, (parameter, line))),
                [name, argument, ..] => {
                    let Some(&(parameter, body)) = macros.get(name) else { continue };
                    for pieces in pasters.iter().flat_map(|paster| argument_lists(body, paster)) {
                        all.extend(
                            words(pieces).map(|it| if it == parameter { argument } else { it }),
                        );
                        all.push(' ');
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
    pub fn after(&self, phrase: &str) -> Vec<&str> {
        self.0.split(&spaced(phrase)).skip(1).filter_map(|rest| rest.split(' ').next()).collect()
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What stands between the brackets in each call of `function`.
fn argument_lists<'a>(text: &'a str, function: &str) -> impl Iterator<Item = &'a str> {
    text.split(function).skip(1).filter_map(|rest| Some(rest.strip_prefix('(')?.split_once(')')?.0))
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

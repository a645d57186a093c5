//! Just enough reading of C++ to tell whether it names something.

use super::tokens::{end_of_directive, tokens, words};
use crate::base::{HashMap, HashSet};

/// The words of C++ text in order, each between spaces.
pub struct Words(String);

impl Words {
    /// `pasters` are the macros that join their arguments into one word. The words that they make
    /// from another macro's first argument count as written.
    pub fn of(text: &str, pasters: &[String]) -> Self {
        let all: Vec<_> = tokens(text).filter(|token| token.is_word()).collect();
        let mut spaced = spaced(all.iter().map(|token| token.text));
        let mut macros: HashMap<&str, (&str, &str)> = HashMap::default();
        for (index, pair) in all.windows(2).enumerate() {
            let (name, argument) = (pair[0], pair[1].text);
            if index > 0 && all[index - 1].text == "define" {
                let body = &text[name.start..end_of_directive(text, name.start)];
                macros.insert(name.text, (argument, body));
            } else if let Some(&(parameter, body)) = macros.get(name.text) {
                for pieces in pasters.iter().flat_map(|paster| argument_lists(body, paster)) {
                    spaced.extend(
                        words(pieces).map(|it| if it == parameter { argument } else { it }),
                    );
                    spaced.push(' ');
                }
            }
        }
        Self(spaced)
    }

    /// Whether the words of `phrase` stand here one after the other.
    pub fn has(&self, phrase: &str) -> bool {
        self.0.contains(&spaced(words(phrase)))
    }

    /// Each way in which the text goes on from `lead` to the end of a word.
    pub fn endings(&self, lead: &str) -> HashSet<&str> {
        let spaced = spaced(words(lead));
        let stops_in_word = tokens(lead)
            .last()
            .is_some_and(|last| last.is_word() && last.range().end == lead.len());
        let lead = if stops_in_word { spaced.trim_end() } else { &spaced };
        let starts = memchr::memmem::find_iter(self.0.as_bytes(), lead);
        starts.filter_map(|at| self.0[at + lead.len()..].split(' ').next()).collect()
    }
}

/// What stands between the brackets in each call of `function`.
fn argument_lists<'a>(text: &'a str, function: &str) -> impl Iterator<Item = &'a str> {
    text.split(function).skip(1).filter_map(|rest| Some(rest.strip_prefix('(')?.split_once(')')?.0))
}

fn spaced<'a>(words: impl Iterator<Item = &'a str>) -> String {
    std::iter::once(" ").chain(words.flat_map(|word| [word, " "])).collect()
}

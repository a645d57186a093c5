//! Remembers what sub-templates printed.
//!
//! A template sees only its argument and what functions return. If the argument holds no map and
//! no effect was called, the only maps in reach were made during the call and end with it. Its
//! output then depends on the argument alone.

use crate::base::HashMap;
use crate::gotmpl::Value;
use std::hash::Hash;
use std::ops::Range;

const LONGEST_KEY: usize = 256;
const LONGEST_OUTPUT: usize = 4 << 10;
const MOST_BYTES: usize = 8 << 20;
const MOST_ENTRIES: usize = 100_000;
/// Calls after which a template is judged by how many of them repeated an argument.
const TRIAL_CALLS: usize = 512;

/// The outputs of all templates. A template is known by its number.
pub struct Memo<'a, O> {
    outputs: HashMap<(usize, Value<'a, O>), Range<usize>>,
    text: String,
    tallies: Vec<Tally>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    calls: usize,
    hits: usize,
}

pub enum Recall<'m, 'a, O> {
    Known(&'m str),
    /// Pass the key to [`Memo::remember`] if the call has no effects.
    Unknown((usize, Value<'a, O>)),
    NotKept,
}

impl<'a, O: Clone + Eq + Hash> Memo<'a, O> {
    pub fn new() -> Self {
        Self { outputs: HashMap::default(), text: String::new(), tallies: Vec::new() }
    }

    /// For when the definitions change.
    pub fn reset(&mut self, templates: usize) {
        *self = Self { tallies: vec![Tally::default(); templates], ..Self::new() };
    }

    pub fn recall(&mut self, template: usize, data: &Value<'a, O>) -> Recall<'_, 'a, O> {
        let tally = &mut self.tallies[template];
        let is_key = match data {
            Value::List(_) | Value::Map(_) => false,
            Value::Text(text) => text.len() <= LONGEST_KEY,
            _ => true,
        };
        if !is_key || (tally.calls > TRIAL_CALLS && tally.hits < tally.calls / 8) {
            return Recall::NotKept;
        }
        tally.calls += 1;
        let key = (template, data.clone());
        match self.outputs.get(&key) {
            Some(range) => {
                tally.hits += 1;
                Recall::Known(&self.text[range.clone()])
            }
            None => Recall::Unknown(key),
        }
    }

    pub fn remember(&mut self, key: (usize, Value<'a, O>), output: &str) {
        if output.len() > LONGEST_OUTPUT {
            return;
        }
        if self.text.len() > MOST_BYTES || self.outputs.len() >= MOST_ENTRIES {
            self.outputs.clear();
            self.text.clear();
        }
        let start = self.text.len();
        self.text.push_str(output);
        self.outputs.insert(key, start..self.text.len());
    }
}

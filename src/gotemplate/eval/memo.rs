//! Remembers what sub-templates printed.
//!
//! A template sees only its argument and what functions return. If the argument holds no map and
//! no effect was called, the only maps in reach were made during the call and end with it. Its
//! output then depends on the argument alone.

use crate::base::HashMap;
use crate::gotemplate::Value;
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
    templates: Vec<Outputs<'a, O>>,
    text: String,
    entries: usize,
}

struct Outputs<'a, O> {
    by_argument: HashMap<Value<'a, O>, Range<usize>>,
    calls: usize,
    hits: usize,
}

pub enum Recall<'m> {
    Known(&'m str),
    /// Worth [remembering](Memo::remember), if the call has no effects.
    Unknown,
    NotKept,
}

impl<'a, O: Clone + Eq + Hash> Memo<'a, O> {
    pub fn new(templates: usize) -> Self {
        let none = |_| Outputs { by_argument: HashMap::default(), calls: 0, hits: 0 };
        Self { templates: (0..templates).map(none).collect(), text: String::new(), entries: 0 }
    }

    #[inline]
    pub fn recall(&mut self, template: usize, data: &Value<'a, O>) -> Recall<'_> {
        let outputs = &mut self.templates[template];
        let is_key = match data {
            Value::List(_) | Value::Map(_) => false,
            Value::Text(text) => text.len() <= LONGEST_KEY,
            _ => true,
        };
        if !is_key || (outputs.calls > TRIAL_CALLS && outputs.hits < outputs.calls / 8) {
            return Recall::NotKept;
        }
        outputs.calls += 1;
        let Some(range) = outputs.by_argument.get(data) else { return Recall::Unknown };
        outputs.hits += 1;
        Recall::Known(&self.text[range.clone()])
    }

    pub fn remember(&mut self, template: usize, data: Value<'a, O>, output: &str) {
        if output.len() > LONGEST_OUTPUT {
            return;
        }
        if self.text.len() > MOST_BYTES || self.entries == MOST_ENTRIES {
            *self = Self::new(self.templates.len());
        }
        let start = self.text.len();
        self.text.push_str(output);
        self.entries += 1;
        self.templates[template].by_argument.insert(data, start..self.text.len());
    }
}

//! Remembers what sub-templates printed.
//!
//! A template sees only its argument and what functions return. If the argument holds no map and
//! no effect was called, the only maps in reach were made during the call and end with it. Its
//! output then depends on the argument alone. The same holds for a map that was made for the call,
//! with its values as the argument. One of those may be a map too, if the template never looked into it.

use crate::base::HashMap;
use crate::gotemplate::code::Pairs;
use crate::gotemplate::{Text, Value};
use std::cell::Cell;
use std::hash::Hash;

const LONGEST_KEY: usize = 256;
pub const LONGEST_OUTPUT: usize = 4 << 10;
const MOST_BYTES: usize = 8 << 20;
const MOST_ENTRIES: usize = 100_000;
/// Of one template. An object that comes again mostly does so soon, and a small table stays in the cache.
const MOST_OBJECTS: usize = 800;
/// Instructions whose latest call with pairs is kept.
const MOST_CALLS: usize = 1000;
/// Runs after which a template is judged by how many of them repeated an argument.
const TRIAL_CALLS: usize = 512;

/// The outputs of all templates. A template is known by its number.
pub struct Memo<'a, O> {
    templates: Vec<Outputs<'a, O>>,
    /// By the instruction that made it.
    latest_calls: HashMap<*const Pairs, Call<'a, O>>,
    bytes: usize,
    entries: usize,
}

/// A call with pairs.
struct Call<'a, O> {
    /// `None` stands for any map.
    values: Vec<Option<Value<'a, O>>>,
    output: Text<'a>,
}

struct Outputs<'a, O> {
    /// The usual argument, which is quicker to find among its own kind.
    by_object: HashMap<O, Text<'a>>,
    by_value: HashMap<Value<'a, O>, Text<'a>>,
    misses: usize,
    hits: Cell<usize>,
}

impl<'a, O: Clone + Eq + Hash> Memo<'a, O> {
    pub fn new(templates: usize) -> Self {
        let none = |_| Outputs {
            by_object: HashMap::default(),
            by_value: HashMap::default(),
            misses: 0,
            hits: Cell::new(0),
        };
        let templates = (0..templates).map(none).collect();
        Self { templates, latest_calls: HashMap::default(), bytes: 0, entries: 0 }
    }

    /// Whether a call is worth [remembering](Self::remember), if it has no effects.
    #[inline]
    pub fn keeps(&self, template: usize, data: &Value<'a, O>) -> bool {
        let Outputs { misses, hits, .. } = &self.templates[template];
        is_key(data) && (*misses <= TRIAL_CALLS || hits.get() >= misses / 8)
    }

    #[inline(always)]
    pub fn recall(&self, template: usize, data: &Value<'a, O>) -> Option<&Text<'a>> {
        let outputs = &self.templates[template];
        let found = match data {
            Value::Object(object) => outputs.by_object.get(object),
            _ => self.keeps(template, data).then(|| outputs.by_value.get(data))?,
        };
        found.inspect(|_| outputs.hits.update(|hits| hits + 1))
    }

    pub fn remember(&mut self, template: usize, data: Value<'a, O>, output: &Text<'a>) {
        if self.bytes > MOST_BYTES || self.entries == MOST_ENTRIES {
            *self = Self::new(self.templates.len());
        }
        self.templates[template].misses += 1;
        if output.len() <= LONGEST_OUTPUT {
            self.bytes += output.len();
            self.entries += 1;
            let (outputs, output) = (&mut self.templates[template], output.clone());
            match data {
                Value::Object(object) => {
                    if outputs.by_object.len() == MOST_OBJECTS {
                        self.entries -= MOST_OBJECTS;
                        self.bytes -=
                            outputs.by_object.drain().map(|(_, old)| old.len()).sum::<usize>();
                    }
                    outputs.by_object.insert(object, output)
                }
                _ => outputs.by_value.insert(data, output),
            };
        }
    }

    #[inline]
    pub fn recall_pairs<'v>(
        &self,
        pairs: &Pairs,
        values: impl Iterator<Item = &'v Value<'a, O>>,
    ) -> Option<&Text<'a>>
    where
        Self: 'v,
    {
        let latest = self.latest_calls.get(&std::ptr::from_ref(pairs))?;
        let is_same = |(known, value): (&Option<Value<'a, O>>, &Value<'a, O>)| match known {
            Some(known) => known == value,
            None => value.as_map().is_some(),
        };
        latest.values.iter().zip(values).all(is_same).then_some(&latest.output)
    }

    /// For a call that had no effects, and looked into no map among its `values`.
    pub fn remember_pairs<'v>(
        &mut self,
        pairs: &Pairs,
        values: impl Iterator<Item = &'v Value<'a, O>> + Clone,
        output: &Text<'a>,
    ) where
        Self: 'v,
    {
        // Two maps could be told apart without a look into either.
        let mut others = values.clone().filter(|value| !is_key(value));
        let has_key =
            others.next().is_none_or(|it| it.as_map().is_some() && others.next().is_none());
        if has_key && output.len() <= LONGEST_OUTPUT {
            if self.latest_calls.len() == MOST_CALLS {
                self.latest_calls.clear();
            }
            let none = || Call { values: Vec::new(), output: "".into() };
            let latest = self.latest_calls.entry(pairs).or_insert_with(none);
            latest.values.clear();
            latest.values.extend(values.map(|value| is_key(value).then(|| value.clone())));
            latest.output = output.clone();
        }
    }
}

#[inline]
fn is_key<O>(value: &Value<O>) -> bool {
    match value {
        Value::List(list) => list.items().is_empty(),
        Value::Map(_) => false,
        Value::Text(text) => text.len() <= LONGEST_KEY,
        _ => true,
    }
}

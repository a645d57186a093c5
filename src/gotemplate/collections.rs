//! The lists and maps that templates build.

use super::text::same_text;
use super::{Value, memory};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use std::cell::{Cell, Ref, RefCell};
use std::hash::Hash;
use std::mem::{forget, replace, take};
use std::rc::Rc;

/// A slice. It never changes.
pub struct List<'a, O> {
    type_name: &'static str,
    items: Vec<Value<'a, O>>,
}

impl<'a, O> List<'a, O> {
    pub(super) fn new(type_name: &'static str, mut items: Vec<Value<'a, O>>) -> Self {
        items.shrink_to_fit();
        memory::acquire(Self::bytes(items.len()));
        Self { type_name, items }
    }

    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    pub fn items(&self) -> &[Value<'a, O>] {
        &self.items
    }

    fn bytes(items: usize) -> usize {
        size_of::<Self>() + 2 * memory::BLOCK_OVERHEAD + items * size_of::<Value<O>>()
    }

    fn drain(&mut self) -> Vec<Value<'a, O>> {
        memory::release(self.items.len() * size_of::<Value<O>>());
        take(&mut self.items)
    }
}

impl<O> Drop for List<'_, O> {
    fn drop(&mut self) {
        memory::release(Self::bytes(0));
        let mut items = self.drain();
        while items.last().is_some_and(|item| !is_collection(item)) {
            Value::pop(&mut items);
        }
        dismantle(items);
    }
}

/// A mutable map with keys of any comparable type. It keeps the order of insertion.
pub struct Map<'a, O> {
    type_name: &'static str,
    /// Reached only through [`Self::look`], while the map is in use.
    entries: RefCell<Entries<'a, O>>,
    looks: Cell<u64>,
}

/// Most maps hold a sub-template's few arguments, for which a search beats hashing.
enum Entries<'a, O> {
    Few(Vec<[Value<'a, O>; 2]>),
    Many(Box<IndexMap<Value<'a, O>, Value<'a, O>, RandomState>>),
}

pub(super) const FEW: usize = 8;

impl<'a, O> Map<'a, O> {
    /// Twice the size of a pair, since tables grow by doubling.
    const ENTRY_BYTES: usize = 4 * size_of::<Value<O>>();
    const EMPTY_BYTES: usize = size_of::<Self>() + FEW / 2 * Self::ENTRY_BYTES;

    pub fn new(type_name: &'static str) -> Rc<Self> {
        Self::of_few(type_name, Vec::new())
    }

    /// The keys differ, and are at most [`FEW`].
    pub(super) fn of_few(type_name: &'static str, pairs: Vec<[Value<'a, O>; 2]>) -> Rc<Self> {
        memory::acquire(Self::EMPTY_BYTES + pairs.len() * Self::ENTRY_BYTES);
        Rc::new(Self { type_name, entries: RefCell::new(Entries::Few(pairs)), looks: Cell::new(0) })
    }

    /// How often anything was asked of it, or done to it.
    pub(super) fn looks(&self) -> u64 {
        self.looks.get()
    }

    #[inline(always)]
    fn look(&self) -> &RefCell<Entries<'a, O>> {
        self.looks.update(|looks| looks + 1);
        &self.entries
    }

    pub fn type_name(&self) -> &'static str {
        self.look();
        self.type_name
    }

    pub fn size(&self) -> usize {
        match &*self.look().borrow() {
            Entries::Few(pairs) => pairs.len(),
            Entries::Many(table) => table.len(),
        }
    }

    /// Empties the map, and moves the collections that it held to `nested`.
    fn drain_into(&mut self, nested: &mut Vec<Value<'a, O>>) {
        memory::release(self.size() * Self::ENTRY_BYTES);
        let mut keep = |value: &mut Value<'a, O>| {
            if is_last_reference(value) {
                nested.push(replace(value, Value::Nil));
            }
        };
        match self.entries.get_mut() {
            Entries::Few(pairs) => {
                // One at a time, since two entries may hold the last references to one collection.
                while let Some([key, value]) = pairs.last_mut() {
                    keep(value);
                    key.release();
                    value.release();
                    forget(pairs.pop());
                }
            }
            Entries::Many(table) => table.drain(..).for_each(|(_, mut value)| keep(&mut value)),
        }
    }
}

impl<'a, O: Clone + Eq + Hash> Map<'a, O> {
    pub fn get(&self, key: &Value<'a, O>) -> Option<Value<'a, O>> {
        self.position(key).map(|position| self.value_at(position).clone())
    }

    #[inline(always)]
    pub(super) fn position(&self, key: &Value<'a, O>) -> Option<usize> {
        match &*self.look().borrow() {
            Entries::Few(pairs) => match key.as_text() {
                Some(key) => pairs
                    .iter()
                    .position(|[known, _]| known.as_text().is_some_and(|it| same_text(it, key))),
                None => pairs.iter().position(|[known, _]| known == key),
            },
            Entries::Many(table) => table.get_index_of(key),
        }
    }

    #[inline]
    pub(super) fn value_at(&self, position: usize) -> Ref<'_, Value<'a, O>> {
        Ref::map(self.look().borrow(), |entries| match entries {
            Entries::Few(pairs) => &pairs[position][1],
            Entries::Many(table) => &table[position],
        })
    }

    /// `key` is not a list or a map: see [`Value::as_key`].
    pub fn put(&self, key: &Value<'a, O>, value: &Value<'a, O>) {
        let mut entries = self.look().borrow_mut();
        match &mut *entries {
            Entries::Few(pairs) => {
                if let Some([_, old]) = pairs.iter_mut().find(|[known, _]| known == key) {
                    return old.copy_from(value);
                }
                pairs.push([key.clone(), value.clone()]);
                if pairs.len() > FEW {
                    *entries =
                        Entries::Many(Box::new(take(pairs).into_iter().map(Into::into).collect()));
                }
            }
            Entries::Many(table) => {
                if table.insert(key.clone(), value.clone()).is_some() {
                    return;
                }
            }
        }
        memory::acquire(Self::ENTRY_BYTES);
    }

    pub fn entries(&self) -> Vec<(Value<'a, O>, Value<'a, O>)> {
        match &*self.look().borrow() {
            Entries::Few(pairs) => pairs.iter().cloned().map(Into::into).collect(),
            Entries::Many(table) => {
                table.iter().map(|(key, value)| (key.clone(), value.clone())).collect()
            }
        }
    }
}

impl<O> Drop for Map<'_, O> {
    fn drop(&mut self) {
        memory::release(Self::EMPTY_BYTES);
        let mut nested = Vec::new();
        self.drain_into(&mut nested);
        dismantle(nested);
    }
}

fn is_collection<O>(value: &Value<O>) -> bool {
    matches!(value, Value::List(_) | Value::Map(_))
}

/// Whether dropping `value` would drop a collection.
fn is_last_reference<O>(value: &Value<O>) -> bool {
    match value {
        Value::List(list) => Rc::strong_count(list) == 1,
        Value::Map(map) => Rc::strong_count(map) == 1,
        _ => false,
    }
}

/// Drops values without recursion, since a loop can nest collections a million deep.
fn dismantle<O>(mut values: Vec<Value<O>>) {
    while let Some(mut value) = values.pop() {
        match &mut value {
            Value::List(list) => values.extend(Rc::get_mut(list).into_iter().flat_map(List::drain)),
            Value::Map(map) => {
                Rc::get_mut(map).into_iter().for_each(|map| map.drain_into(&mut values))
            }
            _ => {}
        }
    }
}

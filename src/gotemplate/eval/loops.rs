//! Runs loops.

use super::failure::Evaluated;
use super::machine::{Frame, Machine, Role};
use super::run::Flow;
use super::share::WORTH_SHARING;
use crate::gotemplate::code::Loop;
use crate::gotemplate::{Host, Library, Shape, Value};
use std::hash::Hash;

/// What a loop runs over.
pub struct Items<'a, O> {
    pub collection: Value<'a, O>,
    /// Set for a map.
    entries: Option<Vec<(Value<'a, O>, Value<'a, O>)>>,
}

impl<'a, O: Clone + Eq + Hash> Items<'a, O> {
    pub fn new(collection: Value<'a, O>, host: &impl Host<'a, Object = O>) -> Self {
        Self { entries: collection.entries(host), collection }
    }
}

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    #[inline(never)]
    pub fn run_range(&mut self, frame: &Frame<'_, 'a, H::Object>, range: &Loop) -> Evaluated<Flow> {
        let items = Items::new(self.stack[frame.place(range.collection)].clone(), self.host);
        let collection = &items.collection;
        let refuse = |message: &str| Err(frame.refusal(range.at, message));
        let count = match (collection.as_int(), collection.shape(self.host)) {
            (Some(_), _) if range.rounds.key.is_some() => {
                return refuse("`range` over an integer has only one variable");
            }
            (Some(count), _) => count.try_into().unwrap_or(0),
            (_, Shape::List(length) | Shape::Map(length)) => length,
            _ if *collection == Value::Nil => 0,
            _ => return refuse(&format!("cannot range over {}", collection.describe(self.host))),
        };
        if items.entries.is_some() {
            self.budget.count_sort(count);
        }
        if count == 0 {
            // In Go a `break` in this branch ends this loop, but a `continue` is the outer loop's.
            let flow = self.run(frame, &range.otherwise)?;
            return Ok(if flow == Flow::Continue { flow } else { Flow::Finished });
        }
        let mut may_share = range.rounds.is_independent && self.depth == 1;
        let (steps, ordered, mut left) = (self.budget.steps(), self.effects.ordered, 0..count);
        while let Some(position) = left.next() {
            if self.run_round(frame, range, &items, position)? == Flow::Break {
                break;
            }
            if may_share && self.budget.steps() - steps > WORTH_SHARING {
                may_share = false;
                if self.role != Role::Alone && self.effects.ordered == ordered && left.len() > 1 {
                    self.share(frame, range, &items, &mut left)?;
                }
            }
        }
        Ok(Flow::Finished)
    }

    #[inline]
    pub fn run_round(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        range: &Loop,
        Items { collection, entries }: &Items<'a, H::Object>,
        position: usize,
    ) -> Evaluated<Flow> {
        self.budget.count(1);
        self.check_limits(frame, range.at)?;
        let (first, second) = range.element;
        let element = &mut self.stack[frame.place(first)];
        match (entries, collection) {
            (Some(entries), _) => element.copy_from(&entries[position].1),
            (_, Value::List(list)) => element.copy_from(&list.items()[position]),
            (_, Value::Int(_)) => element.set(position.into()),
            (_, Value::Byte(_)) => element.set(Value::Byte(position as u8)),
            _ => element.set(collection.item(self.host, position).unwrap_or(Value::Nil)),
        }
        match (range.rounds.key, entries) {
            (Some(slot), Some(entries)) => {
                self.stack[frame.place(slot)].copy_from(&entries[position].0)
            }
            (Some(slot), None) => self.stack[frame.place(slot)].set(position.into()),
            (None, _) => {}
        }
        if let Some(slot) = second {
            self.stack.copy(frame.place(first), frame.place(slot));
        }
        self.run(frame, &range.body)
    }
}

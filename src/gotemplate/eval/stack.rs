//! The slots of all frames.

use crate::gotemplate::Value;
use std::ops::{Deref, DerefMut, Range};

/// Places above the top keep their last values if those hold no memory. Nothing reads a place before
/// it has written it, so growing costs nothing.
pub struct Stack<'a, O> {
    values: Vec<Value<'a, O>>,
    top: usize,
}

impl<'a, O> Stack<'a, O> {
    pub fn new() -> Self {
        Self { values: Vec::new(), top: 0 }
    }

    #[inline]
    pub fn top(&self) -> usize {
        self.top
    }

    /// Adds places, and says where they start.
    #[inline]
    pub fn grow(&mut self, places: usize) -> usize {
        let start = self.top;
        self.top += places;
        if self.top > self.values.len() {
            self.make_room();
        }
        start
    }

    /// Adds a place with a value, and says where it is.
    #[inline]
    pub fn push(&mut self, value: Value<'a, O>) -> usize {
        let place = self.grow(1);
        self.values[place].set(value);
        place
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self) {
        self.values.resize_with(self.top, || Value::Nil);
    }

    #[inline]
    pub fn release(&mut self, places: Range<usize>) {
        for value in &mut self.values[places] {
            value.release();
        }
    }

    #[inline]
    pub fn pop_to(&mut self, start: usize) {
        self.release(start..self.top);
        self.top = start;
    }

    #[inline]
    pub fn copy(&mut self, from: usize, to: usize)
    where
        O: Clone,
    {
        if let Ok([from, to]) = self.values.get_disjoint_mut([from, to]) {
            to.copy_from(from);
        }
    }
}

impl<'a, O> Deref for Stack<'a, O> {
    type Target = [Value<'a, O>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.values
    }
}

impl<O> DerefMut for Stack<'_, O> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.values
    }
}

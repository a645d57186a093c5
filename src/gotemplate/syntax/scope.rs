//! Gives each variable, and each value of dot, a slot in its template's frame.

use super::tree::{DATA_SLOT, Slot};

/// What is visible at one point of one template.
pub struct Scope<'s> {
    /// The name of each live slot: `.` for a value of dot, and empty for a temporary.
    names: Vec<&'s str>,
    most_slots: Slot,
    /// Set inside the body of a `range`: whether a `break` of it has been seen.
    pub loop_breaks: Option<bool>,
    /// The lowest slot that an `=` has named since the innermost `range` began.
    pub lowest_assigned: Slot,
}

impl<'s> Scope<'s> {
    pub fn new() -> Self {
        Self { names: vec![".", "$"], most_slots: 2, loop_breaks: None, lowest_assigned: Slot::MAX }
    }

    pub fn declare(&mut self, name: &'s str) -> Slot {
        self.names.push(name);
        self.most_slots = self.most_slots.max(self.mark());
        self.mark() - 1
    }

    pub fn find(&self, name: &str) -> Option<Slot> {
        self.names.iter().rposition(|known| *known == name).map(|at| at as Slot)
    }

    pub fn dot(&self) -> Slot {
        self.find(".").unwrap_or(DATA_SLOT)
    }

    /// Those that the template declared.
    pub fn variables(&self) -> impl Iterator<Item = &'s str> {
        self.names.iter().copied().filter(|name| name.starts_with('$') && *name != "$")
    }

    /// The number of live slots, to [`Self::leave`] for later.
    pub fn mark(&self) -> Slot {
        self.names.len() as Slot
    }

    pub fn leave(&mut self, mark: Slot) {
        self.names.truncate(mark as usize);
    }

    pub fn frame_size(&self) -> Slot {
        self.most_slots
    }
}

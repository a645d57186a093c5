//! Where a template is stopped. Each limit is far above real use; `docs/go-templates.md` lists them.

use super::{Fault, Value, memory};

/// Bytes between `{{` and `}}`.
pub const ACTION_BYTES: usize = 256 << 10;
/// Levels of blocks and brackets together.
pub const NESTING: usize = 100;
/// Variables in scope at once.
pub const VARIABLES: usize = 1000;
/// Templates in one chain of calls.
pub const CALL_DEPTH: usize = 1000;
/// Bytes of a string, and of the output that one execution has under way.
pub const TEXT_BYTES: usize = 64 << 20;
/// Elements of a list.
pub const LIST_ITEMS: usize = 2_000_000;
/// Levels of lists and maps in a value that is printed.
pub const PRINT_DEPTH: usize = 100;
/// Bytes that the live values of one execution hold.
pub const MEMORY_BYTES: usize = 256 << 20;
/// Steps of one execution. A step is one instruction, one element, or a few bytes of text.
pub const STEPS: u64 = 300_000_000;

const BYTES_PER_STEP: usize = 8;
/// Looking at a text of up to so many bytes counts as a part of the instruction.
pub(super) const LONGEST_WORD: usize = 64;

#[inline]
pub fn check_text(bytes: usize) -> Result<(), Fault> {
    if bytes <= TEXT_BYTES {
        return Ok(());
    }
    Err(too_much_text())
}

#[cold]
fn too_much_text() -> Fault {
    format!("the text grows past the limit of {} MiB", TEXT_BYTES >> 20).into()
}

pub fn check_list(items: usize) -> Result<(), Fault> {
    if items <= LIST_ITEMS {
        return Ok(());
    }
    Err(format!("the list grows past the limit of {LIST_ITEMS} elements").into())
}

/// The time and memory that an execution has used.
pub struct Budget {
    steps: u64,
    step_limit: u64,
    memory_limit: usize,
}

impl Budget {
    pub(super) fn new(step_limit: u64) -> Self {
        Self { steps: 0, step_limit, memory_limit: memory::held() + MEMORY_BYTES }
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    pub(super) fn steps_left(&self) -> u64 {
        self.step_limit.saturating_sub(self.steps)
    }

    /// Counts work, and leaves the verdict to the next [`Self::check`].
    #[inline]
    pub fn count(&mut self, steps: usize) {
        self.steps += steps as u64;
    }

    /// For text that is copied or compared.
    #[inline]
    pub fn count_text(&mut self, bytes: usize) {
        self.count(bytes / BYTES_PER_STEP);
    }

    #[inline]
    pub(super) fn count_arguments<O>(&mut self, args: &[Value<O>]) {
        self.count_text(args.iter().filter_map(Value::as_text).map(str::len).sum());
    }

    /// For text that is worked out a character at a time.
    #[inline]
    pub fn count_formatted(&mut self, bytes: usize) {
        self.count(2 * bytes);
    }

    pub fn count_sort(&mut self, items: usize) {
        self.count(2 * items * (items + 1).ilog2() as usize);
    }

    #[inline]
    pub fn check(&self) -> Result<(), Fault> {
        if self.steps <= self.step_limit && memory::held() <= self.memory_limit {
            return Ok(());
        }
        Err(self.exhausted())
    }

    #[cold]
    fn exhausted(&self) -> Fault {
        Fault::Message(if self.steps > self.step_limit {
            format!("the template runs past the limit of {} steps", self.step_limit)
        } else {
            format!("the template's values pass the limit of {} MiB", MEMORY_BYTES >> 20)
        })
    }
}

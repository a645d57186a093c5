//! Counts the bytes that live values hold. Values never leave their thread, so neither does the count.

use std::cell::Cell;

thread_local! {
    static HELD: Cell<usize> = const { Cell::new(0) };
}

/// About what the allocator and a reference count add to each block.
pub const BLOCK_OVERHEAD: usize = 32;

#[inline]
pub fn held() -> usize {
    HELD.get()
}

#[inline]
pub fn acquire(bytes: usize) {
    HELD.set(held() + bytes);
}

#[inline]
pub fn release(bytes: usize) {
    HELD.set(held() - bytes);
}

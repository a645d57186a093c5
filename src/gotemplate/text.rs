//! A string value that is cheap to clone.

use super::memory;
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone)]
pub struct Text<'a>(Storage<'a>);

#[derive(Clone)]
enum Storage<'a> {
    Borrowed(&'a str),
    Shared(Rc<str>),
}

/// `==`, for words that are mostly either different at once or the very same.
#[inline]
pub fn same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().next() == b.bytes().next() && (std::ptr::eq(a, b) || a == b)
}

impl Text<'_> {
    /// For text that does not live long enough to be borrowed.
    #[inline]
    pub fn copy(text: &str) -> Self {
        if text.is_empty() {
            return Self(Storage::Borrowed(""));
        }
        memory::acquire(text.len() + memory::BLOCK_OVERHEAD);
        Self(Storage::Shared(text.into()))
    }

    #[inline]
    pub(super) fn is_shared(&self) -> bool {
        matches!(self.0, Storage::Shared(_))
    }
}

impl Drop for Text<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Storage::Shared(text) = &self.0
            && Rc::strong_count(text) == 1
        {
            memory::release(text.len() + memory::BLOCK_OVERHEAD);
        }
    }
}

impl<'a> From<&'a str> for Text<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self(Storage::Borrowed(text))
    }
}

impl Deref for Text<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Storage::Borrowed(text) => text,
            Storage::Shared(text) => text,
        }
    }
}

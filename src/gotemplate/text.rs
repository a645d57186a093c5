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

impl Text<'_> {
    /// For text that does not live long enough to be borrowed.
    pub fn copy(text: &str) -> Self {
        if text.is_empty() {
            return Self(Storage::Borrowed(""));
        }
        memory::acquire(text.len() + memory::BLOCK_OVERHEAD);
        Self(Storage::Shared(text.into()))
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

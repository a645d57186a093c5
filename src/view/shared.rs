//! A part of a view that stands in many places.

use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A `T` that is stored once, and serialized once, however many others hold it: thousands of
/// parameters have a few hundred types between them.
pub struct Shared<T>(Arc<(T, OnceLock<tera::Value>)>);

impl<T> From<T> for Shared<T> {
    fn from(view: T) -> Self {
        Self(Arc::new((view, OnceLock::new())))
    }
}

impl<T: Serialize> Shared<T> {
    pub(crate) fn value(&self) -> &tera::Value {
        self.0.1.get_or_init(|| tera::Value::from_serializable(&self.0.0))
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Tera's serializer takes one of its own values without copying it.
        self.value().serialize(serializer)
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.0.fmt(f)
    }
}

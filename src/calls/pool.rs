//! Lists of rows in which equal runs are stored once.

use super::runtime::table::{Run, TextId};
use crate::base::HashMap;
use crate::def::Name;
use indexmap::IndexSet;
use std::hash::Hash;

pub struct Pool<T> {
    pub rows: Vec<T>,
    runs: HashMap<Vec<T>, Run>,
    /// Set once a run did not fit. Its place is then that of an empty one.
    pub overflowed: bool,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), runs: HashMap::default(), overflowed: false }
    }
}

impl<T: Clone + Eq + Hash> Pool<T> {
    pub fn add(&mut self, rows: &[T]) -> Run {
        if let Some(&run) = self.runs.get(rows) {
            return run;
        }
        let fits = rows.len() <= 255 && self.rows.len() < 1 << 24;
        self.overflowed |= !fits;
        if rows.is_empty() || !fits {
            return 0;
        }
        let run = (self.rows.len() << 8 | rows.len()) as Run;
        self.rows.extend_from_slice(rows);
        self.runs.insert(rows.to_vec(), run);
        run
    }
}

pub struct Texts(pub IndexSet<Name>);

impl Default for Texts {
    fn default() -> Self {
        Self(IndexSet::from([Name::default()]))
    }
}

impl Texts {
    pub fn add(&mut self, text: &str) -> TextId {
        self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.into()).0) as TextId
    }
}

//! Packs automata into one list of steps. A state is an offset, and its step on an input lies at the
//! sum of the two. Rows overlap where their inputs differ, and equal states are stored once.

use super::runtime::table::INPUT_BITS;
use crate::base::{HashMap, HashSet};

/// Inputs are below this.
pub const INPUTS: usize = 1 << INPUT_BITS;
/// States and answers are below this.
pub const STATES: usize = 1 << (32 - INPUT_BITS);
/// How far before the end of the list a row may start. It keeps the packing linear.
const WINDOW: usize = 2048;

/// Sequences of inputs, each with an answer. None is the start of another.
#[derive(Default)]
pub struct Trie {
    /// Sorted by input.
    children: Vec<(usize, Trie)>,
    pub answer: u32,
}

impl Trie {
    /// The node that the inputs lead to. It is made if there is none.
    pub fn below(&mut self, inputs: impl IntoIterator<Item = usize>) -> &mut Self {
        inputs.into_iter().fold(self, |node, input| {
            let at = node.children.binary_search_by_key(&input, |(input, _)| *input);
            let at = at.unwrap_or_else(|at| {
                node.children.insert(at, (input, Trie::default()));
                at
            });
            &mut node.children[at].1
        })
    }
}

#[derive(Default)]
pub struct Packer {
    pub steps: Vec<u32>,
    states: HashMap<Vec<(usize, u32)>, u32>,
    taken: HashSet<usize>,
}

impl Packer {
    /// The first state; `None` once the list is full.
    pub fn add(&mut self, trie: &Trie) -> Option<u32> {
        if trie.children.is_empty() {
            return Some(trie.answer);
        }
        let row = trie.children.iter().map(|(input, child)| Some((*input, self.add(child)?)));
        let row: Vec<_> = row.collect::<Option<_>>()?;
        if let Some(&state) = self.states.get(&row) {
            return Some(state);
        }
        let is_free = |place: usize| self.steps.get(place).is_none_or(|&step| step == 0);
        let state = (self.steps.len().saturating_sub(WINDOW) + 1..STATES).find(|state| {
            row.iter().all(|(input, _)| is_free(state + input)) && !self.taken.contains(state)
        })?;
        for &(input, next) in &row {
            self.steps.resize(self.steps.len().max(state + input + 1), 0);
            self.steps[state + input] = next << INPUT_BITS | input as u32;
        }
        self.taken.insert(state);
        self.states.insert(row, state as u32);
        Some(state as u32)
    }
}

//! Packs many sequences into one list in which they overlap, making the choices that Tint's
//! checked-in tables show:
//!
//! The sequences are ranked longest first. The one that overlaps the packed list the most is placed
//! next, inside it or over one of its ends; ties go to the better rank, then to the leftmost place.
//! If none overlaps, the best ranked is appended.
//!
//! Trying every sequence at every place is cubic. Here two tries find the same choices by looking
//! only at the ends of the list and at what was just added to it.

use crate::base::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::hash::Hash;

pub struct Packed<T> {
    pub items: Vec<T>,
    /// Where each sequence starts in `items`; `None` for an empty one.
    pub offsets: Vec<Option<usize>>,
}

/// Sequences that lie one after another, which saves making a list for each.
pub struct Sequences<T> {
    pub items: Vec<T>,
    /// Where each one starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl<T> Sequences<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }

    /// Adds a sequence of `items`, after any that were put in [`Self::items`] since the last one.
    pub fn push(&mut self, items: impl IntoIterator<Item = T>) {
        self.items.extend(items);
        self.bounds.push(self.items.len());
    }
}

impl<T, S: IntoIterator<Item = T>> FromIterator<S> for Sequences<T> {
    fn from_iter<I: IntoIterator<Item = S>>(sequences: I) -> Self {
        let mut all = Self::new();
        sequences.into_iter().for_each(|sequence| all.push(sequence));
        all
    }
}

pub fn pack<T: Clone + Eq + Hash>(sequences: &Sequences<T>) -> Packed<T> {
    // From here on, items are small numbers.
    let mut items = IndexSet::<&T, RandomState>::default();
    let numbers = Vec::from_iter(sequences.items.iter().map(|it| items.insert_full(it).0 as u32));
    let Packed { items: numbers, offsets } = pack_numbers(&numbers, &sequences.bounds);
    let item = |number: u32| items[number as usize].clone();
    Packed { items: numbers.into_iter().map(item).collect(), offsets }
}

/// Sequences of one length rank in the order in which they first come.
fn pack_numbers(numbers: &[u32], bounds: &[usize]) -> Packed<u32> {
    let mut known = IndexSet::<&[u32], RandomState>::default();
    let distinct_of = |ends: &[usize]| {
        (ends[0] < ends[1]).then(|| known.insert_full(&numbers[ends[0]..ends[1]]).0)
    };
    let which: Vec<_> = bounds.windows(2).map(distinct_of).collect();
    let mut ranked = Vec::from_iter(0..known.len());
    ranked.sort_by_key(|&index| Reverse(known[index].len()));
    let mut ranks = vec![0; known.len()];
    ranked.iter().enumerate().for_each(|(rank, &index)| ranks[index] = rank);

    let distinct =
        |&index: &usize| Distinct { items: known[index], leftmost: None, added: None, found: 0 };
    let mut packer = Packer::new(ranked.iter().map(distinct).collect());
    packer.run();
    let Packer { mut distinct, list, start, .. } = packer;
    let mut offset = |index: usize| {
        let Distinct { added, found, .. } = &mut distinct[ranks[index]];
        (added.take().unwrap_or(*found) - start) as usize
    };
    Packed {
        items: list.into(),
        offsets: which.into_iter().map(|it| it.map(&mut offset)).collect(),
    }
}

/// Sequences that are equal.
struct Distinct<'a> {
    items: &'a [u32],
    /// Its first occurrence in the list, once it has one.
    leftmost: Option<isize>,
    /// The place of the first of them, if the list grew by it.
    added: Option<isize>,
    /// The place of the others.
    found: isize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Left,
    Right,
}

/// Places are counted from the first item placed, so that growing leftwards moves none of them.
struct Packer<'a> {
    distinct: Vec<Distinct<'a>>,
    /// Spelled from the first item, and from the last.
    forwards: Trie,
    backwards: Trie,
    list: VecDeque<u32>,
    /// The place of `list[0]`.
    start: isize,
    /// The ranks that occur in the list and still wait for a place.
    contained: BinaryHeap<Reverse<usize>>,
}

impl<'a> Packer<'a> {
    fn new(distinct: Vec<Distinct<'a>>) -> Self {
        Self {
            forwards: Trie::new(&distinct, |items| items.iter()),
            backwards: Trie::new(&distinct, |items| items.iter().rev()),
            distinct,
            list: VecDeque::new(),
            start: 0,
            contained: BinaryHeap::new(),
        }
    }

    fn run(&mut self) {
        for longest in 0..self.distinct.len() {
            while self.distinct[longest].leftmost.is_none() {
                let mut overlaps = (1..self.distinct[longest].items.len()).rev();
                let best = overlaps.find_map(|overlap| Some((overlap, self.overhanging(overlap)?)));
                let (overlap, (rank, end)) = best.unwrap_or((0, (longest, End::Right)));
                self.place_contained(overlap);
                self.extend(rank, overlap, end);
            }
        }
        self.place_contained(0);
    }

    /// The best ranked sequence that shares exactly `overlap` items with an end of the list.
    fn overhanging(&mut self, overlap: usize) -> Option<(usize, End)> {
        let from = self.list.len().checked_sub(overlap)?;
        let is_absent = |rank: usize| self.distinct[rank].leftmost.is_none();
        let left = self.backwards.first_through(self.list.range(..overlap).rev(), is_absent);
        let right = self.forwards.first_through(self.list.range(from..), is_absent);
        [left.map(|rank| (rank, End::Left)), right.map(|rank| (rank, End::Right))]
            .into_iter()
            .flatten()
            .min()
    }

    /// Places the sequences inside the list that beat an overlap of this size.
    fn place_contained(&mut self, overlap: usize) {
        while let Some(&Reverse(rank)) = self.contained.peek()
            && self.distinct[rank].items.len() > overlap
        {
            self.contained.pop();
            let Distinct { found, leftmost, .. } = &mut self.distinct[rank];
            *found = leftmost.unwrap_or_default();
        }
    }

    fn extend(&mut self, rank: usize, overlap: usize, end: End) {
        let items = self.distinct[rank].items;
        let (length, added) = (items.len(), items.len() - overlap);
        let (at, new) = if end == End::Left {
            items[..added].iter().rev().for_each(|&item| self.list.push_front(item));
            self.start -= added as isize;
            (0, 0..added)
        } else {
            self.list.extend(&items[overlap..]);
            (self.list.len() - length, self.list.len() - added..self.list.len())
        };
        self.distinct[rank].added = Some(self.start + at as isize);

        // Every new occurrence starts (on the left) or ends (on the right) at a new item.
        for position in new {
            let occurring: Vec<usize> = match end {
                End::Left => self.forwards.ends_along(self.list.range(position..)).collect(),
                End::Right => {
                    self.backwards.ends_along(self.list.range(..=position).rev()).collect()
                }
            };
            for rank in occurring {
                let Distinct { items, leftmost, .. } = &mut self.distinct[rank];
                let at = if end == End::Left { position } else { position + 1 - items.len() };
                let place = self.start + at as isize;
                if leftmost.is_none() {
                    self.contained.push(Reverse(rank));
                }
                *leftmost = Some(leftmost.map_or(place, |known| known.min(place)));
            }
        }
    }
}

#[derive(Default)]
struct Trie {
    edges: HashMap<(u32, u32), u32>,
    nodes: Vec<Node>,
    /// A rank, and the link to the next best one.
    links: Vec<(usize, Option<usize>)>,
}

#[derive(Default)]
struct Node {
    /// The link to the best rank among the sequences that go on past this node.
    through: Option<usize>,
    ends: Option<usize>,
}

impl Trie {
    fn new<'a, S: Iterator<Item = &'a u32>>(
        distinct: &'a [Distinct],
        spelled: impl Fn(&'a [u32]) -> S,
    ) -> Self {
        let mut trie = Self { nodes: vec![Node::default()], ..Self::default() };
        trie.edges.reserve(distinct.iter().map(|each| each.items.len()).sum());
        for (rank, sequence) in distinct.iter().enumerate().rev() {
            let mut node = 0;
            for &item in spelled(sequence.items) {
                let worse = trie.nodes[node as usize].through.replace(trie.links.len());
                trie.links.push((rank, worse));
                node = *trie.edges.entry((node, item)).or_insert_with(|| {
                    trie.nodes.push(Node::default());
                    trie.nodes.len() as u32 - 1
                });
            }
            trie.nodes[node as usize].ends = Some(rank);
        }
        trie
    }

    /// The best rank that starts with `path`, is longer, and is `wanted`. An unwanted one is forgotten.
    fn first_through<'a>(
        &mut self,
        mut path: impl Iterator<Item = &'a u32>,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let node = path.try_fold(0, |node, &item| self.edges.get(&(node, item)).copied())?;
        let through = &mut self.nodes[node as usize].through;
        loop {
            match self.links[(*through)?] {
                (rank, _) if wanted(rank) => return Some(rank),
                (_, worse) => *through = worse,
            }
        }
    }

    /// The ranks of the sequences that `path` starts with.
    fn ends_along<'a>(&self, path: impl Iterator<Item = &'a u32>) -> impl Iterator<Item = usize> {
        let nodes = path.scan(0, |node, &item| {
            *node = *self.edges.get(&(*node, item))?;
            Some(*node)
        });
        nodes.filter_map(|node| self.nodes[node as usize].ends)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// The rule atop this file, by trying everything.
    fn plain_greedy(sequences: &[Vec<u8>]) -> Packed<u8> {
        let mut waiting: Vec<usize> =
            (0..sequences.len()).filter(|&i| !sequences[i].is_empty()).collect();
        waiting.sort_by_key(|&i| Reverse(sequences[i].len()));
        let mut cells = std::collections::BTreeMap::<isize, u8>::new();
        let mut places = vec![None; sequences.len()];
        let mut start = 0;
        while !waiting.is_empty() {
            let end = start + cells.len() as isize;
            let overlap_at = |sequence: &[u8], place: isize| {
                let shared: Vec<bool> = (place..)
                    .zip(sequence)
                    .filter_map(|(at, item)| Some(cells.get(&at)? == item))
                    .collect();
                (!shared.is_empty() && !shared.contains(&false)).then_some(Reverse(shared.len()))
            };
            let fits = waiting.iter().enumerate().flat_map(|(rank, &i)| {
                let tries = start - sequences[i].len() as isize..end;
                tries
                    .filter_map(move |place| Some((overlap_at(&sequences[i], place)?, rank, place)))
            });
            let (_, rank, place) = fits.min().unwrap_or((Reverse(0), 0, end));
            let index = waiting.remove(rank);
            cells.extend((place..).zip(sequences[index].iter().copied()));
            places[index] = Some(place);
            start = start.min(place);
        }
        let offsets =
            places.iter().map(|place| place.map(|place| (place - start) as usize)).collect();
        Packed { items: cells.into_values().collect(), offsets }
    }

    fn sequences() -> impl Strategy<Value = Vec<Vec<u8>>> {
        (2..7u8).prop_flat_map(|alphabet| {
            prop::collection::vec(prop::collection::vec(0..alphabet, 0..7), 0..25)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn makes_the_choices_of_the_plain_algorithm(sequences in sequences()) {
            let (fast, plain) = (pack(&sequences.iter().cloned().collect()), plain_greedy(&sequences));
            prop_assert_eq!(fast.items, plain.items);
            prop_assert_eq!(fast.offsets, plain.offsets);
        }

        #[test]
        fn every_sequence_reads_back_from_its_offset(sequences in sequences()) {
            let packed = pack(&sequences.iter().cloned().collect());
            for (sequence, offset) in sequences.iter().zip(packed.offsets) {
                let read = offset.map_or(&[][..], |offset| &packed.items[offset..offset + sequence.len()]);
                prop_assert_eq!(read, &sequence[..]);
            }
        }
    }
}

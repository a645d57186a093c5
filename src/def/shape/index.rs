//! Finds, among very many overloads, the few that may have a call in common with another.

use super::{Domain, Remainder, Shape, Shaped, Term};
use crate::base::HashMap;

/// The way to a slot: at each level, the type around it and its position there.
type Way<'s> = Vec<(&'s str, usize)>;

pub struct Index<'s, 'a> {
    all: Vec<&'s Shaped<'a>>,
    /// For each slot that lists its values, and each of those, the overloads that have it there.
    listing: HashMap<Way<'s>, HashMap<&'s str, Vec<usize>>>,
    /// The overloads that take any value at a place.
    open: HashMap<Way<'s>, Vec<usize>>,
}

impl<'s, 'a> Index<'s, 'a> {
    pub fn new(all: impl IntoIterator<Item = &'s Shaped<'a>>) -> Self {
        let all = Vec::from_iter(all);
        let mut index = Self { all, listing: HashMap::default(), open: HashMap::default() };
        for (at, &shaped) in index.all.iter().enumerate() {
            for (way, domain) in shaped.shape.leaves() {
                if domain.is_open() {
                    index.open.entry(way).or_default().push(at);
                } else {
                    let values = index.listing.entry(way).or_default();
                    domain.names().for_each(|name| values.entry(name).or_default().push(at));
                }
            }
        }
        index
    }

    /// The calls of `shape` that none of the overloads accepts.
    pub fn remainder(&self, shape: &'s Shape) -> Remainder {
        shape.without(self.near(shape).into_iter().map(|it| &it.shape))
    }

    /// In order. Every overload that shares a call with `shape` is among them.
    pub fn near(&self, shape: &'s Shape) -> Vec<&'s Shaped<'a>> {
        let listed = shape.leaves().into_iter().filter(|(_, domain)| !domain.is_open());
        let fitting = listed.map(|(way, domain)| {
            let open = (1..=way.len()).filter_map(|length| self.open.get(&way[..length]));
            let values = self.listing.get(&way);
            Vec::from_iter(open.chain(domain.names().filter_map(|name| values?.get(&**name))))
        });
        let fewest = fitting.min_by_key(|lists| lists.iter().map(|it| it.len()).sum::<usize>());
        let Some(lists) = fewest else { return self.all.clone() };
        let found: std::collections::BTreeSet<_> = lists.into_iter().flatten().collect();
        found.into_iter().map(|&at| self.all[at]).collect()
    }
}

impl Shape {
    fn leaves(&self) -> Vec<(Way<'_>, &Domain)> {
        let (mut leaves, mut pending) = (Vec::new(), vec![(Way::new(), "", &self.inputs)]);
        while let Some((start, around, terms)) = pending.pop() {
            for (position, term) in terms.iter().enumerate() {
                let way = [&start[..], &[(around, position)]].concat();
                match term {
                    &Term::Slot(slot) => leaves.push((way, self.domain(slot))),
                    Term::Applied(name, arguments) => pending.push((way, name, arguments)),
                }
            }
        }
        leaves
    }
}

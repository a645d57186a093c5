//! Ordering a directed graph and finding its cycles, without recursion: chains may be long.

use super::ids::{Id, Table};

/// A node, and the position of one of its edges.
pub(super) type Edge<I> = (I, usize);

pub(super) struct Order<I> {
    /// Every node, after all those that it leads to except by a closing edge.
    pub leaves_first: Vec<I>,
    /// Cycles that share no node. Those that do usually have one cause, and can be very many.
    pub cycles: Vec<Vec<Edge<I>>>,
    /// Without these edges there would be no cycle. Sorted.
    pub closing: Vec<Edge<I>>,
}

#[derive(Clone, Copy)]
enum Visit {
    Pending,
    OnRoute { depth: usize },
    Done,
}

/// `edges` holds for each node where it leads, with anything that explains why.
pub(super) fn of<I: Id, Why>(edges: &Table<I, Vec<(I, Why)>>) -> Order<I> {
    let mut order = Order { leaves_first: Vec::new(), cycles: Vec::new(), closing: Vec::new() };
    let mut visits = edges.map(|_| Visit::Pending);
    for start in edges.ids() {
        if !matches!(visits[start], Visit::Pending) {
            continue;
        }
        visits[start] = Visit::OnRoute { depth: 0 };
        let mut route: Vec<Edge<I>> = vec![(start, 0)];
        // No node of the route from this depth on is in a recorded cycle.
        let mut clean_from = 0;
        while let Some(&(node, position)) = route.last() {
            let depth = route.len();
            let Some(&(next, _)) = edges[node].get(position) else {
                visits[node] = Visit::Done;
                order.leaves_first.push(node);
                route.pop();
                clean_from = clean_from.min(route.len());
                continue;
            };
            match visits[next] {
                Visit::Pending => {
                    visits[next] = Visit::OnRoute { depth };
                    route.push((next, 0));
                    continue;
                }
                Visit::OnRoute { depth: first } => {
                    order.closing.push((node, position));
                    if first >= clean_from {
                        order.cycles.push(route[first..].to_vec());
                        clean_from = depth;
                    }
                }
                Visit::Done => {}
            }
            route[depth - 1].1 += 1;
        }
    }
    order.closing.sort_unstable();
    order
}

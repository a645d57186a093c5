//! Ordering a directed graph and finding its cycles, without recursion: chains may be long.

/// A node, and the position of one of its edges.
pub(super) type Edge = (usize, usize);

#[derive(Default)]
pub(super) struct Order {
    /// Every node, after all those that it leads to except by a closing edge.
    pub leaves_first: Vec<usize>,
    /// Cycles that share no node. Those that do usually have one cause, and can be very many.
    pub cycles: Vec<Vec<Edge>>,
    /// Without these edges there would be no cycle. Sorted.
    pub closing: Vec<Edge>,
}

#[derive(Clone, Copy)]
enum Visit {
    Pending,
    OnRoute { depth: usize },
    Done,
}

/// `edges` holds for each node where it leads, with anything that explains why.
pub(super) fn of<Why>(edges: &[Vec<(usize, Why)>]) -> Order {
    let mut order = Order::default();
    let mut visits = vec![Visit::Pending; edges.len()];
    for start in 0..edges.len() {
        if !matches!(visits[start], Visit::Pending) {
            continue;
        }
        visits[start] = Visit::OnRoute { depth: 0 };
        let mut route: Vec<Edge> = vec![(start, 0)];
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

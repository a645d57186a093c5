//! Work on all cores, with results in order. It is built on `rayon_core` alone, and through `dyn`:
//! rayon's iterators are compiled anew for each closure, which makes for a slow build.

use std::ops::Range;
use std::sync::Mutex;

/// `work` on each item. They start in their order, so the costly ones should come first.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_with(items, || (), |(), item| work(item))
}

/// As [`map`], where each thread has a state of its own, such as a buffer or a cache.
pub fn map_with<T: Send, S, R: Send>(
    items: impl IntoIterator<Item = T>,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new((Some(item), None)));
    }
    deal(slots.len(), &|positions| {
        let mut state = None;
        for at in positions {
            let (item, result) = &mut *slots[at].lock().unwrap();
            *result = Some(work(state.get_or_insert_with(&new_state), item.take().unwrap()));
        }
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in slots {
        results.push(slot.into_inner().unwrap().1.unwrap());
    }
    results
}

/// Runs two jobs, at the same time if a thread is idle.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut first, mut second) = (None, None);
    both(Box::new(|| first = Some(a())), Box::new(|| second = Some(b())));
    (first.unwrap(), second.unwrap())
}

fn both(a: Box<dyn FnOnce() + Send + '_>, b: Box<dyn FnOnce() + Send + '_>) {
    rayon_core::join(a, b);
}

/// Gives each position below `count` to one call of `worker`. Neighbours stay together at first, since
/// they tend to share a folder. The last go out singly, so that all threads end together.
fn deal(count: usize, worker: &(dyn Fn(&mut dyn Iterator<Item = usize>) + Sync)) {
    const HANDS_PER_THREAD: usize = 16;
    let threads = rayon_core::current_num_threads().min(count);
    let left = Mutex::new(0..count);
    let next_hand = || -> Option<Range<usize>> {
        let mut left = left.lock().unwrap();
        let start = left.start;
        left.start += left.len().div_ceil(HANDS_PER_THREAD * threads);
        (start < left.start).then_some(start..left.start)
    };
    on_threads(threads, &|| worker(&mut std::iter::from_fn(next_hand).flatten()));
}

fn on_threads(threads: usize, job: &(dyn Fn() + Sync)) {
    match threads {
        0 => {}
        1 => job(),
        _ => _ = join(|| on_threads(threads / 2, job), || on_threads(threads.div_ceil(2), job)),
    }
}

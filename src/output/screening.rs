//! Tests items on idle threads while more are still being made. One template writes thousands of
//! files from one thread; this lets the other threads compare them with the disk meanwhile.

use std::mem::take;
use std::sync::{Arc, Mutex, RwLock};

const BATCH: usize = 64;

type Test<T> = Box<dyn Fn(&T) -> bool + Send + Sync>;

pub struct Screening<T>(Arc<Shared<T>>);

struct Shared<T> {
    test: Test<T>,
    queue: Mutex<Queue<T>>,
    /// Each job holds this for reading while it has items, so `finish` can wait for all of them.
    busy: RwLock<()>,
}

/// Items with their serial numbers.
struct Queue<T> {
    added: usize,
    waiting: Vec<(usize, T)>,
    tested: Vec<(usize, T, bool)>,
}

impl<T: Send + 'static> Screening<T> {
    pub fn new(test: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        let queue = Mutex::new(Queue { added: 0, waiting: Vec::new(), tested: Vec::new() });
        Self(Arc::new(Shared { test: Box::new(test), queue, busy: RwLock::new(()) }))
    }

    pub fn push(&self, item: T) {
        let mut queue = self.0.queue.lock().unwrap();
        let serial = queue.added;
        queue.added += 1;
        queue.waiting.push((serial, item));
        if queue.added.is_multiple_of(BATCH) {
            let shared = self.0.clone();
            rayon::spawn(move || shared.test_a_batch());
        }
    }

    /// The items in the order added, each with whether it was tested and passed.
    pub fn finish(&self) -> Vec<(T, bool)> {
        let _idle = self.0.busy.write().unwrap();
        let mut queue = self.0.queue.lock().unwrap();
        let mut all = take(&mut queue.tested);
        all.extend(
            take(&mut queue.waiting).into_iter().map(|(serial, item)| (serial, item, false)),
        );
        all.sort_by_key(|&(serial, ..)| serial);
        all.into_iter().map(|(_, item, passed)| (item, passed)).collect()
    }
}

impl<T> Shared<T> {
    fn test_a_batch(&self) {
        let _busy = self.busy.read().unwrap();
        let batch = {
            let waiting = &mut self.queue.lock().unwrap().waiting;
            waiting.split_off(waiting.len().saturating_sub(BATCH))
        };
        let passed: Vec<bool> = batch.iter().map(|(_, item)| (self.test)(item)).collect();
        let tested =
            batch.into_iter().zip(passed).map(|((serial, item), passed)| (serial, item, passed));
        self.queue.lock().unwrap().tested.extend(tested);
    }
}

//! The Go template engine, through `dawn::functions::Engine` and a small host.

mod callers;
mod cases;
mod limits;
mod mutations;
mod reuse;
mod sharing;
mod zoo;

/// Runs `work` with the stack that defgen gives its threads.
fn with_full_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(crate::base::limits::STACK_BYTES);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

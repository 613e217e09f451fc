//! Runs one job on several threads.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Tells the other threads to stop when it is dropped, be that by a return or by a panic in a user's rules.
pub struct StopOthers<'a>(pub &'a AtomicBool);

impl Drop for StopOthers<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Runs `lead` on this thread and `help` on up to `threads - 1` others: the system may refuse some.
pub fn together<T: Send>(threads: usize, lead: impl FnOnce() -> T, help: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, &help).ok();
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        let joined =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        std::iter::once(lead()).chain(joined).collect()
    })
}

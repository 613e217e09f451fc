//! Runs one job on several threads.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::sync_channel;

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

/// Lends `consume` the items, which a second thread makes a little ahead of it, unless the system refuses that.
pub fn ahead<T: Send, R>(
    items: impl Iterator<Item = T> + Send,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    let (items, (sender, receiver)) = (Mutex::new(items), sync_channel(2));
    let next = || items.lock().expect("no panic").next();
    std::thread::scope(|scope| {
        let make = move || std::iter::from_fn(next).try_for_each(|item| sender.send(item)).is_ok();
        match std::thread::Builder::new().spawn_scoped(scope, make) {
            Ok(_) => consume(&mut receiver.into_iter()),
            Err(_) => consume(&mut std::iter::from_fn(next)),
        }
    })
}

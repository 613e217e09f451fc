//! What a question may spend.

use std::sync::LazyLock;
use std::time::Duration;

use grundy_core::{Interrupt, Limits};

use crate::machine::free_memory;

/// No more threads than this are started.
pub const MAX_THREADS: usize = 1024;

/// What each question may spend. The default is every core, half of the free memory taken as it is needed,
/// and no time limit.
#[derive(Clone, Debug)]
pub struct Budget {
    pub(crate) limits: Limits,
    /// Whether the user has set these.
    pub(crate) has_threads: bool,
    pub(crate) has_memory: bool,
}

impl Budget {
    /// The default budget.
    pub fn new() -> Self {
        static MACHINE: LazyLock<(usize, usize)> = LazyLock::new(|| {
            (std::thread::available_parallelism().map_or(1, usize::from), free_memory() / 2)
        });
        let limits = Limits { threads: MACHINE.0, ..Limits::with_memory(MACHINE.1) };
        Self { limits, has_threads: false, has_memory: false }
    }

    /// Sets the number of threads, which is kept from 1 to 1024.
    pub fn threads(self, threads: usize) -> Self {
        let limits = Limits { threads: threads.clamp(1, MAX_THREADS), ..self.limits };
        Self { limits, has_threads: true, ..self }
    }

    /// Sets the bytes that tables and stacks may take.
    pub fn memory(self, memory: usize) -> Self {
        Self { limits: Limits { memory, ..self.limits }, has_memory: true, ..self }
    }

    /// Sets a time limit.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { limits: Limits { timeout: Some(timeout), ..self.limits }, ..self }
    }

    /// Lets another thread stop the work.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { limits: Limits { interrupt, ..self.limits }, ..self }
    }

    /// The threads for work whose extent is set by counted steps. Threads that race count differently from run to run,
    /// so there is one unless the user asks for more.
    pub(crate) fn counted_threads(&self) -> usize {
        if self.has_threads { self.limits.threads } else { 1 }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

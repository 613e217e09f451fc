//! Where a command sends its events, and counts its progress.

use std::fmt::Display;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use grundy_core::Budget;

use crate::{Event, Progress, RuleFile};

pub struct Listener<'a> {
    /// With none, events are dropped.
    hear: Option<&'a (dyn Fn(Event) + Sync)>,
    budget: Budget,
    /// The clock, the nodes and the entries at the start.
    before: (Instant, u64, u64),
    done: AtomicU64,
    is_waiting: AtomicBool,
    rules: OnceLock<Vec<RuleFile>>,
}

impl<'a> Listener<'a> {
    pub fn new(hear: Option<&'a (dyn Fn(Event) + Sync)>, budget: &Budget) -> Self {
        Self {
            hear,
            budget: budget.clone(),
            before: (Instant::now(), budget.meter().nodes(), budget.meter().stored()),
            done: AtomicU64::new(0),
            is_waiting: AtomicBool::new(false),
            rules: OnceLock::new(),
        }
    }

    pub fn send(&self, event: Event) {
        if let Some(hear) = self.hear {
            hear(event);
        }
    }

    pub fn write(&self, bytes: &[u8]) {
        self.send(Event::Output(bytes));
    }

    pub fn line(&self, line: impl Display) {
        self.write(format!("{line}\n").as_bytes());
    }

    pub fn note(&self, note: impl Display) {
        self.send(Event::Note(&note.to_string()));
    }

    /// Passes on the notes of these files as they come.
    pub fn follow(&self, rules: &[RuleFile]) {
        self.rules.get_or_init(|| rules.to_vec());
    }

    /// Counts lines of a batch, or positions of a family.
    pub fn count_done(&self, count: u64) {
        self.done.fetch_add(count, Relaxed);
    }

    pub fn progress(&self) -> Progress {
        let (meter, (start, nodes, entries)) = (self.budget.meter(), self.before);
        Progress {
            done: self.done.load(Relaxed),
            nodes: meter.nodes() - nodes,
            entries: meter.stored() - entries,
            memory: meter.held(),
            peak_memory: meter.peak(),
            time: start.elapsed(),
            threads: self.budget.threads(),
            simd: crate::solver::simd().name(),
        }
    }

    /// Sends the progress and any notes of the compiler, unless the work is waiting for input.
    pub fn tick(&self) {
        let notes = self.rules.get().into_iter().flatten().flat_map(RuleFile::take_notes);
        notes.for_each(|note| self.send(Event::Slow(&note)));
        let obstacles = self.rules.get().into_iter().flatten().flat_map(RuleFile::take_obstacles);
        obstacles.for_each(|why| self.send(Event::Obstacle(&why)));
        if !self.is_waiting.load(Relaxed) {
            self.send(Event::Progress(self.progress()));
        }
    }

    pub fn wait_for<T>(&self, input: impl FnOnce() -> T) -> T {
        self.is_waiting.store(true, Relaxed);
        self.send(Event::Waiting);
        let result = input();
        self.is_waiting.store(false, Relaxed);
        result
    }
}

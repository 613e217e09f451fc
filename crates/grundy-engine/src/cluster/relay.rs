//! Passes each worker's facts on to the others, within a budget of bytes.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::Findings;

/// The bytes a second that the driver aims to send, to all workers together.
const RATE: f64 = 200e6;

/// The bytes of facts that wait for a worker. Beyond them the oldest are not sent.
const BACKLOG: usize = 64 << 20;

#[derive(Default)]
pub struct Relay {
    /// Facts with their finders, the number of those that have gone, and the first that each worker has not had.
    log: VecDeque<(Arc<Findings>, Option<usize>)>,
    bytes: usize,
    gone: usize,
    cursors: HashMap<usize, usize>,
    /// The logarithm of the nodes that a fact must take to be shared.
    bar: f64,
}

impl Relay {
    /// Has facts sent to every worker but their finder.
    pub fn spread(&mut self, findings: Arc<Findings>, finder: Option<usize>) {
        self.bytes += findings.bytes();
        self.log.extend((findings.bytes() > 0).then_some((findings, finder)));
        while self.bytes > BACKLOG || self.log.len() > 1 << 16 {
            self.bytes -= self.log.pop_front().expect("some facts").0.bytes();
            self.gone += 1;
        }
    }

    /// The facts that a worker has not had.
    pub fn news(&mut self, worker: usize) -> Vec<Arc<Findings>> {
        let first =
            self.cursors.insert(worker, self.gone + self.log.len()).unwrap_or(0).saturating_sub(self.gone);
        self.log.range(first..).filter(|entry| entry.1 != Some(worker)).map(|entry| entry.0.clone()).collect()
    }

    /// Moves the bar, after one of so many workers has reported so many bytes for so many seconds of work.
    pub fn weigh(&mut self, bytes: usize, seconds: f64, workers: usize) {
        let sent = (bytes * workers * (workers - 1)) as f64 / seconds.max(1e-3);
        let step = (sent / RATE).log2().clamp(-1.0, 2.0);
        self.bar = (self.bar + step / (2 * workers) as f64).clamp(0.0, 30.0);
    }

    /// A fact that takes so many nodes is to be shared.
    pub fn least_nodes(&self) -> u64 {
        self.bar.exp2() as u64
    }
}

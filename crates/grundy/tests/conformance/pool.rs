//! A pool of any size within one thread. Each job is done when it is sent, and is reported when a virtual clock says so.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use grundy_core::{Limits, Result, Summand};
use grundy_engine::cluster::{Job, Report, WorkerPool, WorkerState};
use grundy_engine::{Engine, Tuning};

type Member = (WorkerState, Vec<Summand>, Engine);

/// It sees each report and the real time of its job. It gives the time until the report arrives, or nothing to lose the worker.
pub type Fate<'a> = &'a dyn Fn(&mut Report, Duration) -> Option<Duration>;

pub struct Simulated<'a> {
    hands: RefCell<BTreeMap<usize, Member>>,
    due: RefCell<BTreeMap<(Duration, usize), Option<Report>>>,
    fate: Fate<'a>,
    pub now: Cell<Duration>,
}

impl<'a> Simulated<'a> {
    /// Each worker reads the sum for itself, so that they share nothing.
    pub fn new(workers: usize, sum: impl Fn() -> Vec<Summand>, tuning: Tuning, fate: Fate<'a>) -> Self {
        let hand = |worker| {
            (worker, (WorkerState::default(), sum(), Engine::new(Limits::with_memory(1 << 30), tuning)))
        };
        Self {
            hands: RefCell::new((0..workers).map(hand).collect()),
            due: RefCell::default(),
            fate,
            now: Cell::default(),
        }
    }
}

impl WorkerPool for Simulated<'_> {
    fn workers(&self) -> Result<Vec<usize>> {
        Ok(self.hands.borrow().keys().copied().collect())
    }

    fn send(&self, worker: usize, job: Job) -> Result<()> {
        let (mut hands, start) = (self.hands.borrow_mut(), Instant::now());
        let (hand, sum, engine) = hands.get_mut(&worker).unwrap();
        let mut report = hand.work(&job, sum, engine)?;
        // The first is never lost.
        let delay = (self.fate)(&mut report, start.elapsed()).or((worker == 0).then_some(Duration::ZERO));
        assert!(self.due.borrow().keys().all(|due| due.1 != worker), "a worker has two jobs");
        self.due
            .borrow_mut()
            .insert((self.now.get() + delay.unwrap_or_default(), worker), delay.map(|_| report));
        Ok(())
    }

    fn receive(&self) -> Result<Option<(usize, Option<Report>)>> {
        let ((time, worker), report) = self.due.borrow_mut().pop_first().expect("a job to wait for");
        self.now.set(time);
        if report.is_none() {
            self.hands.borrow_mut().remove(&worker);
        }
        Ok(Some((worker, report)))
    }

    fn recall(&self) {
        self.due.borrow_mut().clear();
    }
}

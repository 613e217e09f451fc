//! A pool of any size within one thread. Each job is done when it is sent, and is reported when a virtual clock says so.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use grundy_core::{Result, Summand};
use grundy_engine::Engine;
use grundy_engine::cluster::{Job, Report, WorkerPool, WorkerState};

type Member = (WorkerState, Vec<Summand>, Engine);

/// What passes on the virtual clock.
pub trait Costs {
    /// The time from the sending of a job until its report arrives, or nothing to lose the worker.
    fn job(&self, job: &Job, report: &mut Report) -> Option<Duration>;

    /// The driver's time for a job, if it has really worked so long since the last. It sends one job at a time.
    fn driver(&self, _job: &Job, _worked: Duration) -> Duration {
        Duration::ZERO
    }
}

impl<F: Fn(&mut Report) -> Option<Duration>> Costs for F {
    fn job(&self, _: &Job, report: &mut Report) -> Option<Duration> {
        self(report)
    }
}

pub struct Simulated<'a> {
    members: RefCell<BTreeMap<usize, Member>>,
    due: RefCell<BTreeMap<(Duration, usize), Option<Report>>>,
    costs: &'a dyn Costs,
    last_job: Cell<Instant>,
    pub now: Cell<Duration>,
}

impl<'a> Simulated<'a> {
    /// Each worker has a sum and an engine of its own, so that they share nothing.
    pub fn new(workers: usize, member: impl Fn() -> (Vec<Summand>, Engine), costs: &'a dyn Costs) -> Self {
        let members =
            (0..workers).map(|_| member()).map(|(sum, engine)| (WorkerState::default(), sum, engine));
        Self {
            members: RefCell::new(members.enumerate().collect()),
            due: RefCell::default(),
            costs,
            last_job: Cell::new(Instant::now()),
            now: Cell::default(),
        }
    }
}

impl WorkerPool for Simulated<'_> {
    fn workers(&self) -> Result<Vec<usize>> {
        Ok(self.members.borrow().keys().copied().collect())
    }

    fn send(&self, worker: usize, job: Job) -> Result<()> {
        self.now.set(self.now.get() + self.costs.driver(&job, self.last_job.get().elapsed()));
        let mut members = self.members.borrow_mut();
        let (state, sum, engine) = members.get_mut(&worker).unwrap();
        let mut report = state.work(&job, sum, engine)?;
        // The first is never lost.
        let delay = self.costs.job(&job, &mut report).or((worker == 0).then_some(Duration::ZERO));
        assert!(self.due.borrow().keys().all(|due| due.1 != worker), "a worker has two jobs");
        self.due
            .borrow_mut()
            .insert((self.now.get() + delay.unwrap_or_default(), worker), delay.map(|_| report));
        self.last_job.set(Instant::now());
        Ok(())
    }

    fn receive(&self) -> Result<Option<(usize, Option<Report>)>> {
        let ((time, worker), report) = self.due.borrow_mut().pop_first().expect("a job to wait for");
        self.now.set(time.max(self.now.get()));
        if report.is_none() {
            self.members.borrow_mut().remove(&worker);
        }
        Ok(Some((worker, report)))
    }

    fn recall(&self) {
        self.due.borrow_mut().clear();
    }
}

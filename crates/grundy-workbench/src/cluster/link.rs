//! The driver's end of a cluster, for one request.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Budget, Error, Result};
use grundy_engine::wire::Wire;

use super::Transport;
use super::message::{Order, RELEASE, Reply, Setup, Work, decode, encode};
use crate::Solver;

const PATIENCE: Duration = Duration::from_millis(50);

pub struct Link {
    transport: Arc<dyn Transport>,
    setup: Setup,
    /// It counts the workers' nodes, and its log takes their answers.
    pub(super) budget: Budget,
    /// The workers that have had the setup.
    prepared: RefCell<HashSet<usize>>,
    busy: RefCell<HashSet<usize>>,
}

impl Link {
    pub fn new(transport: Arc<dyn Transport>, given: &crate::Budget, solver: &Solver) -> Result<Self> {
        let (setup, budget) = (Setup::new(given, &solver.rules)?, solver.engine.budget().clone());
        Ok(Self { transport, setup, budget, prepared: RefCell::default(), busy: RefCell::default() })
    }

    pub(super) fn workers(&self) -> Result<Vec<usize>> {
        self.transport.workers().map_err(crate::Error::into_cause)
    }

    fn order(&self, worker: usize, order: Order) -> Result<()> {
        self.transport.send(worker, encode(&(RELEASE, order))).map_err(crate::Error::into_cause)
    }

    pub(super) fn start(&self, worker: usize, work: Work) -> Result<()> {
        let setup = self.prepared.borrow_mut().insert(worker).then(|| self.setup.clone());
        self.busy.borrow_mut().insert(worker);
        self.order(worker, Order::Start(setup, Box::new(work)))
    }

    /// Waits a moment for some work to end. A worker that is lost gives no result.
    pub(super) fn finished(&self) -> Result<Option<(usize, Option<Vec<u8>>)>> {
        let Some((worker, reply)) = self.transport.receive(PATIENCE).map_err(crate::Error::into_cause)?
        else {
            return Ok(None);
        };
        if !self.busy.borrow_mut().remove(&worker) {
            return Ok(None);
        }
        let Some(reply) = reply else { return Ok(Some((worker, None))) };
        match decode(&reply)? {
            Reply::Busy(nodes) => {
                self.budget.count(nodes, 0);
                self.busy.borrow_mut().insert(worker);
                self.order(worker, Order::Wait).map(|()| None)
            }
            Reply::Done(nodes, result) => {
                self.budget.count(nodes, 0);
                Ok(Some((worker, Some(result.map_err(Error::unpack)?.into_vec()))))
            }
        }
    }

    /// Drops all work that has not ended.
    pub(super) fn recall(&self) {
        // A worker that cannot be told is lost, and so is its work.
        self.busy.take().into_iter().for_each(|worker| _ = self.order(worker, Order::Stop));
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.recall();
    }
}

//! A worker's end of a cluster. The work has a thread of its own, so that every order is answered within a moment.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use grundy_core::{Error, Identity, Interrupt, Limits, Meter, Result, Summand};
use grundy_engine::cluster::{Job, WorkerState};
use grundy_engine::wire::Wire;

use crate::cluster::message::{Order, RELEASE, Reply, Setup, Start, Terms, Work, decode, encode, mismatch};
use crate::commands::batch;
use crate::solver::STACK;
use crate::{Budget, NoFiles, Position, RuleFile, Solver, family};

const PATIENCE: Duration = Duration::from_millis(250);

/// Does what the driver of a cluster asks, and keeps its tables from one order to the next.
pub struct Worker {
    orders: Sender<(Option<Setup>, Box<Work>, Interrupt)>,
    results: Receiver<Result<Vec<u8>>>,
    /// That of the work in hand.
    interrupt: Interrupt,
    is_busy: bool,
    meter: Arc<Meter>,
    /// The nodes that the driver has been told of.
    told: u64,
}

impl Worker {
    /// A worker of so many threads. It is one of so many on this machine, which divide the default memory budget.
    pub fn new(threads: usize, on_this_machine: usize) -> Result<Self, crate::Error> {
        let budget = Budget::new().threads(threads);
        let (threads, memory) = (budget.limits.threads, budget.limits.memory / on_this_machine.max(1));
        let solver = Solver::new(budget.memory(memory));
        let mut state = State { solver, shares: Vec::new(), threads, memory, setup: None, search: None };
        let ((orders, inbox), (outbox, results)) = (channel::<(_, Box<Work>, _)>(), channel());
        let meter = state.solver.engine.budget().meter().clone();
        std::thread::Builder::new()
            .stack_size(STACK)
            .spawn(move || {
                inbox.iter().try_for_each(|(setup, work, interrupt)| {
                    outbox.send(state.work(setup, *work, interrupt).map_err(crate::Error::into_cause))
                })
            })
            .map_err(|error| Error::budget(format!("cannot start a thread: {error}")))?;
        Ok(Self { orders, results, interrupt: Interrupt::new(), is_busy: false, meter, told: 0 })
    }

    /// The reply to a message from the driver.
    pub fn answer(&mut self, message: &[u8]) -> Vec<u8> {
        let result = self.obey(message).transpose();
        let nodes = self.meter.nodes();
        let nodes = nodes - std::mem::replace(&mut self.told, nodes);
        encode(&result.map_or(Reply::Busy(nodes), |result| {
            Reply::Done(nodes, result.map(Into::into).map_err(Error::pack))
        }))
    }

    fn obey(&mut self, message: &[u8]) -> Result<Option<Vec<u8>>> {
        let (release, order) = decode::<(String, Order)>(message)?;
        if release != RELEASE {
            return Err(mismatch());
        }
        if !matches!(order, Order::Wait) && std::mem::take(&mut self.is_busy) {
            self.interrupt.trigger();
            let _ = self.results.recv();
            self.interrupt = Interrupt::new();
        }
        if let Order::Start(setup, work) = order {
            self.is_busy = true;
            let _ = self.orders.send((setup, work, self.interrupt.clone()));
        }
        match self.is_busy.then(|| self.results.recv_timeout(PATIENCE)) {
            None | Some(Err(RecvTimeoutError::Timeout)) => Ok(None),
            Some(Err(RecvTimeoutError::Disconnected)) => {
                Err(Error::input("a worker has met a fault in grundy itself"))
            }
            Some(Ok(result)) => {
                self.is_busy = false;
                result.map(Some)
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.interrupt.trigger();
    }
}

struct State {
    /// A search has all the threads, on one table.
    solver: Solver,
    /// For shards each thread has a solver, with a share of the memory.
    shares: Vec<Solver>,
    threads: usize,
    /// That of a request that sets none.
    memory: usize,
    setup: Option<Setup>,
    search: Option<(Start, Position, WorkerState)>,
}

impl State {
    fn work(
        &mut self,
        setup: Option<Setup>,
        work: Work,
        interrupt: Interrupt,
    ) -> Result<Vec<u8>, crate::Error> {
        setup.map_or(Ok(()), |setup| self.prepare(setup))?;
        let setup = self.setup.as_ref().ok_or_else(mismatch)?;
        let (memory, timeout) = (setup.memory.unwrap_or(self.memory), setup.timeout);
        if memory != self.solver.engine.budget().memory() {
            (self.search, self.shares) = (None, Vec::new());
        }
        let limits = Limits { threads: self.threads, interrupt, ..Limits::with_memory(memory) };
        self.solver.engine.renew(limits.clone());
        let shard = match work {
            Work::Shard(shard) => shard,
            Work::Search(start, job) => {
                self.shares.clear();
                return self.search(*start, &job);
            }
        };
        self.search = None;
        if self.shares.is_empty() {
            self.shares = self.solver.shares(self.threads);
        }
        let timeout = timeout.filter(|_| matches!(shard.terms, Terms::Lines(_)));
        for share in &mut self.shares {
            share.engine.renew(Limits {
                threads: 1,
                memory: memory / self.threads,
                timeout,
                ..limits.clone()
            });
            // Only a search can tell whether this machine's files are the driver's.
            share.files = Arc::new(NoFiles);
        }
        match &shard.terms {
            Terms::Lines(options) => batch::serve(&shard, options, &mut self.shares),
            Terms::Points(order) => family::shards::serve(&shard, decode(order)?, &mut self.shares),
        }
    }

    /// It cannot be stopped, since the setup is sent only once.
    fn prepare(&mut self, setup: Setup) -> Result<(), crate::Error> {
        let are_loaded = self.setup.take().is_some_and(|last| last.rules == setup.rules);
        if !are_loaded || !self.solver.rules.iter().all(RuleFile::is_unchanged) {
            let load = |(name, text, loopy, unordered): &(String, String, bool, bool)| {
                let file = RuleFile::parse(name, text).map(|file| file.with_unordered_sets(*unordered));
                file.map(|file| if *loopy { file.with_cycles() } else { file })
            };
            (self.search, self.shares) = (None, Vec::new());
            self.solver.rules = setup.rules.iter().map(load).collect::<Result<_, _>>()?;
        }
        self.setup = Some(setup);
        Ok(())
    }

    fn search(&mut self, start: Start, job: &Job) -> Result<Vec<u8>, crate::Error> {
        if self.search.as_ref().is_none_or(|search| search.0 != start) {
            self.search = None;
            // If there is no such folder, the files may still be found.
            let _ = start.folder.as_ref().map(std::env::set_current_dir);
            let position = self
                .solver
                .parse(&start.text)
                .map_err(|error| error.into_cause().and(", on a machine of the cluster"))?;
            if Identity::of(Summand::sum(&position.summands)) != start.identity {
                let files =
                    Vec::from_iter(position.reads.iter().map(|path| format!("{path:?}"))).join(" or ");
                return Err(match position.reads.is_empty() {
                    true => mismatch(),
                    false => Error::input(format!(
                        "the file {files} is not the same on every machine of the cluster"
                    )),
                }
                .into());
            }
            self.search = Some((start, position, WorkerState::default()));
        }
        let (_, position, state) = self.search.as_mut().expect("a search");
        Ok(encode(&state.work(job, &position.summands, &self.solver.engine)?))
    }
}

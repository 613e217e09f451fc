//! A worker's end of a cluster. The work has a thread of its own, so that every order is answered within a moment.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use clap::Parser;
use grundy_core::{Error, Identity, Interrupt, Limits, Meter, Result, Summand};
use grundy_engine::cluster::{Job, WorkerState};
use grundy_engine::wire::Wire;

use super::message::{Order, RELEASE, Reply, Setup, Start, Work, decode, encode, mismatch};
use crate::cli::args::{BudgetArgs, Command, Program};
use crate::cli::host::{STACK, is_unchanged};
use crate::cli::{family, solve};
use crate::{Budget, Position, RuleFile, Solver};

const PATIENCE: Duration = Duration::from_millis(250);

/// Does what the driver of a cluster asks, and keeps its tables from one order to the next.
pub struct Worker {
    orders: Sender<(Option<Setup>, Box<Work>)>,
    results: Receiver<Result<Vec<u8>>>,
    interrupt: Interrupt,
    is_busy: bool,
    meter: Arc<Meter>,
    /// The nodes that the driver has been told of.
    told: u64,
}

impl Worker {
    /// One of so many workers on this machine, which divide its default memory budget.
    pub fn new(on_this_machine: usize) -> Result<Self> {
        let (interrupt, budget) = (Interrupt::new(), Budget::new());
        let memory = budget.0.memory / on_this_machine.max(1);
        let limits = budget.threads(1).memory(memory).interrupt(interrupt.clone()).0;
        let mut state = State {
            solver: Solver::new(Budget(limits.clone())),
            limits,
            program: None,
            files: Vec::new(),
            search: None,
        };
        let ((orders, inbox), (outbox, results)) = (channel::<(_, Box<Work>)>(), channel());
        let meter = state.solver.engine.budget().meter().clone();
        std::thread::Builder::new()
            .stack_size(STACK)
            .spawn(move || {
                inbox.iter().try_for_each(|(setup, work)| {
                    outbox.send(state.work(setup, *work).map_err(crate::Error::into_cause))
                })
            })
            .map_err(|error| Error::budget(format!("cannot start a thread: {error}")))?;
        Ok(Self { orders, results, interrupt, is_busy: false, meter, told: 0 })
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
            self.interrupt.reset();
        }
        if let Order::Start(setup, work) = order {
            self.is_busy = true;
            let _ = self.orders.send((setup, work));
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
    solver: Solver,
    /// Those of a command that sets none.
    limits: Limits,
    program: Option<Program>,
    files: Vec<(String, String, bool, bool)>,
    search: Option<(Start, Position, WorkerState)>,
}

impl State {
    fn work(&mut self, setup: Option<Setup>, work: Work) -> Result<Vec<u8>, crate::Error> {
        setup.map_or(Ok(()), |setup| self.prepare(setup))?;
        let command = &self.program.as_ref().ok_or_else(mismatch)?.command;
        let BudgetArgs { memory, timeout, .. } = *match command {
            Command::Solve(args) => &args.spend,
            Command::Table(args) => &args.spend,
            Command::Check(args) => &args.spend,
            Command::Count(args) => &args.spend,
            Command::Plot(args) => &args.spend,
            _ => return Err(mismatch().into()),
        };
        let memory = memory.unwrap_or(self.limits.memory);
        // The driver keeps the time, except that of each line of a batch.
        let timeout = timeout.filter(|_| matches!((command, &work), (Command::Solve(_), Work::Shard(_))));
        self.search
            .take_if(|_| memory != self.solver.engine.budget().memory() || matches!(work, Work::Shard(_)));
        self.solver.engine.renew(Limits { memory, timeout, ..self.limits.clone() });
        let solver = &mut self.solver;
        match (work, command) {
            (Work::Search(start, job), _) => self.search(*start, &job),
            (Work::Shard(shard), Command::Solve(args)) => {
                let form = shard.terms()?;
                shard.serve(|(line, number): (String, usize)| {
                    Ok(solve::solve(&line, Some(number), args, form, None, solver).0)
                })
            }
            (Work::Shard(shard), _) => family::serve(&shard, solver),
        }
    }

    /// It cannot be stopped, since the setup is sent only once.
    fn prepare(&mut self, Setup { arguments, files }: Setup) -> Result<(), crate::Error> {
        self.program = None;
        if files != self.files || !self.solver.files.iter().all(is_unchanged) {
            let load = |(name, text, loopy, unordered): &(String, String, bool, bool)| {
                let file = RuleFile::parse(name, text).map(|file| file.with_unordered_sets(*unordered));
                file.map(|file| if *loopy { file.with_cycles() } else { file })
            };
            self.solver.files = files.iter().map(load).collect::<Result<_, _>>()?;
            (self.files, self.search) = (files, None);
        }
        self.program = Some(Program::try_parse_from(arguments).map_err(|_| mismatch())?);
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
        let (_, position, hand) = self.search.as_mut().expect("a search");
        Ok(encode(&hand.work(job, &position.summands, &self.solver.engine)?))
    }
}

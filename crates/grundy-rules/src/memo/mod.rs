//! A table of every position that a start can reach, filled from the top down.

mod below;
mod built_in;
mod claims;
mod dense;
mod flags;
mod path;
mod saved;
mod sparse;
mod values;
mod walk;
mod worker;

use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use grundy_core::{Budget, Convention, Error, Lease, Result, Saver, SolveContext, StopOthers, together};
use num_bigint::BigUint;

use self::built_in::BuiltIn;
use self::claims::{MAX_THREADS, Team};
use self::path::Path;
use self::sparse::Sparse;
use self::values::Values;
use self::worker::{Notes, Pace, Worker};
use crate::key::{FOREIGN, Reader};
use crate::machine::Machine;
use crate::pool::Lent;
use crate::sink::{At, MAX_AXES};

const LINE_TIME: Duration = Duration::from_millis(20);

/// Why a position was not solved.
pub enum Stop {
    Error(Error),
    /// An option is a sum, and what the table holds does not add.
    Sums,
    /// It is better left to a pruned search.
    Search,
    /// The work goes on with more threads, or with one. This stays within the memo.
    Threads,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Error(error)
    }
}

/// Hears of the positions that fit no box, and may stop the work.
pub trait Watch {
    /// There are now so many, and this is their largest value.
    fn scattered(&mut self, _count: usize, _largest: u32) -> Result<(), Stop> {
        Ok(())
    }
}

impl Watch for () {}

pub struct Memo {
    values: RwLock<Values>,
    built_in: BuiltIn,
    notes: Notes,
    saver: Option<Mutex<Saver>>,
    /// The pace at which more threads join in, if they may.
    pace: Option<Pace>,
    _lease: Lease,
}

impl Memo {
    /// With `outcomes` the values are 0 for P and 1 for N. One thread finds those, since a second could only work on options
    /// that the first may show to be needless.
    pub fn new(convention: Convention, outcomes: bool, budget: &Budget) -> Result<Self> {
        Ok(Self {
            values: RwLock::new(Values::new(convention, outcomes, budget)),
            built_in: BuiltIn::new(convention, outcomes, budget),
            notes: Notes::new(Default::default(), budget),
            saver: None,
            pace: (!outcomes).then_some(Pace::WORTH_THREADS),
            _lease: budget.lease(size_of::<Self>())?,
        })
    }

    fn values(&mut self) -> &mut Values {
        self.values.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn sparse(&mut self) -> &mut Sparse {
        self.values().sparse.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn alone<'a>(
        &'a mut self,
        machine: &'a Machine,
        watch: &'a mut dyn Watch,
        context: &'a SolveContext<'a>,
    ) -> Worker<'a> {
        let mut worker =
            Worker::new(&self.values, self.saver.as_ref(), machine, context.budget, &mut self.notes);
        (worker.watch, worker.built_in) = (Some(watch), Some((&mut self.built_in, context)));
        worker
    }

    /// The value of a position of any game.
    pub fn value(
        &mut self,
        key: &[u8],
        machine: &Lent,
        watch: &mut dyn Watch,
        context: &SolveContext,
    ) -> Result<BigUint, Stop> {
        if Reader::new(key).number() == FOREIGN {
            return Ok(self.built_in.value(key, machine, context)?);
        }
        let (budget, mut path) = (context.budget, Path::new(context.budget));
        // Work that is measured in steps must end at the same point in every run.
        let pace = self.pace.filter(|_| budget.threads() > 1 && budget.steps_left().is_none());
        let mut worker = self.alone(machine, watch, context);
        worker.pace = pace.map(|pace| (pace, None, 0));
        let mut result = worker.value(key, &mut path);
        drop(worker);
        if let Err(Stop::Threads) = result {
            result = self.in_team(key, path, machine, watch, budget);
            machine.program().check_purity()?;
            // Threads meet positions in no fixed order. One thread meets the same fault in every run, and may fit the memory.
            if let Err(Stop::Threads | Stop::Error(_)) = result {
                budget.poll()?;
                machine.drop_the_idle();
                result = self.alone(machine, watch, context).value(key, &mut Path::new(budget));
            }
        }
        result.map(BigUint::from)
    }

    /// All threads go on from this path, until one of them stops.
    fn in_team(
        &mut self,
        key: &[u8],
        path: Path,
        machine: &Lent,
        watch: &mut dyn Watch,
        budget: &Budget,
    ) -> Result<u32, Stop> {
        let threads = budget.threads().min(MAX_THREADS);
        let (team, lend, tallies) = (Team::new(threads, budget)?, machine.lender(budget), self.notes.tallies);
        let (values, saver) = (&self.values, self.saver.as_ref());
        let work = |machine: &Machine, notes: &mut Notes, watch: &mut dyn Watch| {
            let _stop = StopOthers(&team.is_over);
            let mut worker = Worker::new(values, saver, machine, budget, notes);
            worker.member = Some(team.join());
            worker.watch = Some(watch);
            worker.value(key, &mut path.copy(budget)?)
        };
        let lead = || work(machine, &mut self.notes, watch);
        let help = || work(&*lend()?, &mut Notes::new(tallies, budget), &mut ());
        together(threads, lead, help).swap_remove(0)
    }

    /// Makes room for the cells up to a corner, if that takes no more than so many.
    pub fn expect(&mut self, corner: &[u8], most: u64, machine: &Machine, budget: &Budget) -> Result<()> {
        if let At::Cell(table, words) = machine.tables.locate(corner, &mut [0; MAX_AXES])
            && let Some(room) = self.values().room_up_to(table, words, most, budget)
        {
            self.values().make(&room, &machine.tables, budget)?;
        }
        Ok(())
    }

    /// Writes the values of the positions that have these keys, and gives how many. They differ in one integer, which rises
    /// by 1. It stops before one that fails, and once it is time to show some.
    pub fn line(
        &mut self,
        key: impl Fn(usize) -> Vec<u8>,
        line: &mut [u64],
        machine: &Lent,
        watch: &mut dyn Watch,
        context: &SolveContext,
    ) -> usize {
        let ([mut words, mut last], tables) = ([[0; MAX_AXES]; 2], &machine.tables);
        let (mut done, began) = (0, Instant::now());
        while done < line.len() && (done == 0 || began.elapsed() < LINE_TIME) {
            let first = key(done);
            let Ok(value) = self.value(&first, machine, watch, context) else { break };
            line[done] = value.try_into().expect("a value of a table");
            done += 1;
            if let (At::Cell(table, low), At::Cell(_, high)) =
                (tables.locate(&first, &mut words), tables.locate(&key(line.len() - 1), &mut last))
                && let Some(axis) = (0..low.len()).find(|&axis| low[axis] != high[axis])
            {
                let (mut next, end) = (low.to_vec(), line.len().min(8 * done));
                next[axis] += 1;
                done +=
                    self.alone(machine, watch, context).cells(table, &mut next, axis, &mut line[done..end]);
            }
        }
        done
    }

    /// The number of positions that fit no box.
    pub fn scattered(&mut self) -> usize {
        self.sparse().len()
    }

    /// Whether the value of a sum follows from those of its parts.
    pub fn adds(&mut self) -> bool {
        self.values().adds()
    }
}

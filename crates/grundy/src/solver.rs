//! Budgets, and the solver that spends them.

use std::sync::LazyLock;
use std::time::Duration;

use grundy_core::{Interrupt, Limits, Simd};
use grundy_engine::cluster::Aid;
use grundy_engine::{Answer, Engine, Query, Tuning};

use crate::machine::free_memory;
use crate::{Error, Position, RuleFile};

/// No more threads than this are started.
pub(crate) const MAX_THREADS: usize = 1024;

/// What each question may spend. The default is every core, half of the free memory taken as it is needed,
/// and no time limit.
#[derive(Clone, Debug)]
pub struct Budget(pub(crate) Limits);

impl Budget {
    /// The default budget.
    pub fn new() -> Self {
        static MACHINE: LazyLock<(usize, usize)> = LazyLock::new(|| {
            (std::thread::available_parallelism().map_or(1, usize::from), free_memory() / 2)
        });
        Self(Limits { threads: MACHINE.0, ..Limits::with_memory(MACHINE.1) })
    }

    /// Sets the number of threads, which is kept from 1 to 1024.
    pub fn threads(self, threads: usize) -> Self {
        Self(Limits { threads: threads.clamp(1, MAX_THREADS), ..self.0 })
    }

    /// Sets the bytes that tables and stacks may take.
    pub fn memory(self, memory: usize) -> Self {
        Self(Limits { memory, ..self.0 })
    }

    /// Sets a time limit.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self(Limits { timeout: Some(timeout), ..self.0 })
    }

    /// Lets another thread stop the work.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self(Limits { interrupt, ..self.0 })
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

/// Answers questions one after another, and keeps the tables that later ones can use.
pub struct Solver {
    pub(crate) engine: Engine,
    /// The files whose games the program knows.
    pub(crate) files: Vec<RuleFile>,
}

impl Solver {
    /// A solver that gives each question this budget.
    pub fn new(budget: Budget) -> Self {
        Self {
            engine: Engine::new(budget.0, Tuning { simd: simd(), ..Tuning::default() }),
            files: Vec::new(),
        }
    }

    /// Answers a query.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Result<Answer, Error> {
        self.engine.restart();
        self.solve_on(position, query)
    }

    /// A solver for each of so many threads, which divide this one's budget.
    pub(crate) fn shares(&self, threads: usize) -> Vec<Self> {
        (0..threads).map(|_| Self { engine: self.engine.share(threads), files: self.files.clone() }).collect()
    }

    /// A solver that spends this one's budget for no longer than this.
    pub(crate) fn hurried(&self, time: Duration) -> Self {
        Self { engine: self.engine.hurried(time), files: self.files.clone() }
    }

    /// A solver that spends this one's budget for so many steps of counted work.
    pub(crate) fn for_steps(&self, steps: u64) -> Self {
        Self { engine: self.engine.for_steps(steps), files: self.files.clone() }
    }

    /// The same solver with one more rule file, which is read within its budget.
    #[doc(hidden)]
    pub fn with_rules(mut self, name: &str, text: &str) -> Result<Self, Error> {
        self.files.push(RuleFile::parse_within(name, text, self.engine.budget())?);
        Ok(self)
    }

    /// Reads the notation, with the games of its files.
    #[doc(hidden)]
    pub fn parse(&self, text: &str) -> Result<Position, Error> {
        Position::parse_within(text, &self.files, self.engine.budget())
    }

    /// Answers a query in what is left of the time.
    pub(crate) fn solve_on(&self, position: &Position, query: &Query) -> Result<Answer, Error> {
        self.solve_with(position, query, Aid::default())
    }

    pub(crate) fn solve_with(&self, position: &Position, query: &Query, aid: Aid) -> Result<Answer, Error> {
        let aid = Some(aid).filter(|aid| aid.pool.is_some() || aid.store.is_some());
        let solve = || self.engine.solve_with(&position.summands, query, aid);
        self.engine.remembering(&position.summands, query, solve).map_err(Error::stopped)
    }
}

/// The best vector code that the processor has, unless the environment asks for none.
pub(crate) fn simd() -> Simd {
    let asked = std::env::var_os("GRUNDY_SIMD").unwrap_or_default();
    Simd::all().into_iter().find(|level| asked == level.name()).unwrap_or_else(Simd::detect)
}

/// Answers one query with the default budget.
pub fn solve(position: &Position, query: &Query) -> Result<Answer, Error> {
    Solver::new(Budget::new()).solve(position, query)
}

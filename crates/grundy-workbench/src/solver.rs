//! The engine, with what gives the names of the notation their meaning.

use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Files, Log, Simd, Sum};
use grundy_engine::cluster::Aid;
use grundy_engine::{Answer, Engine, Query, Tuning};

use crate::{Budget, Disk, Error, Position, RuleFile};

/// The stack of a main thread, on which the limits of the notation rest.
pub const STACK: usize = 8 << 20;

/// Answers questions one after another, and keeps the tables that later ones can use.
pub struct Solver {
    pub(crate) engine: Engine,
    pub(crate) rules: Vec<RuleFile>,
    pub(crate) files: Arc<dyn Files>,
    /// It takes whole answers, in place of the budget's log.
    pub(crate) answers: Option<Arc<dyn Log>>,
}

impl Solver {
    /// A solver that gives each question this budget.
    pub fn new(budget: Budget) -> Self {
        Self {
            engine: Engine::new(budget.limits, Tuning { simd: simd(), ..Tuning::default() }),
            rules: Vec::new(),
            files: Arc::new(Disk),
            answers: None,
        }
    }

    /// Answers a query.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Result<Answer, Error> {
        self.engine.restart();
        self.solve_on(position, query)
    }

    /// A solver that knows the same games and files.
    pub(crate) fn with_engine(&self, engine: Engine) -> Self {
        Self { engine, rules: self.rules.clone(), files: self.files.clone(), answers: self.answers.clone() }
    }

    /// A solver for each of so many threads, which divide this one's budget.
    pub(crate) fn shares(&self, threads: usize) -> Vec<Self> {
        (0..threads).map(|_| self.with_engine(self.engine.share(threads))).collect()
    }

    /// A solver that spends this one's budget for no longer than this.
    pub(crate) fn hurried(&self, time: Duration) -> Self {
        self.with_engine(self.engine.hurried(time))
    }

    /// A solver that spends this one's budget for so many steps of counted work, on so many threads.
    pub(crate) fn for_steps(&self, steps: u64, threads: usize) -> Self {
        self.with_engine(self.engine.for_steps(steps, threads))
    }

    /// Reads the notation.
    pub(crate) fn parse(&self, text: &str) -> Result<Position, Error> {
        Position::parse_within(text, &self.rules, &*self.files, self.engine.budget())
    }

    /// Gives the calls of `sum`, which came from `text`, their meaning.
    pub(crate) fn resolve(&self, sum: Sum, text: &str) -> Result<Position, Error> {
        Position::resolve(sum, text, &self.rules, &*self.files, self.engine.budget())
    }

    /// Answers a query in what is left of the time.
    pub(crate) fn solve_on(&self, position: &Position, query: &Query) -> Result<Answer, Error> {
        self.solve_with(position, query, Aid::default())
    }

    pub(crate) fn solve_with(&self, position: &Position, query: &Query, aid: Aid) -> Result<Answer, Error> {
        let aid = Some(aid).filter(|aid| aid.pool.is_some() || aid.store.is_some());
        let solve = || self.engine.solve_with(&position.summands, query, aid);
        let log = self.answers.as_deref().or(self.engine.budget().log());
        self.engine
            .remembering(log, &position.summands, query, solve)
            .map_err(|failure| Error::stopped(*failure))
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

//! One search on many workers that share no memory.
//!
//! A [`Job`] holds a position, a question, a budget and known facts. Its [`Report`] holds a result and new facts.
//! Neither says how it travels: that is up to a [`WorkerPool`]. A worker does its jobs with a [`WorkerState`].

mod findings;
mod planner;
mod subject;

use std::sync::Arc;
use std::time::Duration;

use grundy_core::Result;
use serde::{Deserialize, Serialize};

pub use self::findings::Findings;
pub(crate) use self::planner::Planner;
pub use self::subject::Subject;
use crate::facts::{Facts, Want};
pub use crate::search::WorkerState;

/// Help for the searches of one query.
#[derive(Clone, Copy, Default)]
pub struct Aid<'a> {
    /// It takes their hard questions.
    pub pool: Option<&'a dyn WorkerPool>,
    /// It keeps their costly facts.
    pub store: Option<&'a dyn FactStore>,
}

/// Workers that all know the sum in question. Each has one job at a time.
pub trait WorkerPool {
    /// The workers that are there now. The number of one that is lost is never used again.
    fn workers(&self) -> Result<Vec<usize>>;

    /// Starts a job.
    fn send(&self, worker: usize, job: Job) -> Result<()>;

    /// Waits a moment for a job to end. A worker that is lost gives no report.
    fn receive(&self) -> Result<Option<(usize, Option<Report>)>>;

    /// Drops every job that has not been reported.
    fn recall(&self);
}

/// A place for facts that outlast a search.
pub trait FactStore {
    /// Facts that were recorded of this subject.
    fn recall(&self, subject: &Subject) -> Result<Vec<Arc<Findings>>>;

    /// Takes new facts. It need not keep them.
    fn record(&self, subject: &Subject, findings: Findings) -> Result<()>;
}

/// Which value a position has, if that lies in a given set.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    pub(crate) position: Vec<u64>,
    pub(crate) want: Want,
}

/// A slice of work on one question.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub(crate) subject: Subject,
    /// It prunes by sets of candidates, and not by couples.
    pub(crate) candidates: bool,
    pub(crate) question: Question,
    /// About how many nodes it may take.
    pub nodes: u64,
    /// What has been found elsewhere since this worker's last job.
    pub known: Vec<Arc<Findings>>,
    /// The questions of all other jobs.
    pub(crate) taken: Vec<Question>,
    /// Facts that take so many nodes are to be reported.
    pub(crate) costly: u64,
    /// How many next questions each stage is to list.
    pub(crate) offers: usize,
}

/// What came of a job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub(crate) state: State,
    pub(crate) findings: Findings,
    /// Where the search stands, from the job's own question down.
    pub path: Vec<Stage>,
    /// The nodes that it took.
    pub nodes: u64,
    /// The time that those took.
    pub time: Duration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum State {
    Answered(Facts),
    /// Its nodes are spent.
    Paused,
    /// It cannot go on until another job has answered this.
    Waits(Question),
}

/// A question that is in progress.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stage {
    /// The question.
    pub question: Question,
    /// The values that it seeks among its options.
    pub(crate) sought: Want,
    /// The options that have turned out to have none of them.
    pub(crate) tried: usize,
    pub(crate) nodes: u64,
    /// What it will ask next, if the option in hand fails too.
    pub(crate) next: Vec<Question>,
}

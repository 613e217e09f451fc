//! One search on many workers that share no memory.
//!
//! A [`Job`] holds questions, a budget of nodes and known facts. Its [`Report`] holds results and new facts.
//! Neither says how it travels: that is up to a [`WorkerPool`]. A worker does its jobs with a [`WorkerState`].

mod findings;
mod graph;
mod planner;
mod relay;
mod subject;

use std::sync::Arc;
use std::time::Duration;

use grundy_core::Result;
use serde::{Deserialize, Serialize};

pub use self::findings::Findings;
pub(crate) use self::planner::{Driver, Planner};
pub use self::subject::Subject;
use crate::Pruning;
use crate::facts::{Facts, Want};
use crate::search::Numbers;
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
pub(crate) struct Question {
    pub(crate) position: Vec<u64>,
    pub(crate) want: Want,
}

/// A short spell of work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub(crate) subject: Subject,
    pub(crate) pruning: Pruning,
    /// They are taken in turn, until the nodes are spent.
    pub(crate) questions: Vec<Question>,
    /// About how many nodes it may take.
    pub nodes: u64,
    /// What has been found elsewhere since this worker's last job.
    pub known: Vec<Arc<Findings>>,
    /// Facts that take so many nodes are to be reported.
    pub costly: u64,
}

/// What came of a job.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The answer to each question that it got to, and the nodes that it gave to that. Only the last can lack an answer.
    pub(crate) results: Vec<(Option<Facts>, u64)>,
    /// How that one stands, and the hard questions below it.
    pub(crate) leads: Vec<Progress>,
    /// Its new facts.
    pub findings: Findings,
    /// The nodes that it took.
    pub nodes: u64,
    /// The time that it took.
    pub time: Duration,
}

/// The work so far on an open question.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub question: Question,
    pub nodes: u64,
    pub numbers: Option<Numbers>,
}

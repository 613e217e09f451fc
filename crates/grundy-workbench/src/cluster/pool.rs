//! The workers of a cluster, as the search of one position sees them.

use grundy_core::{Identity, Result, Summand};
use grundy_engine::cluster::{Job, Report, WorkerPool};

use super::Link;
use super::message::{Start, Work, decode};
use crate::Position;

pub struct Searchers<'a> {
    link: &'a Link,
    start: Start,
}

impl Link {
    /// `text` is how the position was written.
    pub fn pool(&self, text: &str, position: &Position) -> Searchers<'_> {
        let folder = || std::env::current_dir().unwrap_or_default().to_string_lossy().into();
        let start = Start {
            text: text.into(),
            identity: Identity::of(Summand::sum(&position.summands)),
            folder: (!position.reads.is_empty()).then(folder),
        };
        Searchers { link: self, start }
    }
}

impl WorkerPool for Searchers<'_> {
    fn workers(&self) -> Result<Vec<usize>> {
        self.link.workers()
    }

    fn send(&self, worker: usize, job: Job) -> Result<()> {
        self.link.start(worker, Work::Search(self.start.clone().into(), job))
    }

    fn receive(&self) -> Result<Option<(usize, Option<Report>)>> {
        let Some((worker, report)) = self.link.finished()? else { return Ok(None) };
        Ok(Some((worker, report.as_deref().map(decode).transpose()?)))
    }

    fn recall(&self) {
        self.link.recall();
    }
}

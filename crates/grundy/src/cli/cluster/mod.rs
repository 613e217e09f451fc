//! `--cluster`: work for other processes. How messages reach them is up to a [`Transport`].

mod link;
mod message;
mod pool;
mod shards;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use grundy_core::Result;

pub use self::link::Link;
pub use self::shards::{Shard, can_send, read_point};
pub use self::worker::Worker;
use super::Run;
use super::misuse;
use crate::{Error, Solver};

/// Carries messages to [`Worker`]s, in order, and their replies back.
pub trait Transport: Send + Sync {
    /// The workers that are there now. The number of one that is lost is never used again.
    fn workers(&self) -> Result<Vec<usize>>;

    /// Sends a message, and forgets any reply that the worker still owes.
    fn send(&self, worker: usize, message: Vec<u8>) -> Result<()>;

    /// Waits about this long for a reply. A worker that is lost gives none.
    fn receive(&self, patience: Duration) -> Result<Option<(usize, Option<Vec<u8>>)>>;
}

/// Reaches the cluster at an address, with so many workers if that is given.
pub type Connect = Box<dyn Fn(&str, Option<usize>) -> Result<Arc<dyn Transport>> + Send>;

#[derive(Args)]
#[command(next_help_heading = "Many machines")]
pub struct Cluster {
    /// Share the work among the workers of the Ray cluster at this address; `local` starts one here
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,

    /// The workers, each of one thread [default: one for each core of the cluster]
    #[arg(long, value_name = "N", requires = "cluster", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 16))]
    workers: Option<usize>,
}

impl Cluster {
    pub(super) fn open(&self, run: &Run, solver: &Solver) -> Result<Option<Link>, Error> {
        let Some(address) = &self.cluster else { return Ok(None) };
        let connect = run.connect.as_ref().ok_or_else(|| {
            misuse(
                "this build of the program cannot reach a cluster",
                "the one that `pip install 'grundy[cluster]'` gives can",
            )
        })?;
        let setup = message::Setup::new(&run.arguments, &solver.files)?;
        Ok(Some(Link::new(connect(address, self.workers)?, setup, solver.engine.budget())))
    }
}

//! The driver's end of a cluster. How messages reach the workers is up to a [`Transport`].

mod answers;
mod link;
pub mod message;
mod pool;
mod shards;

use std::time::Duration;

pub use self::link::Link;
pub use self::message::{Packed, Terms};
pub use self::shards::Shard;
use crate::Error;

/// Carries messages to [`Worker`](crate::Worker)s, in order, and their replies back.
pub trait Transport: Send + Sync {
    /// The workers that are there now. The number of one that is lost is never used again.
    fn workers(&self) -> Result<Vec<usize>, Error>;

    /// Sends a message, and forgets any reply that the worker still owes.
    fn send(&self, worker: usize, message: Vec<u8>) -> Result<(), Error>;

    /// Waits about this long for a reply, and gives it with its worker. A worker that is lost gives none.
    #[allow(clippy::type_complexity, reason = "a name for it would explain no more")]
    fn receive(&self, patience: Duration) -> Result<Option<(usize, Option<Vec<u8>>)>, Error>;
}

//! A way to compute what no theorem gives.

use grundy_core::{Result, Sink};

use crate::How;

/// Answers questions about one start, and keeps what it has worked out.
///
/// It is asked nothing until it has said that it [`fits`](Self::fits). What it computes is a mex of listed options,
/// XOR 32-bit nimbers, so it fits in 32 bits. A value asked about may be larger.
pub trait Route {
    /// Fails if the work plainly cannot fit the budget. `zero_only` says that only the value 0 will be asked about.
    fn fits(&self, _zero_only: bool) -> Result<()> {
        Ok(())
    }

    /// Orders routes from the quickest to the slowest, roughly.
    fn difficulty(&self) -> u64;

    /// The value of the start.
    fn value(&mut self) -> Result<u32>;

    /// Whether the start has this value.
    fn has(&mut self, value: u64) -> Result<bool> {
        Ok(u64::from(self.value()?) == value)
    }

    /// Gives the options of this value: all of them, or at least one if there is any.
    fn moves_to(&mut self, value: u64, all: bool, to: Sink) -> Result<()>;

    /// The values that the start has so far been shown not to have.
    fn ruled_out(&self) -> Vec<u32> {
        Vec::new()
    }

    /// How the last answer is known.
    fn how(&self) -> How;
}

//! The solvers. They name no game: they see a position only through the traits of `grundy-core`.
//!
//! [`Engine::solve`] cuts a sum into pieces. Each piece is answered by a theorem or by an algorithm: one of the
//! game's own, a sweep, the pruned search or the oracle.

mod answer;
mod block;
pub mod checkpoint;
mod classify;
pub mod cluster;
mod context;
mod engine;
mod explore;
mod facts;
mod loopy;
mod misere;
mod moves;
mod oracle;
mod period;
mod piece;
pub mod prove;
mod query;
mod remembered;
mod remoteness;
mod saved_facts;
mod search;
mod subsolver;
mod sum;
mod sweep;
pub mod wire;

pub use answer::{Answer, Failure, How, HowKind, Part, WinningMove};
pub use block::Block;
pub use classify::{Class, Classes, Verdict, Witness};
pub use engine::Engine;
pub use grundy_core::Summand;
pub use misere::{Genus, QuotientReport};
pub use period::Terms;
pub use query::{Method, Moves, Pruning, Query, Tuning};

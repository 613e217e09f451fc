//! What games, solvers and the notation share: values, calls, budgets, and the traits between them.
//!
//! A game is seen at two levels. A [`Game`] is one call with its arguments checked: it holds integers of any
//! size and knows its theorems. A [`Ruleset`] is its move rule on packed positions, which the solvers see
//! as a [`Tree`] of keys.

mod args;
mod bits;
mod budget;
mod call;
mod chart;
mod error;
mod files;
mod game;
mod heap;
mod identity;
mod intern;
mod options;
mod pack;
mod period;
mod reckon;
mod rooted;
mod ruleset;
mod saving;
mod simd;
mod summand;
mod team;
mod tree;
mod twin;
mod value;
mod whole;
mod zeroed;

pub use args::{Args, Param, Scope};
pub use bits::{Bits, MAX_BITS, Plane, WithBits, Words, with_bits};
pub use budget::{Budget, Interrupt, Lease, Limits, Meter, REFUSED, show_bytes};
pub use call::{Arg, Call, Data, Stream, Sum, Term, brief};
pub use chart::{Chart, Coordinates, Diagonal, PairRules, Pairs, Ranked};
pub use error::{Error, ErrorKind, Result, Span};
pub use files::{Contents, Files, MAX_FILE_BYTES};
pub use game::{Dice, Fact, Finding, Game, Goal, Move, Noun, Nouns, Sink, Spec, Standing, Temper, Theorem};
pub use heap::{Extent, Heap, Labels, Rare, Reach, Survey};
pub use identity::{Digest, Identity, Origin};
pub use intern::Interner;
pub use options::Options;
pub use pack::Pack;
pub use period::{Period, Sequence};
pub use reckon::{Consult, Desk, Reckoning, Shelf, Source};
pub use rooted::Rooted;
pub use ruleset::{Flow, Ruleset};
pub use saving::{Log, Saver, Tape, fingerprint};
pub use simd::Simd;
pub use summand::{Summand, in_whole};
pub use team::{StopOthers, ahead, together};
pub use tree::{AnyTree, Height, Hooks, Kernel, Key, Rules, Tree, counted, no_position, take_counted};
pub use twin::Twin;
pub use value::{Convention, Nimber, Outcome, Value};
pub use whole::Whole;
pub use zeroed::{Zeroable, Zeroed, prefetch};

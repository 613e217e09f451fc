//! The notation for positions and families: Python expressions, parsed and evaluated here.
//!
//! The crate knows no game. A call to anything but a builtin is kept as data, for the registry to check.
//!
//! ```
//! use grundy_core::{Budget, Limits};
//!
//! let budget = Budget::new(Limits::with_memory(1 << 20));
//! let sum = grundy_lang::position("nim(*range(3, 6)) + 3*kayles(2**3 - 1)", &budget)?;
//! assert_eq!(sum.to_string(), "nim(3,4,5) + 3*kayles(7)");
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod ast;
mod builtins;
mod compare;
mod convert;
mod definitions;
mod eval;
mod expr;
mod family;
mod int;
mod iter;
mod limits;
mod nearest;
mod operators;
mod partitions;
mod points;
mod range;
pub mod script;
mod sources;
mod subscript;
mod syntax;
mod typing;
mod value;
mod walk;

pub use ast::BUILTINS;
pub use definitions::Definitions;
pub use expr::{Expr, position};
pub use family::Family;
pub use nearest::nearest;
pub use points::Points;
pub use sources::Sources;
pub use typing::{power_slip, straighten};

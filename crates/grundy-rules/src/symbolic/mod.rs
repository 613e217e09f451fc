//! Runs a rule once for all positions, with a symbol in the place of each cell.
//!
//! Both sides of every test are run, each under its *path condition*: the positions that take it. A value needs to be
//! right only where the path condition holds. Whatever does not depend on the cells is left to the interpreter.
//!
//! Anything that cannot be followed exactly is an error, and so is a fault at any position, even one that play never
//! reaches. The caller then does without.

#![allow(clippy::mutable_key_type, reason = "as in the interpreter")]

pub mod bdd;
mod calls;
mod compare;
mod containers;
mod expressions;
mod linear;
mod loops;
mod numbers;
mod statements;
mod value;

use std::rc::{Rc, Weak};

use grundy_core::{Budget, Error, Lease, Result};
use grundy_lang::script::Script;

use self::bdd::{BYTES_A_STEP, Bdd, Bdds, FALSE, TRUE};
pub use self::containers::{Items, Sequence};
pub use self::linear::{Demands, Linear};
pub use self::numbers::{Count, Digits, used_as_a_number};
use self::statements::Scope;
pub use self::value::{Source, Symbolic};
use crate::interpret::Vm;

/// Calls and values that are nested deeper than this are given up.
const MAX_DEPTH: usize = 120;

const STEPS_BETWEEN_POLLS: u64 = 1 << 13;

/// Takes each item of a loop or a generator, under the condition that it comes. It may leave a narrower path condition:
/// that of the positions which want more.
pub type Each<'e, 'a, 'v> = &'e mut dyn FnMut(&mut Runner<'a, 'v>, Symbolic) -> Result<()>;

pub struct Runner<'a, 'v> {
    pub vm: &'a mut Vm<'v>,
    pub bdds: &'a Bdds,
    script: &'a Script,
    /// The path condition.
    pub path: Bdd,
    pub demands: Demands,
    /// The function whose options are being listed.
    game: usize,
    depth: usize,
    /// A function that is kept in a variable holds its own scope, so the scopes are emptied at the end.
    scopes: Vec<Weak<Scope>>,
    budget: &'a Budget,
    lease: Lease,
    polled: u64,
}

/// Why a rule cannot be followed.
pub fn obstacle(reason: impl std::fmt::Display) -> Error {
    Error::input(reason.to_string())
}

pub fn too_many() -> Error {
    Error::budget("the rule has too many cells or moves")
}

impl<'a, 'v> Runner<'a, 'v> {
    pub fn new(vm: &'a mut Vm<'v>, script: &'a Script, bdds: &'a Bdds, budget: &'a Budget) -> Self {
        let lease = budget.empty_lease();
        Self {
            vm,
            bdds,
            script,
            path: TRUE,
            demands: Demands::default(),
            game: 0,
            depth: 0,
            scopes: Vec::new(),
            budget,
            lease,
            polled: 0,
        }
    }

    /// Pays for some steps. It fails with a budget error once they are spent.
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.bdds.spend(steps);
        let spent = self.bdds.steps();
        if spent > self.polled + STEPS_BETWEEN_POLLS {
            self.lease.resize(spent as usize * BYTES_A_STEP)?;
            self.budget.poll_after(20 * (spent - std::mem::replace(&mut self.polled, spent)))?;
        }
        if self.bdds.is_spent() { Err(too_many()) } else { Ok(()) }
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(obstacle("calls are nested too deeply"));
        }
        self.depth += 1;
        let result = stacker::maybe_grow(1 << 20, 8 << 20, || work(self));
        self.depth -= 1;
        result
    }

    /// Whether some position on the path meets the condition.
    pub fn may(&self, condition: Bdd) -> bool {
        self.bdds.meet(self.path, condition)
    }

    /// The same condition, as a constant if the path settles it.
    fn settled(&self, condition: Bdd) -> Bdd {
        match condition {
            _ if condition.is_constant() => condition,
            _ if !self.may(condition) => FALSE,
            _ if !self.may(!condition) => TRUE,
            _ => condition,
        }
    }

    /// Does work that goes on afterwards for every position, for those that meet the condition, if there are any.
    pub fn within<T>(
        &mut self,
        condition: Bdd,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let before = self.path;
        self.path = self.bdds.and(before, condition);
        let result = (self.path != FALSE).then(|| work(self)).transpose();
        self.path = before;
        result
    }

    /// The same for work from which some positions leave, as by `break` or `return`.
    fn branch(&mut self, condition: Bdd, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (before, taken) = (self.path, self.bdds.and(self.path, condition));
        if taken != FALSE {
            self.path = taken;
            work(self)?;
            let others = || self.bdds.and(before, !condition);
            self.path = if self.path == taken { before } else { self.bdds.or(self.path, others()) };
        }
        Ok(())
    }

    /// Has the interpreter do something, which must change nothing that outlives it.
    fn interpret<T>(&mut self, work: impl FnOnce(&mut Vm<'v>) -> Result<T>) -> Result<T> {
        let result = work(self.vm)?;
        if self.vm.state.changes > 0 { Err(changes_a_constant()) } else { Ok(result) }
    }
}

fn changes_a_constant() -> Error {
    obstacle("the rule changes a dict, or a value that it shares with other calls")
}

impl Drop for Runner<'_, '_> {
    fn drop(&mut self) {
        // All are held meanwhile, so that a long chain of them is not dropped by recursion.
        let scopes: Vec<Rc<Scope>> = self.scopes.iter().filter_map(Weak::upgrade).collect();
        scopes.iter().for_each(|scope| scope.clear());
    }
}

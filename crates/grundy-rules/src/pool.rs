//! The machines of a file. Each has run its top level and holds its compiled code, so they are kept for the next question.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use grundy_core::{Budget, Normalisation, Result};

use crate::interpret::SetOrder;
use crate::machine::{Instance, Machine};
use crate::program::Program;
use crate::tree::Keys;

/// An instance, the hooks, the normal form if it is for a proof, and the address of the meter that pays.
type TreeName = (Arc<Instance>, Normalisation, Option<u32>, usize);

pub struct Pool {
    pub program: Arc<Program>,
    idle: Mutex<Vec<Machine>>,
    /// The keys of the trees that are in use.
    keys: Mutex<Vec<(TreeName, Weak<Keys>)>>,
}

/// A machine, which goes back when it is dropped.
pub struct Lent(Option<Machine>, Arc<Pool>);

impl Pool {
    pub fn new(program: Program) -> Arc<Self> {
        Arc::new(Self { program: Arc::new(program), idle: Mutex::default(), keys: Mutex::default() })
    }

    pub fn keys(&self, instance: &Arc<Instance>, hooks: Normalisation, budget: &Budget) -> Arc<Keys> {
        let mut all = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        let name = (instance.clone(), hooks, budget.normal_form(), Arc::as_ptr(budget.meter()).addr());
        all.retain(|entry| entry.1.strong_count() > 0);
        let shared = all.iter().filter(|entry| entry.0 == name).find_map(|entry| entry.1.upgrade());
        shared.unwrap_or_else(|| {
            let keys = Arc::new(Keys::new(budget));
            all.push((name, Arc::downgrade(&keys)));
            keys
        })
    }

    pub fn lend(self: &Arc<Self>, instance: &Arc<Instance>, compiles: bool, budget: &Budget) -> Result<Lent> {
        self.program.check_purity()?;
        let kept = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut machine =
            kept.map_or_else(|| Machine::new(self.program.clone(), SetOrder::Sorted, budget), Ok)?;
        machine.spend_from(budget);
        machine.enter(instance);
        machine.compiles.set(compiles);
        Ok(Lent(Some(machine), self.clone()))
    }
}

impl Lent {
    /// Frees the machines that other threads have used.
    pub fn drop_the_idle(&self) {
        self.1.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// What lends another thread a machine like this one.
    pub fn lender<'a>(&self, budget: &'a Budget) -> impl Fn() -> Result<Lent> + Sync + use<'a> {
        let (pool, instance, compiles) = (self.1.clone(), self.instance().clone(), self.compiles.get());
        move || pool.lend(&instance, compiles, budget)
    }
}

impl Deref for Lent {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        self.0.as_ref().expect("a machine")
    }
}

impl DerefMut for Lent {
    fn deref_mut(&mut self) -> &mut Machine {
        self.0.as_mut().expect("a machine")
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        self.1
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(self.0.take().filter(|machine| !std::thread::panicking() && machine.is_whole()));
    }
}

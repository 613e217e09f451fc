//! The built-in games that a rule has moved into.

use grundy_core::{Budget, Convention, Lease, Result, SolveContext, Value};
use hashbrown::HashMap;
use num_bigint::BigUint;

use crate::machine::Machine;

pub struct BuiltIn {
    convention: Convention,
    outcomes: bool,
    known: HashMap<Vec<u8>, BigUint>,
    lease: Lease,
}

impl BuiltIn {
    pub fn new(convention: Convention, outcomes: bool, budget: &Budget) -> Self {
        Self { convention, outcomes, known: HashMap::new(), lease: budget.empty_lease() }
    }

    pub fn value(&mut self, key: &[u8], machine: &Machine, context: &SolveContext) -> Result<BigUint> {
        if let Some(known) = self.known.get(key) {
            return Ok(known.clone());
        }
        let game = crate::game::built_in(machine, key)?;
        let value = match self.outcomes {
            true => u32::from(!context.engine.has(&*game, self.convention, &Value::default())?).into(),
            false => context.engine.value(&*game, self.convention)?.integer().clone(),
        };
        self.lease.grow(key.len() + value.bits() as usize / 8 + 200)?;
        self.known.insert(key.into(), value.clone());
        Ok(value)
    }
}

//! One expression in the language of rule files, which may ask for the values of positions.

use std::sync::Arc;

use grundy_core::{Budget, Data, Result, Sum};

use crate::interpret::{Pause, Value, number};
use crate::pool::Pool;
use crate::program::{Program, Registry};

/// Answers `value_of`, or with true `outcome_of`.
pub type Host<'a> = &'a dyn Fn(Sum, bool) -> Result<Data>;

/// A parsed formula. It has the builtins, the names of `math`, `value_of`, `outcome_of` and the games.
pub struct Formula(Arc<Pool>);

impl Formula {
    /// `games` are the names of the user's own.
    pub fn parse(text: &str, games: Vec<String>, registry: Registry) -> Result<Self> {
        Program::formula(text, games, registry).map(|program| Self(Pool::new(program)))
    }

    /// Whether it uses this name.
    pub fn uses(&self, name: &str) -> bool {
        self.0.program.own.contains_key(name)
    }

    /// Its value, where a whole float counts as an integer. As a `condition` it gives a boolean.
    pub fn eval(&self, names: &[(&str, Data)], condition: bool, host: Host, budget: &Budget) -> Result<Data> {
        let (program, machine) = (&self.0.program, self.0.lend(&Arc::default(), false, budget)?);
        machine.with_host(Some(host), |vm| {
            for (global, data) in
                names.iter().filter_map(|(name, data)| Some((*program.own.get(*name)?, data)))
            {
                vm.state.globals[global] = vm.import(data)?;
            }
            let (Pause::Return(value, _) | Pause::Yield(value, _)) =
                vm.resume(&mut vm.frame(program.script.tops[1], Vec::new(), None))?;
            match value {
                Value::Sum(_) => Err(value
                    .is_not("a number or a condition")
                    .with_hint("write `value_of(...)` around a position")),
                _ if condition => Ok(Data::Bool(value.truth())),
                Value::Float(x) if x.fract() == 0.0 => {
                    number::whole(&value, f64::trunc).and_then(|whole| vm.export(&whole))
                }
                _ => vm.export(&value),
            }
        })
    }
}

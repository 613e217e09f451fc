//! One expression in the language of rule files, which may ask for the values of positions.

use std::sync::{Arc, OnceLock};

use grundy_core::{Budget, Convention, Data, Result, Sum};

use crate::interpret::{Pause, Value, number};
use crate::pool::Pool;
use crate::program::{Program, Registry};
use crate::sense;

/// Answers `value_of`, or with true `outcome_of`, in the convention that the formula names, if it names one.
pub type Host<'a> = &'a dyn Fn(Sum, bool, Option<Convention>) -> Result<Data>;

/// A parsed formula. It has the builtins, the names of `math`, `value_of`, `outcome_of` and the games.
pub struct Formula {
    pool: Arc<Pool>,
    is_condition: bool,
    /// Whether it makes sense with the types that its names had at the first point.
    sense: OnceLock<Result<()>>,
}

impl Formula {
    /// `games` are the names of the user's own. Of a condition, only the truth is asked for.
    pub fn parse(text: &str, is_condition: bool, games: Vec<String>, registry: Registry) -> Result<Self> {
        let program = Program::formula(text, games, registry)?;
        sense::check(&program, &[], is_condition)?;
        Ok(Self { pool: Pool::new(program), is_condition, sense: OnceLock::new() })
    }

    /// Fails if it cannot mean what was typed, where its names have values like these.
    pub fn check_sense(&self, names: &[(&str, Data)]) -> Result<()> {
        self.sense.get_or_init(|| sense::check(&self.pool.program, names, self.is_condition)).clone()
    }

    /// Whether it uses this name.
    pub fn uses(&self, name: &str) -> bool {
        self.pool.program.own.contains_key(name)
    }

    /// Its value, where a whole float counts as an integer. A condition gives a boolean.
    pub fn eval(&self, names: &[(&str, Data)], host: Host, budget: &Budget) -> Result<Data> {
        self.check_sense(names)?;
        let (program, machine) = (&self.pool.program, self.pool.lend(&Arc::default(), false, budget)?);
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
                Value::Iter(_) if self.is_condition => {
                    Err(value.is_not("a condition").with_hint("write `all(...)` or `any(...)` around it"))
                }
                _ if self.is_condition && value.kind() == "function" => {
                    Err(value.is_not("a condition").with_hint("call it"))
                }
                Value::Str(_)
                    if self.is_condition
                        && matches!(vm.export(&value)?, Data::Str(text) if sense::is_outcome(&text)) =>
                {
                    Err(value.is_not("a condition").with_hint("compare it with `outcome`"))
                }
                _ if self.is_condition => Ok(Data::Bool(value.truth())),
                Value::Float(x) if x.fract() == 0.0 => {
                    number::whole(&value, f64::trunc).and_then(|whole| vm.export(&whole))
                }
                _ => vm.export(&value),
            }
        })
    }
}

//! `options(position)`, with which a pass or an ordinal sum is written once for all games.

use std::ops::ControlFlow::Continue;

use grundy_core::{Data, Error, Result};
use grundy_lang::script::Operator;

use super::Vm;
use super::frame::Pause;
use super::held::Obj;
use super::value::{Term, Value, exception};
use crate::key::{FOREIGN, Reader};

/// A built-in position with so many moves is refused.
const MAX_OPTIONS: usize = 1 << 20;

impl Vm<'_> {
    /// The options of any position. A move in a sum is one in any of its terms.
    pub fn options(&mut self, position: &Value) -> Result<Value> {
        let (terms, mut options) = (self.terms(position)?, Vec::new());
        for (place, Term { copies, key }) in terms.iter().enumerate() {
            let others = Vec::from_iter((*copies > 1).then(|| Term { copies: copies - 1, key: key.clone() }));
            let own = if Reader::new(key).number() == FOREIGN {
                self.options_of_built_in(key)
            } else {
                self.options_of_own(key)
            }?;
            for option in own {
                let sum = [&terms[..place], &others, &self.terms(&option)?, &terms[place + 1..]].concat();
                self.spend(sum.iter().map(|term| 1 + term.key.len() / 8).sum())?;
                self.push(&mut options, Value::sum(sum))?;
            }
        }
        Ok(Value::list(options))
    }

    fn options_of_own(&mut self, key: &[u8]) -> Result<Vec<Value>> {
        let ((game, arguments), mut options) = (self.arguments(key), Vec::new());
        let mut frame = self.frame(game, arguments, None);
        frame.is_game = true;
        loop {
            match self.resume(&mut frame)? {
                // It is packed at once, since the rule may go on to change its arguments.
                Pause::Yield(option, _) => {
                    self.terms(&option).and_then(|terms| self.push(&mut options, Value::sum(terms)))?
                }
                Pause::Return(Value::None, _) => return Ok(options),
                Pause::Return(..) => {
                    return Err(exception(
                        "TypeError",
                        "`options` is given a position that ends with WIN or LOSS",
                    ));
                }
            }
        }
    }

    fn options_of_built_in(&mut self, key: &[u8]) -> Result<Vec<Value>> {
        let (call, budget) = (self.show(key)?, self.state.budget.clone());
        let rules = (self.program.registry.build)(&call)
            .map_err(|error| exception("TypeError", error.message()))?
            .rules(&budget)?;
        let (count, mut options, mut added) = (rules.breadth(MAX_OPTIONS), Vec::new(), Ok(()));
        if count == MAX_OPTIONS {
            return Err(Error::budget(format!("{} has too many options to list", grundy_core::brief(&call))));
        }
        rules.describe(&Vec::from_iter(0..count), &mut |found| {
            if added.is_ok() {
                added = import_built_in(&Data::Sum(found.to), self)
                    .and_then(|option| self.push(&mut options, option));
            }
            Continue(())
        });
        added.and(budget.poll()).map(|()| options)
    }
}

/// A call of the notation to a built-in name, whatever the file has made of that name.
fn import_built_in(data: &Data, vm: &mut Vm) -> Result<Value> {
    let mut all =
        |items: &[Data]| items.iter().map(|item| import_built_in(item, vm)).collect::<Result<Vec<_>>>();
    match data {
        Data::List(items) => all(items).map(Value::list),
        Data::Tuple(items) => all(items).map(Value::tuple),
        Data::Call(call) => {
            let values = all(&Vec::from_iter(call.args.iter().map(|arg| arg.data.clone())))?;
            let (mut positional, mut named) = (Vec::new(), Vec::new());
            for (arg, value) in call.args.iter().zip(values) {
                match &arg.keyword {
                    Some(keyword) => named.push((keyword.to_string(), value)),
                    None => positional.push(value),
                }
            }
            vm.call(&Value::Foreign(Obj::new(call.name.to_string(), 0)), positional, named)
        }
        Data::Sum(sum) => {
            let mut terms = Vec::new();
            for term in &sum.0 {
                let one = import_built_in(&term.call.clone().into(), vm)?;
                let copies = vm.binary(&Value::big(term.copies.clone().into()), Operator::Mul, &one)?;
                terms.extend(vm.terms(&copies)?);
            }
            Ok(Value::sum(terms))
        }
        _ => vm.import(data),
    }
}

//! `options(position)`, with which a pass or an ordinal sum is written once for all games.

use std::collections::BTreeMap;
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

/// Whether a key is the call that makes a graph.
pub fn is_a_graph(key: &[u8]) -> bool {
    let mut reader = Reader::new(key);
    reader.number() == FOREIGN && {
        let name = reader.foreign_head().0;
        grundy_graphs::CONSTRUCTORS.iter().any(|constructor| constructor.name == name)
    }
}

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

    /// The same for two positions exactly if they are equal: the terms are in order, each once, and a built-in one is as it prints.
    pub fn standard_terms(&mut self, position: &Value) -> Result<Vec<Term>> {
        let mut all = BTreeMap::<Vec<u8>, u64>::new();
        for Term { copies, key } in self.terms(position)? {
            self.spend(1 + key.len() / 8)?;
            let total = all.entry(self.standard_key(key)?).or_default();
            *total = (total.checked_add(copies).filter(|&total| total < 1 << 63))
                .ok_or_else(|| exception("OverflowError", "a position has too many copies"))?;
        }
        Ok(all.into_iter().map(|(key, copies)| Term { copies, key }).collect())
    }

    fn standard_key(&mut self, key: Vec<u8>) -> Result<Vec<u8>> {
        if Reader::new(&key).number() != FOREIGN || is_a_graph(&key) {
            return Ok(key);
        }
        let Ok(game) = (self.program.registry.build)(&self.show(&key)?) else { return Ok(key) };
        let printed = import_built_in(&game.call().into(), self)?;
        Ok(self.terms(&printed)?.swap_remove(0).key)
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

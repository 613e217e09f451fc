//! Functions of a file that are no games: as the terms of a sequence, and as helpers of a query or a formula.

use std::sync::Arc;

use grundy_core::{
    Algorithm, Budget, Call, Convention, Data, DynRuleset, Error, Game, Goal, Origin, Result, Sink,
    SolveContext, Source, Summand, Value, brief,
};

use crate::RuleFile;
use crate::interpret::{self, Vm, may_be_a_game};

/// What a call of the user's own solver has returned. It has no options.
#[derive(Clone)]
struct Returned {
    call: Call,
    /// Unless it only says who wins.
    value: Option<Value>,
    wins: bool,
}

impl Returned {
    fn of(call: Call, returned: &interpret::Value, vm: &mut Vm) -> Result<Self> {
        let (value, wins) = match returned {
            interpret::Value::Bool(wins) | interpret::Value::Verdict(wins) => (None, *wins),
            _ if let Ok(&[letter @ ('N' | 'P')]) = returned.letters() => (None, letter == 'N'),
            _ if let Some(number) = returned.integer().ok().and_then(|number| number.to_biguint()) => {
                (Some(Value::new(number)), returned.truth())
            }
            _ => {
                let error = Error::input(format!(
                    "`{}` is not a game, and {} is {}",
                    call.name,
                    brief(&call),
                    vm.brief(returned)
                ));
                return Err(error.with_hint(
                    "a game gives its options with `yield`; a plain function returns a value from 0 up, or True for a win",
                ));
            }
        };
        Ok(Self { call, value, wins })
    }
}

impl Game for Returned {
    fn call(&self) -> Call {
        self.call.clone()
    }

    fn is_built_in(&self) -> bool {
        false
    }

    fn is_settled(&self) -> bool {
        true
    }

    fn has_value(&self) -> bool {
        self.value.is_some()
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        Err(Error::input(format!(
            "`{}` is a plain function, so it has no moves and no misère play",
            self.call.name
        ))
        .with_hint("a game gives its options with `yield`"))
    }

    fn algorithms(&self, convention: Convention) -> Vec<Box<dyn Algorithm + '_>> {
        Vec::from_iter((convention == Convention::Normal).then(|| Box::new(self.clone()) as _))
    }
}

impl Algorithm for Returned {
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(1)
    }

    fn value(&mut self, _: &SolveContext) -> Result<Option<(Value, Source)>> {
        Ok(self.value.clone().map(|value| (value, Source::Function)))
    }

    fn has(&mut self, value: &Value, _: &SolveContext) -> Result<Option<(bool, Source)>> {
        Ok((*value == 0).then_some((!self.wins, Source::Function)))
    }

    fn moves_to(&mut self, _: Goal, _: &SolveContext, _: Sink) -> Result<Option<Source>> {
        Ok(None)
    }
}

impl RuleFile {
    /// Whether it has a function of this name that is neither a generator nor a class.
    pub fn has_plain_function(&self, name: &str) -> bool {
        self.plain_functions.contains(name)
    }

    /// What a file has imported is none of its own.
    pub(crate) fn is_plain(function: &grundy_lang::script::Function) -> bool {
        !may_be_a_game(function) && function.record.is_none() && !function.in_library()
    }

    /// As [`position`](Self::position), for a point of a family. There a plain function may also return a value, or who wins.
    pub fn term(&self, call: &Call, budget: &Budget) -> Result<Vec<Summand>> {
        let returned = self.pool.lend(&Arc::default(), false, budget)?.with_vm(|vm| {
            let (returned, own) = (vm.import_call(call)?, call.clone().with_origin(Origin::Opaque));
            (!vm.is_position(&returned)).then(|| Returned::of(own, &returned, vm)).transpose()
        })?;
        match returned {
            Some(returned) => Ok(vec![Summand { copies: 1u32.into(), game: Arc::new(returned) }]),
            None => self.position(call, budget),
        }
    }

    /// What a call to a plain function returns, if that is no position and the notation can write it.
    pub fn evaluate(&self, call: &Call, budget: &Budget) -> Result<Option<Data>> {
        self.pool.lend(&Arc::default(), false, budget)?.with_vm(|vm| {
            vm.import_call(call).map(|value| (!vm.is_position(&value)).then(|| as_data(&value, vm))?)
        })
    }

    /// The value of a name of the top level that is no function. It may be a graph or a position.
    pub fn constant(&self, name: &str, budget: &Budget) -> Result<Option<Data>> {
        let Some(&global) = self.pool.program.own.get(name) else { return Ok(None) };
        self.pool
            .lend(&Arc::default(), false, budget)?
            .with_vm(|vm| Ok(as_data(&vm.state.globals[global].clone(), vm)))
    }
}

fn as_data(value: &interpret::Value, vm: &mut Vm) -> Option<Data> {
    let is_data = vm.pack(value, &mut Vec::new(), 0).is_ok();
    is_data.then(|| vm.export(value).ok())?
}

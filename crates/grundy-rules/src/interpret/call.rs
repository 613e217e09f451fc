//! Calls, and the positions that calls to games stand for.

use std::cell::RefCell;

use grundy_core::{Error, Result};
use grundy_lang::script::Function;

use super::Vm;
use super::compare::Key;
use super::frame::{Frame, Pause};
use super::held::Obj;
use super::iter::Iter;
use super::value::{Closure, ITEM, Scope, Term, Value, exception};
use crate::binding::{Bound, bind};
use crate::key;

/// A generator at the top level of the user's file can be a game.
pub fn may_be_a_game(function: &Function) -> bool {
    function.is_generator
        && function.parent.is_none()
        && !function.in_library()
        && !function.name.starts_with('<')
}

impl Vm<'_> {
    pub fn call(
        &mut self,
        function: &Value,
        mut positional: Vec<Value>,
        named: Vec<(String, Value)>,
    ) -> Result<Value> {
        self.spend(4)?;
        match function {
            Value::Function(closure) => match &closure.cache {
                Some(cache) => self.call_cached(closure, cache, positional, named),
                None => self.call_closure(closure, positional, named),
            },
            Value::Method(method) => {
                positional.insert(0, method[1].clone());
                self.call(&method[0], positional, named)
            }
            Value::Native(native) => self.native(*native, &positional, named),
            Value::Foreign(name) => {
                let mut key =
                    key::foreign_head(name, positional.len(), named.iter().map(|(name, _)| &**name));
                for value in positional.iter().chain(named.iter().map(|(_, value)| value)) {
                    self.pack(value, &mut key, 0)?;
                }
                let returned = self.result_of_a_helper(name, &key)?;
                Ok(returned.unwrap_or_else(|| Value::sum(vec![Term { copies: 1, key }])))
            }
            Value::Object(view) if view.class.is_a_view() && positional.is_empty() && named.is_empty() => {
                Ok(function.clone())
            }
            // Such as `TypeVar("T")`.
            Value::Module(grundy_lang::script::Module::Typing) => Ok(function.clone()),
            _ => Err(function.is_not("a function to call")),
        }
    }

    pub fn call_library(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        self.call(&self.library(name).expect("a function of the library"), arguments, Vec::new())
    }

    fn bind(
        &mut self,
        closure: &Closure,
        positional: Vec<Value>,
        named: Vec<(String, Value)>,
    ) -> Result<Vec<Value>> {
        let function = &self.script.functions[closure.function];
        if positional.len() == function.params && function.params == function.positional && named.is_empty() {
            return Ok(positional);
        }
        let default = |slot: usize| {
            closure.defaults.get(slot).filter(|value| !matches!(value, Value::Unbound)).cloned()
        };
        let value = |bound| match bound {
            Bound::One(value) => value,
            Bound::Rest(values) => Value::tuple(values),
            Bound::Named(pairs) => {
                let entry = |(name, value): (String, Value)| (Key(Value::str(name.chars())), value);
                Value::dict(pairs.into_iter().map(entry).collect())
            }
        };
        let bound = bind(function, positional, named, default).map_err(|why| exception("TypeError", why))?;
        Ok(bound.into_iter().map(value).collect())
    }

    pub fn frame(&self, function: usize, mut slots: Vec<Value>, outer: Option<Obj<Scope>>) -> Frame {
        slots.resize(self.script.functions[function].locals.len(), Value::Unbound);
        let bytes = ITEM * slots.len() + 128;
        Frame::new(function, Obj::new(Scope { slots: RefCell::new(slots), outer }, bytes))
    }

    pub fn call_closure(
        &mut self,
        closure: &Closure,
        positional: Vec<Value>,
        named: Vec<(String, Value)>,
    ) -> Result<Value> {
        let slots = self.bind(closure, positional, named)?;
        if let Some(source) = self.program.analysis.source(closure.function).map(|slot| &slots[slot])
            && source.len().is_none()
        {
            self.iterate(source)?;
        }
        let mut frame = self.frame(closure.function, slots, closure.scope.clone());
        if self.script.functions[closure.function].is_generator {
            return Ok(Value::iterator(Iter::Generator(frame)));
        }
        let (Pause::Return(value, _) | Pause::Yield(value, _)) = self.resume(&mut frame)?;
        Ok(value)
    }

    /// Lends the game and the arguments of a call to a generator that has not started.
    pub fn with_call<T>(
        &mut self,
        value: &Value,
        read: impl FnOnce(&mut Self, usize, &[Value]) -> T,
    ) -> Option<T> {
        let Value::Iter(iter) = value else { return None };
        let Iter::Generator(frame) = &*iter.try_borrow().ok()? else { return None };
        let function = &self.script.functions[frame.function];
        let is_call = !frame.started && may_be_a_game(function);
        is_call.then(|| read(self, frame.function, &frame.scope.slots.borrow()[..function.params]))
    }

    pub fn is_position(&mut self, value: &Value) -> bool {
        matches!(value, Value::Sum(_)) || self.with_call(value, |_, _, _| ()).is_some()
    }

    /// The terms of a position. The number 0 is the empty sum.
    pub fn terms(&mut self, value: &Value) -> Result<Vec<Term>> {
        match value {
            Value::Sum(terms) => Ok(terms.to_vec()),
            Value::Int(0) => Ok(Vec::new()),
            _ => {
                let key = self.with_call(value, Self::position_key).ok_or_else(|| not_a_position(value))?;
                Ok(vec![Term { copies: 1, key: key? }])
            }
        }
    }

    /// The number of the game, and then every argument that is not fixed.
    pub fn position_key(&mut self, game: usize, arguments: &[Value]) -> Result<Vec<u8>> {
        let mut key = Vec::with_capacity(24);
        key::put_number(game as i64, &mut key);
        for (slot, argument) in arguments.iter().enumerate() {
            if self.state.fixed(game, slot).is_none() {
                self.pack(argument, &mut key, 0)?;
            }
        }
        Ok(key)
    }
}

fn not_a_position(value: &Value) -> Error {
    value.is_not("a position").with_hint(match value {
        Value::Iter(_) => "a game is a generator at the top level of the file; to yield each item of another, write `yield from`",
        Value::Verdict(_) => "write `return WIN` or `return LOSS`",
        Value::List(_) | Value::Tuple(_) if value.with_items(|items| matches!(items.first(), Some(Value::Iter(_)))) == Some(true) => {
            "add the parts of one option with `+` or `sum`, or give several options with `yield from`"
        }
        _ => "an option is a call to a game, as in `yield my_game(n - 1)`, or a sum of such calls",
    })
}

//! Expressions.

use grundy_core::Result;
use grundy_lang::script::{Comparison, Constant, Expr, Item, Kind, Place, Target};

use super::held::Obj;
use super::subscript::Bounds;
use super::value::{Closure, Scope, Value, exception};
use super::{Vm, locate};

pub fn constant(constant: &Constant) -> Value {
    match constant {
        Constant::None => Value::None,
        Constant::Bool(truth) => Value::Bool(*truth),
        Constant::Int(n) => Value::Int(*n),
        Constant::Big(n) => Value::big(n.clone()),
        Constant::Float(x) => Value::Float(*x),
        Constant::Str(text) => Value::str(text.chars()),
        Constant::Module(module) => Value::Module(*module),
    }
}

impl Vm<'_> {
    pub fn eval(&mut self, expr: &Expr, scope: &Obj<Scope>) -> Result<Value> {
        if self.state.words.is_some() {
            self.value_with_words(expr, scope)
        } else {
            self.value_of(expr, scope)
        }
        .map_err(|error| locate(error, expr.span))
    }

    /// An expression that is about to be tested or compared. People who are used to memoised recursion write
    /// `if not game(n - 1)`, which Python would take without a word.
    pub fn tested(&mut self, expr: &Expr, scope: &Obj<Scope>) -> Result<Value> {
        let value = self.eval(expr, scope)?;
        if matches!(expr.kind, Kind::Call(..)) && self.with_call(&value, |_, _, _| ()).is_some() {
            let error =
                exception("TypeError", "a call to a game is a position, not its value or its outcome");
            return Err(locate(
                error.with_hint("yield every option, and the solver finds which of them win"),
                expr.span,
            ));
        }
        Ok(value)
    }

    pub(super) fn value_of(&mut self, expr: &Expr, scope: &Obj<Scope>) -> Result<Value> {
        match &expr.kind {
            Kind::Constant(literal) => Ok(constant(literal)),
            Kind::Name(name) => self.variable(*name, scope),
            Kind::Named(name, value) => {
                let value = self.eval(value, scope)?;
                self.assign(&Target::Name(*name), Some(value.clone()), scope).map(|()| value)
            }
            Kind::Unary(operator, operand) => {
                self.tested(operand, scope).and_then(|value| self.unary(*operator, &value))
            }
            Kind::Binary(operator, sides) => {
                let (a, b) = (self.eval(&sides[0], scope)?, self.eval(&sides[1], scope)?);
                self.binary(&a, *operator, &b)
            }
            Kind::Compare(first, rest) => {
                let is_equality = matches!(rest[0].0, Comparison::Eq | Comparison::Ne);
                let mut left = if is_equality { self.tested(first, scope) } else { self.eval(first, scope) }?;
                for (comparison, right) in rest {
                    let right = self.eval(right, scope)?;
                    if !self.compare(&left, *comparison, &right)? {
                        return Ok(Value::Bool(false));
                    }
                    left = right;
                }
                Ok(Value::Bool(true))
            }
            Kind::FirstThatIs(truth, operands) => {
                let mut value = Value::None;
                for (place, operand) in operands.iter().enumerate() {
                    value = if place + 1 < operands.len() {
                        self.tested(operand, scope)
                    } else {
                        self.eval(operand, scope)
                    }?;
                    if value.truth() == *truth {
                        break;
                    }
                }
                Ok(value)
            }
            Kind::If(parts) => {
                let holds = self.tested(&parts[0], scope)?.truth();
                self.eval(&parts[if holds { 1 } else { 2 }], scope)
            }
            Kind::Tuple(items) => self.items(items, scope).map(Value::tuple),
            Kind::Index(parts) => {
                let (of, index) = (self.eval(&parts[0], scope)?, self.eval(&parts[1], scope)?);
                self.item(&of, &index)
            }
            Kind::Slice(of, bounds) => {
                let (of, bounds) = (self.eval(of, scope)?, self.bounds(bounds, scope)?);
                self.slice(&of, bounds)
            }
            Kind::Attribute(of, name) => self.eval(of, scope).and_then(|of| self.attribute(of, *name)),
            Kind::Call(function, positional, keywords) => {
                self.eval_call(function, positional, keywords, scope)
            }
            Kind::Function(function, defaults) => self.closure(*function, defaults, scope),
        }
    }

    pub fn variable(&mut self, name: usize, scope: &Obj<Scope>) -> Result<Value> {
        match self.script.places[name] {
            Place::Global(global) => self.global(global),
            Place::Local(up, slot) => match &scope.up(up).slots.borrow()[slot] {
                Value::Unbound => Err(exception("UnboundLocalError", "this variable has no value yet")),
                value => Ok(value.clone()),
            },
        }
    }

    pub fn bounds(&mut self, exprs: &[Expr; 3], scope: &Obj<Scope>) -> Result<Bounds> {
        let mut bounds = [None; 3];
        for (bound, expr) in bounds.iter_mut().zip(exprs) {
            *bound = match self.eval(expr, scope)? {
                Value::None => None,
                given => Some(given.index()?),
            };
        }
        Ok(bounds)
    }

    fn items(&mut self, items: &[Item], scope: &Obj<Scope>) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(items.len());
        for Item { starred, expr } in items {
            let value = self.eval(expr, scope)?;
            if *starred { values.extend(self.collect(&value)?) } else { values.push(value) }
        }
        Ok(values)
    }

    fn eval_call(
        &mut self,
        function: &Expr,
        positional: &[Item],
        keywords: &[(Option<String>, Expr)],
        scope: &Obj<Scope>,
    ) -> Result<Value> {
        let (function, positional, mut named) =
            (self.eval(function, scope)?, self.items(positional, scope)?, Vec::new());
        for (name, value) in keywords {
            match (name, self.eval(value, scope)?) {
                (Some(name), value) => named.push((name.clone(), value)),
                (None, Value::Dict(table)) => {
                    for (key, value) in table.borrow().iter() {
                        named.push((key.0.letters()?.iter().collect(), value.clone()));
                    }
                }
                (None, other) => return Err(other.is_not("a dict after `**`")),
            }
        }
        self.call(&function, positional, named)
    }

    fn closure(&mut self, function: usize, given: &[(usize, Expr)], scope: &Obj<Scope>) -> Result<Value> {
        let code = &self.script.functions[function];
        let mut defaults = vec![Value::Unbound; if given.is_empty() { 0 } else { code.params }];
        for (slot, default) in given {
            defaults[*slot] = self.eval(default, scope)?;
        }
        if code.parent.is_none() && code.is_generator {
            self.state.defaults[function].clone_from(&defaults);
        }
        let scope = code.parent.map(|_| scope.clone());
        Ok(Value::Function(Obj::new(Closure { function, defaults, scope, cache: None }, 64)))
    }
}

//! Expressions.

use std::rc::Rc;

use grundy_lang::script::{Comparison, Expr, Item, Kind, Place, Unary};
use grundy_logic::Formula;

use super::value::{Closure, Symbol};
use super::{Live, Translator};
use crate::interpret::{Value, constant};

impl<'a> Translator<'a, '_, '_> {
    pub fn expr(&mut self, expr: &'a Expr) -> Live<Symbol> {
        self.within(expr.span, |t| t.value_of(expr))
    }

    /// Where an expression is true.
    pub fn test(&mut self, expr: &'a Expr) -> Live<Formula> {
        self.within(expr.span, |t| t.value_of(expr).and_then(|value| t.truth(&value)))
    }

    fn value_of(&mut self, expr: &'a Expr) -> Live<Symbol> {
        match &expr.kind {
            Kind::Constant(literal) => Ok(Symbol::Known(constant(literal))),
            Kind::Name(name) => self.variable(*name),
            Kind::Named(name, value) => {
                self.expr(value).and_then(|value| self.assign_name(*name, &value).map(|()| value))
            }
            Kind::Unary(Unary::Not, operand) => {
                self.test(operand).map(|holds| Symbol::truth(self.logic().not(holds)))
            }
            Kind::Unary(operator, operand) => {
                self.expr(operand).and_then(|value| self.unary(*operator, &value))
            }
            Kind::Binary(operator, sides) => {
                let (a, b) = (self.expr(&sides[0])?, self.expr(&sides[1])?);
                self.binary(&a, *operator, &b)
            }
            Kind::Compare(first, rest) => self.expr(first).and_then(|first| self.chain(&first, rest)),
            Kind::FirstThatIs(truth, operands) => self.first_that_is(*truth, operands),
            Kind::If(parts) => {
                let holds = self.test(&parts[0])?;
                self.fork(holds, &|t, holds| t.expr(&parts[if holds { 1 } else { 2 }]))
            }
            Kind::Tuple(items) => {
                self.with_arguments(items, Vec::new(), &|_, items| Ok(Symbol::tuple(items)))
            }
            Kind::Index(parts) => {
                let (of, index) = (self.expr(&parts[0])?, self.expr(&parts[1])?);
                self.item(&of, &index)
            }
            Kind::Slice(of, bounds) => {
                let (of, bounds) = (self.expr(of)?, self.bounds(bounds)?);
                self.slice(&of, &bounds)
            }
            Kind::Attribute(of, name) => {
                self.expr(of).and_then(|of| self.by_cases(&of, &|t, of| t.attribute(of, *name)))
            }
            Kind::Call(function, positional, keywords) => {
                let function = self.expr(function)?;
                self.with_arguments(positional, Vec::new(), &|t, positional| {
                    let mut named = Vec::new();
                    for (name, value) in keywords {
                        match (name, t.expr(value)?) {
                            (Some(name), value) => named.push((name.clone(), value)),
                            (None, Symbol::Known(Value::Dict(empty))) if empty.borrow().is_empty() => {}
                            (None, _) => return t.refuse("`**` in a call is not translated"),
                        }
                    }
                    t.by_cases(&function, &|t, function| t.call(function, positional.clone(), named.clone()))
                })
            }
            Kind::Function(function, defaults) => {
                let defaults = defaults
                    .iter()
                    .map(|(slot, value)| Ok((*slot, self.expr(value)?)))
                    .collect::<Live<_>>()?;
                Ok(Symbol::Closure(Rc::new(Closure {
                    function: *function,
                    defaults,
                    outer: Some(self.frame.clone()),
                })))
            }
        }
    }

    fn chain(&mut self, left: &Symbol, rest: &'a [(Comparison, Expr)]) -> Live<Symbol> {
        let ((comparison, right), rest) = rest.split_first().expect("a comparison");
        let right = self.expr(right)?;
        let holds = self.compare(left, *comparison, &right)?;
        if rest.is_empty() {
            return Ok(Symbol::truth(holds));
        }
        self.fork(holds, &|t, holds| {
            if holds { t.chain(&right, rest) } else { Ok(Symbol::truth(Formula::FALSE)) }
        })
    }

    fn first_that_is(&mut self, wanted: bool, operands: &'a [Expr]) -> Live<Symbol> {
        let (first, rest) = operands.split_first().expect("an operand");
        let value = self.expr(first)?;
        if rest.is_empty() {
            return Ok(value);
        }
        let holds = self.truth(&value)?;
        let value = if let Symbol::Truth(_) = value { Symbol::truth(Formula::of(wanted)) } else { value };
        self.fork(holds, &|t, holds| {
            if holds == wanted { Ok(value.clone()) } else { t.first_that_is(wanted, rest) }
        })
    }

    pub fn bounds(&mut self, [start, stop, step]: &'a [Expr; 3]) -> Live<[Symbol; 3]> {
        Ok([self.expr(start)?, self.expr(stop)?, self.expr(step)?])
    }

    /// Goes on with the members of a tuple or the arguments of a call, once for each number of them that there may be.
    fn with_arguments(
        &mut self,
        items: &'a [Item],
        mut so_far: Vec<Symbol>,
        then: &dyn Fn(&mut Self, Vec<Symbol>) -> Live<Symbol>,
    ) -> Live<Symbol> {
        for (place, Item { starred, expr }) in items.iter().enumerate() {
            let value = self.expr(expr)?;
            if *starred {
                return self.with_items(&value, &|t, more| {
                    t.with_arguments(&items[place + 1..], [&so_far[..], &more].concat(), then)
                });
            }
            so_far.push(value);
        }
        then(self, so_far)
    }

    pub fn variable(&mut self, name: usize) -> Live<Symbol> {
        let value = self.slot(name).and_then(|slot| self.state.vars.get(&slot)).cloned();
        match (value, self.script.places[name]) {
            (None, Place::Global(global)) => self.compute(|vm| vm.global(global)),
            (value, _) => self.set_cases(&value.unwrap_or(Symbol::Unset)),
        }
    }

    /// The value without the cases in which it is not set, which are faults.
    fn set_cases(&mut self, value: &Symbol) -> Live<Symbol> {
        fn may_be_unset(symbol: &Symbol) -> bool {
            matches!(symbol, Symbol::Unset | Symbol::Carried)
                || matches!(symbol, Symbol::Either(_, cases) if cases.iter().any(may_be_unset))
        }
        if may_be_unset(value) {
            self.by_cases(value, &|_, value| Ok(value.clone()))
        } else {
            Ok(value.clone())
        }
    }

    fn attribute(&mut self, of: &Symbol, name: usize) -> Live<Symbol> {
        if let Symbol::Known(value) = of {
            return self.compute(|vm| vm.attribute(value.clone(), name));
        }
        match self.vm.method(of.kind(), name) {
            Ok(method) => Ok(Symbol::Method(Rc::new([Symbol::Known(method), of.clone()]))),
            Err(_) => self.refuse(format_args!(
                "`.{}` of an unknown `{}` is not translated",
                self.script.attributes[name],
                of.kind()
            )),
        }
    }
}

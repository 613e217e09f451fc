//! Expressions.

use std::rc::Rc;

use grundy_core::Result;
use grundy_lang::script::{Expr, Item, Kind, Operator, Target, Unary};

use super::bdd::{Bdd, FALSE, TRUE};
use super::containers::{Items, Sequence};
use super::numbers::Digits;
use super::statements::{Outer, Scope};
use super::value::Closure;
use super::value::Symbolic::{self, Cases, Known};
use super::{Runner, changes_a_constant, obstacle};
use crate::interpret::{Bounds, Value, constant, locate, on_sets};

impl Runner<'_, '_> {
    pub fn eval(&mut self, expr: &Expr, scope: &Rc<Scope>) -> Result<Symbolic> {
        self.spend(1).and_then(|()| self.value_of(expr, scope)).map_err(|error| locate(error, expr.span))
    }

    /// The condition under which an expression is true.
    pub fn test(&mut self, expr: &Expr, scope: &Rc<Scope>) -> Result<Bdd> {
        let bdds = self.bdds;
        match &expr.kind {
            Kind::Unary(Unary::Not, operand) => Ok(!self.test(operand, scope)?),
            Kind::FirstThatIs(truth, operands) => {
                let open = operands.iter().try_fold(TRUE, |open, operand| {
                    let own = self.within(open, |this| this.test(operand, scope))?;
                    Ok(own.map_or(FALSE, |own| bdds.and(open, own.negated_if(*truth))))
                });
                open.map(|open| open.negated_if(*truth))
            }
            Kind::Compare(first, rest) => {
                let mut left = self.eval(first, scope)?;
                rest.iter().try_fold(TRUE, |so_far, (comparison, right)| {
                    let own = self.within(so_far, |this| {
                        let right = this.eval(right, scope)?;
                        this.compare(&std::mem::replace(&mut left, right.clone()), *comparison, &right)
                    })?;
                    Ok(own.map_or(FALSE, |own| bdds.and(so_far, own)))
                })
            }
            _ => self.eval(expr, scope).and_then(|value| self.truth(&value)),
        }
        .map_err(|error| locate(error, expr.span))
    }

    fn value_of(&mut self, expr: &Expr, scope: &Rc<Scope>) -> Result<Symbolic> {
        match &expr.kind {
            Kind::Constant(literal) => Ok(Known(constant(literal))),
            Kind::Name(name) => self.variable(*name, scope),
            Kind::Named(name, value) => {
                let value = self.eval(value, scope)?;
                self.assign(&Target::Name(*name), Some(value.clone()), scope).map(|()| value)
            }
            Kind::Unary(Unary::Not, _) | Kind::Compare(..) => {
                self.test(expr, scope).map(|holds| self.flag(holds))
            }
            Kind::Unary(operator, operand) => match (operator, self.eval(operand, scope)?) {
                (Unary::Invert, Symbolic::Digits(digits)) => Ok(Digits {
                    low: digits.low.iter().map(|&digit| !digit).collect(),
                    sign: !digits.sign,
                    ..*digits
                }
                .into()),
                (Unary::Minus, value @ (Symbolic::Digits(_) | Symbolic::Count(_))) => {
                    self.binary(&Known(Value::Int(0)), Operator::Sub, &value)
                }
                (_, value) => self.by_outcomes(&[value], &mut |vm, value| vm.unary(*operator, &value[0])),
            },
            Kind::Binary(operator, sides) => {
                let (a, b) = (self.eval(&sides[0], scope)?, self.eval(&sides[1], scope)?);
                self.binary(&a, *operator, &b)
            }
            Kind::FirstThatIs(truth, operands) => {
                let (mut open, mut parts) = (TRUE, Vec::new());
                for (place, operand) in operands.iter().enumerate() {
                    let own = self.within(open, |this| {
                        let value = this.eval(operand, scope)?;
                        let is_last = place + 1 == operands.len();
                        let ends = if is_last { TRUE } else { this.truth(&value)?.negated_if(!truth) };
                        Ok((this.settled(ends), value))
                    })?;
                    let Some((ends, value)) = own else { break };
                    parts.push((self.bdds.and(open, ends), value));
                    open = self.bdds.and(open, !ends);
                }
                self.join(parts)
            }
            Kind::If(parts) => {
                let (holds, mut sides) = (self.test(&parts[0], scope)?, Vec::new());
                for (condition, side) in [(holds, &parts[1]), (!holds, &parts[2])] {
                    sides.extend(
                        self.within(condition, |this| this.eval(side, scope))?
                            .map(|value| (condition, value)),
                    );
                }
                self.join(sides)
            }
            Kind::Tuple(items) => self.spread(items, scope).map(|items| self.row(Sequence::Tuple, items)),
            Kind::Index(parts) => {
                let (of, index) = (self.eval(&parts[0], scope)?, self.eval(&parts[1], scope)?);
                self.item(&of, &index)
            }
            Kind::Slice(of, bounds) => {
                let (of, mut slices) = (self.eval(of, scope)?, Vec::new());
                for (condition, bounds) in self.bounds(bounds, scope)? {
                    let slice = &mut |this: &mut Self, of: &Symbolic| match of {
                        Symbolic::Row(row) => this.slice_of_row(row, bounds),
                        _ => {
                            this.by_outcomes(std::slice::from_ref(of), &mut |vm, of| vm.slice(&of[0], bounds))
                        }
                    };
                    slices.extend(
                        self.within(condition, |this| this.by_cases(&of, slice))?.map(|own| (condition, own)),
                    );
                }
                self.join(slices)
            }
            Kind::Attribute(of, name) => {
                let of = self.eval(of, scope)?;
                self.by_cases(&of, &mut |this, of| match of {
                    Known(of) => this
                        .interpret(|vm| vm.attribute(of.clone(), *name))
                        .and_then(|found| this.adopt(found)),
                    _ => Ok(Symbolic::Method(Rc::new((
                        this.vm.method(of.sample().kind(), *name)?,
                        of.clone(),
                    )))),
                })
            }
            Kind::Call(function, positional, keywords) => {
                let (function, positional) = (self.eval(function, scope)?, self.spread(positional, scope)?);
                let positional = self
                    .certain(positional)
                    .ok_or_else(|| obstacle("the number of arguments depends on the cells"))?;
                let mut named = Vec::new();
                for (name, value) in keywords {
                    match (name, self.eval(value, scope)?) {
                        (Some(name), value) => named.push((name.clone(), value)),
                        (None, Known(empty @ Value::Dict(_))) if !empty.truth() => {}
                        _ => return Err(obstacle("`**` passes arguments")),
                    }
                }
                self.call(&function, positional, named)
            }
            Kind::Function(function, defaults) => {
                let defaults = defaults.iter().map(|(slot, default)| Ok((*slot, self.eval(default, scope)?)));
                let (defaults, outer) = (defaults.collect::<Result<_>>()?, Outer::Symbolic(scope.clone()));
                Ok(Symbolic::Closure(Rc::new(Closure { function: *function, defaults, outer })))
            }
        }
    }

    fn spread(&mut self, items: &[Item], scope: &Rc<Scope>) -> Result<Items> {
        let mut values = Items::new();
        for Item { starred, expr } in items {
            let value = self.eval(expr, scope)?;
            if *starred { values.extend(self.collect(&value)?) } else { values.push((TRUE, value)) }
        }
        Ok(values)
    }

    /// The bounds of a slice, under each condition.
    pub fn bounds(&mut self, exprs: &[Expr; 3], scope: &Rc<Scope>) -> Result<Vec<(Bdd, Bounds)>> {
        let given = exprs.iter().map(|expr| Ok((TRUE, self.eval(expr, scope)?))).collect::<Result<_>>()?;
        let mut all = Vec::new();
        for (condition, three) in self.outcomes(&self.row(Sequence::Tuple, given))? {
            let mut bounds = [None; 3];
            for (bound, value) in bounds.iter_mut().zip(self.vm.collect(&three)?) {
                *bound = (!matches!(value, Value::None)).then(|| value.index()).transpose()?;
            }
            all.push((condition, bounds));
        }
        Ok(all)
    }

    pub fn item(&mut self, of: &Symbolic, index: &Symbolic) -> Result<Symbolic> {
        self.by_cases(of, &mut |this, of| match of {
            Symbolic::Row(row) => {
                let mut items = Vec::new();
                for (condition, index) in this.outcomes(index)? {
                    let item = this.within(condition, |this| this.item_of_row(row, index.index()?))?;
                    items.extend(item.map(|item| (condition, item)));
                }
                if let [(_, only)] = &items[..] { Ok(only.clone()) } else { this.join(items) }
            }
            _ => this.by_outcomes(&[of.clone(), index.clone()], &mut |vm, both| vm.item(&both[0], &both[1])),
        })
    }

    pub fn binary(&mut self, a: &Symbolic, operator: Operator, b: &Symbolic) -> Result<Symbolic> {
        let is_known = a.known().and(b.known()).is_some();
        match (a, b) {
            (Symbolic::Iterator(_), _) | (_, Symbolic::Iterator(_)) => {
                Err(obstacle("an option is a sum of games"))
            }
            (Symbolic::Linear(_), _) | (_, Symbolic::Linear(_)) => self.linear_arithmetic(a, operator, b),
            _ if !is_known && let Some(number) = self.arithmetic(a, operator, b)? => Ok(number),
            (Cases(_), _) => self.by_cases(a, &mut |this, a| this.binary(a, operator, b)),
            (_, Cases(_)) => self.by_cases(b, &mut |this, b| this.binary(a, operator, b)),
            _ if !is_known && let Some(container) = self.combine(a, operator, b)? => Ok(container),
            _ => self.by_outcomes(&[a.clone(), b.clone()], &mut |vm, both| {
                vm.binary(&both[0], operator, &both[1])
            }),
        }
    }

    /// `a += b` and its like, which change a list or a set in place.
    pub fn update(&mut self, a: &Symbolic, operator: Operator, b: &Symbolic) -> Result<Symbolic> {
        let can_change = |value: &Symbolic| {
            matches!(value.sample().container(), Value::List(_) | Value::Set(_) | Value::Dict(_))
        };
        let name = match (a, b) {
            (Cases(cases), _) if cases.iter().any(|case| can_change(&case.1)) => {
                return self.by_cases(a, &mut |this, a| this.update(a, operator, b));
            }
            _ if !can_change(a) => return self.binary(a, operator, b),
            (Symbolic::Row(_), _) if operator == Operator::Add => "list_extend",
            (Symbolic::Set(_), Cases(_)) => {
                return self.by_cases(b, &mut |this, b| this.update(a, operator, b));
            }
            (Symbolic::Set(_), _) if let Some([_, name]) = b.is_frozen().and(on_sets(operator)) => name,
            _ => return Err(changes_a_constant()),
        };
        let function = Known(self.vm.library(name).expect("a function of the library"));
        self.call(&function, vec![a.clone(), b.clone()], Vec::new()).map(|_| a.clone())
    }
}

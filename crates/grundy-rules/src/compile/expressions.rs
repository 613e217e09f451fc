//! Expressions, and the constants that they name.

use std::rc::Rc;

use grundy_lang::script::{Comparison, Constant, Expr, Item, Kind, Place, Unary};

use super::emit::RAISES;
use super::flow::Meeting;
use super::val::{Closure, Val};
use super::{Compiler, Live, MAX_LEVELS, SMALL, Ty};
use crate::interpret::{Class, Value, constant};
use crate::key::Reader;
use crate::runtime::Exit;

impl<'a> Compiler<'a> {
    pub fn expr(&mut self, expr: &'a Expr) -> Live<Val> {
        self.within(expr, expr.span, |c| c.value_of(expr))
    }

    /// An expression whose value is of no use if it is None.
    pub fn operand(&mut self, expr: &'a Expr) -> Live<Val> {
        self.expr(expr).map(|value| self.definite(value))
    }

    fn value_of(&mut self, expr: &'a Expr) -> Live<Val> {
        match &expr.kind {
            Kind::Constant(literal @ (Constant::Str(_) | Constant::Big(_))) => {
                self.copy(&constant(literal), std::ptr::from_ref(expr).addr())
            }
            Kind::Constant(literal) => self.import(&constant(literal)),
            Kind::Name(name) => self.variable(*name),
            Kind::Named(name, value) => {
                self.expr(value).and_then(|value| self.assign_name(*name, value.clone()).map(|()| value))
            }
            Kind::Unary(operator, operand) => {
                self.expr(operand).and_then(|value| self.unary(*operator, value))
            }
            Kind::Binary(operator, sides) => {
                let (a, b) = (self.operand(&sides[0])?, self.operand(&sides[1])?);
                self.binary(&a, *operator, &b)
            }
            Kind::Compare(first, rest) => {
                let (after, no) = (self.meeting(), self.boolean(false));
                if let Ok(last) = self.chain(first, rest, after, Some(no)) {
                    self.go(after, Some(last));
                }
                self.meet_with(after)
            }
            Kind::FirstThatIs(truth, operands) => {
                let (after, (last, others)) = (self.meeting(), operands.split_last().expect("two operands"));
                let path = others.iter().try_for_each(|operand| {
                    let value = self.expr(operand)?;
                    let holds = self.truth(&value)?;
                    let value = if *truth { self.if_true(value) } else { value };
                    self.go_if(&holds, *truth, after, Some(value))
                });
                if let Ok(value) = path.and_then(|()| self.expr(last)) {
                    self.go(after, Some(value));
                }
                self.meet_with(after)
            }
            Kind::If(parts) => {
                let (otherwise, after) = (self.meeting(), self.meeting());
                if let Ok(value) =
                    self.branch(&parts[0], false, otherwise).and_then(|()| self.expr(&parts[1]))
                {
                    self.go(after, Some(value));
                }
                if let Ok(value) = self.meet(otherwise).and_then(|()| self.expr(&parts[2])) {
                    self.go(after, Some(value));
                }
                self.meet_with(after)
            }
            Kind::Tuple(items) => self.items(items).and_then(|(fixed, rest)| self.join_items(fixed, rest)),
            Kind::Index(parts) => {
                let (of, index) = (self.indexed(&parts[0])?, self.operand(&parts[1])?);
                self.item(&of, &index)
            }
            Kind::Slice(of, bounds) => {
                let (of, bounds) = (self.operand(of)?, self.bounds(bounds)?);
                self.slice(&of, &bounds)
            }
            Kind::Attribute(of, name) => self.operand(of).and_then(|of| self.attribute(of, *name)),
            Kind::Call(function, positional, keywords) => {
                let (function, (fixed, rest), mut named) =
                    (self.expr(function)?, self.items(positional)?, Vec::new());
                for (name, value) in keywords {
                    match (name, self.expr(value)?) {
                        (Some(name), value) => named.push((name.clone(), value)),
                        (None, Val::Known(empty)) if empty.len() == Some(0) => {}
                        (None, _) => return Err(self.give_up("`**` in a call is not compiled")),
                    }
                }
                self.call(&function, fixed, rest, named)
            }
            Kind::Function(function, defaults) => {
                let defaults = defaults
                    .iter()
                    .map(|(slot, value)| Ok((*slot, self.expr(value)?)))
                    .collect::<Live<_>>()?;
                Ok(Val::Closure(Rc::new(Closure {
                    function: *function,
                    defaults,
                    outer: Some(self.frame.clone()),
                    cached: false,
                })))
            }
        }
    }

    /// What is indexed. Bytes at the top level, such as a sieve, serve there as the numbers that they hold.
    fn indexed(&mut self, expr: &'a Expr) -> Live<Val> {
        if let Kind::Name(name) = expr.kind
            && let Place::Global(global) = self.script.places[name]
            && let Value::Object(object) = self.runtime.with_vm(|vm| vm.state.globals[global].clone())
            && matches!(object.class, Class::Bytearray | Class::Bytes)
        {
            self.runtime.with_vm(|vm| vm.state.is_copied[global] = true);
            return self.import(&object.contents);
        }
        self.operand(expr)
    }

    /// A value as it is on a path where it has been found true.
    fn if_true(&self, value: Val) -> Val {
        match value {
            Val::Optional(ty, word, _) if !matches!(ty, Ty::Range | Ty::Sum) => Val::Word(ty, word),
            other => other,
        }
    }

    /// Goes to the meeting if any comparison but the last fails, and gives the last.
    fn chain(
        &mut self,
        first: &'a Expr,
        rest: &'a [(Comparison, Expr)],
        failed: Meeting,
        with: Option<Val>,
    ) -> Live<Val> {
        let (mut left, mut holds) = (self.expr(first)?, self.boolean(true));
        for (comparison, right) in rest {
            self.go_if(&holds, false, failed, with.clone())?;
            let right = self.expr(right)?;
            (holds, left) = (self.compare(&left, *comparison, &right)?, right);
        }
        Ok(holds)
    }

    /// Goes to the meeting if the condition has this truth, and otherwise goes on.
    pub fn branch(&mut self, test: &'a Expr, wanted: bool, meeting: Meeting) -> Live<()> {
        self.within(test, test.span, |c| {
            let past = c.meeting();
            let path = match &test.kind {
                Kind::Unary(Unary::Not, operand) => c.branch(operand, !wanted, meeting),
                Kind::FirstThatIs(truth, operands) => {
                    let (last, others) = operands.split_last().expect("two operands");
                    let decided = if *truth == wanted { meeting } else { past };
                    others
                        .iter()
                        .try_for_each(|operand| c.branch(operand, *truth, decided))
                        .and_then(|()| c.branch(last, wanted, meeting))
                }
                Kind::Compare(first, rest) => c
                    .chain(first, rest, if wanted { past } else { meeting }, None)
                    .and_then(|holds| c.go_if(&holds, wanted, meeting, None)),
                _ => c
                    .expr(test)
                    .and_then(|value| c.truth(&value))
                    .and_then(|holds| c.go_if(&holds, wanted, meeting, None)),
            };
            c.arrive(past, path);
            c.meet(past)
        })
    }

    pub fn bounds(&mut self, [start, stop, step]: &'a [Expr; 3]) -> Live<[Val; 3]> {
        Ok([self.operand(start)?, self.operand(stop)?, self.operand(step)?])
    }

    /// The items up to the first whose number is not known, and a tuple of the rest.
    fn items(&mut self, items: &'a [Item]) -> Live<(Vec<Val>, Option<Val>)> {
        let (mut fixed, mut rest) = (Vec::new(), None);
        for Item { starred, expr } in items {
            let value = self.expr(expr)?;
            let known = if *starred { self.fields(&value)? } else { Some(vec![value.clone()]) };
            let more = match known {
                Some(known) if rest.is_none() => {
                    fixed.extend(known);
                    continue;
                }
                Some(known) => Val::Tuple(known.into()),
                None => self.collect(&value, crate::key::Tag::Tuple)?,
            };
            rest = Some(match rest {
                Some(earlier) => self.concatenate(&earlier, &more)?,
                None => more,
            });
        }
        Ok((fixed, rest))
    }

    pub fn join_items(&mut self, fixed: Vec<Val>, rest: Option<Val>) -> Live<Val> {
        match rest {
            Some(rest) if fixed.is_empty() => Ok(rest),
            Some(rest) => self.concatenate(&Val::Tuple(fixed.into()), &rest),
            None => Ok(Val::Tuple(fixed.into())),
        }
    }

    pub fn variable(&mut self, name: usize) -> Live<Val> {
        match self.script.places[name] {
            Place::Local(up, slot) => {
                let (slot, name) = self.slot(up, slot);
                self.get(slot, name)
            }
            Place::Global(global) => {
                let value = self
                    .runtime
                    .with_vm(|vm| vm.global(global).inspect(|_| vm.state.is_copied[global] = true));
                value.map_err(|_| self.give_up(RAISES)).and_then(|value| self.import(&value))
            }
        }
    }

    fn attribute(&mut self, of: Val, name: usize) -> Live<Val> {
        if let Val::Word(Ty::Packed, _) | Val::Sum(..) = of {
            return self.attribute_of_packed(&of, name);
        }
        let found = self.runtime.with_vm(|vm| match &of {
            Val::Known(owner) => vm.attribute((**owner).clone(), name).map(|found| (found, false)),
            _ => vm.method(of.kind(), name).map(|method| (method, true)),
        });
        let (found, is_method) =
            found.map_err(|_| self.cannot(&format!("`.{}`", self.script.attributes[name]), &[&of]))?;
        let found = self.import(&found)?;
        Ok(if is_method { Val::Method(Rc::new([found, of])) } else { found })
    }

    /// A value of the interpreter's, as a constant.
    pub fn import(&mut self, value: &Value) -> Live<Val> {
        Ok(match value {
            Value::None => self.none(),
            Value::Bool(truth) => self.boolean(*truth),
            Value::Int(n) if (-SMALL..SMALL).contains(n) => self.number(*n),
            Value::Float(x) if !x.is_nan() => Val::Word(Ty::Float, self.int(x.to_bits() as i64)),
            Value::Verdict(wins) => {
                Val::Word(Ty::Verdict(Some(*wins)), self.int(if *wins { Exit::WIN } else { Exit::LOSS }))
            }
            Value::Range(range)
                if [range.start, range.stop, range.step].iter().all(|end| end.abs() < SMALL.into()) =>
            {
                Val::Range([range.start, range.stop, range.step].map(|end| self.number(end as i64)).into())
            }
            Value::Function(closure) if closure.scope.is_some() => {
                return Err(
                    self.give_up("a function that another made at the top level of the file is not compiled")
                );
            }
            Value::Function(_) | Value::Native(_) | Value::Foreign(_) | Value::Module(_) => {
                Val::Known(Rc::new(value.clone()))
            }
            // It has the address of its dict, so it must not be looked for among the copies.
            Value::View(view, table) => Val::View(*view, Rc::new(self.import(&Value::Dict(table.clone()))?)),
            _ => return self.copy(value, value.address()),
        })
    }

    /// A copy in memory, which is made once for each address other than 0.
    fn copy(&mut self, value: &Value, address: usize) -> Live<Val> {
        if let Ok([letter]) = value.letters() {
            return Ok(Val::Letter(self.int(u32::from(*letter).into())));
        }
        if address == 0 || !self.constants.copies.contains_key(&address) {
            let mut bytes = Vec::new();
            let ty = self
                .runtime
                .with_vm(|vm| vm.pack(value, &mut bytes, 0))
                .map_or(Ty::Mixed, |()| Ty::read(&mut Reader::new(&bytes)));
            // A call to a game packs as a position does, but is a generator too.
            let has_calls = !matches!(value, Value::Sum(_)) && ty.has(&|part| *part == Ty::Packed);
            let word = (ty != Ty::Mixed && !has_calls)
                .then(|| self.runtime.unpack(&ty, &mut Reader::new(&bytes), &self.constants.arena))
                .flatten();
            word.iter().for_each(|_| value.watch());
            self.constants
                .copies
                .insert(address, (value.clone(), word.map_or(Ty::Mixed, |_| ty), word.unwrap_or_default()));
        }
        let (_, ty, word) = self.constants.copies[&address].clone();
        if ty == Ty::Mixed {
            return Err(self.give_up(&format!(
                "this {} is too large, or holds values of different types",
                value.kind()
            )));
        } else if !self.facts.boxing && ty.has(&|part| *part == Ty::Big) {
            let overflow = self.exit(Exit::OVERFLOW);
            return Err(self.leave(overflow));
        }
        let site = self.fresh_site();
        let ty = self.facts.adopt(&ty, site);
        self.facts.freeze(&ty, 2 * MAX_LEVELS);
        Ok(Val::Word(ty, self.int(word)))
    }
}

//! Statements.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use grundy_lang::script::{Action, Expr, Kind, Place, Stmt, Target};

use super::emit::RAISES;
use super::facts::Slot;
use super::flow::Meeting;
use super::val::Val;
use super::{Body, Compiler, Dead, Live, Ty};
use crate::key::Tag;
use crate::runtime::seq::{ITEMS, LEN};

/// Where the statements of a function can go.
#[derive(Clone, Copy)]
pub struct Ways<'b, 'a> {
    /// What `yield` does, and where `return` goes. The game itself has neither: it gives options, and exits.
    pub on_yield: Option<Body<'b, 'a>>,
    pub on_return: Option<Meeting>,
    /// Where `continue` and `break` go.
    pub in_loop: Option<[Meeting; 2]>,
}

impl<'a> Compiler<'a> {
    pub fn block(&mut self, block: usize, ways: Ways<'_, 'a>) -> Live<()> {
        let statements = &self.script.blocks[block];
        statements.iter().try_for_each(|statement| {
            self.within(statement, statement.span, |c| c.statement(statement, ways))
        })
    }

    fn statement(&mut self, statement: &'a Stmt, ways: Ways<'_, 'a>) -> Live<()> {
        match &statement.kind {
            Action::Eval(expr) => self.expr(expr).map(drop),
            Action::Assign(targets, value) => {
                let value = self.expr(value)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone()))
            }
            Action::Update(target @ Target::Name(name), operator, value) => {
                let (old, value) = (self.variable(*name)?, self.expr(value)?);
                self.update(old, *operator, value).and_then(|new| self.assign(target, new))
            }
            Action::Update(Target::Item(of, index), operator, value) => {
                let (of, index) = (self.operand(of)?, self.operand(index)?);
                let (old, value) = (self.item(&of, &index)?, self.expr(value)?);
                self.update(old, *operator, value).and_then(|new| self.set_item(&of, &index, &new))
            }
            Action::Delete(Target::Item(of, index)) => {
                let (of, index) = (self.operand(of)?, self.operand(index)?);
                self.pop(&of, &index).map(drop)
            }
            Action::Delete(Target::Slice(of, bounds)) => self.set_slice(of, bounds, &Val::Tuple([].into())),
            Action::If(test, body, otherwise) => {
                self.either(test, |c, holds| c.block(*if holds { body } else { otherwise }, ways))
            }
            Action::While(test, body, otherwise) => {
                self.loop_statement(*body, *otherwise, ways, |c, round| {
                    let done = c.meeting();
                    c.forever(|c| c.branch(test, false, done).and_then(|()| round(c)));
                    c.meet(done)
                })
            }
            Action::For(target, items, body, otherwise) => {
                let items = self.operand(items)?;
                self.loop_statement(*body, *otherwise, ways, |c, round| {
                    c.each(&items, &|c, item| c.assign(target, item).and_then(|()| round(c)))
                })
            }
            // Where an exception is due, the interpreter lists the position.
            Action::Try(body, _, otherwise) => {
                let first = self.output.reasons.len();
                let live = self.block(*body, ways);
                for reason in self.output.reasons[first..].iter_mut().filter(|reason| reason.1 == RAISES) {
                    *reason = (statement.span, "`try` catches an exception".into());
                }
                live.and_then(|()| self.block(*otherwise, ways))
            }
            Action::Continue => Err(self.go(ways.in_loop.expect("a loop")[0], None)),
            Action::Break => Err(self.go(ways.in_loop.expect("a loop")[1], None)),
            Action::Return(value) => self.on_each_branch(value, &|c, value| Err(c.end(value, ways))),
            Action::Yield(value) => match ways.on_yield {
                Some(on_yield) => self.expr(value).and_then(|value| on_yield(self, value)),
                None => self.on_each_branch(value, &Self::option),
            },
            Action::YieldFrom(items) => {
                let items = self.operand(items)?;
                if ways.on_yield.is_none()
                    && self.as_call(&items).is_some_and(|call| call.0 == self.request.game)
                {
                    return Err(self.give_up(RAISES));
                }
                self.each(&items, ways.on_yield.unwrap_or(&Self::option))
            }
            Action::Raise(..) => Err(self.give_up(RAISES)),
            Action::Update(..) | Action::Delete(_) | Action::ImportAll(_) => {
                Err(self.give_up("this statement is not compiled"))
            }
        }
    }

    /// `return value`.
    pub fn end(&mut self, value: Val, ways: Ways) -> Dead {
        match (ways.on_return, value) {
            (Some(meeting), value) => self.go(meeting, Some(value)),
            // The word of None is 0, and those of the verdicts are their exits.
            (None, Val::Word(Ty::None | Ty::Verdict(_), exit) | Val::Optional(Ty::Verdict(_), exit, _)) => {
                self.b.ins().return_(&[exit]);
                Dead
            }
            (None, _) => self.give_up(RAISES),
        }
    }

    fn either(&mut self, test: &'a Expr, side: impl Fn(&mut Self, bool) -> Live<()>) -> Live<()> {
        let (otherwise, after) = (self.meeting(), self.meeting());
        let path = self.branch(test, false, otherwise).and_then(|()| side(self, true));
        self.arrive(after, path);
        let path = self.meet(otherwise).and_then(|()| side(self, false));
        self.arrive(after, path);
        self.meet(after)
    }

    /// Uses the two sides of `a if c else b` apart, so that they need no common form.
    fn on_each_branch(&mut self, expr: &'a Expr, then: Body<'_, 'a>) -> Live<()> {
        self.within(expr, expr.span, |c| match &expr.kind {
            Kind::If(parts) => {
                c.either(&parts[0], |c, holds| c.on_each_branch(&parts[if holds { 1 } else { 2 }], then))
            }
            _ => c.expr(expr).and_then(|value| then(c, value)),
        })
    }

    fn loop_statement(
        &mut self,
        body: usize,
        otherwise: usize,
        ways: Ways<'_, 'a>,
        repeat: impl FnOnce(&mut Self, &dyn Fn(&mut Self) -> Live<()>) -> Live<()>,
    ) -> Live<()> {
        let after = self.meeting();
        let round = |c: &mut Self| {
            let next = c.meeting();
            let path = c.block(body, Ways { in_loop: Some([next, after]), ..ways });
            c.arrive(next, path);
            c.meet(next)
        };
        let path = repeat(self, &round).and_then(|()| self.block(otherwise, ways));
        self.arrive(after, path);
        self.meet(after)
    }

    pub fn slot(&self, up: usize, slot: usize) -> (Slot, &'a str) {
        let frame =
            (0..up).fold(&self.frame, |frame, _| frame.outer.as_ref().expect("a function around this one"));
        let function = &self.script.functions[frame.function];
        ((frame.site, slot), if function.in_library() { "" } else { &function.locals[slot] })
    }

    pub fn assign_name(&mut self, name: usize, value: Val) -> Live<()> {
        match self.script.places[name] {
            Place::Local(up, slot) if self.own_frames.contains(&self.slot(up, slot).0.0) => {
                self.set(self.slot(up, slot).0, value);
                Ok(())
            }
            Place::Local(..) => Err(self.give_up("a recursive function sets a `nonlocal` variable")),
            Place::Global(_) => Err(self.give_up("this sets a `global` variable")),
        }
    }

    fn assign(&mut self, target: &'a Target, value: Val) -> Live<()> {
        match target {
            Target::Name(name) => self.assign_name(*name, value),
            Target::Item(of, index) => {
                let (of, index) = (self.operand(of)?, self.operand(index)?);
                self.set_item(&of, &index, &value)
            }
            Target::Slice(of, bounds) => self.set_slice(of, bounds, &value),
            Target::Unpack(targets, star) => {
                let items = self.unpack(&value, targets.len(), *star)?;
                targets.iter().zip(items).try_for_each(|(target, item)| self.assign(target, item))
            }
        }
    }

    /// The items for so many names, one of which may have a star.
    pub fn unpack(&mut self, value: &Val, names: usize, star: Option<usize>) -> Live<Vec<Val>> {
        if let Some(items) = self.fields(value)?.filter(|items| items.len() == names && star.is_none()) {
            return Ok(items);
        }
        let (ty, seq) = self.sequence(value)?;
        let (len, items) = (self.load(seq, LEN), self.load(seq, ITEMS));
        let (test, least) =
            if star.is_some() { (IntCC::SignedGreaterThanOrEqual, names - 1) } else { (IntCC::Equal, names) };
        let fits = self.cmp_to(test, len, least as i64);
        self.guard(fits, "the number of items is not the one that was compiled for");
        let item = |place: usize| match star {
            Some(star) if place == star => {
                let stop = if place + 1 == names {
                    self.none()
                } else {
                    self.number((place + 1) as i64 - names as i64)
                };
                let bounds = [self.number(place as i64), stop, self.none()];
                self.slice(&Val::Word(ty.clone(), seq), &bounds)
                    .and_then(|rest| self.collect(&rest, Tag::List))
            }
            Some(star) if place > star => {
                let place = self.plus(len, place as i64 - names as i64);
                self.member(&ty, items, place)
            }
            _ => {
                let place = self.int(place as i64);
                self.member(&ty, items, place)
            }
        };
        (0..names).map(item).collect()
    }
}

//! Statements and variables.

use std::cell::RefCell;
use std::rc::Rc;

use grundy_core::Result;
use grundy_lang::script::{Action, Place, Stmt, Target};

use super::bdd::{Bdd, FALSE, TRUE};
use super::containers::Sequence;
use super::value::Symbolic;
use super::{Each, Runner, changes_a_constant, obstacle};
use crate::interpret::{self, Obj, Value, locate};

/// The variables of one call. Each has the values that it was given, with the path condition of that time. A later one
/// hides an earlier. They are joined only when they are read, so the variable of a loop stays known within it.
pub struct Scope {
    slots: RefCell<Vec<Vec<(Bdd, Symbolic)>>>,
    outer: Outer,
}

/// The scope around a function.
#[derive(Clone)]
pub enum Outer {
    Symbolic(Rc<Scope>),
    Known(Option<Obj<interpret::Scope>>),
}

impl Scope {
    pub fn clear(&self) {
        self.slots.take();
    }

    fn up(self: &Rc<Self>, steps: usize) -> Outer {
        (0..steps).fold(Outer::Symbolic(self.clone()), |scope, _| match scope {
            Outer::Symbolic(scope) => scope.outer.clone(),
            Outer::Known(scope) => Outer::Known(scope.and_then(|scope| scope.outer.clone())),
        })
    }
}

/// A call in progress, with the positions that have left its usual course.
struct Frame<'e, 'a, 'v> {
    scope: Rc<Scope>,
    each: Each<'e, 'a, 'v>,
    returned: Vec<(Bdd, Symbolic)>,
    broken: Bdd,
    continued: Bdd,
}

fn unbound() -> grundy_core::Error {
    obstacle("a variable may have no value")
}

impl<'a, 'v> Runner<'a, 'v> {
    /// Runs a function, and gives `each` what it yields. The result is what it returns under each condition.
    pub fn run(
        &mut self,
        function: usize,
        arguments: Vec<Symbolic>,
        outer: Outer,
        each: Each<'_, 'a, 'v>,
    ) -> Result<Vec<(Bdd, Symbolic)>> {
        let code = &self.script.functions[function];
        self.spend(4 + code.locals.len())?;
        let mut slots = Vec::from_iter(arguments.into_iter().map(|argument| vec![(TRUE, argument)]));
        slots.resize(code.locals.len(), Vec::new());
        let scope = Rc::new(Scope { slots: RefCell::new(slots), outer });
        let mut frame = Frame { scope, each, returned: Vec::new(), broken: FALSE, continued: FALSE };
        let result = self.deeper(|this| this.block(code.body, &mut frame));
        self.scopes.extend((Rc::strong_count(&frame.scope) > 1).then(|| Rc::downgrade(&frame.scope)));
        frame.returned.push((self.path, Symbolic::Known(Value::None)));
        result.map(|()| frame.returned)
    }

    fn block(&mut self, block: usize, frame: &mut Frame<'_, 'a, 'v>) -> Result<()> {
        for statement in &self.script.blocks[block] {
            if self.path == FALSE {
                break;
            }
            self.execute(statement, frame).map_err(|error| locate(error, statement.span))?;
        }
        Ok(())
    }

    /// One turn of a loop.
    fn turn(&mut self, body: usize, frame: &mut Frame<'_, 'a, 'v>) -> Result<()> {
        self.block(body, frame)?;
        self.path = self.bdds.or(self.path, std::mem::replace(&mut frame.continued, FALSE));
        self.spend(1)
    }

    fn execute(&mut self, statement: &Stmt, frame: &mut Frame<'_, 'a, 'v>) -> Result<()> {
        let (bdds, scope) = (self.bdds, &frame.scope.clone());
        self.spend(1)?;
        match &statement.kind {
            Action::Eval(expr) => _ = self.eval(expr, scope)?,
            Action::Assign(targets, value) => {
                let value = self.eval(value, scope)?;
                targets.iter().try_for_each(|target| self.assign(target, Some(value.clone()), scope))?;
            }
            Action::Update(target @ Target::Name(name), operator, value) => {
                let (old, value) = (self.variable(*name, scope)?, self.eval(value, scope)?);
                let new = self.update(&old, *operator, &value)?;
                self.assign(target, Some(new), scope)?;
            }
            Action::Update(Target::Item(of, index), operator, value) => {
                let (of, index) = (self.eval(of, scope)?, self.eval(index, scope)?);
                let (old, value) = (self.item(&of, &index)?, self.eval(value, scope)?);
                let new = self.update(&old, *operator, &value)?;
                self.assign_item(&of, &index, Some(new))?;
            }
            Action::Delete(target) => self.assign(target, None, scope)?,
            Action::If(test, body, otherwise) => {
                let holds = self.test(test, scope)?;
                let (before, others) = (self.path, bdds.and(self.path, !holds));
                let taken = bdds.and(before, holds);
                self.path = taken;
                self.block(*body, frame)?;
                let after = std::mem::replace(&mut self.path, others);
                self.block(*otherwise, frame)?;
                self.path =
                    if (after, self.path) == (taken, others) { before } else { bdds.or(after, self.path) };
            }
            Action::While(_, body, otherwise) | Action::For(_, _, body, otherwise) => {
                let outer = (
                    std::mem::replace(&mut frame.broken, FALSE),
                    std::mem::replace(&mut frame.continued, FALSE),
                );
                if let Action::For(target, items, ..) = &statement.kind {
                    let items = self.eval(items, scope)?;
                    self.iterate(&items, &mut |this, item| {
                        this.assign(target, Some(item), scope).and_then(|()| this.turn(*body, frame))
                    })?;
                } else if let Action::While(test, ..) = &statement.kind {
                    let mut ended = FALSE;
                    while self.path != FALSE {
                        let holds = self.test(test, scope)?;
                        (ended, self.path) =
                            (bdds.or(ended, bdds.and(self.path, !holds)), bdds.and(self.path, holds));
                        self.turn(*body, frame)?;
                    }
                    self.path = ended;
                }
                let broken = frame.broken;
                (frame.broken, frame.continued) = outer;
                self.block(*otherwise, frame)?;
                self.path = bdds.or(self.path, broken);
            }
            // An exception is an obstacle, so no handler is reached.
            Action::Try(body, _, otherwise) => {
                self.block(*body, frame).and_then(|()| self.block(*otherwise, frame))?
            }
            Action::Break => frame.broken = bdds.or(frame.broken, std::mem::replace(&mut self.path, FALSE)),
            Action::Continue => {
                frame.continued = bdds.or(frame.continued, std::mem::replace(&mut self.path, FALSE))
            }
            Action::Return(value) => {
                let value = self.eval(value, scope)?;
                frame.returned.push((std::mem::replace(&mut self.path, FALSE), value));
            }
            Action::Yield(value) => self.eval(value, scope).and_then(|value| (frame.each)(self, value))?,
            Action::YieldFrom(items) => {
                let items = self.eval(items, scope)?;
                self.iterate(&items, frame.each)?;
            }
            Action::Raise(name, _) => {
                return Err(obstacle(format_args!("some setting of the cells raises {name}")));
            }
            Action::Update(..) | Action::ImportAll(_) => {
                return Err(obstacle("this statement cannot be followed"));
            }
        }
        Ok(())
    }

    pub fn variable(&mut self, name: usize, scope: &Rc<Scope>) -> Result<Symbolic> {
        let (scope, slot) = match self.script.places[name] {
            Place::Global(global) => return self.vm.global(global).map(Symbolic::Known),
            Place::Local(up, slot) => (scope.up(up), slot),
        };
        let scope = match scope {
            Outer::Symbolic(scope) => scope,
            Outer::Known(scope) => {
                let value = scope.expect("a function around this one").slots.borrow()[slot].clone();
                return if let Value::Unbound = value { Err(unbound()) } else { Ok(Symbolic::Known(value)) };
            }
        };
        let (mut rest, mut parts) = (self.path, Vec::new());
        for (given, value) in scope.slots.borrow()[slot].iter().rev() {
            let own = self.bdds.and(rest, *given);
            if own == self.path {
                return Ok(value.clone());
            }
            parts.extend((own != FALSE).then(|| (own, value.clone())));
            rest = self.bdds.and(rest, !*given);
            if rest == FALSE {
                break;
            }
        }
        if rest != FALSE {
            return Err(unbound());
        }
        let joined = self.join(parts)?;
        self.store(&scope, slot, joined.clone());
        Ok(joined)
    }

    fn store(&self, scope: &Scope, slot: usize, value: Symbolic) {
        let values = &mut scope.slots.borrow_mut()[slot];
        while values.pop_if(|last| self.bdds.implies(last.0, self.path)).is_some() {}
        values.push((self.path, value));
    }

    /// With no value, it deletes.
    pub fn assign(&mut self, target: &Target, value: Option<Symbolic>, scope: &Rc<Scope>) -> Result<()> {
        match (target, value) {
            (Target::Name(name), Some(value)) => match self.script.places[*name] {
                Place::Local(up, slot) if let Outer::Symbolic(scope) = scope.up(up) => {
                    self.store(&scope, slot, value)
                }
                _ => return Err(changes_a_constant()),
            },
            (Target::Item(of, index), value) => {
                let (of, index) = (self.eval(of, scope)?, self.eval(index, scope)?);
                self.assign_item(&of, &index, value)?;
            }
            (Target::Slice(of, bounds), value) => {
                let (of, bounds) = (self.eval(of, scope)?, self.bounds(bounds, scope)?);
                let new = value.map_or(Ok(Vec::new()), |value| self.collect(&value))?;
                self.with_list(&of, &mut |this, list| {
                    bounds.iter().try_for_each(|&(condition, bounds)| {
                        this.within(condition, |this| this.set_slice(list, bounds, new.clone())).map(drop)
                    })
                })?;
            }
            (Target::Unpack(targets, star), Some(value)) => {
                let items = self.unpack(&value, targets.len(), *star)?;
                targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(target, item)| self.assign(target, Some(item), scope))?;
            }
            (_, None) => return Err(obstacle("a variable is deleted")),
        }
        Ok(())
    }

    fn with_list(
        &mut self,
        list: &Symbolic,
        change: &mut dyn FnMut(&mut Self, &super::containers::Row) -> Result<()>,
    ) -> Result<()> {
        let each = &mut |this: &mut Self, list: &Symbolic| match list {
            Symbolic::Row(list) if list.kind == Sequence::List => change(this, list).map(|()| TRUE),
            _ => Err(changes_a_constant()),
        };
        self.test_cases(list, each).map(drop)
    }

    fn assign_item(&mut self, of: &Symbolic, index: &Symbolic, value: Option<Symbolic>) -> Result<()> {
        self.with_list(of, &mut |this, list| {
            this.outcomes(index)?.into_iter().try_for_each(|(condition, index)| {
                let change = |this: &mut Self| match &value {
                    Some(value) => this.set_item(list, index.index()?, value.clone()),
                    None => this.pop(list, index.index()?).map(drop),
                };
                this.within(condition, change).map(drop)
            })
        })
    }

    fn unpack(&mut self, value: &Symbolic, names: usize, star: Option<usize>) -> Result<Vec<Symbolic>> {
        if let Symbolic::Cases(cases) = value {
            let mut columns = vec![Vec::new(); names];
            for (condition, case) in cases.iter() {
                let items =
                    self.within(*condition, |this| this.unpack(case, names, star))?.unwrap_or_default();
                columns.iter_mut().zip(items).for_each(|(column, item)| column.push((*condition, item)));
            }
            return columns.into_iter().map(|column| self.join(column)).collect();
        }
        let items = self.collect(value)?;
        let fits = |items: &Vec<Symbolic>| {
            if star.is_some() { items.len() + 1 >= names } else { items.len() == names }
        };
        let mut items =
            self.certain(items).filter(fits).ok_or_else(|| obstacle("the names may not fit the items"))?;
        if let Some(star) = star {
            let rest = items.drain(star..items.len() + star + 1 - names).map(|item| (TRUE, item)).collect();
            items.insert(star, self.row(Sequence::List, rest));
        }
        Ok(items)
    }
}

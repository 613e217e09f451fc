//! Statements. A call keeps its place in a list rather than on the stack, so that a generator can pause.

use grundy_core::{Error, ErrorKind, Result, Span};
use grundy_lang::script::{Action, Place, Script, Stmt, Target};

use super::compare::is_same;
use super::held::Obj;
use super::iter::Iter;
use super::value::{Scope, Value, exception};
use super::{Vm, locate};

/// One call of a function.
pub struct Frame {
    pub function: usize,
    pub scope: Obj<Scope>,
    /// The blocks that it is in, outermost first. It is empty before the start.
    blocks: Vec<Open>,
    pub started: bool,
    /// Whether what it yields are the options of a position.
    pub is_game: bool,
}

struct Open {
    block: usize,
    next: usize,
    /// If the block is the body of a loop, what that runs over. The loop is the last statement of the block before.
    looping: Option<Iter>,
    /// Whether it is the body of a `try`, which is then the last statement of the block before.
    is_tried: bool,
}

pub enum Pause {
    Yield(Value, Span),
    Return(Value, Span),
}

impl Frame {
    pub fn new(function: usize, scope: Obj<Scope>) -> Self {
        Self { function, scope, blocks: Vec::new(), started: false, is_game: false }
    }

    fn open(&mut self, block: usize) {
        self.blocks.push(Open { block, next: 0, looping: None, is_tried: false });
    }

    /// The statement that opened the last block.
    fn opener<'s>(&self, script: &'s Script) -> &'s Stmt {
        let outer = &self.blocks[self.blocks.len() - 2];
        &script.blocks[outer.block][outer.next - 1]
    }

    /// Goes to the `except` that takes an error, and gives that back. With none, the call is over.
    #[cold]
    fn catch(&mut self, error: Error, script: &Script) -> Result<Error> {
        let name = error.message().split([':', ',']).next().filter(|_| error.kind() == ErrorKind::Input);
        while let Some(open) = self.blocks.last() {
            let handler = match open.is_tried.then(|| &self.opener(script).kind) {
                Some(Action::Try(_, handlers, _)) => {
                    handlers.iter().find(|own| name.is_some_and(|name| own.0.contains(&name)))
                }
                _ => None,
            };
            self.blocks.pop();
            if let Some(&(_, block)) = handler {
                self.open(block);
                return Ok(error);
            }
        }
        Err(error)
    }

    /// It opens the body at its end, where the next round is decided.
    fn open_loop(&mut self, block: usize, iter: Iter) {
        self.blocks.push(Open { block, next: usize::MAX, looping: Some(iter), is_tried: false });
    }
}

/// A function that is kept in a variable of the call that made it holds that call's variables in turn. If nothing
/// else holds either, they are freed here.
impl Drop for Frame {
    fn drop(&mut self) {
        self.blocks.clear();
        let is_own = |scope: &Option<Obj<Scope>>| {
            scope.as_ref().is_some_and(|scope| scope.address() == self.scope.address())
        };
        let holds_it = |value: &&Value| match value {
            Value::Function(closure) => closure.owners() == 1 && is_own(&closure.scope),
            Value::Iter(iter) if iter.owners() == 1 => iter
                .try_borrow()
                .is_ok_and(|iter| matches!(&*iter, Iter::Generator(frame) if is_own(&frame.scope.outer))),
            _ => false,
        };
        if self.scope.owners() > 1
            && self.scope.owners() == 1 + self.scope.slots.borrow().iter().filter(holds_it).count()
        {
            self.scope.slots.take();
        }
    }
}

impl Vm<'_> {
    /// Runs up to the next `yield`, or to the end.
    pub fn resume(&mut self, frame: &mut Frame) -> Result<Pause> {
        let script = self.script;
        if !std::mem::replace(&mut frame.started, true) {
            frame.open(script.functions[frame.function].body);
        }
        self.deeper(|vm| {
            while let Some(open) = frame.blocks.last_mut() {
                let (statement, step) = match script.blocks[open.block].get(open.next) {
                    Some(statement) => {
                        open.next += 1;
                        (statement, vm.execute(statement, frame))
                    }
                    None if open.looping.is_some() => {
                        let statement = frame.opener(script);
                        (statement, vm.next_round(statement, frame))
                    }
                    None => {
                        let tried = open.is_tried.then(|| &frame.opener(script).kind);
                        frame.blocks.pop();
                        if let Some(&Action::Try(.., otherwise)) = tried {
                            frame.open(otherwise);
                        }
                        continue;
                    }
                };
                match step {
                    Ok(Some(pause)) => return Ok(pause),
                    Ok(None) => {}
                    Err(error) => vm.state.caught = Some(frame.catch(locate(error, statement.span), script)?),
                }
            }
            Ok(Pause::Return(Value::None, Span::default()))
        })
    }

    fn next_round(&mut self, statement: &Stmt, frame: &mut Frame) -> Result<Option<Pause>> {
        let open = frame.blocks.last_mut().expect("a loop");
        let item = self.next(open.looping.as_mut().expect("a loop"))?;
        let (again, otherwise) = match (&statement.kind, item) {
            (Action::YieldFrom(_), Some(item)) => return Ok(Some(Pause::Yield(item, statement.span))),
            (Action::While(test, _, otherwise), _) => {
                (self.tested(test, &frame.scope)?.truth(), Some(*otherwise))
            }
            (Action::For(target, ..), Some(item)) => {
                self.assign(target, Some(item), &frame.scope).map(|()| (true, None))?
            }
            (Action::For(.., otherwise), None) => (false, Some(*otherwise)),
            _ => (false, None),
        };
        if again {
            open.next = 0;
        } else {
            frame.blocks.pop();
            otherwise.into_iter().for_each(|block| frame.open(block));
        }
        Ok(None)
    }

    fn execute(&mut self, statement: &Stmt, frame: &mut Frame) -> Result<Option<Pause>> {
        let scope = &frame.scope;
        match &statement.kind {
            Action::Eval(expr) => _ = self.eval(expr, scope)?,
            Action::Assign(targets, value) => {
                let value = self.eval(value, scope)?;
                targets.iter().try_for_each(|target| self.assign(target, Some(value.clone()), scope))?;
            }
            Action::Update(target, operator, value) => self.rewrite(target, scope, |vm, old| {
                let value = vm.eval(value, scope)?;
                vm.update(old, *operator, value)
            })?,
            Action::Delete(target) => self.assign(target, None, scope)?,
            Action::If(test, body, otherwise) => {
                let holds = self.tested(test, scope)?.truth();
                frame.open(if holds { *body } else { *otherwise });
            }
            Action::Try(body, ..) => {
                frame.blocks.push(Open { block: *body, next: 0, looping: None, is_tried: true })
            }
            Action::While(_, body, _) => frame.open_loop(*body, Iter::Done),
            Action::For(_, items, body, _) => {
                let items = self.eval(items, scope)?;
                frame.open_loop(*body, self.iterate(&items).map_err(|error| locate(error, statement.span))?);
            }
            Action::YieldFrom(items) => {
                let items = self.eval(items, scope)?;
                if frame.is_game && self.with_call(&items, |_, game, _| game) == Some(frame.function) {
                    let error = exception("TypeError", "a call to a game is one option, not several");
                    return Err(error.with_hint("write `yield`, not `yield from`"));
                }
                frame.open_loop(0, self.iterate(&items)?);
            }
            Action::Break | Action::Continue => {
                let body = frame.blocks.iter().rposition(|open| open.looping.is_some()).expect("a loop");
                frame.blocks[body].next = usize::MAX;
                frame.blocks.truncate(body + usize::from(matches!(statement.kind, Action::Continue)));
            }
            Action::Return(value) => {
                let value = self.eval(value, scope)?;
                frame.blocks.clear();
                return Ok(Some(Pause::Return(value, statement.span)));
            }
            Action::Yield(value) => return Ok(Some(Pause::Yield(self.eval(value, scope)?, statement.span))),
            Action::Raise(name, arguments) => {
                let Some(first) = arguments.first() else { return Err(Error::input(name)) };
                return Err(match self.eval(first, scope)? {
                    Value::Str(message) if name.is_empty() => {
                        let message = String::from_iter(message.iter());
                        let last = self.state.caught.take().filter(|last| last.message() == message);
                        last.unwrap_or_else(|| Error::input(message))
                    }
                    Value::Str(text) if name != "KeyError" => {
                        exception(name, String::from_iter(text.iter().take(400)))
                    }
                    other => exception(name, self.brief(&other)),
                });
            }
            Action::ImportAll(module) => self.import_all(*module),
        }
        Ok(None)
    }

    /// Evaluates the parts of a target once, for both reading and writing.
    fn rewrite(
        &mut self,
        target: &Target,
        scope: &Obj<Scope>,
        new: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<()> {
        match target {
            Target::Name(name) => {
                let value = self.variable(*name, scope).and_then(|old| new(self, old))?;
                self.assign(target, Some(value), scope)
            }
            Target::Item(of, index) => {
                let (of, index) = (self.eval(of, scope)?, self.eval(index, scope)?);
                let value = self.item(&of, &index).and_then(|old| new(self, old))?;
                self.set_item(&of, index, Some(value))
            }
            Target::Slice(of, bounds) => {
                let (of, bounds) = (self.eval(of, scope)?, self.bounds(bounds, scope)?);
                let value = self.slice(&of, bounds).and_then(|old| new(self, old))?;
                self.set_slice(&of, bounds, Some(&value))
            }
            Target::Unpack(..) => Err(Error::input("several names cannot be updated at once")),
        }
    }

    /// With no value, it deletes.
    pub fn assign(&mut self, target: &Target, value: Option<Value>, scope: &Obj<Scope>) -> Result<()> {
        match (target, value) {
            (Target::Name(name), value) => {
                let value = value.map_or_else(|| self.variable(*name, scope).map(|_| Value::Unbound), Ok)?;
                match self.script.places[*name] {
                    Place::Local(up, slot) => {
                        self.state.changes += u64::from(up > 0 && scope.up(up).is_lasting());
                        let _old = std::mem::replace(&mut scope.up(up).slots.borrow_mut()[slot], value);
                    }
                    Place::Global(global) => {
                        self.state.constants_changed |= self.state.is_copied[global];
                        self.state.changes += u64::from(!is_same(&self.state.globals[global], &value));
                        self.state.globals[global] = value;
                    }
                }
                Ok(())
            }
            (Target::Item(of, index), value) => {
                let (of, index) = (self.eval(of, scope)?, self.eval(index, scope)?);
                self.set_item(&of, index, value)
            }
            (Target::Slice(of, bounds), value) => {
                let (of, bounds) = (self.eval(of, scope)?, self.bounds(bounds, scope)?);
                self.set_slice(&of, bounds, value.as_ref())
            }
            (Target::Unpack(targets, star), Some(value)) => {
                let mut pairs = targets.iter().zip(self.unpack(&value, targets.len(), *star)?);
                pairs.try_for_each(|(target, item)| self.assign(target, Some(item), scope))
            }
            (Target::Unpack(targets, _), None) => {
                targets.iter().try_for_each(|target| self.assign(target, None, scope))
            }
        }
    }
}

impl Obj<Scope> {
    pub fn up(&self, steps: usize) -> &Self {
        (0..steps).fold(self, |scope, _| scope.outer.as_ref().expect("a function around this one"))
    }
}

//! Statements.

use grundy_lang::script::{Action, Operator, Place, Stmt, Target};

use super::flow::{Meeting, Slot};
use super::value::Symbol;
use super::{Live, Translator};

/// Runs the code for one item of a loop or a generator.
pub type Body<'b, 'a, 'v, 's> = &'b dyn Fn(&mut Translator<'a, 'v, 's>, Symbol) -> Live<()>;

/// Where the statements of a function can go.
#[derive(Clone, Copy)]
pub struct Ways<'b, 'a, 'v, 's> {
    pub on_yield: Body<'b, 'a, 'v, 's>,
    pub on_return: Meeting,
    /// Where `continue` and `break` go.
    pub in_loop: Option<[Meeting; 2]>,
}

pub fn nothing((): ()) -> Symbol {
    Symbol::NONE
}

impl<'a, 'v, 's> Translator<'a, 'v, 's> {
    pub fn block(&mut self, block: usize, ways: Ways<'_, 'a, 'v, 's>) -> Live<()> {
        let statements = &self.script.blocks[block];
        statements
            .iter()
            .try_for_each(|statement| self.within(statement.span, |t| t.statement(statement, ways)))
    }

    fn statement(&mut self, statement: &'a Stmt, ways: Ways<'_, 'a, 'v, 's>) -> Live<()> {
        match &statement.kind {
            Action::Eval(expr) => self.expr(expr).map(drop),
            Action::Assign(targets, value) => {
                let value = self.expr(value)?;
                targets.iter().try_for_each(|target| self.assign(target, &value))
            }
            Action::Update(target @ Target::Name(name), operator, value) => {
                let (old, value) = (self.variable(*name)?, self.expr(value)?);
                self.update(&old, *operator, &value).and_then(|new| self.assign(target, &new))
            }
            Action::Update(Target::Item(of, index), operator, value) => {
                let (of, index) = (self.expr(of)?, self.expr(index)?);
                let (old, value) = (self.item(&of, &index)?, self.expr(value)?);
                self.update(&old, *operator, &value).and_then(|new| self.set_item(&of, &index, &new))
            }
            Action::Delete(Target::Item(of, index)) => {
                let (of, index) = (self.expr(of)?, self.expr(index)?);
                self.pop(&of, &index).map(drop)
            }
            Action::If(test, body, otherwise) => {
                let holds = self.test(test)?;
                self.fork(holds, &|t, holds| {
                    t.block(*if holds { body } else { otherwise }, ways).map(nothing)
                })
                .map(drop)
            }
            Action::While(test, body, otherwise) => {
                self.loop_statement([*body, *otherwise], ways, |t, round| t.repeat_while(test, round))
            }
            Action::For(target, items, body, otherwise) => {
                let items = self.expr(items)?;
                self.loop_statement([*body, *otherwise], ways, |t, round| {
                    t.each(&items, &|t, item| t.assign(target, &item).and_then(|()| round(t)))
                })
            }
            Action::Continue => Err(self.go(ways.in_loop.expect("a loop")[0], Symbol::NONE)),
            Action::Break => Err(self.go(ways.in_loop.expect("a loop")[1], Symbol::NONE)),
            Action::Return(value) => self.expr(value).and_then(|value| Err(self.go(ways.on_return, value))),
            Action::Yield(value) => self.expr(value).and_then(|value| (ways.on_yield)(self, value)),
            Action::YieldFrom(items) => {
                let items = self.expr(items)?;
                if self.as_call(&items).is_some_and(|call| call.0 == self.frame.function)
                    && self.frame.depth == 1
                {
                    return self.refuse("`yield from` is given a position");
                }
                self.each(&items, ways.on_yield)
            }
            Action::Raise(name, _) => self.raise(&format!("{name} is raised")),
            Action::Try(..) => self.refuse("`try` is not translated"),
            Action::Update(..) | Action::Delete(_) | Action::ImportAll(_) => {
                self.refuse("this statement is not translated")
            }
        }
    }

    fn update(&mut self, old: &Symbol, operator: Operator, value: &Symbol) -> Live<Symbol> {
        self.by_cases(old, &|t, old| match old {
            Symbol::List(_) if operator == Operator::Add => {
                t.call_library("list_extend", &[old, value]).map(|_| old.clone())
            }
            _ if matches!(
                old.kind(),
                "int" | "bool" | "float" | "str" | "tuple" | "frozenset" | "position" | "generator"
            ) =>
            {
                t.binary(old, operator, value)
            }
            _ => t.refuse(format_args!("`{}=` on this `{}` is not translated", operator.sign(), old.kind())),
        })
    }

    fn loop_statement(
        &mut self,
        [body, otherwise]: [usize; 2],
        ways: Ways<'_, 'a, 'v, 's>,
        repeat: impl FnOnce(&mut Self, &dyn Fn(&mut Self) -> Live<()>) -> Live<()>,
    ) -> Live<()> {
        let after = self.meeting();
        let round = |t: &mut Self| {
            let next = t.meeting();
            let path = t.block(body, Ways { in_loop: Some([next, after]), ..ways });
            t.arrive(next, path.map(nothing))?;
            t.meet(next).map(drop)
        };
        let path = repeat(self, &round).and_then(|()| self.block(otherwise, ways));
        self.arrive(after, path.map(nothing))?;
        self.meet(after).map(drop)
    }

    /// The variable that a name stands for. In a formula, the names at the top level are variables too.
    pub fn slot(&self, name: usize) -> Option<Slot> {
        match self.script.places[name] {
            Place::Local(up, slot) => {
                Some(((0..up).try_fold(&self.frame, |frame, _| frame.outer.as_ref())?.number, slot))
            }
            Place::Global(global) => self.file.is_none().then_some((u32::MAX, global)),
        }
    }

    pub fn assign_name(&mut self, name: usize, value: &Symbol) -> Live<()> {
        let Some(slot) = self.slot(name) else { return self.refuse("this sets a variable outside the rule") };
        self.state.vars.insert(slot, value.clone());
        Ok(())
    }

    fn assign(&mut self, target: &'a Target, value: &Symbol) -> Live<()> {
        match target {
            Target::Name(name) => self.assign_name(*name, value),
            Target::Item(of, index) => {
                let (of, index) = (self.expr(of)?, self.expr(index)?);
                self.set_item(&of, &index, value)
            }
            Target::Slice(of, bounds) => {
                let (of, bounds) = (self.expr(of)?, self.bounds(bounds)?);
                self.set_slice(&of, &bounds, value)
            }
            Target::Unpack(targets, star) => {
                let unpack = |t: &mut Self, mut items: Vec<Symbol>| {
                    if let Some(star) = star.filter(|_| items.len() + 1 >= targets.len()) {
                        let rest = Vec::from_iter(items.drain(star..star + items.len() + 1 - targets.len()));
                        items.insert(star, t.list(rest));
                    } else if items.len() != targets.len() {
                        return t.raise("ValueError: the number of items is not that of the names");
                    }
                    targets
                        .iter()
                        .zip(&items)
                        .try_for_each(|(target, item)| t.assign(target, item))
                        .map(nothing)
                };
                self.with_items(value, &unpack).map(drop)
            }
        }
    }
}

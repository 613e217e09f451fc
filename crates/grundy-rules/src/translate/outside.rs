//! Calls from a family or a formula into a file. Each has an interpreter of its own, so values cross as plain data.

use grundy_core::Data;
use grundy_logic::{Formula, Part, Term};

use super::calls::Named;
use super::value::Symbol;
use super::{Effect, Halt, Live, Translator};

pub enum Portable {
    Known(Data),
    Number(Term),
    Truth(Formula),
    Length(Term, i64),
    /// A list or a tuple.
    Row(bool, Vec<Portable>),
    Either(Formula, Box<[Portable; 2]>),
    Position(Vec<Part>),
}

impl Translator<'_, '_, '_> {
    pub fn export(&mut self, symbol: &Symbol) -> Live<Portable> {
        self.spend(1)?;
        Ok(match symbol {
            Symbol::Known(value)
                if let Ok(data) = self.vm.export(value)
                    && symbol.kind() != "generator" =>
            {
                Portable::Known(data)
            }
            Symbol::Number(term) => Portable::Number(*term),
            Symbol::Truth(formula) => Portable::Truth(*formula),
            Symbol::Length(power, offset) => Portable::Length(*power, *offset),
            Symbol::Position(parts) => Portable::Position(parts.to_vec()),
            Symbol::Either(condition, cases) => {
                Portable::Either(*condition, Box::new([self.export(&cases[0])?, self.export(&cases[1])?]))
            }
            Symbol::Tuple(items) => {
                Portable::Row(false, items.iter().map(|item| self.export(item)).collect::<Live<_>>()?)
            }
            Symbol::List(number)
                if self
                    .entries(*number)?
                    .iter()
                    .all(|entry| entry.guard == Formula::TRUE && entry.choices.is_empty()) =>
            {
                let entries = self.entries(*number)?;
                let items = stacker::maybe_grow(64 << 10, 1 << 20, || {
                    entries.iter().map(|entry| self.export(&entry.item)).collect::<Live<_>>()
                });
                Portable::Row(true, items?)
            }
            _ if self.is_position(symbol) => {
                let position = self.with_parts(symbol, &|_, parts| Ok(Symbol::Position(parts.into())))?;
                self.export(&position)?
            }
            _ => {
                return self.refuse(format_args!(
                    "this `{}` cannot pass between a formula and a file",
                    symbol.kind()
                ));
            }
        })
    }

    pub fn import(&mut self, value: &Portable) -> Live<Symbol> {
        Ok(match value {
            Portable::Known(data) => self.compute(|vm| vm.import(data))?,
            Portable::Number(term) => Symbol::Number(*term),
            Portable::Truth(formula) => Symbol::Truth(*formula),
            Portable::Length(power, offset) => Symbol::Length(*power, *offset),
            Portable::Position(parts) => Symbol::Position(parts[..].into()),
            Portable::Either(condition, cases) => {
                Symbol::Either(*condition, [self.import(&cases[0])?, self.import(&cases[1])?].into())
            }
            Portable::Row(is_list, items) => {
                let items = items.iter().map(|item| self.import(item)).collect::<Live<_>>()?;
                if *is_list { self.list(items) } else { Symbol::tuple(items) }
            }
        })
    }

    pub fn call_outside(&mut self, name: &str, given: &[Symbol], named: &Named) -> Live<Symbol> {
        let file = self.shared.definitions.file(name).map_err(|error| error.at(self.span))?;
        let given = given.iter().map(|value| self.export(value)).collect::<Live<Vec<_>>>()?;
        let named =
            named.iter().map(|(name, value)| Ok((name, self.export(value)?))).collect::<Live<Vec<_>>>()?;
        let (result, effects) = self.shared.run((&file.pool, Some(&file)), |t| {
            let function = t.vm.defined(name).expect("a function of this file");
            if let crate::interpret::Value::Function(own) = &function {
                t.span = Some(t.script.functions[own.function].span)
                    .filter(|_| !t.script.functions[own.function].in_library())
                    .unwrap_or_default();
            }
            let given = given.iter().map(|value| t.import(value)).collect::<Live<_>>()?;
            let named = named
                .iter()
                .map(|(name, value)| Ok((name.to_string(), t.import(value)?)))
                .collect::<Live<_>>()?;
            t.call(&Symbol::Known(function), given, named).and_then(|result| t.export(&result))
        })?;
        for Effect { choices, guard, what } in effects {
            let condition = self.logic().exists(&choices, guard);
            self.note(condition, what);
        }
        self.import(&result.ok_or(Halt::Ended)?)
    }
}

//! Calls. The library is run like any other code, but for its native functions.

use grundy_core::Result;
use grundy_lang::script::Comparison;

use super::bdd::{FALSE, TRUE};
use super::containers::{Items, Members, Sequence};
use super::numbers::Count;
use super::statements::Outer;
use super::value::Source;
use super::value::Symbolic::{self, Cases, Known, Row, Set};
use super::{Each, Runner, changes_a_constant, obstacle};
use crate::binding::{Bound, bind};
use crate::interpret::{Native, Value, may_be_a_game};

type Named = Vec<(String, Symbolic)>;

fn letter(letter: char) -> Symbolic {
    Known(Value::str([letter]))
}

impl<'a, 'v> Runner<'a, 'v> {
    /// Runs a game on these arguments, and gives `each` its options. The result is what it returns under each condition.
    pub fn run_game(
        &mut self,
        game: usize,
        arguments: Vec<Symbolic>,
        each: Each<'_, 'a, 'v>,
    ) -> Result<Items> {
        self.game = game;
        self.run(game, arguments, Outer::Known(None), each)
    }

    pub fn call(
        &mut self,
        function: &Symbolic,
        mut positional: Vec<Symbolic>,
        named: Named,
    ) -> Result<Symbolic> {
        let is_known = positional
            .iter()
            .chain(named.iter().map(|(_, value)| value))
            .all(|value| value.known().is_some());
        match function {
            Cases(_) => {
                self.by_cases(function, &mut |this, own| this.call(own, positional.clone(), named.clone()))
            }
            Symbolic::Method(method) => {
                positional.insert(0, method.1.clone());
                self.call(&Known(method.0.clone()), positional, named)
            }
            Known(Value::Method(method)) => {
                positional.insert(0, Known(method[1].clone()));
                self.call(&Known(method[0].clone()), positional, named)
            }
            Symbolic::Closure(closure) => {
                let default =
                    |slot| closure.defaults.iter().find(|own| own.0 == slot).map(|own| own.1.clone());
                self.enter(closure.function, closure.outer.clone(), positional, named, default)
            }
            Known(Value::Function(closure))
                if !is_known || may_be_a_game(&self.script.functions[closure.function]) =>
            {
                if named.is_empty()
                    && let Some(result) = self.shortcut(closure.function, &positional)?
                {
                    return Ok(result);
                }
                let default = |slot: usize| {
                    closure
                        .defaults
                        .get(slot)
                        .filter(|own| !matches!(own, Value::Unbound))
                        .cloned()
                        .map(Known)
                };
                self.enter(closure.function, Outer::Known(closure.scope.clone()), positional, named, default)
            }
            Known(Value::Foreign(_)) => Err(obstacle("an option is a built-in game")),
            Known(Value::Native(Native::Print)) => Ok(Known(Value::None)),
            Known(Value::Native(Native::Move)) if positional.len() == 2 && named.is_empty() => {
                Ok(positional.remove(1))
            }
            Known(Value::Native(native))
                if !is_known && named.is_empty() && native.arity().contains(&positional.len()) =>
            {
                self.native(*native, &positional)
            }
            Known(function) if is_known => {
                let (count, names) =
                    (positional.len(), Vec::from_iter(named.iter().map(|(name, _)| name.clone())));
                positional.extend(named.into_iter().map(|(_, value)| value));
                self.by_outcomes(&positional, &mut |vm, values| {
                    let named = names.iter().cloned().zip(values[count..].iter().cloned());
                    vm.call(function, values[..count].to_vec(), named.collect())
                })
            }
            _ => Err(obstacle("this call cannot be followed")),
        }
    }

    fn enter(
        &mut self,
        function: usize,
        outer: Outer,
        positional: Vec<Symbolic>,
        named: Named,
        default: impl FnMut(usize) -> Option<Symbolic>,
    ) -> Result<Symbolic> {
        let code = &self.script.functions[function];
        let argument = |bound| match bound {
            Bound::One(value) => Ok(value),
            Bound::Rest(values) => {
                Ok(self.row(Sequence::Tuple, values.into_iter().map(|value| (TRUE, value)).collect()))
            }
            Bound::Named(pairs) if pairs.is_empty() => self.adopt(Value::dict(Default::default())),
            Bound::Named(_) => Err(obstacle("`**` gathers arguments")),
        };
        let bound = bind(code, positional, named, default).map_err(obstacle)?;
        let arguments = bound.into_iter().map(argument).collect::<Result<_>>()?;
        if code.is_generator {
            return Ok(Source::Call(function, arguments, outer).into());
        }
        let before = self.path;
        let returned =
            self.run(function, arguments, outer, &mut |_, _| unreachable!("a yield in a function"))?;
        self.path = before;
        self.join(returned)
    }

    /// The functions of the library in `bin(mask).count("1")`, whose own code would go through every value.
    fn shortcut(&mut self, function: usize, given: &[Symbolic]) -> Result<Option<Symbolic>> {
        let code = &self.script.functions[function];
        Ok(Some(match (code.name.as_str(), given) {
            _ if !code.in_library() => return Ok(None),
            ("bin", [mask @ Symbolic::Digits(_)]) => {
                let (mut items, mut begun) = (vec![(TRUE, letter('0')), (TRUE, letter('b'))], FALSE);
                for (place, digit) in self.natural(mask)?.into_iter().enumerate().rev() {
                    begun = if place == 0 { TRUE } else { self.bdds.or(digit, begun) };
                    items.push((begun, self.join(vec![(digit, letter('1')), (!digit, letter('0'))])?));
                }
                self.row(Sequence::Str, items)
            }
            ("str_count", [text @ Row(_), part @ Known(Value::Str(letters))]) if letters.len() == 1 => {
                let mut found = Vec::new();
                for (present, item) in self.items(text)? {
                    let equal = self.within(present, |this| this.compare(&item, Comparison::Eq, part))?;
                    found.extend(equal.map(|equal| self.bdds.and(present, equal)));
                }
                Count::of(found).into()
            }
            _ => return Ok(None),
        }))
    }

    fn native(&mut self, native: Native, given: &[Symbolic]) -> Result<Symbolic> {
        use Native::{Add, Append, Discard, Pop, Sort};
        let none = |()| Known(Value::None);
        Ok(match (native, given) {
            (Native::Bool, [value]) => self.truth(value).map(|holds| self.flag(holds))?,
            (Native::Matches, [a, b]) => self.equal(a, b).map(|holds| self.flag(holds))?,
            (Native::BitLength, [mask @ Symbolic::Digits(_)]) => self.bit_length(mask)?,
            (Native::BitCount, [mask @ Symbolic::Digits(_)]) => Count::of(self.natural(mask)?).into(),
            (Native::Int, [number @ (Symbolic::Digits(_) | Symbolic::Count(_))]) => number.clone(),
            (Native::Zip, _) => self.read_ahead(given, false)?,
            (_, [first @ Cases(_), rest @ ..]) => self.by_cases(first, &mut |this, first| {
                this.call(
                    &Known(Value::Native(native)),
                    [std::slice::from_ref(first), rest].concat(),
                    Vec::new(),
                )
            })?,
            (Native::Reversed, _) => self.read_ahead(given, true)?,
            (
                Native::Isinstance | Native::Type | Native::Callable | Native::IsSpelledOut,
                [first, rest @ ..],
            ) => {
                let given = [&[Known(first.sample())], rest].concat();
                self.by_outcomes(&given, &mut |vm, given| vm.native(native, given, Vec::new()))?
            }
            (Native::Len, [Row(row)]) => {
                Count::of(row.items().iter().map(|item| self.settled(item.0))).into()
            }
            (Native::Len, [Set(set)]) => {
                Count::of(set.members().values().map(|&own| self.settled(own))).into()
            }
            (Native::Str, [text]) if text.sequence() == Some(Sequence::Str) => text.clone(),
            (Native::Tuple, [items]) => self.collect(items).map(|items| self.row(Sequence::Tuple, items))?,
            (Native::List, [items]) => self.collect(items).map(|items| self.row(Sequence::List, items))?,
            (Native::Set | Native::Frozenset, [items]) => self.gather(items, native == Native::Frozenset)?,
            (Native::Concatenate, [parts]) => self.concatenate(parts)?,
            (Native::Dict, [pairs]) => {
                let pairs = self.collect(pairs).map(|items| self.row(Sequence::Tuple, items))?;
                self.by_outcomes(&[pairs], &mut |vm, given| vm.native(native, given, Vec::new()))?
            }
            (Native::Iter, [iterator @ Symbolic::Iterator(_)]) => iterator.clone(),
            (Native::Next, [iterator @ Symbolic::Iterator(_), default @ ..]) => {
                self.first(iterator, default.first())?
            }
            (Append, [Row(list), item]) if list.kind == Sequence::List => {
                self.append(list, item.clone()).map(none)?
            }
            (Pop, [Row(list)]) if list.kind == Sequence::List => self.pop(list, -1)?,
            (Pop, [Row(list), Known(index)]) if list.kind == Sequence::List => {
                self.pop(list, index.index()?)?
            }
            (Sort, [Row(list)]) if list.kind == Sequence::List => self.sort(list).map(none)?,
            (Add | Discard, [Set(set), item]) if !set.is_frozen => {
                self.change_set(set, item, native == Add).map(none)?
            }
            (Append | Pop | Add | Discard, [Known(_), ..]) => return Err(changes_a_constant()),
            // These change their argument, or keep it.
            (Append | Pop | Sort | Add | Discard | Native::Iter | Native::Next | Native::Cached, _) => {
                return Err(obstacle("this call cannot be followed"));
            }
            _ => self.by_outcomes(given, &mut |vm, given| vm.native(native, given, Vec::new()))?,
        })
    }

    fn gather(&mut self, items: &Symbolic, is_frozen: bool) -> Result<Symbolic> {
        let mut members = Members::new();
        for (present, item) in self.collect(items)? {
            let outcomes = match &item {
                Known(value) => vec![(TRUE, value.clone())],
                _ => self.within(present, |this| this.outcomes(&item))?.unwrap_or_default(),
            };
            for (condition, value) in outcomes {
                let member = self.vm.key(value)?;
                self.include(&mut members, member, self.bdds.and(present, condition))?;
            }
        }
        Ok(self.set(members, is_frozen))
    }

    fn concatenate(&mut self, parts: &Symbolic) -> Result<Symbolic> {
        let (bdds, mut letters) = (self.bdds, Items::new());
        let is_letter = |case: &(_, Symbolic)| matches!(&case.1, Known(Value::Str(text)) if text.len() == 1);
        for (present, part) in self.collect(parts)? {
            let cases = match &part {
                Cases(cases) if cases.iter().all(is_letter) => {
                    letters.push((present, part.clone()));
                    continue;
                }
                Cases(cases) => cases.to_vec(),
                _ => vec![(TRUE, part)],
            };
            for (condition, text) in cases {
                let condition = bdds.and(present, condition);
                if text.sequence() == Some(Sequence::Str) {
                    letters.extend(
                        self.items(&text)?.into_iter().map(|(own, item)| (bdds.and(condition, own), item)),
                    );
                } else if self.may(condition) {
                    return Err(text.sample().is_not("a string"));
                }
            }
        }
        Ok(self.row(Sequence::Str, letters))
    }

    fn first(&mut self, iterator: &Symbolic, default: Option<&Symbolic>) -> Result<Symbolic> {
        let (before, mut items) = (self.path, Items::new());
        self.iterate(iterator, &mut |this, item| {
            items.push((std::mem::replace(&mut this.path, FALSE), item));
            Ok(())
        })?;
        let ended = std::mem::replace(&mut self.path, before);
        if ended != FALSE {
            items.push((ended, default.ok_or_else(|| obstacle("`next` may find no item"))?.clone()));
        }
        self.join(items)
    }
}

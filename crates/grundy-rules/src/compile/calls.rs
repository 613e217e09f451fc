//! Calls. A function is written in line unless it calls itself.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;

use super::emit::RAISES;
use super::statements::Ways;
use super::val::{Closure, Frame, Source, Val};
use super::{Body, Compiler, Dead, Live, MAX_LEVELS, Ty};
use crate::binding::{Bound, bind};
use crate::interpret::{Native, Value};
use crate::runtime::seq::{ITEMS, LEN};

impl<'a> Compiler<'a> {
    /// `rest` is a tuple of more positional arguments, whose number is not known.
    pub fn call(
        &mut self,
        function: &Val,
        mut fixed: Vec<Val>,
        rest: Option<Val>,
        named: Vec<(String, Val)>,
    ) -> Live<Val> {
        let known = match function {
            Val::Method(method) => {
                fixed.insert(0, method[1].clone());
                return self.call(&method[0], fixed, rest, named);
            }
            Val::Closure(closure) => return self.call_closure(closure.clone(), fixed, rest, named),
            Val::OfGraph(..) if fixed.is_empty() && rest.is_none() && named.is_empty() => {
                return Ok(function.clone());
            }
            Val::Known(known) => &**known,
            _ => return Err(self.cannot("a call", &[function])),
        };
        match known {
            Value::Function(closure) => {
                let given =
                    closure.defaults.iter().enumerate().filter(|(_, value)| !matches!(value, Value::Unbound));
                let defaults =
                    given.map(|(slot, value)| Ok((slot, self.import(value)?))).collect::<Live<_>>()?;
                let closure = Closure {
                    function: closure.function,
                    defaults,
                    outer: None,
                    cached: closure.cache.is_some(),
                };
                match self.shortcut(closure.function, &fixed).filter(|_| rest.is_none() && named.is_empty()) {
                    Some(result) => Ok(result),
                    None => self.call_closure(Rc::new(closure), fixed, rest, named),
                }
            }
            Value::Native(Native::Zip)
                if fixed.is_empty()
                    && named.is_empty()
                    && let Some(rows @ Val::Word(ty, _)) = &rest =>
            {
                match self.held(ty).kind() {
                    "str" | "tuple" | "list" | "range" => self.call_library("_columns", &[rows]),
                    _ => Err(self
                        .give_up("`zip(*rows)` is compiled only for rows that are strings, tuples or lists")),
                }
            }
            _ if rest.is_some() => Err(self.give_up(
                "`*` before a sequence of unknown length is compiled only for a function of your own",
            )),
            Value::Native(native) => self.native(*native, fixed, &named),
            Value::Foreign(name) => self.foreign(name, fixed, named),
            _ => Err(self.give_up(RAISES)),
        }
    }

    pub fn call_library(&mut self, name: &str, arguments: &[&Val]) -> Live<Val> {
        let function = self.runtime.with_vm(|vm| vm.library(name)).expect("a function of the library");
        self.call(
            &Val::Known(Rc::new(function)),
            arguments.iter().copied().cloned().collect(),
            None,
            Vec::new(),
        )
    }

    fn call_closure(
        &mut self,
        closure: Rc<Closure>,
        mut fixed: Vec<Val>,
        mut rest: Option<Val>,
        named: Vec<(String, Val)>,
    ) -> Live<Val> {
        let function = &self.script.functions[closure.function];
        let default = |slot: usize| {
            closure.defaults.iter().find(|default| default.0 == slot).map(|default| default.1.clone())
        };
        let is_cached = closure.cached && !function.is_generator;
        if is_cached {
            self.check_hashable(fixed.iter().chain(&rest).chain(named.iter().map(|(_, val)| val)))?;
        }
        if let Some(more) = rest.take_if(|_| !function.star || fixed.len() < function.positional) {
            let is_needed = |slot: &usize| {
                default(*slot).is_none() && named.iter().all(|(name, _)| *name != function.locals[*slot])
            };
            let count = (fixed.len()..function.positional).take_while(is_needed).count();
            let has_rest = function.star && fixed.len() + count == function.positional;
            let is_open = |slot: &usize| named.iter().all(|(name, _)| *name != function.locals[*slot]);
            let optional = (fixed.len() + count..function.positional).take_while(is_open).map_while(default);
            fixed.extend(match Vec::from_iter(optional) {
                defaults if !defaults.is_empty() => self.unpack_or(&more, count, defaults)?,
                _ => self.unpack(&more, count + usize::from(has_rest), has_rest.then_some(count))?,
            });
            rest = has_rest
                .then(|| self.collect(&fixed.pop().expect("the rest"), crate::key::Tag::Tuple))
                .transpose()?;
        }
        let mut arguments = Vec::new();
        for bound in bind(function, fixed, named, default).map_err(|_| self.give_up(RAISES))? {
            arguments.push(match bound {
                Bound::One(value) => value,
                Bound::Rest(values) => self.join_items(values, rest.take())?,
                Bound::Named(pairs) if pairs.is_empty() && function.in_library() => {
                    Val::Known(Rc::new(Value::dict(Default::default())))
                }
                Bound::Named(_) => return Err(self.give_up("`**` among the parameters is not compiled")),
            });
        }
        let caller = self.frame.clone();
        let source = self.runtime.program.analysis.source(closure.function).map(|slot| &arguments[slot]);
        if let Some(source) = source.filter(|source| !source.may_be_iterable()) {
            return Err(self.cannot("a loop", &[source]));
        } else if is_cached {
            self.check_cached(&closure, &arguments)?;
        }
        if function.is_generator {
            return Ok(self.lazy(Source::Generator(closure, arguments, caller)));
        }
        let result = match self.is_recursive(closure.function, &caller)? {
            true => self.routine(&closure, &arguments)?,
            false => self.inline(&closure, arguments, &caller, None)?,
        };
        // Python would give the very same list the next time, so from here on nothing may change it.
        if !closure.cached {
            return Ok(result);
        }
        self.frozen_copy(result)
    }

    /// So many items, and then one more for each default, which stands in for an item that is not there.
    fn unpack_or(&mut self, items: &Val, needed: usize, defaults: Vec<Val>) -> Live<Vec<Val>> {
        let (ty, seq) = self.sequence(items)?;
        let (len, members) = (self.load(seq, LEN), self.load(seq, ITEMS));
        let extra = self.plus(len, -(needed as i64));
        let fits = self.cmp_to(IntCC::UnsignedLessThanOrEqual, extra, defaults.len() as i64);
        self.guard(fits, "the number of items is not the one that was compiled for");
        let item = |(place, default): (usize, Option<Val>)| {
            let after = self.meeting();
            if default.is_some() {
                let is_there = self.cmp_to(IntCC::SignedGreaterThan, len, place as i64);
                let is_there = self.flag(is_there);
                self.go_if(&is_there, false, after, default)?;
            }
            let place = self.int(place as i64);
            if let Ok(item) = self.member(&ty, members, place) {
                self.go(after, Some(item));
            }
            self.meet_with(after)
        };
        std::iter::repeat_n(None, needed)
            .chain(defaults.into_iter().map(Some))
            .enumerate()
            .map(item)
            .collect()
    }

    fn frozen_copy(&mut self, val: Val) -> Live<Val> {
        match &val {
            Val::Tuple(members) => members
                .iter()
                .map(|member| self.frozen_copy(member.clone()))
                .collect::<Live<_>>()
                .map(Val::Tuple),
            Val::Word(ty, _) if ty.has(&Ty::is_mutable) => {
                let ((ty, word), site) = (self.snapshot(&val)?, self.fresh_site());
                let ty = self.facts.resolve(&ty);
                let ty = self.facts.adopt(&ty, site);
                self.facts.freeze(&ty, 2 * MAX_LEVELS);
                Ok(Val::Word(ty, word))
            }
            Val::Optional(ty, ..) => {
                self.facts.freeze(ty, 2 * MAX_LEVELS);
                Ok(val)
            }
            _ => Ok(val),
        }
    }

    fn is_recursive(&mut self, function: usize, caller: &Rc<Frame>) -> Live<bool> {
        let mut callers = std::iter::successors(Some(caller), |frame| frame.caller.as_ref());
        if !self.script.functions[function].in_library()
            && callers.any(|frame| frame.function == function)
            && self.facts.recursive.insert(function)
        {
            self.facts.weakened = true;
            return Err(self.give_up(RAISES));
        }
        Ok(self.facts.recursive.contains(&function))
    }

    /// Runs a generator, with the body in the place of each `yield`.
    pub fn generate(
        &mut self,
        closure: &Rc<Closure>,
        arguments: Vec<Val>,
        caller: &Rc<Frame>,
        body: Body<'_, 'a>,
    ) -> Live<()> {
        if self.is_recursive(closure.function, caller)? {
            let items = self.routine(closure, &arguments)?;
            return self.each(&items, body);
        }
        let (consumer, span) = (self.frame.clone(), self.span);
        let on_yield = |c: &mut Self, item| {
            let generator =
                (std::mem::replace(&mut c.frame, consumer.clone()), std::mem::replace(&mut c.span, span));
            let result = body(c, item);
            (c.frame, c.span) = generator;
            result
        };
        self.inline(closure, arguments, caller, Some(&on_yield)).map(drop)
    }

    /// Writes the body of a function, up to the end of every path through it.
    pub fn enter(
        &mut self,
        closure: &Closure,
        arguments: Vec<Val>,
        caller: Option<Rc<Frame>>,
        ways: Ways<'_, 'a>,
    ) -> Rc<Frame> {
        let frame = Rc::new(Frame {
            site: self.fresh_site(),
            function: closure.function,
            outer: closure.outer.clone(),
            caller,
        });
        self.own_frames.insert(frame.site);
        self.env.retain(|slot, _| slot.0 != frame.site);
        arguments.into_iter().enumerate().for_each(|(slot, value)| self.set((frame.site, slot), value));
        let outer = std::mem::replace(&mut self.frame, frame);
        if self.block(self.script.functions[closure.function].body, ways).is_ok() {
            let none = self.none();
            let Dead = self.end(none, ways);
        }
        std::mem::replace(&mut self.frame, outer)
    }

    pub fn inline(
        &mut self,
        closure: &Closure,
        arguments: Vec<Val>,
        caller: &Rc<Frame>,
        on_yield: Option<Body<'_, 'a>>,
    ) -> Live<Val> {
        let after = self.meeting();
        let frame = self.enter(
            closure,
            arguments,
            Some(caller.clone()),
            Ways { on_yield, on_return: Some(after), in_loop: None },
        );
        let result = self.meet_with(after)?;
        // A function or a generator that it gives back may still use its variables.
        let captured = if matches!(result, Val::Word(..)) {
            &[][..]
        } else {
            &self.script.functions[closure.function].captured
        };
        self.env.retain(|(site, slot), _| *site != frame.site || captured.contains(slot));
        Ok(result)
    }
}

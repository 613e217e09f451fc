//! Calls. The library is run like any other code, but for its native functions.

use std::cell::Cell;
use std::rc::Rc;

use super::statements::{Body, Ways, nothing};
use super::value::Symbol::{self, Known};
use super::value::{Closure, Frame, Lazy, Source};
use super::{Live, Translator};
use crate::binding::{Bound, bind, shown};
use crate::interpret::{Native, Value, may_be_a_game};

pub type Named = Vec<(String, Symbol)>;

const MAX_DEPTH: usize = 48;

impl<'a, 'v, 's> Translator<'a, 'v, 's> {
    fn lazy(&self, source: Source) -> Symbol {
        Symbol::Iterator(Rc::new(Lazy { source, in_loop: self.in_loop, is_used: Cell::new(false) }))
    }

    pub fn call_library(&mut self, name: &str, arguments: &[&Symbol]) -> Live<Symbol> {
        let function = Known(self.vm.library(name).expect("a function of the library"));
        self.call(&function, arguments.iter().copied().cloned().collect(), Vec::new())
    }

    pub fn call(&mut self, function: &Symbol, mut given: Vec<Symbol>, named: Named) -> Live<Symbol> {
        match function {
            Symbol::Method(method) => {
                given.insert(0, method[1].clone());
                self.call(&method[0], given, named)
            }
            Known(Value::Method(method)) => {
                given.insert(0, Known(method[1].clone()));
                self.call(&Known(method[0].clone()), given, named)
            }
            Symbol::Closure(closure) => self.enter(closure.clone(), given, named),
            Known(Value::Foreign(name)) if self.file.is_none() && self.shared.definitions.has(name) => {
                self.call_outside(name, &given, &named)
            }
            Known(Value::Native(Native::Print)) => Ok(Symbol::NONE),
            Known(Value::Native(Native::Move)) if given.len() == 2 && named.is_empty() => Ok(given.remove(1)),
            Known(Value::Native(Native::List)) if given.len() < 2 && named.is_empty() => {
                self.gather(&given.pop().unwrap_or(Symbol::tuple(Vec::new())))
            }
            Known(function) if let Some(result) = self.call_known(function, &given, &named)? => Ok(result),
            Known(Value::Function(own)) if own.scope.is_none() => {
                let code = &self.script.functions[own.function];
                if code.in_library() && code.name == "itertools_product" && named.is_empty() {
                    return self.pools(&given);
                }
                let defaults =
                    own.defaults.iter().enumerate().filter(|(_, value)| !matches!(value, Value::Unbound));
                let defaults = defaults.map(|(slot, value)| (slot, Known(value.clone()))).collect();
                let has_list = given.iter().chain(named.iter().map(|(_, value)| value)).any(Symbol::has_list);
                let result = self.enter(
                    Rc::new(Closure { function: own.function, defaults, outer: None }),
                    given,
                    named,
                )?;
                if own.cache.is_some() && !code.is_generator && (has_list || result.has_list()) {
                    return self.refuse("a function under `@cache` takes or gives a list");
                }
                Ok(result)
            }
            Known(Value::Native(native)) if named.is_empty() && native.arity().contains(&given.len()) => {
                self.native_by_cases(*native, &given)
            }
            Known(Value::Foreign(_)) => self.refuse("a move into a built-in game is not translated"),
            _ => self.refuse("this call is not translated"),
        }
    }

    /// Has the interpreter make a call whose arguments are known, unless it may give a position.
    fn call_known(&mut self, function: &Value, given: &[Symbol], named: &Named) -> Live<Option<Symbol>> {
        let known =
            |symbol: &Symbol| symbol.known().filter(|value| !matches!(value, Value::Iter(_))).cloned();
        let given: Option<Vec<Value>> = given.iter().map(known).collect();
        let named: Option<Vec<_>> =
            named.iter().map(|(name, value)| Some((name.clone(), known(value)?))).collect();
        let code = if let Value::Function(own) = function {
            Some(&self.script.functions[own.function])
        } else {
            None
        };
        let Some((given, named)) =
            given.zip(named).filter(|_| code.is_none_or(|code| code.in_library() || !code.is_generator))
        else {
            return Ok(None);
        };
        let result = self.interpret(|vm| vm.call(function, given, named))?;
        Ok(match &result {
            Value::Iter(_) | Value::Function(_) if code.is_some_and(|code| !code.in_library()) => None,
            Value::Sum(_) if code.is_some() => None,
            Value::Iter(_) => Some(self.lazy(Source::Known(result))),
            // Of the library, only `sorted` and the methods of lists are sure to give a list that nothing else holds.
            Value::List(_)
                if code.is_some_and(|code| {
                    code.in_library() && matches!(&*code.name, "sorted" | "list_copy")
                }) =>
            {
                Some(self.gather(&Known(result))?)
            }
            _ => Some(self.compute(|_| Ok(result))?),
        })
    }

    /// `product`, which reads its pools at once.
    fn pools(&mut self, given: &[Symbol]) -> Live<Symbol> {
        let pool = |own: &Symbol| if own.kind() == "range" { Ok(own.clone()) } else { self.gather(own) };
        given.iter().map(pool).collect::<Live<_>>().map(|pools| self.lazy(Source::Product(pools)))
    }

    fn enter(&mut self, closure: Rc<Closure>, given: Vec<Symbol>, named: Named) -> Live<Symbol> {
        let code = &self.script.functions[closure.function];
        let default = |slot| closure.defaults.iter().find(|own| own.0 == slot).map(|own| own.1.clone());
        let mut arguments = Vec::new();
        for bound in
            bind(code, given, named, default).or_else(|why| self.raise(&format!("TypeError: {why}")))?
        {
            arguments.push(match bound {
                Bound::One(value) => value,
                Bound::Rest(values) => Symbol::tuple(values),
                Bound::Named(pairs) if pairs.is_empty() => {
                    self.compute(|_| Ok(Value::dict(Default::default())))?
                }
                Bound::Named(_) => return self.refuse("`**` among the parameters is not translated"),
            });
        }
        if let Some(source) = self.program.analysis.source(closure.function).map(|slot| &arguments[slot]) {
            self.by_cases(source, &|t, source| match source.kind() {
                "int" | "bool" | "float" | "None" | "function" | "position" => {
                    t.raise("TypeError: this has no items")
                }
                _ => Ok(Symbol::NONE),
            })?;
        }
        if code.is_generator {
            return Ok(self.lazy(Source::Generator(closure, arguments)));
        }
        self.run(&closure, arguments, &|_, _| unreachable!("a yield in a function"))
    }

    /// Runs the body of a function, with `on_yield` in the place of each `yield`, and gives what it returns.
    pub fn run(
        &mut self,
        closure: &Closure,
        arguments: Vec<Symbol>,
        on_yield: Body<'_, 'a, 'v, 's>,
    ) -> Live<Symbol> {
        let (caller, span, code) = (self.frame.clone(), self.span, &self.script.functions[closure.function]);
        if caller.depth >= MAX_DEPTH {
            return self.refuse("a function calls itself on unknowns");
        }
        let (number, on_return) = (self.number(), self.meeting());
        let frame = Frame {
            number,
            function: closure.function,
            outer: closure.outer.clone(),
            depth: caller.depth + 1,
        };
        self.frame = Rc::new(frame);
        self.state
            .vars
            .extend(arguments.into_iter().enumerate().map(|(slot, value)| ((number, slot), value)));
        let on_yield = |t: &mut Self, item| {
            let own = (std::mem::replace(&mut t.frame, caller.clone()), std::mem::replace(&mut t.span, span));
            let result = on_yield(t, item);
            (t.frame, t.span) = own;
            result
        };
        let path = self.block(code.body, Ways { on_yield: &on_yield, on_return, in_loop: None });
        self.frame = caller.clone();
        self.arrive(on_return, path.map(nothing))?;
        let result = self.meet(on_return)?;
        // A function or a generator that it has made may still use its variables.
        self.state.vars.retain(|(own, slot), _| *own != number || code.captured.contains(slot));
        Ok(result)
    }

    /// The game and the arguments, if this is a call to one.
    pub fn as_call<'c>(&self, symbol: &'c Symbol) -> Option<(usize, &'c [Symbol])> {
        let Symbol::Iterator(lazy) = symbol else { return None };
        let Source::Generator(closure, arguments) = &lazy.source else { return None };
        (!lazy.is_used.get() && may_be_a_game(&self.script.functions[closure.function]))
            .then_some((closure.function, arguments))
    }

    fn native_by_cases(&mut self, native: Native, given: &[Symbol]) -> Live<Symbol> {
        let takes_any = |place: usize| native == Native::Append && place == 1;
        let is_open = |place: &usize| {
            matches!(given[*place], Symbol::Either(..) | Symbol::Carried) && !takes_any(*place)
        };
        let Some(place) = (0..given.len()).find(is_open) else { return self.native(native, given) };
        self.by_cases(&given[place], &|t, case| {
            let given = [&given[..place], std::slice::from_ref(case), &given[place + 1..]].concat();
            t.call(&Known(Value::Native(native)), given, Vec::new())
        })
    }

    fn native(&mut self, native: Native, given: &[Symbol]) -> Live<Symbol> {
        use Native::*;
        match (native, given) {
            (Bool, [value]) => self.truth(value).map(Symbol::truth),
            (Int | Floor | Ceil | Trunc | Round, [value]) if value.is_integer() => {
                Ok(self.term(value).map_or(value.clone(), |term| self.integer(term)))
            }
            (Matches, [a, b]) => self.matches(a, b).map(Symbol::truth),
            (Len, [of]) => self.len(of),
            (Range, _) => self.range(given),
            (Tuple, [items]) => self.with_items(items, &|_, items| Ok(Symbol::tuple(items))),
            (Iter, [iterator @ Symbol::Iterator(_)]) => Ok(iterator.clone()),
            (Iter, [items]) if matches!(items.kind(), "tuple" | "list" | "range") => {
                Ok(self.lazy(Source::Items(items.clone())))
            }
            (Reversed, [Symbol::Range(start, stop, step)])
                if step.abs() == 1
                    && let Some(stop) = self.term(stop) =>
            {
                let [start, stop] = [stop, *start].map(|end| self.shared.logic.affine(1, end, -step));
                Ok(self.lazy(Source::Items(Symbol::Range(start, Rc::new(Symbol::Number(stop)), -step))))
            }
            (Reversed, [items]) if matches!(items.kind(), "tuple" | "list") => {
                let entries = if let Symbol::List(list) = items { Some(self.entries(*list)?) } else { None };
                Ok(self.lazy(Source::Reversed(items.clone(), entries)))
            }
            (Zip, _) => Ok(self.lazy(Source::Zip(given.to_vec()))),
            (Next, [iterator @ Symbol::Iterator(_), default @ ..]) => {
                let after = self.meeting();
                let path = self.each(iterator, &|t, item| Err(t.go(after, item)));
                let path = path.and_then(|()| {
                    default
                        .first()
                        .cloned()
                        .map_or_else(|| self.raise("StopIteration: there is no next item"), Ok)
                });
                self.arrive(after, path).and_then(|()| self.meet(after))
            }
            (Isinstance, [value, types]) if let Some(holds) = is_instance(value, types) => {
                Ok(Known(Value::Bool(holds)))
            }
            (Append, [list, item]) => self.append(list, item.clone()).map(nothing),
            (Pop, [list, index @ ..]) if list.kind() == "list" => {
                self.pop(list, index.first().unwrap_or(&Symbol::int(-1)))
            }
            (Sort, [list, ..]) => self.sort(list),
            (BitLength, [value]) if let Some(term) = self.term(value) => {
                Ok(Symbol::Length(self.logic().power_above(term), 0))
            }
            (Isqrt, [Symbol::Square(of, times)]) => self.root(*of, times),
            (Set | Frozenset | Dict | Concatenate, [items @ (Symbol::List(_) | Symbol::Iterator(_))]) => self
                .with_items(items, &|t, items| match Symbol::tuple(items) {
                    known @ Known(_) => t.call(&Known(Value::Native(native)), vec![known], Vec::new()),
                    _ => t.refuse("a set, a dict or a string of unknowns is not translated"),
                }),
            (Set | Frozenset | Dict, _) => self.refuse("a set or a dict of unknowns is not translated"),
            _ if native.name().contains("spelled") || native.name().contains("object") => {
                self.refuse("this call is not translated")
            }
            _ => self.refuse(format_args!("`{}` of an unknown is not translated", shown(native.name()))),
        }
    }
}

fn is_instance(value: &Symbol, types: &Symbol) -> Option<bool> {
    let one = |own: &Value| match own {
        Value::Native(Native::Bool) if value.kind() == "int" => None,
        Value::Native(native) => native.is_type_of(value.kind()),
        _ => None,
    };
    let types = types.known()?;
    types
        .with_items(|all| all.iter().try_fold(false, |holds, own| Some(holds | one(own)?)))
        .filter(|_| types.kind() == "tuple")
        .unwrap_or_else(|| one(types))
}

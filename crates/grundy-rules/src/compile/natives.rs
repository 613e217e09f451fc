//! The functions of the library that are not written in the language.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Word};
use grundy_lang::script::Comparison;

use super::emit::RAISES;
use super::numbers::Bounded;
use super::val::{Closure, Source, Val};
use super::{Compiler, Live, Ty};
use crate::interpret::Native::{self, *};
use crate::interpret::{Value, View};
use crate::key::Tag;
use crate::runtime::{Outside, helpers};
use crate::ty::LETTER;

impl Compiler<'_> {
    /// `min`, `max` and `abs` of plain integers, with no branch and with close bounds, and `bin`.
    pub fn shortcut(&mut self, function: usize, given: &[Val]) -> Option<Val> {
        let function = &self.script.functions[function];
        let is_plain = |val: &Val| matches!(val, Val::Word(Ty::Int(..), _));
        let mut numbers =
            (function.in_library() && given.iter().all(is_plain)).then(|| given.iter().map(Bounded::of))?;
        let result = match (&*function.name, given.len()) {
            ("min", 2..) => numbers.reduce(|a, b| Bounded {
                word: self.b.ins().smin(a.word, b.word),
                low: a.low.min(b.low),
                high: a.high.min(b.high),
            }),
            ("max", 2..) => numbers.reduce(|a, b| Bounded {
                word: self.b.ins().smax(a.word, b.word),
                low: a.low.max(b.low),
                high: a.high.max(b.high),
            }),
            ("bin", 1) => {
                return numbers.next().map(|n| Val::Word(Ty::Str, self.helper(helpers::BINARY, &[n.word])));
            }
            ("abs", 1) => numbers.find(|n| n.low > (-super::SMALL).into()).map(|n| Bounded {
                word: self.b.ins().iabs(n.word),
                low: 0,
                high: n.high.max(-n.low),
            }),
            _ => None,
        };
        result.map(Bounded::val)
    }

    /// Has the interpreter make the call, whose result has this type.
    pub fn outside(&mut self, native: Native, given: &[Val], result: Ty) -> Live<Val> {
        let (types, words): (Vec<_>, Vec<_>) =
            given.iter().map(|val| self.boxed(val)).collect::<Live<_>>()?;
        let arguments = Vec::from_iter(types.iter().map(|ty| self.facts.resolve(ty)));
        // A call to a game is a generator too, which its bytes would not show.
        if arguments.iter().any(|ty| ty.has(&|part| *part == Ty::Sum)) {
            return Err(
                self.cannot(&format!("`{}`", crate::binding::shown(native.name())), &Vec::from_iter(given))
            );
        }
        Ok(Val::Word(result.clone(), self.ask_interpreter(native, arguments, &words, result)))
    }

    fn ask_interpreter(&mut self, native: Native, arguments: Vec<Ty>, words: &[Word], result: Ty) -> Word {
        let (call, address) = (self.keep(Outside { native, arguments, result }), self.on_stack(words));
        self.helper(helpers::OUTSIDE, &[call, address])
    }

    pub fn native(&mut self, native: Native, mut given: Vec<Val>, named: &[(String, Val)]) -> Live<Val> {
        let name = format!("`{}`", crate::binding::shown(native.name()));
        if native == Print {
            return Ok(self.none());
        } else if !named.is_empty() || !native.arity().contains(&given.len()) {
            return Err(self.give_up(&format!("{name} is not compiled with these arguments")));
        }
        if let Some(first) = given.first_mut().filter(|_| !matches!(native, Bool | Isinstance | Matches)) {
            *first = self.definite(first.clone());
        }
        let tag = [(Tuple, Tag::Tuple), (List, Tag::List), (Set, Tag::Set), (Frozenset, Tag::Frozen)]
            .into_iter()
            .find(|own| own.0 == native);
        let nothing = Val::Tuple([].into());
        match (native, &given[..]) {
            _ if let Some((_, tag)) = tag => self.collect(given.first().unwrap_or(&nothing), tag),
            (Dict, _) => self.dict(given.first().unwrap_or(&nothing)),
            (Bool, _) => self.truth(given.first().unwrap_or(&nothing)),
            (Len, [of]) => self.len(of),
            (Move, [_, option]) => Ok(option.clone()),
            (Range, _) => self.range(&given),
            (Reversed, [items]) => self.reversed(items),
            (Iter, [lazy @ Val::Lazy(_)]) => Ok(lazy.clone()),
            (Iter, [items]) => self.row(items).map(|row| self.lazy(Source::Row(row))),
            (Iter, [function, last]) if function.kind() == "function" => {
                self.call_library("_until", &[function, last])
            }
            (Zip, [first, rest @ ..]) => {
                let leads = matches!(first, Val::Lazy(lazy) if !matches!(lazy.source, Source::Row(_)));
                let rows = (if leads { rest } else { &given })
                    .iter()
                    .map(|items| self.row(items))
                    .collect::<Live<_>>()?;
                Ok(self.lazy(Source::Zip(leads.then(|| first.clone()), rows)))
            }
            (Next, [lazy @ Val::Lazy(_), default @ ..]) => {
                let after = self.meeting();
                if self.each(lazy, &|c, item| Err(c.go(after, Some(item)))).is_ok() {
                    let _ = if let [default] = default {
                        self.go(after, Some(default.clone()))
                    } else {
                        self.give_up(RAISES)
                    };
                }
                self.meet_with(after)
            }
            (Isinstance, [val, types]) if let Some(holds) = is_instance(val, types) => {
                Ok(self.boolean(holds))
            }
            (Callable, [val]) if !matches!(val, Val::Mixed) => Ok(self.boolean(val.kind() == "function")),
            (Type, [val]) if let Some(own) = Native::type_of(val.kind()) => {
                Ok(Val::Known(Rc::new(Value::Native(own))))
            }
            // No nan is compiled, nor a list that holds itself.
            (Matches, [a, b]) => self.compare(a, Comparison::Eq, b),
            (IsCompiled, _) => Ok(self.boolean(true)),
            (Cached, [Val::Closure(closure), _]) => Ok(Val::Closure(Rc::new(Closure {
                defaults: closure.defaults.clone(),
                outer: closure.outer.clone(),
                cached: true,
                ..**closure
            }))),
            (Keys | Values | Items, [dict @ Val::Word(Ty::Dict(_), _)]) => {
                let view = if native == Keys {
                    View::Keys
                } else if native == Values {
                    View::Values
                } else {
                    View::Items
                };
                Ok(Val::View(view, Rc::new(dict.clone())))
            }
            // Whether its length is known now, so that a test of that leaves only one path.
            (IsSpelledOut, [tuple]) => Ok(self.boolean(matches!(tuple, Val::Tuple(_)))),
            (
                IsGraph | Neighbors | HasEdge | Distance | Subgraph | Without | Components | Canonical
                | Options,
                _,
            ) => self.on_graphs(native, &given),
            (Product | Inverse | Generated, _) => self.on_groups(native, &given),
            (Concatenate, [parts]) => self.join_text(parts),
            (Append, [list, item]) => self.append(list, item).map(|()| self.none()),
            (Pop, [list, index @ ..]) => {
                let last = self.number(-1);
                self.pop(list, index.first().unwrap_or(&last))
            }
            (Sort, [Val::Word(ty @ Ty::Seq(Tag::List, held), list), ..]) => {
                let held = self.ordered(held)?;
                self.facts.change(ty, self.span);
                self.helper(helpers::SORT, &[held, *list]);
                Ok(self.none())
            }
            (Add | Discard, [Val::Word(ty @ Ty::Seq(Tag::Set, held), set), item]) => {
                let (item, [both, word]) = self.member_of(held, item)?;
                self.facts.change(ty, self.span);
                self.facts.store(held, if native == Add { &item } else { &Ty::Never });
                self.helper(if native == Add { helpers::ADD } else { helpers::DISCARD }, &[both, *set, word]);
                Ok(self.none())
            }
            _ => match self.on_one(native, &given)? {
                Some(result) => Ok(result),
                None => self.by_interpreter(native, &given, &name),
            },
        }
    }

    /// The conversions and the mathematics that have instructions of their own.
    fn on_one(&mut self, native: Native, given: &[Val]) -> Live<Option<Val>> {
        let [val] = given else { return Ok(None) };
        let is_word = matches!(val, Val::Word(Ty::Int(..) | Ty::Bool(_), _));
        Ok(Some(match (native, val) {
            (Int | Floor | Ceil | Trunc | Round, _) if is_word => Bounded::of(val).val(),
            (Int | Floor | Ceil | Trunc | Round, Val::Word(Ty::Big, _)) => val.clone(),
            (Int | Floor | Ceil | Trunc | Round, Val::Word(Ty::Float, _)) => {
                let (x, ins) = (self.float(val, false)?, self.b.ins());
                let x = match native {
                    Floor => ins.floor(x),
                    Ceil => ins.ceil(x),
                    Round => ins.nearest(x),
                    _ => x,
                };
                self.whole(x)
            }
            (Float | Sqrt, _) if is_word || val.kind() == "float" => {
                let x = self.float(val, false)?;
                let x = if native == Sqrt { self.b.ins().sqrt(x) } else { x };
                self.float_val(x)
            }
            (Isqrt, _) if is_word => {
                let n = Bounded::of(val);
                Bounded { word: self.helper(helpers::ISQRT, &[n.word]), low: 0, high: n.high.max(0).isqrt() }
                    .val()
            }
            (BitCount | BitLength, _) if val.is_integer() => {
                let (n, rare) = (Bounded::of(val).word, self.cold_block());
                let size = self.b.ins().iabs(n);
                let (ones, zeros, all) = (self.b.ins().popcnt(size), self.b.ins().clz(size), self.int(64));
                let mut count = if native == BitCount { ones } else { self.b.ins().isub(all, zeros) };
                if !is_word {
                    let is_plain = self.cmp_to(IntCC::SignedLessThan, n, super::SMALL);
                    self.unless(is_plain, rare);
                    count = self.or_rarely(count, rare, |c| {
                        let wants_ones = c.int((native == BitCount).into());
                        c.helper(helpers::BITS, &[n, wants_ones])
                    });
                }
                Val::Word(Ty::Int(0, if is_word { 64 } else { 1 << 21 }), count)
            }
            (Ord, Val::Letter(letter)) => Val::Word(LETTER, *letter),
            (Chr, Val::Word(Ty::Int(..), n)) => {
                let is_letter = self.cmp_to(IntCC::UnsignedLessThan, *n, 0xD800);
                self.guard(is_letter, "`chr` is compiled only below 0xD800");
                Val::Letter(*n)
            }
            (Str | Repr | Format, Val::Word(Ty::Int(..), n)) => {
                Val::Word(Ty::Str, self.helper(helpers::DIGITS, &[*n]))
            }
            (Int, Val::Letter(letter)) => {
                let digit = self.plus(*letter, -i64::from(b'0'));
                let is_digit = self.cmp_to(IntCC::UnsignedLessThan, digit, 10);
                self.guard(is_digit, RAISES);
                Val::Word(Ty::Int(0, 9), digit)
            }
            (Int, Val::Word(Ty::Str, text)) => {
                let (n, rare, ty) =
                    (self.try_helper(helpers::NUMBER, &[*text]), self.cold_block(), self.any_integer());
                let is_plain = self.cmp_to(IntCC::NotEqual, n, helpers::FAILED);
                self.unless(is_plain, rare);
                let n =
                    self.or_rarely(n, rare, |c| c.ask_interpreter(Int, vec![Ty::Str], &[*text], ty.clone()));
                Val::Word(ty, n)
            }
            (Str | Format, _) if val.kind() == "str" => val.clone(),
            _ => return Ok(None),
        }))
    }

    fn by_interpreter(&mut self, native: Native, given: &[Val], name: &str) -> Live<Val> {
        let result = match (native, given) {
            (Round, [Val::Word(Ty::Float, _), digits]) if digits.is_integer() => Ty::Float,
            (Int | Isqrt | Ord | Round | Hash, _) => self.any_integer(),
            (Str | Repr | Ascii | Format | Fill | Percent | Chr | Upper | Lower, _) => Ty::Str,
            (Capitalize | Swapcase | Title, _) => Ty::Str,
            (Isalnum | Isascii | Isdecimal | Isprintable | Istitle, _) => Ty::Bool(None),
            (Isalpha | Isdigit | Islower | Isupper | Isspace, _) => Ty::Bool(None),
            _ if native == Float || native.is_on_floats() => Ty::Float,
            (Object | Record, _) => {
                return Err(
                    self.give_up("a deque, a Counter, bytes, a named tuple and their like are not compiled")
                );
            }
            _ => return Err(self.cannot(name, &Vec::from_iter(given))),
        };
        self.outside(native, given, result)
    }

    fn range(&mut self, given: &[Val]) -> Live<Val> {
        let mut ends = Vec::from_iter((given.len() == 1).then(|| self.number(0)));
        for end in given {
            let end = self.definite(end.clone());
            ends.push(self.small(&end)?.val());
        }
        match ends.get(2).map(Bounded::of) {
            None => ends.push(self.number(1)),
            Some(step) if step.low <= 0 && step.high >= 0 => self.guard(step.word, RAISES),
            Some(_) => {}
        }
        Ok(Val::Range(ends.into()))
    }
}

fn is_instance(val: &Val, types: &Val) -> Option<bool> {
    match (val, types) {
        (Val::Mixed | Val::Optional(..) | Val::Sum(..), _) => None,
        (_, Val::Known(known)) if let Value::Native(native) = **known => native.is_type_of(val.kind()),
        (_, Val::Tuple(types)) => {
            types.iter().try_fold(false, |holds, one| Some(holds || is_instance(val, one)?))
        }
        _ => None,
    }
}

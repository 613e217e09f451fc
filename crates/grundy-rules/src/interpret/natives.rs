//! The functions of the library that are not written in the language.

use grundy_core::{Convention, Result};
use num_traits::Signed;

use super::cache::Cache;
use super::held::Obj;
use super::iter::Iter;
use super::library::Native::{self, *};
use super::value::{Closure, ENTRY, ITEM, Value, View, exception};
use super::{MAX_DEPTH, Vm, floats, letters, number, subscript, too_deep};

pub fn range(start: i128, stop: i128, step: i128) -> Result<Value> {
    if step == 0 {
        return Err(exception("ValueError", "the step of a range cannot be 0"));
    } else if [start, stop, step].iter().any(|end| end.unsigned_abs() >= 1 << 120) {
        return Err(exception("OverflowError", "a range must stay below 2**120"));
    }
    Ok(Value::Range(Obj::new(super::value::Range { start, stop, step }, 48)))
}

/// The names by which its arguments may be given, in order.
fn keywords(native: Native) -> &'static [&'static str] {
    match native {
        Int => &["", "base"],
        Round => &["number", "ndigits"],
        Str => &["object"],
        Move => &["text", "option"],
        _ => &[],
    }
}

impl Vm<'_> {
    pub fn native(
        &mut self,
        native: Native,
        given: &[Value],
        mut named: Vec<(String, Value)>,
    ) -> Result<Value> {
        let name = crate::binding::shown(native.name());
        let next = keywords(native).get(given.len());
        if let Some(place) = named.iter().position(|(keyword, _)| next == Some(&keyword.as_str())) {
            return self.native(native, &[given, &[named.remove(place).1]].concat(), named);
        } else if !native.arity().contains(&given.len()) {
            return Err(exception(
                "TypeError",
                format_args!("`{name}` does not take {} arguments", given.len()),
            ));
        }
        match (native, &named[..]) {
            (Print, _) => Ok(Value::None),
            (Dict, _) => self.dict(given.first(), named),
            (Fill, _) => Ok(Value::str(self.fill(given[0].letters()?, &given[1..], &named)?.chars())),
            (_, []) => self.plain_native(native, given),
            (Zip, [(name, strict)]) if name == "strict" => self.zip(given, strict.truth()),
            (_, [(keyword, _), ..]) => {
                Err(exception("TypeError", format_args!("`{name}` has no parameter `{keyword}`")))
            }
        }
    }

    fn is_instance(&mut self, value: &Value, types: &Value, depth: usize) -> Result<bool> {
        self.spend(1)?;
        let plain = value.unnamed().contents_if(super::Class::is_a_dict);
        match types {
            Value::Native(native) if let Some(holds) = native.is_type_of(plain.kind()) => Ok(holds),
            Value::Function(closure) if let Some(holds) = self.is_made_by(value, closure.function) => {
                Ok(holds)
            }
            Value::Tuple(_) if depth > MAX_DEPTH => Err(too_deep()),
            Value::Tuple(types) => types
                .iter()
                .try_fold(false, |holds, one| Ok(holds || self.is_instance(value, one, depth + 1)?)),
            _ => Err(types.is_not("a type, or a tuple of types")),
        }
    }

    fn plain_native(&mut self, native: Native, given: &[Value]) -> Result<Value> {
        Ok(match (native, given) {
            (Bool, _) => Value::Bool(given.first().is_some_and(Value::truth)),
            (Int, []) => Value::Int(0),
            (Int, [Value::Str(text), base @ ..]) => {
                self.spend(text.len().pow(2) / 1024)?;
                number::parse(&letters::numeral(text), base.first().map_or(Ok(10), Value::index)?)?
            }
            (Int, [other, _]) => return Err(other.is_not("a string before the base")),
            (Int | Trunc, [x]) => number::whole(x, f64::trunc)?,
            (Floor, [x]) => number::whole(x, f64::floor)?,
            (Ceil, [x]) => number::whole(x, f64::ceil)?,
            (Round, [x] | [x, Value::None]) => number::whole(x, f64::round_ties_even)?,
            (Round, [x, digits]) => number::round(x, digits.index()?)?,
            (Float, [Value::Str(text)]) => {
                self.fresh(Value::Float(number::parse_float(&letters::numeral(text))?))
            }
            (Float, _) => Value::Float(given.first().map_or(Ok(0.0), Value::float)?),
            (Str | Tuple | List | Set | Frozenset, []) => {
                return self.plain_native(native, &[Value::str([])]);
            }
            (Str, [text @ Value::Str(_)]) | (Tuple, [text @ Value::Tuple(_)]) => text.clone(),
            (Str | Repr, [value]) => Value::str(self.repr(value)?.chars()),
            (Ascii, [value]) => Value::str(self.text(value, 'a')?.chars()),
            (Percent, [text, values]) => Value::str(self.percent(text.letters()?, values)?.chars()),
            (Format, [value, spec @ ..]) => {
                let spec = spec.first().map_or(Ok(&[][..]), Value::letters)?;
                Value::str(self.format(value, spec)?.chars())
            }
            (Tuple, [items]) => Value::tuple(self.collect(items)?),
            (List, [items]) => Value::list(self.collect(items)?),
            (Set | Frozenset, [items]) => self.members(items, native == Frozenset)?,
            (Range, [stop]) => range(0, stop.index()?, 1)?,
            (Range, [start, stop, step @ ..]) => {
                range(start.index()?, stop.index()?, step.first().map_or(Ok(1), Value::index)?)?
            }
            (ValueOf | OutcomeOf, [position, misere]) => {
                let convention = match misere {
                    Value::None => None,
                    Value::Bool(true) | Value::Int(1) => Some(Convention::Misere),
                    Value::Bool(false) | Value::Int(0) => Some(Convention::Normal),
                    _ => return Err(misere.is_not("True or False for `misere`")),
                };
                let sum = self.terms(position).and_then(|terms| self.show_sum(&terms))?;
                self.host.expect("a formula")(sum, native == OutcomeOf, convention)
                    .and_then(|answer| self.import(&answer))?
            }
            (IsSpelledOut | IsCompiled, _) => Value::Bool(native == IsSpelledOut),
            (Matches, [a, b]) => Value::Bool(self.matches(a, b, 0)?),
            (Hash, [value]) => Value::Int(number::hash(value)?),
            (NoneType, _) => Value::None,
            (Type, [value]) => Value::Native(
                Native::type_of(value.kind()).ok_or_else(|| value.is_not("a value of a type with a name"))?,
            ),
            (Returned, [Value::Iter(iter)]) => match &*iter.borrow() {
                Iter::Returned(value) => value.clone(),
                _ => Value::None,
            },
            (Callable, [value]) => Value::Bool(value.kind() == "function"),
            (Isinstance, [value, types]) => Value::Bool(self.is_instance(value, types, 0)?),
            (Len, [value]) if let Some(graph) = self.graph(value)? => {
                return self.plain_native(Len, &[graph.nodes()]);
            }
            (Len, [value]) if let Some(group) = self.group(value)? => {
                return self.plain_native(Len, std::slice::from_ref(&group.elements));
            }
            (Len, [value]) => {
                Value::wide(value.len().ok_or_else(|| value.is_not("something with a length"))?)
            }
            (Iter, [iter @ Value::Iter(_)]) => iter.clone(),
            (Iter, [items]) => Value::iterator(self.iterate(items)?),
            (Iter, [function, _]) if function.kind() != "function" => {
                return Err(function.is_not("a function"));
            }
            (Iter, _) => self.call_library("_until", given.to_vec())?,
            (Next, [Value::Iter(iter), default @ ..]) => {
                let item = self.next(&mut Iter::Shared(iter.clone()))?.or(default.first().cloned());
                item.ok_or_else(|| exception("StopIteration", "there is no next item"))?
            }
            (Reversed, [items]) => self.reversed(items.container())?,
            (Zip, _) => self.zip(given, false)?,
            (Isqrt, [n]) if n.integer()?.is_negative() => {
                return Err(exception("ValueError", "a negative number has no square root"));
            }
            (Isqrt, [Value::Int(n)]) => Value::Int(n.isqrt()),
            (Isqrt, [n]) => self.spend(1 << 12).and(n.integer()).map(|n| Value::big(n.sqrt()))?,
            (BitLength, [n]) => Value::Int(n.integer()?.bits() as i64),
            (BitCount, [n]) => Value::Int(n.integer()?.magnitude().count_ones() as i64),
            (_, [x]) if native.is_on_floats() => self.fresh(Value::Float(floats::on_one(native, x)?)),
            (_, [x, y]) if native.is_on_floats() => self.fresh(Value::Float(floats::on_two(native, x, y)?)),
            (Frexp | Modf, [x]) => {
                Value::tuple(floats::parts(native, x.float()?).map(|part| self.fresh(part)).into())
            }
            (Caught, _) => Value::str(self.state.caught.iter().flat_map(|error| error.message().chars())),
            (Keys | Values | Items, [object @ Value::Object(_)]) if object.len().is_some() => {
                self.plain_native(native, std::slice::from_ref(object.container()))?
            }
            (IsGraph | Neighbors | HasEdge | Distance | Subgraph | Without | Components | Canonical, _) => {
                self.on_graphs(native, given)?
            }
            (Product | Inverse | Generated, _) => self.on_groups(native, given)?,
            (Move, [text, option]) => self.worded(text, option)?,
            (Options, [position]) => self.options(position)?,
            (Object | Record | Kind | Contents | Setting | Maker | FieldNames, _) => {
                self.on_objects(native, given)?
            }
            (Keys, [Value::Dict(table)]) => Value::View(View::Keys, table.clone()),
            (Values, [Value::Dict(table)]) => Value::View(View::Values, table.clone()),
            (Items, [Value::Dict(table)]) => Value::View(View::Items, table.clone()),
            (CacheClear, [Value::Function(closure)]) => {
                closure.cache.iter().for_each(Obj::clear);
                Value::None
            }
            (Cached, [Value::Function(closure), typed]) => {
                let Closure { function, defaults, scope, .. } = &**closure;
                let cache =
                    (!self.script.functions[*function].is_generator).then(|| Cache::new(typed.truth()));
                Value::Function(Obj::new(
                    Closure { function: *function, defaults: defaults.clone(), scope: scope.clone(), cache },
                    64,
                ))
            }
            (Cached, [function @ (Value::Native(_) | Value::Method(_)), _]) => function.clone(),
            (Append | Pop | Sort | Add | Discard, _) => self.change(native, given)?,
            _ => self.on_text(native, &given[0])?,
        })
    }

    fn change(&mut self, native: Native, given: &[Value]) -> Result<Value> {
        match (native, given) {
            (Append, [Value::List(list), item]) => {
                let mut items = self.edit(list);
                self.push(&mut items, item.clone())?;
                list.weigh(ITEM * items.capacity());
            }
            (Pop, [of @ Value::List(list), index @ ..]) => {
                let place = subscript::place(of, index.first().unwrap_or(&Value::Int(-1)))? as usize;
                self.spend((list.borrow().len() - place) / 16)?;
                return Ok(self.edit(list).remove(place));
            }
            // With `reverse`, the list holds each key with its place. That breaks ties, as a stable sort does anyway.
            (Sort, [Value::List(list), reverse @ ..]) => {
                let mut items = list.borrow().clone();
                if reverse.iter().any(Value::truth) {
                    items.reverse();
                }
                *self.edit(list) = self.sort(items, !reverse.is_empty())?;
            }
            (Add | Discard, [Value::Set(set), item]) => {
                let key = if native == Add { self.key(item.clone()) } else { self.sought(item) }?;
                _ = if native == Add { self.edit(set).insert(key) } else { self.edit(set).remove(&key) };
                set.weigh(ENTRY * set.borrow().len());
            }
            _ => {
                return Err(given[0].is_not(if matches!(native, Add | Discard) {
                    "a set"
                } else {
                    "a list"
                }));
            }
        }
        Ok(Value::None)
    }

    fn on_text(&mut self, native: Native, value: &Value) -> Result<Value> {
        let all = |test: fn(char) -> bool| {
            value.letters().map(|text| !text.is_empty() && text.iter().copied().all(test))
        };
        let any = |test: fn(char) -> bool| value.letters().map(|text| text.iter().copied().any(test));
        self.spend(value.letters().map_or(0, <[char]>::len))?;
        Ok(match native {
            Chr => Value::str([number::letter(value, "ValueError")?]),
            Ord => match value.letters()? {
                [letter] => Value::Int(u32::from(*letter).into()),
                _ => return Err(exception("TypeError", "`ord` takes one character")),
            },
            Upper => Value::str(letters::recased(value.letters()?, str::to_uppercase).chars()),
            Lower => Value::str(letters::recased(value.letters()?, str::to_lowercase).chars()),
            Capitalize | Swapcase | Title => {
                Value::str(letters::mixed_case(value.letters()?, native)?.chars())
            }
            Isalnum => Value::Bool(all(letters::is_alphanumeric)?),
            Isdecimal => Value::Bool(all(letters::is_decimal)?),
            Isascii => Value::Bool(!any(|letter| !letter.is_ascii())?),
            Isprintable => Value::Bool(!any(|letter| !letters::is_printable(letter))?),
            Istitle => Value::Bool(letters::is_in_title_case(value.letters()?)),
            Isalpha => Value::Bool(all(letters::is_alpha)?),
            Isdigit => Value::Bool(all(letters::is_digit)?),
            Isspace => Value::Bool(all(letters::is_space)?),
            Islower => {
                Value::Bool(any(letters::is_lower)? && !any(letters::is_upper)? && !any(letters::is_title)?)
            }
            Isupper => {
                Value::Bool(any(letters::is_upper)? && !any(letters::is_lower)? && !any(letters::is_title)?)
            }
            Concatenate => {
                let (mut letters, mut parts) = (Vec::new(), self.iterate(value)?);
                while let Some(part) = self.next(&mut parts)? {
                    let part = part.letters()?;
                    if letters.len() + part.len() > letters.capacity() {
                        self.afford(8 * (letters.len() + part.len()) as i128)?;
                    }
                    letters.extend_from_slice(part);
                }
                Value::str(letters)
            }
            Next => return Err(value.is_not("a generator")),
            _ => return Err(value.is_not(if native == Cached { "a function" } else { "a dict" })),
        })
    }

    fn zip(&mut self, given: &[Value], strict: bool) -> Result<Value> {
        Ok(Value::iterator(Iter::Zip(
            given.iter().map(|items| self.iterate(items)).collect::<Result<_>>()?,
            strict,
        )))
    }

    fn reversed(&mut self, items: &Value) -> Result<Value> {
        let items = match items {
            Value::Range(_) => {
                return self
                    .slice(items, [None, None, Some(-1)])
                    .and_then(|back| self.plain_native(Iter, &[back]));
            }
            Value::Dict(_) | Value::View(..) => Value::tuple(self.collect(items)?),
            Value::Str(_) | Value::Tuple(_) | Value::List(_) => items.clone(),
            _ => return Err(items.is_not("a sequence to reverse")),
        };
        let last = items.len().unwrap_or_default() as i64 - 1;
        Ok(Value::iterator(Iter::Places(items, last, -1)))
    }

    fn dict(&mut self, source: Option<&Value>, named: Vec<(String, Value)>) -> Result<Value> {
        let dict = Value::dict(Default::default());
        let mut pairs = match source.map(|source| source.contents_if(super::Class::is_a_dict)) {
            Some(Value::Dict(table)) => self.iterate(&Value::View(View::Items, table.clone()))?,
            Some(pairs) => self.iterate(pairs)?,
            None => Iter::Done,
        };
        while let Some(pair) = self.next(&mut pairs)? {
            let mut pair = self.unpack(&pair, 2, None)?;
            let value = pair.pop();
            self.set_item(&dict, pair.remove(0), value)?;
        }
        named
            .into_iter()
            .try_for_each(|(name, value)| self.set_item(&dict, Value::str(name.chars()), Some(value)))?;
        Ok(dict)
    }
}

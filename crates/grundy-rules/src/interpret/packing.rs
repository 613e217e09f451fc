//! Values to and from the bytes of a key, and to and from the notation.

use grundy_core::{Arg, Call, Data, Error, Result, Span, Sum};

use super::compare::Key;
use super::value::{Term, Value, exception};
use super::{MAX_DEPTH, Vm, natives, too_deep};
use crate::key::{self, FOREIGN, MAX_KEY, Reader, Tag, Token};

impl Reader<'_> {
    fn values(&mut self, count: usize) -> Vec<Value> {
        (0..count).map(|_| self.value()).collect()
    }

    pub fn value(&mut self) -> Value {
        match self.token() {
            Token::Int(n) => Value::Int(n),
            Token::Big(n) => Value::big(n),
            Token::Float(x) => Value::Float(x),
            Token::None => Value::None,
            Token::Bool(truth) => Value::Bool(truth),
            Token::Object => {
                Value::object(super::Class::of_number(self.number() as usize), self.value(), self.value())
            }
            Token::Many(Tag::Str, len) => Value::str((0..len).map(|_| self.letter())),
            Token::Many(Tag::Tuple, len) => Value::tuple(self.values(len)),
            Token::Many(Tag::List, len) => Value::list(self.values(len)),
            Token::Many(tag @ (Tag::Set | Tag::Frozen), len) => {
                Value::set(self.values(len).into_iter().map(Key).collect(), tag == Tag::Frozen)
            }
            Token::Many(Tag::Dict, len) => {
                Value::dict((0..len).map(|_| (Key(self.value()), self.value())).collect())
            }
            Token::Many(Tag::Range, _) => {
                let [start, stop, step] = [(); 3].map(|()| self.value().index().expect("an integer"));
                natives::range(start, stop, step).expect("a range that was packed")
            }
            Token::Many(Tag::Sum, len) => {
                let term = |_| Term { copies: self.number() as u64, key: self.bytes().to_vec() };
                Value::sum((0..len).map(term).collect())
            }
        }
    }
}

pub fn argument(keyword: Option<&str>, data: Data) -> Arg {
    Arg { keyword: keyword.map(|name| name.to_owned().into()), data, span: Span::default() }
}

impl Vm<'_> {
    pub fn pack(&mut self, value: &Value, out: &mut Vec<u8>, depth: usize) -> Result<()> {
        self.spend(1)?;
        match value {
            Value::Int(n) => key::put_number(*n, out),
            _ if depth > MAX_DEPTH => return Err(too_deep()),
            _ if out.len() > MAX_KEY => {
                return Err(exception("OverflowError", "the position is too large to keep"));
            }
            Value::None => key::put(Token::None, out),
            Value::Bool(truth) => key::put(Token::Bool(*truth), out),
            Value::Big(n) => key::put(Token::Big((**n).clone()), out),
            Value::Float(x) => {
                key::put(Token::Float(if x.is_nan() { f64::NAN.copysign(*x) } else { *x }), out)
            }
            Value::Str(letters) => {
                self.spend(letters.len()).map(|()| key::put_text(letters.iter().copied(), out))?
            }
            Value::Range(range) => {
                key::put(Token::Many(Tag::Range, 3), out);
                [range.start, range.stop, range.step]
                    .into_iter()
                    .try_for_each(|n| self.pack(&Value::wide(n), out, depth))?;
            }
            Value::Tuple(_) => self.pack_members(Tag::Tuple, value, out, depth)?,
            Value::List(_) => self.pack_members(Tag::List, value, out, depth)?,
            Value::Set(_) => self.pack_members(Tag::Set, value, out, depth)?,
            Value::Frozen(_) => self.pack_members(Tag::Frozen, value, out, depth)?,
            Value::Dict(_) => self.pack_members(Tag::Dict, value, out, depth)?,
            Value::Object(object) if !object.class.is_a_view() => {
                key::put(Token::Object, out);
                key::put_number(object.class.number(), out);
                [&object.contents, &object.setting]
                    .into_iter()
                    .try_for_each(|part| self.pack(part, out, depth + 1))?;
            }
            _ if self.is_position(value) => self.deeper(|vm| vm.pack_sum(value, out))?,
            _ => {
                let error = exception(
                    "TypeError",
                    format_args!("a `{}` cannot be an argument of a game", value.kind()),
                );
                return Err(if let Value::Iter(_) | Value::View(..) | Value::Object(_) = value {
                    error.with_hint("put `tuple(...)` around it")
                } else {
                    error
                });
            }
        }
        Ok(())
    }

    fn pack_members(&mut self, tag: Tag, value: &Value, out: &mut Vec<u8>, depth: usize) -> Result<()> {
        let items = self.collect_in_order(value)?;
        if tag != Tag::Dict && items.iter().all(|item| matches!(item, Value::Int(_))) {
            key::put_numbers(tag, items.iter().map(|item| item.small().unwrap_or_default()), out);
            return Ok(());
        }
        key::put(Token::Many(tag, items.len()), out);
        for item in &items {
            self.pack(item, out, depth + 1)?;
            if tag == Tag::Dict {
                self.item(value, item).and_then(|entry| self.pack(&entry, out, depth + 1))?;
            }
        }
        Ok(())
    }

    fn pack_sum(&mut self, value: &Value, out: &mut Vec<u8>) -> Result<()> {
        let terms = self.terms(value)?;
        key::put(Token::Many(Tag::Sum, terms.len()), out);
        for Term { copies, key } in terms {
            key::put_number(copies as i64, out);
            key::put_number(key.len() as i64, out);
            out.extend(key);
        }
        Ok(())
    }

    /// The game of a key, which is one of the file's, and all its arguments.
    pub fn arguments(&self, key: &[u8]) -> (usize, Vec<Value>) {
        let mut reader = Reader::new(key);
        let game = reader.number() as usize;
        let argument = |slot| self.state.fixed(game, slot).cloned().unwrap_or_else(|| reader.value());
        (game, (0..self.script.functions[game].params).map(argument).collect())
    }

    /// A key in the notation. A parameter with a default is a keyword, and is left out if it has that value.
    pub fn show(&mut self, key: &[u8]) -> Result<Call> {
        let mut reader = Reader::new(key);
        if reader.number() == FOREIGN {
            let (name, keywords) = reader.foreign_head();
            let args = keywords
                .iter()
                .map(|keyword| Ok(argument(keyword.as_deref(), self.export(&reader.value())?)));
            return Ok(Call::typed(name.into(), args.collect::<Result<_>>()?, Span::default()));
        }
        let (game, values) = self.arguments(key);
        let (function, mut args) = (&self.script.functions[game], Vec::new());
        let has_rest = function.star && values[function.positional].truth();
        for (slot, value) in values.iter().enumerate() {
            let default =
                self.state.defaults[game].get(slot).filter(|value| !matches!(value, Value::Unbound)).cloned();
            match self.export(value)? {
                Data::Tuple(rest) if function.star && slot == function.positional => {
                    args.extend(rest.into_iter().map(|data| argument(None, data)));
                }
                Data::Dict(named) if function.double_star && slot + 1 == function.params => {
                    let text = |name| if let Data::Str(name) = name { name } else { name.to_string() };
                    args.extend(named.into_iter().map(|(name, data)| argument(Some(&text(name)), data)));
                }
                data if slot < function.unnamed
                    || slot < function.positional && (has_rest || default.is_none()) =>
                {
                    args.push(argument(None, data));
                }
                data if default
                    .is_some_and(|default| self.export(&default).is_ok_and(|default| default == data)) => {}
                data => args.push(argument(Some(&function.locals[slot]), data)),
            }
        }
        Ok(Call::typed(function.name.clone().into(), args, Span::default()))
    }

    pub fn show_sum(&mut self, terms: &[Term]) -> Result<Sum> {
        let term = |Term { copies, key }: &Term| {
            Ok(grundy_core::Term { copies: (*copies).into(), call: self.show(key)? })
        };
        terms.iter().map(term).collect::<Result<_>>().map(Sum)
    }

    /// What the notation lacks is written as a call that [`import`](Self::import) reads back.
    pub fn export(&mut self, value: &Value) -> Result<Data> {
        self.deeper(|vm| {
            let mut items =
                || vm.collect_in_order(value)?.iter().map(|item| vm.export(item)).collect::<Result<Vec<_>>>();
            Ok(match value {
                Value::None => Data::None,
                Value::Bool(truth) => Data::Bool(*truth),
                Value::Int(_) | Value::Big(_) => Data::Int(value.integer()?),
                Value::Str(letters) => String::from_iter(letters.iter()).into(),
                Value::Tuple(_) => Data::Tuple(items()?),
                Value::List(_) | Value::Range(_) => Data::List(items()?),
                Value::Set(_) | Value::Frozen(_) => Call::new(value.kind(), [items()?]).into(),
                Value::Object(object) => vm.export_object(object)?,
                Value::Float(_) => Call::new("float", [vm.repr(value)?]).into(),
                Value::Dict(table) => {
                    let table = table.borrow().clone();
                    Data::Dict(
                        table
                            .iter()
                            .map(|(key, value)| Ok((vm.export(&key.0)?, vm.export(value)?)))
                            .collect::<Result<_>>()?,
                    )
                }
                _ => vm.terms(value).and_then(|terms| vm.show_sum(&terms))?.into_data(),
            })
        })
    }

    pub fn import(&mut self, data: &Data) -> Result<Value> {
        let mut all = |items: &[Data]| items.iter().map(|item| self.import(item)).collect::<Result<Vec<_>>>();
        Ok(match data {
            Data::None => Value::None,
            Data::Bool(truth) => Value::Bool(*truth),
            Data::Int(n) => Value::big(n.clone()),
            Data::Str(text) => Value::str(text.chars()),
            Data::List(items) => Value::list(all(items)?),
            Data::Tuple(items) => Value::tuple(all(items)?),
            Data::Dict(pairs) => {
                let pairs = pairs
                    .iter()
                    .map(|(key, value)| Ok(Value::tuple(vec![self.import(key)?, self.import(value)?])));
                let pairs = Value::list(pairs.collect::<Result<_>>()?);
                self.call_library("dict", vec![pairs])?
            }
            Data::Call(call) => self.import_call(call)?,
            Data::Sum(sum) => sum.0.iter().try_fold(Value::sum(Vec::new()), |total, term| {
                use grundy_lang::script::Operator::{Add, Mul};
                let one = self.import_call(&term.call)?;
                self.binary(&Value::big(term.copies.clone().into()), Mul, &one)
                    .and_then(|all| self.binary(&total, Add, &all))
            })?,
        })
    }

    /// Makes a call of the notation: to a function of the file, to a builtin, or to a built-in game.
    pub fn import_call(&mut self, call: &Call) -> Result<Value> {
        let unknown = || Error::input(format!("unknown name `{}`", call.name));
        let of_collections = || self.library(&format!("collections_{}", call.name));
        let function = self
            .defined(&call.name)
            .or_else(|| self.builtin(&call.name))
            .or_else(of_collections)
            .ok_or_else(unknown)?;
        let (mut positional, mut named) = (Vec::new(), Vec::new());
        for Arg { keyword, data, .. } in &call.args {
            match (keyword, self.import(data)?) {
                (Some(keyword), value) => named.push((keyword.to_string(), value)),
                (None, value) => positional.push(value),
            }
        }
        self.call(&function, positional, named)
    }
}

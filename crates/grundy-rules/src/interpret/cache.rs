//! Functions under `@cache`. As in Python, arguments that are equal share a result, whatever their types.

use std::cell::RefCell;

use grundy_core::Result;

use super::held::Obj;
use super::value::{Closure, Value, exception};
use super::{MAX_DEPTH, Vm, make_lasting, number};
use crate::key::{self, Tag, Token};

/// The results of one function, by their packed arguments.
#[derive(Default)]
pub struct Cache {
    /// Whether arguments of different types are kept apart.
    typed: bool,
    results: RefCell<hashbrown::HashMap<Vec<u8>, (Value, Oddities)>>,
}

/// Where a key has an integer that stands for a boolean or a float, and for a float its bits.
type Oddities = Vec<(usize, Option<u64>)>;

impl Cache {
    pub fn new(typed: bool) -> Obj<Self> {
        Obj::new(Self { typed, results: RefCell::default() }, 0)
    }
}

impl Obj<Cache> {
    pub fn results(&self) -> Vec<Value> {
        self.results.borrow().values().map(|(value, _)| value.clone()).collect()
    }

    pub fn clear(&self) {
        self.results.take();
        self.weigh(0);
    }
}

impl Vm<'_> {
    pub fn call_cached(
        &mut self,
        closure: &Closure,
        cache: &Obj<Cache>,
        positional: Vec<Value>,
        named: Vec<(String, Value)>,
    ) -> Result<Value> {
        // Python takes a lone integer as its own key, which no other number is equal to.
        let is_lone = matches!(positional[..], [Value::Int(_) | Value::Big(_)]) && named.is_empty();
        let (mut key, mut oddities, mut is_kept) = (vec![is_lone.into()], Vec::new(), true);
        key::put_number(positional.len() as i64, &mut key);
        let keywords = named.iter().map(|(name, value)| (Some(name), value));
        for (name, value) in positional.iter().map(|value| (None, value)).chain(keywords) {
            name.into_iter().for_each(|name| key::put_text(name.chars(), &mut key));
            key.extend(value.kind().bytes().filter(|_| cache.typed));
            is_kept &= self.pack_alike(value, &mut key, &mut oddities, 0)?;
        }
        if is_kept && let Some((known, first)) = cache.results.borrow().get(&key) {
            // The result for 1 is given for True, so it depends on which came first.
            self.state.changes += u64::from(*first != oddities && cache.is_lasting());
            return Ok(known.clone());
        }
        let value = self.call_closure(closure, positional, named)?;
        if is_kept {
            make_lasting(cache.is_lasting().then_some(&value));
            let each = key.len() + 24 * oddities.len() + 120;
            cache.results.borrow_mut().insert(key, (value.clone(), oddities));
            cache.weigh(each * cache.results.borrow().len());
        }
        Ok(value)
    }

    /// Packs equal values alike. It gives false for one that cannot be packed, such as a function.
    fn pack_alike(
        &mut self,
        value: &Value,
        out: &mut Vec<u8>,
        oddities: &mut Oddities,
        depth: usize,
    ) -> Result<bool> {
        let whole = match value {
            Value::Object(object)
                if !object.class.can_change() && !object.class.is_a_view() && depth < MAX_DEPTH =>
            {
                // A named tuple is equal to the plain one.
                if let super::Class::NamedTuple(maker) = object.class {
                    oddities.push((out.len(), Some(maker as u64)));
                } else {
                    key::put(Token::Object, out);
                    key::put_number(object.class.number(), out);
                }
                return self.pack_alike(&object.contents, out, oddities, depth + 1);
            }
            Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::Object(_) => {
                let message = format!("a function under `@cache` cannot take a `{}`", value.kind());
                return Err(exception("TypeError", message).with_hint("give it a tuple or a frozenset"));
            }
            Value::Tuple(_) | Value::Frozen(_) if depth < MAX_DEPTH => {
                let members = self.collect_in_order(value)?;
                key::put(
                    Token::Many(
                        if let Value::Tuple(_) = value { Tag::Tuple } else { Tag::Frozen },
                        members.len(),
                    ),
                    out,
                );
                return members.iter().try_fold(true, |all, member| {
                    Ok(all && self.pack_alike(member, out, oddities, depth + 1)?)
                });
            }
            Value::Bool(truth) => Value::Int((*truth).into()),
            Value::Float(x) if x.fract() == 0.0 => number::whole(value, f64::trunc)?,
            _ => return Ok(self.pack(value, out, depth).is_ok()),
        };
        oddities.push((out.len(), if let Value::Float(x) = value { Some(x.to_bits()) } else { None }));
        Ok(self.pack(&whole, out, depth).is_ok())
    }
}

//! The operators on values of any kinds, positions among them.

use grundy_core::Result;
use grundy_lang::script::Operator::{self, *};
use grundy_lang::script::Unary;

use super::value::{ITEM, Term, Value, View, exception};
use super::{Native, Vm, number};

/// The functions of the library for an operator on two sets: the plain one, and the one in place.
pub fn on_sets(operator: Operator) -> Option<[&'static str; 2]> {
    Some(match operator {
        Or => ["members_union", "set_update"],
        And => ["members_intersection", "set_intersection_update"],
        Sub => ["members_difference", "set_difference_update"],
        Xor => ["members_symmetric_difference", "set_symmetric_difference_update"],
        _ => return None,
    })
}

fn is_sequence(value: &Value) -> bool {
    matches!(value, Value::Str(_) | Value::Tuple(_) | Value::List(_))
}

/// The types that a side of `int | str | None` stands for.
fn types(value: &Value) -> Option<Vec<Value>> {
    let is_type = |value: &Value| matches!(value, Value::Native(native) if native.is_type_of("").is_some());
    match value {
        Value::None => Some(vec![Value::Native(Native::NoneType)]),
        Value::Tuple(all) => (!all.is_empty() && all.iter().all(is_type)).then(|| all.to_vec()),
        _ => is_type(value).then(|| vec![value.clone()]),
    }
}

impl Vm<'_> {
    pub fn unary(&mut self, operator: Unary, value: &Value) -> Result<Value> {
        match (operator, value) {
            (Unary::Not, _) => Ok(Value::Bool(!value.truth())),
            (Unary::Minus, Value::Float(x)) => Ok(self.fresh(Value::Float(-x))),
            (Unary::Plus, Value::Float(_)) => Ok(value.clone()),
            (Unary::Plus | Unary::Minus, _) if value.class() == Some(super::Class::Counter) => {
                let none = self.call_library("collections_Counter", Vec::new())?;
                self.binary(&none, if operator == Unary::Plus { Add } else { Sub }, value)
            }
            _ if !value.is_integer() => Err(value.is_not(&format!("a number after `{operator}`"))),
            (Unary::Minus, _) => self.binary(&Value::Int(0), Sub, value),
            (Unary::Plus, _) => self.binary(&Value::Int(0), Add, value),
            (Unary::Invert, _) => self.binary(&Value::Int(-1), Sub, value),
        }
    }

    pub fn binary(&mut self, a: &Value, operator: Operator, b: &Value) -> Result<Value> {
        use Value::{Big, Bool, Dict, Float, Frozen, Int, List, Set, Str, Tuple};
        match (a, operator, b) {
            (Bool(_) | Int(_) | Big(_) | Float(_), _, Bool(_) | Int(_) | Big(_) | Float(_)) => {
                let result = number::apply(a, operator, b)?;
                let words = |value: &Value| if let Big(n) = value { n.bits() as usize / 64 } else { 0 };
                self.spend((words(a) + words(b) + words(&result)).pow(2) / 16).map(|()| self.fresh(result))
            }
            _ if a.class().or(b.class()).is_some()
                && let Some(result) = self.operate_on_objects(a, operator, b)? =>
            {
                Ok(result)
            }
            (Str(a), Add, Str(b)) => {
                self.afford(4 * (a.len() + b.len()) as i128).map(|()| Value::str([&a[..], b].concat()))
            }
            (Tuple(a), Add, Tuple(b)) => self.joined(a, b).map(Value::tuple),
            (List(a), Add, List(b)) => self.joined(&a.borrow(), &b.borrow()).map(Value::list),
            (_, Mul, _) if a.is_integer() && (is_sequence(b) || self.is_position(b)) => self.repeat(b, a),
            (_, Mul, _) if b.is_integer() && (is_sequence(a) || self.is_position(a)) => self.repeat(a, b),
            (Set(_) | Frozen(_), _, Set(_) | Frozen(_)) if let Some([name, _]) = on_sets(operator) => {
                self.call_library(name, vec![a.clone(), b.clone()])
            }
            (Value::View(View::Keys | View::Items, _), ..)
            | (.., Value::View(View::Keys | View::Items, _))
                if on_sets(operator).is_some() =>
            {
                let (a, b) = (self.members(a, false)?, self.members(b, false)?);
                self.binary(&a, operator, &b)
            }
            (Dict(_), Or, Dict(_)) => self.call_library("dict_or", vec![a.clone(), b.clone()]),
            (_, Add, _) if self.is_position(a) || self.is_position(b) => {
                let (mut terms, more) = (self.terms(a)?, self.terms(b)?);
                terms.extend(more);
                self.afford(terms.iter().map(|term| term.key.len() as i128 + 96).sum())
                    .map(|()| Value::sum(terms))
            }
            (Str(text), Mod, _) => self.percent(text, b).map(|text| Value::str(text.chars())),
            // A union of types is the tuple of them, and any other is just a hint.
            (_, Or, _) if let Some((a, b)) = types(a).zip(types(b)).filter(|_| a.truth() || b.truth()) => {
                self.joined(&a, &b).map(Value::tuple)
            }
            (Value::Native(_) | Value::Module(_), Or, _) | (_, Or, Value::Native(_) | Value::Module(_)) => {
                Ok(super::library::HINT)
            }
            _ => {
                let message =
                    format!("there is no `{}` for `{}` and `{}`", operator.sign(), a.kind(), b.kind());
                let error = exception("TypeError", message);
                let hint = "a call to a game is a position, not its value; positions add with `+`";
                Err(if self.is_position(a) { error.with_hint(hint) } else { error })
            }
        }
    }

    /// `a += b` and its like, which change a list, a set or a dict in place.
    pub fn update(&mut self, a: Value, operator: Operator, b: Value) -> Result<Value> {
        let name = match (&a, operator, &b) {
            (Value::Object(object), ..) if object.class.can_change() => {
                return self.update_object(&a, operator, b).map(|()| a);
            }
            (Value::List(_), Add, _) => "list_extend",
            (Value::List(_), Mul, _) => "_repeat_in_place",
            (Value::Dict(_), Or, _) => "dict_update",
            (Value::Set(_), _, Value::Set(_) | Value::Frozen(_))
                if let Some([_, name]) = on_sets(operator) =>
            {
                name
            }
            _ => return self.binary(&a, operator, &b),
        };
        self.call_library(name, vec![a.clone(), b]).map(|_| a)
    }

    fn joined(&mut self, a: &[Value], b: &[Value]) -> Result<Vec<Value>> {
        self.afford((ITEM * (a.len() + b.len())) as i128).map(|()| [a, b].concat())
    }

    fn repeat(&mut self, what: &Value, times: &Value) -> Result<Value> {
        let Some(len) = what.len() else {
            let times = times.index()?;
            if times < 0 {
                return Err(exception("ValueError", "a negative number of copies of a position"));
            }
            let multiply = |Term { copies, key }| match i64::try_from(times.saturating_mul(copies.into())) {
                Ok(copies) => Ok(Term { copies: copies as u64, key }),
                Err(_) => {
                    Err(exception("OverflowError", "an option has 2**63 copies of a position, or more"))
                }
            };
            let terms = self.terms(what)?.into_iter().filter(|_| times > 0);
            return terms.map(multiply).collect::<Result<_>>().map(Value::sum);
        };
        let total = len.saturating_mul(times.index()?.max(0));
        self.afford(total.saturating_mul(ITEM as i128))?;
        let cycled = |items: &[Value]| items.iter().cycle().take(total as usize).cloned().collect();
        Ok(match what {
            Value::Str(letters) => Value::str(letters.iter().copied().cycle().take(total as usize)),
            Value::Tuple(items) => Value::tuple(cycled(items)),
            _ => Value::list(what.with_items(cycled).unwrap_or_default()),
        })
    }
}

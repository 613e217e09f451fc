//! Truth, comparisons and membership.

use grundy_lang::script::Comparison::{self, *};
use grundy_logic::Formula;
use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::value::Entry;
use super::value::Symbol::{self, Known, Length};
use super::{Live, Translator};
use crate::interpret::Value;

/// The kinds of value that are equal to none of another kind here, but for a `bool` to an `int`.
const DISTINCT: [&str; 9] = ["int", "bool", "None", "str", "tuple", "list", "dict", "set", "frozenset"];

impl Translator<'_, '_, '_> {
    fn holds(&mut self, work: impl FnOnce(&mut Self) -> Live<Symbol>) -> Live<Formula> {
        work(self).and_then(|result| self.truth(&result))
    }

    pub fn truth(&mut self, symbol: &Symbol) -> Live<Formula> {
        match symbol {
            Symbol::Truth(formula) => Ok(*formula),
            Known(value) if !matches!(value, Value::Iter(_) | Value::Sum(_)) => {
                Ok(Formula::of(value.truth()))
            }
            Symbol::Either(..) | Symbol::Unset | Symbol::Carried => {
                self.holds(|t| t.by_cases(symbol, &|t, case| t.truth(case).map(Symbol::truth)))
            }
            _ if symbol.is_integer() => self.compare(symbol, Ne, &Symbol::int(0)),
            Symbol::Tuple(items) => Ok(Formula::of(!items.is_empty())),
            Symbol::List(number) => {
                let entries = self.entries(*number)?;
                let each = Vec::from_iter(
                    entries.iter().map(|entry| self.shared.logic.exists(&entry.choices, entry.guard)),
                );
                Ok(self.logic().any(each))
            }
            Symbol::Range(start, stop, step) => {
                self.compare(&Symbol::Number(*start), if *step > 0 { Lt } else { Gt }, stop)
            }
            Symbol::Closure(_) | Symbol::Method(_) => Ok(Formula::TRUE),
            _ => self.refuse(format_args!("the truth of a `{}` is not translated", symbol.kind())),
        }
    }

    pub fn compare(&mut self, a: &Symbol, comparison: Comparison, b: &Symbol) -> Live<Formula> {
        self.holds(|t| {
            t.by_cases(a, &|t, a| t.by_cases(b, &|t, b| t.compare_cases(a, comparison, b).map(Symbol::truth)))
        })
    }

    fn compare_cases(&mut self, a: &Symbol, comparison: Comparison, b: &Symbol) -> Live<Formula> {
        let is_iterator = [a, b].iter().any(|side| side.kind() == "generator");
        match (a, comparison, b) {
            (_, Is, _) if a.kind() != b.kind() && !(a.is_integer() && b.is_integer()) => Ok(Formula::FALSE),
            // A tuple that paths have joined is a new one.
            (Known(a), _, Known(b))
                if !(is_iterator || matches!(comparison, Is | IsNot) && a.kind() == "tuple") =>
            {
                self.interpret(|vm| vm.compare(a, comparison, b)).map(Formula::of)
            }
            (_, Ne | IsNot | NotIn, _) => {
                let opposite = if comparison == Ne {
                    Eq
                } else if comparison == IsNot {
                    Is
                } else {
                    In
                };
                self.compare_cases(a, opposite, b).map(|holds| self.logic().not(holds))
            }
            (_, In, _) => self.contains(b, a),
            (_, Is, _) => self.refuse("`is` on an unknown or a tuple is not translated"),
            (_, Gt, _) => self.compare_cases(b, Lt, a),
            (_, Ge, _) => self.compare_cases(b, Le, a),
            _ if a.is_integer() && b.is_integer() => self.compare_integers(a, comparison, b),
            _ if a.kind() == b.kind() && matches!(a.kind(), "tuple" | "list") => self.holds(|t| {
                t.with_items(a, &|t, xs| t.with_items(b, &|t, ys| t.compare_rows(&xs, comparison, &ys)))
            }),
            (_, Eq, _)
                if a.kind() != b.kind() && DISTINCT.contains(&a.kind()) && DISTINCT.contains(&b.kind()) =>
            {
                Ok(Formula::FALSE)
            }
            _ => self.refuse(format_args!(
                "`{comparison}` on a `{}` and a `{}` is not translated",
                a.kind(),
                b.kind()
            )),
        }
    }

    /// `==`, `<` or `<=`, by the first place at which they differ.
    fn compare_rows(&mut self, a: &[Symbol], comparison: Comparison, b: &[Symbol]) -> Live<Symbol> {
        let (Some(x), Some(y)) = (a.first(), b.first()) else {
            let order = a.len().cmp(&b.len());
            return Ok(Symbol::truth(Formula::of(
                order.is_eq() && comparison != Lt || order.is_lt() && comparison != Eq,
            )));
        };
        let is_equal =
            if comparison == Eq && a.len() != b.len() { Formula::FALSE } else { self.matches(x, y)? };
        self.fork(is_equal, &|t, is_equal| match is_equal {
            true => t.compare_rows(&a[1..], comparison, &b[1..]),
            false if comparison == Eq => Ok(Symbol::truth(Formula::FALSE)),
            false => t.compare(x, comparison, y).map(Symbol::truth),
        })
    }

    /// Equality as a container tests it, where a nan is itself.
    pub fn matches(&mut self, a: &Symbol, b: &Symbol) -> Live<Formula> {
        match (a, b) {
            (Known(a), Known(b)) => self.interpret(|vm| vm.matches(a, b, 0)).map(Formula::of),
            _ => self.compare(a, Eq, b),
        }
    }

    /// `==`, `<` or `<=`. Two lengths are in the order of their powers of two.
    fn compare_integers(&mut self, a: &Symbol, comparison: Comparison, b: &Symbol) -> Live<Formula> {
        let (x, y) = match (self.term(a), self.term(b)) {
            (Some(x), Some(y)) => (x, y),
            _ if let Some(((x, i), (y, j))) = self.as_length(a).zip(self.as_length(b)) => {
                let [x, y] = [(x, i), (y, j)].map(|(power, own)| {
                    self.shared.logic.affine(BigInt::one() << (own - i.min(j)), power, 0)
                });
                (x, y)
            }
            _ if let Some((term, ends)) = self.few_values(a).filter(|_| self.constant(a).is_none()) => {
                return self.holds(|t| {
                    t.by_values(term, ends, &|t, a| {
                        t.compare(&Symbol::int(a), comparison, b).map(Symbol::truth)
                    })
                });
            }
            _ if let Some((term, ends)) = self.few_values(b).filter(|_| self.constant(b).is_none()) => {
                return self.holds(|t| {
                    t.by_values(term, ends, &|t, b| {
                        t.compare(a, comparison, &Symbol::int(b)).map(Symbol::truth)
                    })
                });
            }
            _ if [a, b].iter().any(|side| matches!(side, Length(..))) => {
                return self.refuse("`bit_length` is compared with an unknown");
            }
            _ => return self.refuse("the square of an unknown is translated only within `isqrt`"),
        };
        let logic = self.logic();
        Ok(match comparison {
            Eq => logic.equal(x, y),
            Lt => logic.less(x, y),
            _ => logic.at_most(x, y),
        })
    }

    /// A length or a small constant, as a power of two and what is added to its logarithm.
    pub fn as_length(&mut self, symbol: &Symbol) -> Option<(grundy_logic::Term, i64)> {
        if let &Length(power, offset) = symbol {
            return Some((power, offset));
        }
        let number = self.constant(symbol)?.to_i16()?;
        Some((self.logic().number(1), number.into()))
    }

    fn contains(&mut self, container: &Symbol, item: &Symbol) -> Live<Formula> {
        let container = &self.unknown_range(container).unwrap_or_else(|| container.clone());
        match container {
            Symbol::Range(start, stop, step) if self.term(item).is_some() => {
                let ends = [item, &Symbol::Number(*start), stop, &Symbol::int(*step)];
                self.holds(|t| t.call_library("_in_range", &ends))
            }
            Known(Value::Dict(_) | Value::Set(_) | Value::Frozen(_))
                if item.has_list() || item.kind() == "generator" =>
            {
                self.refuse("a list is looked for in a set or a dict")
            }
            Known(Value::Dict(_) | Value::Set(_) | Value::Frozen(_) | Value::List(_) | Value::Tuple(_))
            | Symbol::Tuple(_) => self.holds(|t| {
                t.with_items(container, &|t, members| {
                    let each =
                        members.iter().map(|member| t.matches(member, item)).collect::<Live<Vec<_>>>()?;
                    Ok(Symbol::truth(t.logic().any(each)))
                })
            }),
            Symbol::List(number) => {
                let mut each = Vec::new();
                for entry in self.entries(*number)?.iter() {
                    let Entry { choices, guard, item: member } = self.fresh_copy(entry)?;
                    let is_it = self.holds(|t| {
                        t.fork(guard, &|t, is_there| {
                            if is_there { t.matches(&member, item) } else { Ok(Formula::FALSE) }
                                .map(Symbol::truth)
                        })
                    })?;
                    each.push(self.logic().exists(&choices, is_it));
                }
                Ok(self.logic().any(each))
            }
            Symbol::Iterator(_) => self.holds(|t| t.call_library("_among", &[item, container])),
            _ => self.refuse(format_args!("`in` on a `{}` is not translated", container.kind())),
        }
    }
}

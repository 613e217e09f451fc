//! The operators.

use grundy_lang::script::Operator::{self, *};
use grundy_lang::script::{Comparison, Unary};
use grundy_logic::{Bitwise, Term};
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::value::Symbol::{self, Known, Length, Square};
use super::{Live, Translator};

/// An unknown with no more values than this is taken one value at a time, where a constant is needed.
const FEW: i64 = 64;

/// The places of a shift, the modulus of a length, and the constant that is added to one.
const MAX_SHIFT: u32 = 1 << 12;
const MAX_MODULUS: u32 = 12;
const MAX_OFFSET: i64 = 1 << 12;

impl Translator<'_, '_, '_> {
    /// The least and the greatest value of a plain integer, if they are close.
    pub fn few_values(&mut self, symbol: &Symbol) -> Option<(Term, [i64; 2])> {
        let term = self.term(symbol)?;
        let [least, most] =
            self.logic().bounds(term).each_ref().map(|end| end.as_ref().and_then(BigInt::to_i64));
        Some((term, [least?, most?]))
            .filter(|(_, [least, most])| most.checked_sub(*least).is_some_and(|more| more < FEW))
    }

    /// Works on each value of a term apart. Where it has none of these, the last stands for it.
    pub fn by_values(
        &mut self,
        term: Term,
        [least, most]: [i64; 2],
        work: &dyn Fn(&mut Self, i64) -> Live<Symbol>,
    ) -> Live<Symbol> {
        if least == most {
            return work(self, least);
        }
        let middle = least.midpoint(most).min(most - 1);
        let own = self.logic().number(middle);
        let is_low = self.logic().at_most(term, own);
        self.fork(is_low, &|t, is_low| {
            t.by_values(term, if is_low { [least, middle] } else { [middle + 1, most] }, work)
        })
    }

    pub fn unary(&mut self, operator: Unary, value: &Symbol) -> Live<Symbol> {
        self.by_cases(value, &|t, value| match (value, operator) {
            (Known(value), _) => t.compute(|vm| vm.unary(operator, value)),
            (_, Unary::Plus) if value.is_integer() => t.binary(value, Add, &Symbol::int(0)),
            _ if value.is_integer() => {
                t.binary(&Symbol::int(-i64::from(operator == Unary::Invert)), Sub, value)
            }
            _ => t.refuse(format_args!("`{operator}` on a `{}` is not translated", value.kind())),
        })
    }

    pub fn binary(&mut self, a: &Symbol, operator: Operator, b: &Symbol) -> Live<Symbol> {
        self.by_cases(a, &|t, a| t.by_cases(b, &|t, b| t.operate(a, operator, b)))
    }

    fn operate(&mut self, a: &Symbol, operator: Operator, b: &Symbol) -> Live<Symbol> {
        let is_sequence = |side: &Symbol| matches!(side.kind(), "tuple" | "list");
        match (a, operator, b) {
            (_, Add | Mul, _) if self.is_position(a) || self.is_position(b) => {
                self.operate_on_positions(a, operator, b)
            }
            (_, Add, _) if a.kind() == "list" && b.kind() == "list" => self.concatenate(a, b),
            (_, Mul, _) if a.kind() == "list" && b.is_integer() => self.repeat(a, b),
            (_, Mul, _) if b.kind() == "list" && a.is_integer() => self.repeat(b, a),
            (Known(a), _, Known(b)) => self.compute(|vm| vm.binary(a, operator, b)),
            _ if a.is_integer() && b.is_integer() => self.on_integers(a, operator, b),
            (_, Add, _) if a.kind() == "tuple" && b.kind() == "tuple" => self.concatenate(a, b),
            (_, Mul, _) if is_sequence(a) && b.is_integer() => self.repeat(a, b),
            (_, Mul, _) if is_sequence(b) && a.is_integer() => self.repeat(b, a),
            _ if a.kind() == "float" || b.kind() == "float" => {
                self.refuse("a float that depends on an unknown is not translated")
            }
            _ => self.refuse(format_args!(
                "`{}` on a `{}` and a `{}` is not translated",
                operator.sign(),
                a.kind(),
                b.kind()
            )),
        }
    }

    /// The value of an integer that is the same everywhere.
    pub fn constant(&mut self, symbol: &Symbol) -> Option<BigInt> {
        self.term(symbol).and_then(|term| self.logic().constant(term).cloned())
    }

    fn on_integers(&mut self, a: &Symbol, operator: Operator, b: &Symbol) -> Live<Symbol> {
        if let Some(result) = self.on_terms(a, operator, b)? {
            return Ok(result);
        } else if let Some(result) = self.on_length_or_square(a, operator, b)? {
            return Ok(result);
        } else if self.constant(b).is_none()
            && let Some((term, ends)) = self.few_values(b)
        {
            return self.by_values(term, ends, &|t, value| t.operate(a, operator, &Symbol::int(value)));
        } else if self.constant(a).is_none()
            && let Some((term, ends)) = self.few_values(a)
        {
            return self.by_values(term, ends, &|t, value| t.operate(&Symbol::int(value), operator, b));
        }
        self.refuse(match operator {
            _ if [a, b].iter().any(|side| matches!(side, Length(..))) => {
                "`bit_length` is translated only with a constant added, modulo a constant, in a comparison or as an exponent"
            }
            Mul | Pow => "this is a product or a power of unknowns",
            _ if [a, b].iter().any(|side| matches!(side, Square(..))) => "the square of an unknown is translated only within `isqrt`",
            Div | Mod => "this divides by an unknown",
            Shl | Shr => "this shifts by an unknown",
            _ => "a float that depends on an unknown is not translated",
        })
    }

    fn on_terms(&mut self, a: &Symbol, operator: Operator, b: &Symbol) -> Live<Option<Symbol>> {
        let Some((x, y)) = self.term(a).zip(self.term(b)) else { return Ok(None) };
        let are_flags = self.is_flag(a) && self.is_flag(b);
        let (left, right, logic) = (self.constant(a), self.constant(b), &mut self.shared.logic);
        let places = right.as_ref().and_then(BigInt::to_u32).filter(|&places| places <= MAX_SHIFT);
        let term = match (operator, left, right, places) {
            (Add, ..) => logic.add_times(x, 1, y),
            (Sub, ..) => logic.add_times(x, -1, y),
            (Mul, Some(times), ..) => logic.affine(times, y, 0),
            (Mul, _, Some(times), _) => logic.affine(times, x, 0),
            (Div | Mod, _, Some(by), _) if by.is_zero() => {
                return self.raise("ZeroDivisionError: a division by zero");
            }
            (Div, _, Some(by), _) => logic.quotient(x, &by),
            (Mod, _, Some(by), _) => logic.remainder(x, &by),
            (Shl | Shr, _, Some(by), _) if by.is_negative() => {
                return self.raise("ValueError: a shift by a negative number");
            }
            (Shl, .., Some(places)) => logic.affine(BigInt::one() << places, x, 0),
            (Shr, .., Some(places)) => logic.quotient(x, &(BigInt::one() << places)),
            (Pow, .., Some(1)) => x,
            (Pow, .., Some(2)) => return Ok(Some(Square(x, BigInt::one()))),
            // These hold in every numeration. Two booleans give a boolean, so the result is not known to be an `int`.
            (And, _, Some(mask), _) if mask == (-1).into() => return Ok(Some(Symbol::Number(x))),
            (And, _, Some(mask), _)
                if mask.is_positive() && mask.bits() <= 8 && mask.magnitude().count_ones() == mask.bits() =>
            {
                return Ok(Some(Symbol::Number(logic.remainder(x, &(mask + 1)))));
            }
            (And | Or | Xor, ..) if are_flags => {
                return self.on_flags(a, operator, b).map(Some);
            }
            (And | Or | Xor, ..) => {
                let operation = if operator == And {
                    Bitwise::And
                } else if operator == Or {
                    Bitwise::Or
                } else {
                    Bitwise::Xor
                };
                return Ok(Some(Symbol::Number(self.logic().bitwise(operation, x, y))));
            }
            (Mul, ..) => {
                let mut ratio = |a: Term, b: Term| {
                    [1, 2, 5, 8, 20].into_iter().find(|&times| logic.affine(times, b, 0) == a)
                };
                let square =
                    ratio(x, y).map(|times| (y, times)).or_else(|| ratio(y, x).map(|times| (x, times)));
                return Ok(square
                    .filter(|_| self.few_values(a).is_none())
                    .map(|(of, times)| Square(of, times.into())));
            }
            _ => return Ok(None),
        };
        Ok(Some(self.integer(term)))
    }

    fn is_flag(&mut self, symbol: &Symbol) -> bool {
        self.few_values(symbol).is_some_and(|(_, [least, most])| least >= 0 && most <= 1)
    }

    /// An operation on the bits of two numbers that are 0 or 1.
    fn on_flags(&mut self, a: &Symbol, operator: Operator, b: &Symbol) -> Live<Symbol> {
        let (a, b, logic) = (self.truth(a)?, self.truth(b)?, self.logic());
        let not_b = logic.not(b);
        let holds = match operator {
            And => logic.all([a, b]),
            Or => logic.any([a, b]),
            _ => logic.either(a, not_b, b),
        };
        Ok(Symbol::Number(logic.indicator(holds)))
    }

    fn on_length_or_square(&mut self, a: &Symbol, operator: Operator, b: &Symbol) -> Live<Option<Symbol>> {
        let (left, right) = (self.constant(a), self.constant(b));
        let small = right.as_ref().and_then(BigInt::to_i64).filter(|small| small.abs() <= MAX_OFFSET);
        Ok(Some(match (a, operator, b, small) {
            (&Length(power, offset), Add, _, Some(more)) if offset.abs() <= MAX_OFFSET => {
                Length(power, offset + more)
            }
            (&Length(power, offset), Sub, _, Some(less)) if offset.abs() <= MAX_OFFSET => {
                Length(power, offset - less)
            }
            (_, Add, Length(..), _) | (_, Mul, Square(..), _) if left.is_some() => {
                return self.on_length_or_square(b, operator, a);
            }
            (Length(..), And, _, Some(1)) => return self.on_length_or_square(a, Mod, &Symbol::int(2)),
            (&Length(power, offset), Mod, _, Some(by)) if (1..=MAX_MODULUS.into()).contains(&by) => {
                let logic = self.logic();
                let mut rest = logic.number((by - 1 + offset).rem_euclid(by));
                for own in 0..by - 1 {
                    let (raised, value) = (
                        logic.affine(1 << ((by - own) % by), power, 0),
                        logic.number((own + offset).rem_euclid(by)),
                    );
                    let has_it = logic.is_power(raised, 1 << by);
                    rest = logic.choose(has_it, value, rest);
                }
                self.integer(rest)
            }
            (_, Shl | Pow, &Length(power, offset), _)
                if left.is_some() && (operator == Shl || left == Some(2.into())) =>
            {
                let is_negative = self.compare(b, Comparison::Lt, &Symbol::int(0))?;
                self.fault_if(is_negative, "an exponent or a shift is negative");
                let (scale, logic) = (BigInt::one() << offset.unsigned_abs(), self.logic());
                let power =
                    if offset < 0 { logic.quotient(power, &scale) } else { logic.affine(scale, power, 0) };
                Symbol::Number(logic.affine(
                    left.filter(|_| operator == Shl).unwrap_or(BigInt::one()),
                    power,
                    0,
                ))
            }
            (Square(of, times), Mul, ..) if let Some(more) = right => Square(*of, times * more),
            _ => return Ok(None),
        }))
    }

    /// `isqrt` of 5 or 2 times a square.
    pub fn root(&mut self, of: Term, times: &BigInt) -> Live<Symbol> {
        for (m, under) in [(1, 5), (2, 2)] {
            let factor = times
                .to_u64()
                .map(|times| (times / under).isqrt())
                .filter(|factor| *times == (under * factor * factor).into());
            if let Some(factor) = factor {
                let scaled = self.logic().affine(factor, of, 0);
                return Ok(Symbol::Number(self.logic().root(m, scaled)));
            }
        }
        self.refuse("`isqrt` is translated only for 5 or 2 times a square")
    }
}

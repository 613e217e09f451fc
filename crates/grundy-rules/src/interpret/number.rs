//! Python's arithmetic.

use grundy_core::{Error, Result};
use grundy_lang::script::Operator::{self, *};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use super::value::{Value, exception};

/// No step of arithmetic on integers of this size keeps Ctrl-C waiting.
const MAX_BITS: u64 = 1 << 20;

fn zero_division() -> Error {
    exception("ZeroDivisionError", "division by zero")
}

pub fn fits(bits: u64) -> Result<()> {
    match bits {
        0..=MAX_BITS => Ok(()),
        _ => Err(exception("OverflowError", format_args!("an integer has more than {MAX_BITS} bits"))),
    }
}

/// The result, if it is an integer that fits and nothing is wrong.
#[inline]
pub fn on_wide(a: i128, operator: Operator, b: i128) -> Option<i128> {
    match operator {
        Add => a.checked_add(b),
        Sub => a.checked_sub(b),
        Mul => a.checked_mul(b),
        Div | Mod => {
            let (quotient, rest) = (a.checked_div(b)?, a % b);
            let short = i128::from(rest != 0 && (rest < 0) != (b < 0));
            Some(if operator == Div { quotient - short } else { rest + short * b })
        }
        Pow => a.checked_pow(b.try_into().ok()?),
        Shl => (0..128).contains(&b).then(|| a << b).filter(|shifted| shifted >> b == a),
        Shr => (b >= 0).then(|| a >> b.min(127)),
        And => Some(a & b),
        Or => Some(a | b),
        Xor => Some(a ^ b),
        TrueDiv => None,
    }
}

/// An operation that gives an integer.
pub fn on_big(a: &BigInt, operator: Operator, b: &BigInt) -> Result<BigInt> {
    let count = || b.to_u64().unwrap_or(u64::MAX);
    let result = match operator {
        Add => a + b,
        Sub => a - b,
        Mul => fits((a.bits() + b.bits()).saturating_sub(1)).map(|()| a * b)?,
        Div | Mod | TrueDiv if b.is_zero() => return Err(zero_division()),
        Div => a.div_floor(b),
        Mod => a.mod_floor(b),
        Shl | Shr if b.is_negative() => return Err(exception("ValueError", "a shift by a negative count")),
        Shl if a.is_zero() => BigInt::ZERO,
        Shl => fits(a.bits().saturating_add(count())).map(|()| a << count())?,
        Shr => a >> count().min(a.bits()),
        Pow if b.is_positive() && a.bits() <= 1 => a.pow(2 - u32::from(b.is_odd())),
        Pow if !b.is_negative() => {
            fits(a.bits().saturating_sub(1).saturating_mul(count())).map(|()| a.pow(count() as u32))?
        }
        Pow | TrueDiv => return Err(exception("TypeError", "the result is not an integer")),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
    };
    fits(result.bits()).map(|()| result)
}

/// The float nearest to a / b. The quotient is taken to 65 bits or more, with a last bit that tells of any remainder.
fn ratio(a: &BigInt, b: &BigInt) -> Result<f64> {
    let shift = 66 + b.bits() as i64 - a.bits() as i64;
    let (quotient, rest) = (a.abs() << shift.max(0)).div_rem(&(b.abs() << (-shift).max(0)));
    let scaled = (quotient | BigInt::from(!rest.is_zero())).to_f64().unwrap_or_default();
    let half = (shift / 2).clamp(-1000, 1000) as i32;
    let size = scaled * 2f64.powi(-half) * 2f64.powi((i64::from(half) - shift).clamp(-2000, 2000) as i32);
    finite(if a.is_negative() != b.is_negative() { -size } else { size })
}

pub fn finite(x: f64) -> Result<f64> {
    if x.is_finite() { Ok(x) } else { Err(exception("OverflowError", "the result is too large for a float")) }
}

pub fn on_floats(a: f64, operator: Operator, b: f64) -> Result<f64> {
    Ok(match operator {
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        TrueDiv | Div | Mod if b == 0.0 => return Err(zero_division()),
        TrueDiv => a / b,
        Div | Mod => {
            let (mut rest, mut quotient) = (a % b, (a - a % b) / b);
            if rest != 0.0 && (rest < 0.0) != (b < 0.0) {
                (rest, quotient) = (rest + b, quotient - 1.0);
            }
            match operator {
                Mod if rest == 0.0 => 0f64.copysign(b),
                Mod => rest,
                _ if quotient == 0.0 => 0f64.copysign(a / b),
                _ => quotient.floor() + f64::from(quotient - quotient.floor() > 0.5),
            }
        }
        Pow if a == 0.0 && b < 0.0 && b.is_finite() => return Err(zero_division()),
        Pow if !a.is_finite() || !b.is_finite() => a.powf(b),
        Pow if a < 0.0 && b.fract() != 0.0 => {
            return Err(exception("ValueError", "a fractional power of a negative number is complex"));
        }
        Pow => finite(a.powf(b))?,
        Shl | Shr | And | Or | Xor => {
            return Err(exception("TypeError", format_args!("`{}` takes no float", operator.sign())));
        }
    })
}

/// An operation on two numbers.
pub fn apply(a: &Value, operator: Operator, b: &Value) -> Result<Value> {
    if let (Value::Bool(a), And | Or | Xor, Value::Bool(b)) = (a, operator, b) {
        return Ok(Value::Bool(on_wide((*a).into(), operator, (*b).into()) == Some(1)));
    }
    if let Some(n) = a.small().zip(b.small()).and_then(|(a, b)| on_wide(a.into(), operator, b.into())) {
        return Ok(Value::wide(n));
    }
    let is_exact = |n: &Value| n.small().is_some_and(|n| n.unsigned_abs() <= 1 << 53);
    if !a.is_integer()
        || !b.is_integer()
        || operator == Pow && b.index()? < 0
        || operator == TrueDiv && is_exact(a) && is_exact(b)
    {
        return on_floats(a.float()?, operator, b.float()?).map(Value::Float);
    }
    let (a, b) = (a.integer()?, b.integer()?);
    if operator == TrueDiv && !b.is_zero() {
        ratio(&a, &b).map(Value::Float)
    } else {
        on_big(&a, operator, &b).map(Value::big)
    }
}

/// A number as an integer, where a float is first rounded as asked.
pub fn whole(value: &Value, round: fn(f64) -> f64) -> Result<Value> {
    let Value::Float(x) = value else { return value.integer().map(Value::big) };
    let error = || {
        exception(
            if x.is_nan() { "ValueError" } else { "OverflowError" },
            format_args!("{x} is not an integer"),
        )
    };
    BigInt::from_f64(round(*x)).map(Value::big).ok_or_else(error)
}

/// `round(value, digits)`. A tie goes to the even neighbour.
pub fn round(value: &Value, digits: i128) -> Result<Value> {
    let nearest = |n: &BigInt, unit: &BigInt, above: bool| {
        let (quotient, rest) = n.div_mod_floor(unit);
        let twice: BigInt = rest * 2;
        let up = twice > *unit || twice == *unit && (above || quotient.is_odd());
        (quotient + u8::from(up)) * unit
    };
    let unit = || on_big(&10.into(), Pow, &(-digits).into());
    Ok(match *value {
        Value::Float(x) if !x.is_finite() || digits > 400 => Value::Float(x),
        Value::Float(x) if digits >= 0 => {
            Value::Float(format!("{x:.*}", digits as usize).parse().unwrap_or(x))
        }
        Value::Float(x) => {
            let rounded = nearest(&whole(value, f64::floor)?.integer()?, &unit()?, x != x.floor());
            Value::Float(Value::big(rounded).float()?.copysign(x))
        }
        _ if digits >= 0 => Value::big(value.integer()?),
        _ => Value::big(nearest(&value.integer()?, &unit()?, false)),
    })
}

/// The logarithm of an integer of any size, from that of a float. One that is too large is split as x * 2^k first.
pub fn logarithm(n: &BigInt, of_float: impl Fn(f64) -> Result<f64>) -> Result<f64> {
    if let Some(x) = n.to_f64().filter(|x| x.is_finite()) {
        return of_float(x);
    }
    let (x, k) = (ratio(n, &(BigInt::from(1) << n.bits()))?, n.bits() as f64);
    let (x, k) = if x == 1.0 { (0.5, k + 1.0) } else { (x, k) };
    Ok(of_float(x)? + of_float(2.0)? * k)
}

/// `hash`, which for a number is its residue modulo a prime, with its sign.
pub fn hash(value: &Value) -> Result<i64> {
    const BITS: i32 = 61;
    let (n, power) = match *value {
        Value::Float(x) if x.is_infinite() => return Ok(314159 * x.signum() as i64),
        Value::Float(x) if !x.is_nan() => {
            let (digits, power, sign) = num_traits::float::FloatCore::integer_decode(x);
            (BigInt::from(digits) * sign, i32::from(power).rem_euclid(BITS))
        }
        _ => (
            value.integer().map_err(|error| error.with_hint("Python fixes the hashes of numbers alone"))?,
            0,
        ),
    };
    let residue = ((n << power) % ((1i64 << BITS) - 1)).to_i64().expect("a residue");
    Ok(if residue == -1 { -2 } else { residue })
}

/// The character with this number. `outside` is the exception if there is none.
pub fn letter(value: &Value, outside: &str) -> Result<char> {
    match u32::try_from(value.index()?) {
        Ok(0xD800..=0xDFFF) => {
            Err(exception("ValueError", "a string of a rule file cannot hold a surrogate"))
        }
        code => code
            .ok()
            .and_then(char::from_u32)
            .ok_or_else(|| exception(outside, "no character has this number")),
    }
}

/// `float(text)`, for a [numeral](super::letters::numeral).
pub fn parse_float(text: &str) -> Result<f64> {
    let is_digit = |place: usize| text.as_bytes().get(place).is_some_and(u8::is_ascii_digit);
    let is_spaced =
        text.match_indices('_').all(|(place, _)| is_digit(place.wrapping_sub(1)) && is_digit(place + 1));
    text.replace('_', "")
        .parse()
        .ok()
        .filter(|_| is_spaced)
        .ok_or_else(|| exception("ValueError", "this is not a float"))
}

/// `int(text, base)`, for a numeral.
pub fn parse(text: &str, base: i128) -> Result<Value> {
    let refusal = || exception("ValueError", format_args!("this is not an integer in base {base}"));
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let prefixed = [("0b", 2), ("0o", 8), ("0x", 16)]
        .into_iter()
        .find(|&(prefix, own)| digits.starts_with(prefix) && [0, own].contains(&base));
    let (digits, base) = match prefixed {
        Some((_, own)) => (digits[2..].strip_prefix('_').unwrap_or(&digits[2..]), own),
        None if base == 0 && digits.starts_with('0') && digits.contains(|c| c != '0' && c != '_') => {
            return Err(refusal());
        }
        None => (digits, if base == 0 { 10 } else { base }),
    };
    if !(2..=36).contains(&base) || digits.split('_').any(|run| run.is_empty() || run.starts_with(['+', '-']))
    {
        return Err(refusal());
    }
    fits(digits.len() as u64 * u64::from(base.ilog2()))?;
    let size = BigInt::parse_bytes(digits.as_bytes(), base as u32).ok_or_else(refusal)?;
    Ok(Value::big(if text.starts_with('-') { -size } else { size }))
}

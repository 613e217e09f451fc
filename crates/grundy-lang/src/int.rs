//! Python's integers. Small ones need no allocation, and large ones pay for their time and size first.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use grundy_core::{Error, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::ast::Operator;
use crate::limits::{MAX_BITS, Meter, too_many_bits};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Int {
    Small(i64),
    /// Never fits an `i64`, so that equal integers have one form.
    Big(Arc<BigInt>),
}

use Int::{Big, Small};

impl From<i64> for Int {
    fn from(n: i64) -> Self {
        Small(n)
    }
}

impl From<usize> for Int {
    fn from(n: usize) -> Self {
        i64::try_from(n).map_or_else(|_| Big(Arc::new(n.into())), Small)
    }
}

impl From<Int> for BigInt {
    #[inline]
    fn from(n: Int) -> Self {
        match n {
            Small(n) => n.into(),
            Big(n) => Arc::unwrap_or_clone(n),
        }
    }
}

impl Ord for Int {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Small(a), Small(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Int {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Int {
    pub const ZERO: Int = Small(0);
    pub const ONE: Int = Small(1);

    pub fn new(n: BigInt) -> Result<Int> {
        fits(n.bits())?;
        Ok(n.to_i64().map_or_else(|| Big(Arc::new(n)), Small))
    }

    /// Reads a literal in any base.
    pub fn parse(literal: &str) -> Result<Int> {
        let literal = literal.replace('_', "").to_ascii_lowercase();
        let (radix, digits) = match literal.split_at_checked(2) {
            Some(("0x", digits)) => (16u32, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (10, &*literal),
        };
        // Reading decimals takes quadratic time, so a lower bound on the size comes first.
        fits(digits.trim_start_matches('0').len().saturating_sub(1) as u64 * u64::from(radix.ilog2()))?;
        let n = BigInt::parse_bytes(digits.as_bytes(), radix);
        Int::new(n.ok_or_else(|| Error::input("this number is malformed"))?)
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match self {
            Small(n) => Cow::Owned((*n).into()),
            Big(n) => Cow::Borrowed(n),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Small(n) => *n < 0,
            Big(n) => n.is_negative(),
        }
    }

    /// The nearest `usize`.
    pub fn clamped(&self) -> usize {
        match self {
            _ if self.is_negative() => 0,
            Small(n) => usize::try_from(*n).unwrap_or(usize::MAX),
            Big(_) => usize::MAX,
        }
    }

    pub fn bits(&self) -> u64 {
        match self {
            Small(n) => u64::from(64 - n.unsigned_abs().leading_zeros()),
            Big(n) => n.bits(),
        }
    }

    pub fn ones(&self) -> u64 {
        self.big().magnitude().count_ones()
    }

    fn words(&self) -> u64 {
        self.bits() / 64 + 1
    }

    /// How many items it counts as.
    #[inline]
    pub fn size(&self) -> usize {
        match self {
            Small(_) => 1,
            Big(n) => 1 + n.bits() as usize / 256,
        }
    }

    #[inline]
    pub fn apply(&self, operator: Operator, other: &Int, meter: &mut Meter) -> Result<Int> {
        if let (&Small(a), &Small(b)) = (self, other)
            && let Some(n) = apply_small(a, operator, b)
        {
            return Ok(Small(n));
        }
        built(self.apply_big(operator, other, meter)?, meter)
    }

    fn apply_big(&self, operator: Operator, other: &Int, meter: &mut Meter) -> Result<BigInt> {
        let (a, b) = (&*self.big(), &*other.big());
        meter.step(8 + (self.words() + other.words()) / 4)?;
        Ok(match operator {
            Operator::Add => a + b,
            Operator::Sub => a - b,
            Operator::And => a & b,
            Operator::Or => a | b,
            Operator::Xor => a ^ b,
            Operator::Mul => {
                fits((a.bits() + b.bits()).saturating_sub(1))?;
                meter.step(self.words() * other.words() / 32)?;
                a * b
            }
            Operator::Div | Operator::Mod if other.is_zero() => return Err(Error::input("division by zero")),
            Operator::Div | Operator::Mod => {
                meter.step((self.words().saturating_sub(other.words()) + 1) * (other.words() + 8) / 8)?;
                if operator == Operator::Div { a.div_floor(b) } else { a.mod_floor(b) }
            }
            Operator::Shl | Operator::Shr if other.is_negative() => {
                return Err(Error::input("cannot shift by a negative number of bits"));
            }
            Operator::Shr => a >> (other.clamped() as u64).min(a.bits()),
            Operator::Shl if self.is_zero() => BigInt::ZERO,
            Operator::Shl => {
                fits(a.bits().saturating_add(other.clamped() as u64))?;
                a << other.clamped()
            }
            Operator::Pow => power(a, b, meter)?,
        })
    }

    pub fn negated(&self, meter: &mut Meter) -> Result<Int> {
        Int::ZERO.apply(Operator::Sub, self, meter)
    }

    pub fn abs(self, meter: &mut Meter) -> Result<Int> {
        if self.is_negative() { self.negated(meter) } else { Ok(self) }
    }

    /// Euclid's algorithm, paid for one division at a time.
    pub fn gcd(mut self, mut other: Int, meter: &mut Meter) -> Result<Int> {
        while !other.is_zero() {
            meter.step(1)?;
            let rest = self.apply(Operator::Mod, &other, meter)?;
            (self, other) = (other, rest);
        }
        self.abs(meter)
    }

    pub fn isqrt(&self, meter: &mut Meter) -> Result<Int> {
        match self {
            _ if self.is_negative() => Err(Error::input("a negative number has no square root")),
            Small(n) => Ok(Small(n.isqrt())),
            Big(n) => {
                meter.step(64 + self.words() * (self.words() + 64) / 8)?;
                built(n.sqrt(), meter)
            }
        }
    }

    pub fn pow_mod(&self, exponent: &Int, modulus: &Int, meter: &mut Meter) -> Result<Int> {
        if modulus.is_zero() {
            return Err(Error::input("the modulus cannot be 0"));
        }
        let mut base = BigInt::from(self.apply(Operator::Mod, modulus, meter)?);
        let (words, modulus) = (modulus.words(), &*modulus.big());
        meter.step((exponent.bits() + 64) * (16 + words * words / 2))?;
        if exponent.is_negative() {
            meter.step(modulus.bits() * (16 + words))?;
            let inverse = base.modinv(&modulus.abs());
            base = inverse.ok_or_else(|| Error::input("the base has no inverse for this modulus"))?;
        }
        built(base.modpow(&exponent.big().abs(), modulus), meter)
    }
}

/// `None` leaves the case to the general route: an overflow, an error, or a rare sign.
#[inline]
fn apply_small(a: i64, operator: Operator, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mul => a.checked_mul(b),
        Operator::Div => (b > 0).then(|| a.div_euclid(b)),
        Operator::Mod => (b > 0).then(|| a.rem_euclid(b)),
        Operator::Pow => a.checked_pow(b.try_into().ok()?),
        Operator::Shl => (0..64).contains(&b).then(|| i128::from(a) << b)?.try_into().ok(),
        Operator::Shr => (b >= 0).then(|| a >> b.min(63)),
        Operator::And => Some(a & b),
        Operator::Or => Some(a | b),
        Operator::Xor => Some(a ^ b),
    }
}

fn power(base: &BigInt, exponent: &BigInt, meter: &mut Meter) -> Result<BigInt> {
    if exponent.is_negative() {
        return Err(Error::input("a negative power is a fraction, and the notation has integers only"));
    }
    if base.bits() <= 1 && exponent.is_positive() {
        return Ok(if exponent.is_odd() { base.clone() } else { base.abs() });
    }
    let exponent = exponent.to_u32().ok_or_else(too_many_bits)?;
    // This is at least half the true size, so little is wasted on a result that is then refused.
    let bits = base.bits().saturating_sub(1) * u64::from(exponent);
    fits(bits)?;
    meter.step(bits / 64 + (bits / 64).pow(2) / 64)?;
    Ok(base.pow(exponent))
}

fn fits(bits: u64) -> Result<()> {
    if bits > MAX_BITS { Err(too_many_bits()) } else { Ok(()) }
}

fn built(n: BigInt, meter: &mut Meter) -> Result<Int> {
    let n = Int::new(n)?;
    meter.build(n.size() - 1)?;
    Ok(n)
}

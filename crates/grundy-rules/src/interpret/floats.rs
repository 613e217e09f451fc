//! The functions of `math` on floats.

use grundy_core::{Error, Result};

use super::library::Native::{self, *};
use super::number;
use super::value::{Value, exception};

fn domain_error() -> Error {
    exception("ValueError", "math domain error")
}

fn on_float(native: Native, x: f64) -> Result<f64> {
    let is_pole = x <= 0.0 && x.fract() == 0.0;
    let is_defined = match native {
        Sqrt => x >= 0.0,
        Log | Log2 | Log10 => x > 0.0,
        Sin | Cos | Tan => x.is_finite(),
        Asin | Acos => x.abs() <= 1.0,
        Log1p => x > -1.0,
        Acosh => x >= 1.0,
        Atanh => x.abs() < 1.0,
        Gamma => !is_pole && x != f64::NEG_INFINITY,
        Lgamma => !is_pole,
        _ => true,
    };
    if !is_defined && !x.is_nan() {
        return Err(domain_error());
    }
    let function = match native {
        Sqrt => f64::sqrt,
        Cbrt => f64::cbrt,
        Exp => f64::exp,
        Exp2 => f64::exp2,
        Expm1 => f64::exp_m1,
        Log1p => f64::ln_1p,
        Asin => f64::asin,
        Acos => f64::acos,
        Atan => f64::atan,
        Sinh => f64::sinh,
        Cosh => f64::cosh,
        Tanh => f64::tanh,
        Asinh => libm::asinh,
        Acosh => libm::acosh,
        Atanh => libm::atanh,
        Erf => libm::erf,
        Erfc => libm::erfc,
        Gamma => libm::tgamma,
        Lgamma => libm::lgamma,
        Ulp => ulp,
        Log => f64::ln,
        Log2 => f64::log2,
        Log10 => f64::log10,
        Sin => f64::sin,
        Cos => f64::cos,
        _ => f64::tan,
    };
    if x.is_finite() { number::finite(function(x)) } else { Ok(function(x)) }
}

fn ulp(x: f64) -> f64 {
    match x.abs() {
        f64::MAX => f64::MAX - f64::MAX.next_down(),
        size if size.is_finite() => size.next_up() - size,
        size => size,
    }
}

/// A function of one number.
pub fn on_one(native: Native, x: &Value) -> Result<f64> {
    match (native, x) {
        (Log | Log2 | Log10, Value::Big(n)) => number::logarithm(n, |x| on_float(native, x)),
        _ => on_float(native, x.float()?),
    }
}

/// A function of two.
pub fn on_two(native: Native, first: &Value, second: &Value) -> Result<f64> {
    if native == Log {
        return number::on_floats(
            on_one(Log, first)?,
            grundy_lang::script::Operator::TrueDiv,
            on_one(Log, second)?,
        );
    }
    let x = first.float()?;
    if native == Ldexp {
        let scaled = libm::scalbn(x, second.index()?.clamp(-9999, 9999) as i32);
        return if x.is_finite() { number::finite(scaled) } else { Ok(x) };
    }
    let y = second.float()?;
    let result = match native {
        Atan2 => x.atan2(y),
        Copysign => x.copysign(y),
        Hypot => x.hypot(y),
        Nextafter if x == y => y,
        Nextafter => libm::nextafter(x, y),
        Remainder => libm::remainder(x, y),
        _ => x % y,
    };
    if result.is_nan() && !x.is_nan() && !y.is_nan() { Err(domain_error()) } else { Ok(result) }
}

/// The two parts of a float that `frexp` or `modf` gives.
pub fn parts(native: Native, x: f64) -> [Value; 2] {
    if native == Modf {
        return <[f64; 2]>::from(libm::modf(x)).map(Value::Float);
    }
    let (mantissa, exponent) = libm::frexp(x);
    [Value::Float(mantissa), Value::Int(exponent.into())]
}

//! `format`: one value, laid out as a spec says.

use grundy_core::{Error, Result};
use num_traits::Signed;

use super::value::{Value, exception};
use super::{Vm, number, text};

/// The digits after the point. A float has no more than 1,074 that are not 0.
const MAX_PRECISION: usize = 10_000;

/// `[[fill]align][sign][z][#][0][width][,|_][.precision][style]`.
#[derive(Clone, Copy, Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub unsigned_zero: bool,
    pub alternate: bool,
    pub width: usize,
    pub separator: Option<char>,
    pub precision: Option<usize>,
    pub style: Option<char>,
}

/// Takes the next character, if it is one of these.
pub fn take(rest: &mut &[char], among: &str) -> Option<char> {
    rest.first().filter(|&&next| among.contains(next)).and_then(|_| rest.split_off_first().copied())
}

/// Takes the digits that come next, if there are any.
pub fn take_count(rest: &mut &[char]) -> Option<usize> {
    let digits = std::iter::from_fn(|| take(rest, "0123456789")?.to_digit(10));
    digits.fold(None, |count, digit| {
        Some(count.unwrap_or(0usize).saturating_mul(10).saturating_add(digit as usize))
    })
}

impl Spec {
    fn parse(mut rest: &[char], is_number: bool) -> Option<Self> {
        let rest = &mut rest;
        let fill =
            if let [_, '<' | '>' | '^' | '=', ..] = rest { rest.split_off_first().copied() } else { None };
        let (align, sign, unsigned_zero) = (take(rest, "<>^="), take(rest, "+- "), take(rest, "z").is_some());
        let (alternate, zero) =
            (take(rest, "#").is_some(), fill.is_none().then(|| take(rest, "0")).flatten());
        let (width, separator) = (take_count(rest).unwrap_or(0), take(rest, ",_"));
        let precision = if take(rest, ".").is_some() { Some(take_count(rest)?) } else { None };
        let (fill, align) = (fill.or(zero), align.or((zero.is_some() && is_number).then_some('=')));
        let style = rest.split_off_first().copied();
        rest.is_empty().then_some(Self {
            fill,
            align,
            sign,
            unsigned_zero,
            alternate,
            width,
            separator,
            precision,
            style,
        })
    }

    fn suits(&self, value: &Value) -> bool {
        let is_bare = self.sign.is_none() && !self.alternate && self.separator.is_none();
        let is_whole = value.is_integer() && self.precision.is_none() && !self.unsigned_zero;
        match (value, self.style) {
            (Value::Str(_), style) => {
                matches!(style, None | Some('s')) && is_bare && !self.unsigned_zero && self.align != Some('=')
            }
            (_, Some('n')) if self.separator.is_some() => false,
            (_, Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) | (Value::Float(_), None | Some('n')) => true,
            (_, None | Some('d' | 'n')) => is_whole,
            (_, Some('b' | 'o' | 'x' | 'X')) => is_whole && self.separator != Some(','),
            (_, style) => style == Some('c') && is_whole && is_bare,
        }
    }

    /// A float that is not negative, in lower case.
    fn float(&self, x: f64) -> String {
        let scientific = |places: usize| {
            let text = format!("{x:.places$e}");
            let (digits, power) = text.split_once('e').expect("a power of ten");
            (digits.to_owned(), power.parse::<i64>().expect("a power of ten"))
        };
        let suffix = |power: i64| format!("e{power:+03}");
        let (mut digits, power) = match (self.style, self.precision.unwrap_or(6)) {
            _ if !x.is_finite() => return text::float(x),
            (Some('f' | 'F' | '%'), places) => (format!("{x:.places$}"), String::new()),
            (Some('e' | 'E'), places) => (scientific(places).0, suffix(scientific(places).1)),
            (None, _) if self.precision.is_none() => {
                let mut digits = text::float(x);
                let power = digits.split_off(digits.find('e').unwrap_or(digits.len()));
                (digits, power)
            }
            (style, figures) => {
                // With no style a whole number gets ".0", which counts as a figure.
                let places = figures.max(1) - 1;
                let (digits, power) = scientific(places);
                let is_plain = (-4..places as i64 + i64::from(style.is_some())).contains(&power);
                let mut digits =
                    if is_plain { format!("{x:.*}", (places as i64 - power) as usize) } else { digits };
                if !self.alternate && digits.contains('.') {
                    digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
                }
                if is_plain && style.is_none() && !digits.contains('.') {
                    digits += ".0";
                }
                (digits, if is_plain { String::new() } else { suffix(power) })
            }
        };
        if self.alternate && !digits.contains('.') {
            digits.push('.');
        }
        digits + &power
    }

    /// The digits in groups, after as many zeros as make them `least` long.
    fn grouped(&self, digits: &str, least: usize) -> String {
        let Some(separator) = self.separator.filter(|_| !digits.is_empty()) else { return digits.into() };
        let size = if matches!(self.style, Some('b' | 'o' | 'x' | 'X')) { 4 } else { 3 };
        let (mut backwards, mut rest) = (String::new(), digits.chars().rev().peekable());
        while rest.peek().is_some() || backwards.len() < least {
            backwards.extend((backwards.len() % (size + 1) == size).then_some(separator));
            backwards.push(rest.next().unwrap_or('0'));
        }
        backwards.chars().rev().collect()
    }
}

fn refusal(name: &str, value: &Value, spec: &[char]) -> Error {
    exception(name, format_args!("a `{}` cannot take the format {:?}", value.kind(), String::from_iter(spec)))
}

impl Vm<'_> {
    pub fn format(&mut self, value: &Value, given: &[char]) -> Result<String> {
        let is_number = value.is_integer() || matches!(value, Value::Float(_));
        if given.is_empty() {
            return self.text(value, 's');
        } else if !is_number && !matches!(value, Value::Str(_)) {
            return Err(refusal("TypeError", value, given));
        }
        let spec = Spec::parse(given, is_number).filter(|spec| spec.suits(value));
        self.lay_out(value, spec.ok_or_else(|| refusal("ValueError", value, given))?)
    }

    /// The spec suits the value, except that an integer may have a precision, which is its least number of digits.
    pub fn lay_out(&mut self, value: &Value, spec: Spec) -> Result<String> {
        self.afford(16 * spec.width as i128)?;
        let sign = |is_negative| {
            String::from_iter(if is_negative { Some('-') } else { spec.sign.filter(|&sign| sign != '-') })
        };
        // The sign with any prefix, the digits that may be grouped, and the rest.
        let (head, digits, tail) = match (value, spec.style) {
            (Value::Str(text), _) => (
                String::new(),
                String::new(),
                text.iter().take(spec.precision.unwrap_or(usize::MAX)).collect(),
            ),
            (_, Some('c')) => (String::new(), String::new(), number::letter(value, "OverflowError")?.into()),
            _ if spec.precision > Some(MAX_PRECISION) => {
                return Err(exception("ValueError", format_args!("a precision is at most {MAX_PRECISION}")));
            }
            (Value::Float(_), _) | (_, Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) => {
                let is_percent = spec.style == Some('%');
                let x = value.float()? * if is_percent { 100.0 } else { 1.0 };
                let mut digits = spec.float(x.abs());
                let is_zero = spec.unsigned_zero && digits.parse() == Ok(0.0);
                let tail =
                    digits.split_off(digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len()));
                let head = sign(x.is_sign_negative() && !x.is_nan() && !is_zero);
                (head, digits, tail + if is_percent { "%" } else { "" })
            }
            (_, style) => {
                let n = value.integer()?;
                self.spend(n.bits() as usize)?;
                let (radix, prefix) = match style {
                    Some('b') => (2, "0b"),
                    Some('o') => (8, "0o"),
                    Some('x' | 'X') => (16, "0x"),
                    _ => (10, ""),
                };
                let digits =
                    format!("{:0>1$}", n.magnitude().to_str_radix(radix), spec.precision.unwrap_or(0));
                (sign(n.is_negative()) + if spec.alternate { prefix } else { "" }, digits, String::new())
            }
        };
        let recased = |text: String| {
            if spec.style.is_some_and(char::is_uppercase) { text.to_uppercase() } else { text }
        };
        let room = spec.width.saturating_sub(head.len() + tail.chars().count());
        let digits =
            spec.grouped(&digits, if (spec.fill, spec.align) == (Some('0'), Some('=')) { room } else { 0 });
        let (room, head, body) = (room.saturating_sub(digits.len()), recased(head), recased(digits + &tail));
        let pad = |count: usize| String::from_iter(std::iter::repeat_n(spec.fill.unwrap_or(' '), count));
        Ok(match spec.align.unwrap_or(if let Value::Str(_) = value { '<' } else { '>' }) {
            '<' => head + &body + &pad(room),
            '>' => pad(room) + &head + &body,
            '=' => head + &pad(room) + &body,
            _ => pad(room / 2) + &head + &body + &pad(room - room / 2),
        })
    }
}

//! Strings with fields to fill: `text % values` and `text.format(...)`.

use grundy_core::{Error, Result};

use super::format::{Spec, take, take_count};
use super::value::{Value, exception};
use super::{Vm, number};

fn malformed(what: &str) -> Error {
    exception("ValueError", format_args!("a format has {what}"))
}

/// Takes all that comes before the first of these characters.
fn take_until<'a>(rest: &mut &'a [char], ends: &str) -> &'a [char] {
    let len = rest.iter().position(|&letter| ends.contains(letter)).unwrap_or(rest.len());
    rest.split_off(..len).unwrap_or_default()
}

/// The arguments of `format`, and how its fields have chosen among them.
struct Fields<'a> {
    given: &'a [Value],
    named: &'a [(String, Value)],
    counted: usize,
    is_numbered: bool,
}

impl Fields<'_> {
    fn get(&mut self, name: &[char]) -> Result<Value> {
        let mut rest = name;
        let place = match take_count(&mut rest) {
            _ if !rest.is_empty() => {
                let found = self.named.iter().find(|(own, _)| own.chars().eq(name.iter().copied()));
                return found
                    .map(|(_, value)| value.clone())
                    .ok_or_else(|| exception("KeyError", String::from_iter(name)));
            }
            Some(place) => {
                self.is_numbered = true;
                place
            }
            None => {
                self.counted += 1;
                self.counted - 1
            }
        };
        if self.is_numbered && self.counted > 0 {
            return Err(malformed("fields with numbers and fields without"));
        }
        self.given
            .get(place)
            .cloned()
            .ok_or_else(|| exception("IndexError", "a format has too few arguments"))
    }
}

impl Vm<'_> {
    fn extend(&mut self, out: &mut String, more: &str) -> Result<()> {
        self.afford(if out.len() + more.len() > out.capacity() {
            8 * (out.len() + more.len()) as i128
        } else {
            8
        })?;
        out.push_str(more);
        Ok(())
    }

    /// `text % values`.
    pub fn percent(&mut self, mut rest: &[char], values: &Value) -> Result<String> {
        let (rest, mut out) = (&mut rest, String::new());
        let mut given =
            if let Value::Tuple(all) = values { &all[..] } else { std::slice::from_ref(values) }.iter();
        let mut next =
            || given.next().cloned().ok_or_else(|| exception("TypeError", "a format has too few arguments"));
        let is_mapping = matches!(values, Value::Dict(_) | Value::List(_) | Value::Range(_));
        loop {
            self.extend(&mut out, &String::from_iter(take_until(rest, "%")))?;
            if take(rest, "%").is_none() {
                break;
            } else if take(rest, "%").is_some() {
                out.push('%');
                continue;
            }
            let mut keyed = None;
            if take(rest, "(").is_some() {
                let key = Value::str(take_until(rest, ")").iter().copied());
                take(rest, ")").ok_or_else(|| malformed("a key with no end"))?;
                keyed = Some(self.item(values, &key)?);
            }
            let flags = String::from_iter(std::iter::from_fn(|| take(rest, "#0-+ ")));
            let mut count = |rest: &mut &[char]| match take(rest, "*") {
                Some(_) => next()?.index().map(|n| n.clamp(i64::MIN.into(), i64::MAX.into())),
                None => Ok(take_count(rest).unwrap_or(0) as i128),
            };
            let width = count(rest)?;
            let precision = take(rest, ".").map(|_| count(rest)).transpose()?.map(|n| n.max(0) as usize);
            take(rest, "hlL");
            let style = *rest.split_off_first().ok_or_else(|| malformed("a `%` at its end"))?;
            let value = keyed.map_or_else(&mut next, Ok)?;
            let (value, style, precision) = match (style, value) {
                ('s' | 'r' | 'a', value) => (Value::str(self.text(&value, style)?.chars()), 's', precision),
                ('c', value) if matches!(value.letters(), Ok([_])) => (value, 's', None),
                ('c', value) => (Value::str([number::letter(&value, "OverflowError")?]), 's', None),
                ('d' | 'i' | 'u', value) => (number::whole(&value, f64::trunc)?, 'd', precision),
                ('o' | 'x' | 'X', value) => (Value::big(value.integer()?), style, precision),
                ('e' | 'E' | 'f' | 'F' | 'g' | 'G', value) => {
                    (Value::Float(value.float()?), style, precision)
                }
                _ => return Err(malformed(&format!("the unknown style `%{style}`"))),
            };
            let is_left = flags.contains('-') || width < 0;
            let fill = (flags.contains('0') && !is_left && style != 's').then_some('0');
            let spec = Spec {
                fill,
                align: Some(if is_left { '<' } else { fill.map_or('>', |_| '=') }),
                sign: ['+', ' '].into_iter().find(|&sign| flags.contains(sign)),
                alternate: flags.contains('#'),
                width: width.unsigned_abs() as usize,
                precision,
                style: Some(style),
                ..Spec::default()
            };
            self.lay_out(&value, spec).and_then(|field| self.extend(&mut out, &field))?;
        }
        if next().is_ok() && !is_mapping {
            return Err(exception("TypeError", "a format has too many arguments"));
        }
        Ok(out)
    }

    /// `text.format(*given, **named)`.
    pub fn fill(&mut self, text: &[char], given: &[Value], named: &[(String, Value)]) -> Result<String> {
        self.fill_within(text, &mut Fields { given, named, counted: 0, is_numbered: false }, 2)
    }

    /// The spec of a field may have fields, up to so many levels.
    fn fill_within(&mut self, mut rest: &[char], fields: &mut Fields, levels: usize) -> Result<String> {
        let (rest, mut out) = (&mut rest, String::new());
        loop {
            self.extend(&mut out, &String::from_iter(take_until(rest, "{}")))?;
            let Some(brace) = take(rest, "{}") else { return Ok(out) };
            if take(rest, &brace.to_string()).is_some() {
                out.push(brace);
                continue;
            }
            let mut depth = 1;
            let end = rest.iter().position(|&letter| {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                depth == 0
            });
            let end = end
                .filter(|_| brace == '{' && levels > 0)
                .ok_or_else(|| malformed("a brace out of place"))?;
            let field = &mut &rest.split_off(..=end).unwrap_or_default()[..end];
            let mut value = self.field(field, fields)?;
            if take(field, "!").is_some() {
                let conversion =
                    *field.split_off_first().ok_or_else(|| malformed("a `!` at the end of a field"))?;
                value = Value::str(self.text(&value, conversion)?.chars());
            }
            if take(field, ":").is_none() && !field.is_empty() {
                return Err(malformed("a field that makes no sense"));
            }
            let spec = Vec::from_iter(self.fill_within(field, fields, levels - 1)?.chars());
            self.format(&value, &spec).and_then(|field| self.extend(&mut out, &field))?;
        }
    }

    /// Takes the name of a field, with any `[index]` and `.attribute` after it.
    fn field(&mut self, rest: &mut &[char], fields: &mut Fields) -> Result<Value> {
        let mut value = fields.get(take_until(rest, ".[!:"))?;
        while let Some(mark) = take(rest, ".[") {
            let name = take_until(rest, if mark == '.' { ".[!:" } else { "]" });
            let (text, mut after) = (String::from_iter(name), name);
            value = if mark == '.' {
                let missing = || exception("AttributeError", format_args!("a format cannot show `.{text}`"));
                value.part(&text).ok_or_else(missing)?
            } else {
                take(rest, "]")
                    .filter(|_| !name.is_empty())
                    .ok_or_else(|| malformed("an index that makes no sense"))?;
                let place = take_count(&mut after).filter(|_| after.is_empty());
                self.item(
                    &value,
                    &place.map_or_else(|| Value::str(text.chars()), |place| Value::wide(place as i128)),
                )?
            };
        }
        Ok(value)
    }
}

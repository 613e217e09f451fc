//! Values as Python writes them.

use std::fmt::Write;

use grundy_core::Result;

use super::value::{Value, View, exception};
use super::{MAX_DEPTH, Vm, letters, too_deep};

pub fn float(x: f64) -> String {
    let scientific = format!("{x:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        None => scientific.to_lowercase(),
        Some((_, -4..16)) => {
            if x.fract() == 0.0 {
                format!("{x:.1}")
            } else {
                x.to_string()
            }
        }
        Some((digits, power)) => format!("{digits}e{power:+03}"),
    }
}

fn escape(letter: char, out: &mut String) {
    _ = match u32::from(letter) {
        code @ ..=0xFF => write!(out, "\\x{code:02x}"),
        code @ ..=0xFFFF => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}

fn quote(text: &[char], out: &mut String) {
    let mark = if text.contains(&'\'') && !text.contains(&'"') { '"' } else { '\'' };
    out.push(mark);
    for &letter in text {
        match letter {
            '\n' | '\r' | '\t' | '\\' => out.extend(letter.escape_default()),
            _ if letter == mark => out.extend(['\\', mark]),
            _ if !letters::is_printable(letter) => escape(letter, out),
            _ => out.push(letter),
        }
    }
    out.push(mark);
}

impl Vm<'_> {
    pub fn repr(&mut self, value: &Value) -> Result<String> {
        let mut out = String::new();
        self.write(value, &mut out, &mut Vec::new()).map(|()| out)
    }

    /// `str`, `repr` or `ascii`, by its first letter.
    pub fn text(&mut self, value: &Value, conversion: char) -> Result<String> {
        match (conversion, value) {
            ('s', Value::Str(text)) => self.spend(text.len()).map(|()| text.iter().collect()),
            ('s' | 'r', _) => self.repr(value),
            ('a', _) => Ok(self.repr(value)?.chars().fold(String::new(), |mut out, letter| {
                if letter.is_ascii() {
                    out.push(letter)
                } else {
                    escape(letter, &mut out)
                }
                out
            })),
            _ => Err(exception("ValueError", format_args!("there is no conversion `!{conversion}`"))),
        }
    }

    /// For a message.
    pub fn brief(&mut self, value: &Value) -> String {
        self.repr(value)
            .map_or_else(|_| format!("a `{}`", value.kind()), |text| text.chars().take(100).collect())
    }

    /// `around` has the address of each container that it is in.
    fn write(&mut self, value: &Value, out: &mut String, around: &mut Vec<usize>) -> Result<()> {
        if out.capacity() - out.len() < 64 {
            self.afford(8 * out.len() as i128)?;
            out.reserve(out.len() + 64);
        }
        let (open, close) = match value {
            _ if around.len() > MAX_DEPTH => return Err(too_deep()),
            Value::Tuple(items) => ("(", if items.len() == 1 { ",)" } else { ")" }),
            Value::List(_) => ("[", "]"),
            Value::Set(_) if !value.truth() => ("set(", ")"),
            Value::Frozen(_) if !value.truth() => ("frozenset(", ")"),
            Value::Frozen(_) => ("frozenset({", "})"),
            Value::Set(_) | Value::Dict(_) => ("{", "}"),
            Value::View(View::Keys, _) => ("dict_keys([", "])"),
            Value::View(View::Values, _) => ("dict_values([", "])"),
            Value::View(View::Items, _) => ("dict_items([", "])"),
            Value::Object(object) if let Some((name, fields)) = self.record_names(object) => {
                out.extend([&name, "("]);
                around.push(value.address());
                for (place, (field, item)) in fields.iter().zip(self.collect(&object.contents)?).enumerate() {
                    out.extend([if place == 0 { "" } else { ", " }, field, "="]);
                    self.write(&item, out, around)?;
                }
                around.pop();
                out.push(')');
                return Ok(());
            }
            Value::Str(letters) => return self.spend(letters.len()).map(|()| quote(letters, out)),
            _ => return self.plain_text(value).map(|text| out.push_str(&text)),
        };
        if around.contains(&value.address()) {
            out.extend([open, "...", close.trim_start_matches(',')]);
            return Ok(());
        }
        out.push_str(open);
        around.push(value.address());
        for (place, item) in self.collect(value)?.iter().enumerate() {
            out.push_str(if place == 0 { "" } else { ", " });
            self.write(item, out, around)?;
            if let Value::Dict(_) = value {
                out.push_str(": ");
                self.item(value, item).and_then(|entry| self.write(&entry, out, around))?;
            }
        }
        around.pop();
        out.push_str(close);
        Ok(())
    }

    fn plain_text(&mut self, value: &Value) -> Result<String> {
        Ok(match value {
            Value::None => "None".into(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Value::Int(n) => n.to_string(),
            Value::Big(n) => self.spend(n.bits() as usize).map(|()| n.to_string())?,
            Value::Float(x) => float(*x),
            Value::Range(range) if range.step == 1 => format!("range({}, {})", range.start, range.stop),
            Value::Range(range) => format!("range({}, {}, {})", range.start, range.stop, range.step),
            _ => {
                return Err(exception(
                    "TypeError",
                    format_args!("a `{}` has no text in a rule file", value.kind()),
                ));
            }
        })
    }
}

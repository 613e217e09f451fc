//! Reads a polynomial: a sum or difference of products of integers and letters, each with an optional exponent.

use grundy_core::{Data, Error, Result, Span};

use super::polynomial::{Field, Monomial, Polynomial};

/// The text of an argument that must be a polynomial.
pub fn text(data: &Data) -> Result<&str> {
    match data {
        Data::Str(text) => Ok(text),
        other => Err(Error::input(format!("a polynomial must be a string, not {}", other.kind()))
            .with_hint("put it in quotes, as in \"x^2+1\", and put `*` before a list of them")),
    }
}

pub fn polynomial(text: &str, span: Span, field: Field, letters: &[char]) -> Result<Polynomial> {
    let mut reader = Reader { text, at: 0, span, field, letters };
    let mut sum = Polynomial::default();
    let mut negative = reader.sign().unwrap_or(false);
    loop {
        let (monomial, coefficient) = reader.term()?;
        sum.add_term(monomial, if negative { field.negate(coefficient) } else { coefficient }, field);
        negative = match (reader.sign(), reader.peek()) {
            (Some(negative), _) => negative,
            (None, None) => return Ok(sum),
            (None, Some(_)) => return Err(reader.expected("`+`, `-` or `*`")),
        };
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    span: Span,
    field: Field,
    letters: &'a [char],
}

impl<'a> Reader<'a> {
    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_ascii_start();
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = self.peek() == Some(symbol);
        self.at += usize::from(found);
        found
    }

    /// Whether the sign is a minus, if there is one.
    fn sign(&mut self) -> Option<bool> {
        if self.eat('-') { Some(true) } else { self.eat('+').then_some(false) }
    }

    fn digits(&mut self) -> Option<&'a str> {
        self.peek().filter(char::is_ascii_digit)?;
        let start = self.at;
        self.at += self.text[start..].bytes().take_while(u8::is_ascii_digit).count();
        Some(&self.text[start..self.at])
    }

    fn term(&mut self) -> Result<(Monomial, u64)> {
        let (field, mut monomial, mut coefficient) = (self.field, Monomial::one(self.letters.len()), 1);
        loop {
            let (next, start) = (self.peek(), self.at);
            if let Some(digits) = self.digits() {
                let digit = |n: u64, digit: u8| field.reduce(10 * u128::from(n) + u128::from(digit - b'0'));
                coefficient =
                    field.times(coefficient, field.power(digits.bytes().fold(0, digit), self.exponent()?));
            } else if let Some(letter) = next.filter(char::is_ascii_lowercase) {
                self.at += 1;
                let unknown =
                    || self.fault(start, self.at, format!("`{letter}` is not a letter of the ring"));
                let place = self.letters.iter().position(|&known| known == letter).ok_or_else(unknown)?;
                let exponent = self.exponent()?;
                let too_high = || self.fault(start, self.at, "a degree must be below 2**64".into());
                monomial.degree = monomial.degree.checked_add(exponent).ok_or_else(too_high)?;
                monomial.exponents[place] += exponent;
            } else {
                return Err(self.expected("an integer or a lower-case letter"));
            }
            if !self.eat('*') {
                return Ok((monomial, coefficient));
            }
        }
    }

    fn exponent(&mut self) -> Result<u64> {
        if !self.eat('^') {
            return Ok(1);
        }
        let Some(digits) = self.digits() else { return Err(self.expected("the digits of an exponent")) };
        let start = self.at - digits.len();
        digits.parse().map_err(|_| self.fault(start, self.at, "an exponent must be below 2**64".into()))
    }

    fn expected(&mut self, what: &str) -> Error {
        let next = self.peek();
        let found = next.map_or("its end".into(), |symbol| format!("`{}`", symbol.escape_debug()));
        let end = self.at + next.map_or(1, char::len_utf8);
        self.fault(self.at, end, format!("expected {what}, not {found},")).with_hint(
            "write it out without brackets, with `*` for products and `^` for powers, as in \"2*x^2*y-1\"",
        )
    }

    /// Points into the string if it was typed as it stands, between two quotes.
    fn fault(&self, start: usize, end: usize, message: String) -> Error {
        let is_literal = (self.span.end - self.span.start) as usize == self.text.len() + 2;
        let inside = |offset: usize| self.span.start + 1 + offset as u32;
        Error::input(format!("{message} at character {} of the polynomial", start + 1)).at(if is_literal {
            Span { start: inside(start), end: inside(end) }
        } else {
            self.span
        })
    }
}

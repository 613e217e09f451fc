//! The lines of a certificate of either kind.

use grundy_core::{Budget, Result};

use crate::Failure;

/// It prints as a string of JSON.
pub fn quoted(text: &str) -> serde_json::Value {
    text.into()
}

/// The lines that are not blank or comments, each as its first word and the rest.
pub struct Lines<'a> {
    source: &'a mut dyn Iterator<Item = Result<String>>,
    budget: &'a Budget,
    pub number: usize,
    pub text: String,
}

impl<'a> Lines<'a> {
    /// Starts at the first one.
    pub fn new(source: &'a mut dyn Iterator<Item = Result<String>>, budget: &'a Budget) -> Result<Self> {
        let mut lines = Self { source, budget, number: 0, text: String::new() };
        lines.advance()?;
        Ok(lines)
    }

    /// At the end the line is empty.
    pub fn advance(&mut self) -> Result<()> {
        self.text.clear();
        while self.text.trim_start().is_empty() || self.text.trim_start().starts_with('#') {
            self.number += 1;
            if self.number.is_multiple_of(256) {
                self.budget.poll()?;
            }
            let Some(line) = self.source.next().transpose()? else {
                self.text.clear();
                break;
            };
            self.text = line;
        }
        Ok(())
    }

    pub fn split(&self) -> (&str, &str) {
        let text = self.text.trim();
        text.split_once([' ', '\t']).map_or((text, ""), |(head, rest)| (head, rest.trim_start()))
    }

    pub fn expected(&self, what: &str) -> Failure {
        Failure::Flaw(match self.text.is_empty() {
            true => format!("the file ends where {what} should be"),
            false => format!("line {}: expected {what}", self.number),
        })
    }

    /// Takes a line that starts with this word.
    pub fn field<T>(
        &mut self,
        name: &str,
        form: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let (head, rest) = self.split();
        let value =
            read(rest).filter(|_| head == name).ok_or_else(|| self.expected(&format!("`{name} {form}`")))?;
        self.advance()?;
        Ok(value)
    }
}

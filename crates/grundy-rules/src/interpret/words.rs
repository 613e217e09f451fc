//! The words that `move` gives to an option. Only the copy of a file that tells moves keeps them.

use grundy_core::{Error, Result};
use grundy_lang::script::Expr;
use hashbrown::HashMap;

use super::frame::Pause;
use super::held::Obj;
use super::value::{Scope, Term, Value};
use super::{Native, Vm};

/// Each option with its words, by its address. It is held, so that no other can take that.
#[derive(Default)]
pub struct Words(HashMap<usize, [Value; 2]>, usize);

/// The address of a position, and the number of its owners.
fn identity(option: &Value) -> Option<(usize, usize)> {
    match option {
        Value::Iter(call) => Some((call.address(), call.owners())),
        Value::Sum(terms) => Some((terms.address(), terms.owners())),
        _ => None,
    }
}

impl Words {
    fn insert(&mut self, option: &Value, text: Value) {
        if self.0.len() > 2 * self.1 {
            self.0.retain(|_, [option, _]| identity(option).is_some_and(|(_, owners)| owners > 1));
            self.1 = self.0.len() + 16;
        }
        self.0.extend(identity(option).map(|(address, _)| (address, [option.clone(), text])));
    }

    fn of(&self, option: &Value) -> Option<String> {
        Some(String::from_iter(self.0.get(&identity(option)?.0)?[1].letters().ok()?))
    }
}

impl Vm<'_> {
    /// `move(text, option)`.
    pub fn worded(&mut self, text: &Value, option: &Value) -> Result<Value> {
        if self.state.words.is_none() {
            return Ok(option.clone());
        }
        let text = self.native(Native::Str, std::slice::from_ref(text), Vec::new())?;
        let option = match option {
            Value::Int(0) | Value::Sum(_) => Value::sum(self.terms(option)?),
            _ => option.clone(),
        };
        self.state.words.iter_mut().for_each(|words| words.insert(&option, text.clone()));
        Ok(option)
    }

    /// The value of an expression, with any text that has been taken away from it.
    #[cold]
    pub fn value_with_words(&mut self, expr: &Expr, scope: &Obj<Scope>) -> Result<Value> {
        let text = self.program.wording.text_of(expr).map(|text| self.eval(text, scope)).transpose()?;
        let value = self.value_of(expr, scope)?;
        match text {
            Some(text) => self.worded(&text, &value),
            None => Ok(value),
        }
    }

    /// Gives `each` the first options of a position, with any words for them.
    pub fn list_with_words(
        &mut self,
        key: &[u8],
        count: usize,
        mut each: impl FnMut(usize, Vec<Term>, Option<String>) -> Result<()>,
    ) -> Result<()> {
        let (game, arguments) = self.arguments(key);
        let mut frame = self.frame(game, arguments, None);
        frame.is_game = true;
        (0..count).try_for_each(|index| match self.resume(&mut frame)? {
            Pause::Yield(option, _) => {
                let words = self.state.words.as_ref().and_then(|words| words.of(&option));
                each(index, self.terms(&option)?, words)
            }
            Pause::Return(..) => Err(changed_by_words()),
        })
    }
}

pub fn changed_by_words() -> Error {
    Error::input("the options change when the text of a `move` is built")
}

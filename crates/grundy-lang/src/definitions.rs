//! The constants and the helpers of a user's files, within the notation.

use std::fmt::Debug;

use grundy_core::{Budget, Call, Data, Error, Result};

use crate::ast::{Kind, Node, Operator};
use crate::eval::Machine;
use crate::value::{Seq, Value};
use crate::{convert, operators};

/// What the caller has defined, beyond the names of the notation.
pub trait Definitions: Debug + Send + Sync {
    /// The value of a name that is no function.
    fn constant(&self, name: &str, budget: &Budget) -> Result<Option<Data>>;

    /// Whether there is a plain function of this name.
    fn has_helper(&self, name: &str) -> bool;

    /// What a call to one returns, unless that is a position or the notation cannot write it.
    fn result(&self, call: &Call, budget: &Budget) -> Result<Option<Data>>;
}

impl<'t> Machine<'t, '_> {
    /// A call whose value is needed here, so a helper is run.
    pub fn called(&mut self, call: Call) -> Result<Value> {
        let own = self.tree.definitions.as_ref().filter(|own| own.has_helper(&call.name));
        match own.map(|own| own.result(&call, self.meter.budget)).transpose()?.flatten() {
            Some(result) => convert::import(&result, self.meter),
            None => convert::from_call(call, self.meter),
        }
    }

    /// A value that is only passed on. A call to a helper stays a call, since its result may have a type that the notation lacks.
    pub fn passed(&mut self, node: &'t Node) -> Result<Value> {
        let value = match &node.kind {
            _ if self.tree.definitions.is_none() => return self.eval(node),
            Kind::Call(name, arguments) => {
                self.call(name, arguments, node.span).and_then(|call| convert::from_call(call, self.meter))
            }
            Kind::List(items) => self.display(items, Self::passed).map(Seq::list),
            Kind::Tuple(items) => self.display(items, Self::passed).map(Seq::tuple),
            _ => return self.eval(node),
        };
        value.map_err(|error| error.at(node.span))
    }

    /// A position. A helper that is one of its terms is not run, or the number 0 would pass for the empty sum.
    pub fn term(&mut self, node: &'t Node) -> Result<Value> {
        let (Kind::Chain(first, links), Some(own)) = (&node.kind, &self.tree.definitions) else {
            return self.passed(node);
        };
        // Only what is added last is a term. Before that stands a number of copies, which a helper may give.
        let terms_from =
            links.iter().rposition(|link| link.operator != Operator::Add).map_or(0, |last| last + 1);
        let mut value = if terms_from == 0 { self.term(first) } else { self.eval(first) }?;
        for link in &links[..terms_from] {
            let right = self.eval(&link.right)?;
            value =
                operators::binary(value, link.operator, right, self.meter).map_err(|e| e.at(link.span))?;
        }
        for factor in node.operands().into_iter().take(terms_from + 1) {
            if let (Kind::Call(name, _), Value::Int(_)) = (&factor.kind, &value)
                && own.has_helper(name)
            {
                let error = Error::input(format!("`{name}` is not a game"));
                return Err(error.with_hint("a game gives its options with `yield`").at(factor.span));
            }
        }
        for link in &links[terms_from..] {
            let right = self.term(&link.right)?;
            value =
                operators::binary(value, link.operator, right, self.meter).map_err(|e| e.at(link.span))?;
        }
        Ok(value)
    }
}

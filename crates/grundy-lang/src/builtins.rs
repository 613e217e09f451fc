//! The builtin functions and methods.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::fmt::Display;

use grundy_core::{Error, Result, Span};

use crate::ast::{Arguments, Builtin, Item, Method, Node, Operator};
use crate::convert::ARG;
use crate::eval::Machine;
use crate::int::Int;
use crate::iter::{Iter, Lazy};
use crate::partitions::Partitions;
use crate::range::Range;
use crate::value::{Seq, Value, text_size};
use crate::{compare, operators, subscript};

const ANY: usize = usize::MAX;

/// The fewest and the most positional arguments, and the one keyword if there is any.
type Signature = (usize, usize, Option<&'static str>);

fn signature(builtin: Builtin) -> Signature {
    use Builtin::*;
    match builtin {
        Abs | All | Any | Isqrt | Len | Partitions | Reversed => (1, 1, None),
        Divmod => (2, 2, None),
        Enumerate | Sum => (1, 2, Some("start")),
        Gcd | Zip => (0, ANY, None),
        List | Tuple => (0, 1, None),
        Max | Min => (1, ANY, Some("default")),
        Pow => (2, 3, None),
        Range => (1, 3, None),
        Sorted => (1, 1, Some("reverse")),
    }
}

/// Arguments that fit a signature and are not yet used.
struct Given<'t> {
    positional: VecDeque<(Lazy<'t>, Span)>,
    keyword: Option<Value>,
}

impl<'t> Given<'t> {
    fn len(&self) -> usize {
        self.positional.len()
    }

    /// The next argument. One that was left out is None.
    fn take(&mut self) -> (Lazy<'t>, Span) {
        self.positional.pop_front().unwrap_or((Lazy::Value(Value::None), Span::default()))
    }

    fn iter(&mut self) -> Result<Iter<'t>> {
        let (lazy, span) = self.take();
        lazy.into_iter().map_err(|error| error.at(span))
    }

    fn int(&mut self) -> Result<Int> {
        match self.take() {
            (Lazy::Value(value), span) => value.int().map_err(|error| error.at(span)),
            (Lazy::Iter(_), span) => Err(Error::input("expected an integer, found a generator").at(span)),
        }
    }
}

impl<'t> Machine<'t, '_> {
    pub fn builtin(&mut self, builtin: Builtin, arguments: &'t Arguments) -> Result<Lazy<'t>> {
        let given = &mut self.arguments(&builtin, signature(builtin), arguments)?;
        let value = match builtin {
            Builtin::Enumerate => return self.enumerate(given).map(Lazy::Iter),
            Builtin::Partitions => return partitions(given).map(Lazy::Iter),
            Builtin::Reversed => return self.reversed(given).map(Lazy::Iter),
            Builtin::Zip => return zip(given).map(Lazy::Iter),
            Builtin::All => self.finds(false, given).map(|found| Value::Bool(!found)),
            Builtin::Any => self.finds(true, given).map(Value::Bool),
            Builtin::List => self.items(given).map(Seq::list),
            Builtin::Tuple => self.items(given).map(Seq::tuple),
            Builtin::Max => self.extreme(Ordering::Greater, given),
            Builtin::Min => self.extreme(Ordering::Less, given),
            Builtin::Sorted => self.sorted(given),
            Builtin::Sum => self.sum(given),
            Builtin::Len => self.value(given).and_then(|value| value.len(self.meter)).map(Value::Int),
            Builtin::Abs => given.int().and_then(|n| n.abs(self.meter)).map(Value::Int),
            Builtin::Isqrt => given.int().and_then(|n| n.isqrt(self.meter)).map(Value::Int),
            Builtin::Divmod => self.divmod(given),
            Builtin::Gcd => self.gcd(given),
            Builtin::Pow => self.pow(given),
            Builtin::Range => self.range(given),
        };
        value.map(Lazy::Value)
    }

    pub fn method(&mut self, method: Method, receiver: &'t Node, arguments: &'t Arguments) -> Result<Value> {
        let value = self.eval(receiver)?;
        let (fewest, most, expected) = match method {
            Method::BitCount | Method::BitLength => (0, 0, "an integer"),
            Method::Get => (1, 2, "a dict"),
            Method::Join => (1, 1, "a string"),
        };
        let given = &mut self.arguments(&method, (fewest, most, None), arguments)?;
        match (method, &value, value.as_int()) {
            (Method::BitLength, _, Some(n)) => Ok(Int::Small(n.bits() as i64).into()),
            (Method::BitCount, _, Some(n)) => {
                self.meter.read(n.size()).map(|()| Int::Small(n.ones() as i64).into())
            }
            (Method::Get, Value::Dict(dict), _) => {
                let (key, default) = (self.value(given)?, self.value(given)?);
                Ok(dict.get(&key, self.meter)?.cloned().unwrap_or(default))
            }
            (Method::Join, Value::Str(between), _) => self.join(between, given),
            _ => Err(value.is_not(&format!("{expected} before `.{method}`")).at(receiver.span)),
        }
    }

    fn arguments(
        &mut self,
        name: &dyn Display,
        signature: Signature,
        from: &'t Arguments,
    ) -> Result<Given<'t>> {
        self.meter.step(4)?;
        let mut given = Given { positional: VecDeque::with_capacity(from.positional.len()), keyword: None };
        for Item { starred, node } in &from.positional {
            if *starred {
                let iter = self.iterate(node)?;
                let items = self.collect(iter)?.into_items();
                self.meter.build(2 * ARG * items.len())?;
                given.positional.extend(items.into_iter().map(|item| (Lazy::Value(item), node.span)));
            } else {
                given.positional.push_back((self.lazy(node)?, node.span));
            }
        }
        for (keyword, value, span) in self.keywords(&from.keywords)? {
            if signature.2 != Some(&keyword) {
                return Err(Error::input(format!("`{name}` has no argument called `{keyword}`")).at(span));
            }
            given.keyword = Some(value);
        }
        check_count(name, signature, given.len())?;
        Ok(given)
    }

    fn value(&mut self, given: &mut Given<'t>) -> Result<Value> {
        self.force(given.take().0)
    }

    fn items(&mut self, given: &mut Given<'t>) -> Result<Seq> {
        if given.len() == 0 { Seq::new(0, self.meter) } else { self.collect(given.iter()?) }
    }

    /// The second argument of `sum` or `enumerate`.
    fn start(&mut self, given: &mut Given<'t>) -> Result<Value> {
        match (given.len(), given.keyword.take()) {
            (0, start) => Ok(start.unwrap_or(Int::ZERO.into())),
            (_, None) => self.value(given),
            (_, Some(_)) => Err(Error::input("the argument `start` is given twice")),
        }
    }

    fn enumerate(&mut self, given: &mut Given<'t>) -> Result<Iter<'t>> {
        Ok(Iter::Enumerate(Box::new(given.iter()?), self.start(given)?.int()?))
    }

    fn reversed(&mut self, given: &mut Given<'t>) -> Result<Iter<'t>> {
        let value = match self.value(given)? {
            Value::Dict(dict) => self.collect(Iter::Keys(dict, 0))?.list(),
            value => value,
        };
        Lazy::Value(subscript::slice(&value, [None, None, Some(Int::Small(-1))], self.meter)?).into_iter()
    }

    /// Whether some item has the given truth.
    fn finds(&mut self, truth: bool, given: &mut Given<'t>) -> Result<bool> {
        let mut iter = given.iter()?;
        while let Some(item) = self.next(&mut iter)? {
            if item.truth()? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn extreme(&mut self, better: Ordering, given: &mut Given<'t>) -> Result<Value> {
        let mut best: Option<Value> = None;
        let mut iter = if given.len() == 1 { Some(given.iter()?) } else { None };
        if iter.is_none() && given.keyword.is_some() {
            return Err(Error::input("`default` goes only with a single list"));
        }
        while let Some(item) = match &mut iter {
            Some(iter) => self.next(iter)?,
            None => (given.len() > 0).then(|| self.value(given)).transpose()?,
        } {
            best = match best {
                Some(best) if compare::order(&item, &best, self.meter)? != better => Some(best),
                _ => Some(item),
            };
        }
        best.or(given.keyword.take()).ok_or_else(|| {
            Error::input("there are no items to choose from")
                .with_hint("give a value for this case with `default=`")
        })
    }

    fn sorted(&mut self, given: &mut Given<'t>) -> Result<Value> {
        let reverse = given.keyword.as_ref().map_or(Ok(false), Value::truth)?;
        // Turning before as well as after keeps equal items in their order.
        let turn = |mut items: Vec<Value>| {
            if reverse {
                items.reverse();
            }
            items
        };
        let items = turn(self.items(given)?.into_items());
        Ok(Seq::of(turn(compare::sort(items, self.meter)?), self.meter)?.list())
    }

    fn sum(&mut self, given: &mut Given<'t>) -> Result<Value> {
        let (mut iter, mut total) = (given.iter()?, self.start(given)?);
        if matches!(total, Value::Str(_)) {
            return Err(Error::input("`sum` does not add strings").with_hint("write `\"\".join(...)`"));
        }
        while let Some(item) = self.next(&mut iter)? {
            total = operators::binary(total, Operator::Add, item, self.meter)?;
        }
        Ok(total)
    }

    fn divmod(&mut self, given: &mut Given<'t>) -> Result<Value> {
        let (a, b) = (given.int()?, given.int()?);
        let pair = [a.apply(Operator::Div, &b, self.meter)?, a.apply(Operator::Mod, &b, self.meter)?];
        Ok(Seq::of(pair.map(Value::Int), self.meter)?.tuple())
    }

    fn gcd(&mut self, given: &mut Given<'t>) -> Result<Value> {
        (0..given.len()).try_fold(Int::ZERO, |gcd, _| gcd.gcd(given.int()?, self.meter)).map(Value::Int)
    }

    fn pow(&mut self, given: &mut Given<'t>) -> Result<Value> {
        let (base, exponent) = (given.int()?, given.int()?);
        Ok(Value::Int(match self.value(given)? {
            Value::None => base.apply(Operator::Pow, &exponent, self.meter)?,
            modulus => base.pow_mod(&exponent, &modulus.int()?, self.meter)?,
        }))
    }

    fn range(&mut self, given: &mut Given<'t>) -> Result<Value> {
        let start = if given.len() > 1 { given.int()? } else { Int::ZERO };
        let stop = given.int()?;
        let step = if given.len() > 0 { given.int()? } else { Int::ONE };
        self.meter.build(ARG)?;
        Ok(Range::new(start, &stop, step, self.meter)?.into())
    }

    fn join(&mut self, between: &str, given: &mut Given<'t>) -> Result<Value> {
        let (mut iter, mut joined, mut gap) = (given.iter()?, String::new(), "");
        while let Some(item) = self.next(&mut iter)? {
            let Value::Str(part) = item else { return Err(item.is_not("a string to join")) };
            self.meter.build(text_size(gap.len() + part.len()))?;
            joined.extend([gap, &part]);
            gap = between;
        }
        Ok(Value::Str(joined.into()))
    }
}

fn zip<'t>(given: &mut Given<'t>) -> Result<Iter<'t>> {
    (0..given.len()).map(|_| given.iter()).collect::<Result<_>>().map(Iter::Zip)
}

fn partitions<'t>(given: &mut Given<'t>) -> Result<Iter<'t>> {
    match given.int()? {
        total if total.is_negative() => Err(Error::input("a negative number has no partitions")),
        Int::Small(total) => Ok(Iter::Partitions(Partitions::of(total))),
        Int::Big(_) => Err(Error::input("`partitions` takes a number below 2**63")),
    }
}

fn check_count(name: &dyn Display, (fewest, most, _): Signature, count: usize) -> Result<()> {
    if (fewest..=most).contains(&count) {
        return Ok(());
    }
    let expected = match (fewest, most) {
        (1, 1) => "1 argument".into(),
        (1, ANY) => "at least 1 argument".into(),
        _ if fewest == most => format!("{most} arguments"),
        _ => format!("{fewest} to {most} arguments"),
    };
    Err(Error::input(format!("`{name}` takes {expected}, not {count}")))
}

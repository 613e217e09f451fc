//! A stable sort that asks only `<`, and may fail.
//!
//! Sets and nans are in no total order, so their result depends on the method. On a short list this has the method of
//! CPython 3.11: it takes the first run, and inserts each later item by bisection.

use std::cmp::Ordering::Less;

use grundy_core::Result;

use super::Vm;
use super::value::Value;

/// A list of this length is merged from its halves.
const LONG: usize = 64;

impl Vm<'_> {
    /// With `by_first`, the items are tuples, of which only the first members count.
    pub fn sort(&mut self, mut items: Vec<Value>, by_first: bool) -> Result<Vec<Value>> {
        if items.len() < LONG {
            return self.sort_short(items, by_first);
        }
        let (mut merged, later) = (Vec::with_capacity(items.len()), items.split_off(items.len() / 2));
        let (earlier, mut later) =
            (self.sort(items, by_first)?, self.sort(later, by_first)?.into_iter().peekable());
        for item in earlier {
            while let Some(next) = later.peek()
                && self.precedes(next, &item, by_first)?
            {
                merged.extend(later.next());
            }
            merged.push(item);
        }
        merged.extend(later);
        Ok(merged)
    }

    fn sort_short(&mut self, mut items: Vec<Value>, by_first: bool) -> Result<Vec<Value>> {
        let [first, second, ..] = &items[..] else { return Ok(items) };
        let (falls, mut run) = (self.precedes(second, first, by_first)?, 2);
        while run < items.len() && self.precedes(&items[run], &items[run - 1], by_first)? == falls {
            run += 1;
        }
        if falls {
            items[..run].reverse();
        }
        for next in run..items.len() {
            let (mut low, mut high) = (0, next);
            while low < high {
                let middle = low.midpoint(high);
                if self.precedes(&items[next], &items[middle], by_first)? {
                    high = middle
                } else {
                    low = middle + 1
                }
            }
            items[low..=next].rotate_right(1);
        }
        Ok(items)
    }

    fn precedes(&mut self, a: &Value, b: &Value, by_first: bool) -> Result<bool> {
        self.spend(2)?;
        let (a, b) = match (a, b) {
            (Value::Tuple(a), Value::Tuple(b)) if by_first => (&a[0], &b[0]),
            both => both,
        };
        Ok(self.order(a, b, 0)? == Some(Less))
    }
}

//! What one text may ask for, and the meter that holds an evaluation to it. `docs/reference/notation.md` lists these.

use grundy_core::{Budget, Error, Result};

/// Bytes in one text.
pub const MAX_TEXT: usize = 4 << 20;
/// Bytes in a rule file.
pub const MAX_SCRIPT: usize = 256 << 10;

/// Operators and opening brackets in one text. It bounds the depth of the parser's own tree.
pub const MAX_OPERATORS: usize = 1_000_000;
/// Levels of an expression. A run such as `a + b - c` is one level.
pub const MAX_NESTING: usize = 200;
/// Levels of a value. A level prints as fewer than four levels of an expression, so it parses back.
pub const MAX_DATA_DEPTH: usize = 50;
/// Bits in an integer.
pub const MAX_BITS: u64 = 1 << 20;
/// Items built in one evaluation, and items in one value if nothing were shared.
pub const MAX_ITEMS: usize = 10_000_000;
/// Steps in one evaluation. A step takes some nanoseconds, and long arithmetic counts as many.
pub const MAX_STEPS: u64 = 50_000_000;

const STEPS_BETWEEN_POLLS: u64 = 512;

#[cold]
pub fn too_nested() -> Error {
    Error::input(format!("the expression is nested more than {MAX_NESTING} levels deep"))
}

#[cold]
pub fn too_deep() -> Error {
    Error::input(format!("the value is nested more than {MAX_DATA_DEPTH} levels deep"))
}

#[cold]
pub fn too_many_bits() -> Error {
    Error::input(format!("the integer is too large: it has more than {MAX_BITS} bits"))
}

#[cold]
pub fn too_many_items() -> Error {
    Error::input(format!("the expression is too large: it builds more than {MAX_ITEMS} items"))
}

/// Counts steps and items. Work is paid for before it is done.
pub struct Meter<'a> {
    pub budget: &'a Budget,
    steps: u64,
    last_step: u64,
    next_poll: u64,
    items: usize,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, steps: 0, last_step: MAX_STEPS, next_poll: STEPS_BETWEEN_POLLS, items: 0 }
    }

    /// Grants the limits afresh. The next poll stays where it is, so many short evaluations still poll.
    pub fn renew(&mut self) {
        self.last_step = self.steps.saturating_add(MAX_STEPS);
        self.items = 0;
    }

    #[inline]
    pub fn step(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < self.next_poll { Ok(()) } else { self.poll() }
    }

    /// Pays for reading a value of this many items.
    #[inline]
    pub fn read(&mut self, items: usize) -> Result<()> {
        self.step(items as u64)
    }

    #[inline]
    pub fn build(&mut self, items: usize) -> Result<()> {
        self.afford(items)?;
        self.items += items;
        self.read(items)
    }

    /// Fails now if this many more items could not be built.
    #[inline]
    pub fn afford(&self, items: usize) -> Result<()> {
        if items > MAX_ITEMS - self.items { Err(too_many_items()) } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        if self.steps > self.last_step {
            return Err(Error::input(format!(
                "the expression takes more than {MAX_STEPS} steps to evaluate"
            )));
        }
        self.next_poll = self.steps.saturating_add(STEPS_BETWEEN_POLLS);
        self.budget.poll_after(20 * STEPS_BETWEEN_POLLS)
    }
}

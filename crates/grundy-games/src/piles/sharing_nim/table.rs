//! The values of Sharing Nim by (e,w), with an incremental mex.
//!
//! A move between piles p and q beside o keeps t = |p + q - 2o| and lowers |p - q| by an even number. By the shift and
//! the palindrome those two numbers fix the position, so its options are all that comes before it on three lines,
//! t = 2w - e, w + e and w - 2e. Along a line w rises strictly. So a sweep by w needs only the set of values seen on
//! each line, and takes a mex 64 values at a time.

use grundy_core::{Budget, Convention, Error, Lease, Result, SolveContext, show_bytes};

/// The values met on a line.
#[derive(Default)]
struct Line {
    words: Vec<u64>,
    /// So many words at the start have every bit set.
    full: usize,
}

impl Line {
    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    fn insert(&mut self, value: usize, lease: &mut Lease) -> Result<()> {
        if let Some(more) = (value / 64).checked_sub(self.words.len()) {
            lease.reserve(&mut self.words, more + 1)?;
            self.words.resize(value / 64 + 1, 0);
        }
        self.words[value / 64] |= 1 << (value % 64);
        while self.word(self.full) == u64::MAX {
            self.full += 1;
        }
        Ok(())
    }
}

pub struct Table {
    /// For each w, the values by e.
    rows: Vec<Vec<u16>>,
    lines: Vec<Line>,
    lease: Lease,
}

impl Table {
    /// The number of cells up to `w`, if they fit. A position has at most w options, so its value fits where w does.
    pub fn cost(w: u64, budget: &Budget) -> Result<u64> {
        if w > u16::MAX.into() {
            return Err(Error::budget(format!("the table ends where the piles differ by {}", u16::MAX)));
        }
        let cells = (w + 2).pow(2) / 4;
        if 2 * cells > budget.memory() as u64 {
            let (need, memory) = (show_bytes(2 * cells as usize), show_bytes(budget.memory()));
            return Err(Error::budget(format!(
                "its table needs over {need}, and the memory budget is {memory}"
            )));
        }
        Ok(cells)
    }

    /// Reads the table that a family shares, after extending it to `w`.
    pub fn with<T>(
        context: &SolveContext,
        convention: Convention,
        w: u64,
        read: impl FnOnce(&Self) -> T,
    ) -> Result<T> {
        Self::cost(w, context.budget)?;
        context.with_kept(&format!("sharing_nim {convention}"), |kept| {
            let empty = || Self { rows: Vec::new(), lines: Vec::new(), lease: context.budget.empty_lease() };
            // A row that is left half done spoils the lines, so the table is put back only on success.
            let mut table = kept.take().unwrap_or_else(empty);
            while table.rows.len() as u64 <= w {
                context.budget.poll()?;
                table.add_row(convention, context.budget)?;
            }
            Ok(read(kept.insert(table)))
        })
    }

    pub fn get(&self, (e, w): (u64, u64)) -> u64 {
        self.rows[w as usize][e as usize].into()
    }

    fn add_row(&mut self, convention: Convention, budget: &Budget) -> Result<()> {
        let w = self.rows.len();
        self.lease.reserve(&mut self.rows, 1)?;
        self.lease.reserve(&mut self.lines, 2)?;
        self.lines.resize_with(2 * w + 1, Line::default);
        let mut row = self.lease.filled(0, w / 2 + 1)?;
        for (e, cell) in row.iter_mut().enumerate() {
            let through = [2 * w - e, w + e, w - 2 * e];
            let value = if w <= 1 { convention.terminal_value() as usize } else { self.mex(through) };
            through.into_iter().try_for_each(|t| self.lines[t].insert(value, &mut self.lease))?;
            *cell = value as u16;
        }
        budget.count(row.len() as u64, row.len() as u64);
        self.rows.push(row);
        Ok(())
    }

    fn mex(&self, through: [usize; 3]) -> usize {
        let [a, b, c] = through.map(|t| &self.lines[t]);
        let mut index = a.full.max(b.full).max(c.full);
        loop {
            let seen = a.word(index) | b.word(index) | c.word(index);
            if seen != u64::MAX {
                return 64 * index + seen.trailing_ones() as usize;
            }
            index += 1;
        }
    }
}

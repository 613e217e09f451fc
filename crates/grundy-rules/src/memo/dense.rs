//! The values of positions whose arguments are integers, in a box that grows as long as they fill enough of it.

use grundy_core::{Budget, Result, Zeroed};

use crate::sink::{Layout, MAX_AXES};
use crate::ty::SMALL;

/// A box may have this many cells whatever it holds, since pages that are not touched cost nothing.
const FREE_CELLS: u128 = 1 << 22;

/// Beyond that, it may have this many for each position met. A position outside it takes about as many bytes.
const CELLS_EACH: u128 = 16;

enum Cells {
    Narrow(Zeroed<u16>),
    Wide(Zeroed<u32>),
}

#[derive(Default)]
pub struct Dense {
    pub layout: Layout,
    axes: usize,
    cells: Option<Cells>,
    /// The positions that were met within the box and outside it, and the count at which it next may move.
    inside: u64,
    outside: u64,
    patience: u64,
    /// Whether the sparse table has any of its positions.
    pub spilled: bool,
}

fn volume(layout: &Layout, axes: usize) -> u128 {
    layout.extents[..axes].iter().fold(1, |cells: u128, &extent| cells.saturating_mul(extent.into()))
}

impl Dense {
    #[inline]
    pub fn index(&self, words: &[i64]) -> Option<usize> {
        let mut axes = words.iter().zip(self.layout.lows).zip(self.layout.extents);
        let step = |index, ((word, low), extent): ((&i64, i64), u64)| {
            Some((word - low) as u64).filter(|&place| place < extent).map(|place| index * extent + place)
        };
        axes.try_fold(0, step).map(|index| index as usize)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<u32> {
        let cell = match self.cells.as_ref()? {
            Cells::Narrow(cells) => i32::from(cells[index] as i16),
            Cells::Wide(cells) => cells[index] as i32,
        };
        (cell != 0).then_some(!cell as u32)
    }

    /// The value is below 2^15, or 2^31 if the cells are wide.
    #[inline]
    pub fn set(&mut self, index: usize, value: u32) {
        match self.cells.as_mut().expect("a box") {
            Cells::Narrow(cells) => cells[index] = !value as u16,
            Cells::Wide(cells) => cells[index] = !value,
        }
    }

    #[inline]
    pub fn meet_inside(&mut self) {
        self.inside += 1;
    }

    /// Counts a position outside the box, and gives a box that would hold it, if one is worth its memory.
    pub fn meet_outside(&mut self, words: &[i64], budget: &Budget) -> Option<Layout> {
        self.outside += 1;
        let most = (CELLS_EACH * u128::from(self.inside + self.outside))
            .max(FREE_CELLS)
            .min(budget.room() as u128 / 16);
        let around = |old: Option<&Layout>| {
            let (mut snug, mut from_zero) = (Layout::default(), Layout::default());
            for (axis, &word) in words.iter().enumerate() {
                let (mut low, mut end) = old.map_or((word, word + 1), |old| {
                    (old.lows[axis], old.lows[axis] + old.extents[axis] as i64)
                });
                // It grows by half at least, so that the copying takes linear time in all.
                let more = (end - low) / 2;
                if word < low {
                    low = word.min(low - more).max(if word < 0 { -SMALL } else { 0 });
                } else if word >= end {
                    end = (word + 1).max(end + more).min(SMALL);
                }
                (snug.lows[axis], snug.extents[axis]) = (low, end.abs_diff(low));
                (from_zero.lows[axis], from_zero.extents[axis]) = (low.min(0), end.abs_diff(low.min(0)));
            }
            [from_zero, snug].into_iter().find(|layout| volume(layout, words.len()) <= most)
        };
        // A box around a start that is far from all the rest moves to where they are.
        let may_move = self.cells.is_none() || self.outside > (8 * self.inside).max(self.patience);
        let grown = self.cells.as_ref().and_then(|_| around(Some(&self.layout)));
        if grown.is_none() && may_move {
            self.patience = 16 * self.outside.max(64);
            return around(None);
        }
        grown
    }

    /// Moves to a new box or to wide cells. `spill` takes the values that are left outside.
    pub fn reshape(
        &mut self,
        mut layout: Layout,
        axes: usize,
        wide: bool,
        budget: &Budget,
        mut spill: impl FnMut(&[i64], u32) -> Result<()>,
    ) -> Result<()> {
        let len = volume(&layout, axes) as usize;
        let cells = if wide {
            Cells::Wide(Zeroed::new(len, budget)?)
        } else {
            Cells::Narrow(Zeroed::new(len, budget)?)
        };
        layout.address = match &cells {
            Cells::Narrow(cells) => cells.as_ptr().expose_provenance(),
            Cells::Wide(cells) => cells.as_ptr().expose_provenance(),
        };
        let (mut new, mut words) = (Self { layout, axes, cells: Some(cells), ..*self }, [0; MAX_AXES]);
        for index in (0..volume(&self.layout, axes) as usize).filter(|_| self.cells.is_some()) {
            if index % (1 << 20) == 0 {
                budget.poll()?;
            }
            let Some(value) = self.get(index) else { continue };
            (0..axes).rev().fold(index as u64, |rest, axis| {
                words[axis] = self.layout.lows[axis] + (rest % self.layout.extents[axis]) as i64;
                rest / self.layout.extents[axis]
            });
            match new.index(&words[..axes]) {
                Some(index) => new.set(index, value),
                None => {
                    (self.spilled, new.spilled) = (true, true);
                    spill(&words[..axes], value)?;
                }
            }
        }
        *self = new;
        Ok(())
    }

    /// Its axes, if it has a box.
    pub fn axes(&self) -> Option<usize> {
        self.cells.as_ref().map(|_| self.axes)
    }
}

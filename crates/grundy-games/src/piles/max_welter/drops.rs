//! The set V of `max-welter/far` for each arrangement of the coins under the top one. One set gives the value for
//! every square of the top coin.

use grundy_core::{Budget, Error, Lease, REFUSED, Result, SolveContext, show_bytes};
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The numbers outside a finite set: some holes, and all from `end` on.
pub struct Outside {
    holes: Box<[u32]>,
    end: u32,
}

impl Outside {
    fn of(values: &[u32]) -> Self {
        let end = values.iter().max().map_or(0, |most| most + 1);
        let mut inside = vec![false; end as usize];
        values.iter().for_each(|&value| inside[value as usize] = true);
        Self { holes: (0..end).filter(|&value| !inside[value as usize]).collect(), end }
    }

    fn get(&self, rank: u32) -> u32 {
        self.holes.get(rank as usize).copied().unwrap_or_else(|| rank + (self.end - self.holes.len() as u32))
    }

    /// The number that has `rank` smaller ones.
    pub fn nth(&self, rank: BigUint) -> BigUint {
        let hole = rank.to_usize().and_then(|rank| self.holes.get(rank));
        hole.map_or_else(|| rank + self.end - self.holes.len(), |&hole| hole.into())
    }

    /// How many are smaller than `number`, if it is one of them.
    pub fn rank(&self, number: &BigUint) -> Option<BigUint> {
        match number.to_u32().filter(|&number| number < self.end) {
            Some(number) => self.holes.binary_search(&number).ok().map(BigUint::from),
            None => Some(number - self.end + self.holes.len()),
        }
    }
}

/// The fewest empty squares that do as well as `empty` under an adjacent pair, when at most `most` coins can drop
/// there. Keeping the parity keeps that of a_(k-1) + k.
pub fn stand_in(empty: usize, most: usize) -> usize {
    empty.checked_sub(most).map_or(empty, |spare| most + spare % 2)
}

/// Applies `max-welter/prefix` and `max-welter/drop-zero` to the coins under the top one.
fn reduce(lower: &mut Vec<u32>) {
    let mut cut = |choose: fn(&[u32]) -> (usize, u32)| {
        let (count, shift) = choose(lower);
        lower.drain(..count);
        lower.iter_mut().for_each(|coin| *coin -= shift);
    };
    cut(|lower| match lower.windows(2).rposition(|pair| pair[1] == pair[0] + 1) {
        Some(i) => (i, lower[i] - stand_in(lower[i] as usize - i, lower.len() - i - 1) as u32),
        None => (0, 0),
    });
    cut(|lower| {
        let stuck = lower.iter().zip(0..).take_while(|&(&coin, square)| coin == square).count();
        (stuck, stuck as u32)
    });
}

/// An arrangement whose drops below `next` have been valued.
struct Frame {
    lower: Vec<u32>,
    next: u32,
    values: Vec<u32>,
    lease: Lease,
}

pub struct Drops {
    sets: HashMap<Box<[u32]>, Outside>,
    /// The arrangement that was last looked for.
    key: Vec<u32>,
    slots: Lease,
    contents: Lease,
}

impl Drops {
    /// The least that an arrangement takes, in bytes.
    const ENTRY: f64 = 64.0;

    /// A low estimate of the drops to value. The coins above any run of empty squares can all land in it, with no two
    /// adjacent, and no reduction merges those arrangements.
    pub fn cost(lower: &[u32], budget: &Budget) -> Result<u64> {
        let (mut arrangements, mut cells) = (1f64, 1f64);
        for (i, &coin) in lower.iter().enumerate() {
            let floor = i.checked_sub(1).map_or(0, |below| lower[below] + 1);
            let (run, count) = (f64::from(coin - floor), lower.len() - i);
            let places = run - 1.0 - count as f64;
            if places >= count as f64 {
                let factors = count.min(places as usize - count).min(64);
                let ways: f64 = (0..factors).map(|j| (places - j as f64) / (j + 1) as f64).product();
                (arrangements, cells) = (arrangements.max(ways), cells.max(ways * run / 2.0));
            }
        }
        if arrangements * Self::ENTRY > budget.memory() as f64 {
            let memory = show_bytes(budget.memory());
            return Err(Error::budget(format!("its table needs more than the memory budget of {memory}")));
        }
        if cells > 1e12 {
            return Err(Error::budget("its table needs more than 10**12 steps"));
        }
        Ok(cells as u64)
    }

    /// Works on the table that a family shares. It holds normal values, and serves both conventions.
    pub fn with<T>(context: &SolveContext, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        context.with_kept("max_welter", |kept| {
            work(kept.get_or_insert_with(|| Self {
                sets: HashMap::new(),
                key: Vec::new(),
                slots: context.budget.empty_lease(),
                contents: context.budget.empty_lease(),
            }))
        })
    }

    /// The value after the top coin drops to `square`. `None` means that the set of `self.key` is needed first.
    fn look_up(&mut self, lower: &[u32], square: u32) -> Option<u32> {
        let (top, rest) = lower.split_last().expect("a coin above the square");
        let (below, above) = rest.split_at(rest.partition_point(|&coin| coin < square));
        let second = above.last().copied().unwrap_or(square);
        if second + 1 == *top {
            return Some((second + lower.len() as u32 + 1) % 2);
        }
        self.key.clear();
        self.key.extend(below.iter().chain([&square]).chain(above));
        reduce(&mut self.key);
        self.sets.get(&self.key[..]).map(|outside| outside.get(top - second - 1))
    }

    fn frame(&self, budget: &Budget) -> Result<Frame> {
        let lease = budget.lease(size_of_val(&self.key[..]))?;
        Ok(Frame { lower: self.key.clone(), next: 0, values: Vec::new(), lease })
    }

    /// Finds the set of `self.key`, and all that it needs.
    fn fill(&mut self, budget: &Budget) -> Result<()> {
        let (mut stack, mut lease) = (vec![self.frame(budget)?], budget.empty_lease());
        let mut work = 0;
        while let Some(frame) = stack.last_mut() {
            work += 1 + frame.lower.len();
            if work >= 1 << 12 {
                work = 0;
                budget.poll()?;
            }
            if frame.lower.last().is_none_or(|&top| frame.next == top) {
                self.store(stack.pop().expect("a frame"), budget)?;
            } else if frame.lower.binary_search(&frame.next).is_ok() {
                frame.next += 1;
            } else if let Some(value) = self.look_up(&frame.lower, frame.next) {
                frame.lease.reserve(&mut frame.values, 1)?;
                frame.values.push(value);
                frame.next += 1;
            } else {
                lease.reserve(&mut stack, 1)?;
                stack.push(self.frame(budget)?);
            }
        }
        Ok(())
    }

    fn store(&mut self, frame: Frame, budget: &Budget) -> Result<()> {
        if self.sets.len() == self.sets.capacity() {
            self.slots.resize(3 * self.sets.allocation_size() + 256)?;
            self.sets.try_reserve(1).map_err(|_| Error::budget(REFUSED))?;
            self.slots.resize(self.sets.allocation_size())?;
        }
        let outside = Outside::of(&frame.values);
        self.contents.grow(48 + size_of_val(&frame.lower[..]) + size_of_val(&*outside.holes))?;
        self.sets.insert(frame.lower.into(), outside);
        budget.count(frame.values.len() as u64, 1);
        Ok(())
    }

    /// The numbers outside V, for these coins under the top one.
    pub fn outside(&mut self, lower: &[u32], budget: &Budget) -> Result<&Outside> {
        let mut key = lower.to_vec();
        reduce(&mut key);
        if !self.sets.contains_key(&key[..]) {
            self.key.clone_from(&key);
            self.fill(budget)?;
        }
        Ok(&self.sets[&key[..]])
    }

    /// The value after the top coin drops to an empty square below the last of `lower`.
    pub fn after(&mut self, lower: &[u32], square: u32, budget: &Budget) -> Result<u32> {
        loop {
            budget.poll()?;
            match self.look_up(lower, square) {
                Some(value) => return Ok(value),
                None => self.fill(budget)?,
            }
        }
    }
}

//! Guesses the values of the next heaps: each is the least common value that no option has.
//!
//! An option of a common value holds a rare heap, whose partner is a fixed distance behind the heap that is split. So for
//! 64 heaps in a row, the partners of one rare heap are 64 bytes in a row. The bytes are kept in planes, one for every 16
//! numbers of common values. Two look-ups turn a byte into one bit of 16, and do the XOR with the rare value on the way.

use grundy_core::{Budget, Lease, Result, Simd};

use super::Moves;
use super::classes::Classes;
use super::lanes::{Job, LANES, Lanes, dispatch};

/// In a plane, a heap that is rare or whose number is in another plane.
const ELSEWHERE: u8 = 0x80;

/// In a tag, beside the number of a heap's value: the heap is rare, or it is empty or does not exist.
const RARE: u16 = 0x8000;
const NO_HEAP: u16 = 0x4000;

/// Values must be below this, so that no number reaches those flags.
pub const MAX_BOUND: usize = 1 << 15;

/// For each low four bits of a rare number, the tables that give the low and the high byte of the 16 bits.
static BITS: [[[u8; 16]; 2]; 16] = {
    let (mut tables, mut entry) = ([[[0; 16]; 2]; 16], 0);
    while entry < 256 {
        let (rare, partner) = (entry / 16, entry % 16);
        tables[rare][(rare ^ partner) / 8][partner] = 1 << ((rare ^ partner) % 8);
        entry += 1;
    }
    tables
};

/// The distances to the partners of the rare heaps of one number. Each is at least [`LANES`].
struct Group {
    number: usize,
    distances: Vec<usize>,
}

pub struct Generator {
    classes: Classes,
    /// In the order of their numbers.
    groups: Vec<Group>,
    /// The other options, as a distance and what to XOR with the tag found there.
    near: Vec<(usize, u16)>,
    /// How many of the rare heaps those two hold, and the greatest distance in them.
    listed: usize,
    farthest: usize,
    /// A window on the recent heaps, the last of which is `end - 1`. `place` is where `end` goes.
    tags: Vec<u16>,
    planes: Vec<Vec<u8>>,
    end: usize,
    place: usize,
    /// No heap from this one on is in the plane.
    plane_ends: Vec<usize>,
    lease: Lease,
}

impl Generator {
    /// For values below `bound`, a power of two that is at least 32.
    pub fn new(moves: &Moves, classes: Classes, bound: usize, budget: &Budget) -> Self {
        // A take of an odd number leads to a heap at which the classes may be turned round.
        let turn = |take: usize| if classes.parity.is_some() && take % 2 == 1 { RARE } else { 0 };
        Self {
            classes,
            groups: Vec::new(),
            near: moves.takes.iter().map(|&take| (take, turn(take))).collect(),
            listed: 0,
            farthest: moves.takes.last().copied().unwrap_or(0),
            tags: Vec::new(),
            planes: vec![Vec::new(); bound / 32],
            end: 0,
            place: 0,
            plane_ends: vec![0; bound / 32],
            lease: budget.empty_lease(),
        }
    }

    /// Takes in the rare heaps and the values that are new.
    pub fn catch_up(&mut self, moves: &Moves, rare: &[usize], values: &[u16], budget: &Budget) -> Result<()> {
        self.lease.grow(16 * (rare.len() - self.listed) * moves.splits.len())?;
        for (&heap, take) in
            rare[self.listed..].iter().flat_map(|heap| moves.splits.iter().map(move |take| (heap, take)))
        {
            let (distance, number) = (heap + take, self.classes.number(values[heap].into()));
            self.farthest = self.farthest.max(distance);
            if distance < LANES {
                self.near.push((distance, number as u16));
                continue;
            }
            let place = self.groups.partition_point(|group| group.number < number);
            if self.groups.get(place).is_none_or(|group| group.number != number) {
                self.groups.insert(place, Group { number, distances: Vec::new() });
            }
            self.groups[place].distances.push(distance);
        }
        self.listed = rare.len();
        let behind = values.len() - self.end;
        let cramped = self.tags.len() < self.history() * 3 / 2 + 2 * LANES;
        if self.place < self.farthest || cramped || behind > self.farthest {
            return self.rebuild(values, budget);
        }
        for &value in &values[self.end..] {
            self.make_room(1);
            self.push(value);
        }
        Ok(())
    }

    /// How many heaps are kept when the window moves on.
    fn history(&self) -> usize {
        self.farthest + self.farthest / 4
    }

    fn rebuild(&mut self, values: &[u16], budget: &Budget) -> Result<()> {
        let (history, count) = (self.history(), self.planes.len());
        let len = 2 * history + 4096;
        self.lease.grow(len.saturating_sub(self.tags.len()) * (count + 2))?;
        budget.poll()?;
        let len = len.max(self.tags.len());
        self.tags = vec![NO_HEAP; len];
        self.planes.iter_mut().for_each(|plane| *plane = vec![ELSEWHERE; len]);
        self.end = values.len().saturating_sub(history).max(1);
        self.place = history - (values.len() - self.end);
        values[self.end..].iter().for_each(|&value| self.push(value));
        Ok(())
    }

    /// Forgets the heaps from `len` on.
    pub fn rewind(&mut self, len: usize) {
        let lost = self.end.saturating_sub(len);
        (self.end, self.place) = (self.end - lost, self.place.saturating_sub(lost));
    }

    /// Readies the window for this many more heaps, at most [`LANES`].
    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        if self.place + LANES > self.tags.len() {
            let kept = self.place - self.history()..self.place;
            self.planes.iter_mut().for_each(|plane| plane.copy_within(kept.clone(), 0));
            self.tags.copy_within(kept.clone(), 0);
            self.place = kept.len();
        }
        for plane in &mut self.planes {
            plane[self.place..][..count].fill(ELSEWHERE);
        }
    }

    fn push(&mut self, value: u16) {
        let number = self.classes.number(value.into());
        if self.classes.is_common(value.into(), self.end) {
            self.push_common(number);
        } else {
            self.tags[self.place] = number as u16 | RARE;
            (self.end, self.place) = (self.end + 1, self.place + 1);
        }
    }

    #[inline(always)]
    fn push_common(&mut self, number: usize) {
        self.tags[self.place] = number as u16;
        self.planes[number / 16][self.place] = number as u8 % 16;
        (self.end, self.place) = (self.end + 1, self.place + 1);
        self.plane_ends[number / 16] = self.plane_ends[number / 16].max(self.end);
    }

    /// Fills `out` with the next guesses, and says how many. It stops short at a heap whose options have every common
    /// value below the bound.
    pub fn guess(&mut self, out: &mut [u16], simd: Simd, budget: &Budget) -> Result<usize> {
        dispatch(simd, Guess { generator: self, out, budget })
    }

    /// Marks the options whose partners lie in `N` planes. Bit b of a lane of row r stands for the number 8r + b.
    #[inline(always)]
    fn mark_planes<V: Lanes, const N: usize>(&self, indices: [usize; N], rows: &mut [[u8; LANES]]) {
        let planes = indices.map(|index| &self.planes[index][..self.place]);
        for groups in self.groups.chunk_by(|a, b| a.number / 16 == b.number / 16) {
            let mut marks = [[V::splat(0); 2]; N];
            for Group { number, distances } in groups {
                let tables = [V::table(&BITS[number % 16][0]), V::table(&BITS[number % 16][1])];
                for distance in distances {
                    for (plane, marks) in planes.iter().zip(&mut marks) {
                        let partners =
                            V::load(plane[self.place - distance..].first_chunk().expect("a far heap"));
                        *marks = [
                            marks[0].or(tables[0].look_up(partners)),
                            marks[1].or(tables[1].look_up(partners)),
                        ];
                    }
                }
            }
            for (index, marks) in indices.iter().zip(marks) {
                for (row, marks) in rows[2 * (index ^ (groups[0].number / 16))..].iter_mut().zip(marks) {
                    V::load(row).or(marks).store(row);
                }
            }
        }
    }

    /// Marks the options with near partners and takes the mex, heap by heap. There is one row more than the numbers
    /// need, for the options that are not common.
    #[inline(always)]
    fn finish(&mut self, rows: &mut [[u8; LANES]], out: &mut [u16]) -> usize {
        let spare = rows.len() - 1;
        for (lane, value) in out.iter_mut().enumerate().take(LANES) {
            for &(distance, tag) in &self.near {
                let number = usize::from(self.tags[self.place - distance] ^ tag);
                rows[spare.min(number / 8)][lane] |= 1 << (number % 8);
            }
            let Some(row) = rows[..spare].iter().position(|row| row[lane] != u8::MAX) else { return lane };
            let number = 8 * row + rows[row][lane].trailing_ones() as usize;
            *value = self.classes.common(number, self.end) as u16;
            self.push_common(number);
        }
        out.len()
    }
}

struct Guess<'a> {
    generator: &'a mut Generator,
    out: &'a mut [u16],
    budget: &'a Budget,
}

impl Guess<'_> {
    #[inline(always)]
    fn blocks(self, mut mark_far: impl FnMut(&Generator, &mut [[u8; LANES]])) -> Result<usize> {
        let Self { generator, out, budget } = self;
        let (mut rows, mut done) = (vec![[0; LANES]; 2 * generator.planes.len() + 1], 0);
        for block in out.chunks_mut(LANES) {
            if done % 512 == 0 {
                budget.poll()?;
            }
            rows.fill([0; LANES]);
            generator.make_room(LANES);
            mark_far(generator, &mut rows);
            let count = generator.finish(&mut rows, block);
            done += count;
            if count < block.len() {
                break;
            }
        }
        Ok(done)
    }
}

impl Job for Guess<'_> {
    type Output = Result<usize>;

    #[inline(always)]
    fn vector<V: Lanes>(self) -> Result<usize> {
        self.blocks(
            #[inline(always)]
            |generator, rows| {
                let is_live =
                    |&plane: &usize| generator.plane_ends[plane] + generator.farthest > generator.end;
                let mut live = (0..generator.planes.len()).filter(is_live);
                while let Some(first) = live.next() {
                    match live.next() {
                        Some(second) => generator.mark_planes::<V, 2>([first, second], rows),
                        None => generator.mark_planes::<V, 1>([first], rows),
                    }
                }
            },
        )
    }

    fn portable(self) -> Result<usize> {
        self.blocks(|generator, rows| {
            let spare = rows.len() - 1;
            for Group { number, distances } in &generator.groups {
                for distance in distances {
                    for (lane, &tag) in
                        generator.tags[generator.place - distance..][..LANES].iter().enumerate()
                    {
                        let number = usize::from(tag) ^ number;
                        rows[spare.min(number / 8)][lane] |= 1 << (number % 8);
                    }
                }
            }
        })
    }
}

//! Turns rows of intervals into words on two tracks, in time that goes by the intervals and not by their lengths.

use std::hash::BuildHasher;

use grundy_core::{Budget, Result};
use grundy_logic::{Automaton, Numeration};
use hashbrown::{DefaultHashBuilder, HashMap};

use crate::learn::{END, NONE, Node, Words};

/// From the first to before the second.
pub type Interval = [i64; 2];

struct Speller<'a> {
    numeration: Numeration,
    places: Vec<i64>,
    columns: Words<'a>,
    /// The node of all the words of each length, by whether the first digit must be 0.
    full: Vec<[Node; 2]>,
    both: Words<'a>,
    done: HashMap<(usize, [u64; 2]), Node>,
    hashers: [DefaultHashBuilder; 2],
}

impl Speller<'_> {
    /// The digits that may come next, and what each leaves: whether a 0 must follow, and how many numbers there are.
    fn digits(&self, len: usize, is_bound: bool) -> impl Iterator<Item = (usize, bool, i64)> + use<> {
        let (radix, place) = (self.numeration.radix(), self.places[len - 1]);
        let (is_base, all) =
            (matches!(self.numeration, Numeration::Base(_)), if is_bound { place } else { self.places[len] });
        let own = move |digit: usize| {
            (digit, !is_base && digit == radix - 1, (all - digit as i64 * place).min(place))
        };
        (0..radix).map(own).filter(|own| own.2 > 0)
    }

    /// The node of the columns from `low` on that have so many digits left, and lie in these intervals.
    fn row(
        &mut self,
        intervals: &[Interval],
        low: i64,
        (len, is_bound, count): (usize, bool, i64),
    ) -> Result<Node> {
        let own = &intervals[intervals.partition_point(|own| own[1] <= low)
            ..intervals.partition_point(|own| own[0] < low + count)];
        match own {
            [] => return Ok(NONE),
            [[start, end]] if *start <= low && *end >= low + count && self.full.len() > len => {
                return Ok(self.full[len][usize::from(is_bound)]);
            }
            _ => {}
        }
        let mut children = [NONE; 16];
        for (digit, is_bound, count) in self.digits(len, is_bound) {
            children[digit] =
                self.row(own, low + digit as i64 * self.places[len - 1], (len - 1, is_bound, count))?;
        }
        self.columns.node(&children[..self.numeration.radix()])
    }

    /// The node of some rows in order, each as its digits that are left and the node of its columns.
    fn interleave(&mut self, rows: &[(u64, Node)], len: usize) -> Result<Node> {
        if rows.is_empty() || len == 0 {
            return Ok(if rows.is_empty() { NONE } else { END });
        }
        let key = (len, self.hashers.each_ref().map(|hasher| hasher.hash_one(rows)));
        if let Some(&known) = self.done.get(&key) {
            return Ok(known);
        }
        let radix = self.numeration.radix();
        let (place, mut children) = ((radix as u64).pow(len as u32 - 1), vec![NONE; radix * radix]);
        for own in rows.chunk_by(|a, b| a.0 / place == b.0 / place) {
            for digit in 0..radix {
                let rest = own
                    .iter()
                    .map(|&(row, node)| (row % place, self.columns.child(node, digit)))
                    .filter(|own| own.1 != NONE);
                children[(own[0].0 / place) as usize + radix * digit] =
                    self.interleave(&Vec::from_iter(rest), len - 1)?;
            }
        }
        let node = self.both.node(&children)?;
        self.done.extend((rows.len() > 2).then_some((key, node)));
        Ok(node)
    }
}

/// Guesses the automaton of a set from a square whose side is the last of these places. Each row has its word and its intervals.
pub fn learn_rows(
    rows: impl Iterator<Item = (u64, Vec<Interval>)>,
    places: &[i64],
    numeration: Numeration,
    budget: &Budget,
) -> Result<Option<Automaton>> {
    let (radix, len, mut all) = (numeration.radix(), places.len() - 1, Vec::new());
    let [columns, both] = [radix, radix * radix].map(|letters| Words::new(letters, budget));
    let (done, hashers) = Default::default();
    let mut speller =
        Speller { numeration, places: places.to_vec(), columns, full: vec![[END; 2]], both, done, hashers };
    for len in 1..=len {
        let [free, bound] = [(false, places[len]), (true, places[len - 1])]
            .map(|(own, count)| speller.row(&[[0, i64::MAX]], 0, (len, own, count)));
        speller.full.push([free?, bound?]);
    }
    for (count, (word, intervals)) in rows.enumerate() {
        let node = speller.row(&intervals, 0, (len, false, places[len]))?;
        all.extend((node != NONE).then_some((word, node)));
        if count.is_multiple_of(1024) {
            budget.poll_after(1 << 21)?;
        }
    }
    let node = speller.interleave(&all, len)?;
    speller.both.learn(node, len, 2)
}

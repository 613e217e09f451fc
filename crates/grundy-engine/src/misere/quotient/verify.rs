//! Finds the least position whose outcome a candidate predicts wrongly, one generator after another.
//!
//! Let U(X) be the elements z for which some option X' of X has z X' in P. A position h + X is wrongly taken for P if X is in
//! U(h) and h X is in P. A position X outside P is wrongly taken for N if the identity is not in U(X). Positions are gone through
//! in increasing order, and one is dropped if an earlier one has the same element and no more in U: whatever fails from it
//! fails earlier from that one. So the list ends.

use grundy_core::{Effort, Lease, Result};

use super::monoid::{Element, IDENTITY, Monoid};
use super::{Generator, Options};

/// A position, with its last generator first, so that lists compare as positions do.
pub type Position = Vec<Generator>;

struct Kept {
    element: Element,
    /// Its last generator, and the place of the rest.
    last_step: (Generator, usize),
    /// Where the elements of its options end in `moves`. Those that add nothing to U are left out.
    moves_end: usize,
}

pub struct Verifier {
    words: usize,
    /// For each element x, the set of the z with z x in P.
    completions: Vec<u64>,
    kept: Vec<Kept>,
    moves: Vec<Element>,
    /// For each element, the sets U of the kept positions that have it, one after another.
    sets: Vec<Vec<u64>>,
    lease: Lease,
}

/// Adds one set to another, and says whether that is any larger.
#[inline]
fn absorb(set: &mut [u64], more: &[u64]) -> bool {
    set.iter_mut().zip(more).fold(0, |new, (word, more)| new | more & !std::mem::replace(word, *word | more))
        != 0
}

/// The least member that two sets share.
fn least_shared(a: &[u64], b: &[u64]) -> Option<Element> {
    let (place, word) = a.iter().zip(b).map(|(a, b)| a & b).enumerate().find(|&(_, word)| word != 0)?;
    Some(64 * place as Element + word.trailing_zeros())
}

/// What the options of one generator come to.
pub struct Moves<'a> {
    /// Some of the options, which are enough to give `set`.
    options: Vec<&'a [Generator]>,
    /// U of the generator.
    set: Vec<u64>,
}

impl Verifier {
    /// It has seen the empty position only.
    pub fn new(monoid: &Monoid, effort: &Effort) -> Result<Self> {
        let (order, words, mut lease) =
            (monoid.order(), monoid.order().div_ceil(64), effort.budget.empty_lease());
        effort.spend(order * order / 64)?;
        let mut completions = lease.filled(0u64, order * words)?;
        lease.grow(24 * order)?;
        for element in 0..order {
            effort.spend(order)?;
            let (earlier, row) = completions.split_at_mut(element * words);
            let Some((generator, rest)) = monoid.last_step(element as Element) else {
                (0..order).for_each(|z| row[z / 64] |= u64::from(monoid.losing[z]) << (z % 64));
                continue;
            };
            let rest = &earlier[rest as usize * words..][..words];
            for (word, products) in row.iter_mut().zip(monoid.table(generator).chunks(64)) {
                *word = products
                    .iter()
                    .rev()
                    .fold(0, |word, &z| word << 1 | rest[z as usize / 64] >> (z % 64) & 1);
            }
        }
        let kept = vec![Kept { element: IDENTITY, last_step: (0, 0), moves_end: 0 }];
        Ok(Self { words, completions, kept, moves: Vec::new(), sets: vec![Vec::new(); order], lease })
    }

    #[inline]
    fn completions(&self, element: Element) -> &[u64] {
        &self.completions[element as usize * self.words..][..self.words]
    }

    pub fn moves<'a>(&self, monoid: &Monoid, options: &'a Options, effort: &Effort) -> Result<Moves<'a>> {
        effort.spend(options.len() * (4 + self.words))?;
        let mut set = vec![0; self.words];
        let adds = |option: &&[Generator]| {
            absorb(&mut set, self.completions(monoid.with(IDENTITY, option.iter().copied())))
        };
        Ok(Moves { options: options.iter().map(|option| &option[..]).filter(adds).collect(), set })
    }

    /// The least element x for which x, with a generator of this element and these moves, is in P and has an option in P.
    pub fn false_p(&self, element: Element, moves: &Moves) -> Option<Element> {
        least_shared(self.completions(element), &moves.set)
    }

    /// Whether a generator with these moves is a P-position by itself.
    pub fn is_losing(moves: &Moves) -> bool {
        moves.set[0] & 1 == 0
    }

    /// The least position that is predicted wrongly. If there is none, the verifier has seen every generator.
    pub fn least_failure(
        &mut self,
        monoid: &Monoid,
        options: &[Options],
        effort: &Effort,
    ) -> Result<Option<Position>> {
        let moves =
            options.iter().map(|options| self.moves(monoid, options, effort)).collect::<Result<Vec<_>>>()?;
        let false_ps = (0..).zip(&moves).filter_map(|(generator, moves)| {
            let rest = self.false_p(monoid.with(IDENTITY, [generator]), moves)?;
            let mut position: Position = monoid.position(rest).chain([generator]).collect();
            position.sort_unstable_by(|a, b| b.cmp(a));
            Some(position)
        });
        let false_p = false_ps.min();
        for (generator, moves) in (0..).zip(&moves) {
            let false_n = self.false_n(monoid, generator, moves, false_p.as_ref(), effort)?;
            if false_n.is_some() || false_p.as_ref().is_some_and(|position| position[0] == generator) {
                return Ok(false_n.into_iter().chain(false_p).min());
            }
        }
        Ok(None)
    }

    /// Whether the last generator, which is new, brings no position that is wrongly taken for N. If it does, the verifier is
    /// left as it was.
    pub fn accepts(&mut self, monoid: &Monoid, moves: &Moves, effort: &Effort) -> Result<bool> {
        let (before, generator) = (self.kept.len(), monoid.generators() as Generator - 1);
        let result = self.false_n(monoid, generator, moves, None, effort).map(|failure| failure.is_none());
        if !matches!(result, Ok(true)) {
            for Kept { element, .. } in self.kept.drain(before..) {
                let sets = &mut self.sets[element as usize];
                sets.truncate(sets.len() - self.words);
            }
            self.moves.truncate(self.kept[before - 1].moves_end);
        }
        result
    }

    /// A kept position with one more generator.
    fn position(&self, place: usize, generator: Generator) -> impl Iterator<Item = Generator> + '_ {
        let rest = std::iter::successors(Some(place), |&place| Some(self.kept[place].last_step.1));
        [generator]
            .into_iter()
            .chain(rest.take_while(|&place| place > 0).map(|place| self.kept[place].last_step.0))
    }

    /// Goes on to the positions whose last generator is this one, as far as `end`, and gives the first that is wrongly taken for N.
    fn false_n(
        &mut self,
        monoid: &Monoid,
        generator: Generator,
        moves: &Moves,
        end: Option<&Position>,
        effort: &Effort,
    ) -> Result<Option<Position>> {
        let (table, mut set, mut options) = (monoid.table(generator), vec![0; self.words], Vec::new());
        for place in 0.. {
            let Some(rest) = self.kept.get(place) else { break };
            if end.is_some_and(|end| self.position(place, generator).ge(end.iter().copied())) {
                break;
            }
            let element = table[rest.element as usize];
            let in_the_rest = &self.moves[self.kept[place.saturating_sub(1)].moves_end..rest.moves_end];
            let in_the_last =
                moves.options.iter().map(|option| monoid.with(rest.element, option.iter().copied()));
            let sets = &self.sets[element as usize];
            effort.spend(
                (in_the_rest.len() + moves.options.len()) * (4 + self.words / 2)
                    + sets.len() / self.words * 4,
            )?;
            set.fill(0);
            options.clear();
            let all = in_the_rest.iter().map(|&option| table[option as usize]).chain(in_the_last);
            options.extend(all.filter(|&option| absorb(&mut set, self.completions(option))));
            if !monoid.losing[element as usize] && set[0] & 1 == 0 {
                return Ok(Some(self.position(place, generator).collect()));
            }
            if sets
                .chunks(self.words)
                .any(|earlier| earlier.iter().zip(&set).all(|(earlier, word)| earlier & !word == 0))
            {
                continue;
            }
            self.lease.reserve(&mut self.kept, 1)?;
            self.lease.reserve(&mut self.moves, options.len())?;
            self.lease.reserve(&mut self.sets[element as usize], self.words)?;
            self.moves.extend(&options);
            self.sets[element as usize].extend(&set);
            self.kept.push(Kept { element, last_step: (generator, place), moves_end: self.moves.len() });
        }
        Ok(None)
    }
}

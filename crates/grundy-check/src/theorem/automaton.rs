//! Sets of tuples of natural numbers, as minimal automata that read the highest digits first.

use std::hash::Hash;

use grundy_core::{Budget, Error, Lease, Result};
use grundy_logic::{Numeration, Var};
use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;

const MAX_LETTERS: usize = 1 << 24;

/// The bytes of a hash table for each key, apart from the key.
const ENTRY: usize = 48;

/// A complete, minimal automaton that starts in state 0. Leading zeros make no difference to it.
pub struct Dfa {
    /// The variable of each track, in order. The first has the lowest digit of a letter.
    pub vars: Vec<Var>,
    pub accepts: Vec<bool>,
    next: Vec<u32>,
    letters: usize,
    lease: Lease,
}

impl Dfa {
    pub fn step(&self, state: u32, letter: usize) -> u32 {
        self.next[state as usize * self.letters + letter]
    }

    fn row(&self, state: usize) -> &[u32] {
        &self.next[state * self.letters..][..self.letters]
    }

    /// The state from which no word is accepted.
    fn dead(&self) -> Option<u32> {
        let stays = |state: usize| self.row(state).iter().all(|&next| next as usize == state);
        (0..self.accepts.len()).find(|&state| !self.accepts[state] && stays(state)).map(|state| state as u32)
    }

    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    /// A shortest word that it accepts.
    pub fn shortest(&self) -> Option<Vec<usize>> {
        // States are numbered breadth first, so the first arrow into a state is on a shortest path to it.
        let (mut state, mut word) = (self.accepts.iter().position(|&accepts| accepts)?, Vec::new());
        while state != 0 {
            let arrow = self.next.iter().position(|&next| next as usize == state)?;
            word.push(arrow % self.letters);
            state = arrow / self.letters;
        }
        word.reverse();
        Some(word)
    }
}

/// The variables in order, each once.
pub fn sorted(vars: impl IntoIterator<Item = Var>) -> Vec<Var> {
    let mut vars = Vec::from_iter(vars);
    vars.sort_unstable();
    vars.dedup();
    vars
}

/// The number of letters on so many tracks, unless it is too great.
pub fn letters(numeration: Numeration, tracks: usize) -> Result<usize> {
    let count = u32::try_from(tracks).ok().and_then(|tracks| numeration.radix().checked_pow(tracks));
    count.filter(|&count| count <= MAX_LETTERS).ok_or_else(|| {
        Error::budget(format!("an automaton on {tracks} numbers in {numeration} has too many letters"))
    })
}

/// Makes automata. Each operation takes and gives ones that accept only words of the numeration, unless it says otherwise.
#[derive(Clone, Copy)]
pub struct Automata<'a> {
    pub numeration: Numeration,
    pub budget: &'a Budget,
}

impl Automata<'_> {
    /// The digits of a letter, from the first track on.
    pub fn digits(self, letter: usize) -> impl Iterator<Item = usize> {
        let radix = self.numeration.radix();
        std::iter::successors(Some(letter), move |rest| Some(rest / radix)).map(move |rest| rest % radix)
    }

    /// The automaton whose states are the keys that `step` reaches, whether or not its words are of the numeration. `bytes`
    /// gives what a key holds on the heap.
    pub fn explore<K: Clone + Eq + Hash>(
        self,
        vars: Vec<Var>,
        start: K,
        mut step: impl FnMut(&K, usize) -> K,
        accepts: impl Fn(&K) -> bool,
        bytes: impl Fn(&K) -> usize,
    ) -> Result<Dfa> {
        let letters = letters(self.numeration, vars.len())?;
        let mut dfa =
            Dfa { vars, accepts: Vec::new(), next: Vec::new(), letters, lease: self.budget.lease(256)? };
        let (mut keys, mut lease) = (IndexSet::<K, DefaultHashBuilder>::default(), self.budget.empty_lease());
        keys.insert(start);
        while let Some(key) = keys.get_index(dfa.accepts.len()).cloned() {
            dfa.lease.reserve(&mut dfa.accepts, 1)?;
            dfa.lease.reserve(&mut dfa.next, letters)?;
            dfa.accepts.push(accepts(&key));
            for letter in 0..letters {
                if letter.is_multiple_of(64) {
                    self.budget.poll_after(letters.min(64) as u64 * (16 + bytes(&key) as u64))?;
                }
                let (state, is_new) = keys.insert_full(step(&key, letter));
                if is_new {
                    lease.grow(ENTRY + 2 * size_of::<K>() + bytes(&keys[state]))?;
                }
                dfa.next.push(
                    u32::try_from(state).map_err(|_| Error::budget("an automaton has too many states"))?,
                );
            }
        }
        drop((keys, lease));
        self.minimal(&dfa)
    }

    /// The same, for small keys, where `None` rejects for good.
    pub fn machine<K: Copy + Eq + Hash>(
        self,
        vars: Vec<Var>,
        start: K,
        step: impl Fn(K, usize) -> Option<K>,
        accepts: impl Fn(K) -> bool,
    ) -> Result<Dfa> {
        self.explore(
            vars,
            Some(start),
            |key, letter| step((*key)?, letter),
            |key| key.is_some_and(&accepts),
            |_| 0,
        )
    }

    /// Moore's method: split the classes of states by the classes that they lead to, until none splits.
    fn minimal(self, dfa: &Dfa) -> Result<Dfa> {
        let (states, width) = (dfa.accepts.len(), dfa.letters + 1);
        let mut scratch = self.budget.lease(states * (ENTRY + 32))?;
        let mut signatures = scratch.filled(0, states * width)?;
        let mut class = Vec::from_iter(dfa.accepts.iter().map(|&accepts| u32::from(accepts)));
        let mut count = 0;
        loop {
            for (state, signature) in signatures.chunks_mut(width).enumerate() {
                if (state * width) % 4096 < width {
                    self.budget.poll_after(4 * width.max(4096) as u64)?;
                }
                signature[0] = class[state];
                signature[1..]
                    .iter_mut()
                    .zip(dfa.row(state))
                    .for_each(|(own, &next)| *own = class[next as usize]);
            }
            let mut seen =
                IndexSet::<_, DefaultHashBuilder>::with_capacity_and_hasher(count, Default::default());
            for (own, signature) in class.iter_mut().zip(signatures.chunks(width)) {
                *own = seen.insert_full(signature).0 as u32;
            }
            if seen.len() == std::mem::replace(&mut count, seen.len()) {
                break;
            }
        }
        // Classes are numbered in the order of their first states.
        let mut lease = self.budget.lease(256)?;
        let (mut accepts, mut next) = (Vec::new(), Vec::new());
        lease.reserve(&mut accepts, count)?;
        lease.reserve(&mut next, count * dfa.letters)?;
        for state in 0..states {
            if class[state] as usize == accepts.len() {
                accepts.push(dfa.accepts[state]);
                next.extend(dfa.row(state).iter().map(|&next| class[next as usize]));
            }
        }
        Ok(Dfa { vars: dfa.vars.clone(), accepts, next, letters: dfa.letters, lease })
    }

    /// For each letter on the tracks `outer`, the letter that it shows to the tracks `inner`. One that is not among the outer
    /// ones sees 0.
    fn views(self, outer: &[Var], inner: &[Var], lease: &mut Lease) -> Result<Vec<usize>> {
        let (radix, mut views) = (self.numeration.radix(), Vec::new());
        lease.reserve(&mut views, letters(self.numeration, outer.len())?)?;
        views.push(0);
        for var in outer {
            let places = (0..).zip(inner).filter(|(_, own)| *own == var);
            let (weight, block): (usize, _) = (places.map(|(place, _)| radix.pow(place)).sum(), views.len());
            for letter in block..block * radix {
                views.push(views[letter - block] + weight);
            }
        }
        Ok(views)
    }

    /// A table whose tracks have these variables, perhaps with repeats. Its words need not be of the numeration.
    pub fn table(self, accepts: &[bool], next: &[u32], tracks: &[Var]) -> Result<Dfa> {
        self.viewed(accepts, next, tracks, sorted(tracks.iter().copied()))
    }

    fn viewed(self, accepts: &[bool], next: &[u32], tracks: &[Var], vars: Vec<Var>) -> Result<Dfa> {
        let (letters, mut lease) = (letters(self.numeration, tracks.len())?, self.budget.empty_lease());
        let views = self.views(&vars, tracks, &mut lease)?;
        let step = |state: usize, letter: usize| Some(next[state * letters + views[letter]] as usize);
        self.machine(vars, 0, step, |state| accepts[state])
    }

    /// The same set, with these variables for its tracks.
    pub fn renamed(self, dfa: &Dfa, tracks: &[Var]) -> Result<Dfa> {
        self.table(&dfa.accepts, &dfa.next, tracks)
    }

    /// Where it holds with its last variable at 0.
    pub fn with_last_zero(self, dfa: &Dfa) -> Result<Dfa> {
        self.viewed(&dfa.accepts, &dfa.next, &dfa.vars, dfa.vars[..dfa.vars.len() - 1].to_vec())
    }

    /// The words of the numeration that any automaton accepts, if `wanted`, or else those that it rejects.
    fn words_where(self, dfa: &Dfa, wanted: bool) -> Result<Dfa> {
        // The key has a bit for each track whose next digit must be 0.
        let (greatest, may_end) = match self.numeration {
            Numeration::Base(_) => (None, true),
            Numeration::Zeckendorf => (Some(1), true),
            Numeration::Pell => (Some(2), false),
        };
        let tracks_with = |letter: usize, test: &dyn Fn(usize) -> bool| {
            self.digits(letter)
                .take(dfa.vars.len())
                .fold(0u32, |bits, digit| 2 * bits + u32::from(test(digit)))
        };
        let mut lease = self.budget.empty_lease();
        let mut masks = lease.filled([0; 2], dfa.letters)?;
        for (letter, own) in masks.iter_mut().enumerate().filter(|_| greatest.is_some()) {
            *own = [
                tracks_with(letter, &|digit| digit != 0),
                tracks_with(letter, &|digit| Some(digit) == greatest),
            ];
        }
        let step = |(state, waiting): (u32, u32), letter: usize| {
            (waiting & masks[letter][0] == 0).then(|| (dfa.step(state, letter), masks[letter][1]))
        };
        let accepts =
            |(state, waiting): (u32, u32)| dfa.accepts[state as usize] == wanted && (may_end || waiting == 0);
        self.machine(dfa.vars.clone(), (0, 0), step, accepts)
    }

    /// Drops the words that are not of the numeration.
    pub fn restricted(self, dfa: &Dfa) -> Result<Dfa> {
        self.words_where(dfa, true)
    }

    pub fn not(self, dfa: &Dfa) -> Result<Dfa> {
        self.words_where(dfa, false)
    }

    pub fn constant(self, truth: bool) -> Result<Dfa> {
        self.table(&[truth], &[0], &[])
    }

    pub fn and(self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        let (vars, mut lease) = (sorted(a.vars.iter().chain(&b.vars).copied()), self.budget.empty_lease());
        let views = [self.views(&vars, &a.vars, &mut lease)?, self.views(&vars, &b.vars, &mut lease)?];
        let dead = [a.dead(), b.dead()];
        let step = |(p, q): (u32, u32), letter: usize| {
            let (p, q) = (a.step(p, views[0][letter]), b.step(q, views[1][letter]));
            (Some(p) != dead[0] && Some(q) != dead[1]).then_some((p, q))
        };
        self.machine(vars, (0, 0), step, |(p, q)| a.accepts[p as usize] && b.accepts[q as usize])
    }

    /// Where it holds for some values of these variables, by the subset construction.
    pub fn exists(self, bound: &[Var], dfa: &Dfa) -> Result<Dfa> {
        let (hidden, kept): (Vec<Var>, Vec<Var>) = dfa.vars.iter().partition(|var| bound.contains(var));
        let mut lease = self.budget.lease(16 * dfa.accepts.len())?;
        let (guesses, views) =
            (self.views(&hidden, &dfa.vars, &mut lease)?, self.views(&kept, &dfa.vars, &mut lease)?);
        let (dead, mut is_in) = (dfa.dead(), vec![false; dfa.accepts.len()]);
        let mut step = |set: &Vec<u32>, letter: usize| {
            let mut image = Vec::new();
            for &state in set {
                for guess in &guesses {
                    let next = dfa.step(state, views[letter] + guess);
                    if Some(next) != dead && !std::mem::replace(&mut is_in[next as usize], true) {
                        image.push(next);
                    }
                }
            }
            image.iter().for_each(|&state| is_in[state as usize] = false);
            image.sort_unstable();
            image
        };
        // A hidden number may be longer than the others, so start from all that their leading zeros reach. Zeros keep state 0
        // where it is, so these sets only grow.
        let mut start = vec![0];
        while let longer = step(&start, 0)
            && longer != start
        {
            self.budget.poll()?;
            start = longer;
        }
        let accepts = |set: &Vec<u32>| set.iter().any(|&state| dfa.accepts[state as usize]);
        self.explore(kept, start, step, accepts, |set| 4 * set.capacity())
    }
}

//! Turns a typed ruleset into a tree of keys. This is the only code that is compiled once for each game.

use std::any::TypeId;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use crate::{
    AnyGameGraph, Budget, DynRuleset, Enough, Expanders, Flow, GameGraph, Height, Interner, Key, Move,
    Normalisation, Options, Pack, Result, Ruleset, Simd, Sink, no_position,
};

type Narrator<R> = dyn Fn(usize, &[<R as Ruleset>::Pos]) -> Move + Send + Sync;

/// Gives the position with these words, if the game has one.
type Decoder<R> = fn(&R, &[u64]) -> Option<<R as Ruleset>::Pos>;

/// The options that are listed before a search first looks at them.
const FIRST_LOOK: usize = 4;

/// Where some keys are positions and some are numbers, the numbers have this bit.
const NUMBERED: u128 = 1 << 127;

/// A ruleset with a start.
pub struct WithStart<R: Ruleset> {
    ruleset: Arc<R>,
    start: R::Pos,
    expanders: Expanders,
    key_bits: u32,
    narrator: Option<Box<Narrator<R>>>,
    family: Option<String>,
    decoder: Option<Decoder<R>>,
    needs_best_first: bool,
}

impl<R: Ruleset> WithStart<R> {
    /// The game that starts at `start`.
    pub fn new(ruleset: impl Into<Arc<R>>, start: R::Pos) -> Self {
        Self {
            ruleset: ruleset.into(),
            start,
            expanders: Expanders::default(),
            key_bits: 128,
            narrator: None,
            family: None,
            decoder: None,
            needs_best_first: false,
        }
    }

    /// Names the ruleset's parameters, so that a sum of games with the same ones can share their positions.
    pub fn of_family(self, name: String) -> Self {
        Self { family: Some(name), ..self }
    }

    /// For hooks that differ from those of an earlier release. The positions that its checkpoints name are read with
    /// `decoder`, and put through the present hooks. Without that their facts are still true, but few would be met.
    pub fn rekeyed(self, decoder: Decoder<R>) -> Self {
        Self { decoder: Some(decoder), ..self }
    }

    /// Says that the game [needs a best-first search](DynRuleset::needs_best_first).
    pub fn best_first(self) -> Self {
        Self { needs_best_first: true, ..self }
    }

    /// Expands positions with the game's own vector code.
    pub fn with_expanders(self, expanders: Expanders) -> Self {
        Self { expanders, ..self }
    }

    /// Says that every position is packed into so many low bits, if it is packed into one word or two.
    pub fn with_key_bits(self, key_bits: u32) -> Self {
        Self { key_bits, ..self }
    }

    /// Words each first move from its index and its option, for a start that is part of a larger position.
    pub fn narrated(self, narrator: impl Fn(usize, &[R::Pos]) -> Move + Send + Sync + 'static) -> Self {
        Self { narrator: Some(Box::new(narrator)), ..self }
    }

    fn narrate(&self, index: usize, option: &[R::Pos]) -> Move {
        match &self.narrator {
            Some(narrator) => narrator(index, option),
            None => Move {
                text: self.ruleset.describe(&self.start, option),
                to: option.iter().map(|part| self.ruleset.show(part)).collect(),
            },
        }
    }
}

/// One compiled copy of the moves, for all callers but the search.
#[inline(never)]
fn each_option<R: Ruleset>(ruleset: &R, p: &R::Pos, mut to: &mut dyn FnMut(&[R::Pos]) -> Flow) -> Flow {
    ruleset.moves(p, &mut to)
}

impl<R: Ruleset> DynRuleset for WithStart<R> {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        let packed = Box::new(Packed {
            ruleset: self.ruleset.clone(),
            start: self.start.clone(),
            expanders: if hooks == Normalisation::None {
                Expanders::default()
            } else {
                self.expanders.clone()
            },
            key_bits: if Packed::<R>::INLINE { self.key_bits } else { 128 },
            interner: Interner::new(budget),
            decoder: self.decoder,
            hooks,
            simd,
        });
        Ok(if const { matches!(R::Pos::WORDS, Some(2)) || Packed::<R>::MIXED } {
            AnyGameGraph::Wide(packed)
        } else {
            AnyGameGraph::Narrow(packed)
        })
    }

    fn describe(&self, indices: &[usize], to: Sink) {
        let (mut index, mut wanted) = (0, indices);
        let _ = each_option(&*self.ruleset, &self.start, &mut |option| {
            if wanted.first() == Some(&index) {
                to(self.narrate(index, option))?;
                wanted = &wanted[1..];
            }
            index += 1;
            if wanted.is_empty() { Break(()) } else { Continue(()) }
        });
    }

    fn needs_best_first(&self) -> bool {
        self.needs_best_first
    }

    /// A ruleset of no size has no parameters.
    fn family(&self) -> Option<(TypeId, String)> {
        let name = self.family.clone().or((size_of::<R>() == 0).then(String::new));
        name.filter(|_| Packed::<R>::INLINE).map(|name| (TypeId::of::<R>(), name))
    }

    fn breadth(&self, cap: usize) -> usize {
        let mut count = 0;
        let _ = each_option(&*self.ruleset, &self.start, &mut |_| {
            count += 1;
            if count < cap { Continue(()) } else { Break(()) }
        });
        count
    }
}

struct Packed<R: Ruleset> {
    ruleset: Arc<R>,
    start: R::Pos,
    expanders: Expanders,
    key_bits: u32,
    interner: Interner,
    decoder: Option<Decoder<R>>,
    hooks: Normalisation,
    simd: Simd,
}

impl<R: Ruleset> Packed<R> {
    const INLINE: bool = matches!(R::Pos::WORDS, Some(0..=2));
    const MIXED: bool = !Self::INLINE && R::Pos::OFTEN_TWO_WORDS;

    /// The key of a position that may be too long to be its own.
    #[inline]
    fn number<K: Key>(&self, words: &[u64]) -> Result<K> {
        Ok(K::from_bits(match *words {
            [low, high] if Self::MIXED && high >> 63 == 0 => u128::from(low) | u128::from(high) << 64,
            _ => NUMBERED | u128::from(self.interner.intern(words)?),
        }))
    }

    #[inline]
    fn is_number(key: u128) -> bool {
        !Self::INLINE && (!Self::MIXED || key >= NUMBERED)
    }

    #[inline]
    fn key<K: Key>(&self, p: &R::Pos, words: &mut Vec<u64>) -> Result<K> {
        if Self::INLINE {
            let (mut bits, mut count) = (0, 0);
            p.pack(&mut |word| {
                assert!(count < K::WORDS, "`pack` wrote more words than `WORDS`");
                bits |= u128::from(word) << (64 * count);
                count += 1;
            });
            return Ok(K::from_bits(bits));
        }
        words.clear();
        p.pack(&mut |word| words.push(word));
        self.number(words)
    }

    /// The key with these words. A search with longer keys may have stored one that is none of ours.
    fn stored<K: Key>(&self, words: &[u64]) -> Result<Option<K>> {
        if !Self::INLINE {
            return self.number(words).map(Some);
        }
        let bits = words.iter().rev().fold(0, |bits, &word| bits << 64 | u128::from(word));
        let fits = words.len() <= 2 && bits.unbounded_shr(self.key_bits.min(64 * K::WORDS as u32)) == 0;
        Ok(fits.then(|| K::from_bits(bits)))
    }

    #[inline]
    fn position<K: Key>(&self, key: K) -> R::Pos {
        let bits: u128 = key.into();
        let read = |words: &[u64]| {
            let mut words = words.iter();
            R::Pos::unpack(&mut || *words.next().expect("`unpack` read more words than `pack` wrote"))
        };
        if Self::is_number(bits) {
            self.interner.read(bits as u64, read)
        } else {
            read(&[bits as u64, (bits >> 64) as u64])
        }
    }

    /// `parent` is the part that has this option, if it is known to be one part.
    #[inline]
    fn add<K: Key>(
        &self,
        (parent, option): (Option<&R::Pos>, &[R::Pos]),
        hooks: Normalisation,
        words: &mut Vec<u64>,
        out: &mut Options<K>,
    ) -> Result<()> {
        let (ruleset, mut nimber, mut result) = (&self.ruleset, 0, out.open(0));
        let mut keep = |part: R::Pos| {
            if result.is_ok() {
                let part = if hooks == Normalisation::None { part } else { ruleset.canonical(part) };
                result = self.key(&part, words).and_then(|key| out.add_part(key));
            }
        };
        let mut each = |part| match hooks {
            Normalisation::All => nimber ^= ruleset.reduce(part, &mut keep),
            _ => keep(part),
        };
        for p in option.iter().cloned() {
            match parent {
                _ if hooks == Normalisation::None => each(p),
                Some(parent) => ruleset.split_option(parent, p, &mut each),
                None => ruleset.split(p, &mut each),
            }
        }
        result.map(|()| out.add_nimber(nimber))
    }

    /// Each look at the list costs a wait for memory, so the looks come further and further apart.
    fn list<K: Key>(
        &self,
        p: &R::Pos,
        is_part: bool,
        out: &mut Options<K>,
        is_enough: Enough<K>,
    ) -> Result<bool> {
        let (mut words, mut next_look, mut is_done) = (Vec::new(), FIRST_LOOK, Ok(false));
        let _ = self.ruleset.moves(p, &mut |option| {
            if matches!(is_done, Ok(false)) && out.nimbers().len() == next_look {
                next_look += FIRST_LOOK.max(next_look / 2);
                is_done = is_enough(out);
            }
            if matches!(is_done, Ok(false)) {
                is_done =
                    self.add((is_part.then_some(p), option), self.hooks, &mut words, out).map(|()| false);
            }
            if matches!(is_done, Ok(false)) { Continue(()) } else { Break(()) }
        });
        Ok(!is_done? && is_enough(out).map(|_| true)?)
    }

    fn efforts<K: Key>(&self, keys: &[K], efforts: &mut [f32]) {
        keys.iter()
            .zip(efforts)
            .for_each(|(&key, effort)| *effort = self.ruleset.effort(&self.position(key)));
    }

    fn height(&self, p: &R::Pos) -> Height {
        let stuck = |p: &R::Pos| -> Flow { each_option(&*self.ruleset, p, &mut |_| Break(())) };
        if stuck(p).is_continue() {
            Height::Zero
        } else if each_option(&*self.ruleset, p, &mut |option| option.iter().try_for_each(stuck))
            .is_continue()
        {
            Height::One
        } else {
            Height::More
        }
    }
}

/// The methods of a tree with keys of this type, and with the vector code of this name.
macro_rules! methods {
    ($K:ty, $expander:ident) => {
        fn expand(&self, key: $K, out: &mut Options<$K>) -> Result<()> {
            self.expand_until(key, out, &mut |_| Ok(false)).map(drop)
        }

        fn expand_until(&self, key: $K, out: &mut Options<$K>, is_enough: Enough<$K>) -> Result<bool> {
            match self.expanders.$expander.as_ref().filter(|expander| expander.takes(key)) {
                Some(expander) => expander.expand(key, self.hooks, self.simd, out, is_enough),
                None => self.list(&self.position(key), true, out, is_enough),
            }
        }

        fn key_bits(&self) -> u32 {
            self.key_bits.min(<$K>::BITS)
        }

        fn interners<'a>(&'a self, all: &mut Vec<&'a Interner>) {
            all.extend((!Self::INLINE).then_some(&self.interner));
        }

        fn keep(&self, key: $K) -> Option<usize> {
            if Self::is_number(key.into()) { self.interner.keep(u128::from(key) as u64) } else { Some(0) }
        }

        fn is_numbered(&self, key: $K) -> bool {
            Self::is_number(key.into())
        }

        fn efforts(&self, keys: &[$K], efforts: &mut [f32]) {
            match &self.expanders.$expander {
                Some(expander) => expander.efforts(keys, self.simd, efforts),
                None => self.efforts(keys, efforts),
            }
        }

        fn start(&self, reduce: bool, out: &mut Options<$K>) -> Result<()> {
            let hooks = if reduce { self.hooks } else { self.hooks.min(Normalisation::KeepTree) };
            self.add((None, std::slice::from_ref(&self.start)), hooks, &mut Vec::new(), out)
        }

        fn first_moves(&self, out: &mut Options<$K>) -> Result<()> {
            self.list(&self.start, false, out, &mut |_| Ok(false)).map(drop)
        }

        fn height(&self, key: $K) -> Height {
            self.height(&self.position(key))
        }

        fn show(&self, key: $K) -> String {
            self.ruleset.show(&self.position(key)).to_string()
        }

        fn export(&self, key: $K, words: &mut Vec<u64>) -> bool {
            match !Self::is_number(key.into()) {
                true => {
                    words.extend((0..<$K as Key>::WORDS).map(|word| (u128::from(key) >> (64 * word)) as u64))
                }
                false => self.interner.read(u128::from(key) as u64, |own| words.extend_from_slice(own)),
            }
            true
        }

        fn import(&self, words: &[u64]) -> Result<$K> {
            self.stored(words)?.ok_or_else(no_position)
        }

        fn restore(&self, words: &[u64], out: &mut Options<$K>) -> Result<bool> {
            match self.decoder.map(|decode| decode(&self.ruleset, words).ok_or_else(no_position)) {
                Some(position) => {
                    self.add((None, &[position?]), self.hooks, &mut Vec::new(), out).map(|()| true)
                }
                None => self
                    .stored(words)?
                    .map_or(Ok(false), |key| out.open(0).and_then(|()| out.add_part(key)).map(|()| true)),
            }
        }
    };
}

impl<R: Ruleset> GameGraph<u64> for Packed<R> {
    methods!(u64, narrow);
}

impl<R: Ruleset> GameGraph<u128> for Packed<R> {
    methods!(u128, wide);
}

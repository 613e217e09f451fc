//! Turns a typed ruleset into a tree of keys. This is the only code that is compiled once for each game.

use std::any::TypeId;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use crate::{
    AnyGameGraph, Budget, DynRuleset, Flow, GameGraph, Height, Interner, Key, Move, Normalisation, Options,
    Pack, Result, Ruleset, Simd, SimdExpander, Sink, Theorem, no_position,
};

type Narrator<R> = dyn Fn(usize, &[<R as Ruleset>::Pos]) -> Move + Send + Sync;

/// Gives the position with these words, if the game has one.
type Decoder<R> = fn(&R, &[u64]) -> Option<<R as Ruleset>::Pos>;

/// A ruleset with a start.
pub struct WithStart<R: Ruleset> {
    ruleset: Arc<R>,
    start: R::Pos,
    expander: Option<Arc<dyn SimdExpander>>,
    narrator: Option<Box<Narrator<R>>>,
    theorem: Option<&'static Theorem>,
    family: Option<String>,
    decoder: Option<Decoder<R>>,
}

impl<R: Ruleset> WithStart<R> {
    /// The game that starts at `start`.
    pub fn new(ruleset: impl Into<Arc<R>>, start: R::Pos) -> Self {
        Self {
            ruleset: ruleset.into(),
            start,
            expander: None,
            narrator: None,
            theorem: None,
            family: None,
            decoder: None,
        }
    }

    /// Names the theorem that the ruleset's hooks rest on.
    pub fn citing(self, theorem: &'static Theorem) -> Self {
        Self { theorem: Some(theorem), ..self }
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

    /// Expands positions with the game's own vector code.
    pub fn with_expander(self, expander: Option<Arc<dyn SimdExpander>>) -> Self {
        Self { expander, ..self }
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

impl<R: Ruleset> DynRuleset for WithStart<R> {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        let packed = Box::new(Packed {
            ruleset: self.ruleset.clone(),
            start: self.start.clone(),
            expander: self.expander.clone().filter(|_| hooks != Normalisation::None),
            interner: Interner::new(budget),
            decoder: self.decoder,
            hooks,
            simd,
        });
        Ok(if const { matches!(R::Pos::WORDS, Some(2)) } {
            AnyGameGraph::Wide(packed)
        } else {
            AnyGameGraph::Narrow(packed)
        })
    }

    fn describe(&self, indices: &[usize], to: Sink) {
        let (mut index, mut wanted) = (0, indices);
        let _ = self.ruleset.moves(&self.start, &mut |option| {
            if wanted.first() == Some(&index) {
                to(self.narrate(index, option))?;
                wanted = &wanted[1..];
            }
            index += 1;
            if wanted.is_empty() { Break(()) } else { Continue(()) }
        });
    }

    fn theorem(&self) -> Option<&'static Theorem> {
        self.theorem
    }

    /// A ruleset of no size has no parameters.
    fn family(&self) -> Option<(TypeId, String)> {
        let name = self.family.clone().or((size_of::<R>() == 0).then(String::new));
        name.filter(|_| Packed::<R>::INLINE).map(|name| (TypeId::of::<R>(), name))
    }

    fn breadth(&self, cap: usize) -> usize {
        let mut count = 0;
        let _ = self.ruleset.moves(&self.start, &mut |_| {
            count += 1;
            if count < cap { Continue(()) } else { Break(()) }
        });
        count
    }
}

struct Packed<R: Ruleset> {
    ruleset: Arc<R>,
    start: R::Pos,
    expander: Option<Arc<dyn SimdExpander>>,
    interner: Interner,
    decoder: Option<Decoder<R>>,
    hooks: Normalisation,
    simd: Simd,
}

impl<R: Ruleset> Packed<R> {
    const INLINE: bool = matches!(R::Pos::WORDS, Some(0..=2));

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
        Ok(K::from_bits(self.interner.intern(words)?.into()))
    }

    #[inline]
    fn position<K: Key>(&self, key: K) -> R::Pos {
        let bits: u128 = key.into();
        let read = |words: &[u64]| {
            let mut words = words.iter();
            R::Pos::unpack(&mut || *words.next().expect("`unpack` read more words than `pack` wrote"))
        };
        if Self::INLINE {
            read(&[bits as u64, (bits >> 64) as u64])
        } else {
            self.interner.read(bits as u64, read)
        }
    }

    #[inline]
    fn add<K: Key>(
        &self,
        option: &[R::Pos],
        hooks: Normalisation,
        words: &mut Vec<u64>,
        out: &mut Options<K>,
    ) -> Result<()> {
        let (ruleset, mut nimber, mut result) = (&self.ruleset, 0, out.open(0));
        let mut keep = |part: R::Pos| {
            if result.is_ok() {
                result = self.key(&part, words).and_then(|key| out.add_part(key));
            }
        };
        for p in option.iter().cloned() {
            match hooks {
                Normalisation::None => keep(p),
                Normalisation::KeepTree => ruleset.split(p, &mut |part| keep(ruleset.canonical(part))),
                Normalisation::All => ruleset.split(p, &mut |part| {
                    nimber ^= ruleset.reduce(part, &mut |simpler| keep(ruleset.canonical(simpler)));
                }),
            }
        }
        result.map(|()| out.add_nimber(nimber))
    }

    fn list<K: Key>(&self, p: &R::Pos, out: &mut Options<K>) -> Result<()> {
        let (mut words, mut result) = (Vec::new(), Ok(()));
        let _ = self.ruleset.moves(p, &mut |option| {
            if result.is_ok() {
                result = self.add(option, self.hooks, &mut words, out);
            }
            if result.is_ok() { Continue(()) } else { Break(()) }
        });
        result
    }

    fn efforts<K: Key>(&self, keys: &[K], efforts: &mut [f32]) {
        keys.iter()
            .zip(efforts)
            .for_each(|(&key, effort)| *effort = self.ruleset.effort(&self.position(key)));
    }

    fn height(&self, p: &R::Pos) -> Height {
        let stuck = |p: &R::Pos| -> Flow { self.ruleset.moves(p, &mut |_| Break(())) };
        if stuck(p).is_continue() {
            Height::Zero
        } else if self.ruleset.moves(p, &mut |option| option.iter().try_for_each(stuck)).is_continue() {
            Height::One
        } else {
            Height::More
        }
    }
}

/// The methods that do not depend on the width of the key.
macro_rules! shared_methods {
    ($K:ty) => {
        fn start(&self, reduce: bool, out: &mut Options<$K>) -> Result<()> {
            let hooks = if reduce { self.hooks } else { self.hooks.min(Normalisation::KeepTree) };
            self.add(std::slice::from_ref(&self.start), hooks, &mut Vec::new(), out)
        }

        fn first_moves(&self, out: &mut Options<$K>) -> Result<()> {
            self.list(&self.start, out)
        }

        fn height(&self, key: $K) -> Height {
            self.height(&self.position(key))
        }

        fn show(&self, key: $K) -> String {
            self.ruleset.show(&self.position(key)).to_string()
        }

        fn export(&self, key: $K, words: &mut Vec<u64>) -> bool {
            match Self::INLINE {
                true => {
                    words.extend((0..<$K as Key>::WORDS).map(|word| (u128::from(key) >> (64 * word)) as u64))
                }
                false => self.interner.read(u128::from(key) as u64, |own| words.extend_from_slice(own)),
            }
            true
        }

        fn import(&self, words: &[u64]) -> Result<$K> {
            Ok(<$K>::from_bits(match Self::INLINE {
                true => words.iter().rev().fold(0, |bits, &word| bits << 64 | u128::from(word)),
                false => self.interner.intern(words)?.into(),
            }))
        }

        fn restore(&self, words: &[u64], out: &mut Options<$K>) -> Result<bool> {
            match self.decoder.map(|decode| decode(&self.ruleset, words).ok_or_else(no_position)) {
                Some(position) => self.add(&[position?], self.hooks, &mut Vec::new(), out),
                None => out.open(0).and_then(|()| out.add_part(self.import(words)?)),
            }
            .map(|()| true)
        }
    };
}

impl<R: Ruleset> GameGraph<u64> for Packed<R> {
    shared_methods!(u64);

    fn expand(&self, key: u64, out: &mut Options<u64>) -> Result<()> {
        match &self.expander {
            Some(expander) => expander.expand(key, self.hooks, self.simd, out),
            None => self.list(&self.position(key), out),
        }
    }

    fn efforts(&self, keys: &[u64], efforts: &mut [f32]) {
        match &self.expander {
            Some(expander) => expander.efforts(keys, self.simd, efforts),
            None => self.efforts(keys, efforts),
        }
    }
}

impl<R: Ruleset> GameGraph<u128> for Packed<R> {
    shared_methods!(u128);

    fn expand(&self, key: u128, out: &mut Options<u128>) -> Result<()> {
        self.list(&self.position(key), out)
    }

    fn efforts(&self, keys: &[u128], efforts: &mut [f32]) {
        self.efforts(keys, efforts);
    }
}

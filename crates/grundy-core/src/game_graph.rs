//! A game as the solvers see it: keys, and one virtual call for the options of a key.

use std::any::TypeId;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use crate::{Budget, Error, Interner, Options, Result, Simd, Sink, Theorem};

/// A position packed one to one. The solvers are compiled once for each width.
pub trait Key: Copy + Debug + Default + Ord + Hash + Send + Sync + Into<u128> + 'static {
    /// The width in 64-bit words.
    const WORDS: usize;

    /// The key with these low bits.
    fn from_bits(bits: u128) -> Self;
}

impl Key for u64 {
    const WORDS: usize = 1;

    #[inline]
    fn from_bits(bits: u128) -> Self {
        bits as u64
    }
}

impl Key for u128 {
    const WORDS: usize = 2;

    #[inline]
    fn from_bits(bits: u128) -> Self {
        bits
    }
}

/// How much of a ruleset is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Normalisation {
    /// The moves alone.
    None,
    /// Splits and symmetries too. They keep the game tree, so they hold in misère play.
    KeepTree,
    /// Reductions too. They keep only the nimber.
    All,
}

/// The length of the longest play from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Height {
    /// There is no move.
    Zero,
    /// There is a move, and every move ends the game.
    One,
    /// Play can last longer.
    More,
}

/// Is shown a growing list of options, each with all its parts, and says whether it has seen enough.
pub type Enough<'a, K> = &'a mut dyn FnMut(&Options<K>) -> Result<bool>;

/// The positions that can be reached from one start. Every method that takes a list appends to it.
pub trait GameGraph<K: Key>: Send + Sync {
    /// The start, as one option. Reductions are applied to it only if `reduce` is set.
    fn start(&self, reduce: bool, out: &mut Options<K>) -> Result<()>;

    /// One option for each move from the start, in the order of [`DynRuleset::describe`].
    fn first_moves(&self, out: &mut Options<K>) -> Result<()>;

    /// The options of `key`, into an empty list.
    fn expand(&self, key: K, out: &mut Options<K>) -> Result<()>;

    /// The same, but shows the list to `is_enough` after every few options and at the end, and may stop if that says so.
    /// Says whether it has listed them all.
    fn expand_until(&self, key: K, out: &mut Options<K>, is_enough: Enough<K>) -> Result<bool> {
        self.expand(key, out).and_then(|()| is_enough(out)).map(|_| true)
    }

    /// No key has more bits. A table needs less room for shorter keys.
    fn key_bits(&self) -> u32 {
        64 * K::WORDS as u32
    }

    /// Lists the interners that hold its long positions. A search may [evict](Interner::evict) from them whatever it has not kept.
    fn interners<'a>(&'a self, _all: &mut Vec<&'a Interner>) {}

    /// [Keeps](Interner::keep) all that `key` stands for. Gives the bytes that this adds, or nothing if it has been evicted.
    fn keep(&self, _key: K) -> Option<usize> {
        Some(0)
    }

    /// Keeps the positions that it needs itself.
    fn keep_own(&self) {}

    /// Whether `key` is a number in an interner, and not the position itself.
    fn is_numbered(&self, _key: K) -> bool {
        false
    }

    /// A guess at the cost of solving each key.
    fn efforts(&self, keys: &[K], efforts: &mut [f32]);

    /// Whether `key` is terminal, or nearly.
    fn height(&self, key: K) -> Height;

    /// `key` in the notation.
    fn show(&self, key: K) -> String;

    /// The position of `key` in the game's *encoding*: words that stand for it in any process and any release, whatever
    /// the hooks and the keys. Says whether it has such words. If not, what was appended means nothing.
    fn export(&self, _key: K, _words: &mut Vec<u64>) -> bool {
        false
    }

    /// The key that [`export`](Self::export) gave these words for. Other words give an error, or a key that may be
    /// stored and must not be expanded.
    fn import(&self, _words: &[u64]) -> Result<K> {
        Err(Error::input("the positions of this game cannot be read from elsewhere"))
    }

    /// The position with these words as one option, seen through this tree's hooks. The words may come from a tree with
    /// other hooks. As for [`import`](Self::import), a part may be stored and must not be expanded, unless the hooks have split it
    /// from another. If this tree has no such position, it adds nothing and says so.
    fn restore(&self, words: &[u64], out: &mut Options<K>) -> Result<bool> {
        out.open(0)?;
        out.add_part(self.import(words)?).map(|()| true)
    }

    /// The same for words that a tree of this game has just exported. The option is then as a move would give it.
    fn locate(&self, words: &[u64], out: &mut Options<K>) -> Result<bool> {
        self.restore(words, out)
    }
}

/// Appends what `write` appends, after its length.
pub fn counted(words: &mut Vec<u64>, write: impl FnOnce(&mut Vec<u64>) -> bool) -> bool {
    let place = words.len();
    words.push(0);
    let written = write(words);
    words[place] = (words.len() - place - 1) as u64;
    written
}

/// Takes the words of one call to [`counted`] from the front.
pub fn take_counted<'a>(words: &mut &'a [u64]) -> Result<&'a [u64]> {
    let len = words.split_off_first().and_then(|&len| usize::try_from(len).ok());
    len.and_then(|len| words.split_off(..len)).ok_or_else(no_position)
}

/// The error for words that no tree has exported.
pub fn no_position() -> Error {
    Error::input("a stored position is none of this game")
}

/// A tree of either width.
pub enum AnyGameGraph {
    /// Keys of one word. Numbered positions have these too.
    Narrow(Box<dyn GameGraph<u64>>),
    /// Keys of two words.
    Wide(Box<dyn GameGraph<u128>>),
}

/// A ruleset with a start, and its types erased.
pub trait DynRuleset: Send + Sync {
    /// The game tree, as seen through the given hooks.
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph>;

    /// Gives the first moves with these indices, which increase.
    fn describe(&self, indices: &[usize], to: Sink);

    /// The number of first moves, or `cap` if there are more.
    fn breadth(&self, cap: usize) -> usize;

    /// The same for any two rules whose keys mean the same positions, if that is known.
    fn family(&self) -> Option<(TypeId, String)> {
        None
    }

    /// A theorem that its hooks rest on, which a search then cites.
    fn theorem(&self) -> Option<&'static Theorem> {
        None
    }

    /// Whether options that look alike can differ so much in cost that a depth-first search is lost in the wrong one.
    fn needs_best_first(&self) -> bool {
        false
    }
}

/// A game's own vector code. The conformance suite holds it to the ruleset's moves.
pub trait SimdExpander<K>: Send + Sync {
    /// As [`GameGraph::expand_until`]. `hooks` is never [`Normalisation::None`].
    fn expand(
        &self,
        key: K,
        hooks: Normalisation,
        simd: Simd,
        out: &mut Options<K>,
        is_enough: Enough<K>,
    ) -> Result<bool>;

    /// Whether it can expand this key. Any other is left to the ruleset.
    fn takes(&self, key: K) -> bool;

    /// As [`GameGraph::efforts`].
    fn efforts(&self, keys: &[K], simd: Simd, efforts: &mut [f32]);
}

/// Vector code for keys of either width.
#[derive(Clone, Default)]
pub struct Expanders {
    /// For keys of one word.
    pub narrow: Option<Arc<dyn SimdExpander<u64>>>,
    /// For keys of two words.
    pub wide: Option<Arc<dyn SimdExpander<u128>>>,
}

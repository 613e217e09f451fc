//! A board as the engine's searches see it. The moves from the start are still those that the rule lists.

use std::collections::BTreeSet;
use std::sync::Arc;

use grundy_core::{
    AnyGameGraph, Bits, Budget, Enough, GameGraph, Height, Interner, Key, Normalisation, Options, Result,
    Simd, no_position,
};

use super::{Board, Encoder, Searchable, Structure};
use crate::game::Own;
use crate::tree::take_bytes;

/// The words of a part begin with this bit and the print of its board. Those of a whole position begin with a length.
const PART: u64 = 1 << 63;

pub fn is_a_part(words: &[u64]) -> bool {
    words.first().is_some_and(|first| first & PART != 0)
}

pub fn words<B: Bits>(set: B) -> Vec<u64> {
    let mut words = Vec::new();
    set.pack(&mut |word| words.push(word));
    words
}

pub fn members<B: Bits>(words: &[u64]) -> Vec<u32> {
    (!B::EMPTY).subset(words).into_iter().flat_map(B::members).collect()
}

pub fn tree(
    board: Arc<Board>,
    game: &Own,
    is_for_proof: bool,
    hooks: Normalisation,
    simd: Simd,
    budget: &Budget,
) -> Result<AnyGameGraph> {
    let Searchable { rules, encode, members } = board.searchable(is_for_proof, budget)?;
    let (game, budget) = (game.clone(), budget.clone());
    Ok(match rules.tree(hooks, simd, &budget)? {
        AnyGameGraph::Narrow(parts) => {
            AnyGameGraph::Narrow(Box::new(Tree { parts, encode, members, board, game, budget }))
        }
        AnyGameGraph::Wide(parts) => {
            AnyGameGraph::Wide(Box::new(Tree { parts, encode, members, board, game, budget }))
        }
    })
}

struct Tree<K> {
    parts: Box<dyn GameGraph<K>>,
    encode: Encoder,
    members: fn(&[u64]) -> Vec<u32>,
    board: Arc<Board>,
    game: Own,
    budget: Budget,
}

impl<K: Key> Tree<K> {
    fn add(&self, cells: &[bool], out: &mut Options<K>) -> Result<bool> {
        self.parts.restore(&(self.encode)(cells), out)
    }

    /// The words of the ruleset, if these are those of a part of this board.
    fn own<'w>(&self, words: &'w [u64]) -> Option<&'w [u64]> {
        words.strip_prefix(&[PART | self.board.print])
    }

    fn describe(&self, key: K) -> Result<String> {
        let mut words = Vec::new();
        self.parts.export(key, &mut words);
        let members = (self.members)(&words);
        let cells = match &self.board.structure {
            Structure::Conflicts(conflicts) => {
                let changed =
                    BTreeSet::from_iter(members.iter().flat_map(|&own| &conflicts.changes[own as usize]));
                changed.into_iter().map(|&cell| (cell as usize, self.board.start[cell as usize])).collect()
            }
            Structure::Changes(changes) => changes.cells(&members),
        };
        let names = self.board.layout.names(&self.game, &self.budget)?;
        let fact =
            |(cell, is_set): (usize, bool)| format!("{}{}", if is_set { "" } else { "not " }, names[cell]);
        Ok(format!(
            "the part of {} where {}",
            self.game.call.name,
            Vec::from_iter(cells.into_iter().map(fact)).join(", ")
        ))
    }
}

impl<K: Key> GameGraph<K> for Tree<K> {
    fn start(&self, reduce: bool, out: &mut Options<K>) -> Result<()> {
        self.parts.start(reduce, out)
    }

    fn first_moves(&self, out: &mut Options<K>) -> Result<()> {
        let options = self.board.layout.first_moves(&self.game, &self.budget)?;
        options.iter().try_for_each(|option| match option {
            Some(cells) => self.add(cells, out).map(drop),
            None => out.open(0),
        })
    }

    fn expand(&self, key: K, out: &mut Options<K>) -> Result<()> {
        self.parts.expand(key, out)
    }

    fn expand_until(&self, key: K, out: &mut Options<K>, is_enough: Enough<K>) -> Result<bool> {
        self.parts.expand_until(key, out, is_enough)
    }

    fn key_bits(&self) -> u32 {
        self.parts.key_bits()
    }

    fn interners<'a>(&'a self, all: &mut Vec<&'a Interner>) {
        self.parts.interners(all);
    }

    fn keep(&self, key: K) -> Option<usize> {
        self.parts.keep(key)
    }

    fn is_numbered(&self, key: K) -> bool {
        self.parts.is_numbered(key)
    }

    fn efforts(&self, keys: &[K], efforts: &mut [f32]) {
        self.parts.efforts(keys, efforts);
    }

    fn height(&self, key: K) -> Height {
        self.parts.height(key)
    }

    /// A part need not be a position of the rule, so it is described.
    fn show(&self, key: K) -> String {
        self.describe(key).unwrap_or("...".into())
    }

    fn export(&self, key: K, words: &mut Vec<u64>) -> bool {
        words.push(PART | self.board.print);
        self.parts.export(key, words)
    }

    fn import(&self, words: &[u64]) -> Result<K> {
        self.parts.import(self.own(words).ok_or_else(no_position)?)
    }

    /// It also reads a whole position, as a search of the rule itself has stored it.
    fn restore(&self, mut words: &[u64], out: &mut Options<K>) -> Result<bool> {
        if is_a_part(words) {
            return self.own(words).map_or(Ok(false), |own| self.parts.restore(own, out));
        }
        let key = take_bytes(&mut words)?;
        let cells =
            if key.is_empty() { None } else { self.board.layout.cells(&self.game, &key, &self.budget)? };
        cells.map_or(Ok(false), |cells| self.add(&cells, out))
    }
}

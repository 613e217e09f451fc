//! The terms of a sum that is taken whole, each with a tree of its own.

use std::sync::{Mutex, PoisonError};

use super::Share;
use crate::{Budget, GameGraph, Height, Interner, Key, Options, Result};

/// A part of a sum: the index of its factor, and the two words of its key.
pub type Piece = [u64; 3];

fn key_of<K: Key>(piece: &Piece) -> K {
    K::from_bits(u128::from(piece[1]) | u128::from(piece[2]) << 64)
}

fn piece_of<K: Key>(index: u64, key: K) -> Piece {
    let bits: u128 = key.into();
    [index, bits as u64, (bits >> 64) as u64]
}

pub enum Source<'a> {
    Start,
    FirstMoves,
    Part(&'a Piece),
    Stored(&'a [u64]),
}

/// The tree of one term, whatever the width of its keys.
pub trait Factor: Send + Sync {
    /// Gives the parts of each option in turn, labelled with `index`.
    fn list(
        &self,
        source: Source,
        index: u64,
        budget: &Budget,
        each: &mut dyn FnMut(&[Piece]) -> Result<()>,
    ) -> Result<()>;
    fn interners<'a>(&'a self, all: &mut Vec<&'a Interner>);
    fn keep(&self, piece: &Piece) -> Option<usize>;
    fn height(&self, piece: &Piece) -> Height;
    fn effort(&self, piece: &Piece) -> f32;
    fn show(&self, piece: &Piece) -> String;
    fn export(&self, piece: &Piece, words: &mut Vec<u64>) -> bool;
    fn import(&self, index: u64, words: &[u64]) -> Result<Piece>;
}

/// Options, and their parts in the order of their options.
type Lists<K> = (Options<K>, Vec<(usize, K)>);

/// A tree with spare lists, so that a node allocates none.
pub struct Buffered<K> {
    tree: Box<dyn GameGraph<K>>,
    spares: Mutex<Vec<Lists<K>>>,
}

impl<K> Buffered<K> {
    pub fn new(tree: Box<dyn GameGraph<K>>) -> Self {
        Self { tree, spares: Mutex::default() }
    }
}

impl<K: Key> Factor for Buffered<K> {
    fn list(
        &self,
        source: Source,
        index: u64,
        budget: &Budget,
        each: &mut dyn FnMut(&[Piece]) -> Result<()>,
    ) -> Result<()> {
        let spares = || self.spares.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut options, mut parts) = spares().pop().unwrap_or_else(|| (Options::new(budget), Vec::new()));
        options.clear();
        match source {
            Source::Start => self.tree.start(false, &mut options)?,
            Source::FirstMoves => self.tree.first_moves(&mut options)?,
            Source::Part(piece) => self.tree.expand(key_of(piece), &mut options)?,
            Source::Stored(words) => _ = self.tree.restore(words, &mut options)?,
        }
        parts.clear();
        let _lease = budget.lease(options.keys().len() * size_of::<(usize, K)>())?;
        parts.extend(options.parts());
        parts.sort_unstable_by_key(|&(owner, _)| owner);
        let (mut rest, mut pieces) = (parts.iter().peekable(), Vec::new());
        for option in 0..options.nimbers().len() {
            pieces.clear();
            while let Some(&(_, key)) = rest.next_if(|&&(owner, _)| owner == option) {
                pieces.push(piece_of(index, key));
            }
            each(&pieces)?;
        }
        spares().push((options, parts));
        Ok(())
    }

    fn interners<'a>(&'a self, all: &mut Vec<&'a Interner>) {
        self.tree.interners(all);
    }

    fn keep(&self, piece: &Piece) -> Option<usize> {
        self.tree.keep(key_of(piece))
    }

    fn height(&self, piece: &Piece) -> Height {
        self.tree.height(key_of(piece))
    }

    fn effort(&self, piece: &Piece) -> f32 {
        let mut effort = [0.0];
        self.tree.efforts(&[key_of(piece)], &mut effort);
        effort[0]
    }

    fn show(&self, piece: &Piece) -> String {
        self.tree.show(key_of(piece))
    }

    fn export(&self, piece: &Piece, words: &mut Vec<u64>) -> bool {
        self.tree.export(key_of(piece), words)
    }

    fn import(&self, index: u64, words: &[u64]) -> Result<Piece> {
        self.tree.import(words).map(|key| piece_of(index, key))
    }
}

pub struct Terms(pub Vec<(Box<dyn Factor>, Share)>);

impl Terms {
    pub fn of(&self, piece: &Piece) -> &dyn Factor {
        &*self.0[piece[0] as usize].0
    }

    /// The parts of the start, with one copy of the term `without` left out.
    pub fn opening(&self, without: Option<usize>, budget: &Budget) -> Result<Vec<Piece>> {
        let (mut all, mut lease) = (Vec::new(), budget.empty_lease());
        for (index, &(_, Share { copies, twin, label })) in self.0.iter().enumerate() {
            budget.poll()?;
            self.0[twin].0.list(Source::Start, label as u64, budget, &mut |pieces| {
                let copies = copies - usize::from(without == Some(index));
                lease.reserve(&mut all, copies.saturating_mul(pieces.len()))?;
                all.extend(pieces.iter().flat_map(|&piece| std::iter::repeat_n(piece, copies)));
                Ok(())
            })?;
        }
        Ok(all)
    }
}

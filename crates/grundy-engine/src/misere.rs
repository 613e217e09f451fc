//! Misère play, where values do not add and a sum must be searched whole.
//!
//! A position is a sorted multiset of parts. Giving each terminal position one option, of value 0, makes its
//! mex 1. So the misère values of a sum are the normal values of this tree, and every solver serves as it is.
//!
//! Two shortcuts are sound. A part with no move is dropped. A part whose every move ends it is the Nim heap 1,
//! and adding that heap to any game changes its misère value by XOR 1.

use std::ops::ControlFlow::Continue;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::{
    AnyTree, Budget, Height, Hooks, Interner, Key, Move, Options, Result, Rules, Simd, Sink, Tree,
};

/// One term of a sum.
pub struct Member {
    pub rules: Box<dyn Rules>,
    pub copies: usize,
}

/// Rewords a move in the member of this index as a move in the whole.
pub type Reword = dyn Fn(usize, Move) -> Move + Send + Sync;

/// The rules whose normal values are the misère values of a sum.
pub struct MisereRules {
    pub members: Vec<Member>,
    pub reword: Arc<Reword>,
}

impl MisereRules {
    /// One game on its own.
    pub fn of(rules: Box<dyn Rules>) -> Self {
        Self { members: vec![Member { rules, copies: 1 }], reword: Arc::new(|_, unchanged| unchanged) }
    }
}

impl Rules for MisereRules {
    fn tree(&self, hooks: Hooks, simd: Simd, budget: &Budget) -> Result<AnyTree> {
        let member = |member: &Member| -> Result<(Box<dyn Factor>, usize)> {
            Ok(match member.rules.tree(hooks.min(Hooks::KeepTree), simd, budget)? {
                AnyTree::Narrow(tree) => (Box::new(Buffered::new(tree)), member.copies),
                AnyTree::Wide(tree) => (Box::new(Buffered::new(tree)), member.copies),
            })
        };
        let factors = self.members.iter().map(member).collect::<Result<_>>()?;
        Ok(AnyTree::Narrow(Box::new(Product {
            factors,
            sums: Interner::new(budget),
            shortcuts: hooks != Hooks::None,
        })))
    }

    fn describe(&self, mut indices: &[usize], to: Sink) {
        let mut offset = 0;
        for (place, member) in self.members.iter().enumerate() {
            let Some(&last) = indices.last() else { return };
            let end = offset + member.rules.breadth(last - offset + 1);
            let (own, later) = indices.split_at(indices.partition_point(|&index| index < end));
            let own: Vec<usize> = own.iter().map(|index| index - offset).collect();
            let mut flow = Continue(());
            member.rules.describe(&own, &mut |found| {
                flow = to((self.reword)(place, found));
                flow
            });
            (indices, offset) = (if flow.is_continue() { later } else { &[] }, end);
        }
    }

    fn breadth(&self, cap: usize) -> usize {
        self.members.iter().map(|member| member.rules.breadth(cap)).sum::<usize>().min(cap)
    }
}

/// A part of a sum: the index of its factor, and the two words of its key.
type Piece = [u64; 3];

fn key_of<K: Key>(piece: &Piece) -> K {
    K::from_bits(u128::from(piece[1]) | u128::from(piece[2]) << 64)
}

enum Source<'a> {
    Start,
    FirstMoves,
    Part(&'a Piece),
}

/// The tree of one term, whatever the width of its keys.
trait Factor: Send + Sync {
    /// Gives the parts of each option in turn, labelled with `index`.
    fn list(
        &self,
        source: Source,
        index: u64,
        budget: &Budget,
        each: &mut dyn FnMut(&[Piece]) -> Result<()>,
    ) -> Result<()>;
    fn height(&self, piece: &Piece) -> Height;
    fn effort(&self, piece: &Piece) -> f32;
    fn show(&self, piece: &Piece) -> String;
}

/// Options, and their parts in the order of their options.
type Lists<K> = (Options<K>, Vec<(usize, K)>);

/// A tree with spare lists, so that a node allocates none.
struct Buffered<K> {
    tree: Box<dyn Tree<K>>,
    spares: Mutex<Vec<Lists<K>>>,
}

impl<K> Buffered<K> {
    fn new(tree: Box<dyn Tree<K>>) -> Self {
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
        }
        parts.clear();
        let _lease = budget.lease(options.keys().len() * size_of::<(usize, K)>())?;
        parts.extend(options.parts());
        parts.sort_unstable_by_key(|&(owner, _)| owner);
        let (mut rest, mut pieces) = (parts.iter().peekable(), Vec::new());
        for option in 0..options.nimbers().len() {
            pieces.clear();
            while let Some(&(_, key)) = rest.next_if(|&&(owner, _)| owner == option) {
                let bits: u128 = key.into();
                pieces.push([index, bits as u64, (bits >> 64) as u64]);
            }
            each(&pieces)?;
        }
        spares().push((options, parts));
        Ok(())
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
}

struct Product {
    factors: Vec<(Box<dyn Factor>, usize)>,
    sums: Interner,
    shortcuts: bool,
}

impl Product {
    fn factor(&self, piece: &Piece) -> &dyn Factor {
        &*self.factors[piece[0] as usize].0
    }

    fn pieces(&self, key: u64) -> Vec<Piece> {
        self.sums.read(key, |words| words.as_chunks().0.to_vec())
    }

    /// Adds the option that is the sum of `kept`, which is already simplified, and `new`.
    fn add(
        &self,
        kept: [&[Piece]; 2],
        new: &[Piece],
        sum: &mut Vec<Piece>,
        out: &mut Options<u64>,
    ) -> Result<()> {
        let mut nimber = 0;
        sum.clear();
        kept.iter().for_each(|pieces| sum.extend_from_slice(pieces));
        for piece in new {
            match if self.shortcuts { self.factor(piece).height(piece) } else { Height::More } {
                Height::Zero => {}
                Height::One => nimber ^= 1,
                Height::More => sum.push(*piece),
            }
        }
        sum.sort_unstable();
        out.open(nimber)?;
        out.add_part(self.sums.intern(sum.as_flattened())?)
    }

    /// The parts of the start, with one copy of the term `without` left out.
    fn opening(&self, without: Option<usize>, budget: &Budget) -> Result<Vec<Piece>> {
        let (mut all, mut lease) = (Vec::new(), budget.empty_lease());
        for (index, (factor, copies)) in self.factors.iter().enumerate() {
            budget.poll()?;
            factor.list(Source::Start, index as u64, budget, &mut |pieces| {
                let copies = copies - usize::from(without == Some(index));
                lease.reserve(&mut all, copies.saturating_mul(pieces.len()))?;
                all.extend(pieces.iter().flat_map(|&piece| std::iter::repeat_n(piece, copies)));
                Ok(())
            })?;
        }
        Ok(all)
    }
}

impl Tree<u64> for Product {
    fn start(&self, _reduce: bool, out: &mut Options<u64>) -> Result<()> {
        self.add([&[]; 2], &self.opening(None, out.budget())?, &mut Vec::new(), out)
    }

    fn first_moves(&self, out: &mut Options<u64>) -> Result<()> {
        let (budget, mut sum) = (out.budget().clone(), Vec::new());
        for (index, (factor, _)) in self.factors.iter().enumerate() {
            let rest = self.opening(Some(index), &budget)?;
            factor.list(Source::FirstMoves, index as u64, &budget, &mut |new| {
                self.add([&[]; 2], &[&rest, new].concat(), &mut sum, out)
            })?;
        }
        Ok(())
    }

    fn expand(&self, key: u64, out: &mut Options<u64>) -> Result<()> {
        let (pieces, budget, mut sum) = (self.pieces(key), out.budget().clone(), Vec::new());
        for (place, piece) in pieces.iter().enumerate() {
            // Equal parts have equal options.
            if place == 0 || pieces[place - 1] != *piece {
                let kept = [&pieces[..place], &pieces[place + 1..]];
                self.factor(piece).list(Source::Part(piece), piece[0], &budget, &mut |new| {
                    self.add(kept, new, &mut sum, out)
                })?;
            }
        }
        if out.nimbers().is_empty() { out.open(0) } else { Ok(()) }
    }

    fn efforts(&self, keys: &[u64], efforts: &mut [f32]) {
        let effort =
            |words: &[u64]| words.as_chunks().0.iter().map(|piece| self.factor(piece).effort(piece)).sum();
        keys.iter().zip(efforts).for_each(|(&key, slot)| *slot = self.sums.read(key, effort));
    }

    fn height(&self, _key: u64) -> Height {
        Height::More
    }

    fn show(&self, key: u64) -> String {
        let parts: Vec<String> =
            self.pieces(key).iter().map(|piece| self.factor(piece).show(piece)).collect();
        parts.join(" + ")
    }
}

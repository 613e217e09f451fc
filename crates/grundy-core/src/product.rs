//! A sum taken whole, where values do not add: in misère play, and inside a compound.
//!
//! A position is a sorted multiset of parts, and each option is one such position. A part with no move is dropped.
//!
//! For misère play, each terminal position is given one option, of value 0, which makes its mex 1. So the misère
//! values of a sum are the normal values of this tree, and every solver serves as it is. There a part whose every
//! move ends it is dropped too: it is the Nim heap 1, which changes the misère value of any game by XOR 1.

use std::collections::HashMap;
use std::ops::ControlFlow::Continue;
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::{
    AnyGameGraph, Budget, Convention, DynRuleset, Error, GameGraph, Height, Identity, Interner, Key, Move,
    Normalisation, Options, Result, Simd, Sink, Summand, Theorem, counted, in_whole, no_position,
    take_counted,
};

/// Every position holds all the parts, so a search of more than this could never be finished.
const MAX_PARTS: usize = 4096;

struct Member {
    rules: Box<dyn DynRuleset>,
    share: Share,
}

#[derive(Clone, Copy, Default)]
struct Share {
    copies: usize,
    /// The first member with the same position, whose tree lists it.
    twin: usize,
    /// The first member whose keys mean the same. Equal parts of different terms meet under its index.
    label: usize,
}

/// The rules whose normal values are those of a sum in the given convention. Their tree has one-word keys.
pub struct ProductGame {
    members: Vec<Member>,
    convention: Convention,
    /// Rewords a move in the member of this index as a move in the whole.
    reword: Arc<dyn Fn(usize, Move) -> Move + Send + Sync>,
}

impl ProductGame {
    /// One game on its own.
    pub fn alone(rules: Box<dyn DynRuleset>, convention: Convention) -> Self {
        Self {
            members: vec![Member { rules, share: Share { copies: 1, ..Share::default() } }],
            convention,
            reword: Arc::new(|_, unchanged| unchanged),
        }
    }

    /// A sum.
    pub fn of(summands: &[Summand], convention: Convention, budget: &Budget) -> Result<Self> {
        Self::with_rules(summands, convention, budget, |index| summands[index].game.rules(budget))
    }

    /// A sum, where `rules` gives those of the summand at an index.
    pub fn with_rules(
        summands: &[Summand],
        convention: Convention,
        budget: &Budget,
        rules: impl Fn(usize) -> Result<Box<dyn DynRuleset>>,
    ) -> Result<Self> {
        let present: Vec<usize> =
            (0..summands.len()).filter(|&index| !summands[index].copies.is_zero()).collect();
        if summands.iter().map(|summand| &summand.copies).sum::<BigUint>() > MAX_PARTS.into() {
            return Err(Error::budget(format!("a sum that is searched whole has at most {MAX_PARTS} parts")));
        }
        let (mut calls, mut families) = (HashMap::new(), HashMap::new());
        let member = |(place, &index): (usize, &usize)| {
            let Summand { copies, game } = &summands[index];
            budget.poll()?;
            let rules = rules(index)?;
            let identity = game.is_built_in().then(|| Identity::of(game.call())).flatten();
            let twin = identity.map_or(place, |identity| *calls.entry(identity).or_insert(place));
            let label = rules.family().map_or(twin, |family| *families.entry(family).or_insert(place));
            Ok(Member { rules, share: Share { copies: copies.to_usize().expect("few copies"), twin, label } })
        };
        let (members, summands) =
            (present.iter().enumerate().map(member).collect::<Result<_>>()?, summands.to_vec());
        Ok(Self {
            members,
            convention,
            reword: Arc::new(move |place, found| in_whole(&summands, present[place], found)),
        })
    }

    /// The tree. With no hooks, parts with no move are dropped only if `tidy` is set.
    pub fn narrow_tree(
        &self,
        hooks: Normalisation,
        tidy: bool,
        simd: Simd,
        budget: &Budget,
    ) -> Result<Box<dyn GameGraph<u64>>> {
        let member = |member: &Member| -> Result<(Box<dyn Factor>, Share)> {
            Ok(match member.rules.tree(hooks.min(Normalisation::KeepTree), simd, budget)? {
                AnyGameGraph::Narrow(tree) => (Box::new(Buffered::new(tree)), member.share),
                AnyGameGraph::Wide(tree) => (Box::new(Buffered::new(tree)), member.share),
            })
        };
        let (factors, sums) =
            (self.members.iter().map(member).collect::<Result<_>>()?, Interner::new(budget));
        Ok(Box::new(Product {
            factors,
            sums,
            shortcuts: tidy || hooks != Normalisation::None,
            misere: self.convention == Convention::Misere,
        }))
    }
}

impl DynRuleset for ProductGame {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        self.narrow_tree(hooks, false, simd, budget).map(AnyGameGraph::Narrow)
    }

    fn theorem(&self) -> Option<&'static Theorem> {
        self.members.iter().find_map(|member| member.rules.theorem())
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

fn piece_of<K: Key>(index: u64, key: K) -> Piece {
    let bits: u128 = key.into();
    [index, bits as u64, (bits >> 64) as u64]
}

enum Source<'a> {
    Start,
    FirstMoves,
    Part(&'a Piece),
    Stored(&'a [u64]),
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
    fn export(&self, piece: &Piece, words: &mut Vec<u64>) -> bool;
    fn import(&self, index: u64, words: &[u64]) -> Result<Piece>;
}

/// Options, and their parts in the order of their options.
type Lists<K> = (Options<K>, Vec<(usize, K)>);

/// A tree with spare lists, so that a node allocates none.
struct Buffered<K> {
    tree: Box<dyn GameGraph<K>>,
    spares: Mutex<Vec<Lists<K>>>,
}

impl<K> Buffered<K> {
    fn new(tree: Box<dyn GameGraph<K>>) -> Self {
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

struct Product {
    factors: Vec<(Box<dyn Factor>, Share)>,
    sums: Interner,
    shortcuts: bool,
    misere: bool,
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
                Height::One if self.misere => nimber ^= 1,
                Height::One | Height::More => sum.push(*piece),
            }
        }
        sum.sort_unstable();
        out.open(nimber)?;
        out.add_part(self.sums.intern(sum.as_flattened())?)
    }

    /// The parts of a stored sum, if each is known to its factor.
    fn restored(&self, mut words: &[u64], budget: &Budget) -> Result<Option<Vec<Piece>>> {
        let mut sum = Vec::new();
        while let Some(&index) = words.split_off_first() {
            let ((factor, _), mut is_known) =
                (self.factors.get(index as usize).ok_or_else(no_position)?, false);
            factor.list(Source::Stored(take_counted(&mut words)?), index, budget, &mut |pieces| {
                is_known = true;
                sum.extend_from_slice(pieces);
                Ok(())
            })?;
            if !is_known {
                return Ok(None);
            }
        }
        Ok(Some(sum))
    }

    /// The parts of the start, with one copy of the term `without` left out.
    fn opening(&self, without: Option<usize>, budget: &Budget) -> Result<Vec<Piece>> {
        let (mut all, mut lease) = (Vec::new(), budget.empty_lease());
        for (index, &(_, Share { copies, twin, label })) in self.factors.iter().enumerate() {
            budget.poll()?;
            self.factors[twin].0.list(Source::Start, label as u64, budget, &mut |pieces| {
                let copies = copies - usize::from(without == Some(index));
                lease.reserve(&mut all, copies.saturating_mul(pieces.len()))?;
                all.extend(pieces.iter().flat_map(|&piece| std::iter::repeat_n(piece, copies)));
                Ok(())
            })?;
        }
        Ok(all)
    }
}

impl GameGraph<u64> for Product {
    fn start(&self, _reduce: bool, out: &mut Options<u64>) -> Result<()> {
        self.add([&[]; 2], &self.opening(None, out.budget())?, &mut Vec::new(), out)
    }

    fn first_moves(&self, out: &mut Options<u64>) -> Result<()> {
        let (budget, mut sum) = (out.budget().clone(), Vec::new());
        for (index, &(_, Share { twin, label, .. })) in self.factors.iter().enumerate() {
            let rest = self.opening(Some(index), &budget)?;
            self.factors[twin].0.list(Source::FirstMoves, label as u64, &budget, &mut |new| {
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
        if self.misere && out.nimbers().is_empty() { out.open(0) } else { Ok(()) }
    }

    fn efforts(&self, keys: &[u64], efforts: &mut [f32]) {
        let effort =
            |words: &[u64]| words.as_chunks().0.iter().map(|piece| self.factor(piece).effort(piece)).sum();
        keys.iter().zip(efforts).for_each(|(&key, slot)| *slot = self.sums.read(key, effort));
    }

    fn height(&self, key: u64) -> Height {
        let pieces = self.pieces(key);
        let mut live = pieces
            .iter()
            .map(|piece| self.factor(piece).height(piece))
            .filter(|&height| height != Height::Zero);
        match (live.next(), live.next()) {
            (None, _) if self.misere => Height::One,
            (None, _) => Height::Zero,
            (Some(height), None) if !self.misere => height,
            _ => Height::More,
        }
    }

    fn show(&self, key: u64) -> String {
        let parts: Vec<String> =
            self.pieces(key).iter().map(|piece| self.factor(piece).show(piece)).collect();
        if parts.is_empty() { "0".into() } else { parts.join(" + ") }
    }

    /// Numbered parts are in the order in which they were met, so the words are sorted afresh.
    fn export(&self, key: u64, words: &mut Vec<u64>) -> bool {
        let (pieces, first) = (self.pieces(key), words.len());
        let mut spans = Vec::with_capacity(pieces.len());
        for piece in &pieces {
            let start = words.len();
            words.push(piece[0]);
            if !counted(words, |words| self.factor(piece).export(piece, words)) {
                return false;
            }
            spans.push(start..words.len());
        }
        if !spans.is_sorted_by_key(|span| &words[span.clone()]) {
            let end = words.len();
            spans.sort_unstable_by_key(|span| &words[span.clone()]);
            spans.into_iter().for_each(|span| words.extend_from_within(span));
            words.drain(first..end);
        }
        true
    }

    fn import(&self, mut words: &[u64]) -> Result<u64> {
        let mut sum = Vec::new();
        while let Some(&index) = words.split_off_first() {
            let (factor, _) = self.factors.get(index as usize).ok_or_else(no_position)?;
            sum.push(factor.import(index, take_counted(&mut words)?)?);
        }
        sum.sort_unstable();
        self.sums.intern(sum.as_flattened())
    }

    fn restore(&self, words: &[u64], out: &mut Options<u64>) -> Result<bool> {
        let Some(sum) = self.restored(words, out.budget())? else { return Ok(false) };
        self.add([&sum, &[]], &[], &mut Vec::new(), out).map(|()| true)
    }

    fn locate(&self, words: &[u64], out: &mut Options<u64>) -> Result<bool> {
        let Some(sum) = self.restored(words, out.budget())? else { return Ok(false) };
        self.add([&[], &[]], &sum, &mut Vec::new(), out).map(|()| true)
    }
}

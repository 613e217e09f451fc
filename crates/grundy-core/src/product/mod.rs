//! A sum taken whole, where values do not add: in misère play, and inside a compound.
//!
//! A position is a sorted multiset of parts, and each option is one such position. A part with no move is dropped.
//!
//! For misère play, each terminal position is given one option, of value 0, which makes its mex 1. So the misère
//! values of a sum are the normal values of this tree, and every solver serves as it is. There a part whose every
//! move ends it is dropped too: it is the Nim heap 1, which changes the misère value of any game by XOR 1.

mod factor;
mod small_parts;
mod tree;

use std::collections::HashMap;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use self::factor::{Buffered, Factor, Terms};
use self::small_parts::SmallParts;
use self::tree::Product;
use crate::{
    AnyGameGraph, Budget, Convention, DynRuleset, Error, GameGraph, Identity, Interner, Move, Normalisation,
    Result, Simd, Sink, Summand, Theorem, in_whole,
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
    replaces_small_parts: bool,
    /// Rewords a move in the member of this index as a move in the whole.
    reword: Arc<dyn Fn(usize, Move) -> Move + Send + Sync>,
}

impl ProductGame {
    /// One game on its own.
    pub fn alone(rules: Box<dyn DynRuleset>, convention: Convention) -> Self {
        Self {
            members: vec![Member { rules, share: Share { copies: 1, ..Share::default() } }],
            convention,
            replaces_small_parts: false,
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
            replaces_small_parts: false,
            reword: Arc::new(move |place, found| in_whole(&summands, present[place], found)),
        })
    }

    /// The same game, whose search replaces small parts by their canonical forms in misère play. A proof cannot do that,
    /// since its positions must not depend on what has been met.
    pub fn for_search(self) -> Self {
        Self { replaces_small_parts: self.convention == Convention::Misere, ..self }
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
        Ok(Box::new(Product {
            terms: Terms(self.members.iter().map(member).collect::<Result<_>>()?),
            sums: Interner::new(budget),
            small_parts: (self.replaces_small_parts && hooks == Normalisation::All)
                .then(|| SmallParts::new(budget)),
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

    fn needs_best_first(&self) -> bool {
        self.members.iter().any(|member| member.rules.needs_best_first())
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

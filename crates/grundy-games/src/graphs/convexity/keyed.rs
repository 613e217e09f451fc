//! The games as they are searched, with no more in a key than the play depends on.
//!
//! A key of an interval game is the chosen set. A key of a hull game is the hull, since H(S + v) = H(H(S) + v). The open
//! hull game adds, above the bits of the vertices, the number of spare moves: covered vertices that are not chosen.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow::Continue;
use std::sync::{Arc, OnceLock};

use grundy_core::{Bits, Budget, Call, Flow, ProofStatus, Ruleset, Theorem, WithStart};
use grundy_graphs::{Neighbours, Orbits};

use super::Position;
use super::space::Space;

/// Only the components of the graph are in the paper. See [`Keyed::split`] for the rest.
pub const COMPONENTS: Theorem = Theorem {
    id: "cvx/components",
    statement: "A closed game is the sum of the games on the components of the graph. The closed hull game depends on the \
                hull alone. It is also the sum over the components of what is not covered, and so is the closed interval \
                game under p3 and p3*.",
    status: ProofStatus::Derived,
};

/// See [`Keyed::reduce`].
pub const KEYS: Theorem = Theorem {
    id: "cvx/keys",
    statement: "Chosen sets that an automorphism links are the same position. The open hull game depends only on the hull and \
                the number of chosen vertices, and its normal value only on the hull and the parity of that number.",
    status: ProofStatus::Derived,
};

pub struct Keyed<B> {
    space: Arc<Space<B>>,
    position: Position,
    graph: Neighbours,
    components: Vec<B>,
    chosen: B,
    budget: Budget,
    /// They are found at the first use, since many rules are built and never searched.
    orbits: OnceLock<Orbits<B>>,
}

impl<B: Bits> Keyed<B> {
    pub fn with_start(
        space: Arc<Space<B>>,
        position: &Position,
        graph: Neighbours,
        chosen: B,
        budget: &Budget,
    ) -> WithStart<Self> {
        let (mut components, position, budget) = (Vec::new(), position.clone(), budget.clone());
        space.graph.split(space.all, |component| components.push(component));
        let set = if position.variant.hull { space.cover(chosen) } else { chosen };
        let rules = Self { space, position, graph, components, chosen, budget, orbits: OnceLock::new() };
        let start = rules.key(set, set.count() - chosen.count());
        WithStart::new(rules, start)
    }

    #[inline]
    fn key(&self, set: B, spare: u32) -> B {
        if self.position.variant.closed || set == self.space.all {
            return set;
        }
        set | B::of(u64::from(spare).members()).raised(self.space.order)
    }

    #[inline]
    fn fields(&self, key: B) -> (B, u32) {
        (key & self.space.all, key.lowered(self.space.order).word_at(0) as u32)
    }

    /// `count` vertices with this hull, for a position that play has reached. They are a smallest set that has the
    /// hull and the vertices chosen at the start, and then any others.
    fn chosen_for(&self, hull: B, count: u32) -> B {
        let (mut queue, mut seen) = (VecDeque::from([self.chosen]), HashSet::new());
        loop {
            let chosen = queue.pop_front().expect("a hull that play has reached");
            let cover = self.space.cover(chosen);
            if cover == hull {
                return chosen | B::of((hull & !chosen).members().take((count - chosen.count()) as usize));
            }
            if seen.insert(cover) {
                queue.extend((hull & !cover).members().map(|vertex| chosen | B::only(vertex)));
            }
        }
    }
}

impl<B: Bits> Ruleset for Keyed<B> {
    type Pos = B;

    fn moves(&self, &key: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        let (space, (set, spare)) = (&*self.space, self.fields(key));
        if !self.position.variant.hull {
            let cover = space.cover(set);
            return space.choices(set, cover).try_for_each(|vertex| {
                let ends = cover | space.between(vertex, set) == space.all;
                to(&[if ends { space.all } else { set | B::only(vertex) }])
            });
        }
        let uncovered = space.all & !set;
        let rim = space.around(uncovered) & set;
        (0..spare).try_for_each(|_| to(&[self.key(set, spare - 1)]))?;
        for vertex in uncovered.members() {
            let hull = space.grown(set, rim, vertex);
            to(&[self.key(hull, spare + (hull & uncovered).count() - 1)])?;
        }
        Continue(())
    }

    fn show(&self, &key: &B) -> Call {
        let (set, spare) = self.fields(key);
        let chosen = if spare == 0 { set } else { self.chosen_for(set, set.count() - spare) };
        self.position.call_with(chosen.members())
    }

    /// A part is the position in which all else is covered.
    ///
    /// A shortest or chordless path that meets a convex set twice stays inside it in between. So one that leaves a
    /// component of the rest goes to a member of the set first, and a move covers nothing in another component. Under
    /// p3 and p3* only the neighbours of a vertex can cover it, so there the cover need not be convex.
    fn split(&self, key: B, part: &mut impl FnMut(B)) {
        let (space, variant) = (&*self.space, self.position.variant);
        if !variant.closed {
            part(key);
        } else if variant.hull {
            space.graph.split(space.all & !key, |open| part(space.all & !open));
        } else if self.position.convexity.is_local() {
            let uncovered = space.all & !space.cover(key);
            space.graph.split(uncovered, |open| part(key | space.all & !space.around(open)));
        } else {
            let open = self.components.iter().filter(|&&component| !(component & !key).is_empty());
            open.for_each(|&component| part(key | space.all & !component));
        }
    }

    fn canonical(&self, key: B) -> B {
        let orbits = self.orbits.get_or_init(|| {
            let colours: Vec<u64> = (0..self.space.order).map(|v| self.chosen.has(v).into()).collect();
            Orbits::new(&self.graph, &colours, &self.budget)
        });
        orbits.least(key & self.space.all) | key & !self.space.all
    }

    /// Two spare moves cancel. By induction, the options that enlarge the hull have the same values with s + 2 spare
    /// moves as with s. The option with s + 1 has the position with s as an option, so its value is another, and the mex
    /// stays: for s > 0 that value is, by induction, the one with s - 1.
    fn reduce(&self, key: B, simpler: &mut impl FnMut(B)) -> u32 {
        let (set, spare) = self.fields(key);
        simpler(self.key(set, spare % 2));
        0
    }

    fn effort(&self, &key: &B) -> f32 {
        let cover = if self.position.variant.hull { key } else { self.space.cover(key) };
        (1.0 + (self.space.all & !cover).count() as f32).powi(3)
    }
}

//! Intervals and hulls, as bit sets.

use grundy_core::{Bits, Budget, Lease, Result};
use grundy_graphs::{Closed, Neighbours};

use super::{Convexity, Position, Variant};

/// A graph with a convexity.
pub struct Space<B> {
    pub all: B,
    pub order: u32,
    pub graph: Closed<B>,
    variant: Variant,
    convexity: Convexity,
    /// The interval of each pair, where it is not quick to find and the game needs it.
    pairs: Vec<B>,
    _lease: Lease,
}

impl<B: Bits> Space<B> {
    pub fn new(position: &Position, lists: &Neighbours, budget: &Budget) -> Result<Self> {
        let (&Position { variant, convexity, .. }, order) = (position, lists.order());
        let listed = convexity == Convexity::Geodesic || convexity == Convexity::Monophonic && !variant.hull;
        let (rows, mut pairs, mut lease) = (if listed { order } else { 0 }, Vec::new(), budget.empty_lease());
        lease.reserve(&mut pairs, rows * order)?;
        let (all, graph) = (B::below(order as u32), Closed::new(lists, budget)?);
        let space =
            Self { all, order: order as u32, graph, variant, convexity, pairs: Vec::new(), _lease: lease };
        for from in 0..rows as u32 {
            budget.poll()?;
            pairs.resize(pairs.len() + order, B::EMPTY);
            let row = &mut pairs[from as usize * order..];
            match convexity {
                Convexity::Geodesic => space.shortest_paths(from, row),
                _ => space.chordless_paths(from, row, budget)?,
            }
        }
        Ok(Self { pairs, ..space })
    }

    /// A vertex and its neighbours.
    #[inline]
    fn near(&self, vertex: u32) -> B {
        !self.graph.after(!B::EMPTY, vertex)
    }

    /// A set and its neighbours.
    #[inline]
    pub fn around(&self, set: B) -> B {
        set.members().fold(B::EMPTY, |around, vertex| around | self.near(vertex))
    }

    fn shortest_paths(&self, from: u32, row: &mut [B]) {
        let (mut earlier, mut layer) = (B::EMPTY, B::only(from));
        while !layer.is_empty() {
            for end in layer.members() {
                let steps = (self.near(end) & earlier).members();
                row[end as usize] = steps.fold(B::only(end), |paths, step| paths | row[step as usize]);
            }
            earlier = earlier | layer;
            layer = self.around(layer) & !earlier;
        }
    }

    /// Walks every one. It is NP-complete to tell whether a vertex is on a chordless path between two others.
    fn chordless_paths(&self, from: u32, row: &mut [B], budget: &Budget) -> Result<()> {
        let _lease = budget.lease(6 * row.len() * size_of::<B>())?;
        // For each length: the path, the vertices that are on it or next to it, and the next steps not yet tried.
        let mut stack = vec![(B::EMPTY, B::only(from), B::only(from))];
        while let Some((path, touched, steps)) = stack.last_mut() {
            if steps.is_empty() {
                stack.pop();
                continue;
            }
            budget.poll()?;
            let end = steps.lowest();
            *steps = *steps ^ B::only(end);
            let longer = (*path | B::only(end), *touched | self.near(end), self.near(end) & !*touched);
            row[end as usize] = row[end as usize] | longer.0;
            stack.push(longer);
        }
        Ok(())
    }

    /// A vertex outside `set`, with all that lies between it and a member.
    #[inline]
    pub fn between(&self, vertex: u32, set: B) -> B {
        let near = self.near(vertex);
        B::only(vertex)
            | match self.convexity {
                Convexity::P3 => near & self.around(set),
                Convexity::P3Star => near & self.around(set & !near),
                _ => {
                    let row = &self.pairs[(vertex * self.order) as usize..];
                    set.members().fold(B::EMPTY, |paths, other| paths | row[other as usize])
                }
            }
    }

    fn interval(&self, set: B) -> B {
        let has_two_neighbours = |&vertex: &u32| {
            let ends = self.near(vertex) & set;
            ends.count() >= 2 && (self.convexity == Convexity::P3 || self.with_stranger(ends).is_some())
        };
        if self.convexity.is_local() {
            return set | B::of((self.all & !set).members().filter(has_two_neighbours));
        }
        set.members().fold(set, |cover, vertex| cover | self.between(vertex, set & B::below(vertex)))
    }

    /// A member that is not adjacent to some other.
    fn with_stranger(&self, set: B) -> Option<u32> {
        set.members().find(|&vertex| !(set & !self.near(vertex)).is_empty())
    }

    /// The set with some more of its monophonic hull, unless it is convex. A chordless path leaves the set exactly
    /// when some component of the rest touches two members that are not adjacent. A shortest way through is one.
    fn some_chordless_paths(&self, set: B) -> B {
        let mut found = set;
        self.graph.split(self.all & !set, |mut part| {
            let rim = self.around(part) & set;
            let Some(from) = self.with_stranger(rim) else { return };
            let (exits, mut layer) = (self.around(rim & !self.near(from)), self.near(from) & part);
            let mut layers = Vec::new();
            while (layer & exits).is_empty() {
                layers.push(layer);
                part = part & !layer;
                layer = self.around(layer) & part;
            }
            let ways = layers.iter().rfold(layer & exits, |ways, &layer| ways | self.around(ways) & layer);
            found = found | ways;
        });
        self.with_short_paths(found, found & !set)
    }

    /// Adds the chordless paths of three vertices from the new members, and from those that this adds. It is far quicker
    /// than finding them as paths through a component.
    fn with_short_paths(&self, mut set: B, mut new: B) -> B {
        while !new.is_empty() {
            let from = new.lowest();
            let (near, strangers) = (self.near(from), set & !self.near(from));
            let middles = B::of((near & !set).members().filter(|&v| !(self.near(v) & strangers).is_empty()));
            (set, new) = (set | middles, new ^ B::only(from) | middles);
        }
        set
    }

    /// The interval or the hull, as the game has it.
    pub fn cover(&self, mut set: B) -> B {
        if !self.variant.hull {
            return self.interval(set);
        }
        loop {
            let more = match self.convexity {
                Convexity::Monophonic => self.some_chordless_paths(set),
                _ => self.interval(set),
            };
            if std::mem::replace(&mut set, more) == more {
                return set;
            }
        }
    }

    /// The hull of a convex set and one more vertex. `rim` has the members with a neighbour outside. Only those
    /// matter, since a path that enters a convex set on its way to a member stays inside.
    #[inline]
    pub fn grown(&self, convex: B, mut rim: B, vertex: u32) -> B {
        let (mut hull, mut open) = (convex | B::only(vertex), B::only(vertex));
        if self.convexity == Convexity::Monophonic {
            return self.cover(self.with_short_paths(hull, open));
        }
        while !open.is_empty() && hull != self.all {
            let next = open.lowest();
            let new = self.between(next, rim) & !hull;
            (hull, rim, open) = (hull | new, rim | B::only(next), open ^ B::only(next) | new);
        }
        hull
    }

    /// The legal moves, with the covered vertices first.
    #[inline]
    pub fn choices(&self, chosen: B, cover: B) -> impl Iterator<Item = u32> {
        let spare = if self.variant.closed || cover == self.all { B::EMPTY } else { cover & !chosen };
        spare.members().chain((self.all & !cover).members())
    }
}

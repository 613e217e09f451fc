//! The rules of Arc-Kayles on a set of free vertices.

use grundy_core::{Bits, Budget, Call, DynRuleset, Flow, Result, Ruleset, WithBits, WithStart, with_bits};
use grundy_graphs::{Closed, Neighbours};

use super::SPEC;
use super::listed::Pick;
use crate::graphs::alike::Canonicaliser;

struct Free<B> {
    all: B,
    graph: Closed<B>,
    alike: Canonicaliser<B>,
}

impl<B: Bits> Free<B> {
    #[inline]
    fn around(&self, free: B, vertex: u32) -> B {
        free ^ self.graph.after(free, vertex) ^ B::only(vertex)
    }
}

impl<B: Bits> Ruleset for Free<B> {
    type Pos = B;

    fn moves(&self, &free: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        free.members().try_for_each(|v| {
            (self.around(free, v) & B::below(v))
                .members()
                .try_for_each(|u| to(&[free ^ B::only(u) ^ B::only(v)]))
        })
    }

    fn show(&self, &free: &B) -> Call {
        Call::new(SPEC.name, [self.graph.show(free)])
    }

    /// The components that have an edge, once the useless vertices are gone. Keep one leaf at each vertex that has any.
    /// Another vertex is useless if all its neighbours have a kept leaf, whose edge then does all that its own do.
    fn split(&self, free: B, part: &mut impl FnMut(B)) {
        let (mut stems, mut leaves) = (B::EMPTY, B::EMPTY);
        for vertex in free.members() {
            let around = self.around(free, vertex);
            if around.count() == 1 && (around & stems).is_empty() {
                (stems, leaves) = (stems | around, leaves | B::only(vertex));
            }
        }
        let useless = |&vertex: &u32| (self.around(free, vertex) & !stems).is_empty();
        self.graph.split(free ^ B::of((free & !leaves).members().filter(useless)), part);
    }

    fn canonical(&self, part: B) -> B {
        self.alike.stand_in(part)
    }

    /// On fewer than four vertices every move ends the game.
    fn reduce(&self, part: B, simpler: &mut impl FnMut(B)) -> u32 {
        if part.count() >= 4 {
            simpler(part);
        }
        u32::from(part.count() < 4)
    }

    fn effort(&self, &part: &B) -> f32 {
        (part.members().map(|vertex| self.around(part, vertex).count()).sum::<u32>() as f32).powi(3)
    }
}

/// The game on all the vertices of a graph.
pub fn rules(graph: &Neighbours, budget: &Budget, pick: Pick) -> Result<Box<dyn DynRuleset>> {
    struct Build<'a>(&'a Neighbours, &'a Budget, Pick);

    impl WithBits for Build<'_> {
        type Output = Result<Box<dyn DynRuleset>>;

        fn with<B: Bits>(self) -> Self::Output {
            let Build(graph, budget, pick) = self;
            let (all, alike) = (B::below(graph.order() as u32), Canonicaliser::new(graph, budget));
            let rules = WithStart::new(Free { all, graph: Closed::new(graph, budget)?, alike }, all);
            let narrate = move |_, left: &[B]| {
                pick((all ^ left[0]).lowest() as usize, (all ^ left[0]).highest() as usize)
            };
            Ok(Box::new(
                rules
                    .with_key_bits(all.count())
                    .rekeyed(|rules, words| rules.all.subset(words))
                    .narrated(narrate),
            ))
        }
    }

    with_bits(graph.order(), "vertices", Build(graph, budget, pick))?
}

//! The rules of Node Kayles on a set of free vertices.

use grundy_core::{Bits, Budget, Call, DynRuleset, Flow, Result, Ruleset, WithBits, WithStart, with_bits};
use grundy_graphs::{Closed, Neighbours};

use super::SPEC;
use super::listed::Pick;
use crate::graphs::alike::Canonicaliser;

/// The vertices that are free after one move on a whole graph.
pub fn left_by(graph: &Neighbours, picked: usize) -> Vec<usize> {
    (0..graph.order()).filter(|&vertex| vertex != picked && !graph.adjacent(picked, vertex)).collect()
}

struct Free<B> {
    all: B,
    graph: Closed<B>,
    alike: Canonicaliser<B>,
}

impl<B: Bits> Ruleset for Free<B> {
    type Pos = B;

    fn moves(&self, &free: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        free.members().try_for_each(|vertex| to(&[self.graph.after(free, vertex)]))
    }

    fn show(&self, &free: &B) -> Call {
        Call::new(SPEC.name, [self.graph.show(free)])
    }

    fn split(&self, free: B, part: &mut impl FnMut(B)) {
        self.graph.split(free, part);
    }

    fn split_option(&self, &whole: &B, free: B, part: &mut impl FnMut(B)) {
        self.graph.split_rest(whole, free, part);
    }

    fn canonical(&self, part: B) -> B {
        self.alike.stand_in(part)
    }

    /// Every move on a clique ends it.
    fn reduce(&self, part: B, simpler: &mut impl FnMut(B)) -> u32 {
        let clique = part.members().all(|vertex| self.graph.after(part, vertex).is_empty());
        if !clique {
            simpler(part);
        }
        u32::from(clique)
    }

    fn effort(&self, part: &B) -> f32 {
        (part.count() as f32).powi(3)
    }
}

/// The game on all the vertices of a graph.
pub fn rules(graph: &Neighbours, budget: &Budget, pick: Pick) -> Result<Box<dyn DynRuleset>> {
    struct Build<'a>(&'a Neighbours, &'a Budget, Pick);

    impl WithBits for Build<'_> {
        type Output = Result<Box<dyn DynRuleset>>;

        fn with<B: Bits>(self) -> Self::Output {
            let Build(graph, budget, pick) = self;
            let (order, alike) = (graph.order() as u32, Canonicaliser::new(graph, budget));
            let rules = Free { all: B::below(order), graph: Closed::new(graph, budget)?, alike };
            let rules = WithStart::new(rules, B::below(order)).with_key_bits(order);
            Ok(Box::new(
                rules.rekeyed(|rules, words| rules.all.subset(words)).narrated(move |index, _| pick(index)),
            ))
        }
    }

    with_bits(graph.order(), "vertices", Build(graph, budget, pick))?
}

//! The bare rules, on the set of chosen vertices.

use std::sync::Arc;

use grundy_core::{
    Bits, Budget, Call, DynRuleset, Flow, Isomorphic, Result, Ruleset, WithBits, WithStart, with_bits,
};
use grundy_graphs::Neighbours;

use super::Position;
use super::keyed::{COMPONENTS, KEYS, Keyed};
use super::space::Space;

struct Plain<B> {
    space: Arc<Space<B>>,
    position: Position,
}

impl<B: Bits> Ruleset for Plain<B> {
    type Pos = B;

    fn moves(&self, &chosen: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        self.space.choices(chosen, self.space.cover(chosen)).try_for_each(|v| to(&[chosen | B::only(v)]))
    }

    fn show(&self, chosen: &B) -> Call {
        self.position.call_with(chosen.members())
    }
}

pub fn rules(position: &Position, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
    struct Build<'a>(&'a Position, Neighbours, &'a Budget);

    impl WithBits for Build<'_> {
        type Output = Result<Box<dyn DynRuleset>>;

        fn with<B: Bits>(self) -> Self::Output {
            let Build(position, graph, budget) = self;
            let space = Arc::new(Space::new(position, &graph, budget)?);
            let chosen = B::of(position.chosen_listed().map(|vertex| vertex as u32));
            let fast = Box::new(Keyed::with_start(space.clone(), position, graph, chosen, budget));
            let narrator = position.clone();
            let plain = WithStart::new(Plain { space, position: position.clone() }, chosen)
                .narrated(move |_, option| narrator.choose((option[0] ^ chosen).lowest().into()));
            let by = if position.variant.closed { &COMPONENTS } else { &KEYS };
            Ok(Box::new(Isomorphic { plain: Box::new(plain), fast, by }))
        }
    }

    let graph = position.shape.neighbours()?;
    // A key of the open hull game also holds a count.
    let counts = position.variant.hull && !position.variant.closed;
    let width = graph.order() + if counts { graph.order().max(1).ilog2() as usize + 1 } else { 0 };
    with_bits(width, "vertices", Build(position, graph, budget))?
}

//! The bare rules of every colouring game, on packed colourings, and the symmetry of their colours.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{
    Bits, Budget, Call, DynRuleset, Error, Flow, Game, Lease, Result, Ruleset, WithBits, WithStart, with_bits,
};
use grundy_graphs::{Direction, Graph, Shape};

use super::Coloring;
use super::board::{Board, Rule};

const MOST_COLOURS: u32 = 255;

struct Plain {
    game: Coloring,
    board: Arc<Board>,
    /// The bits of one colour. It is a power of two, so that none lies across two words.
    width: u32,
    _lease: Lease,
}

impl Plain {
    fn with<B: Bits>(&self, packed: B, vertex: usize, colour: u32) -> B {
        packed | B::of(u64::from(colour).members().map(|bit| vertex as u32 * self.width + bit))
    }

    fn pack<B: Bits>(&self, colours: &[u32]) -> B {
        colours
            .iter()
            .enumerate()
            .fold(B::EMPTY, |packed, (vertex, &colour)| self.with(packed, vertex, colour))
    }

    fn unpack<B: Bits>(&self, packed: B) -> Vec<u32> {
        let colour = |vertex: u32| packed.word_at(vertex * self.width) as u32 & ((1 << self.width) - 1);
        (0..self.board.near.order() as u32).map(colour).collect()
    }

    fn each_move(&self, mut colours: Vec<u32>, mut to: impl FnMut(usize, u32) -> Flow) -> Flow {
        let carried = self.board.carried(&colours);
        for vertex in self.board.candidates(&colours) {
            for colour in 1..=self.board.k {
                if self.board.fits(&mut colours, &carried, vertex, colour) {
                    to(vertex, colour)?;
                }
            }
        }
        Continue(())
    }
}

struct Packed<B>(Plain, std::marker::PhantomData<B>);

impl<B: Bits> Ruleset for Packed<B> {
    type Pos = B;

    fn moves(&self, &packed: &B, to: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        self.0.each_move(self.0.unpack(packed), |vertex, colour| to(&[self.0.with(packed, vertex, colour)]))
    }

    /// A sequential position is shown without the edges that are past, on which its key need not be proper.
    fn show(&self, &packed: &B) -> Call {
        let (Plain { game, board, .. }, colours) = (&self.0, self.0.unpack(packed));
        let mut game =
            game.with_colors(colours.iter().copied().enumerate().filter(|&(_, colour)| colour != 0));
        if game.rule == Rule::Sequential {
            let edges = board.near.edges().filter(|&(u, v)| colours[u] == 0 || colours[v] == 0).collect();
            game.shape = Arc::new(Shape::from_graph(Graph { order: colours.len(), edges }, Direction::Edges));
        }
        game.call()
    }

    /// Numbers the colours as they first appear. In a sequential game, those with no blank neighbour all become 1.
    fn canonical(&self, packed: B) -> B {
        let (board, mut colours) = (&self.0.board, self.0.unpack(packed));
        if board.rule == Rule::BlueRed {
            return packed;
        }
        let (mut names, mut count) = ([0u8; MOST_COLOURS as usize + 1], 0);
        for vertex in 0..colours.len() {
            let colour = colours[vertex] as usize;
            if colour == 0 {
                continue;
            }
            if board.rule == Rule::Sequential && board.near[vertex].iter().all(|&other| colours[other] != 0) {
                colours[vertex] = 1;
                continue;
            }
            if names[colour] == 0 {
                count += 1;
                names[colour] = count;
            }
            colours[vertex] = names[colour].into();
        }
        self.0.pack(&colours)
    }
}

struct Build(Plain, Vec<u32>);

impl WithBits for Build {
    type Output = Box<dyn DynRuleset>;

    fn with<B: Bits>(self) -> Self::Output {
        let Build(plain, colours) = self;
        let (start, game, mut first) = (plain.pack::<B>(&colours), plain.game.clone(), Vec::new());
        let _ = plain.each_move(colours, |vertex, colour| {
            first.push((vertex, colour));
            Continue(())
        });
        let rules = WithStart::new(Packed(plain, std::marker::PhantomData), start);
        Box::new(rules.narrated(move |index, _| game.paint(first[index].0.into(), first[index].1.into())))
    }
}

pub fn rules(game: &Coloring, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
    let (board, colours) = game.listed()?;
    if board.k > MOST_COLOURS {
        return Err(Error::budget(format!("more than {MOST_COLOURS} colours cannot be searched")));
    }
    let width = (board.k.ilog2() + 1).next_power_of_two();
    let lease = budget.lease(colours.len() * board.k as usize * size_of::<(usize, u32)>())?;
    let bits = colours.len() * width as usize;
    with_bits(
        bits,
        "bits of colours",
        Build(Plain { game: game.clone(), board, width, _lease: lease }, colours),
    )
}

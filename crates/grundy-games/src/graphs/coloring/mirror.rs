//! Mirror strategies in proper, distance and weak colouring, in normal play.

use grundy_core::{Convention, Finding, Goal, ProofStatus, Theorem};
use grundy_graphs::{Family, involution};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::board::Rule;
use super::{Brush, Coloring, index, parts};

// The answer is legal since a fault at the image would be the image of a fault at the move, unless it lay between the
// two. There they have partner colours, or are not neighbours.
pub const MIRROR: Theorem = Theorem {
    id: "col/mirror",
    statement: "If an involution fixes no vertex, the normal value of the blank graph is 0 when k is even (answer at the \
                image with the partner colour, as in the weak game too) or when no vertex is adjacent to its image (answer \
                with the same colour). In the second case it may fix one vertex, and colouring that one wins. So with k = 2 \
                a grid is an N-position exactly when both sides are odd, and a hypercube is a P-position.",
    status: ProofStatus::Proved,
};

type Image = Box<dyn Fn(&BigUint) -> BigUint>;

struct Mirror {
    image: Image,
    /// The one vertex that it fixes.
    centre: Option<BigUint>,
    /// No vertex constrains its image.
    apart: bool,
}

fn named(game: &Coloring) -> Option<Mirror> {
    use Family::*;
    let order = game.shape.order().clone();
    let last = &order - 1u32;
    let half_turn = Box::new(move |v: &BigUint| &last - v);
    // Turns each ring of n vertices, from `first` on, half way round.
    let rings = |first: u32, n: BigUint| {
        Box::new(move |v: &BigUint| match *v < first.into() {
            true => v.clone(),
            false => v - (v - first) % &n + (v - first + (&n >> 1)) % &n,
        })
    };
    // `gap` is at most the distance from a vertex to an image other than itself.
    let (image, gap): (Image, BigUint) = match game.shape.family()? {
        Path(n) => (half_turn, (1 + u32::from(n.is_odd())).into()),
        Grid(rows, columns) => (half_turn, (1 + u32::from(rows.is_odd() == columns.is_odd())).into()),
        Hypercube(d) => (half_turn, (*d).into()),
        Complete(_) | Queen(_) => (half_turn, BigUint::one()),
        CompleteBipartite(a, b) if a.is_even() && b.is_even() => {
            (Box::new(|v| v ^ BigUint::one()), 2u32.into())
        }
        CompleteBipartite(a, b) if a == b => (half_turn, BigUint::one()),
        Cycle(n) if n.is_even() => (rings(0, n.clone()), n >> 1),
        Petersen(n, _) if n.is_even() => (rings(0, n.clone()), 2u32.into()),
        Star(n) | Wheel(n) if n.is_even() => (rings(1, n.clone()), 2u32.into()),
        _ => return None,
    };
    let centre = [BigUint::ZERO, order >> 1].into_iter().find(|v| image(v) == *v);
    Some(Mirror { image, centre, apart: gap > game.d })
}

fn found(game: &Coloring) -> Option<Mirror> {
    let graph = &game.board().ok()?.near;
    let fixed = graph.order() % 2;
    let apart = fixed == 1 || game.k.is_odd();
    if apart && game.rule == Rule::Weak {
        return None;
    }
    let images = involution(graph, &vec![0; graph.order()], fixed, |u, v| !apart || !graph.adjacent(u, v))?;
    let centre = (0..graph.order()).find(|&v| images[v] == v).map(BigUint::from);
    Some(Mirror { image: Box::new(move |v| images[index(v)].into()), centre, apart })
}

enum Verdict {
    Symmetric,
    /// This move makes it so.
    Answer(BigUint, BigUint),
}

impl Mirror {
    fn judge(&self, game: &Coloring, partners: bool) -> Option<Verdict> {
        let answer = |x: &BigUint| if partners { ((x - 1u32) ^ BigUint::one()) + 1u32 } else { x.clone() };
        if let Some(centre) = self.centre.as_ref().filter(|centre| !game.colors.contains_key(centre)) {
            return game.colors.is_empty().then(|| Verdict::Answer(centre.clone(), BigUint::one()));
        }
        let answers = game.colors.iter().map(|(v, colour)| ((self.image)(v), answer(colour)));
        let mut owed = answers.filter(|(image, colour)| game.colors.get(image) != Some(colour));
        match (owed.next(), owed.next()) {
            (None, _) => Some(Verdict::Symmetric),
            (Some((image, colour)), None) if !game.colors.contains_key(&image) => {
                Some(Verdict::Answer(image, colour))
            }
            _ => None,
        }
    }

    fn verdict(self, game: &Coloring) -> Option<Verdict> {
        let partners = (self.centre.is_none() && game.k.is_even()).then(|| self.judge(game, true)).flatten();
        partners.or_else(|| (self.apart && game.keeps_apart()).then(|| self.judge(game, false))?)
    }
}

fn verdict(game: &Coloring, convention: Convention) -> Option<Verdict> {
    let applies = game.keeps_apart() || game.rule == Rule::Weak;
    (applies && convention == Convention::Normal && !game.shape.order().is_zero()).then_some(())?;
    named(game).and_then(|mirror| mirror.verdict(game)).or_else(|| found(game)?.verdict(game))
}

pub fn theorem(game: &Coloring, convention: Convention) -> Option<Finding> {
    match verdict(game, convention)? {
        Verdict::Symmetric => Some(MIRROR.gives(0u32)),
        // The components may give the value as well.
        Verdict::Answer(..) => (!parts::are_settled(game)).then(|| MIRROR.gives_a_win()),
    }
}

pub fn moves_to(game: &Coloring, goal: Goal, brush: Brush) -> Option<&'static Theorem> {
    (*goal.value == 0).then_some(())?;
    if let Verdict::Answer(vertex, colour) = verdict(game, goal.convention)? {
        (!goal.all).then_some(())?;
        let _ = brush(vertex, colour);
    }
    Some(&MIRROR)
}

//! The four games in the registry.

use std::sync::Arc;

use grundy_core::{Args, Call, Data, Error, Game, Param, ProofStatus, Random, Result, Spec, Theorem};
use grundy_graphs::{Kind, Shape};
use num_traits::ToPrimitive;

use super::extreme::{EXTREME, GEOMETRY};
use super::families::FAMILIES;
use super::forest::{TREE, TREE_MISERE};
use super::keyed::{COMPONENTS, KEYS};
use super::officers::P3_PATH;
use super::{Convexity, Position, Variant};

macro_rules! spec {
    ($name:literal, $variant:expr, $summary:literal, $example:literal, $rules:literal) => {
        Spec {
            name: $name,
            forms: &[concat!($name, "(G)"), concat!($name, "(G,convexity=\"geodesic\",chosen=[...])")],
            params: &[Param::Required("G"), Param::Optional("convexity"), Param::Optional("chosen")],
            summary: $summary,
            rules: concat!(
                $rules,
                " The interval of a set has its vertices and those between two of them: on a shortest path if `convexity` \
                 is \"geodesic\", the default; on a chordless path if it is \"monophonic\"; on a path of three vertices if \
                 it is \"p3\"; on a chordless path of three if it is \"p3*\". `chosen` lists the vertices already chosen, \
                 which may be any distinct ones. An edge listed twice counts once, and a loop is an error."
            ),
            example: concat!($name, $example),
            theorems: if $variant.closed {
                &[&COMPONENTS, &TREE, &TREE_MISERE, &FAMILIES, &P3_PATH]
            } else {
                &[&EXTREME, &GEOMETRY, &FAMILIES, &KEYS]
            },
            remarks: if $variant.hull { &[&PSPACE] } else { &[] },
            build: |args| build($variant, args),
            sample: |random| sample($variant, random),
        }
    };
}

pub const INTERVAL: Spec = spec!(
    "interval_game",
    Variant { hull: false, closed: false },
    "choose vertices until their interval is the whole graph",
    "(grid(3,4))",
    "A move chooses any vertex of the graph G that is not yet chosen. Play ends when the interval of the chosen vertices is \
     all of G. The game is not the sum of those on the components, since a covered component still offers moves."
);

pub const HULL: Spec = spec!(
    "hull_game",
    Variant { hull: true, closed: false },
    "choose vertices until their convex hull is the whole graph",
    "(grid(3,4))",
    "A move chooses any vertex of the graph G that is not yet chosen. Play ends when the hull of the chosen vertices is all \
     of G. The hull is reached by taking the interval until nothing changes. The game is not the sum of those on the \
     components, since a covered component still offers moves."
);

pub const CLOSED_INTERVAL: Spec = spec!(
    "closed_interval_game",
    Variant { hull: false, closed: true },
    "choose a vertex outside the interval of those chosen",
    "(complete_bipartite(3,4))",
    "A move chooses a vertex of the graph G that is outside the interval of the chosen vertices. The game is the sum of those \
     on the components."
);

pub const CLOSED_HULL: Spec = spec!(
    "closed_hull_game",
    Variant { hull: true, closed: true },
    "choose a vertex outside the convex hull of those chosen",
    "(pendant_path(9,2),chosen=[8])",
    "A move chooses a vertex of the graph G that is outside the hull of the chosen vertices. The hull is reached by taking \
     the interval until nothing changes. The game is the sum of those on the components."
);

/// Let M(F) be the complement of F and one more edge xy. A clique of M(F) is convex, is not all of M(F), and is an
/// independent set of F and xy. Two vertices that are not adjacent have all of M(F) as their hull: they are x and y, or
/// have x and y as common neighbours, and all the rest are common neighbours of x and y. Only paths of two edges are
/// used here, which are both shortest and chordless. So the convexity makes no difference, and nor does it matter
/// whether the game is closed, as each winning reply below is outside the hull.
///
/// In misère play on M(F), a move that does not build a clique ends the game and loses. So the winner is that of Node
/// Kayles on F and an edge. The gadget has G and an edge as F, and the two edges cancel.
///
/// The normal gadget adds to M(F) an isolated vertex z, and then a vertex w adjacent to all. F is G with each isolated
/// vertex made an edge, which keeps its value, so every vertex of M(F) has one that is not adjacent to it. No path
/// passes through z, so play ends just when z and two such vertices are chosen. Once a vertex of M(F) is chosen, then,
/// whoever chooses z or spoils the clique loses, as the opponent does the other. What is left is Node Kayles on F, the
/// edge xy and the isolated vertex w, which has the value of G. With just z and w chosen, the player to move loses in
/// the same way. So z and w both lose as first moves. That costs the first player nothing, since in Node Kayles x does
/// as well as w.
const PSPACE: Theorem = Theorem {
    id: "cvx/pspace",
    statement: "Under the geodesic and the monophonic convexity, both hull games on hull_gadget(G) in normal play, and on \
                hull_gadget(G,misere=True) in misère play, have the outcome of Node Kayles on G in normal play. So they are \
                PSPACE-complete in both conventions, at diameter 2, as the paper proves of the geodesic hull game.",
    status: ProofStatus::Derived,
};

impl Variant {
    pub fn name(self) -> &'static str {
        match (self.closed, self.hull) {
            (false, false) => INTERVAL.name,
            (false, true) => HULL.name,
            (true, false) => CLOSED_INTERVAL.name,
            (true, true) => CLOSED_HULL.name,
        }
    }
}

fn convexity(data: &Data) -> Result<Convexity> {
    let message = match data {
        Data::Str(name) => match Convexity::ALL.into_iter().find(|convexity| convexity.name() == name) {
            Some(convexity) => return Ok(convexity),
            None => format!("there is no convexity {data}"),
        },
        other => format!("`convexity` must be a string, not {}", other.kind()),
    };
    Err(Error::input(message).with_hint(r#"write convexity="geodesic", "monophonic", "p3" or "p3*""#))
}

fn build(variant: Variant, args: &Args) -> Result<Arc<dyn Game>> {
    let shape = Shape::read(args, args.required("G")?, Kind::Simple)?;
    let convexity = args.get("convexity").map_or(Ok(Convexity::Geodesic), |arg| arg.read(convexity))?;
    let chosen = args.get("chosen").map(|arg| arg.read(|list| shape.vertices(list, "`chosen`")));
    let chosen = chosen.transpose()?.unwrap_or_default();
    Ok(Arc::new(Position::new(variant, convexity, shape, chosen)))
}

fn sample(variant: Variant, random: Random) -> Call {
    let (shape, convexity) = (grundy_graphs::sample(random, 7), Convexity::ALL[random(3) as usize]);
    let (order, density) = (shape.order().to_u64().expect("a small graph"), random(2));
    let chosen = (0..order).filter(|_| random(5) < density).map(Into::into).collect();
    Position::new(variant, convexity, shape, chosen).call()
}

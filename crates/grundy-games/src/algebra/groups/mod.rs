//! Games on a finite group. The players pick elements in turn, each outside what the earlier ones generate: as a normal
//! subgroup in the group game, and as a subgroup in the subgroup game.
//!
//! Brandenburg (2018). Try `group_game(dihedral(12))` and `subgroup_game(symmetric(5))`.

mod commutative;
mod coprime;
mod dihedral;
mod element;
mod finite;
mod group;
mod lattice;
mod normal;
mod numbered;
mod position;
mod stabilisers;
mod subgroup;
mod subgroups;
mod symmetric;

use grundy_core::{Call, Data, Param, ProofStatus, Random, Spec, Theorem};

use self::finite::Finite;
pub use self::group::CONSTRUCTORS;
use self::group::Group;
pub use self::numbered::NumberedGroup;
use self::position::Position;

const PARAMS: &[Param] = &[Param::Required("G"), Param::Optional("chosen")];

pub const GROUP_GAME: Spec = Spec {
    name: "group_game",
    forms: &["group_game(G)", "group_game(G,chosen=[g,...])"],
    params: PARAMS,
    summary: "divide a finite group by the normal closure of an element",
    rules: "A move picks an element other than 1, and leaves the quotient by the subgroup that its conjugates generate. \
            `chosen` lists the elements picked so far. Of the elements with the same normal closure in the quotient, only \
            one is listed.",
    example: "group_game(dihedral(12))",
    theorems: &[
        &commutative::GROUP,
        &dihedral::DIHEDRAL,
        &dihedral::DICYCLIC,
        &symmetric::SYMMETRIC,
        &symmetric::ALTERNATING,
        &coprime::COPRIME,
    ],
    remarks: &[&Theorem {
        id: "group/small",
        statement: "No non-abelian group of order below 16 is a normal P-position. Of order 16, Z/4 : Z/4 and \
                    (Z/2)^2 : Z/4 are, and the other seven are not.",
        status: ProofStatus::Observed("every such group, by search"),
    }],
    build: |args| Position::build(Span::Normal, args),
    sample: |random| sample(Span::Normal, random),
};

pub const SUBGROUP_GAME: Spec = Spec {
    name: "subgroup_game",
    forms: &["subgroup_game(G)", "subgroup_game(G,chosen=[g,...])"],
    params: PARAMS,
    summary: "enlarge a subgroup of a finite group by one element",
    rules: "A move picks an element outside the subgroup that the elements picked so far generate. `chosen` lists those. \
            Of the elements that lead to the same subgroup, only one is listed.",
    example: "subgroup_game(symmetric(4))",
    theorems: &[&commutative::SUBGROUP, &dihedral::SUBGROUPS],
    remarks: &[&Theorem {
        id: "subgroup/small",
        statement: "The dicyclic groups are normal N-positions. S3, A4, S4, A5 and S5 are P-positions.",
        status: ProofStatus::Observed("dicyclic(n) with n <= 12, by search"),
    }],
    build: |args| Position::build(Span::Subgroup, args),
    sample: |random| sample(Span::Subgroup, random),
};

/// What the chosen elements generate, which tells the two games apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Span {
    Normal,
    Subgroup,
}

impl Span {
    /// The position in the notation.
    fn call(self, group: &Call, chosen: Vec<Data>) -> Call {
        let name = if self == Span::Normal { GROUP_GAME.name } else { SUBGROUP_GAME.name };
        let call = Call::new(name, [group.clone()]);
        if chosen.is_empty() { call } else { call.with("chosen", chosen) }
    }
}

fn sample(span: Span, random: Random) -> Call {
    let named = |name, n: u64| Call::new(name, [n]);
    let call = match random(9) {
        0 => named("cyclic", 1 + random(11)),
        1 => Call::new("abelian_group", [1 + random(3), 2 + random(2)]),
        2 | 3 => named("dihedral", 1 + random(11)),
        4 => named("dicyclic", 1 + random(5)),
        5 => named("symmetric", 1 + random(3)),
        6 => named("alternating", 1 + random(3)),
        7 => Call::new("product", [named("symmetric", 3), named("cyclic", 2 + random(3))]),
        8 => Call::new("product", [named("cyclic", 1 + random(2)), named("dicyclic", 2)]),
        _ => {
            let mut shuffled = || {
                let mut images = vec![0u64, 1, 2, 3];
                (1..4).for_each(|i| images.swap(i, random(i as u64) as usize));
                images
            };
            Call::new("permutations", [vec![shuffled(), shuffled()]])
        }
    };
    let budget = grundy_core::Budget::new(grundy_core::Limits::with_memory(1 << 20));
    let group = Group::read(&call.clone().into())
        .and_then(|group| Finite::new(&group, &budget))
        .expect("a small group");
    let count = random(4).saturating_sub(2);
    span.call(
        &call,
        (0..count).map(|_| group.element(random(u64::from(group.order) - 1) as u32).data()).collect(),
    )
}

//! A group whose elements are numbered, with 0 as the identity. Products are computed, and no table is kept.

use grundy_core::{Budget, Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::element::Element;
use super::group::{Group, Kind};
use super::stabilisers::Stabilisers;

/// No larger group is listed.
pub const MAX_ORDER: u32 = 1_000_000;

pub fn too_many_elements() -> Error {
    Error::budget(format!("the group has more than {MAX_ORDER} elements, the most that can be listed"))
}

pub struct Finite {
    pub order: u32,
    pub generators: Vec<u32>,
    law: Law,
}

enum Law {
    Cyclic,
    /// r^k is k, and r^k s is `turns` + k. The square of s is r^`square`.
    Dihedral {
        turns: u32,
        square: u32,
    },
    Permutations(Stabilisers),
    /// The first factor gives the lowest digit.
    Product(Vec<Finite>),
}

fn listable(n: &BigUint) -> Result<u32> {
    n.to_u32().filter(|&n| n <= MAX_ORDER).ok_or_else(too_many_elements)
}

impl Finite {
    pub fn new(group: &Group, budget: &Budget) -> Result<Self> {
        let order = || listable(&group.order().ok_or_else(too_many_elements)?);
        let permuting = |points, generators: &[Vec<u32>]| {
            let chain = Stabilisers::new(points, generators, budget)?;
            Ok(Self {
                order: chain.order() as u32,
                generators: chain.generators(),
                law: Law::Permutations(chain),
            })
        };
        match &group.kind {
            Kind::Cyclic(_) => {
                Ok(Self { order: order()?, generators: (1..order()?.min(2)).collect(), law: Law::Cyclic })
            }
            Kind::Dihedral { dicyclic, .. } => {
                let turns = order()? / 2;
                let law = Law::Dihedral { turns, square: if *dicyclic { turns / 2 } else { 0 } };
                Ok(Self { order: 2 * turns, generators: vec![1 % turns, turns], law })
            }
            Kind::Symmetric { points, even } => {
                let (points, length) = (order().and(listable(points))? as usize, 2 + usize::from(*even));
                // The transpositions, or the 3-cycles, of neighbouring points.
                let cycle = |end: usize| {
                    let mut images: Vec<u32> = (0..points as u32).collect();
                    images[end - length..end].rotate_left(1);
                    images
                };
                permuting(points, &Vec::from_iter((length..=points).map(cycle)))
            }
            Kind::Permutations { points, generators } => permuting(*points, generators),
            Kind::Product(groups) => {
                let (mut order, mut generators, mut factors) = (1u32, Vec::new(), Vec::new());
                for group in groups {
                    let factor = Self::new(group, budget)?;
                    let below = order;
                    order = listable(&(BigUint::from(order) * factor.order))?;
                    generators.extend(factor.generators.iter().map(|generator| generator * below));
                    factors.push(factor);
                }
                Ok(Self { order, generators, law: Law::Product(factors) })
            }
        }
    }

    pub fn times(&self, a: u32, b: u32) -> u32 {
        match &self.law {
            Law::Cyclic => (a + b) % self.order,
            &Law::Dihedral { turns, square } => match (a < turns, b < turns) {
                (true, true) => (a + b) % turns,
                (true, false) => turns + (a + b) % turns,
                (false, true) => turns + (a - b) % turns,
                (false, false) => (a + turns - b + square) % turns,
            },
            Law::Permutations(chain) => chain.times(a, b),
            Law::Product(factors) => by_factor(factors, |factor, digit| factor.times(digit(a), digit(b))),
        }
    }

    pub fn inverse(&self, a: u32) -> u32 {
        match &self.law {
            Law::Cyclic => (self.order - a) % self.order,
            &Law::Dihedral { turns, .. } if a < turns => (turns - a) % turns,
            &Law::Dihedral { turns, square } => turns + (a + square) % turns,
            Law::Permutations(chain) => chain.inverse(a),
            Law::Product(factors) => by_factor(factors, |factor, digit| factor.inverse(digit(a))),
        }
    }

    pub fn conjugate(&self, a: u32, by: u32) -> u32 {
        self.times(self.times(self.inverse(by), a), by)
    }

    /// The elements that generate the same cyclic group as `a`.
    pub fn cogenerators(&self, a: u32) -> Vec<u32> {
        let powers: Vec<u32> =
            std::iter::successors(Some(a), |&power| (power != 0).then(|| self.times(power, a))).collect();
        (1..=powers.len())
            .filter(|&k| num_integer::gcd(k, powers.len()) == 1)
            .map(|k| powers[k - 1])
            .collect()
    }

    pub fn element(&self, mut number: u32) -> Element {
        match &self.law {
            Law::Cyclic => Element::Residue(number.into()),
            &Law::Dihedral { turns, .. } => {
                Element::Word { turn: (number % turns).into(), flip: number >= turns }
            }
            Law::Permutations(chain) => Element::Images(chain.images(number)),
            Law::Product(factors) => {
                let part = |factor: &Finite| {
                    let digit = number % factor.order;
                    number /= factor.order;
                    factor.element(digit)
                };
                Element::Tuple(factors.iter().map(part).collect())
            }
        }
    }

    pub fn number(&self, element: &Element) -> Result<u32> {
        match (&self.law, element) {
            (Law::Cyclic, Element::Residue(k)) => listable(k),
            (Law::Dihedral { turns, .. }, Element::Word { turn, flip }) => {
                Ok(listable(turn)? + u32::from(*flip) * turns)
            }
            (Law::Permutations(chain), Element::Images(images)) => chain.number(images).ok_or_else(|| {
                Error::input(format!("the chosen permutation {:.60} is not in the group", element.words()))
            }),
            (Law::Product(factors), Element::Tuple(parts)) => (factors.iter().zip(parts))
                .try_rfold(0, |above, (factor, part)| Ok(above * factor.order + factor.number(part)?)),
            _ => unreachable!("an element is read as one of its group"),
        }
    }
}

/// The element of a product whose part in each factor is given. `part` is lent the means to find that of any element.
fn by_factor(factors: &[Finite], part: impl Fn(&Finite, &dyn Fn(u32) -> u32) -> u32) -> u32 {
    let (mut number, mut weight) = (0, 1);
    for factor in factors {
        number += weight * part(factor, &|a| a / weight % factor.order);
        weight *= factor.order;
    }
    number
}

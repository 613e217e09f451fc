//! Finite groups as the notation writes them, at any size.

use grundy_core::{Args, Call, Constructor, Constructors, Data, Error, Param, Result};
use num_bigint::BigUint;
use num_traits::Zero;

use super::GROUP_GAME;
use super::element::read_images;
use crate::algebra::{PRODUCT, abelian};

pub const CONSTRUCTORS: Constructors =
    Constructors { kind: "group", game: GROUP_GAME.name, all: || GROUPS.to_vec() };

const GROUPS: [Constructor; 7] = [
    Constructor { name: "cyclic", forms: &["cyclic(n)"], summary: "the integers modulo n" },
    Constructor {
        name: "dihedral",
        forms: &["dihedral(n)"],
        summary: "r^n = s^2 = 1 and s r = r^-1 s, of order 2n",
    },
    Constructor {
        name: "dicyclic",
        forms: &["dicyclic(n)"],
        summary: "r^2n = 1, s^2 = r^n and s r = r^-1 s, of order 4n",
    },
    Constructor { name: "symmetric", forms: &["symmetric(n)"], summary: "all permutations of 0, ..., n-1" },
    Constructor {
        name: "alternating",
        forms: &["alternating(n)"],
        summary: "the even permutations of 0, ..., n-1",
    },
    Constructor {
        name: "permutations",
        forms: &["permutations([[1,0,2],...])"],
        summary: "the group that these lists of images generate",
    },
    PRODUCT,
];

#[derive(Clone)]
pub struct Group {
    pub call: Call,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Cyclic(BigUint),
    /// r has order `turns`, and s inverts it. The square of s is 1, or in a dicyclic group the half turn.
    Dihedral {
        turns: BigUint,
        dicyclic: bool,
    },
    Symmetric {
        points: BigUint,
        even: bool,
    },
    Permutations {
        points: usize,
        generators: Vec<Vec<u32>>,
    },
    Product(Vec<Group>),
}

impl Group {
    pub fn read(data: &Data) -> Result<Self> {
        let hint = "write a group such as cyclic(6), dihedral(4), symmetric(5) or permutations([[1,2,0]])";
        let Data::Call(call) = data else {
            return Err(Error::input(format!("a group is needed, not {}", data.kind())).with_hint(hint));
        };
        if call.name == abelian::SPEC.name {
            return Self::abelian(call);
        }
        let Some(constructor) = GROUPS.iter().find(|constructor| constructor.name == call.name) else {
            return Err(Error::input(format!("`{}` does not make a group", call.name))
                .with_hint(hint)
                .at(call.span));
        };
        let n = || {
            let n = Args::bind(call, &[Param::Required("n")], constructor.forms)?.natural("n")?;
            let zero =
                || Error::input(format!("{}(n) needs n to be at least 1", constructor.name)).at(call.span);
            if n.is_zero() { Err(zero()) } else { Ok(n) }
        };
        let kind = match constructor.name {
            "cyclic" => Kind::Cyclic(n()?),
            "dihedral" => Kind::Dihedral { turns: n()?, dicyclic: false },
            "dicyclic" => Kind::Dihedral { turns: n()? * 2u8, dicyclic: true },
            "symmetric" => Kind::Symmetric { points: n()?, even: false },
            "alternating" => Kind::Symmetric { points: n()?, even: true },
            "permutations" => {
                let args = Args::bind(call, &[Param::Required("generators")], constructor.forms)?;
                args.required("generators")?.read(permutations)?
            }
            _ => {
                Args::bind(call, &[Param::Many("factors")], constructor.forms)?;
                Kind::Product(call.args.iter().map(|factor| factor.read(Self::read)).collect::<Result<_>>()?)
            }
        };
        Ok(Self { call: (**call).clone(), kind })
    }

    fn abelian(call: &Call) -> Result<Self> {
        let orders =
            Args::bind(call, abelian::SPEC.params, abelian::SPEC.forms)?.naturals("the order of a factor")?;
        if orders.iter().any(Zero::is_zero) {
            let error = Error::input("the group must be finite, and a factor 0 is Z");
            return Err(error.with_hint("play abelian_group(...) as a game of its own").at(call.span));
        }
        let cyclic = |n: BigUint| Self { call: Call::new("cyclic", [n.clone()]), kind: Kind::Cyclic(n) };
        let mut factors: Vec<Self> = orders.into_iter().map(cyclic).collect();
        let kind = if factors.len() == 1 { factors.remove(0).kind } else { Kind::Product(factors) };
        Ok(Self { call: call.clone(), kind })
    }

    pub fn product(factors: Vec<Group>) -> Self {
        Self {
            call: Call::new(PRODUCT.name, factors.iter().map(|factor| factor.call.clone())),
            kind: Kind::Product(factors),
        }
    }

    /// The order, if it needs no work and is not a large factorial.
    pub fn order(&self) -> Option<BigUint> {
        match &self.kind {
            Kind::Cyclic(n) => Some(n.clone()),
            Kind::Dihedral { turns, .. } => Some(turns * 2u8),
            Kind::Symmetric { points, even } => {
                Some((2 + u32::from(*even)..=u8::try_from(points).ok()?.into()).product())
            }
            Kind::Permutations { .. } => None,
            Kind::Product(factors) => {
                let times = |order: BigUint, factor: &Group| {
                    (order.bits() < 1 << 20).then_some(order * factor.order()?)
                };
                factors.iter().try_fold(1u8.into(), times)
            }
        }
    }
}

fn permutations(data: &Data) -> Result<Kind> {
    let generators: Vec<_> = data.items("the generators")?.iter().map(read_images).collect::<Result<_>>()?;
    let points = generators.first().map_or(0, Vec::len);
    match generators.iter().find(|generator| generator.len() != points) {
        Some(other) => Err(Error::input(format!(
            "the generators must permute the same points, but one has {points} images and another {}",
            other.len()
        ))),
        None => Ok(Kind::Permutations { points, generators }),
    }
}

//! Elements of groups as the notation writes them.

use grundy_core::{Data, Error, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::group::{Group, Kind};

#[derive(Clone)]
pub enum Element {
    Residue(BigUint),
    /// r^turn, times s if it flips.
    Word {
        turn: BigUint,
        flip: bool,
    },
    /// The images of 0, 1, ... Any later points are fixed.
    Images(Vec<u32>),
    Tuple(Vec<Element>),
}

pub fn residue(n: &BigInt, modulus: &BigUint) -> BigUint {
    n.mod_floor(&modulus.clone().into()).into_parts().1
}

/// A list that holds each of 0, ..., m-1 once.
pub fn read_images(data: &Data) -> Result<Vec<u32>> {
    let hint = "a permutation of m points lists the images of 0, ..., m-1, as in [1,2,0]";
    let items = data.items("a permutation").map_err(|error| error.with_hint(hint))?;
    let mut seen = vec![false; items.len()];
    let image = |item: &Data| {
        let fault = match u32::try_from(item.natural("an image")?) {
            Ok(image) if image as usize >= items.len() => {
                format!("{image} is not below its length, {}", items.len())
            }
            Ok(image) if std::mem::replace(&mut seen[image as usize], true) => {
                format!("it has {image} twice")
            }
            Ok(image) => return Ok(image),
            Err(_) => format!("an image is not below its length, {}", items.len()),
        };
        Err(Error::input(format!("a list is not a permutation: {fault}")).with_hint(hint))
    };
    items.iter().map(image).collect()
}

/// The cycles of more than one point.
pub fn cycles(images: &[u32]) -> Vec<Vec<usize>> {
    let mut seen = vec![false; images.len()];
    let cycle = |start: usize| {
        let orbit = std::iter::successors(Some(start), |&point| Some(images[point] as usize));
        orbit.take_while(|&point| !std::mem::replace(&mut seen[point], true)).collect::<Vec<_>>()
    };
    (0..images.len()).map(cycle).filter(|cycle| cycle.len() > 1).collect()
}

pub fn is_odd(images: &[u32]) -> bool {
    cycles(images).iter().filter(|cycle| cycle.len() % 2 == 0).count() % 2 == 1
}

/// A product of powers of r and s, such as `r^-2*s`.
fn read_word(text: &str, turns: &BigUint, dicyclic: bool) -> Option<Element> {
    let (mut turn, mut flip) = (BigInt::ZERO, false);
    for power in text.split('*').map(str::trim).filter(|&power| power != "1") {
        let (letter, exponent) = match power.split_once('^') {
            // No more digits than an integer of the notation has.
            Some((letter, exponent)) if exponent.len() < 320_000 => {
                (letter.trim(), exponent.trim().parse().ok()?)
            }
            _ => (power, BigInt::one()),
        };
        match letter {
            "r" => turn += if flip { -exponent } else { exponent },
            "s" => {
                let flips = exponent + u8::from(flip);
                if dicyclic && flips.bit(1) {
                    turn += BigInt::from(turns / 2u8);
                }
                flip = flips.is_odd();
            }
            _ => return None,
        }
    }
    Some(Element::Word { turn: residue(&turn, turns), flip })
}

impl Element {
    /// Reads an element. Whether generators reach a permutation is told only when their group is listed.
    pub fn read(group: &Group, data: &Data) -> Result<Self> {
        let wrong =
            |what: String| Error::input(format!("an element of {}(...) must be {what}", group.call.name));
        match (&group.kind, data) {
            (Kind::Cyclic(n), Data::Int(k)) => Ok(Self::Residue(residue(k, n))),
            (Kind::Cyclic(_), _) => Err(wrong(format!("an integer, not {}", data.kind()))),
            (Kind::Dihedral { turns, dicyclic }, _) => {
                let word = if let Data::Str(text) = data { read_word(text, turns, *dicyclic) } else { None };
                word.ok_or_else(|| wrong(r#"a word in r and s, such as "r^2*s""#.into()))
            }
            (Kind::Symmetric { points, even }, _) => match read_images(data)? {
                images if BigUint::from(images.len()) > *points => {
                    Err(wrong(format!("a list of at most {points} images")))
                }
                images if *even && is_odd(&images) => Err(wrong("an even permutation".into())),
                images => Ok(Self::Images(images)),
            },
            (Kind::Permutations { points, .. }, _) => match read_images(data)? {
                images if images.len() > *points => Err(wrong(format!("a list of at most {points} images"))),
                images => Ok(Self::Images(images)),
            },
            (Kind::Product(factors), Data::Tuple(items) | Data::List(items))
                if items.len() == factors.len() =>
            {
                factors
                    .iter()
                    .zip(items)
                    .map(|(factor, item)| Self::read(factor, item))
                    .collect::<Result<_>>()
                    .map(Self::Tuple)
            }
            (Kind::Product(factors), _) => Err(wrong(format!("a tuple of length {}", factors.len()))),
        }
    }

    pub fn identity(group: &Group) -> Self {
        match &group.kind {
            Kind::Cyclic(_) => Self::Residue(BigUint::ZERO),
            Kind::Dihedral { .. } => Self::Word { turn: BigUint::ZERO, flip: false },
            Kind::Symmetric { .. } | Kind::Permutations { .. } => Self::Images(Vec::new()),
            Kind::Product(factors) => Self::Tuple(factors.iter().map(Self::identity).collect()),
        }
    }

    /// The element in the notation.
    pub fn data(&self) -> Data {
        match self {
            Self::Residue(k) => k.clone().into(),
            Self::Word { .. } => self.words().into(),
            Self::Images(images) => images.clone().into(),
            Self::Tuple(parts) => Data::Tuple(parts.iter().map(Self::data).collect()),
        }
    }

    /// The element as a move names it, with permutations in cycles.
    pub fn words(&self) -> String {
        match self {
            Self::Residue(k) => k.to_string(),
            Self::Word { turn, flip } if turn.is_zero() => if *flip { "s" } else { "1" }.into(),
            Self::Word { turn, flip } => {
                let exponent = if turn.is_one() { String::new() } else { format!("^{turn}") };
                format!("r{exponent}{}", if *flip { "*s" } else { "" })
            }
            Self::Images(images) => {
                let cycle = |cycle: &Vec<usize>| Vec::from_iter(cycle.iter().map(usize::to_string)).join(" ");
                format!("({})", Vec::from_iter(cycles(images).iter().map(cycle)).join(")("))
            }
            Self::Tuple(parts) => format!("({})", Vec::from_iter(parts.iter().map(Self::words)).join(",")),
        }
    }
}

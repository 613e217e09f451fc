//! A permutation group as a chain of stabilisers, by the Schreier-Sims algorithm. It gives the order before any element
//! is listed, and numbers the elements without storing them.
//!
//! A product applies its left factor first. Each element is u_k ... u_1 u_0 for one choice of a coset at every level,
//! and those choices are the digits of its number, the lowest first.

use grundy_core::{Budget, Error, Lease, Result};

use super::element::cycles;
use super::finite::{MAX_ORDER, too_many_elements};

/// Every level at least doubles the order.
const MAX_LEVELS: usize = MAX_ORDER.ilog2() as usize;

const NOWHERE: u32 = u32::MAX;

pub struct Stabilisers {
    points: usize,
    levels: Vec<Level>,
    lease: Lease,
}

/// The subgroup that fixes the bases of the earlier levels.
struct Level {
    base: usize,
    generators: Vec<Vec<u32>>,
    /// For each point of the base's orbit, an element that takes the base there, and its inverse.
    cosets: Vec<[Vec<u32>; 2]>,
    /// The coset of each point.
    places: Vec<u32>,
}

fn product(a: &[u32], b: &[u32]) -> Vec<u32> {
    a.iter().map(|&image| b[image as usize]).collect()
}

impl Level {
    fn add_coset(&mut self, element: Vec<u32>) {
        let mut inverse = element.clone();
        element.iter().zip(0..).for_each(|(&image, point)| inverse[image as usize] = point);
        self.places[element[self.base] as usize] = self.cosets.len() as u32;
        self.cosets.push([element, inverse]);
    }
}

impl Stabilisers {
    pub fn new(points: usize, generators: &[Vec<u32>], budget: &Budget) -> Result<Self> {
        // The cosets of a long cycle would fill the memory before the order was known.
        let longest =
            generators.iter().flat_map(|generator| cycles(generator)).map(|cycle| cycle.len()).max();
        if longest.unwrap_or(0).saturating_mul(8 * points) > budget.room() {
            return Err(Error::budget(format!(
                "its cosets, as permutations of {points} points, do not fit the memory budget"
            )));
        }
        let mut chain = Self { points, levels: Vec::new(), lease: budget.empty_lease() };
        // Each is a level, one of its cosets and one of its generators, whose product has not been looked at.
        let mut open = Vec::new();
        for generator in generators {
            budget.poll()?;
            chain.add_generator(0, generator.clone(), &mut open)?;
            while let Some((depth, coset, generator)) = open.pop() {
                budget.poll()?;
                let level = &mut chain.levels[depth];
                let element = product(&level.cosets[coset][0], &level.generators[generator]);
                if let Some([_, back]) = level.cosets.get(level.places[element[level.base] as usize] as usize)
                {
                    let fixing = product(&element, back);
                    chain.add_generator(depth + 1, fixing, &mut open)?;
                    continue;
                }
                chain.lease.grow(8 * points + 128)?;
                open.extend(
                    (0..level.generators.len()).map(|generator| (depth, level.cosets.len(), generator)),
                );
                level.add_coset(element);
                if chain.order() > MAX_ORDER.into() {
                    return Err(too_many_elements());
                }
            }
        }
        Ok(chain)
    }

    fn add_generator(
        &mut self,
        depth: usize,
        element: Vec<u32>,
        open: &mut Vec<(usize, usize, usize)>,
    ) -> Result<()> {
        if self.sift(depth, element.clone()).is_some() {
            return Ok(());
        }
        self.lease.grow(16 * self.points)?;
        if depth == self.levels.len() {
            let base =
                (0..self.points).find(|&point| element[point] as usize != point).expect("a moved point");
            let mut level = Level {
                base,
                generators: Vec::new(),
                cosets: Vec::new(),
                places: vec![NOWHERE; self.points],
            };
            level.add_coset((0..self.points as u32).collect());
            self.levels.push(level);
        }
        let level = &mut self.levels[depth];
        open.extend((0..level.cosets.len()).map(|coset| (depth, coset, level.generators.len())));
        level.generators.push(element);
        Ok(())
    }

    /// The number of an element in the subgroup of this level, if it is there.
    fn sift(&self, depth: usize, mut element: Vec<u32>) -> Option<u32> {
        let (mut number, mut weight) = (0, 1);
        for level in &self.levels[depth..] {
            let coset = level.places[element[level.base] as usize];
            element = product(&element, &level.cosets.get(coset as usize)?[1]);
            (number, weight) = (number + coset * weight, weight * level.cosets.len() as u32);
        }
        element.iter().zip(0..).all(|(&image, point)| image == point).then_some(number)
    }

    pub fn order(&self) -> u64 {
        self.levels.iter().map(|level| level.cosets.len() as u64).product()
    }

    pub fn number(&self, images: &[u32]) -> Option<u32> {
        self.sift(0, images.iter().copied().chain(images.len() as u32..self.points as u32).collect())
    }

    pub fn images(&self, number: u32) -> Vec<u32> {
        let mut images: Vec<u32> = (0..self.points as u32).collect();
        self.apply(number, &mut images);
        images
    }

    /// Moves `points` by an element.
    fn apply(&self, mut number: u32, points: &mut [u32]) {
        let mut digits = [0; MAX_LEVELS];
        for (digit, level) in digits.iter_mut().zip(&self.levels) {
            (*digit, number) = (number % level.cosets.len() as u32, number / level.cosets.len() as u32);
        }
        for (level, &digit) in self.levels.iter().zip(&digits).rev().filter(|(_, digit)| **digit != 0) {
            let coset = &level.cosets[digit as usize][0];
            points.iter_mut().for_each(|point| *point = coset[*point as usize]);
        }
    }

    /// The number of the element that `act` applies. An element is known by what it does to the bases.
    fn acting(&self, act: impl FnOnce(&mut [u32])) -> u32 {
        let images = &mut [0; MAX_LEVELS][..self.levels.len()];
        images.iter_mut().zip(&self.levels).for_each(|(image, level)| *image = level.base as u32);
        act(images);
        let (mut number, mut weight) = (0, 1);
        for (depth, level) in self.levels.iter().enumerate() {
            let coset = level.places[images[depth] as usize];
            let back = &level.cosets[coset as usize][1];
            images[depth + 1..].iter_mut().for_each(|image| *image = back[*image as usize]);
            (number, weight) = (number + coset * weight, weight * level.cosets.len() as u32);
        }
        number
    }

    pub fn times(&self, a: u32, b: u32) -> u32 {
        self.acting(|points| [a, b].into_iter().for_each(|element| self.apply(element, points)))
    }

    pub fn inverse(&self, mut number: u32) -> u32 {
        self.acting(|points| {
            for level in &self.levels {
                let back = &level.cosets[number as usize % level.cosets.len()][1];
                points.iter_mut().for_each(|point| *point = back[*point as usize]);
                number /= level.cosets.len() as u32;
            }
        })
    }

    /// Elements that generate the group.
    pub fn generators(&self) -> Vec<u32> {
        self.levels
            .iter()
            .take(1)
            .flat_map(|level| &level.generators)
            .filter_map(|images| self.number(images))
            .collect()
    }
}

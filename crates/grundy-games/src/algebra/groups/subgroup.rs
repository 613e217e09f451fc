//! A subgroup that grows one generator at a time, by Dimino's algorithm.

use grundy_core::{Budget, Result};

use super::Span;
use super::finite::Finite;

#[derive(Clone)]
pub struct Subgroup {
    pub generators: Vec<u32>,
    pub elements: Vec<u32>,
    members: Vec<bool>,
}

impl Subgroup {
    /// What these elements generate.
    pub fn new(group: &Finite, span: Span, elements: &[u32], budget: &Budget) -> Result<Self> {
        let mut members = vec![false; group.order as usize];
        members[0] = true;
        let mut subgroup = Self { generators: Vec::new(), elements: vec![0], members };
        elements.iter().try_for_each(|&element| subgroup.extend(group, span, element, budget))?;
        Ok(subgroup)
    }

    pub fn contains(&self, element: u32) -> bool {
        self.members[element as usize]
    }

    /// Adds an element, and for a normal subgroup its conjugates.
    pub fn extend(&mut self, group: &Finite, span: Span, element: u32, budget: &Budget) -> Result<()> {
        let mut closed = self.generators.len();
        self.adjoin(group, element, budget)?;
        while span == Span::Normal && closed < self.generators.len() {
            for &by in &group.generators {
                self.adjoin(group, group.conjugate(self.generators[closed], by), budget)?;
            }
            closed += 1;
        }
        Ok(())
    }

    /// The larger subgroup is a union of cosets of this one, which its generators permute.
    fn adjoin(&mut self, group: &Finite, element: u32, budget: &Budget) -> Result<()> {
        if self.contains(element) {
            return Ok(());
        }
        self.generators.push(element);
        let (size, mut coset) = (self.elements.len(), 0);
        while coset < self.elements.len() {
            if size > 64 || coset / size % 64 == 0 {
                budget.poll()?;
            }
            for &generator in &self.generators {
                let next = group.times(self.elements[coset], generator);
                if self.members[next as usize] {
                    continue;
                }
                // By Lagrange's theorem, more than half of the group is all of it.
                if 2 * (self.elements.len() + size) > self.members.len() {
                    self.elements = (0..group.order).collect();
                    self.members.fill(true);
                    return Ok(());
                }
                for index in 0..size {
                    let member = group.times(self.elements[index], next);
                    self.members[member as usize] = true;
                    self.elements.push(member);
                }
            }
            coset += size;
        }
        Ok(())
    }
}

/// Sorts the elements into orbits, and gives the least of each and the orbit of every element. An orbit holds all that
/// `neighbours` leads to from the generators of the cyclic group of its least element, unless an earlier orbit has it.
pub fn orbits(
    group: &Finite,
    budget: &Budget,
    neighbours: impl Fn(u32, &mut Vec<u32>),
) -> Result<(Vec<u32>, Vec<u32>)> {
    const UNSEEN: u32 = u32::MAX;
    let (mut least, mut orbit_of, mut open, mut met) =
        (Vec::new(), vec![UNSEEN; group.order as usize], Vec::new(), Vec::new());
    for first in 0..group.order {
        if orbit_of[first as usize] != UNSEEN {
            continue;
        }
        met.extend(group.cogenerators(first));
        for step in 0.. {
            for element in met.drain(..) {
                if orbit_of[element as usize] == UNSEEN {
                    orbit_of[element as usize] = least.len() as u32;
                    open.push(element);
                }
            }
            let Some(element) = open.pop() else { break };
            if step % 256 == 0 {
                budget.poll()?;
            }
            neighbours(element, &mut met);
        }
        least.push(first);
    }
    Ok((least, orbit_of))
}

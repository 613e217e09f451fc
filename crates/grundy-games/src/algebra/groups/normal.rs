//! The lattice of normal subgroups. Each is a set of classes, where a class holds the conjugates of the generators of one
//! cyclic subgroup. The order of a product NC is |N||C| / |N n C|, so it is recognised without multiplying, and the
//! elements of a normal subgroup are listed only when it is first met.

use std::collections::{HashMap, HashSet};

use grundy_core::{Budget, Result};

use super::Span;
use super::finite::Finite;
use super::lattice::Lattice;
use super::subgroup::{Subgroup, orbits};

/// The normal closure of one element, with the start.
struct Closure {
    element: u32,
    class: usize,
    order: u64,
    classes: Vec<usize>,
}

struct Classes {
    least: Vec<u32>,
    class_of: Vec<u32>,
    sizes: Vec<u64>,
}

impl Classes {
    fn new(group: &Finite, budget: &Budget) -> Result<Self> {
        let conjugates = |element, met: &mut Vec<u32>| {
            met.extend(group.generators.iter().map(|&by| group.conjugate(element, by)))
        };
        let (least, class_of) = orbits(group, budget, conjugates)?;
        let mut sizes = vec![0; least.len()];
        class_of.iter().for_each(|&class| sizes[class as usize] += 1);
        Ok(Self { least, class_of, sizes })
    }

    fn within(&self, subgroup: &Subgroup) -> Vec<usize> {
        (0..self.least.len()).filter(|&class| subgroup.contains(self.least[class])).collect()
    }

    /// The distinct normal subgroups that one move reaches from the start.
    fn closures(&self, group: &Finite, start: &Subgroup, budget: &Budget) -> Result<Vec<Closure>> {
        let (mut closures, mut seen, mut lease) = (Vec::new(), HashSet::new(), budget.empty_lease());
        for (class, &element) in
            self.least.iter().enumerate().filter(|(_, element)| !start.contains(**element))
        {
            let mut closure = start.clone();
            closure.extend(group, Span::Normal, element, budget)?;
            let classes = self.within(&closure);
            if seen.insert(classes.clone()) {
                lease.grow(16 * classes.len() + 128)?;
                closures.push(Closure { element, class, order: closure.elements.len() as u64, classes });
            }
        }
        Ok(closures)
    }
}

pub fn first_moves(group: &Finite, chosen: &[u32], budget: &Budget) -> Result<Vec<u32>> {
    let start = Subgroup::new(group, Span::Normal, chosen, budget)?;
    Ok(Classes::new(group, budget)?
        .closures(group, &start, budget)?
        .iter()
        .map(|closure| closure.element)
        .collect())
}

/// The normal subgroups that have been met.
struct Met {
    lattice: Lattice,
    orders: Vec<u64>,
    /// For each 64 subgroups and each class, those that hold the class.
    holders: Vec<Vec<u64>>,
}

impl Met {
    fn add(&mut self, subgroup: &Subgroup, classes: &Classes) -> Result<usize> {
        let number = self.lattice.add(subgroup.generators.clone(), 16)? as usize;
        if number.is_multiple_of(64) {
            self.holders.push(self.lattice.lease.filled(0, classes.least.len())?);
        }
        classes
            .within(subgroup)
            .into_iter()
            .for_each(|class| self.holders[number / 64][class] |= 1 << (number % 64));
        self.orders.push(subgroup.elements.len() as u64);
        Ok(number)
    }

    fn holds(&self, number: usize, class: usize) -> bool {
        self.holders[number / 64][class] >> (number % 64) & 1 == 1
    }

    /// Those that hold all of these classes, by their order.
    fn above(&self, classes: &[usize]) -> HashMap<u64, Vec<usize>> {
        let mut above = HashMap::<u64, Vec<usize>>::new();
        for (block, holders) in self.holders.iter().enumerate() {
            let mut all = classes.iter().fold(holders[0], |all, &class| all & holders[class]);
            while all != 0 {
                let number = 64 * block + all.trailing_zeros() as usize;
                above.entry(self.orders[number]).or_default().push(number);
                all &= all - 1;
            }
        }
        above
    }
}

pub fn lattice(group: &Finite, chosen: &[u32], budget: &Budget) -> Result<Lattice> {
    let (classes, start) =
        (Classes::new(group, budget)?, Subgroup::new(group, Span::Normal, chosen, budget)?);
    let closures = classes.closures(group, &start, budget)?;
    let _lease = budget.lease(closures.iter().map(|closure| 8 * closure.classes.len()).sum())?;
    let mut met = Met { lattice: Lattice::new(budget), orders: Vec::new(), holders: Vec::new() };
    met.add(&start, &classes)?;
    while let Some(generators) = met.lattice.next_open() {
        budget.poll()?;
        let number = met.lattice.options.len();
        let spanning: Vec<usize> =
            generators.iter().map(|&element| classes.class_of[element as usize] as usize).collect();
        let (mut above, mut listed, mut options, mut seen) =
            (met.above(&spanning), None, Vec::new(), HashSet::new());
        for (index, closure) in closures.iter().enumerate() {
            if index % 256 == 255 {
                budget.poll()?;
            }
            if met.holds(number, closure.class) {
                continue;
            }
            let shared = closure.classes.iter().filter(|&&class| met.holds(number, class));
            let order =
                met.orders[number] * closure.order / shared.map(|&class| classes.sizes[class]).sum::<u64>();
            let candidates = above.entry(order).or_default();
            let option = match candidates.iter().find(|&&other| met.holds(other, closure.class)) {
                Some(&option) => option,
                None => {
                    if listed.is_none() {
                        listed = Some(Subgroup::new(group, Span::Subgroup, &generators, budget)?);
                    }
                    let mut larger = listed.clone().expect("just listed");
                    larger.extend(group, Span::Normal, closure.element, budget)?;
                    candidates.push(met.add(&larger, &classes)?);
                    met.orders.len() - 1
                }
            };
            if seen.insert(option) {
                options.push(option as u32);
            }
        }
        met.lattice.close(options)?;
    }
    Ok(met.lattice)
}

//! The lattice of subgroups up to conjugacy. Conjugation is an automorphism, so conjugate subgroups have the same game.

use std::collections::{HashMap, HashSet};

use grundy_core::{Budget, Result};

use super::Span;
use super::finite::Finite;
use super::lattice::Lattice;
use super::subgroup::{Subgroup, orbits};

fn joined(group: &Finite, subgroup: &Subgroup, element: u32, budget: &Budget) -> Result<Subgroup> {
    let mut larger = subgroup.clone();
    larger.extend(group, Span::Subgroup, element, budget)?;
    larger.elements.sort_unstable();
    Ok(larger)
}

/// Elements that make every move from `subgroup`, up to conjugation by `symmetries`. A double coset makes one move.
fn candidates(group: &Finite, subgroup: &Subgroup, symmetries: &[u32], budget: &Budget) -> Result<Vec<u32>> {
    let (mut least, _) = orbits(group, budget, |element, met| {
        met.extend(
            subgroup.generators.iter().flat_map(|&u| [group.times(u, element), group.times(element, u)]),
        );
        met.extend(symmetries.iter().map(|&by| group.conjugate(element, by)));
    })?;
    least.retain(|&element| !subgroup.contains(element));
    Ok(least)
}

/// Elements that generate the normaliser, together with the subgroup.
fn normaliser(group: &Finite, subgroup: &Subgroup, budget: &Budget) -> Result<Vec<u32>> {
    let mut normaliser = subgroup.clone();
    for by in 0..group.order {
        if by % 256 == 0 {
            budget.poll()?;
        }
        if !normaliser.contains(by)
            && subgroup.generators.iter().all(|&u| subgroup.contains(group.conjugate(u, by)))
        {
            normaliser.extend(group, Span::Subgroup, by, budget)?;
        }
    }
    Ok(normaliser.generators.split_off(subgroup.generators.len()))
}

pub fn first_moves(group: &Finite, chosen: &[u32], budget: &Budget) -> Result<Vec<u32>> {
    let start = Subgroup::new(group, Span::Subgroup, chosen, budget)?;
    let (mut firsts, mut seen, mut lease) = (Vec::new(), HashSet::new(), budget.empty_lease());
    for element in candidates(group, &start, &[], budget)? {
        let members = joined(group, &start, element, budget)?.elements;
        let bytes = 4 * members.capacity() + 64;
        if seen.insert(members) {
            lease.grow(bytes)?;
            firsts.push(element);
        }
    }
    Ok(firsts)
}

pub fn lattice(group: &Finite, chosen: &[u32], firsts: &[u32], budget: &Budget) -> Result<Lattice> {
    let (mut lattice, mut numbers) = (Lattice::new(budget), HashMap::<Vec<u32>, u32>::new());
    let mut lease = budget.empty_lease();
    lattice.add(chosen.to_vec(), 0)?;
    while let Some(generators) = lattice.next_open() {
        let subgroup = Subgroup::new(group, Span::Subgroup, &generators, budget)?;
        let elements = match lattice.options.is_empty() {
            true => firsts.to_vec(),
            false => candidates(group, &subgroup, &normaliser(group, &subgroup, budget)?, budget)?,
        };
        let mut options = Vec::new();
        for element in elements {
            let larger = joined(group, &subgroup, element, budget)?;
            if let Some(&number) = numbers.get(&larger.elements) {
                options.push(number);
                continue;
            }
            // A new class: all its members get the number.
            let (number, mut open) = (lattice.add(larger.generators, 0)?, vec![larger.elements]);
            while let Some(members) = open.pop() {
                if numbers.contains_key(&members) {
                    continue;
                }
                for &by in group.generators.iter().filter(|_| 2 * members.len() < group.order as usize) {
                    budget.poll()?;
                    let mut conjugate: Vec<u32> =
                        members.iter().map(|&member| group.conjugate(member, by)).collect();
                    conjugate.sort_unstable();
                    open.push(conjugate);
                }
                lease.grow(4 * members.capacity() + 96)?;
                numbers.insert(members, number);
            }
            options.push(number);
        }
        lattice.close(options)?;
    }
    Ok(lattice)
}

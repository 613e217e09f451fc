//! The values of all positions below a start, with no list of options.
//!
//! The edges are folded into a decision diagram. A node stands for a family of sets of the piles up to its own, and
//! has the bit set of the values that those sets reach. They either leave its pile alone or lower it, and the values
//! reached by lowering it only gather as the pile grows. So a position costs a few unions for each node.

use std::collections::HashMap;

use grundy_core::{Budget, Convention, Error, Lease, Result, show_bytes};

use super::edges::Edges;

struct Node {
    pile: usize,
    /// The nodes for the sets without the pile, and for the rest of those with it.
    children: [Option<usize>; 2],
}

/// The nodes, each before its children. One more, after them all, stands for the empty set alone.
fn diagram(edges: &Edges, count: usize, budget: &Budget) -> Result<Vec<Node>> {
    let (mut nodes, mut level) = (Vec::new(), vec![edges.clone()]);
    for pile in (0..count).rev() {
        let (first, mut numbers, mut next) = (nodes.len() + level.len(), HashMap::new(), Vec::new());
        for family in level {
            budget.poll()?;
            let mut number = |child: Edges| {
                *numbers.entry(child).or_insert_with_key(|child| {
                    next.push(child.clone());
                    first + next.len() - 1
                })
            };
            nodes.push(Node { pile, children: family.split(pile).map(|child| child.map(&mut number)) });
        }
        level = next;
    }
    Ok(nodes)
}

/// The size of a table, before it is filled.
pub struct Plan {
    tops: Vec<u32>,
    /// What one token of each pile adds to the number of a position, and last the number of positions.
    strides: Vec<usize>,
    nodes: Vec<Node>,
    /// The length of a set of values.
    words: usize,
    bytes: usize,
}

impl Plan {
    /// It fails if the table is larger than the memory budget.
    pub fn new(edges: &Edges, tops: Vec<u32>, budget: &Budget) -> Result<Self> {
        let vast = || Error::budget("the table needs more memory than any machine has");
        let mut strides = vec![1usize];
        for &top in &tops {
            let cells = strides[strides.len() - 1].checked_mul(top as usize + 1);
            strides.push(cells.filter(|&cells| cells as u64 <= 1 << 56).ok_or_else(vast)?);
        }
        // No value is above the number of tokens.
        let words = tops.iter().map(|&top| top as usize).sum::<usize>() / 64 + 1;
        if words > 1 << 26 {
            return Err(vast());
        }
        let nodes = diagram(edges, tops.len(), budget)?;
        let rows = |node: &Node| 1 + if node.children[1].is_some() { strides[node.pile] as u128 } else { 0 };
        let bytes =
            4 * strides[tops.len()] as u128 + 8 * words as u128 * nodes.iter().map(rows).sum::<u128>();
        let bytes = usize::try_from(bytes).map_err(|_| vast())?;
        if bytes > budget.memory() {
            let (needed, memory) = (show_bytes(bytes), show_bytes(budget.memory()));
            return Err(Error::budget(format!(
                "the table needs {needed}, and the memory budget is {memory}"
            )));
        }
        Ok(Self { tops, strides, nodes, words, bytes })
    }

    pub fn cells(&self) -> usize {
        self.strides[self.tops.len()]
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn fill(self, convention: Convention, budget: &Budget) -> Result<Table> {
        let (nodes, words, strides) = (&self.nodes, self.words, &self.strides);
        let (mut lease, mut scratch, mut values) = (budget.empty_lease(), budget.empty_lease(), Vec::new());
        lease.reserve(&mut values, self.cells())?;
        // For each node and each setting of the piles before its own, the values reached by lowering its pile.
        let mut lowered = Vec::new();
        for node in nodes {
            budget.poll()?;
            lowered.push(scratch.filled(0u64, node.children[1].map_or(0, |_| strides[node.pile] * words))?);
        }
        let mut reached = scratch.filled(0u64, (nodes.len() + 1) * words)?;
        // Each edge is met on this path, at its highest pile.
        let path = std::iter::successors(Some(0), |&node| nodes[node].children[0]);
        let highest: Vec<usize> = path.filter(|&node| nodes[node].children[1].is_some()).collect();
        let (mut piles, mut rows) = (vec![0; self.tops.len()], vec![0; self.tops.len()]);
        let batch = ((1 << 18) / reached.len()).max(1);
        for cell in 0..self.cells() {
            if cell % batch == 0 {
                budget.poll()?;
                let cells = batch.min(self.cells() - cell) as u64;
                budget.count(cells, cells);
            }
            let seen = |word: usize| {
                highest.iter().fold(0, |seen, &node| seen | lowered[node][rows[nodes[node].pile] + word])
            };
            let word = (0..words).find(|&word| seen(word) != !0).expect("a value within the bound");
            let value = match 64 * word + seen(word).trailing_ones() as usize {
                0 if (0..words).all(|word| seen(word) == 0) => convention.terminal_value() as usize,
                mex => mex,
            };
            values.push(value as u32);

            let own = &mut reached[nodes.len() * words..];
            own.fill(0);
            own[value / 64] = 1 << (value % 64);
            for (index, (node, lowered)) in nodes.iter().zip(&mut lowered).enumerate().rev() {
                let (own, later) = reached[index * words..].split_at_mut(words);
                let [without, with] =
                    node.children.map(|child| Some(&later[(child? - index - 1) * words..][..words]));
                match without {
                    Some(without) => own.copy_from_slice(without),
                    None => own.fill(0),
                }
                let Some(with) = with else { continue };
                // After its top the pile starts again from 0, where it cannot be lowered.
                let keep = if piles[node.pile] == self.tops[node.pile] { 0 } else { !0 };
                for ((own, lowered), with) in own.iter_mut().zip(&mut lowered[rows[node.pile]..]).zip(with) {
                    *own |= *lowered;
                    *lowered = (*lowered | with) & keep;
                }
            }

            let raised = piles.iter().zip(&self.tops).position(|(pile, top)| pile < top).unwrap_or(0);
            piles[..raised].fill(0);
            piles[raised] += 1;
            rows[..=raised].fill(0);
            rows[raised + 1..].iter_mut().for_each(|row| *row += words);
        }
        Ok(Table { tops: self.tops, strides: self.strides, values, _lease: lease })
    }
}

pub struct Table {
    pub tops: Vec<u32>,
    strides: Vec<usize>,
    values: Vec<u32>,
    _lease: Lease,
}

impl Table {
    pub fn covers(&self, piles: &[u32]) -> bool {
        piles.iter().zip(&self.tops).all(|(pile, top)| pile <= top)
    }

    pub fn value(&self, piles: &[u32]) -> u32 {
        self.values
            [piles.iter().zip(&self.strides).map(|(&pile, stride)| pile as usize * stride).sum::<usize>()]
    }
}

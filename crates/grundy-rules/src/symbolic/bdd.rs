//! Conditions on the cells of a position, as reduced ordered binary decision diagrams (Bryant, 1986).
//!
//! Equal conditions are one node. All work is counted in steps, so a rule is given up at the same point on every machine.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::Not;

use hashbrown::HashMap;

/// A node, with a last bit that negates it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bdd(u32);

pub const TRUE: Bdd = Bdd(0);
pub const FALSE: Bdd = Bdd(1);

/// What a new node counts as. So the steps bound the memory too, at [`BYTES_A_STEP`].
const NODE_STEPS: u64 = 8;
pub const BYTES_A_STEP: usize = 10;

impl Not for Bdd {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<bool> for Bdd {
    fn from(truth: bool) -> Self {
        if truth { TRUE } else { FALSE }
    }
}

impl Bdd {
    pub fn is_constant(self) -> bool {
        self.0 < 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    pub fn index(self) -> usize {
        self.0 as usize / 2
    }
}

/// A test of one cell, with what follows if it is clear and if it is set. The second is never negated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node {
    pub cell: u32,
    pub next: [Bdd; 2],
}

const LEAF: Node = Node { cell: u32::MAX, next: [TRUE; 2] };

struct Tables {
    nodes: Vec<Node>,
    unique: HashMap<Node, Bdd>,
    /// Recent results. The operands of an XOR are in the other order than those of an AND.
    recent: Vec<[Bdd; 3]>,
}

pub struct Bdds {
    tables: RefCell<Tables>,
    steps: Cell<u64>,
    limit: u64,
}

impl Bdds {
    /// Once `limit` steps are spent its results mean nothing, so ask [`is_spent`](Self::is_spent) before they are used.
    pub fn new(limit: u64) -> Self {
        let tables = Tables { nodes: vec![LEAF], unique: HashMap::new(), recent: vec![[TRUE; 3]; 1 << 8] };
        Self { tables: RefCell::new(tables), steps: Cell::new(0), limit }
    }

    pub fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps as u64);
    }

    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    pub fn steps_left(&self) -> u64 {
        self.limit.saturating_sub(self.steps.get())
    }

    pub fn is_spent(&self) -> bool {
        self.steps.get() > self.limit
    }

    /// The condition that a cell is set.
    pub fn cell(&self, cell: u32) -> Bdd {
        self.node(&mut self.tables.borrow_mut(), cell, [FALSE, TRUE])
    }

    /// The first cell that it tests.
    pub fn first_cell(&self, a: Bdd) -> u32 {
        self.tables.borrow().nodes[a.index()].cell
    }

    pub fn and(&self, a: Bdd, b: Bdd) -> Bdd {
        self.apply::<false>(&mut self.tables.borrow_mut(), a, b)
    }

    pub fn or(&self, a: Bdd, b: Bdd) -> Bdd {
        !self.and(!a, !b)
    }

    pub fn xor(&self, a: Bdd, b: Bdd) -> Bdd {
        self.apply::<true>(&mut self.tables.borrow_mut(), a, b)
    }

    pub fn either(&self, test: Bdd, yes: Bdd, no: Bdd) -> Bdd {
        if yes == no { yes } else { self.or(self.and(test, yes), self.and(!test, no)) }
    }

    pub fn all(&self, conditions: impl DoubleEndedIterator<Item = Bdd>) -> Bdd {
        conditions.rfold(TRUE, |all, one| self.and(one, all))
    }

    pub fn any(&self, conditions: impl DoubleEndedIterator<Item = Bdd>) -> Bdd {
        !self.all(conditions.map(Not::not))
    }

    /// Whether both can hold at once.
    pub fn meet(&self, a: Bdd, b: Bdd) -> bool {
        self.and(a, b) != FALSE
    }

    pub fn implies(&self, a: Bdd, b: Bdd) -> bool {
        !self.meet(a, !b)
    }

    fn node(&self, tables: &mut Tables, cell: u32, [clear, set]: [Bdd; 2]) -> Bdd {
        if clear == set {
            return set;
        }
        let node = Node { cell, next: [clear, set].map(|next| next.negated_if(set.is_negated())) };
        let found = *tables.unique.entry(node).or_insert_with(|| {
            self.steps.set(self.steps.get() + NODE_STEPS);
            tables.nodes.push(node);
            Bdd(2 * (tables.nodes.len() as u32 - 1))
        });
        if tables.nodes.len() > tables.recent.len() {
            tables.recent = vec![[TRUE; 3]; 2 * tables.recent.len()];
        }
        found.negated_if(set.is_negated())
    }

    fn apply<const XOR: bool>(&self, tables: &mut Tables, a: Bdd, b: Bdd) -> Bdd {
        let (low, high) = (a.min(b), a.max(b));
        if low.is_constant() || low.index() == high.index() {
            return match XOR {
                true if low.is_constant() => high.negated_if(low == TRUE),
                true => (low != high).into(),
                false if low == TRUE || low == high => high,
                false => FALSE,
            };
        }
        self.spend(1);
        let name = if XOR { [high, low] } else { [low, high] };
        let hash = (u64::from(name[0].0) << 32 | u64::from(name[1].0)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let place = |tables: &Tables| (hash >> (64 - tables.recent.len().ilog2())) as usize;
        match tables.recent[place(tables)] {
            [a, b, result] if [a, b] == name => return result,
            _ if self.is_spent() => return FALSE,
            _ => {}
        }
        let cell = tables.nodes[a.index()].cell.min(tables.nodes[b.index()].cell);
        let [of_a, of_b] = [a, b].map(|x| match tables.nodes[x.index()] {
            node if node.cell == cell => node.next.map(|next| next.negated_if(x.is_negated())),
            _ => [x; 2],
        });
        let next = [0, 1].map(|side| self.apply::<XOR>(tables, of_a[side], of_b[side]));
        let result = self.node(tables, cell, next);
        let place = place(tables);
        tables.recent[place] = [name[0], name[1], result];
        result
    }

    /// These conditions alone, with their nodes in an order that depends on nothing else.
    pub fn extract(&self, roots: &[Bdd]) -> Diagram {
        fn copy(a: Bdd, from: &[Node], to: &mut Vec<Node>, seen: &mut HashMap<usize, Bdd>) -> Bdd {
            if !seen.contains_key(&a.index()) {
                let node = from[a.index()];
                let next = node.next.map(|next| copy(next, from, to, seen));
                seen.insert(a.index(), Bdd(2 * to.len() as u32));
                to.push(Node { next, ..node });
            }
            seen[&a.index()].negated_if(a.is_negated())
        }
        let (from, mut nodes, mut seen) = (&self.tables.borrow().nodes, vec![LEAF], [(0, TRUE)].into());
        let roots = roots.iter().map(|&root| copy(root, from, &mut nodes, &mut seen)).collect();
        self.spend(nodes.len());
        Diagram { nodes, roots }
    }

    /// The conditions of a diagram, with another in the place of each cell.
    pub fn substitute(&self, diagram: &Diagram, cell: impl Fn(u32) -> Bdd) -> Vec<Bdd> {
        let mut copies = vec![TRUE];
        let copy = |a: Bdd, copies: &[Bdd]| copies[a.index()].negated_if(a.is_negated());
        for node in &diagram.nodes[1..] {
            let [clear, set] = node.next.map(|next| copy(next, &copies));
            copies.push(self.either(cell(node.cell), set, clear));
        }
        diagram.roots.iter().map(|&root| copy(root, &copies)).collect()
    }

    /// Whether setting a cell never turns the first condition of a diagram from false to true.
    pub fn is_decreasing(&self, diagram: &Diagram) -> bool {
        let (root, mut seen) = (self.substitute(diagram, |cell| self.cell(cell))[0], BTreeSet::new());
        let mut rest = vec![root];
        while let Some(own) = rest.pop() {
            if !own.is_constant() && seen.insert(own) {
                let next = self.tables.borrow().nodes[own.index()]
                    .next
                    .map(|next| next.negated_if(own.is_negated()));
                if !self.implies(next[1], next[0]) {
                    return false;
                }
                rest.extend(next);
            }
        }
        true
    }

    /// The cells that it depends on.
    pub fn support(&self, a: Bdd) -> BTreeSet<u32> {
        self.extract(&[a]).nodes[1..].iter().map(|node| node.cell).collect()
    }
}

/// Some conditions that no longer change. Each node comes after those that follow it, and the first is the leaf.
#[derive(Clone)]
pub struct Diagram {
    pub nodes: Vec<Node>,
    pub roots: Vec<Bdd>,
}

impl Diagram {
    #[inline]
    pub fn holds(&self, mut condition: Bdd, is_set: impl Fn(u32) -> bool) -> bool {
        while !condition.is_constant() {
            let node = &self.nodes[condition.index()];
            condition = node.next[usize::from(is_set(node.cell))].negated_if(condition.is_negated());
        }
        condition == TRUE
    }

    /// For each cell, a number below 2^61 that a renaming of the cells keeps: how the chance of the condition grows with that
    /// of the cell, where all have one chance, modulo a prime.
    pub fn influences(&self, condition: Bdd, cells: usize) -> Vec<u64> {
        const PRIME: u64 = (1 << 61) - 1;
        const CHANCES: [u64; 2] = [PRIME + 1 - 0x0123_4567_89AB_CDEF, 0x0123_4567_89AB_CDEF];
        let plus_times = |a: u64, b: u64, c: u64| {
            ((u128::from(a) + u128::from(b) * u128::from(c)) % u128::from(PRIME)) as u64
        };
        let signed = |a: Bdd, n: u64| if a.is_negated() { PRIME - n } else { n };
        let mut chances = vec![1];
        let chance = |a: Bdd, chances: &[u64]| u64::from(a.is_negated()) + signed(a, chances[a.index()]);
        for node in self.nodes.iter().take(condition.index() + 1).skip(1) {
            chances.push(
                (0..2).fold(0, |sum, side| plus_times(sum, CHANCES[side], chance(node.next[side], &chances))),
            );
        }
        let (mut reached, mut influences) = (vec![0; chances.len()], vec![0; cells]);
        reached[condition.index()] = signed(condition, 1);
        for index in (1..chances.len()).rev() {
            let (Node { cell, next }, own) = (self.nodes[index], reached[index]);
            let gain = chance(next[1], &chances) + 2 * PRIME - chance(next[0], &chances);
            influences[cell as usize] = plus_times(influences[cell as usize], own, gain);
            for (next, chance) in next.into_iter().zip(CHANCES) {
                reached[next.index()] = plus_times(reached[next.index()], signed(next, own), chance);
            }
        }
        influences
    }

    /// Words that differ for any two diagrams.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let nodes = self.nodes.iter().flat_map(|node| [node.cell, node.next[0].0, node.next[1].0]);
        nodes.chain(self.roots.iter().map(|root| root.0)).map(u64::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_are_equal_exactly_when_their_truth_tables_are() {
        let (mut rng, bdds) = (fastrand::Rng::with_seed(1), Bdds::new(u64::MAX));
        let table =
            |holds: &dyn Fn(u64) -> bool| (0..64).map(|row| u64::from(holds(row)) << row).sum::<u64>();
        let mut all =
            Vec::from_iter((0..6).map(|cell| (bdds.cell(cell), table(&|row| row >> cell & 1 == 1))));
        let mut by_table = HashMap::new();
        for _ in 0..5000 {
            let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| all[rng.usize(..all.len())]);
            let (made, expected) = match rng.u8(..4) {
                0 => (bdds.and(a, !b), x & !y),
                1 => (bdds.or(a, b), x | y),
                2 => (bdds.xor(a, b), x ^ y),
                _ => (bdds.either(a, b, c), x & y | !x & z),
            };
            let diagram = bdds.extract(&[made]);
            assert_eq!(table(&|row| diagram.holds(diagram.roots[0], |cell| row >> cell & 1 == 1)), expected);
            assert_eq!(*by_table.entry(expected).or_insert(made), made);
            assert_eq!(bdds.substitute(&diagram, |cell| bdds.cell(cell)), [made]);
            all.push((made, expected));
        }
    }
}

//! The closed games on forests, geodesic or monophonic, in about n²/64 steps.
//!
//! The cover in a tree is the smallest subtree that holds its chosen vertices, and each branch that leaves it is a game of
//! its own. A move in the branch at v takes v. It leaves the branches below v, after at most one move in one of them.

use grundy_core::{Budget, Convention, ProofStatus, Result, SolveContext, Theorem};
use grundy_graphs::Neighbours;

use super::Position;
use super::ledger::{Ledger, Method, mex};
use super::nimbers::Nimbers;

pub const TREE: Theorem = Theorem {
    id: "cvx/tree",
    statement: "On a forest the two closed games, geodesic or monophonic, are the same. Each branch that leaves the hull is a \
                summand, and the values of its options follow from those of the branches below its first vertex. So the \
                normal value takes quadratic time.",
    status: ProofStatus::Proved,
};

/// By induction. A fickle position that is not over has fickle options of the other value. Its only other options take a leaf
/// of an untouched star, and have a value of 2 or more. If a move makes a firm position fickle, it takes a vertex with
/// leaves below it or one of those leaves. The other of these moves leaves the other fickle value, so the options have the
/// same set of values in both conventions.
pub const TREE_MISERE: Theorem = Theorem {
    id: "cvx/tree-misere",
    statement: "The closed games on a forest, geodesic or monophonic, are tame. The misère value is the normal value XOR 1 if \
                each tree is an untouched star or has no edge with both ends outside the hull. Otherwise the two are equal.",
    status: ProofStatus::Derived,
};

pub fn theorem(convention: Convention) -> &'static Theorem {
    if convention == Convention::Normal { &TREE } else { &TREE_MISERE }
}

/// Each tree hangs from a chosen vertex, if it has one.
pub struct Forest {
    graph: Neighbours,
    /// The vertices of each tree, with every parent before its children.
    trees: Vec<Vec<usize>>,
    /// A root is its own parent.
    parent: Vec<usize>,
    covered: Vec<bool>,
}

/// What is known of the branch at one vertex.
#[derive(Clone, Default)]
struct Branch {
    value: u32,
    /// The XOR of the values of the branches at its children.
    below: u32,
    /// The changes that a move can make to its value.
    changes: Nimbers,
    size: usize,
}

impl Branch {
    /// `changes` has 0, and those of the branches below.
    fn new(below: u32, changes: &Nimbers, size: usize) -> Self {
        let options = changes.plus(below);
        let value = options.mex();
        Self { value, below, changes: options.plus(value), size }
    }
}

impl Forest {
    pub fn of(position: &Position) -> Option<Self> {
        if !position.variant.closed || position.convexity.is_local() {
            return None;
        }
        let graph = position.shape.neighbours().ok()?;
        let (mut trees, mut parent) = (Vec::new(), vec![usize::MAX; graph.order()]);
        for root in position.chosen_listed().chain(0..graph.order()) {
            if parent[root] != usize::MAX {
                continue;
            }
            let (mut tree, mut next) = (vec![root], 0);
            parent[root] = root;
            while let Some(&vertex) = tree.get(next) {
                next += 1;
                let above = parent[vertex];
                for &child in graph[vertex].iter().filter(|&&other| other != above) {
                    if std::mem::replace(&mut parent[child], vertex) != usize::MAX {
                        return None;
                    }
                    tree.push(child);
                }
            }
            trees.push(tree);
        }
        let mut covered = position.marks(&graph);
        trees.iter().flatten().rev().for_each(|&vertex| covered[parent[vertex]] |= covered[vertex]);
        Some(Self { graph, trees, parent, covered })
    }

    fn children(&self, vertex: usize) -> impl Iterator<Item = usize> + '_ {
        self.graph[vertex].iter().copied().filter(move |&other| other != self.parent[vertex])
    }

    /// The number of edges with both ends outside the cover.
    fn open_edges(&self, tree: &[usize]) -> usize {
        tree[1..].iter().filter(|&&vertex| !self.covered[self.parent[vertex]]).count()
    }

    fn is_firm(&self, tree: &[usize]) -> bool {
        match self.covered[tree[0]] {
            true => self.open_edges(tree) > 0,
            false => tree.iter().all(|&vertex| self.graph[vertex].len() + 1 < tree.len()),
        }
    }

    pub fn is_fickle(&self) -> bool {
        !self.trees.iter().any(|tree| self.is_firm(tree))
    }

    /// Gives the value of a tree. For each vertex, `after` gets the value and the open edges that choosing it leaves.
    fn solve(
        &self,
        tree: &[usize],
        branches: &mut [Branch],
        after: &mut [(u32, usize)],
        budget: &Budget,
    ) -> Result<u32> {
        let (mut lease, touched) = (budget.lease(8 * Nimbers::bytes(tree.len()))?, self.covered[tree[0]]);
        for &vertex in tree.iter().rev().filter(|&&vertex| !self.covered[vertex]) {
            budget.poll()?;
            let (mut below, mut changes, mut size) = (0, Nimbers::zero(), 1);
            for child in self.children(vertex).map(|child| &branches[child]) {
                changes = changes.zip(&child.changes, |a, b| a | b);
                (below, size) = (below ^ child.value, size + child.size);
            }
            lease.grow(Nimbers::bytes(size))?;
            branches[vertex] = Branch::new(below, &changes, size);
            for child in self.children(vertex).filter(|_| touched) {
                branches[child].changes = Nimbers::default();
                lease.resize(lease.bytes() - Nimbers::bytes(branches[child].size))?;
            }
        }
        if !touched {
            self.first_moves(tree, branches, after, budget)?;
            return Ok(mex(tree.iter().map(|&vertex| after[vertex].0)));
        }
        let tops = tree.iter().filter(|&&v| !self.covered[v] && self.covered[self.parent[v]]);
        let now = (tops.fold(0, |value, &top| value ^ branches[top].value), self.open_edges(tree));
        for &vertex in tree {
            let ((value, open), branch) = (after[self.parent[vertex]], &branches[vertex]);
            after[vertex] = match self.covered[vertex] {
                true => now,
                false => (value ^ branch.value ^ branch.below, open - self.children(vertex).count()),
            };
            branches[vertex].changes = Nimbers::default();
        }
        Ok(now.0)
    }

    /// A first move also leaves the branch towards the root. That is found from the top down, and takes the place of
    /// the branch at the vertex, which is no longer needed.
    fn first_moves(
        &self,
        tree: &[usize],
        branches: &mut [Branch],
        after: &mut [(u32, usize)],
        budget: &Budget,
    ) -> Result<()> {
        let (mut lease, bytes) = (budget.lease(Nimbers::bytes(tree.len()))?, Nimbers::bytes(tree.len()));
        branches[tree[0]] = Branch::default();
        let mut stack = vec![tree[0]];
        while let Some(vertex) = stack.pop() {
            let up = std::mem::take(&mut branches[vertex]);
            // The changes that one of the branches at this vertex can make, and those that two can.
            let (mut total, mut once, mut twice) = (up.value, up.changes, Nimbers::zero());
            for child in self.children(vertex).map(|child| &branches[child]) {
                twice = twice.zip(&once.zip(&child.changes, |a, b| a & b), |a, b| a | b);
                (total, once) = (total ^ child.value, once.zip(&child.changes, |a, b| a | b));
            }
            after[vertex] = (total, tree.len() - 1 - self.graph[vertex].len());
            for child in self.children(vertex) {
                budget.poll()?;
                let Branch { value, changes, size, .. } = &branches[child];
                let others = once.zip(changes, |a, b| a & !b).zip(&twice, |a, b| a | b);
                let (is_leaf, up) = (*size == 1, Branch::new(total ^ value, &others, tree.len() - size));
                if is_leaf {
                    after[child] = (up.value, tree.len() - 2);
                } else {
                    lease.grow(bytes)?;
                    branches[child] = up;
                    stack.push(child);
                }
            }
            lease.resize(lease.bytes() - bytes)?;
        }
        Ok(())
    }
}

impl Method for Forest {
    fn theorem(&self, convention: Convention) -> &'static Theorem {
        theorem(convention)
    }

    fn cost(&self) -> Result<u64> {
        Ok(self.trees.iter().map(|tree| (tree.len() as u64).pow(2) / 64 + 1).sum())
    }

    fn ledger(&self, convention: Convention, context: &SolveContext) -> Result<Ledger> {
        let (order, mut lease) = (self.graph.order(), context.budget.empty_lease());
        let (mut branches, mut after) =
            (lease.filled(Branch::default(), order)?, lease.filled((0, 0), order)?);
        let values =
            self.trees.iter().map(|tree| self.solve(tree, &mut branches, &mut after, context.budget));
        let values = values.collect::<Result<Vec<u32>>>()?;
        let total = values.iter().fold(0, |total, value| total ^ value);
        let firm = self.trees.iter().filter(|tree| self.is_firm(tree)).count();
        let flip = |firm: usize| u32::from(firm == 0 && convention == Convention::Misere);
        let mut options = lease.filled(None, order)?;
        for (tree, own) in self.trees.iter().zip(values) {
            let others = firm - usize::from(self.is_firm(tree));
            for &vertex in tree.iter().filter(|&&vertex| !self.covered[vertex]) {
                let (value, open) = after[vertex];
                options[vertex] = Some(total ^ own ^ value ^ flip(others + open));
            }
        }
        Ok(Ledger { value: total ^ flip(firm), options, _lease: lease })
    }
}

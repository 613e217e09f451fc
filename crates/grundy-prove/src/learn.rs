//! Guesses an automaton from all its words of one length.
//!
//! Prefixes are taken breadth first. Each joins the first state that agrees with it on every suffix that the data reaches. The last
//! digit is held back, and the guess must then give those words too.

use grundy_core::{Budget, Lease, Result};
use grundy_logic::Automaton;
use hashbrown::{DefaultHashBuilder, HashSet};
use indexmap::IndexSet;

const MAX_STATES: usize = 8000;

/// A set of words of one length, which is known from where it stands. Equal sets are one node.
pub type Node = u32;

/// No word, of any length, and the empty word.
pub const NONE: Node = 0;
pub const END: Node = 1;

pub struct Words<'a> {
    pub letters: usize,
    /// Each node from 2 on, as the node for each first letter.
    nodes: IndexSet<Box<[Node]>, DefaultHashBuilder>,
    lease: Lease,
    budget: &'a Budget,
}

impl<'a> Words<'a> {
    pub fn new(letters: usize, budget: &'a Budget) -> Self {
        Self { letters, nodes: IndexSet::default(), lease: budget.empty_lease(), budget }
    }

    pub fn node(&mut self, children: &[Node]) -> Result<Node> {
        if children.iter().all(|&child| child == NONE) {
            return Ok(NONE);
        } else if let Some(known) = self.nodes.get_index_of(children) {
            return Ok(known as Node + 2);
        } else if self.nodes.len().is_multiple_of(1024) {
            self.lease.grow(1024 * (4 * self.letters + 64))?;
            self.budget.poll_after(1024 * 200)?;
        }
        Ok(self.nodes.insert_full(children.into()).0 as Node + 2)
    }

    pub fn child(&self, node: Node, letter: usize) -> Node {
        if node == NONE { NONE } else { self.nodes[node as usize - 2][letter] }
    }

    /// The node of some words in order, each a number whose digits are its letters.
    pub fn of_sorted(&mut self, words: &[u128], len: u32) -> Result<Node> {
        if words.is_empty() || len == 0 {
            return Ok(if words.is_empty() { NONE } else { END });
        }
        let (place, mut children, mut rest) =
            ((self.letters as u128).pow(len - 1), vec![NONE; self.letters], words);
        while let Some(first) = rest.first().map(|word| word / place) {
            let own =
                rest.split_off(..rest.partition_point(|&word| word < (first + 1) * place)).expect("a part");
            children[(first % self.letters as u128) as usize] = self.of_sorted(own, len - 1)?;
        }
        self.node(&children)
    }

    /// The automaton of just these words, with any number of leading zeros.
    pub fn exactly(&self, all: Node, len: usize, tracks: usize) -> Automaton {
        // The first letter that is not 0 may stand at any depth, so a state is a node for each length that may be left.
        let shorter = |node: &mut Node, _| {
            Some(std::mem::replace(node, if *node == END { END } else { self.child(*node, 0) }))
        };
        let mut first = Vec::from_iter((0..=len).scan(all, shorter));
        first.reverse();
        let (mut states, mut next) = (IndexSet::<Vec<Node>>::from([first]), Vec::new());
        for state in 0.. {
            let Some(own) = states.get_index(state).cloned() else { break };
            for letter in 0..self.letters {
                let mut after = Vec::from_iter(own.iter().skip(1).map(|&node| self.child(node, letter)));
                after.truncate(after.iter().rposition(|&node| node != NONE).map_or(0, |last| last + 1));
                next.push(if (state, letter) == (0, 0) { 0 } else { states.insert_full(after).0 as u32 });
            }
        }
        Automaton { tracks, accepts: states.iter().map(|state| state.first() == Some(&END)).collect(), next }
    }

    /// The automaton for a set that ignores leading zeros, if one is found.
    pub fn learn(&self, all: Node, len: usize, tracks: usize) -> Result<Option<Automaton>> {
        // A state has the suffixes of each length that it accepts, from the length 0.
        let shorter = |node: &mut Node, _| {
            *node = self.child(*node, 0);
            Some(*node)
        };
        let mut first = Vec::from_iter((0..len).scan(all, shorter));
        first.reverse();
        let (mut states, mut next, mut dead) = (vec![first], Vec::new(), None);
        for state in 0.. {
            let Some(own) = states.get(state).cloned() else { break };
            self.budget.poll_after((8 * self.letters * (states.len() + len)) as u64)?;
            if own.len() < 2 && dead != Some(state) || states.len() > MAX_STATES {
                return Ok(None);
            }
            for letter in 0..self.letters {
                let after = Vec::from_iter(own[1..].iter().map(|&node| self.child(node, letter)));
                let is_dead = after.iter().all(|&node| node == NONE) && (state, letter) != (0, 0);
                let agrees = |known: &Vec<Node>| known.iter().zip(&after).rev().all(|(a, b)| a == b);
                let found = if is_dead {
                    dead
                } else {
                    (0..states.len()).find(|&known| Some(known) != dead && agrees(&states[known]))
                };
                next.push(found.unwrap_or(states.len()) as u32);
                if found.is_none() {
                    dead = dead.or(is_dead.then_some(states.len()));
                    states.push(after);
                }
            }
        }
        let automaton =
            Automaton { tracks, accepts: states.iter().map(|state| state[0] == END).collect(), next };
        Ok(self.gives(&automaton, all, len)?.then_some(automaton))
    }

    /// Whether the words of this length that an automaton accepts are just those.
    fn gives(&self, automaton: &Automaton, all: Node, len: usize) -> Result<bool> {
        let mut level = HashSet::<_>::from([(0, all)]);
        for _ in 0..len {
            self.budget.poll_after((20 * level.len() * self.letters) as u64)?;
            let after = |(state, node): (u32, Node)| {
                (0..self.letters).map(move |letter| {
                    (automaton.next[state as usize * self.letters + letter], self.child(node, letter))
                })
            };
            level = level.into_iter().flat_map(after).collect();
            if level.len() > 4 * (self.nodes.len() + MAX_STATES) {
                return Ok(false);
            }
        }
        Ok(level.into_iter().all(|(state, node)| automaton.accepts[state as usize] == (node == END)))
    }
}

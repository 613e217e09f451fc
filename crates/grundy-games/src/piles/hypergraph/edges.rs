//! Sets of edges: reading them, listing them, and telling their shape.

use std::collections::{BTreeMap, HashSet};

use grundy_core::{Arg, Data, Error, Result};
use num_traits::ToPrimitive;

/// The edges of a hypergraph on `count` piles. Each is sorted, and repeats are dropped.
pub fn read_edges(arg: &Arg, count: usize) -> Result<Vec<Vec<usize>>> {
    let index = |data: &Data| {
        let index = data.natural("an index in an edge")?;
        index.to_usize().filter(|&index| index < count).ok_or_else(|| {
            let index = index.to_u64().map_or("an index".into(), |index| format!("the index {index}"));
            Error::input(format!("{index} in an edge is out of range: it must be less than {count}"))
                .with_hint("indices count from 0")
        })
    };
    arg.read(|data| {
        let (mut edges, mut seen) = (Vec::new(), HashSet::new());
        for edge in data.items("`edges`")? {
            let mut edge = edge.items("an edge")?.iter().map(index).collect::<Result<Vec<_>>>()?;
            if edge.is_empty() {
                return Err(Error::input("an edge cannot be empty"));
            }
            edge.sort_unstable();
            edge.dedup();
            if seen.insert(edge.clone()) {
                edges.push(edge);
            }
        }
        Ok(edges)
    })
}

/// Distinct edges on piles numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    /// Every set of one of these sizes, which ascend.
    Sizes(Vec<usize>),
    /// These sets, each sorted.
    Listed(Vec<Vec<usize>>),
}

impl Edges {
    /// Gives each edge whose piles are all `open`.
    pub fn each<E>(&self, open: &[bool], mut to: impl FnMut(&[usize]) -> Result<(), E>) -> Result<(), E> {
        match self {
            Edges::Listed(edges) => {
                edges.iter().filter(|edge| edge.iter().all(|&pile| open[pile])).try_for_each(|edge| to(edge))
            }
            Edges::Sizes(sizes) => {
                let piles: Vec<usize> = (0..open.len()).filter(|&pile| open[pile]).collect();
                sizes.iter().take_while(|&&size| size <= piles.len()).try_for_each(|&size| {
                    let mut chosen = first_subset(piles.len(), size);
                    loop {
                        to(&piles.iter().zip(&chosen).filter(|p| *p.1).map(|p| *p.0).collect::<Vec<_>>())?;
                        if !next_subset(&mut chosen) {
                            return Ok(());
                        }
                    }
                })
            }
        }
    }

    /// The edges without the highest pile, `last`, and what is left of those with it. `None` stands for no edges.
    pub fn split(&self, last: usize) -> [Option<Edges>; 2] {
        match self {
            Edges::Sizes(sizes) => [0, 1].map(|taken| {
                let left =
                    sizes.iter().filter_map(|size| size.checked_sub(taken)).filter(|&size| size <= last);
                Some(left.collect::<Vec<_>>()).filter(|left| !left.is_empty()).map(Edges::Sizes)
            }),
            Edges::Listed(edges) => [0, 1].map(|taken| {
                let kept = edges.iter().filter(|edge| usize::from(edge.last() == Some(&last)) == taken);
                let mut left: Vec<_> = kept.map(|edge| edge[..edge.len() - taken].to_vec()).collect();
                left.sort_unstable();
                (!left.is_empty()).then_some(Edges::Listed(left))
            }),
        }
    }
}

/// The first subset of this size, as flags.
pub fn first_subset(count: usize, size: usize) -> Vec<bool> {
    (0..count).map(|index| index < size).collect()
}

/// Steps to the next subset of the same size. After the last it goes back to the first, and gives false.
pub fn next_subset(chosen: &mut [bool]) -> bool {
    let Some(moved) = chosen.windows(2).position(|pair| pair[0] && !pair[1]) else {
        chosen.reverse();
        return false;
    };
    chosen.swap(moved, moved + 1);
    chosen[..moved].reverse();
    true
}

/// The piles that lie in some edge, and the edges with those piles numbered from 0.
pub fn renumber<'a>(edges: impl Iterator<Item = &'a Vec<usize>> + Clone) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut piles: Vec<usize> = edges.clone().flatten().copied().collect();
    piles.sort_unstable();
    piles.dedup();
    let number = |pile: &usize| piles.partition_point(|other| other < pile);
    let edges = edges.map(|edge| edge.iter().map(number).collect()).collect();
    (piles, edges)
}

/// The sizes of the edges, if every set of those sizes among `count` piles is an edge.
pub fn spectrum(edges: &[Vec<usize>], count: usize) -> Option<Vec<usize>> {
    let mut tally = BTreeMap::new();
    edges.iter().for_each(|edge| *tally.entry(edge.len()).or_insert(0u128) += 1);
    let binomial = |size: usize| {
        let step =
            |product: u128, i: usize| Some(product.checked_mul((count - i) as u128)? / (i as u128 + 1));
        (0..size.min(count - size)).try_fold(1, step)
    };
    tally.into_iter().map(|(size, found)| (binomial(size) == Some(found)).then_some(size)).collect()
}

/// The connected groups of edges on `count` piles.
pub fn groups(edges: &[Vec<usize>], count: usize) -> Vec<Vec<&Vec<usize>>> {
    fn root(parents: &mut [usize], mut pile: usize) -> usize {
        while parents[pile] != pile {
            parents[pile] = parents[parents[pile]];
            pile = parents[pile];
        }
        pile
    }
    let mut parents: Vec<usize> = (0..count).collect();
    for pair in edges.iter().flat_map(|edge| edge.windows(2)) {
        let (a, b) = (root(&mut parents, pair[0]), root(&mut parents, pair[1]));
        parents[a.max(b)] = a.min(b);
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    edges.iter().for_each(|edge| groups.entry(root(&mut parents, edge[0])).or_default().push(edge));
    groups.into_values().collect()
}

/// Whether a sorted set has this pile.
pub fn holds(set: &[usize], pile: &usize) -> bool {
    set.binary_search(pile).is_ok()
}

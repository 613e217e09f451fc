//! The bare rules of a compound: the product of the game trees of its components.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use grundy_core::{
    AnyGameGraph, Budget, DynRuleset, Error, GameGraph, Height, Interner, Normalisation, Options,
    ProductGame, Result, Simd, Sink, counted, take_counted,
};

use super::{Compound, each_choice};

/// A selective compound of more components has more than a million edges.
const MAX_SELECTIVE: usize = 20;
/// No list of options is longer.
const MAX_BREADTH: usize = 1 << 30;

struct ProductRules {
    compound: Compound,
    components: Vec<ProductGame>,
    edges: Edges,
}

#[derive(Clone)]
enum Edges {
    Listed(Arc<[Vec<usize>]>),
    AllSetsOf(usize),
}

impl Edges {
    fn iter(&self) -> Box<dyn Iterator<Item = Vec<usize>> + '_> {
        match *self {
            Edges::Listed(ref edges) => Box::new(edges.iter().cloned()),
            Edges::AllSetsOf(count) => Box::new(
                (1..1usize << count).map(move |set| (0..count).filter(|i| set >> i & 1 != 0).collect()),
            ),
        }
    }
}

pub fn rules(compound: &Compound, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
    let edges = match &compound.edges {
        Some(edges) => Edges::Listed(edges.clone()),
        None if compound.components.len() <= MAX_SELECTIVE => Edges::AllSetsOf(compound.components.len()),
        None => {
            return Err(Error::budget(format!(
                "a selective compound that is searched has at most {MAX_SELECTIVE} components"
            )));
        }
    };
    let components =
        compound.components.iter().map(|component| component.rules(budget)).collect::<Result<_>>()?;
    Ok(Box::new(ProductRules { compound: compound.clone(), components, edges }))
}

impl ProductRules {
    /// Each edge, with the number of first moves in each of its components and in all.
    fn edges(&self, cap: usize) -> impl Iterator<Item = (Vec<usize>, Vec<usize>, usize)> {
        let stuck: Vec<bool> = self.components.iter().map(|component| component.breadth(1) == 0).collect();
        let mut breadths = vec![None; stuck.len()];
        self.edges.iter().filter(move |edge| edge.iter().all(|&index| !stuck[index])).map(move |edge| {
            let breadth =
                |&index: &usize| *breadths[index].get_or_insert_with(|| self.components[index].breadth(cap));
            let sizes: Vec<usize> = edge.iter().map(breadth).collect();
            let count = sizes.iter().fold(1, |count: usize, &size| count.saturating_mul(size));
            (edge, sizes, count)
        })
    }
}

impl DynRuleset for ProductRules {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        let trees = self
            .components
            .iter()
            .map(|component| component.narrow_tree(hooks, false, simd, budget))
            .collect::<Result<_>>()?;
        let (compound, edges) = (self.compound.clone(), self.edges.clone());
        Ok(AnyGameGraph::Narrow(Box::new(Product {
            compound,
            edges,
            trees,
            positions: Interner::new(budget),
            budget: budget.clone(),
        })))
    }

    fn describe(&self, mut indices: &[usize], to: Sink) {
        let mut first = 0;
        for (edge, sizes, count) in self.edges(MAX_BREADTH) {
            while let Some(mut rest) = indices.first().map(|index| index - first).filter(|&rest| rest < count)
            {
                let mut moves = Vec::new();
                for (&component, &size) in edge.iter().zip(&sizes).rev() {
                    self.components[component].describe(&[rest % size], &mut |found| {
                        moves.push((component, found));
                        Continue(())
                    });
                    rest /= size;
                }
                let flow = to(self.compound.play(
                    &moves.iter().rev().map(|(component, found)| (*component, found)).collect::<Vec<_>>(),
                ));
                indices = if flow.is_continue() { &indices[1..] } else { &[] };
            }
            if indices.is_empty() {
                return;
            }
            first += count;
        }
    }

    fn breadth(&self, cap: usize) -> usize {
        let add = |sum: usize, (_, _, count)| Some(sum.saturating_add(count)).filter(|&sum| sum < cap);
        self.edges(cap).try_fold(0, add).unwrap_or(cap)
    }
}

/// A position is the key of each component.
struct Product {
    compound: Compound,
    edges: Edges,
    trees: Vec<Box<dyn GameGraph<u64>>>,
    positions: Interner,
    budget: Budget,
}

type List<'a> = &'a dyn Fn(usize, &mut Options<u64>) -> Result<()>;

impl Product {
    /// What `list` gives for each component.
    fn lists(&self, list: List) -> Result<Vec<Options<u64>>> {
        let options = |index| {
            let mut options = Options::new(&self.budget);
            list(index, &mut options).map(|()| options)
        };
        (0..self.trees.len()).map(options).collect()
    }

    fn starts(&self) -> Result<Vec<u64>> {
        Ok(self
            .lists(&|index, out| self.trees[index].start(false, out))?
            .iter()
            .map(|start| start.keys()[0])
            .collect())
    }

    fn keys(&self, key: u64) -> Vec<u64> {
        self.positions.read(key, <[u64]>::to_vec)
    }

    fn combine(&self, keys: &[u64], options: List, out: &mut Options<u64>) -> Result<()> {
        let (lists, mut option) = (self.lists(options)?, keys.to_vec());
        for (count, edge) in self.edges.iter().enumerate() {
            if count % 1024 == 1023 {
                self.budget.poll()?;
            }
            let sizes: Vec<usize> = edge.iter().map(|&index| lists[index].keys().len()).collect();
            let flow = each_choice(&sizes, |choice| {
                edge.iter()
                    .zip(choice)
                    .for_each(|(&index, &chosen)| option[index] = lists[index].keys()[chosen]);
                out.open(0)
                    .and_then(|()| out.add_part(self.positions.intern(&option)?))
                    .map_or_else(Break, Continue)
            });
            flow.break_value().map_or(Ok(()), Err)?;
            edge.iter().for_each(|&index| option[index] = keys[index]);
        }
        Ok(())
    }
}

impl GameGraph<u64> for Product {
    fn start(&self, _reduce: bool, out: &mut Options<u64>) -> Result<()> {
        out.open(0)?;
        out.add_part(self.positions.intern(&self.starts()?)?)
    }

    fn first_moves(&self, out: &mut Options<u64>) -> Result<()> {
        self.combine(&self.starts()?, &|index, out| self.trees[index].first_moves(out), out)
    }

    fn expand(&self, key: u64, out: &mut Options<u64>) -> Result<()> {
        let keys = self.keys(key);
        self.combine(&keys, &|index, out| self.trees[index].expand(keys[index], out), out)
    }

    fn interners<'a>(&'a self, all: &mut Vec<&'a Interner>) {
        all.push(&self.positions);
        self.trees.iter().for_each(|tree| tree.interners(all));
    }

    fn keep(&self, key: u64) -> Option<usize> {
        let own = self.positions.keep(key)?;
        self.trees
            .iter()
            .zip(self.keys(key))
            .try_fold(own, |bytes, (tree, key)| Some(bytes + tree.keep(key)?))
    }

    fn is_numbered(&self, _: u64) -> bool {
        true
    }

    /// The positions of a product multiply.
    fn efforts(&self, keys: &[u64], efforts: &mut [f32]) {
        let of_component = |(index, key): (usize, u64)| {
            let mut effort = [0.0];
            self.trees[index].efforts(&[key], &mut effort);
            1.0 + effort[0]
        };
        keys.iter().zip(efforts).for_each(|(&key, effort)| {
            *effort = self.keys(key).into_iter().enumerate().map(of_component).product()
        });
    }

    /// A move must end the components of height 1 in its edge, and need not end any other.
    fn height(&self, key: u64) -> Height {
        let heights: Vec<Height> =
            self.trees.iter().zip(self.keys(key)).map(|(tree, key)| tree.height(key)).collect();
        let mut edges: Vec<Vec<usize>> = match &self.edges {
            Edges::Listed(edges) => edges.to_vec(),
            // The longest play moves in one component at a time.
            Edges::AllSetsOf(count) => (0..*count).map(|index| vec![index]).collect(),
        };
        edges.retain(|edge| edge.iter().all(|&index| heights[index] != Height::Zero));
        let blocks = |played: &[usize], next: &[usize]| {
            played.iter().any(|index| heights[*index] == Height::One && next.contains(index))
        };
        match edges.iter().all(|played| edges.iter().all(|next| blocks(played, next))) {
            true if edges.is_empty() => Height::Zero,
            true => Height::One,
            false => Height::More,
        }
    }

    fn export(&self, key: u64, words: &mut Vec<u64>) -> bool {
        self.trees
            .iter()
            .zip(self.keys(key))
            .all(|(tree, key)| counted(words, |words| tree.export(key, words)))
    }

    fn import(&self, mut words: &[u64]) -> Result<u64> {
        let keys = self.trees.iter().map(|tree| tree.import(take_counted(&mut words)?));
        self.positions.intern(&keys.collect::<Result<Vec<_>>>()?)
    }

    /// Each component is a sum taken whole, so it has one part.
    fn restore(&self, mut words: &[u64], out: &mut Options<u64>) -> Result<bool> {
        let mut components = Options::new(out.budget());
        for tree in &self.trees {
            if !tree.restore(take_counted(&mut words)?, &mut components)? {
                return Ok(false);
            }
        }
        out.open(0)?;
        out.add_part(self.positions.intern(components.keys())?).map(|()| true)
    }

    fn show(&self, key: u64) -> String {
        let bare = self.compound.call_of([]);
        let components = self.trees.iter().zip(self.keys(key)).map(|(tree, key)| tree.show(key));
        format!(
            "{}({})",
            bare.name,
            components.chain(bare.args.iter().map(ToString::to_string)).collect::<Vec<_>>().join(",")
        )
    }
}

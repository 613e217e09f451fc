//! Every position that can be reached in a game, as a digraph.

use grundy_core::{
    AnyGameGraph, Budget, Convention, DynRuleset, Error, GameGraph, Key, Lease, Normalisation, Options,
    ProductGame, REFUSED, Result, Simd,
};
use hashbrown::HashMap;

/// Lists of vertices, end to end.
pub struct Lists {
    starts: Vec<u32>,
    vertices: Vec<u32>,
    _lease: Lease,
}

impl Lists {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn of(&self, vertex: u32) -> &[u32] {
        &self.vertices[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// The same arcs, the other way round.
    pub fn reversed(&self, budget: &Budget) -> Result<Self> {
        let mut lease = budget.empty_lease();
        let (mut starts, mut vertices) =
            (lease.filled(0, self.len() + 1)?, lease.filled(0, self.vertices.len())?);
        self.vertices.iter().for_each(|&head| starts[head as usize] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        for tail in 0..self.len() as u32 {
            if tail % 4096 == 0 {
                budget.poll()?;
            }
            for &head in self.of(tail) {
                starts[head as usize] -= 1;
                vertices[starts[head as usize] as usize] = tail;
            }
        }
        Ok(Self { starts, vertices, _lease: lease })
    }
}

/// The start, whose options are in the order of its first moves.
pub const START: u32 = 0;
/// What a move leaves if it leaves no part.
const NOTHING: u32 = 1;
/// Vertices and arcs are counted in 32 bits, with some numbers to spare.
const MAX_ARCS: usize = 4_000_000_000;

/// The options of each position, and rules to word the first moves.
pub fn explore(
    rules: Box<dyn DynRuleset>,
    hooks: Normalisation,
    simd: Simd,
    budget: &Budget,
) -> Result<(Lists, Box<dyn DynRuleset>)> {
    let lists = match rules.tree(hooks, simd, budget)? {
        AnyGameGraph::Narrow(tree) => walk(&*tree, budget)?,
        AnyGameGraph::Wide(tree) => walk(&*tree, budget)?,
    };
    match lists {
        Some(lists) => Ok((lists, rules)),
        None => explore(Box::new(ProductGame::alone(rules, Convention::Normal)), hooks, simd, budget),
    }
}

/// It gives up at an option of several parts. The sums must then be the positions.
fn walk<K: Key>(tree: &dyn GameGraph<K>, budget: &Budget) -> Result<Option<Lists>> {
    let (mut starts, mut vertices, mut lease) = (vec![0], Vec::new(), budget.empty_lease());
    let (mut keys, mut keys_lease) = (vec![K::default(); 2], budget.empty_lease());
    let (mut numbers, mut numbers_lease) = (HashMap::<K, u32>::new(), budget.empty_lease());
    let mut options = Options::new(budget);
    while let Some(&key) = keys.get(starts.len() - 1) {
        options.clear();
        match starts.len() as u32 - 1 {
            START => tree.first_moves(&mut options)?,
            NOTHING => {}
            _ => tree.expand(key, &mut options)?,
        }
        if starts.len() % 256 == 0 {
            budget.poll()?;
            budget.count(256, 256);
            budget.spend(256 * 500);
        }
        let (first, count) = (vertices.len(), options.nimbers().len());
        if first + count > MAX_ARCS {
            return Err(Error::budget(format!("the game has more than {MAX_ARCS} moves in all")));
        }
        lease.reserve(&mut vertices, count)?;
        lease.reserve(&mut starts, 1)?;
        keys_lease.reserve(&mut keys, count)?;
        if numbers.capacity() - numbers.len() < count {
            numbers_lease.resize(2 * numbers.allocation_size() + 3 * count * size_of::<(K, u32)>())?;
            numbers.try_reserve(count).map_err(|_| Error::budget(REFUSED))?;
        }
        vertices.resize(first + count, NOTHING);
        for (option, part) in options.parts() {
            let number = *numbers.entry(part).or_insert_with(|| {
                keys.push(part);
                keys.len() as u32 - 1
            });
            if std::mem::replace(&mut vertices[first + option], number) != NOTHING {
                return Ok(None);
            }
        }
        starts.push(vertices.len() as u32);
    }
    budget.count(keys.len() as u64 % 256, keys.len() as u64 % 256);
    Ok(Some(Lists { starts, vertices, _lease: lease }))
}

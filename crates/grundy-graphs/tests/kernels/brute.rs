//! The definitions, tried on every set and every map.

use grundy_graphs::{Graph, What};

pub struct Brute {
    order: usize,
    /// The length of a shortest path of one arc or more.
    lengths: Vec<Vec<Option<usize>>>,
}

impl Brute {
    pub fn new(graph: &Graph) -> Self {
        let order = graph.order;
        let mut lengths = vec![vec![None; order]; order];
        graph.edges.iter().for_each(|&(u, v)| lengths[u][v] = Some(1));
        for via in 0..order {
            for (u, v) in (0..order).flat_map(|u| (0..order).map(move |v| (u, v))) {
                let through = lengths[u][via].zip(lengths[via][v]).map(|(a, b)| a + b);
                lengths[u][v] = through.into_iter().chain(lengths[u][v]).min();
            }
        }
        Self { order, lengths }
    }

    pub fn girth(&self) -> usize {
        (0..self.order).filter_map(|v| self.lengths[v][v]).min().unwrap_or(usize::MAX)
    }

    fn ball(&self, x: usize, radius: usize) -> impl Iterator<Item = usize> + '_ {
        (0..self.order).filter(move |&y| y != x && self.lengths[x][y].is_some_and(|length| length <= radius))
    }

    fn meets(&self, set: &[usize], x: usize, radius: usize) -> bool {
        self.ball(x, radius).any(|y| set.contains(&y))
    }

    fn independent(&self, set: &[usize], k: usize) -> bool {
        set.iter().all(|&x| !self.meets(set, x, k - 1))
    }

    pub fn is(&self, what: What, it: &[usize]) -> bool {
        match what {
            What::Kernels { k, l } => {
                self.independent(it, k) && (0..self.order).all(|x| it.contains(&x) || self.meets(it, x, l))
            }
            What::Semikernels => {
                let answered = |&x: &usize| self.ball(x, 1).all(|v| self.meets(it, v, 1));
                !it.is_empty() && self.independent(it, 2) && it.iter().all(answered)
            }
            What::GrundyFunctions { k, l } => (0..self.order).all(|x| {
                (0..it[x]).all(|t| self.ball(x, l).any(|y| it[y] == t))
                    && self.ball(x, k - 1).all(|y| it[y] != it[x])
            }),
        }
    }

    /// All of them, sorted.
    pub fn all(&self, what: What) -> Vec<Vec<usize>> {
        let n = self.order;
        let mut all: Vec<Vec<usize>> = if let What::GrundyFunctions { .. } = what {
            let map = |code: usize| (0..n).map(|x| code / n.pow(x as u32) % n).collect();
            (0..n.pow(n as u32)).map(map).collect()
        } else {
            subsets(&Vec::from_iter(0..n)).collect()
        };
        all.retain(|it| self.is(what, it));
        all.sort();
        all
    }

    /// The maps of the ordered partitions of `grundy/levels`, sorted.
    pub fn levels(&self, k: usize, l: usize) -> Vec<Vec<usize>> {
        let (mut maps, mut stack) = (Vec::new(), vec![(vec![0; self.order], Vec::from_iter(0..self.order))]);
        while let Some((map, rest)) = stack.pop() {
            for level in subsets(&rest).skip(1).filter(|level| self.independent(level, k)) {
                let later: Vec<usize> = rest.iter().copied().filter(|x| !level.contains(x)).collect();
                if later.iter().all(|&x| self.meets(&level, x, l)) {
                    stack.push((
                        (0..self.order).map(|x| map[x] + usize::from(later.contains(&x))).collect(),
                        later,
                    ));
                }
            }
            if rest.is_empty() {
                maps.push(map);
            }
        }
        maps.sort();
        maps
    }
}

/// The empty one comes first.
fn subsets(set: &[usize]) -> impl Iterator<Item = Vec<usize>> + '_ {
    (0..1 << set.len()).map(|bits| (0..set.len()).filter(|i| bits >> i & 1 == 1).map(|i| set[i]).collect())
}

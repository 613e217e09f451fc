//! One numbering for all isomorphic graphs, by individualisation and refinement (McKay, 1981).
//!
//! Rules list their options with it, and certificates hold those, so the numbering that it chooses must not change.

use grundy_core::{Budget, Error, Result};

use crate::{Graph, Neighbours};

/// It calls itself once for each vertex.
const MAX_ORDER: usize = 1024;

/// The numbering whose edges are least so far, and the vertices that were singled out on the way to it.
struct Best {
    edges: Vec<(usize, usize)>,
    path: Vec<usize>,
}

struct Search<'a> {
    graph: &'a Neighbours,
    best: Option<Best>,
    path: Vec<usize>,
    /// For each vertex, its class and then those of its neighbours in order.
    seen: Vec<usize>,
    starts: Vec<usize>,
    budget: &'a Budget,
}

/// The same graph for any two that are isomorphic, and only for those.
pub fn canonical(graph: &Neighbours, budget: &Budget) -> Result<Graph> {
    let order = graph.order();
    if order > MAX_ORDER {
        return Err(Error::budget(format!("a canonical form is found for at most {MAX_ORDER} vertices")));
    }
    let mut starts = vec![0; order + 1];
    (0..order).for_each(|vertex| starts[vertex + 1] = starts[vertex] + 1 + graph[vertex].len());
    let mut search =
        Search { graph, best: None, path: Vec::new(), seen: vec![0; starts[order]], starts, budget };
    search.below(vec![0; order])?;
    Ok(Graph { order, edges: search.best.expect("a numbering").edges })
}

impl Search<'_> {
    /// Splits the classes until the members of each see the same classes. A class is named by the number of vertices before it.
    fn refine(&mut self, classes: &mut [usize]) -> Result<()> {
        let (graph, starts, mut order) = (self.graph, &self.starts, Vec::from_iter(0..classes.len()));
        loop {
            for vertex in 0..classes.len() {
                let own = &mut self.seen[starts[vertex]..starts[vertex + 1]];
                own[0] = classes[vertex];
                own[1..].iter_mut().zip(&graph[vertex]).for_each(|(class, &other)| *class = classes[other]);
                own[1..].sort_unstable();
            }
            self.budget.poll_after(20 * self.seen.len() as u64)?;
            let seen = |vertex: usize| &self.seen[starts[vertex]..starts[vertex + 1]];
            order.sort_unstable_by_key(|&vertex| seen(vertex));
            let (mut first, mut has_split) = (0, false);
            for (place, &vertex) in order.iter().enumerate() {
                first = if seen(vertex) == seen(order[first]) { first } else { place };
                has_split |= std::mem::replace(&mut classes[vertex], first) != first;
            }
            if !has_split {
                return Ok(());
            }
        }
    }

    fn are_twins(&self, u: usize, v: usize) -> bool {
        let others = |own: usize| self.graph[own].iter().filter(move |&&other| other != u && other != v);
        others(u).eq(others(v))
    }

    /// Tries each vertex of the first class that has several. It gives the depth from which the search is to go on.
    fn below(&mut self, mut classes: Vec<usize>) -> Result<usize> {
        self.refine(&mut classes)?;
        let (depth, mut sizes) = (self.path.len(), vec![0; classes.len()]);
        classes.iter().for_each(|&class| sizes[class] += 1);
        let Some(class) = sizes.iter().position(|&size| size > 1) else { return Ok(self.weigh(&classes)) };
        let mut tried = Vec::new();
        for vertex in (0..classes.len()).filter(|&vertex| classes[vertex] == class) {
            if tried.iter().any(|&earlier| self.are_twins(earlier, vertex)) {
                continue;
            }
            tried.push(vertex);
            self.path.push(vertex);
            let finer = classes
                .iter()
                .enumerate()
                .map(|(other, &own)| own + usize::from(own == class && other != vertex));
            let back = self.below(finer.collect())?;
            self.path.pop();
            if back < depth {
                return Ok(back);
            }
        }
        Ok(depth)
    }

    /// A tie with the best is an automorphism. It takes all that is left below the fork to what has been tried.
    fn weigh(&mut self, numbers: &[usize]) -> usize {
        let renamed = |(u, v): (usize, usize)| (numbers[u].min(numbers[v]), numbers[u].max(numbers[v]));
        let mut edges = Vec::from_iter(self.graph.edges().map(renamed));
        edges.sort_unstable();
        match &self.best {
            Some(best) if best.edges == edges => {
                return best.path.iter().zip(&self.path).take_while(|(a, b)| a == b).count();
            }
            Some(best) if best.edges < edges => {}
            _ => self.best = Some(Best { edges, path: self.path.clone() }),
        }
        self.path.len()
    }
}

//! Graphs as their users list them.

/// A graph on the vertices `0..order`. Loops and repeated edges are kept: each game treats them by its rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// The number of vertices.
    pub order: usize,
    /// The edges, as listed.
    pub edges: Vec<(usize, usize)>,
}

impl Graph {
    /// The distinct neighbours of each vertex, in increasing order.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.order];
        for &(u, v) in &self.edges {
            lists[u].push(v);
            lists[v].push(u);
        }
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        lists
    }
}

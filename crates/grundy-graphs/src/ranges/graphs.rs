//! The graphs of one order, by Read's orderly generation.
//!
//! Of all the numberings of a graph, the canonical one has the greatest graph6 code. The code of the graph without
//! its last vertex is a prefix of that, so it is canonical too. Hence each class is met once by adding a vertex in
//! every way to each canonical graph, and keeping the results that are canonical.

use crate::graph6;

/// There are 10^9 graphs of this order, and 1.6 * 10^11 of the next.
pub const MAX_ORDER: usize = 11;

/// A set of vertices.
type Set = u16;

/// Yields their graph6 codes, in increasing order.
pub struct Graphs {
    order: usize,
    /// Keeps only those that are connected, or only the others.
    connected: Option<bool>,
    /// For each vertex so far, its earlier neighbours as graph6 has them, with vertex 0 in the highest bit.
    columns: Vec<Set>,
    near: [Set; MAX_ORDER],
    started: bool,
}

fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let vertex = set.checked_ilog2()?;
        set ^= 1 << vertex;
        Some(vertex as usize)
    })
}

impl Graphs {
    pub fn new(order: usize, connected: Option<bool>) -> Self {
        Self { order, connected, columns: Vec::new(), near: [0; MAX_ORDER], started: false }
    }

    /// Moves to the next canonical graph of the full order.
    fn advance(&mut self) -> Option<()> {
        while !self.next_column()? || !self.is_canonical() {}
        // An isolated last vertex keeps a graph canonical.
        self.columns.resize(self.order, 0);
        Some(())
    }

    /// Gives the last vertex its next neighbours, or takes it away if it has had them all.
    fn next_column(&mut self) -> Option<bool> {
        let column = self.columns.pop()? + 1;
        let (last, previous) = (self.columns.len(), *self.columns.last()?);
        // Past this, swapping the last two vertices would raise the code.
        let fits = column >> 1 <= previous;
        self.near[last] = if fits { column.reverse_bits() >> (Set::BITS as usize - last) } else { 0 };
        for vertex in 0..last {
            self.near[vertex] = self.near[vertex] & !(1 << last) | (self.near[last] >> vertex & 1) << last;
        }
        self.columns.extend(fits.then_some(column));
        Some(fits)
    }

    fn is_canonical(&self) -> bool {
        let (order, mut twins) = (self.columns.len(), [0; MAX_ORDER]);
        for (v, twins) in twins.iter_mut().enumerate().take(order) {
            let alike = |&u: &usize| (self.near[u] ^ self.near[v]) & !(1 << u | 1 << v) == 0;
            *twins = (0..v).filter(alike).fold(0, |set, u| set | 1 << u);
        }
        !self.is_beaten(&mut [0; MAX_ORDER], 0, (1 << order) - 1, &twins)
    }

    /// Whether a numbering that ties on its first `count` vertices, whose neighbours are `placed`, can go on to a greater
    /// code. Twins can be swapped, so they are placed in their order. It calls itself once for each vertex.
    fn is_beaten(
        &self,
        placed: &mut [Set; MAX_ORDER],
        count: usize,
        left: Set,
        twins: &[Set; MAX_ORDER],
    ) -> bool {
        if left == 0 {
            return false;
        }
        let mut tied = left;
        for (earlier, near) in placed[..count].iter().enumerate() {
            if self.near[count] >> earlier & 1 == 1 {
                tied &= near;
            } else if tied & near != 0 {
                return true;
            }
        }
        members(tied).filter(|&vertex| twins[vertex] & left == 0).any(|vertex| {
            placed[count] = self.near[vertex];
            self.is_beaten(placed, count + 1, left ^ 1 << vertex, twins)
        })
    }

    /// A canonical numbering takes a neighbour of the earlier vertices whenever there is one.
    fn is_connected(&self) -> bool {
        self.columns.iter().skip(1).all(|&column| column != 0)
    }
}

impl Iterator for Graphs {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        loop {
            match std::mem::replace(&mut self.started, true) {
                true => self.advance()?,
                false => self.columns.resize(self.order, 0),
            }
            if self.connected.is_none_or(|wanted| wanted == self.is_connected()) {
                return Some(graph6::encode(self.order, |u, v| self.near[v] >> u & 1 == 1));
            }
        }
    }
}

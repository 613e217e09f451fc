//! Legal positions and moves at any size. Of a graph that is too large to list, only the coloured part is listed.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{Error, Result};
use grundy_graphs::{Family, Graph};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::board::{Board, Fault, Rule, power};
use super::{Brush, Coloring, index, span};

/// In a graph that is not listed, every pair of coloured vertices is tried.
const MOST_UNLISTED: usize = 1000;

impl Coloring {
    fn small_k(&self) -> u32 {
        self.k.to_u32().unwrap_or(u32::MAX)
    }

    pub(super) fn board(&self) -> Result<Arc<Board>> {
        let list = || {
            let mut graph = self.shape.graph()?;
            if !self.d.is_one() {
                graph = Arc::new(power(&graph.neighbours(), self.d.to_usize().unwrap_or(usize::MAX))?);
            }
            let mut board = Board::new(self.rule, self.small_k(), &graph);
            self.order.iter().for_each(|order| board.turns = order.to_vec());
            Ok(Arc::new(board))
        };
        self.board.get_or_init(list).clone()
    }

    /// The colours in use, in increasing order.
    pub(super) fn palette(&self) -> Vec<&BigUint> {
        self.colors.values().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Gives each colour its number on a board. If there are too many, only those in use are told apart.
    fn numbering(&self) -> impl Fn(&BigUint) -> u32 {
        let palette = self.k.to_u32().is_none().then(|| self.palette());
        move |colour| match &palette {
            Some(palette) => palette.binary_search(&colour).unwrap_or(palette.len()) as u32 + 1,
            None => colour.to_u32().expect("a colour up to k"),
        }
    }

    /// The board and its colouring.
    pub(super) fn listed(&self) -> Result<(Arc<Board>, Vec<u32>)> {
        let (board, number) = (self.board()?, self.numbering());
        let mut colours = vec![0; board.near.order()];
        self.colors.iter().for_each(|(vertex, colour)| colours[index(vertex)] = number(colour));
        Ok((board, colours))
    }

    /// Whether it is written as a path or a cycle, with or without directions, and if so whether it is closed.
    pub(super) fn line(&self) -> Option<bool> {
        match self.shape.family()? {
            Family::Cycle(_) | Family::DirectedCycle(_) => Some(true),
            Family::DirectedPath(_) => Some(false),
            _ => self.shape.is_path().then_some(false),
        }
    }

    /// Whether `u` and a greater `v` are within distance `d`, if a formula tells.
    fn are_near(&self, u: &BigUint, v: &BigUint) -> Option<bool> {
        let distance = match self.shape.family()? {
            _ if self.d.is_one() => {
                return Some(self.shape.missing_edge(&[(u.clone(), v.clone())]).ok()?.is_none());
            }
            Family::Path(_) => v - u,
            Family::Cycle(n) => (v - u).min(n - (v - u)),
            Family::Grid(_, c) => (v / c - u / c) + ((u % c).max(v % c) - (u % c).min(v % c)),
            Family::Hypercube(_) => (u ^ v).count_ones().into(),
            _ => return None,
        };
        Some(distance <= self.d)
    }

    /// The board of the coloured vertices alone, in increasing order.
    fn coloured_board(&self) -> Option<Board> {
        let vertices: Vec<&BigUint> = self.colors.keys().collect();
        let (order, consecutive) = (vertices.len(), self.line().is_some() && self.d.is_one());
        if !consecutive && order > MOST_UNLISTED {
            return None;
        }
        let mut edges = Vec::new();
        for i in 0..order {
            let end = if consecutive { order.min(i + 2) } else { order };
            for j in (i + 1..end).chain((i == 0 && end < order).then_some(order - 1)) {
                // The one arc that goes down is the one that closes a directed cycle.
                let edge = if (vertices[j] - vertices[i]).is_one() { (i, j) } else { (j, i) };
                edges.extend(self.are_near(vertices[i], vertices[j])?.then_some(edge));
            }
        }
        Some(Board::new(self.rule, self.small_k(), &Graph { order, edges }))
    }

    /// Fails if the colouring breaks its rule, or is too large to check. The order of a sequential game plays no part.
    pub(super) fn check(&self) -> Result<()> {
        if self.colors.len() < 2 {
            return Ok(());
        }
        let (board, colours, vertices): (_, _, Vec<&BigUint>) = match self.listed() {
            Ok((board, colours)) => (board, colours, Vec::new()),
            Err(why) => {
                let why = || Error::budget(format!("these colours cannot be checked, since {why}"));
                let colours = self.colors.values().map(self.numbering()).collect();
                (Arc::new(self.coloured_board().ok_or_else(why)?), colours, self.colors.keys().collect())
            }
        };
        let carried = board.carried(&colours);
        let mut coloured = (0..colours.len()).filter(|&v| colours[v] != 0);
        let Some(fault) = coloured.find_map(|v| board.fault_at(&colours, &carried, v)) else { return Ok(()) };
        let name = |v: usize| self.shape.label(vertices.get(v).map_or(v.into(), |&vertex| vertex.clone()));
        let arc = |(u, v)| format!("{} -> {}", name(u), name(v));
        Err(Error::input(match fault {
            Fault::SameColour((u, v)) => {
                let near = if self.d.is_one() {
                    "adjacent vertices".into()
                } else {
                    format!("vertices within distance {}", self.d)
                };
                format!("{near} must differ, but {} and {} have the same colour", name(u), name(v))
            }
            Fault::Opposed(first, second) => {
                format!(
                    "no two arcs may join two colours in opposite ways, but {} and {} do",
                    arc(first),
                    arc(second)
                )
            }
            Fault::Backward(edge) => {
                format!(
                    "an arc with both ends coloured must go from blue (1) to red (2), but {} does not",
                    arc(edge)
                )
            }
            Fault::Lonely((u, v)) => format!(
                "adjacent vertices of one colour each need a neighbour of the other, but {}, next to {}, has none",
                name(u),
                name(v)
            ),
        }))
    }

    /// Gives every legal move, or gives none and says `None` if the graph is too large to tell which they are.
    pub(super) fn each_move(&self, brush: Brush) -> Option<()> {
        let end = &self.k + 1u32;
        if let Ok((board, mut colours)) = self.listed() {
            let (carried, number) = (board.carried(&colours), self.numbering());
            let _ = board.candidates(&colours).into_iter().try_for_each(|v| {
                let mut fitting = span(BigUint::one(), &end)
                    .filter(|colour| board.fits(&mut colours, &carried, v, number(colour)));
                fitting.try_for_each(|colour| brush(v.into(), colour))
            });
            return Some(());
        }
        let blank = |vertex: &BigUint| !self.colors.contains_key(vertex);
        let candidates: Box<dyn Iterator<Item = BigUint>> = match &self.order {
            Some(order) => Box::new(order.iter().map(|&v| v.into())),
            None => Box::new(span(BigUint::ZERO, self.shape.order())),
        };
        let mut candidates = candidates
            .filter(blank)
            .take(if self.rule == Rule::Sequential { 1 } else { usize::MAX })
            .peekable();
        if let Some(first) = candidates.peek() {
            self.after(first.clone(), BigUint::one()).coloured_board()?;
        }
        let _ = candidates.try_for_each(|v| {
            span(BigUint::one(), &end).try_for_each(|colour| {
                if self.after(v.clone(), colour.clone()).check().is_ok() {
                    brush(v.clone(), colour)
                } else {
                    Continue(())
                }
            })
        });
        Some(())
    }
}

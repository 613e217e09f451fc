//! The normal value of a picture, by one search in depth from the ground, which is vertex 0.
//!
//! Fusion turns every edge that is no bridge into a loop. It keeps the value and not the moves, so those are found in the
//! picture as it is.

use grundy_core::{Budget, Flow, Lease, Result};

use super::Edge;

const UNSEEN: usize = usize::MAX;

pub struct Fusion<'a> {
    ends: &'a [Edge],
    /// The edges at each vertex. A loop is listed once.
    at: Vec<Vec<usize>>,
    budget: &'a Budget,
    _lease: Lease,
}

pub struct Survey {
    /// The vertices that stand, each after the one below it.
    found: Vec<usize>,
    /// For each vertex: its place there, the edge by which it was found, and whether that is a bridge.
    place: Vec<usize>,
    stem: Vec<usize>,
    bridge: Vec<bool>,
    /// The value of the loops at a vertex and of all that was found from it.
    worth: Vec<usize>,
}

impl Survey {
    pub fn value(&self) -> usize {
        self.worth[0]
    }

    /// What a vertex and its stem add to the vertex below.
    fn branch(&self, vertex: usize) -> usize {
        if self.bridge[vertex] { self.worth[vertex] + 1 } else { self.worth[vertex] ^ 1 }
    }
}

impl<'a> Fusion<'a> {
    pub fn new(ends: &'a [Edge], order: usize, budget: &'a Budget) -> Result<Self> {
        let (_lease, mut at) = (budget.lease(192 * order + 64 * ends.len())?, vec![Vec::new(); order]);
        for (edge, &(u, v)) in ends.iter().enumerate() {
            at[u].push(edge);
            at[v].extend((u != v).then_some(edge));
        }
        Ok(Self { ends, at, budget, _lease })
    }

    fn across(&self, edge: usize, vertex: usize) -> usize {
        self.ends[edge].0 + self.ends[edge].1 - vertex
    }

    /// Of the picture with at most one edge cut. A stem is a bridge if nothing found from it leads back past it.
    pub fn survey(&self, cut: Option<usize>) -> Result<Survey> {
        let filled = |item: usize| vec![item; self.at.len()];
        let mut survey = Survey {
            found: vec![0],
            place: filled(UNSEEN),
            stem: filled(UNSEEN),
            bridge: vec![false; self.at.len()],
            worth: filled(0),
        };
        let (mut lowest, mut path) = (filled(0), vec![(0, self.at[0].iter())]);
        survey.place[0] = 0;
        while let Some((vertex, edges)) = path.last_mut() {
            let vertex = *vertex;
            let Some(&edge) = edges.find(|&&edge| Some(edge) != cut && edge != survey.stem[vertex]) else {
                path.pop();
                if let Some(&(below, _)) = path.last() {
                    survey.bridge[vertex] = lowest[vertex] == survey.place[vertex];
                    lowest[below] = lowest[below].min(lowest[vertex]);
                    survey.worth[below] ^= survey.branch(vertex);
                }
                continue;
            };
            let other = self.across(edge, vertex);
            if survey.place[other] == UNSEEN {
                (survey.place[other], lowest[other], survey.stem[other]) =
                    (survey.found.len(), survey.found.len(), edge);
                survey.found.push(other);
                path.push((other, self.at[other].iter()));
                if survey.found.len().is_multiple_of(4096) {
                    self.budget.poll()?;
                }
            } else if survey.place[other] <= survey.place[vertex] {
                lowest[vertex] = lowest[vertex].min(survey.place[other]);
                survey.worth[vertex] ^= 1;
            }
        }
        Ok(survey)
    }

    /// Gives the edges whose cutting leaves this value. Bridges take linear time in all, and any other edge that long.
    pub fn cuts_to(&self, value: usize, to: &mut dyn FnMut(usize) -> Flow) -> Result<()> {
        let survey = self.survey(None)?;
        // What each vertex must be worth, if that alone can give the value.
        let (mut needed, mut is_bridge) = (vec![None; self.at.len()], vec![false; self.ends.len()]);
        needed[0] = Some(value);
        for &vertex in &survey.found[1..] {
            let (stem, below) = (survey.stem[vertex], self.across(survey.stem[vertex], vertex));
            let branch = needed[below].map(|worth| worth ^ survey.worth[below] ^ survey.branch(vertex));
            is_bridge[stem] = survey.bridge[vertex];
            needed[vertex] = branch
                .and_then(|branch| if is_bridge[stem] { branch.checked_sub(1) } else { Some(branch ^ 1) });
            if is_bridge[stem] && branch == Some(0) && to(stem).is_break() {
                return Ok(());
            }
        }
        for (edge, &(end, _)) in self.ends.iter().enumerate() {
            if !is_bridge[edge] && needed[end].is_some() {
                self.budget.poll()?;
                if self.survey(Some(edge))?.value() == value && to(edge).is_break() {
                    break;
                }
            }
        }
        Ok(())
    }
}

//! Twins in Node Kayles. In normal play they are a case of modules, so this serves misère play.

use std::collections::HashMap;

use grundy_core::{Budget, Convention, Flow, ProofStatus, Result, SolveContext, Theorem, Value};
use grundy_graphs::Neighbours;

use super::Listed;

// Twins stay free together until one is picked. Adjacent ones then go together. Others are left isolated, and two
// isolated vertices change the value of no sum in either convention.
pub const TWINS: Theorem = Theorem {
    id: "nk/twins",
    statement: "Both values stay the same if one of two adjacent vertices with the same other neighbours is deleted, or two of \
                three vertices with the same neighbours. This settles cliques, stars and complete bipartite graphs.",
    status: ProofStatus::Derived,
};

/// A graph with its spare twins deleted.
pub struct Reduction {
    graph: Neighbours,
    /// For each original vertex, the one here whose picking leaves the same value.
    stand_ins: Vec<usize>,
}

impl Reduction {
    /// The reduction, if it deletes a quarter of the vertices. Fewer twins are left to the search.
    pub fn of(graph: &Neighbours, budget: &Budget) -> Result<Option<Self>> {
        let mut reduction = Self { graph: graph.clone(), stand_ins: (0..graph.order()).collect() };
        while reduction.delete(true) | reduction.delete(false) {
            budget.poll()?;
        }
        Ok((4 * reduction.graph.order() < 3 * graph.order()).then_some(reduction))
    }

    /// Deletes the spare twins of one kind, and says whether there were any.
    fn delete(&mut self, adjacent: bool) -> bool {
        let (order, mut classes) = (self.graph.order(), HashMap::<Vec<usize>, Vec<usize>>::new());
        for vertex in 0..order {
            let mut around = self.graph[vertex].to_vec();
            if adjacent {
                around.insert(around.partition_point(|&other| other < vertex), vertex);
            }
            classes.entry(around).or_default().push(vertex);
        }
        let mut stand_ins: Vec<usize> = (0..order).collect();
        for class in classes.values() {
            let kept = if adjacent { 1 } else { 2 - class.len() % 2 };
            class[kept..].iter().for_each(|&spare| stand_ins[spare] = class[0]);
        }
        let kept: Vec<usize> = (0..order).filter(|&vertex| stand_ins[vertex] == vertex).collect();
        for stand_in in &mut self.stand_ins {
            *stand_in = kept.partition_point(|&vertex| vertex < stand_ins[*stand_in]);
        }
        self.graph = self.graph.induced(&kept);
        kept.len() < order
    }

    pub fn misere_value(&self, context: &SolveContext) -> Result<Value> {
        context.engine.value(&Listed::unworded(self.graph.clone()), Convention::Misere)
    }

    pub fn misere_picks_to(
        &self,
        value: &Value,
        context: &SolveContext,
        pick: &mut dyn FnMut(usize) -> Flow,
    ) -> Result<()> {
        let mut verdicts = vec![None; self.graph.order()];
        for (vertex, &stand_in) in self.stand_ins.iter().enumerate() {
            if verdicts[stand_in].is_none() {
                let option =
                    Listed::unworded(self.graph.induced(&super::free::left_by(&self.graph, stand_in)));
                verdicts[stand_in] = Some(context.engine.has(&option, Convention::Misere, value)?);
            }
            if verdicts[stand_in] == Some(true) && pick(vertex).is_break() {
                break;
            }
        }
        Ok(())
    }
}

//! Values in Weighted Arc-Kayles, by the reductions, the formulas, and a search of what they leave.

use std::collections::HashMap;

use grundy_core::{Convention, Flow, Goal, ProofStatus, Result, SolveContext, Theorem};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::depth_two::{self, DEPTH_TWO, SMALL};
use super::listed::Listed;
use super::net::{Net, REDUCTIONS};

// The paper has this for outcomes, from 2W on. For values, induct on W. From x = 3W - 2 on, the set of values of the
// other moves has period 2, as each lowers W. So g(x) is the least number that this set lacks, or the second least if
// the loop leaves the least. If both parities lack the same least number, they take it in turn. If not, the parity
// with the smaller one has it from x = 3W - 1 on, and the other then repeats from 3W on.
pub const PERIODIC: Theorem = Theorem {
    id: "wak/periodic",
    statement: "If a looped vertex weighs x and all the others W, both values have period 2 in x from x = 3W on.",
    status: ProofStatus::Derived,
};

/// An answer cites the last of these that it used.
const RANKED: [&Theorem; 4] = [&REDUCTIONS, &SMALL, &PERIODIC, &DEPTH_TWO];

/// A position, reduced: a nimber from the formulas, and the parts that have none.
pub struct Valuation {
    nimber: u32,
    parts: Vec<Net>,
    rank: usize,
}

impl Valuation {
    pub fn of(net: Net, convention: Convention, context: &SolveContext) -> Result<Self> {
        let (mut this, mut open) = (Self { nimber: 0, parts: Vec::new(), rank: 0 }, vec![net]);
        while let Some(net) = open.pop() {
            let net = net.reduced(context.budget)?;
            // A lone looped vertex is a row of Nim heaps of 1, each of which changes either value by XOR 1.
            let (lone, joined): (Vec<usize>, Vec<usize>) =
                (0..net.order()).partition(|&v| net.graph[v].is_empty());
            this.nimber ^= lone.iter().fold(0, |sum, &vertex| sum ^ u32::from(net.weights[vertex].is_odd()));
            let parts = match convention {
                Convention::Misere => Vec::from_iter((!joined.is_empty()).then_some(joined)),
                Convention::Normal => net
                    .graph
                    .components(|v| !net.graph[v].is_empty())
                    .into_iter()
                    .map(|part| part.vertices)
                    .collect(),
            };
            for mut part in parts.iter().map(|vertices| net.induced(vertices)) {
                let formula = (convention == Convention::Normal).then(|| depth_two::value(&part)).flatten();
                if let Some((value, theorem)) = formula {
                    this.nimber ^= value;
                    this.cite(theorem);
                } else if shorten(&mut part) {
                    this.cite(&PERIODIC);
                    open.push(part);
                } else {
                    this.parts.push(part);
                }
            }
        }
        Ok(this)
    }

    fn cite(&mut self, theorem: &Theorem) {
        self.rank =
            self.rank.max(RANKED.iter().position(|ranked| *ranked == theorem).expect("a ranked theorem"));
    }

    pub fn theorem(&self) -> &'static Theorem {
        RANKED[self.rank]
    }

    /// Whether it is better than a search of the position as it stands. For plain Arc-Kayles that search is the faster,
    /// unless half the vertices are gone.
    pub fn improves(&self, net: &Net) -> bool {
        let left: usize = self.parts.iter().map(Net::order).sum();
        if net.is_unit() { 2 * left <= net.order() } else { left < net.order() || self.rank > 0 }
    }

    pub fn value(&self, convention: Convention, context: &SolveContext) -> Result<u32> {
        let terminal = if self.parts.is_empty() { convention.terminal_value() } else { 0 };
        self.parts.iter().try_fold(self.nimber ^ terminal, |sum, part| {
            let value = context.engine.value(&Listed::reduced(part.clone().unlooped()), convention)?;
            Ok(sum ^ value.integer().to_u32().expect("a value below the number of edges"))
        })
    }
}

/// Lowers the weight of a looped vertex that outweighs the rest, by whole periods.
fn shorten(net: &mut Net) -> bool {
    let total: BigUint = net.weights.iter().sum();
    let Some(vertex) = (0..net.order()).filter(|&v| net.loops[v]).max_by_key(|&v| &net.weights[v]) else {
        return false;
    };
    let start = (total - &net.weights[vertex]) * 3u32;
    let long = net.weights[vertex] > &start + 1u32;
    if long {
        net.weights[vertex] = (&net.weights[vertex] - &start) % 2u32 + start;
    }
    long
}

/// Gives the wanted edges, by valuing the option of each. Those between the same twins have the same option.
pub fn picks_to(
    net: &Net,
    goal: Goal,
    context: &SolveContext,
    pick: &mut dyn FnMut(usize, usize) -> Flow,
) -> Result<&'static Theorem> {
    let ((merged, places), mut verdicts, mut rank) = (net.merged(), HashMap::new(), 0);
    for (u, v) in net.edges() {
        let edge = (places[u].min(places[v]), places[u].max(places[v]));
        let wanted = match verdicts.get(&edge) {
            Some(&wanted) => wanted,
            None => {
                let option = Valuation::of(merged.after(edge), goal.convention, context)?;
                rank = rank.max(option.rank);
                *verdicts
                    .entry(edge)
                    .or_insert(*goal.value == u64::from(option.value(goal.convention, context)?))
            }
        };
        if wanted && pick(u, v).is_break() {
            break;
        }
    }
    Ok(RANKED[rank])
}

//! The three definitions as clauses, with exactly one model for each thing that is defined.
//!
//! Each vertex owns some consecutive variables. Every clause lies within one vertex and those near it.

use grundy_core::{Budget, Lease, Result};

use super::What;
use super::formula::{Clauses, Formula, Literal, not, yes};
use super::lists::{Lists, poll_at, too_many};
use crate::Graph;

/// For each vertex x, the ball B_radius(x) in increasing order. It never has x.
fn balls(arcs: &Lists, radius: usize, budget: &Budget) -> Result<Lists> {
    let (mut balls, mut ball) = (Lists::new(budget), Vec::new());
    let mut seen_from = vec![u32::MAX; arcs.count() as usize];
    for x in 0..arcs.count() {
        budget.poll()?;
        ball.clear();
        ball.push(x);
        seen_from[x as usize] = x;
        let (mut next, mut distance) = (0, 0);
        while distance < radius && next < ball.len() {
            for at in std::mem::replace(&mut next, ball.len())..ball.len() {
                let new = |&&y: &&u32| std::mem::replace(&mut seen_from[y as usize], x) != x;
                ball.extend(arcs[ball[at]].iter().filter(new));
            }
            distance += 1;
        }
        ball[1..].sort_unstable();
        balls.push(&ball[1..])?;
    }
    Ok(balls)
}

/// Upper bounds on a Grundy function. A value t needs t vertices of the ball that can take 0 to t-1.
fn ceilings(reach: &Lists, budget: &Budget) -> Result<Vec<u32>> {
    let mut ceilings: Vec<u32> = (0..reach.count()).map(|x| reach[x].len() as u32).collect();
    let mut below = Vec::new();
    for x in (0..reach.count()).rev().chain(0..reach.count()) {
        budget.poll()?;
        below.clear();
        below.extend(reach[x].iter().map(|&y| ceilings[y as usize]));
        below.sort_unstable();
        ceilings[x as usize] = below.iter().fold(0, |t, &ceiling| t + u32::from(ceiling >= t));
    }
    Ok(ceilings)
}

/// What a digraph demands of a set or a function.
pub struct Conditions {
    what: What,
    /// B_(k-1), whose vertices differ from the centre.
    apart: Lists,
    /// B_l, whose vertices absorb the centre.
    reach: Lists,
    /// For semikernels, the tails of the arcs into each vertex that have no opposite arc.
    callers: Lists,
    /// For Grundy functions, a bound on each value.
    ceilings: Vec<u32>,
    /// The first variable of each vertex.
    first: Vec<u32>,
    _lease: Lease,
}

impl Conditions {
    pub fn new(digraph: &Graph, what: What, budget: &Budget) -> Result<Self> {
        let order = u32::try_from(digraph.order).map_err(|_| too_many())?;
        let lease = budget.lease(24 * digraph.order)?;
        let arcs = Lists::grouped(order, digraph.edges.iter().map(|&(u, v)| (u as u32, v as u32)), budget)?;
        let (k, l) = what.distances();
        let (apart, reach) = (balls(&arcs, k - 1, budget)?, balls(&arcs, l, budget)?);
        let (mut callers, mut bounds) = (Lists::new(budget), Vec::new());
        match what {
            What::Kernels { .. } => {}
            What::Semikernels => {
                let one_way = reach.pairs().filter(|&(u, v)| !reach.has(v, u));
                callers = Lists::grouped(order, one_way.map(|(u, v)| (v, u)), budget)?;
            }
            What::GrundyFunctions { .. } => bounds = ceilings(&reach, budget)?,
        }
        let first = vec![0; digraph.order];
        Ok(Self { what, apart, reach, callers, ceilings: bounds, first, _lease: lease })
    }

    /// The larger of the two balls of each vertex.
    pub fn near(&self) -> &Lists {
        if self.apart.size() > self.reach.size() { &self.apart } else { &self.reach }
    }

    /// The variables of a vertex in the latest formula.
    pub fn variables(&self, x: u32) -> std::ops::Range<u32> {
        self.first[x as usize]..self.first[x as usize] + self.width(x)
    }

    fn width(&self, x: u32) -> u32 {
        match self.what {
            What::Kernels { .. } => 1,
            What::Semikernels => 1 + u32::from(self.callers[x].len() > 1),
            What::GrundyFunctions { .. } => (2 * self.ceilings[x as usize]).saturating_sub(1).max(1),
        }
    }

    /// x is in the set.
    fn member(&self, x: u32) -> Literal {
        yes(self.first[x as usize])
    }

    /// g(x) = t, unless t is past the ceiling.
    fn equals(&self, x: u32, t: u32) -> Option<Literal> {
        let ceiling = self.ceilings[x as usize];
        match t {
            0 => Some(self.member(x)),
            _ if t < ceiling => Some(yes(self.first[x as usize] + 2 * t - 1)),
            _ => (t == ceiling).then(|| self.exceeds(x, t - 1)),
        }
    }

    /// g(x) > t, for t below the ceiling. Its variable is g(x) <= t, so that trying "true" first gives low values.
    fn exceeds(&self, x: u32, t: u32) -> Literal {
        not(yes(self.first[x as usize] + 2 * t))
    }

    /// The formula whose variables are numbered along this order of the vertices, unless it plainly has no model.
    pub fn formula(&mut self, order: &[u32], budget: &Budget) -> Result<Option<Formula>> {
        let mut variables = 0u32;
        for &x in order {
            self.first[x as usize] = variables;
            variables = variables.checked_add(self.width(x)).filter(|&n| n < 1 << 30).ok_or_else(too_many)?;
        }
        let mut clauses = Clauses::new(budget);
        match self.what {
            What::Kernels { .. } => self.kernel(&mut clauses)?,
            What::Semikernels => self.semikernel(&mut clauses)?,
            What::GrundyFunctions { .. } => self.grundy_function(&mut clauses)?,
        }
        Formula::new(variables, clauses, budget)
    }

    fn independent(&self, clauses: &mut Clauses) -> Result<()> {
        self.apart.edges().try_for_each(|(x, y)| clauses.add(&[not(self.member(x)), not(self.member(y))]))
    }

    /// A literal holds, or one of these vertices is in the set.
    fn or_member(&self, literal: Literal, vertices: &[u32]) -> Vec<Literal> {
        vertices.iter().map(|&y| self.member(y)).chain([literal]).collect()
    }

    fn kernel(&self, clauses: &mut Clauses) -> Result<()> {
        self.independent(clauses)?;
        (0..self.reach.count()).try_for_each(|x| clauses.add(&self.or_member(self.member(x), &self.reach[x])))
    }

    /// The empty set is a model too.
    fn semikernel(&self, clauses: &mut Clauses) -> Result<()> {
        self.independent(clauses)?;
        for x in 0..self.reach.count() {
            // An arc from the set to x needs an answer. An arc with an opposite has one.
            let called = match &self.callers[x] {
                [] => continue,
                &[caller] => self.member(caller),
                callers => {
                    let called = yes(self.first[x as usize] + 1);
                    callers.iter().try_for_each(|&y| clauses.add(&[not(self.member(y)), called]))?;
                    clauses.add(&self.or_member(not(called), callers))?;
                    called
                }
            };
            clauses.add(&self.or_member(not(called), &self.reach[x]))?;
        }
        Ok(())
    }

    fn grundy_function(&self, clauses: &mut Clauses) -> Result<()> {
        for (x, y) in self.apart.edges() {
            for (a, b) in (0..).map_while(|t| self.equals(x, t).zip(self.equals(y, t))) {
                clauses.add(&[not(a), not(b)])?;
            }
        }
        for (x, &ceiling) in (0..).zip(&self.ceilings) {
            if ceiling == 0 {
                clauses.add(&[self.member(x)])?;
            }
            for t in 0..ceiling {
                let above = self.exceeds(x, t);
                let takers = self.reach[x].iter().filter_map(|&y| self.equals(y, t));
                clauses.add(&takers.chain([not(above)]).collect::<Vec<_>>())?;
                if t > 0 {
                    // g(x) >= t if and only if exactly one of g(x) = t and g(x) > t.
                    let (from, at) = (self.exceeds(x, t - 1), self.equals(x, t).expect("below the ceiling"));
                    clauses.add(&[not(from), at, above])?;
                    for pair in [[not(at), from], [not(above), from], [not(at), not(above)]] {
                        clauses.add(&pair)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The members of the set, or the value at each vertex, in a model.
    pub fn read(&self, model: &Formula, found: &mut Vec<usize>, budget: &Budget) -> Result<()> {
        found.clear();
        for x in 0..self.reach.count() {
            poll_at(x as usize, budget)?;
            if let What::GrundyFunctions { .. } = self.what {
                let below = (0..self.ceilings[x as usize]).take_while(|&t| model.holds(self.exceeds(x, t)));
                found.push(below.count());
            } else if model.holds(self.member(x)) {
                found.push(x as usize);
            }
        }
        Ok(())
    }
}

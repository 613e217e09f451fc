//! Clauses over Boolean variables, and a partial assignment that draws their consequences.

use grundy_core::{Budget, Lease, Result};

use super::lists::{Lists, poll_at};

/// `2v` says that the variable `v` is true, and `2v+1` that it is false.
pub type Literal = u32;

pub fn yes(variable: u32) -> Literal {
    2 * variable
}

pub fn not(literal: Literal) -> Literal {
    literal ^ 1
}

/// Clauses as they are written down. None is empty, and none has a variable twice.
pub struct Clauses {
    units: Vec<Literal>,
    pairs: Vec<[Literal; 2]>,
    long: Lists,
    lease: Lease,
    budget: Budget,
}

impl Clauses {
    pub fn new(budget: &Budget) -> Self {
        let (long, lease) = (Lists::new(budget), budget.empty_lease());
        Self { units: Vec::new(), pairs: Vec::new(), long, lease, budget: budget.clone() }
    }

    /// Demands one of these literals.
    pub fn add(&mut self, clause: &[Literal]) -> Result<()> {
        poll_at(self.units.len() + self.pairs.len() + self.long.count() as usize, &self.budget)?;
        match *clause {
            [a] => self.lease.reserve(&mut self.units, 1).map(|()| self.units.push(a)),
            [a, b] => self.lease.reserve(&mut self.pairs, 1).map(|()| self.pairs.push([a, b])),
            _ => self.long.push(clause),
        }
    }
}

/// How many literals of a long clause are true, and how many are not false.
#[derive(Clone, Copy)]
pub struct Tally {
    pub met: u32,
    pub left: u32,
}

/// Clauses under a partial assignment. Between calls, no unmet clause has fewer than two free literals.
pub struct Formula {
    /// For each literal, those that it implies by the clauses of two.
    pub implied: Lists,
    /// The clauses of three literals or more.
    pub long: Lists,
    /// For each literal, the long clauses that have it.
    pub uses: Lists,
    pub tallies: Vec<Tally>,
    holds: Vec<bool>,
    /// The true literals, in the order in which they were set.
    trail: Vec<Literal>,
    _lease: Lease,
}

impl Formula {
    /// The formula with all that its unit clauses force, unless they clash.
    pub fn new(variables: u32, clauses: Clauses, budget: &Budget) -> Result<Option<Self>> {
        let Clauses { units, pairs, long, lease: _written, .. } = clauses;
        let implications = pairs.iter().flat_map(|&[a, b]| [(not(a), b), (not(b), a)]);
        let implied = Lists::grouped(2 * variables, implications, budget)?;
        let uses = Lists::grouped(2 * variables, long.pairs().map(|(c, literal)| (literal, c)), budget)?;
        let lease = budget.lease(8 * long.count() as usize + 6 * variables as usize)?;
        let tallies = (0..long.count()).map(|c| Tally { met: 0, left: long[c].len() as u32 }).collect();
        let (holds, trail) = (vec![false; 2 * variables as usize], Vec::with_capacity(variables as usize));
        let mut formula = Self { implied, long, uses, tallies, holds, trail, _lease: lease };
        for unit in units {
            if !formula.assume(unit, budget)? {
                return Ok(None);
            }
        }
        Ok(Some(formula))
    }

    pub fn variables(&self) -> u32 {
        self.implied.count() / 2
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal as usize]
    }

    #[inline]
    pub fn is_free(&self, literal: Literal) -> bool {
        !self.holds(literal) && !self.holds(not(literal))
    }

    /// A state to [`undo`](Self::undo) to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Makes a literal true, and all that follows by unit propagation. If that fails, it must be undone.
    pub fn assume(&mut self, literal: Literal, budget: &Budget) -> Result<bool> {
        let mut next = self.mark();
        if !self.set(literal) {
            return Ok(false);
        }
        while let Some(&literal) = self.trail.get(next) {
            poll_at(next, budget)?;
            next += 1;
            for at in 0..self.implied[literal].len() {
                if !self.set(self.implied[literal][at]) {
                    return Ok(false);
                }
            }
            for at in 0..self.uses[not(literal)].len() {
                let clause = self.uses[not(literal)][at];
                if let Tally { met: 0, left: 0 | 1 } = self.tallies[clause as usize] {
                    let Some(&last) = self.long[clause].iter().find(|&&other| self.is_free(other)) else {
                        return Ok(false);
                    };
                    self.set(last);
                }
            }
        }
        Ok(true)
    }

    #[inline]
    fn set(&mut self, literal: Literal) -> bool {
        if self.is_free(literal) {
            self.holds[literal as usize] = true;
            self.trail.push(literal);
            self.uses[literal].iter().for_each(|&c| self.tallies[c as usize].met += 1);
            self.uses[not(literal)].iter().for_each(|&c| self.tallies[c as usize].left -= 1);
        }
        self.holds(literal)
    }

    pub fn undo(&mut self, mark: usize) {
        for literal in self.trail.drain(mark..) {
            self.holds[literal as usize] = false;
            self.uses[literal].iter().for_each(|&c| self.tallies[c as usize].met -= 1);
            self.uses[not(literal)].iter().for_each(|&c| self.tallies[c as usize].left += 1);
        }
    }

    /// A guess at how much a literal would force: the unmet clauses that it shortens, the short ones above all.
    pub fn force(&self, literal: Literal) -> u64 {
        let pairs = self.implied[literal].iter().filter(|&&other| self.is_free(other)).count() as u64;
        let long = self.uses[not(literal)].iter().map(|&c| self.tallies[c as usize]);
        let weight = |tally: Tally| if tally.met == 0 { 256 >> tally.left.min(8) } else { 0 };
        64 * pairs + long.map(weight).sum::<u64>()
    }
}

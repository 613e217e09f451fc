//! What is left of a formula, as parts that share no variable.

use grundy_core::{Budget, Lease, Result};

use super::formula::{Formula, not, yes};
use super::lists::poll_at;

/// Some free variables, closed under the unmet clauses.
///
/// Its key is exact. A clause whose variables are all in the part is unmet, so the variables and the unmet
/// clauses that have lost a literal determine all that is demanded.
#[derive(Default)]
pub struct Part {
    /// The start and the end of each run of variables, and then those shortened clauses, increasing.
    pub key: Vec<u32>,
    /// The number of variables.
    pub size: usize,
    runs: usize,
}

impl Part {
    /// Every variable, free or not, to be split.
    pub fn whole(formula: &Formula) -> Self {
        Self { key: vec![0, formula.variables()], size: formula.variables() as usize, runs: 1 }
    }

    pub fn variables(&self) -> impl Iterator<Item = u32> + '_ {
        self.key[..2 * self.runs].chunks_exact(2).flat_map(|run| run[0]..run[1])
    }

    fn push(&mut self, variable: u32) {
        self.size += 1;
        match self.key.last_mut() {
            Some(end) if *end == variable => *end += 1,
            _ => {
                self.key.extend([variable, variable + 1]);
                self.runs += 1;
            }
        }
    }

    /// The memory that it takes, with two counts of its models.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 4 * self.key.capacity() + self.size / 4 + 64
    }
}

/// Ends the runs in a key. No variable or clause has this number.
const DIVIDER: u32 = u32::MAX;

pub struct Splitter {
    /// For each variable and each long clause, the last part that it was found in. Parts are numbered for ever.
    variables: Vec<u64>,
    clauses: Vec<u64>,
    parts: u64,
    stack: Vec<u32>,
    shortened: Vec<(u32, u32)>,
    _lease: Lease,
}

impl Splitter {
    pub fn new(formula: &Formula, budget: &Budget) -> Result<Self> {
        let (variables, clauses) = (formula.variables() as usize, formula.long.count() as usize);
        let lease = budget.lease(16 * variables + 24 * clauses)?;
        let (variables, clauses) = (vec![0; variables], vec![0; clauses]);
        Ok(Self { variables, clauses, parts: 0, stack: Vec::new(), shortened: Vec::new(), _lease: lease })
    }

    /// The parts that the free variables of `whole` fall into, largest first.
    pub fn split(&mut self, whole: &Part, formula: &Formula, budget: &Budget) -> Result<Vec<Part>> {
        let (first, mut parts) = (self.parts + 1, Vec::new());
        self.stack.clear();
        self.shortened.clear();
        for variable in whole.variables().filter(|&variable| formula.is_free(yes(variable))) {
            if self.variables[variable as usize] < first {
                self.flood(variable, parts.len() as u32, formula, budget)?;
                parts.push(Part::default());
            }
            parts[(self.variables[variable as usize] - first) as usize].push(variable);
        }
        parts.iter_mut().for_each(|part| part.key.push(DIVIDER));
        self.shortened.sort_unstable();
        self.shortened.iter().for_each(|&(clause, part)| parts[part as usize].key.push(clause));
        parts.sort_by_key(|part| std::cmp::Reverse(part.size));
        Ok(parts)
    }

    fn flood(&mut self, seed: u32, part: u32, formula: &Formula, budget: &Budget) -> Result<()> {
        self.parts += 1;
        let (number, mut step) = (self.parts, 0);
        self.variables[seed as usize] = number;
        self.stack.push(seed);
        while let Some(variable) = self.stack.pop() {
            poll_at(step, budget)?;
            step += 1;
            let mut reach = |literals: &[u32]| {
                for &literal in literals {
                    let found_in = &mut self.variables[literal as usize / 2];
                    if *found_in != number && formula.is_free(literal) {
                        *found_in = number;
                        self.stack.push(literal / 2);
                    }
                }
            };
            for literal in [yes(variable), not(yes(variable))] {
                reach(&formula.implied[literal]);
                for &clause in &formula.uses[literal] {
                    let tally = formula.tallies[clause as usize];
                    if tally.met == 0
                        && std::mem::replace(&mut self.clauses[clause as usize], number) != number
                    {
                        reach(&formula.long[clause]);
                        if (tally.left as usize) < formula.long[clause].len() {
                            self.shortened.push((clause, part));
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

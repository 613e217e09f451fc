//! The two ways to compute a heap of i-Mark, and what they keep for the next heap of a family.

use grundy_core::{
    Algorithm, Convention, Error, Goal, Result, Sink, SolveContext, Source, Value, show_bytes,
};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::closed::log2;
use super::converge::{Candidates, Convergence, Findings, Windows};
use super::table::Table;
use super::{CONVERGE, Heap, Step};

/// A step of the convergence method takes as long as about this many cells of the table.
const STEP_COST: u64 = 8;

/// The steps that a window is expected to take.
const WINDOW_STEPS: u64 = 256;

struct Kept {
    table: Table,
    /// What convergence has cost so far. Once a family has spent the price of the table, it buys the table.
    spent: u64,
}

/// The members of a sorted set that a table could ever use.
fn tabulable(set: &[BigUint]) -> impl Iterator<Item = usize> {
    set.iter().map_while(|member| member.to_usize().filter(|&member| member <= Table::MAX_HEAP))
}

fn with_kept<T>(
    heap: &Heap,
    convention: Convention,
    context: &SolveContext,
    work: impl FnOnce(&mut Kept) -> T,
) -> T {
    let (s, d): (Vec<_>, Vec<_>) =
        (tabulable(&heap.subtrahends).collect(), tabulable(&heap.divisors).collect());
    context.with_kept(&format!("{s:?}{d:?}{convention}"), |kept| {
        work(
            kept.get_or_insert_with(|| Kept {
                table: Table::new(s, d, convention, context.budget),
                spent: 0,
            }),
        )
    })
}

pub struct Tabulation<'a>(pub &'a Heap, pub Convention);

impl Tabulation<'_> {
    /// The heap, if a table that reaches it fits the budget.
    fn size(&self, context: &SolveContext) -> Result<usize> {
        let n = self.0.n.to_usize().filter(|&n| n < Table::MAX_HEAP);
        let n = n.ok_or_else(|| Error::budget("its table needs more memory than any machine has"))?;
        let options = tabulable(&self.0.subtrahends).count() + tabulable(&self.0.divisors).count();
        let bytes = (n + 1) * Table::cell_bytes(options);
        if bytes > context.budget.memory() {
            let (needed, memory) = (show_bytes(bytes), show_bytes(context.budget.memory()));
            return Err(Error::budget(format!(
                "its table needs {needed}, and the memory budget is {memory}"
            )));
        }
        Ok(n)
    }

    fn with_table<T>(&self, context: &SolveContext, read: impl FnOnce(&Table, usize) -> T) -> Result<T> {
        let n = self.size(context)?;
        with_kept(self.0, self.1, context, |kept| {
            if n >= kept.table.count() {
                kept.spent = 0;
                kept.table.reach(n, context.budget)?;
            }
            Ok(read(&kept.table, n))
        })
    }
}

impl Algorithm for Tabulation<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        // The refusal is reported only when no other way has answered.
        let n = self
            .size(context)
            .map_err(|why| Error::budget(format!("the convergence method does not settle it; {why}")))?;
        let missing =
            |kept: &mut Kept| ((n + 1).saturating_sub(kept.table.count()) as u64).saturating_sub(kept.spent);
        Ok(with_kept(self.0, self.1, context, missing))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        self.with_table(context, |table, n| Some((Value::new(table.value(n)), Source::Table)))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        self.with_table(context, |table, _| {
            let value = |step: Step| table.value(self.0.after(step).to_usize().expect("a smaller heap"));
            self.0.give(|step| *goal.value == value(step), to);
            Some(Source::Table)
        })
    }
}

pub struct Converging<'a>(pub &'a Heap, pub Convention);

impl Converging<'_> {
    pub fn method(&self) -> Option<Convergence<'_>> {
        let (subtrahends, divisors) = self.0.in_play();
        Convergence::new(subtrahends, divisors)
    }

    fn run(&self, context: &SolveContext, enough: impl Fn(&Findings) -> bool) -> Result<Option<Findings>> {
        let Some(mut method) = self.method() else { return Ok(None) };
        // It is not worth more than a part of the table's time.
        let allowance = Tabulation(self.0, self.1)
            .size(context)
            .map_or(u64::MAX, |n| n as u64 / (4 * STEP_COST) + (1 << 16));
        with_kept(self.0, self.1, context, |kept| {
            let findings = method.run(&self.0.n, &mut kept.table, allowance, context.budget, enough);
            kept.spent = kept.spent.saturating_add(method.steps * STEP_COST);
            findings
        })
    }
}

impl Algorithm for Converging<'_> {
    fn cost(&self, context: &SolveContext) -> Result<u64> {
        let (divisors, bits) = (self.0.in_play().1, self.0.n.bits() as f64);
        // The products of divisors up to n are the lattice points of a simplex. Those of coprime divisors are distinct.
        let volume = |divisors: &mut dyn Iterator<Item = &BigUint>| {
            divisors.zip(1..).map(|(d, rank)| (bits / log2(d) / f64::from(rank)).max(1.0)).product::<f64>()
        };
        let mut coprime: Vec<&BigUint> = Vec::new();
        for d in divisors.iter().take_while(|d| d.bits() <= 64) {
            if coprime.iter().all(|other| other.gcd(d).bits() == 1) {
                coprime.push(d);
            }
        }
        let least = volume(&mut coprime.into_iter());
        if least * Windows::bytes_each(divisors.len()) as f64 > context.budget.memory() as f64 {
            return Err(Error::budget(
                "the convergence method needs more windows than the memory budget holds",
            ));
        }
        Ok((volume(&mut divisors.iter()) as u64).saturating_mul(WINDOW_STEPS * STEP_COST))
    }

    fn value(&mut self, context: &SolveContext) -> Result<Option<(Value, Source)>> {
        let findings = self.run(context, |findings| findings.below[0].is_power_of_two())?;
        Ok(findings
            .map(|findings| (Value::new(findings.below[0].trailing_zeros()), Source::Theorem(&CONVERGE))))
    }

    fn moves_to(&mut self, goal: Goal, context: &SolveContext, to: Sink) -> Result<Option<Source>> {
        let wanted: Candidates =
            goal.value.to_u64().filter(|&value| value < 64).map_or(0, |value| 1 << value);
        let candidates = |findings: &Findings, step: Step| match step {
            Step::Subtract(index) => {
                findings.below[self.0.subtrahends[index].to_usize().expect("a short step")]
            }
            Step::Divide(index) => findings.quotients[index],
        };
        let findings = self.run(context, |findings| {
            let options = || self.0.steps().map(|step| candidates(findings, step));
            options().all(|option| option == wanted || option & wanted == 0)
                || !goal.all && options().any(|option| option == wanted)
        })?;
        Ok(findings.map(|findings| {
            self.0.give(|step| candidates(&findings, step) == wanted, to);
            Source::Theorem(&CONVERGE)
        }))
    }
}

//! A proved period, for a game on one heap whose moves take bounded amounts.
//!
//! The rule is run on the heap M q + r, for each remainder r and all large q. If every option is then the same heap less a
//! fixed amount, or the end of the game, the value of a large heap follows from r and the last few values. So once those
//! come again, all that follows does.

use grundy_core::{Budget, Convention, Data, Period, ProofStatus, Result, SolveContext, Theorem};
use num_traits::ToPrimitive;

use crate::cells::{QUICK, arguments, call_of, with_runner};
use crate::game::Own;
use crate::interpret::Value;
use crate::key::{self, Reader};
use crate::symbolic::bdd::Bdds;
use crate::symbolic::{Demands, Linear, Runner, Symbolic, obstacle};

const BOUNDED_TAKES: Theorem = Theorem {
    id: "rules/bounded-takes",
    statement: "If the moves from every large heap take amounts of at most k, which depend only on its remainder by M, then the \
                values are periodic once k of them in a row come again at a distance that M divides.",
    status: ProofStatus::Period,
};

/// The modulus, the heaps that are solved one by one before the pattern of moves begins, the heaps in all, and the
/// options that are looked at.
const MAX_MODULUS: i64 = 1 << 12;
const MAX_FIRST: i64 = 1 << 18;
const MAX_HEAPS: usize = 1 << 26;
const MAX_STEPS: usize = 1 << 29;

/// The amounts that can be taken from the heaps of each remainder, from `first` on. A move that ends the game takes none.
struct Takes {
    by_remainder: Vec<Vec<Option<usize>>>,
    first: usize,
    most: usize,
}

fn takes_at(game: &Own, slot: usize, heap: Linear, runner: &mut Runner) -> Result<Vec<Option<usize>>> {
    let (mut given, mut takes) = (arguments(game, &game.key), Vec::new());
    given[slot] = Symbolic::Linear(heap);
    let unbounded = || obstacle("a move does not take a bounded amount");
    let returned = runner.run_game(game.instance.game, given, &mut |runner, option| {
        takes.push(match call_of(game, &option, runner)?.as_ref().map(|arguments| &arguments[slot]) {
            None => None,
            Some(Symbolic::Linear(left)) if left.slope == heap.slope => {
                let taken =
                    heap.offset.checked_sub(left.offset).filter(|taken| (1..MAX_FIRST).contains(taken));
                Some(taken.ok_or_else(unbounded)? as usize)
            }
            Some(_) => return Err(unbounded()),
        });
        Ok(())
    })?;
    returned
        .iter()
        .all(|(_, value)| matches!(value.known(), Some(Value::None)))
        .then_some(takes)
        .ok_or_else(unbounded)
}

impl Takes {
    fn of(game: &Own, slot: usize, budget: &Budget) -> Result<Option<Self>> {
        let (bdds, mut modulus) = (Bdds::new(8 * QUICK.steps), 1);
        while modulus <= MAX_MODULUS {
            let mut demands = Demands::default();
            let found = with_runner(game, &bdds, budget, |runner| {
                let all = (0..modulus)
                    .map(|offset| takes_at(game, slot, Linear { slope: modulus, offset }, runner));
                let all = all.collect::<Result<Vec<_>>>();
                demands = runner.demands;
                all
            });
            budget.poll()?;
            match (found, demands.modulus) {
                (Ok(by_remainder), _) => {
                    let most = by_remainder.iter().flatten().flatten().copied().max().unwrap_or(1);
                    let first = demands.least.saturating_mul(modulus).max(most as i64);
                    return Ok((first <= MAX_FIRST).then_some(Self {
                        by_remainder,
                        first: first as usize,
                        most,
                    }));
                }
                (Err(_), Some(factor)) => modulus = modulus.saturating_mul(factor),
                (Err(_), None) => break,
            }
        }
        Ok(None)
    }

    /// Goes on from the values of the first heaps, with Brent's search for a cycle.
    fn period(
        &self,
        mut values: Vec<u32>,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<Period>> {
        let (modulus, end) = (self.by_remainder.len(), u32::from(convention == Convention::Misere));
        let (mut anchor, mut steps, mut lease) = (self.first, 0, budget.empty_lease());
        // Each value has the last heap that was found to have an option of it.
        let mut seen = vec![usize::MAX; self.by_remainder.iter().map(Vec::len).max().unwrap_or(0) + 1];
        for heap in self.first..MAX_HEAPS {
            let takes = &self.by_remainder[heap % modulus];
            for value in takes.iter().map(|take| take.map_or(end, |take| values[heap - take])) {
                seen.get_mut(value as usize).into_iter().for_each(|last| *last = heap);
            }
            lease.reserve(&mut values, 1)?;
            values.push(if takes.is_empty() {
                end
            } else {
                seen.iter().take_while(|&&last| last == heap).count() as u32
            });
            let (next, mut alike) = (heap + 1, 0);
            if (next - anchor).is_multiple_of(modulus) {
                alike =
                    (1..=self.most).take_while(|back| values[next - back] == values[anchor - back]).count();
            }
            if alike == self.most {
                let start = anchor - self.most;
                return Ok(Some(Period::least(
                    |heap| values[heap as usize],
                    0,
                    start as u64,
                    (next - anchor) as u64,
                    0,
                )));
            }
            anchor = if next >= 2 * anchor { next } else { anchor };
            steps += takes.len() + alike + 1;
            if steps > MAX_STEPS {
                break;
            } else if heap.is_multiple_of(256) {
                budget.poll()?;
            }
        }
        Ok(None)
    }
}

fn count_integers(data: &Data) -> usize {
    match data {
        Data::Int(_) => 1,
        Data::List(items) | Data::Tuple(items) => items.iter().map(count_integers).sum(),
        Data::Call(call) => call.args.iter().map(|arg| count_integers(&arg.data)).sum(),
        _ => 0,
    }
}

/// The slot of the one argument that moves change, if that is the integer at this place of the call.
fn heap_slot(game: &Own, place: usize) -> Option<usize> {
    let mut changing = (0..game.instance.fixed.len()).filter(|&slot| game.instance.fixed[slot].is_none());
    let (slot, mut reader) = (changing.next().filter(|_| changing.next().is_none())?, Reader::new(&game.key));
    reader.number();
    let (size, args) = (Data::Int(reader.try_number()?.into()), &game.call.args);
    let &[own] = &Vec::from_iter((0..args.len()).filter(|&index| args[index].data == size))[..] else {
        return None;
    };
    (args[..own].iter().map(|arg| count_integers(&arg.data)).sum::<usize>() == place).then_some(slot)
}

/// The least period of the values as the integer at this place of the call runs from 0, if it can be proved.
pub fn prove(
    game: &Own,
    place: usize,
    convention: Convention,
    context: &SolveContext,
) -> Result<Option<(Period, &'static Theorem)>> {
    let Some(slot) = heap_slot(game, place).filter(|_| game.is_pure_and_valued()) else { return Ok(None) };
    let Some(takes) = Takes::of(game, slot, context.budget)? else { return Ok(None) };
    let value = |heap: usize| {
        let mut key = Vec::new();
        [game.instance.game, heap].into_iter().for_each(|n| key::put_number(n as i64, &mut key));
        context.engine.value(&game.at(key, context.budget).ok()?, convention).ok()?.integer().to_u32()
    };
    // A small heap may be no position. Then the period is only observed, from where the positions begin.
    let first = (0..takes.first).map(value).collect::<Option<_>>().filter(|_| game.is_pure_and_valued());
    context.budget.poll()?;
    let period = first.map(|values| takes.period(values, convention, context.budget)).transpose()?.flatten();
    Ok(period.map(|period| (period, &BOUNDED_TAKES)))
}

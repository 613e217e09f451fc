//! The moves of a rule, each as a condition and a change of cells.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::{Budget, Error, Result};

use super::Effort;
use super::layout::{Layout, arguments};
use crate::game::Own;
use crate::interpret::{Value, make_lasting};
use crate::symbolic::bdd::{Bdd, Bdds, FALSE, TRUE};
use crate::symbolic::{Count, Runner, Source, Symbolic, obstacle, too_many};

const MAX_CELLS: usize = 1024;
const MAX_MOVES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    Set,
    Clear,
    Flip,
}

/// What a move does, by rising cell.
pub type Effect = Vec<(u32, Change)>;

pub struct Moves {
    pub start: Vec<bool>,
    /// The condition of each move. Two yields with one effect are one move, and their order is that of the effects.
    pub conditions: BTreeMap<Effect, Bdd>,
    /// The condition of a move that ends the game. A win counts as one.
    pub ending: Bdd,
    /// The settings of the cells in which each square has one value. Play never leaves them.
    pub valid: Bdd,
}

/// Why a rule has given no moves.
pub enum Failure {
    /// The interpreter has used up its steps.
    Slow,
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Other(error)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Slow => Error::budget("the rule takes too long to list the moves of one position"),
            Failure::Other(error) => error,
        }
    }
}

pub fn check_steps(bdds: &Bdds) -> Result<()> {
    if bdds.is_spent() { Err(too_many()) } else { Ok(()) }
}

pub fn with_runner<T: Send>(
    game: &Own,
    bdds: &Bdds,
    budget: &Budget,
    work: impl FnOnce(&mut Runner) -> Result<T>,
) -> Result<T> {
    let script = &game.file.pool.program.script;
    game.machine(false, budget)?.with_spare_vm(budget, |vm| {
        vm.state.patience = Some(bdds.steps_left().saturating_mul(4).try_into().unwrap_or(isize::MAX));
        work(&mut Runner::new(vm, script, bdds, budget))
    })
}

/// The arguments of an option, which must be one call to the same game. A move that ends the game has none.
pub fn call_of(game: &Own, option: &Symbolic, runner: &mut Runner) -> Result<Option<Vec<Symbolic>>> {
    let known = |values: &[Value]| {
        make_lasting(values);
        values.iter().cloned().map(Symbolic::Known).collect()
    };
    let call = match option {
        Symbolic::Known(Value::Int(0)) => return Ok(None),
        Symbolic::Iterator(iterator) if !runner.may(iterator.used.get()) => match &iterator.source {
            Source::Call(function, arguments, _) => Some((*function, arguments.clone())),
            Source::Known(value) => {
                runner.vm.with_call(value, |_, function, values| (function, known(values)))
            }
            _ => None,
        },
        _ => None,
    };
    let call = call.filter(|call| call.0 == game.instance.game);
    call.map(|call| Some(call.1)).ok_or_else(|| obstacle("an option is not one call to the same game"))
}

/// Runs the rule until its layout grows no more.
pub fn derive(game: &Own, effort: Effort, budget: &Budget) -> Result<(Layout, Bdds, Moves), Failure> {
    if game.file.loopy {
        return Err(obstacle("its positions may come again").into());
    } else if game.file.pool.program.has_changed.load(Relaxed) {
        return Err(obstacle("a value of the top level has been changed").into());
    }
    let mut steps = effort.steps;
    let mut layout = with_runner(game, &Bdds::new(steps), budget, |runner| Layout::of(game, runner))?;
    loop {
        let bdds = Bdds::new(steps);
        let moves = with_runner(game, &bdds, budget, |runner| {
            runner.vm.state.patience = Some(effort.interpreted);
            let moves = Pass::run(game, &mut layout, runner);
            Ok(if runner.vm.state.patience < Some(0) {
                Err(Failure::Slow)
            } else {
                moves.map_err(Failure::Other)
            })
        });
        // Once the steps are spent, any other obstacle may be an effect of that.
        check_steps(&bdds)?;
        match moves?? {
            Some(moves) => return Ok((layout, bdds, moves)),
            None => steps = bdds.steps_left(),
        }
    }
}

/// One run of the rule.
struct Pass<'a> {
    game: &'a Own,
    layout: &'a mut Layout,
    /// For each cell, the condition that its square has one value.
    groups: Vec<Bdd>,
    has_grown: bool,
    moves: Moves,
}

impl<'a> Pass<'a> {
    /// It gives nothing if the layout has grown.
    fn run(game: &'a Own, layout: &'a mut Layout, runner: &mut Runner) -> Result<Option<Moves>> {
        let (bdds, (symbols, groups)) = (runner.bdds, layout.symbolic(game, runner)?);
        if groups.len() > MAX_CELLS {
            return Err(too_many());
        }
        let start =
            layout.fit(&arguments(game, &game.key), runner)?.cells.into_iter().map(|cell| cell == TRUE);
        let valid = bdds.all(groups.iter().copied());
        let moves = Moves { start: start.collect(), conditions: BTreeMap::new(), ending: FALSE, valid };
        let mut pass = Self { game, layout, groups, has_grown: false, moves };
        let returned = runner.run_game(game.instance.game, symbols, &mut |runner, option| {
            runner
                .test_cases(&option, &mut |runner, option| pass.take(option, runner).map(|()| TRUE))
                .map(drop)
        })?;
        // A verdict overrules the options.
        let mut verdicts = [FALSE; 2];
        for (path, value) in returned {
            runner.path = path;
            for (condition, value) in runner.outcomes(&value)?.into_iter().filter(|_| path != FALSE) {
                match value {
                    Value::None => {}
                    Value::Verdict(wins) => {
                        verdicts[usize::from(wins)] =
                            bdds.or(verdicts[usize::from(wins)], bdds.and(path, condition))
                    }
                    _ => return Err(obstacle("the game may return something other than a verdict")),
                }
            }
        }
        let (Self { mut moves, has_grown, .. }, goes_on) = (pass, !bdds.or(verdicts[0], verdicts[1]));
        moves.ending = bdds.or(verdicts[1], bdds.and(moves.ending, goes_on));
        moves.conditions.retain(|_, condition| {
            *condition = bdds.and(*condition, goes_on);
            bdds.meet(*condition, valid)
        });
        Ok((!has_grown).then_some(moves))
    }

    /// Takes an option, which is yielded on the path.
    fn take(&mut self, option: &Symbolic, runner: &mut Runner) -> Result<()> {
        let Some(arguments) = call_of(self.game, option, runner)? else {
            self.moves.ending = runner.bdds.or(self.moves.ending, runner.path);
            return Ok(());
        };
        let fit = self.layout.fit(&arguments, runner)?;
        self.has_grown |= fit.has_grown;
        if self.has_grown { Ok(()) } else { self.add(&fit.cells, runner) }
    }

    /// Adds the moves that lead to these cells. Where a cell changes at only some positions, those have a move of their own.
    fn add(&mut self, cells: &[Bdd], runner: &mut Runner) -> Result<()> {
        let (bdds, mut rest) = (runner.bdds, vec![(runner.path, 0, Effect::new())]);
        while let Some((mut condition, first, mut effect)) = rest.pop() {
            runner.spend(cells.len() / 4)?;
            for (cell, &new) in (0..).zip(cells).skip(first) {
                let old = bdds.cell(cell);
                if new == old {
                    continue;
                }
                let group = self.groups[cell as usize];
                let is = |condition, value| !bdds.meet(bdds.and(condition, group), bdds.xor(new, value));
                if is(condition, old) {
                    continue;
                }
                let change = |condition| {
                    let kinds = [(Change::Set, TRUE), (Change::Clear, FALSE), (Change::Flip, !old)];
                    kinds.into_iter().find(|kind| is(condition, kind.1)).map(|kind| kind.0)
                };
                if change(condition).is_none() {
                    rest.push((bdds.and(condition, !bdds.xor(new, old)), cell as usize + 1, effect.clone()));
                    condition = bdds.and(condition, bdds.xor(new, old));
                }
                effect.push((cell, change(condition).ok_or_else(too_many)?));
            }
            let own = self.moves.conditions.entry(effect).or_insert(FALSE);
            *own = bdds.or(*own, condition);
            if self.moves.conditions.len() > MAX_MOVES {
                return Err(too_many());
            }
        }
        Ok(())
    }
}

impl Moves {
    /// Whether a cell that has changed never changes back.
    pub fn is_monotone(&self) -> bool {
        let leaves = |&(cell, change): &(u32, Change)| {
            change == if self.start[cell as usize] { Change::Clear } else { Change::Set }
        };
        self.conditions.keys().flatten().all(leaves)
    }

    /// Whether play is seen to end. A pruned search might not meet a cycle, and the sum of games needs there to be none.
    pub fn play_ends(&self, bdds: &Bdds) -> bool {
        // Each move with the conditions under which it sets and clears each of its cells.
        let ways = |(effect, &condition): (&Effect, &Bdd)| {
            let way = |&(cell, change): &(u32, Change)| {
                let set = bdds.cell(cell);
                (
                    cell as usize,
                    [
                        if change == Change::Clear { FALSE } else { !set },
                        if change == Change::Set { FALSE } else { set },
                    ],
                )
            };
            (bdds.and(condition, self.valid), Vec::from_iter(effect.iter().map(way)))
        };
        let mut moves = Vec::from_iter(self.conditions.iter().map(ways));
        // A cell that goes only one way changes finitely often. So do the moves that must change such a cell, and the
        // same can then be said of the moves that are left.
        while !bdds.is_spent() {
            let (mut goes, before) = (vec![[false; 2]; self.start.len()], moves.len());
            for (condition, cells) in &moves {
                bdds.spend(cells.len());
                for (cell, ways) in cells {
                    (0..2).for_each(|way| goes[*cell][way] |= bdds.meet(*condition, ways[way]));
                }
            }
            moves.retain(|(condition, cells)| {
                let one_way = cells.iter().filter(|(cell, _)| goes[*cell] != [true; 2]);
                !bdds.implies(*condition, bdds.any(one_way.flat_map(|(_, ways)| *ways)))
            });
            if moves.len() == before {
                break;
            }
        }
        // Or each of those sets more cells than it clears, or each clears more than it sets.
        (0..2).any(|way| {
            moves.iter().all(|(condition, cells)| {
                let count = |way: usize| Count::of(cells.iter().map(|(_, ways)| ways[way]));
                bdds.implies(*condition, count(way).exceeds(&count(1 - way), bdds))
            })
        })
    }

    /// Words that differ for any two sets of moves.
    pub fn words(&self, bdds: &Bdds) -> Vec<u64> {
        let conditions =
            bdds.extract(&Vec::from_iter(self.conditions.values().copied().chain([self.ending])));
        let effect = |effect: &Effect| {
            Vec::from_iter(effect.iter().map(|&(cell, change)| u64::from(cell) << 2 | change as u64))
        };
        let effects = self.conditions.keys().flat_map(|own| effect(own).into_iter().chain([u64::MAX]));
        self.start.iter().map(|&cell| cell.into()).chain(effects).chain(conditions.words()).collect()
    }
}

//! The algorithm that walks the game tree: asks a search or the oracle about a start and its first moves.

use std::sync::Arc;

use grundy_core::{
    Algorithm, AnyGameGraph, Budget, Call, Convention, DynRuleset, Game, GameGraph, Goal, Identity, Key,
    Normalisation, Options, ProductGame, Result, Saver, Sink, SolveContext, Source, Value,
};

use crate::Method;
use crate::cluster::Subject;
use crate::context::QueryContext;
use crate::facts::{Facts, SMALL, Solver, Want, capped};
use crate::oracle::Oracle;
use crate::search::{Aided, Search};

/// The rules whose normal values are those of a game in this convention.
pub fn rules_in(game: &dyn Game, convention: Convention, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
    let rules = game.rules(budget)?;
    Ok(if convention == Convention::Misere {
        Box::new(ProductGame::alone(rules, convention).for_search())
    } else {
        rules
    })
}

/// The stream of a checkpoint for a pruned search of this position, or for the oracle.
pub fn saver(
    is_plain: bool,
    convention: Convention,
    call: impl FnOnce() -> Call,
    budget: &Budget,
) -> Option<Saver> {
    budget.saver(format_args!("{} {convention}", if is_plain { "plain" } else { "search" }), || {
        Identity::of(call())
    })
}

/// The search that `context` asks for, of the tree of `rules`. It takes the context's help if it has a subject.
pub fn explore<'a>(
    rules: Box<dyn DynRuleset>,
    subject: Option<Subject>,
    saver: Option<Saver>,
    context: &QueryContext<'a>,
) -> Result<Box<dyn Algorithm + 'a>> {
    let hooks = if context.query.method == Method::Plain { Normalisation::None } else { Normalisation::All };
    Ok(match rules.tree(hooks, context.tuning.simd, context.budget)? {
        AnyGameGraph::Narrow(tree) => Box::new(Explorer::new(rules, tree.into(), subject, saver, context)?),
        AnyGameGraph::Wide(tree) => Box::new(Explorer::new(rules, tree.into(), subject, saver, context)?),
    })
}

struct Explorer<'a, K> {
    rules: Box<dyn DynRuleset>,
    tree: Arc<dyn GameGraph<K>>,
    solver: Box<dyn Solver<K> + 'a>,
    method: &'static str,
    /// `Method::Search` allows no closed form for the whole position, and a reduction can be one.
    reduce_start: bool,
    ruled_out: Vec<u32>,
    budget: Budget,
}

/// A nimber plus parts, hardest last.
struct Addends<K> {
    nimber: u32,
    parts: Vec<K>,
    effort: f32,
}

impl<'a, K: Key> Explorer<'a, K> {
    fn new(
        rules: Box<dyn DynRuleset>,
        tree: Arc<dyn GameGraph<K>>,
        subject: Option<Subject>,
        saver: Option<Saver>,
        context: &QueryContext<'a>,
    ) -> Result<Self> {
        let QueryContext { budget, query, .. } = *context;
        let pruning = query.pruning.of(&*rules);
        let (solver, method): (Box<dyn Solver<K>>, _) = if query.method == Method::Plain {
            (Box::new(Oracle::new(tree.clone(), budget).saved_by(saver)?), "plain")
        } else {
            let search = Search::new(tree.clone(), pruning, context.tuning, budget)?.saved_by(saver);
            match subject.zip(context.aid) {
                Some((subject, (aid, _))) => (Box::new(Aided::new(search, subject, aid)), pruning.name()),
                None => (Box::new(search), pruning.name()),
            }
        };
        let reduce_start = query.method == Method::Auto;
        Ok(Self { rules, tree, solver, method, reduce_start, ruled_out: Vec::new(), budget: budget.clone() })
    }

    /// Folds the parts that are solved into the nimber, and orders the rest.
    fn arrange(&self, mut nimber: u32, mut parts: Vec<K>) -> Addends<K> {
        parts.retain(|&part| self.solver.recall(part).value().inspect(|value| nimber ^= value).is_none());
        let mut efforts = vec![0.0; parts.len()];
        self.tree.efforts(&parts, &mut efforts);
        if let Some(hardest) = (0..parts.len()).max_by(|&a, &b| f32::total_cmp(&efforts[a], &efforts[b])) {
            parts.swap(hardest, efforts.len() - 1);
        }
        Addends { nimber, parts, effort: efforts.into_iter().sum() }
    }

    /// Solves every part but the hardest. Gives their nimber and that part.
    fn isolate(&mut self, Addends { mut nimber, mut parts, .. }: Addends<K>) -> Result<(u32, Option<K>)> {
        let hardest = parts.pop();
        for part in parts {
            nimber ^= self.solver.ask(part, Want::VALUE)?.value().expect("a value");
        }
        Ok((nimber, hardest))
    }

    fn sum_has(&mut self, sum: Addends<K>, value: u64) -> Result<bool> {
        let (nimber, hardest) = self.isolate(sum)?;
        let value = value ^ u64::from(nimber);
        let Some(part) = hardest else { return Ok(value == 0) };
        if value >= SMALL.into() {
            // A question about a large value is not pruned, but no value exceeds the number of options.
            let mut options = Options::new(&self.budget);
            self.tree.expand(part, &mut options)?;
            if value > options.nimbers().len() as u64 {
                return Ok(false);
            }
        }
        Ok(self.solver.ask(part, Want::is(value as u32))? == Facts::Is(value as u32))
    }

    fn start(&mut self) -> Result<Addends<K>> {
        let mut start = Options::new(&self.budget);
        self.tree.start(self.reduce_start, &mut start)?;
        self.solver.hold(start.keys())?;
        Ok(self.arrange(start.nimbers()[0], start.keys().to_vec()))
    }

    fn source(&self) -> Source {
        Source::Search(self.method, self.rules.theorem().filter(|_| self.method != "plain"))
    }

    fn start_value(&mut self) -> Result<u32> {
        let start = self.start()?;
        let (nimber, hardest) = self.isolate(start)?;
        let Some(part) = hardest else { return Ok(nimber) };
        // One value at a time, so that an interrupted search can say how far it got.
        let mut least = 0;
        loop {
            match self.solver.ask(part, Want::is(least))? {
                Facts::Is(value) => return Ok(value ^ nimber),
                Facts::Not(excluded) => {
                    self.ruled_out.push(least ^ nimber);
                    let next = (excluded | ((2 << least) - 1)).trailing_ones().min(SMALL);
                    self.ruled_out.extend((least + 1..next).map(|value| value ^ nimber));
                    least = next;
                }
            }
        }
    }
}

impl<K: Key> Algorithm for Explorer<'_, K> {
    /// Any search counts as harder than any sweep.
    fn cost(&self, _: &SolveContext) -> Result<u64> {
        Ok(u64::MAX / 2 + self.rules.breadth(1 << 10) as u64)
    }

    fn value(&mut self, _: &SolveContext) -> Result<Option<(Value, Source)>> {
        Ok(Some((Value::new(self.start_value()?), self.source())))
    }

    fn has(&mut self, value: &Value, _: &SolveContext) -> Result<Option<(bool, Source)>> {
        let start = self.start()?;
        Ok(Some((self.sum_has(start, capped(value))?, self.source())))
    }

    fn moves_to(
        &mut self,
        Goal { value, all, .. }: Goal,
        _: &SolveContext,
        to: Sink,
    ) -> Result<Option<Source>> {
        let mut options = Options::new(&self.budget);
        self.tree.first_moves(&mut options)?;
        self.solver.hold(options.keys())?;
        let (options, mut lease) = options.gathered()?;
        lease.grow(options.len() * size_of::<(usize, Addends<K>)>())?;
        let mut arranged = Vec::with_capacity(options.len());
        for (index, (nimber, parts)) in options.into_iter().enumerate() {
            self.budget.poll()?;
            arranged.push((index, self.arrange(nimber, parts)));
        }
        arranged.sort_unstable_by_key(|(index, sum)| (!sum.parts.is_empty(), sum.effort.to_bits(), *index));
        let (mut found, mut result) = (Vec::new(), Ok(()));
        for (index, sum) in arranged {
            match self.sum_has(sum, capped(value)) {
                Ok(true) => found.push(index),
                Ok(false) => {}
                Err(error) => result = Err(error),
            }
            if result.is_err() || !all && !found.is_empty() {
                break;
            }
        }
        found.sort_unstable();
        self.rules.describe(&found, to);
        result.map(|()| Some(self.source()))
    }

    fn so_far(&self) -> Option<(&[u32], Source)> {
        Some((&self.ruled_out, self.source()))
    }
}

//! Extracts a proof from a search: the claims that a claim rests on, and theirs in turn.
//!
//! The search says which replies work. It is asked again for whatever its table has forgotten.

use std::sync::Arc;

use grundy_core::{
    AnyGameGraph, Budget, Call, Convention, DynRuleset, Error, GameGraph, Identity, Key, Lease,
    Normalisation, Options, REFUSED, Result, Saver,
};
use hashbrown::HashMap;

use crate::facts::{Facts, SMALL, Solver, Want, only};
use crate::oracle::cycle_error;
use crate::search::Search;
use crate::{Engine, Pruning, Tuning};

/// A position with more options than this is refused at once.
const MAX_OPTIONS: usize = 1 << 24;

/// Takes a proof. A claim is a value, and whether the position has it.
pub trait ProofWriter {
    /// The claim on the start.
    fn start(&mut self, value: u32, has: bool) -> Result<()>;

    /// A claim on the position with these words. It rests only on claims that come later.
    fn claim(&mut self, position: &[u64], value: u32, has: bool) -> Result<()>;
}

impl Engine {
    /// Proves the value of the start of `rules`, or only that it is not `unless`. The name is for a checkpoint.
    pub fn prove(
        &self,
        rules: &dyn DynRuleset,
        hooks: Normalisation,
        unless: Option<u32>,
        name: Option<(Call, Convention)>,
        proof_writer: &mut dyn ProofWriter,
    ) -> Result<()> {
        let budget = self.budget();
        if rules.breadth(MAX_OPTIONS) == MAX_OPTIONS {
            budget.poll()?;
            return Err(Error::budget("a certificate answers every move, and this position has too many"));
        }
        let saver = name.and_then(|(call, convention)| match hooks {
            Normalisation::None => budget.saver(format_args!("bare {convention}"), || Identity::of(call)),
            _ => crate::explore::saver(false, convention, || call, budget),
        });
        // The claims cannot be forgotten, so they keep half of the memory.
        let tuning = Tuning { table_bytes: self.tuning.table_bytes.min(budget.room() / 2), ..self.tuning };
        let pruning = Pruning::Auto.of(rules);
        match rules.tree(hooks, tuning.simd, budget)? {
            AnyGameGraph::Narrow(tree) => {
                Prover::new(tree.into(), pruning, tuning, saver, budget)?.run(unless, proof_writer)
            }
            AnyGameGraph::Wide(tree) => {
                Prover::new(tree.into(), pruning, tuning, saver, budget)?.run(unless, proof_writer)
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Task<K> {
    key: K,
    value: u32,
    has: bool,
    /// All that it rests on is above it on the stack.
    is_open: bool,
}

/// A nimber plus parts.
type Sum<K> = (u32, Vec<K>);

struct Prover<K: Key> {
    tree: Arc<dyn GameGraph<K>>,
    search: Search<K>,
    /// What has been proved of each position, and whether it is on the path.
    proved: HashMap<K, (Facts, bool)>,
    stack: Vec<Task<K>>,
    /// Each comes after those that it rests on.
    done: Vec<Task<K>>,
    leases: [Lease; 2],
    budget: Budget,
}

fn disagreement() -> Error {
    Error::input("two searches of one position disagree")
        .with_hint("the options must depend on the position alone")
}

impl<K: Key> Prover<K> {
    fn new(
        tree: Arc<dyn GameGraph<K>>,
        pruning: Pruning,
        tuning: Tuning,
        saver: Option<Saver>,
        budget: &Budget,
    ) -> Result<Self> {
        Ok(Self {
            search: Search::new(tree.clone(), pruning, tuning, budget)?.saved_by(saver).for_proof(),
            tree,
            proved: HashMap::new(),
            stack: Vec::new(),
            done: Vec::new(),
            leases: [(); 2].map(|()| budget.empty_lease()),
            budget: budget.clone(),
        })
    }

    fn run(mut self, unless: Option<u32>, proof_writer: &mut dyn ProofWriter) -> Result<()> {
        let mut options = Options::new(&self.budget);
        self.tree.start(false, &mut options)?;
        let start = (options.nimbers()[0], options.keys().to_vec());
        let value = match unless {
            Some(value) => self.need_other(&start, value).map(|()| value)?,
            None => self.need_value(&start)?,
        };
        while let Some(task) = self.stack.pop() {
            if task.is_open { self.close(task)? } else { self.open(task, &mut options)? }
        }
        proof_writer.start(value, unless.is_none())?;
        let mut words = Vec::new();
        for &Task { key, value, has, .. } in self.done.iter().rev() {
            self.budget.poll()?;
            words.clear();
            if !self.tree.export(key, &mut words) {
                return Err(Error::input("the positions of this game cannot be written down"));
            }
            proof_writer.claim(&words, value, has)?;
        }
        Ok(())
    }

    fn proved(&self, key: K) -> Facts {
        self.proved.get(&key).map_or(Facts::NONE, |entry| entry.0)
    }

    /// The value, if that takes no search.
    fn known(&self, key: K) -> Option<u32> {
        self.proved(key).value().or_else(|| self.search.recall(key).value())
    }

    fn value(&mut self, key: K) -> Result<u32> {
        self.known(key).map_or_else(|| Ok(self.search.ask(key, Want::VALUE)?.value().expect("a value")), Ok)
    }

    /// A guess at the claims that a proof of its value would add.
    fn cost(&self, key: K) -> f32 {
        let mut effort = [0.0];
        if self.proved(key).value().is_none() {
            self.tree.efforts(&[key], &mut effort);
        }
        effort[0]
    }

    fn need(&mut self, key: K, value: u32, has: bool) -> Result<()> {
        self.leases[0].reserve(&mut self.stack, 1)?;
        self.stack.push(Task { key, value, has, is_open: false });
        Ok(())
    }

    /// Has the value of a sum proved, and gives it.
    fn need_value(&mut self, (nimber, parts): &Sum<K>) -> Result<u32> {
        parts.iter().try_fold(*nimber, |sum, &part| {
            let value = self.value(part)?;
            self.need(part, value, true).map(|()| sum ^ value)
        })
    }

    /// The hardest part of a sum, and the sum of the others.
    fn isolate(&self, (nimber, parts): &Sum<K>) -> (Option<K>, Sum<K>) {
        let mut rest = parts.clone();
        let hardness = |&place: &usize| (self.known(rest[place]).is_none(), self.cost(rest[place]).to_bits());
        let hardest = if rest.len() == 1 { Some(0) } else { (0..rest.len()).max_by_key(hardness) };
        (hardest.map(|place| rest.swap_remove(place)), (*nimber, rest))
    }

    /// Has it proved that a sum does not have this value.
    fn need_other(&mut self, sum: &Sum<K>, value: u32) -> Result<()> {
        let (hardest, rest) = self.isolate(sum);
        match (hardest, value ^ self.need_value(&rest)?) {
            (Some(part), value) => self.need(part, value, false),
            (None, 0) => Err(disagreement()),
            (None, _) => Ok(()),
        }
    }

    fn has(&mut self, sum: &Sum<K>, value: u32) -> Result<bool> {
        let (hardest, (nimber, rest)) = self.isolate(sum);
        let value = rest.iter().try_fold(value ^ nimber, |sum, &part| Ok(sum ^ self.value(part)?))?;
        hardest.map_or(Ok(value == 0), |part| Ok(self.search.ask(part, Want::is(value))? == Facts::Is(value)))
    }

    /// For each of these values, the cheapest option that is known to have it.
    fn known_replies(&self, options: &[Sum<K>], first: u32, count: u32) -> Vec<Option<usize>> {
        let mut best = vec![None::<(f32, usize)>; count as usize];
        for (index, (nimber, parts)) in options.iter().enumerate() {
            let value = parts.iter().try_fold(*nimber, |sum, &part| Some(sum ^ self.known(part)?));
            if let Some(slot) = value.and_then(|value| best.get_mut(value.checked_sub(first)? as usize)) {
                let cost = parts.iter().map(|&part| self.cost(part)).sum();
                *slot = slot.filter(|old| old.0 <= cost).or(Some((cost, index)));
            }
        }
        best.into_iter().map(|best| Some(best?.1)).collect()
    }

    /// Searches for an option of this value, from the cheapest.
    fn find_reply(&mut self, options: &[Sum<K>], value: u32) -> Result<Option<usize>> {
        let mut order = Vec::from_iter(0..options.len());
        order.sort_by_cached_key(|&index| {
            options[index].1.iter().fold(0.0, |sum, &part| sum + self.cost(part)).to_bits()
        });
        order
            .into_iter()
            .find_map(|index| self.has(&options[index], value).map(|has| has.then_some(index)).transpose())
            .transpose()
    }

    /// Puts a task back on the stack, under the tasks that it rests on.
    fn open(&mut self, Task { key, mut value, mut has, .. }: Task<K>, list: &mut Options<K>) -> Result<()> {
        match self.proved.get(&key).copied().unwrap_or((Facts::NONE, false)) {
            (Facts::Is(own), _) => return if (own == value) == has { Ok(()) } else { Err(disagreement()) },
            (Facts::Not(excluded), _) if !has && excluded & only(value) != 0 => return Ok(()),
            (_, true) => {
                let path = self.stack.iter().filter(|task| task.is_open).map(|task| task.key);
                return Err(cycle_error(
                    &*self.tree,
                    &Vec::from_iter(path.skip_while(|&other| other != key)),
                ));
            }
            (facts, false) => self.note(key, facts, true)?,
        }
        self.budget.poll()?;
        self.budget.count(1, 0);
        list.clear();
        self.tree.expand(key, list)?;
        let (options, _lease) = list.gathered()?;
        let mut reply = None;
        if !has && value < SMALL {
            let facts = self.search.ask(key, Want::is(value))?;
            reply = self.known_replies(&options, value, 1)[0];
            if reply.is_none() && facts.value().is_none_or(|own| own > value) {
                reply = self.find_reply(&options, value)?;
            }
        }
        // With no option of this value, the position has a smaller one.
        if !has && reply.is_none() {
            (value, has) =
                (Some(self.value(key)?).filter(|&own| own != value).ok_or_else(disagreement)?, true);
        }
        self.need(key, value, has)?;
        self.stack.last_mut().expect("the task").is_open = true;
        if let Some(reply) = reply {
            return self.need_value(&options[reply]).map(drop);
        }
        let (mut replies, mut is_reply) =
            (self.known_replies(&options, 0, value), vec![false; options.len()]);
        for (reply, below) in replies.iter_mut().zip(0..) {
            *reply = reply.map_or_else(|| self.find_reply(&options, below), |known| Ok(Some(known)))?;
            is_reply[reply.ok_or_else(disagreement)?] = true;
        }
        for (option, _) in options.iter().zip(is_reply).filter(|(_, is_reply)| !is_reply) {
            self.need_other(option, value)?;
        }
        // The replies are proved first, since a value says more.
        replies.into_iter().flatten().try_for_each(|reply| self.need_value(&options[reply]).map(drop))
    }

    fn close(&mut self, task: Task<K>) -> Result<()> {
        let facts = match self.proved(task.key) {
            Facts::Not(excluded) if !task.has => Facts::Not(excluded | only(task.value)),
            _ => Facts::Is(task.value),
        };
        self.leases[0].reserve(&mut self.done, 1)?;
        self.done.push(task);
        self.note(task.key, facts, false)
    }

    fn note(&mut self, key: K, facts: Facts, is_on_path: bool) -> Result<()> {
        if self.proved.len() == self.proved.capacity() {
            self.leases[1].resize(2 * self.proved.allocation_size() + 256)?;
            self.proved.try_reserve(1).map_err(|_| Error::budget(REFUSED))?;
        }
        self.proved.insert(key, (facts, is_on_path));
        Ok(())
    }
}

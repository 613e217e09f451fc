//! Splits one question among workers, at the top of its proof.
//!
//! The planner keeps a [graph](super::graph) of couples. A worker gets the leaves that are likeliest to be needed, and they are
//! locked while it has them. It reports at a short fixed period, with its new facts, and hears those of the others. It mostly goes
//! on with the same leaf, so work on one can last as long as it takes. A leaf that has proved hard is expanded.

use std::collections::HashMap;
use std::sync::Arc;

use grundy_core::{Budget, Error, GameGraph, Key, Result};

use super::graph::Graph;
use super::relay::Relay;
use super::{Findings, Job, Question, Report, Subject, WorkerPool};
use crate::Pruning;
use crate::facts::{Facts, Want};

/// The most leaves of one job.
const MAX_LEAVES: usize = 32;
/// The seconds of one job.
const PERIOD: f64 = 0.05;
/// A leaf is hard once it has taken a whole job, and this share of all that one worker has done.
const HARD_SHARE: u64 = 10;
/// A worker chooses among the leaves whose chance is at least this share of the best.
const NEAR_BEST: f32 = 0.6;
/// Work is short when the best free leaf has less than this share of the chance of a hard one.
const SHORT: f32 = 0.9;
/// The leaves are ranked again about so many times while each worker does one job.
const RANKINGS: usize = 6;

/// What the planner needs of the driver's own search.
pub struct Driver<'a, K> {
    pub tree: &'a dyn GameGraph<K>,
    pub recall: &'a dyn Fn(K) -> Facts,
    /// It sees each batch of new facts.
    pub learn: &'a dyn Fn(&Findings) -> Result<()>,
    /// It may evict any long position but these.
    pub evict: &'a dyn Fn(&mut dyn Iterator<Item = K>) -> Result<()>,
    pub budget: &'a Budget,
}

struct Worker {
    /// The leaves of its job, or none if it is free.
    leaves: Vec<usize>,
    /// The leaf that its last job ended in.
    paused: Option<usize>,
    /// How many leaves it can get through in a job.
    appetite: usize,
    /// The nodes and seconds of its recent jobs.
    pace: (f64, f64),
}

impl Default for Worker {
    fn default() -> Self {
        Self { leaves: Vec::new(), paused: None, appetite: 1, pace: (1.0, 0.001) }
    }
}

impl Worker {
    /// The nodes of one job.
    fn nodes(&self) -> u64 {
        (PERIOD * self.pace.0 / self.pace.1.max(1e-6)) as u64 + 1
    }
}

pub struct Planner<'a> {
    pool: &'a dyn WorkerPool,
    subject: Subject,
    pruning: Pruning,
    relay: Relay,
    workers: HashMap<usize, Worker>,
    /// The nodes of all workers.
    nodes: u64,
    /// The likeliest leaves with their chances, and the reports since they were listed.
    ranking: Vec<(usize, f32)>,
    reports: usize,
}

impl<'a> Planner<'a> {
    pub fn new(pool: &'a dyn WorkerPool, subject: Subject, pruning: Pruning) -> Self {
        Self {
            pool,
            subject,
            pruning,
            relay: Relay::default(),
            workers: HashMap::new(),
            nodes: 0,
            ranking: Vec::new(),
            reports: 0,
        }
    }

    /// Has facts sent to every worker.
    pub fn spread(&mut self, findings: Arc<Findings>) {
        self.relay.spread(findings, None);
    }

    pub fn answer<K: Key>(&mut self, key: K, want: Want, driver: &Driver<K>) -> Result<Facts> {
        let answer = self.run(key, want, driver);
        self.workers.values_mut().for_each(|worker| (worker.leaves, worker.paused) = (Vec::new(), None));
        self.ranking.clear();
        self.pool.recall();
        answer
    }

    fn run<K: Key>(&mut self, key: K, want: Want, driver: &Driver<K>) -> Result<Facts> {
        let is_best_first = self.pruning == Pruning::ProofNumbers;
        let mut graph = Graph::new(driver.tree, driver.recall, is_best_first, driver.budget);
        let position = graph.position(key);
        loop {
            let mut derived = Findings::default();
            for (key, facts, nodes) in graph.derived.drain(..) {
                derived.push(facts, nodes, |words| driver.tree.export(key, words));
            }
            (driver.learn)(&derived)?;
            (driver.evict)(&mut graph.keys())?;
            self.spread(Arc::new(derived));
            if graph.facts(position).answers(want) {
                return Ok(graph.facts(position));
            }
            if !self.employ(&mut graph, (position, want), driver)? {
                continue;
            }
            let (number, report) = loop {
                driver.budget.poll()?;
                if let Some(ended) = self.pool.receive()? {
                    break ended;
                }
            };
            let leaves = std::mem::take(&mut self.workers.entry(number).or_default().leaves);
            if let Some(report) = report {
                self.take_in(number, &leaves, report, &mut graph, driver)?;
            }
            leaves.into_iter().for_each(|leaf| graph.couples[leaf].is_locked = false);
            self.reports += 1;
        }
    }

    fn take_in<K: Key>(
        &mut self,
        number: usize,
        leaves: &[usize],
        Report { results, leads, mut findings, nodes, time }: Report,
        graph: &mut Graph<K>,
        driver: &Driver<K>,
    ) -> Result<()> {
        let (count, worker) = (self.workers.len(), self.workers.entry(number).or_default());
        let (answered, is_full) =
            (results.iter().filter(|result| result.0.is_some()).count(), 2 * nodes > worker.nodes());
        worker.appetite = if is_full { answered + 1 } else { 2 * leaves.len() }.clamp(1, MAX_LEAVES);
        worker.pace = (0.9 * worker.pace.0 + nodes as f64, 0.9 * worker.pace.1 + time.as_secs_f64());
        worker.paused = leaves.get(answered).copied().filter(|_| answered < results.len());
        self.nodes += nodes;
        self.relay.weigh(findings.bytes(), time.as_secs_f64(), count);
        for (words, facts, _) in findings.iter().filter(|found| 16 * found.2 >= worker.nodes()) {
            graph.learn(driver.tree.import(words)?, facts);
        }
        for (&leaf, (answer, nodes)) in leaves.iter().zip(results) {
            graph.couples[leaf].nodes += nodes;
            if let (Some(facts), (key, _)) = (answer, graph.question(leaf)) {
                findings.push(facts, graph.couples[leaf].nodes, |words| driver.tree.export(key, words));
                graph.learn(key, facts);
            }
        }
        for lead in leads {
            let Question { position, want } = lead.question;
            graph.note((driver.tree.import(&position)?, want), lead.nodes, lead.numbers, number);
        }
        (driver.learn)(&findings)?;
        self.relay.spread(Arc::new(findings), Some(number));
        Ok(())
    }

    /// Finds work for every free worker that it can. It says false if it has stopped since some facts have been derived.
    fn employ<K: Key>(
        &mut self,
        graph: &mut Graph<K>,
        (position, want): (usize, Want),
        driver: &Driver<K>,
    ) -> Result<bool> {
        let mut numbers = self.pool.workers()?;
        numbers.iter().for_each(|&number| _ = self.workers.entry(number).or_default());
        let (count, root) = (numbers.len(), graph.couple(position, want));
        numbers.retain(|number| self.workers[number].leaves.is_empty());
        numbers.sort_by_key(|number| self.workers[number].paused.is_none());
        if self.ranking.is_empty() || RANKINGS * self.reports >= count - numbers.len() {
            loop {
                graph.update();
                if !graph.derived.is_empty() {
                    self.ranking.clear();
                    return Ok(false);
                }
                self.rank(graph, root, count, numbers.len());
                if count == 1 || !self.expand_hard(graph, count, numbers.len())? {
                    break;
                }
            }
        }
        for &number in &numbers {
            let leaves = self.choose(number, graph);
            if leaves.is_empty() {
                break;
            }
            self.start(number, leaves, count, graph, driver)?;
        }
        if self.workers.values().all(|worker| worker.leaves.is_empty()) {
            // An open couple with no leaf below it has a cycle. One search must find that.
            let &number =
                numbers.first().ok_or_else(|| Error::budget("every worker of the cluster has been lost"))?;
            self.start(number, vec![root], count, graph, driver)?;
        }
        Ok(true)
    }

    /// Lists leaves until there are enough for the jobs before the next ranking.
    fn rank<K: Key>(&mut self, graph: &Graph<K>, root: usize, count: usize, idle: usize) {
        let appetite =
            self.workers.values().map(|worker| worker.appetite).sum::<usize>().div_ceil(count.max(1));
        let (enough, mut free, mut least) = ((idle + count / RANKINGS).max(1) * appetite, 0, 0.0);
        (self.ranking, self.reports) = (Vec::new(), 0);
        for (leaf, need) in graph.leaves(root) {
            if need < least || free >= enough + 2 * count {
                break;
            }
            self.ranking.push((leaf, need));
            free += usize::from(!graph.couples[leaf].is_locked);
            if free == enough && least == 0.0 {
                least = need * NEAR_BEST;
            }
        }
    }

    /// Expands leaves that have proved hard, and says whether it did. The graph so grows with the logarithm of the search.
    fn expand_hard<K: Key>(&self, graph: &mut Graph<K>, count: usize, idle: usize) -> Result<bool> {
        let job = self.workers.values().map(Worker::nodes).sum::<u64>() / self.workers.len().max(1) as u64;
        let (hard, mut has_expanded) = (job.max(self.nodes / count.max(1) as u64 / HARD_SHARE), false);
        let mut free = self.ranking.iter().filter(|ranked| !graph.couples[ranked.0].is_locked);
        let last = free.nth((idle + count / RANKINGS).saturating_sub(1)).map_or(0.0, |ranked| ranked.1);
        // Workers that are far apart repeat less of each other's work, so a depth-first search is split no further than it must be.
        let is_best_first = self.pruning == Pruning::ProofNumbers;
        for &(leaf, _) in self
            .ranking
            .iter()
            .take_while(|ranked| ranked.1 > last * if is_best_first { NEAR_BEST } else { 1.0 / SHORT })
        {
            has_expanded |= graph.couples[leaf].nodes >= hard && graph.expand(leaf)?;
            if has_expanded && !is_best_first {
                break;
            }
        }
        Ok(has_expanded)
    }

    /// The leaves for a worker's next job.
    fn choose<K: Key>(&self, number: usize, graph: &Graph<K>) -> Vec<usize> {
        let is_free = |leaf: usize| graph.is_open_leaf(leaf) && !graph.couples[leaf].is_locked;
        let mut free = self.ranking.iter().filter(|ranked| is_free(ranked.0)).peekable();
        let (worker, least) = (&self.workers[&number], free.peek().map_or(0.0, |best| best.1 * NEAR_BEST));
        let mut chosen = Vec::from_iter(free.take_while(|ranked| ranked.1 >= least).map(|ranked| ranked.0));
        // Its table knows the leaves that it has been on.
        chosen.sort_by_key(|&leaf| {
            let last = graph.couples[leaf].worker;
            (worker.paused != Some(leaf), last != Some(number), last.is_some())
        });
        chosen.truncate(worker.appetite);
        chosen
    }

    fn start<K: Key>(
        &mut self,
        number: usize,
        leaves: Vec<usize>,
        count: usize,
        graph: &mut Graph<K>,
        driver: &Driver<K>,
    ) -> Result<()> {
        let mut questions = Vec::new();
        for &leaf in &leaves {
            (graph.couples[leaf].is_locked, graph.couples[leaf].worker) = (true, Some(number));
            let ((key, want), mut position) = (graph.question(leaf), Vec::new());
            driver.tree.export(key, &mut position);
            questions.push(Question { position, want });
        }
        let worker = self.workers.entry(number).or_default();
        worker.leaves = leaves;
        let job = Job {
            subject: self.subject.clone(),
            pruning: self.pruning,
            questions,
            nodes: worker.nodes(),
            known: self.relay.news(number),
            // A worker that is alone reports only what a checkpoint needs.
            costly: if count > 1 { self.relay.least_nodes() } else { 32 },
        };
        self.pool.send(number, job)
    }
}

//! Splits one question among workers, at the top of its proof tree.
//!
//! A task is a question that one worker has to itself, a slice of work at a time. Each report shows the path of its
//! search, and what each stage of that would ask next. A free worker takes the one of those that is likeliest to be
//! needed, and its owner puts that option off. A task is dropped once the stage that offered it has ended.
//!
//! The plan decides only who works on what. Every answer comes from one worker's own search, and from facts.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use grundy_core::{Budget, Error, Result};

use super::{Findings, Job, Question, Report, Stage, State, Subject, WorkerPool};
use crate::facts::{Facts, Want};

/// The seconds of a slice, for each worker and at least. Only a short one keeps an idle worker waiting.
const SLICE: (f64, f64) = (0.004, 0.06);
const SHORT_SLICE: f64 = 0.125;
/// About the seconds that it takes to hand a task over.
const HANDOVER: f64 = 0.004;
/// A worker stays with a task unless another is this much likelier to be needed.
const LOYALTY: f64 = 1.25;
/// The bytes of facts that wait for a worker. Beyond them the oldest are not sent.
const BACKLOG: usize = 64 << 20;

const ANSWERED: usize = 1 << 20;

/// The share of all stages whose first `failed` options fail. Some need every option, and the rest end early.
fn lasting(failed: usize) -> f64 {
    0.2 + 0.8 / (1.0 + failed as f64)
}

/// The chance that a stage gets as far as the option at `place`.
fn chance(stage: &Stage, place: usize) -> f64 {
    lasting(place) / lasting(stage.tried.min(place))
}

/// The stage that offered a task.
struct Offer {
    task: Question,
    stage: (Question, Want),
    place: usize,
}

struct Task {
    question: Question,
    offer: Option<Offer>,
    /// The chance that it is needed.
    need: f64,
    worker: Option<usize>,
    waits: Option<Question>,
    path: Vec<Stage>,
}

impl Task {
    fn new(question: Question, offer: Option<Offer>, need: f64) -> Self {
        Self { question, offer, need, worker: None, waits: None, path: Vec::new() }
    }
}

pub struct Planner<'a> {
    pool: &'a dyn WorkerPool,
    subject: Subject,
    candidates: bool,
    /// Each comes after the one that offered it.
    tasks: Vec<Task>,
    places: HashMap<Question, usize>,
    /// A table may forget an answer. Whoever then needs it finds it alone, and is not kept waiting again.
    answered: HashSet<Question>,
    /// What each busy worker is on.
    running: HashMap<usize, Question>,
    /// Facts with their finders, the number of those that have gone, and the first that each worker has not had.
    log: VecDeque<(Arc<Findings>, Option<usize>)>,
    log_bytes: usize,
    gone: usize,
    cursors: HashMap<usize, usize>,
    /// The nodes and seconds of recent jobs.
    pace: (f64, f64),
    /// Tasks have waited for each other, so the game has a cycle. One search must find that.
    alone: bool,
}

impl<'a> Planner<'a> {
    pub fn new(pool: &'a dyn WorkerPool, subject: Subject, candidates: bool) -> Self {
        Self {
            pool,
            subject,
            candidates,
            tasks: Vec::new(),
            places: HashMap::new(),
            answered: HashSet::new(),
            running: HashMap::new(),
            log: VecDeque::new(),
            log_bytes: 0,
            gone: 0,
            cursors: HashMap::new(),
            pace: (1.0, 0.001),
            alone: false,
        }
    }

    /// Has facts sent to every worker but their finder.
    pub fn spread(&mut self, findings: Arc<Findings>, finder: Option<usize>) {
        self.log_bytes += findings.bytes();
        self.log.push_back((findings, finder));
        while self.log_bytes > BACKLOG || self.log.len() > 1 << 16 {
            self.log_bytes -= self.log.pop_front().expect("some facts").0.bytes();
            self.gone += 1;
        }
    }

    /// `learn` sees each batch of new facts.
    pub fn answer(
        &mut self,
        question: Question,
        budget: &Budget,
        learn: &mut dyn FnMut(&Findings) -> Result<()>,
    ) -> Result<Facts> {
        self.tasks = vec![Task::new(question, None, 1.0)];
        let answer = self.run(budget, learn);
        self.running.clear();
        self.pool.recall();
        answer
    }

    fn run(&mut self, budget: &Budget, learn: &mut dyn FnMut(&Findings) -> Result<()>) -> Result<Facts> {
        loop {
            self.review();
            self.employ()?;
            let (worker, report) = loop {
                budget.poll()?;
                if let Some(ended) = self.pool.receive()? {
                    break ended;
                }
            };
            let place = self.running.remove(&worker).and_then(|question| self.places.get(&question).copied());
            let Some(Report { state, findings, path, nodes, time }) = report else {
                let orphans = self.tasks.iter_mut().filter(|task| task.worker == Some(worker));
                orphans.for_each(|task| task.worker = None);
                continue;
            };

            self.pace = (0.9 * self.pace.0 + nodes as f64, 0.9 * self.pace.1 + time.as_secs_f64());
            learn(&findings)?;
            self.spread(Arc::new(findings), Some(worker));
            match (place, state) {
                (None, _) => {}
                (Some(0), State::Answered(facts)) => return Ok(facts),
                (Some(place), State::Answered(_)) => {
                    let answered = self.tasks.remove(place).question;
                    for stage in self.tasks.iter_mut().flat_map(|task| &mut task.path) {
                        stage.tried += stage.next.extract_if(.., |next| *next == answered).count();
                    }
                    if self.answered.len() == ANSWERED {
                        self.answered.clear();
                    }
                    self.answered.insert(answered);
                }
                (Some(place), state) => {
                    let task = &mut self.tasks[place];
                    (task.path, task.waits) =
                        (path, if let State::Waits(other) = state { Some(other) } else { None });
                }
            }
        }
    }

    /// Drops the tasks that are no longer needed, and weighs the rest.
    fn review(&mut self) {
        self.places.clear();
        let mut waited = HashMap::<Question, f64>::new();
        for (other, need) in self.tasks.iter().filter_map(|task| Some((task.waits.clone()?, task.need))) {
            let most = waited.entry(other).or_default();
            *most = most.max(need);
        }
        for mut task in std::mem::take(&mut self.tasks) {
            if let Some(offer) = &task.offer {
                let Some(owner) = self.places.get(&offer.task).map(|&place| &self.tasks[place]) else {
                    continue;
                };
                let is_open =
                    |stage: &&Stage| (&stage.question, stage.sought) == (&offer.stage.0, offer.stage.1);
                let Some(stage) = owner.path.iter().find(is_open) else { continue };
                // The owner got there before it heard of the task.
                if self.alone || owner.path.iter().any(|stage| stage.question == task.question) {
                    continue;
                }
                task.need = waited
                    .get(&task.question)
                    .copied()
                    .unwrap_or_default()
                    .max(owner.need * chance(stage, offer.place));
            }
            self.places.insert(task.question.clone(), self.tasks.len());
            self.tasks.push(task);
        }
        for task in &mut self.tasks {
            task.waits.take_if(|other| !self.places.contains_key(other));
        }
    }

    /// The nodes that a worker does in so many seconds.
    fn nodes_in(&self, seconds: f64) -> f64 {
        seconds * self.pace.0 / self.pace.1.max(1e-6)
    }

    /// Finds work for every free worker that it can.
    fn employ(&mut self) -> Result<()> {
        let workers = self.pool.workers()?;
        let free =
            Vec::from_iter(workers.iter().copied().filter(|worker| !self.running.contains_key(worker)));
        let slice = self.nodes_in((SLICE.0 * workers.len() as f64).max(SLICE.1));
        for &worker in &free {
            self.resume(worker, slice);
        }
        for &worker in free.iter().filter(|worker| !self.running.contains_key(worker)).collect::<Vec<_>>() {
            let Some(task) =
                self.best_offer(slice, &free).map(|(_, offer)| offer).or_else(|| self.left_over())
            else {
                break;
            };
            self.start(worker, task);
        }
        if self.running.is_empty() {
            if workers.is_empty() {
                return Err(Error::budget("every worker of the cluster has been lost"));
            }
            self.alone = true;
            self.review();
            return self.employ();
        }
        let slice =
            if self.running.len() < workers.len() && !self.alone { SHORT_SLICE * slice } else { slice };
        for &worker in free.iter().filter(|worker| self.running.contains_key(worker)).collect::<Vec<_>>() {
            let job = self.job(worker, workers.len(), slice as u64);
            self.pool.send(worker, job)?;
        }
        Ok(())
    }

    /// The tasks that could go on now.
    fn ready(&self) -> impl Iterator<Item = &Task> {
        let running = HashSet::<&Question>::from_iter(self.running.values());
        self.tasks.iter().filter(move |task| task.waits.is_none() && !running.contains(&task.question))
    }

    /// Gives a worker the best of its own tasks and of those with no worker, unless an offer is much better.
    fn resume(&mut self, worker: usize, slice: f64) {
        let own = self.ready().filter(|task| task.worker.is_none_or(|owner| owner == worker));
        let Some(best) = own.min_by(|a, b| b.need.total_cmp(&a.need)) else { return };
        let (question, need) = (best.question.clone(), LOYALTY * best.need);
        if need < 1.0 && self.best_offer(slice, &[]).is_some_and(|(worth, _)| worth > need) {
            self.tasks.remove(self.places[&question]);
            return self.review();
        }
        self.start(worker, Task::new(question, None, 0.0));
    }

    /// A task whose worker has gone on to another.
    fn left_over(&self) -> Option<Task> {
        self.ready()
            .min_by(|a, b| b.need.total_cmp(&a.need))
            .map(|task| Task::new(task.question.clone(), None, 0.0))
    }

    /// Sets a worker on a task. If there is one with the same question, that is kept.
    fn start(&mut self, worker: usize, task: Task) {
        self.running.insert(worker, task.question.clone());
        let place = *self.places.entry(task.question.clone()).or_insert(self.tasks.len());
        if place == self.tasks.len() {
            self.tasks.push(task);
        }
        self.tasks[place].worker = Some(worker);
    }

    /// The next question of any stage that is most worth a worker's while, with that worth. The workers that are
    /// `told` will hear of it before they go on.
    fn best_offer(&self, slice: f64, told: &[usize]) -> Option<(f64, Task)> {
        let (mut best, handover) = (None::<(f64, _, _, _, _, _)>, self.nodes_in(HANDOVER));
        let open = HashSet::<&Question>::from_iter(
            self.tasks.iter().flat_map(|task| &task.path).map(|stage| &stage.question),
        );
        let is_new = |next: &Question| {
            !self.places.contains_key(next) && !open.contains(next) && !self.answered.contains(next)
        };
        for task in self.tasks.iter().filter(|_| !self.alone) {
            let is_told = task.waits.is_some() || task.worker.is_none_or(|worker| told.contains(&worker));
            for stage in &task.path {
                let size = stage.nodes as f64 / (stage.tried + 1) as f64 + 1.0;
                // Its owner may get through this many before it hears of anything.
                let reach = if is_told { 0 } else { (slice / size) as usize };
                let mut next = stage.next.iter().zip(stage.tried + 1..).filter(|(next, _)| is_new(next));
                let Some((question, place)) = next.nth(reach) else { continue };
                let need = task.need * chance(stage, place);
                let worth = need * size / (size + handover);
                if best.is_none_or(|(most, ..)| worth > most) {
                    best = Some((worth, need, task, stage, question, place));
                }
            }
        }
        best.map(|(worth, need, task, stage, question, place): (_, _, &Task, &Stage, &Question, _)| {
            let offer =
                Offer { task: task.question.clone(), stage: (stage.question.clone(), stage.sought), place };
            (worth, Task::new(question.clone(), Some(offer), need))
        })
    }

    fn job(&mut self, worker: usize, workers: usize, nodes: u64) -> Job {
        let question = self.running[&worker].clone();
        let first =
            self.cursors.insert(worker, self.gone + self.log.len()).unwrap_or(0).saturating_sub(self.gone);
        let known =
            self.log.range(first..).filter(|entry| entry.1 != Some(worker)).map(|entry| entry.0.clone());
        Job {
            subject: self.subject.clone(),
            candidates: self.candidates,
            nodes: nodes.max(1),
            known: known.collect(),
            taken: self.places.keys().filter(|&other| *other != question).cloned().collect(),
            // A worker takes in the facts of all the others, so the more there are, the fewer each may send.
            costly: if workers > 1 { workers as u64 } else { 1024 },
            offers: if workers > 1 { 16 } else { 0 },
            question,
        }
    }
}

//! The worker's side of a cluster: one table that is kept between jobs, and the walks that were cut short.

use std::sync::Arc;
use std::time::Instant;

use grundy_core::{AnyGameGraph, GameGraph, Key, Normalisation, Result, Summand};

use super::busy::Busy;
use super::worker::{Costly, Sight, Worker};
use super::{Candidates, Couples, Search, Strategy};
use crate::Engine;
use crate::cluster::{Job, Question, Report, Stage, State, Subject};
use crate::facts::Want;

/// No more walks than these are kept to be taken up again. One that is dropped starts afresh, from the table.
const WALKS: usize = 32;

/// Does the jobs of one sum, on one thread.
#[derive(Default)]
pub struct WorkerState(Option<((Subject, bool), Box<dyn Bench + Send>)>);

impl WorkerState {
    /// Does a job about this sum, which must be the same at each call.
    pub fn work(&mut self, job: &Job, sum: &[Summand], engine: &Engine) -> Result<Report> {
        self.0
            .take_if(|((subject, candidates), _)| (&*subject, *candidates) != (&job.subject, job.candidates));
        if self.0.is_none() {
            let (budget, simd) = (engine.budget(), engine.tuning.simd);
            let bench = match job.subject.rules(sum, budget)?.tree(Normalisation::All, simd, budget)? {
                AnyGameGraph::Narrow(tree) => bench(tree.into(), job.candidates, engine)?,
                AnyGameGraph::Wide(tree) => bench(tree.into(), job.candidates, engine)?,
            };
            self.0 = Some(((job.subject.clone(), job.candidates), bench));
        }
        self.0.as_mut().expect("a bench").1.work(job)
    }
}

trait Bench {
    fn work(&mut self, job: &Job) -> Result<Report>;
}

fn bench<K: Key>(
    tree: Arc<dyn GameGraph<K>>,
    candidates: bool,
    engine: &Engine,
) -> Result<Box<dyn Bench + Send>> {
    Ok(match candidates {
        true => Box::new(Walks::new(Search::<K, Candidates>::new(tree, engine.tuning, engine.budget())?)),
        false => Box::new(Walks::new(Search::<K, Couples>::new(tree, engine.tuning, engine.budget())?)),
    })
}

struct Walks<K: Key, S> {
    search: Search<K, S>,
    /// The last used is last.
    paused: Vec<Worker<K, S>>,
    taken: Arc<Busy>,
}

impl<K: Key, S: Strategy> Walks<K, S> {
    fn new(search: Search<K, S>) -> Self {
        Self { search, paused: Vec::new(), taken: Arc::new(Busy::new()) }
    }

    fn question(&self, (key, want): (K, Want)) -> Option<Question> {
        let mut position = Vec::new();
        self.search.tree.export(key, &mut position).then_some(Question { position, want })
    }

    fn stage(&self, Sight { question, sought, tried, nodes, next }: Sight<K>) -> Option<Stage> {
        let next = next.into_iter().filter_map(|next| self.question(next)).collect();
        Some(Stage { question: self.question(question)?, sought, tried, nodes, next })
    }
}

impl<K: Key, S: Strategy> Bench for Walks<K, S> {
    fn work(&mut self, job: &Job) -> Result<Report> {
        let search = &self.search;
        job.known.iter().try_for_each(|findings| search.learn(findings))?;
        self.taken.clear_all();
        for other in &job.taken {
            self.taken.mark(search.tree.import(&other.position)?, other.want);
        }
        let (root, start) =
            ((search.tree.import(&job.question.position)?, job.question.want), Instant::now());
        let place = self.paused.iter().position(|walk| walk.root == root);
        let mut walk =
            place.map_or_else(|| search.recruit(root.0, root.1), |place| self.paused.remove(place));
        (walk.taken, walk.costly, *search.costly()) =
            (Some(self.taken.clone()), Costly::from(job.costly), Costly::from(job.costly));
        walk.reconsider(&search.table());

        let before = walk.nodes;
        let answer = search.work(&mut walk, |nodes| nodes - before >= job.nodes)?;
        let (mut findings, nodes) = (search.take_findings(), walk.nodes - before);
        let state = match (answer, walk.waits_for.and_then(|other| self.question(other))) {
            (Some(facts), _) => {
                // Whoever waits for this needs it, however cheap it was.
                findings.push(facts, walk.nodes, |words| search.tree.export(root.0, words));
                State::Answered(facts)
            }
            (None, Some(other)) => State::Waits(other),
            (None, None) => State::Paused,
        };
        let sights = walk.sights(&search.table(), job.costly, job.offers);
        let path = sights.into_iter().map_while(|sight| self.stage(sight)).collect();
        self.paused.extend(answer.is_none().then_some(walk));
        self.paused.drain(..self.paused.len().saturating_sub(WALKS));
        Ok(Report { state, findings, path, nodes, time: start.elapsed() })
    }
}

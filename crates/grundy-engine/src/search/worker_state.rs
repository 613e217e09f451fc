//! The worker's side of a cluster: one table that its threads share and keep between jobs, and the work that was cut short.

use std::sync::Arc;
use std::time::Instant;

use grundy_core::{AnyGameGraph, GameGraph, Key, Normalisation, Result, Summand};

use super::Search;
use super::team::Team;
use super::walk::{Costly, Lead};
use crate::cluster::{Job, Progress, Question, Report, Subject};
use crate::facts::Solver;
use crate::{Engine, Pruning};

/// Does the jobs of one sum.
#[derive(Default)]
pub struct WorkerState(Option<((Subject, Pruning), Box<dyn Bench + Send>)>);

impl WorkerState {
    /// Does a job about this sum, which must be the same at each call. So must the engine's threads and memory.
    pub fn work(&mut self, job: &Job, sum: &[Summand], engine: &Engine) -> Result<Report> {
        self.0.take_if(|((subject, pruning), _)| (&*subject, *pruning) != (&job.subject, job.pruning));
        if self.0.is_none() {
            let (budget, simd) = (engine.budget(), engine.tuning.simd);
            let bench = match job.subject.rules(sum, budget)?.tree(Normalisation::All, simd, budget)? {
                AnyGameGraph::Narrow(tree) => bench(tree.into(), job.pruning, engine)?,
                AnyGameGraph::Wide(tree) => bench(tree.into(), job.pruning, engine)?,
            };
            self.0 = Some(((job.subject.clone(), job.pruning), bench));
        }
        let report = self.0.as_mut().expect("a bench").1.work(job);
        // A walk cannot go on after a fault.
        report.inspect_err(|_| self.0 = None)
    }
}

trait Bench {
    fn work(&mut self, job: &Job) -> Result<Report>;
}

fn bench<K: Key>(
    tree: Arc<dyn GameGraph<K>>,
    pruning: Pruning,
    engine: &Engine,
) -> Result<Box<dyn Bench + Send>> {
    let mut search = Search::new(tree, pruning, engine.tuning, engine.budget())?;
    search.hold(&[])?;
    Ok(Box::new(Paused { search, team: None }))
}

struct Paused<K: Key> {
    search: Search<K>,
    /// The work on the last question. Work on any other starts afresh, from the table.
    team: Option<Team<K>>,
}

impl<K: Key> Paused<K> {
    fn progress(&self, Lead { key, want, nodes, numbers }: Lead<K>) -> Option<Progress> {
        let mut position = Vec::new();
        let is_written = self.search.tree.export(key, &mut position);
        is_written.then_some(Progress { question: Question { position, want }, nodes, numbers })
    }
}

impl<K: Key> Bench for Paused<K> {
    fn work(&mut self, job: &Job) -> Result<Report> {
        let (search, start) = (&self.search, Instant::now());
        *search.costly() = Costly { open: Some(Default::default()), ..Costly::from(job.costly) };
        for findings in &job.known {
            search.learn(findings, true)?;
            search.evict_if_crowded(self.team.as_mut().map_or(&mut [], |team| &mut team.walks))?;
        }
        let mut report = Report::default();
        for Question { position, want } in &job.questions {
            let key = search.tree.import(position)?;
            let paused = self.team.take().filter(|team| team.question == (key, *want));
            let mut team = paused.unwrap_or_else(|| Team::new(key, *want));
            team.walks.iter_mut().for_each(|walk| walk.catch_up(&search.tables()));
            let before = team.nodes;
            let answer = search.advance(&mut team, job.nodes.saturating_sub(report.nodes).max(1))?;
            report.nodes += team.nodes - before;
            report.results.push((answer, team.nodes - before));
            if answer.is_none() {
                let leads = team.walks.iter().flat_map(|walk| walk.leads(job.nodes));
                report.leads = leads.filter_map(|lead| self.progress(lead)).collect();
                self.team = Some(team);
                break;
            }
        }
        Ok(Report { findings: search.take_findings(), time: start.elapsed(), ..report })
    }
}

//! The bare moves, and how positions and moves are written.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use grundy_core::{Call, Flow, Move, Ruleset};
use num_bigint::BigUint;

use super::edges::Edges;
use crate::piles::{exact_nim, moore_nim, proper_nim};

/// The name that a position goes by, with its arguments other than the piles.
pub enum Form {
    Moore(BigUint),
    Exact(BigUint),
    Proper,
    Hypergraph(Vec<Vec<usize>>),
}

impl Form {
    pub fn call(&self, piles: Vec<BigUint>) -> Call {
        match self {
            Form::Moore(k) => Call::new(moore_nim::SPEC.name, piles).with("k", k.clone()),
            Form::Exact(k) => Call::new(exact_nim::SPEC.name, piles).with("k", k.clone()),
            Form::Proper => Call::new(proper_nim::SPEC.name, piles),
            Form::Hypergraph(edges) => Call::new(super::SPEC.name, piles).with("edges", edges.clone()),
        }
    }
}

/// A position as it was written.
pub struct Written {
    pub piles: Vec<BigUint>,
    pub form: Form,
}

/// The piles that are in play, and the edges on them.
pub struct Board {
    pub written: Arc<Written>,
    /// Where each pile in play was written.
    pub places: Vec<usize>,
    pub edges: Edges,
}

impl Board {
    /// All the piles, given those in play.
    fn whole(&self, piles: impl IntoIterator<Item = BigUint>) -> Vec<BigUint> {
        let mut whole = self.written.piles.clone();
        self.places.iter().zip(piles).for_each(|(&place, pile)| whole[place] = pile);
        whole
    }

    fn words(&self, from: &[BigUint], to: &[BigUint]) -> String {
        let take = |place: usize| match self.written.form {
            Form::Hypergraph(_) => format!("{} from pile {place}", &from[place] - &to[place]),
            _ => format!("{} from the pile of {}", &from[place] - &to[place], from[place]),
        };
        let takes: Vec<String> =
            (0..from.len()).filter(|&place| from[place] != to[place]).map(take).collect();
        match takes.split_last().expect("a move") {
            (only, []) => format!("take {only}"),
            (last, others) => format!("take {} and {last}", others.join(", ")),
        }
    }

    /// The first move that leaves these piles in play.
    pub fn move_to(&self, piles: impl IntoIterator<Item = BigUint>) -> Move {
        let option = self.whole(piles);
        Move { text: self.words(&self.written.piles, &option), to: self.written.form.call(option).into() }
    }

    /// Gives every option of the piles in play.
    pub fn options<E>(&self, piles: &[u32], mut to: impl FnMut(&[u32]) -> Result<(), E>) -> Result<(), E> {
        let open: Vec<bool> = piles.iter().map(|&pile| pile > 0).collect();
        self.edges.each(&open, |edge| {
            let mut option = piles.to_vec();
            edge.iter().for_each(|&pile| option[pile] = 0);
            loop {
                to(&option)?;
                let Some(raised) = edge.iter().position(|&pile| option[pile] + 1 < piles[pile]) else {
                    return Ok(());
                };
                option[edge[raised]] += 1;
                edge[..raised].iter().for_each(|&pile| option[pile] = 0);
            }
        })
    }
}

fn widen(piles: &[u32]) -> impl Iterator<Item = BigUint> {
    piles.iter().map(|&pile| pile.into())
}

impl Ruleset for Board {
    type Pos = Vec<u32>;

    fn moves(&self, piles: &Vec<u32>, to: &mut impl FnMut(&[Vec<u32>]) -> Flow) -> Flow {
        let listed = self.options(piles, |option| to(&[option.to_vec()]).continue_value().ok_or(()));
        listed.map_or(Break(()), Continue)
    }

    fn show(&self, piles: &Vec<u32>) -> Call {
        self.written.form.call(self.whole(widen(piles)))
    }

    fn describe(&self, piles: &Vec<u32>, option: &[Vec<u32>]) -> String {
        self.words(&self.whole(widen(piles)), &self.whole(widen(&option[0])))
    }

    fn canonical(&self, mut piles: Vec<u32>) -> Vec<u32> {
        if matches!(self.edges, Edges::Sizes(_)) {
            piles.sort_unstable();
        }
        piles
    }

    fn effort(&self, piles: &Vec<u32>) -> f32 {
        piles.iter().map(|&pile| pile as f32 + 1.0).product::<f32>().min(1e30)
    }
}

//! `hypergraph`: condition (T), and whether a hypergraph is SG-decreasing, symmetric or JM.

use grundy_core::{Arg, Span};
use grundy_games::{Survey, read_edges, survey};
use grundy_lang::Expr;

use super::Work;
use crate::Error;
use crate::request::Hypergraph;
use crate::response::HypergraphReport;

pub fn run(request: &Hypergraph, Work { solver, .. }: Work) -> Result<HypergraphReport, Error> {
    let (text, budget) = (&request.edges, solver.engine.budget());
    let data = Expr::parse(text)?.eval(&[], budget)?;
    let arg = Arg { keyword: None, data, span: Span { start: 0, end: text.len() as u32 } };
    let edges = read_edges(&arg, request.piles.unwrap_or(usize::MAX)).map_err(|error| error.within(text))?;
    let piles = request.piles.unwrap_or_else(|| edges.iter().flatten().max().map_or(0, |last| last + 1));
    let Survey { witness, decreasing, spectrum, jm } = survey(&edges, piles, budget)?;
    Ok(HypergraphReport { piles, edges, witness, decreasing, spectrum, jm })
}

//! `classify`: the misère classes of a game, with a witness for each that fails.

use grundy_core::Summand;
use grundy_engine::Classes;

use super::Work;
use crate::Error;
use crate::error::unless;
use crate::request::Classify;
use crate::response::Classified;

pub fn run(request: &Classify, Work { solver, .. }: Work) -> Result<Classified, Error> {
    let position = solver.parse(&request.position)?;
    Summand::need_values(&position.summands, "classified")?;
    let Classes { verdicts, stopped } = solver.engine.classify(&position.summands);
    unless(stopped, Classified { position: position.to_string(), verdicts: verdicts.into() })
}

//! Families of positions, as the commands read them and work through them.

mod blocks;
mod claim;
mod condition;
mod question;
mod runner;
mod shards;
mod threads;

use std::sync::Arc;

use grundy_core::{Data, Game, brief};
use grundy_lang::{Expr, Family, Sources};
use num_traits::ToPrimitive;

pub use self::blocks::Line;
pub use self::claim::{ClaimText, Counterexample};
pub use self::condition::Condition;
pub use self::question::{Found, Question, Request, Shown, Solved};
pub use self::runner::{Report, Runner, at_point};
pub use self::shards::serve;
use super::formula::ANSWER;
use super::misuse;
use crate::{Error, Position, Solver, Value};

const GRAPHS: Sources = Sources {
    names: grundy_graphs::GENERATORS,
    call: grundy_graphs::generate,
    file: grundy_graphs::graphs_in_file,
};

/// The values of the free names.
pub type Point<'a> = [(&'a str, Data)];

/// A family whose ranges may be of graphs too.
pub fn parse(family: &str, ranges: &[String]) -> Result<Family, Error> {
    let family =
        Family::parse_with(family, &Vec::from_iter(ranges.iter().map(String::as_str)), Some(&GRAPHS))?;
    if family.names().iter().any(|name| ANSWER.contains(name)) {
        return Err(misuse(
            "in a family, `value` and `outcome` stand for the answer",
            "give the range another name",
        ));
    }
    Ok(family)
}

pub fn show(point: &Point) -> String {
    Vec::from_iter(point.iter().map(|(name, data)| format!("{name}={}", brief(data)))).join(", ")
}

/// The error for a command that needs some position.
pub fn nothing_selected(condition: Option<&str>) -> Error {
    match condition {
        Some(_) => misuse("no position meets the condition", "widen the ranges, or change --where"),
        None => {
            misuse("the ranges are empty", "both ends of a range are included, and the lower comes first")
        }
    }
}

pub fn position(expr: &Expr, point: &[(&str, Data)], solver: &Solver) -> Result<Position, Error> {
    let budget = solver.engine.budget();
    Position::resolve(expr.position(point, budget)?, expr.text(), &solver.files, budget)
}

/// If the family is one call in which each name stands once, and by itself: its game, with the names given sizes that
/// occur nowhere else in it, and those sizes. From them the game can tell what varies.
pub fn marked<const N: usize>(
    expr: &Expr,
    names: [&str; N],
    solver: &Solver,
) -> Option<(Arc<dyn Game>, [Value; N])> {
    let marks: [Value; N] = std::array::from_fn(|place| Value::new(3u128.pow(80) + place as u128));
    let point: Vec<_> =
        names.into_iter().zip(marks.iter().map(|mark| mark.integer().clone().into())).collect();
    if !names.iter().all(|name| expr.is_call_on(name)) {
        return None;
    }
    let position = position(expr, &point, solver).ok()?;
    let ([only], text) = (&position.summands[..], position.to_string()) else { return None };
    // A function of the user's that returns another game may treat small numbers in its own way.
    let is_direct = expr.callee().map(|name| crate::spelling::respelt(name, &solver.files))
        == Some(&only.game.call().name);
    (is_direct && marks.iter().all(|mark| text.matches(&mark.to_string()).count() == 1))
        .then(|| (only.game.clone(), marks))
}

/// The ends of the one range of a family, which `what` needs.
pub fn interval(family: &Family, name: &str, what: &str, solver: &Solver) -> Result<(u64, u64), Error> {
    let index = |end: Data| if let Data::Int(end) = end { end.to_i64()?.to_u64() } else { None };
    let ends = family.interval(solver.engine.budget())?.and_then(|[low, high]| index(low).zip(index(high)));
    ends.filter(|(low, high)| low <= high).ok_or_else(|| {
        let hint = format!("write it as in `{name}=0..500`, and put any step or offset in the family");
        misuse(&format!("{what} needs one range LO..HI with 0 <= LO <= HI < 2**63"), &hint)
    })
}

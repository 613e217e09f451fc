//! `quotient`: the misère quotient of a heap game.

use std::time::Duration;

use grundy_core::{Call, Heap};

use super::Work;
use crate::Error;
use crate::error::{misuse, unless};
use crate::family::{self, Varying, interval, position};
use crate::request::{Family, Quotient};
use crate::response::QuotientReport;
use crate::rules::defining;

/// With no range and no time limit, heaps are added for this long at most.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn run(request: &Quotient, Work { solver, .. }: Work) -> Result<QuotientReport, Error> {
    let expr = crate::definitions::parse_open(&request.family, &request.ranges, |names| names == 1, solver)?;
    let not_a_heap = || {
        misuse(
            "a quotient needs one heap of a heap game, with a free name for its size",
            "write it as in 'kayles(n)' n=0..40",
        )
    };
    let &[(name, _)] = &expr.free_names()[..] else { return Err(not_a_heap()) };
    let last = if request.ranges.is_empty() {
        solver.engine.limit_time(PATIENCE);
        Varying::SIZE
    } else {
        let family =
            Family { text: request.family.clone(), ranges: request.ranges.clone(), ..Family::default() };
        interval(&family::parse(&family, solver)?, name, "a quotient", solver)?.1
    };
    // This names any fault in the other arguments.
    position(&expr, &[(name, last.into())], solver)?;
    let varying = Varying::of(&expr, [name], solver).ok_or_else(not_a_heap)?;
    let own_heaps = |call: &Call, size: u64| {
        let file = defining(&solver.rules, &call.name).and_then(|file| file.as_text());
        file.map_or(Ok(None), |file| file.heaps(call, &size.into(), solver.engine.budget()))
    };
    let own = own_heaps(&varying.before[0], Varying::SIZE - 1)?
        .and(own_heaps(&varying.game.call(), Varying::SIZE)?);
    let heap = own.as_ref().map(|heaps| heaps as &dyn Heap).or(varying.heap()).ok_or_else(not_a_heap)?;
    let (report, stopped) = solver.engine.quotient(heap, last.try_into().unwrap_or(usize::MAX))?;
    own.and_then(|heaps| heaps.fault()).map_or(Ok(()), Err)?;
    let reached = report.heaps.len() - 1;
    let hint = format!("the quotient is that of the heaps up to {reached}; with more it may be infinite");
    unless(stopped.map(|error| error.with_hint(hint)), report)
}

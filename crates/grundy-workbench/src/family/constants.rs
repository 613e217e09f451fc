//! The constants of a family. A rule can change at any of them, so no pattern is offered until it has held well past all.

use std::collections::BTreeSet;

use grundy_core::Data;
use grundy_lang::Expr;
use num_traits::ToPrimitive;

use crate::rules::defining;
use crate::{Error, Solver};

/// A pattern is tested up to this many times the largest constant.
pub const WELL_PAST: u64 = 4;

/// The sizes of the fixed arguments of a family, and of the numbers in the rules of any game of the user's that it calls.
/// One that does not fit is `u64::MAX`.
pub fn of(family: &Expr, solver: &Solver) -> Result<BTreeSet<u64>, Error> {
    let (budget, mut sizes) = (solver.engine.budget(), BTreeSet::new());
    let mut open = family.constants(budget)?;
    while let Some(data) = open.pop() {
        match data {
            Data::Int(n) => _ = sizes.insert(n.magnitude().to_u64().unwrap_or(u64::MAX)),
            Data::Str(text) => _ = sizes.insert(text.len() as u64),
            Data::List(items) | Data::Tuple(items) => {
                sizes.insert(items.len() as u64);
                open.extend(items);
            }
            Data::Dict(pairs) => open.extend(pairs.into_iter().flat_map(|(key, value)| [key, value])),
            Data::Call(call) => open.extend(call.args.into_iter().map(|arg| arg.data)),
            Data::Sum(sum) => open.extend(sum.0.into_iter().map(|term| term.call.into())),
            Data::None | Data::Bool(_) => {}
        }
    }
    for mut call in family.fixed_calls(budget) {
        call.name = crate::spelling::respelt(&call.name, &solver.rules).to_owned().into();
        let constants =
            defining(&solver.rules, &call.name).map(|file| file.constants(&call, budget)).transpose()?;
        sizes.extend(constants.into_iter().flatten().map(|constant| constant.abs().ceil() as u64));
    }
    Ok(sizes)
}

/// A constant in a message.
pub fn show(constant: u64) -> String {
    if constant == u64::MAX { "a constant above 2**64".into() } else { format!("the constant {constant}") }
}

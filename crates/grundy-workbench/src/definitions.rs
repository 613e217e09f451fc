//! What passes between the notation and the user's files: their constants, their helpers, and the graphs that they are given.

use std::fmt;
use std::sync::Arc;

use grundy_core::{Budget, Call, Data, Error, Result, Scope};
use grundy_graphs::Shape;
use grundy_lang::{Definitions, Expr};

use crate::rules::{defining, helper_of};
use crate::{RuleFile, Solver};

const READ: &str = "read";

struct Own(Vec<RuleFile>);

impl Definitions for Own {
    fn constant(&self, name: &str, budget: &Budget) -> Result<Option<Data>> {
        let files = self.0.iter().rev().filter_map(RuleFile::as_text);
        let found = files.map(|file| file.constant(name, budget)).find_map(Result::transpose);
        found.transpose()?.map(from_a_file).transpose()
    }

    fn has_helper(&self, name: &str) -> bool {
        helper_of(&self.0, name).is_some()
    }

    fn result(&self, call: &Call, budget: &Budget) -> Result<Option<Data>> {
        let Some(file) = helper_of(&self.0, &call.name) else { return Ok(None) };
        file.evaluate(call, budget)?.map(from_a_file).transpose()
    }
}

impl fmt::Debug for Own {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Own")
    }
}

/// Those of these files, if there are any.
pub fn of(files: &[RuleFile]) -> Option<Arc<dyn Definitions>> {
    files.iter().any(|file| file.as_text().is_some()).then(|| Arc::new(Own(files.to_vec())) as _)
}

/// Reads an expression, where the names in `free` hide any constants of the files.
pub fn parse(text: &str, free: &[&str], files: &[RuleFile], budget: &Budget) -> Result<Expr> {
    Expr::parse(text)?.with(of(files).as_ref(), free, budget)
}

/// Reads a family that need not have ranges. With none, all its names are free if the command `takes` so many.
pub fn parse_open(
    text: &str,
    ranges: &[String],
    takes: impl Fn(usize) -> bool,
    solver: &Solver,
) -> Result<Expr> {
    let expr = Expr::parse(text)?;
    let free = match ranges {
        [] if takes(expr.free_names().len()) => Vec::from_iter(expr.free_names().iter().map(|name| name.0)),
        _ => ranges.iter().filter_map(|range| Some(range.split_once('=')?.0.trim())).collect(),
    };
    parse(text, &free, &solver.rules, solver.engine.budget())
}

/// Gives `visit` each value that stands directly in this one.
fn each_part(data: &mut Data, visit: &mut dyn FnMut(&mut Data) -> Result<()>) -> Result<()> {
    match data {
        Data::List(items) | Data::Tuple(items) => items.iter_mut().try_for_each(visit),
        Data::Dict(pairs) => {
            pairs.iter_mut().try_for_each(|(key, value)| visit(key).and_then(|()| visit(value)))
        }
        Data::Call(call) => call.args.iter_mut().try_for_each(|arg| visit(&mut arg.data)),
        Data::Sum(sum) => {
            sum.0.iter_mut().flat_map(|term| &mut term.call.args).try_for_each(|arg| visit(&mut arg.data))
        }
        Data::None | Data::Bool(_) | Data::Int(_) | Data::Str(_) => Ok(()),
    }
}

/// A class may have any name, and its objects must not become a way to a file.
fn from_a_file(mut data: Data) -> Result<Data> {
    fn check(data: &mut Data) -> Result<()> {
        match data {
            Data::Call(call) if call.name == READ => {
                Err(Error::input("a rule file cannot give `read` to a query"))
            }
            _ => each_part(data, &mut check),
        }
    }
    check(&mut data).map(|()| data)
}

/// Makes the arguments of a call ready for its game. A built-in game gets the result of each helper, and a list for a set.
/// A rule file runs its helpers itself, and gets the graph that each `read` names, since it can reach no file.
pub fn prepare(call: &mut Call, files: &[RuleFile], scope: Scope, budget: &Budget) -> Result<()> {
    match defining(files, &call.name) {
        _ if files.is_empty() => Ok(()),
        Some(file) if file.as_text().is_none() => Ok(()),
        Some(_) => call.args.iter_mut().try_for_each(|arg| read_graphs(&mut arg.data, files, scope)),
        None => call.args.iter_mut().try_for_each(|arg| run_helpers(&mut arg.data, files, scope, budget)),
    }
}

fn run_helpers(data: &mut Data, files: &[RuleFile], scope: Scope, budget: &Budget) -> Result<()> {
    match data {
        Data::Call(call) => {
            prepare(call, files, scope, budget)?;
            if let Some(file) = helper_of(files, &call.name) {
                let result =
                    file.evaluate(call, budget).and_then(|result| result.map(from_a_file).transpose());
                if let Some(result) = result.map_err(|error| error.at(call.span))? {
                    *data = result;
                }
            }
        }
        Data::Sum(sum) => {
            sum.0.iter_mut().try_for_each(|term| prepare(&mut term.call, files, scope, budget))?
        }
        _ => each_part(data, &mut |part| run_helpers(part, files, scope, budget))?,
    }
    if let Data::Call(set) = data
        && matches!(&*set.name, "set" | "frozenset")
        && defining(files, &set.name).is_none()
        && let [members] = &set.args[..]
    {
        *data = members.data.clone();
    }
    Ok(())
}

fn read_graphs(data: &mut Data, files: &[RuleFile], scope: Scope) -> Result<()> {
    match data {
        Data::Call(call) if call.name == READ && defining(files, READ).is_none() => {
            **call = Shape::written_out(scope, call).map_err(|error| error.at(call.span))?;
            Ok(())
        }
        _ => each_part(data, &mut |part| read_graphs(part, files, scope)),
    }
}

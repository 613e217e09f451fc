//! `kernels`: finds, lists and counts the kernels, semikernels or Grundy functions of a digraph.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Arg, Budget, Contents, Data, Result, Scope, Span};
use grundy_graphs::{Census, Kind, Shape, What};
use grundy_lang::Expr;
use num_traits::ToPrimitive;

use super::Work;
use crate::error::{misuse, unless};
use crate::position::check_names;
use crate::request::{Kernels, Sought};
use crate::response::KernelReport;
use crate::{Error, Event, Solver};

/// Evaluates a text and reads its value. An error points into the text.
fn read<T>(text: &str, budget: &Budget, read: impl FnOnce(&Data) -> Result<T>) -> Result<T> {
    let mut data = Expr::parse(text)?.eval(&[], budget)?;
    crate::spelling::respell_data(&mut data, &[]);
    let arg = Arg { keyword: None, data, span: Span { start: 0, end: text.len() as u32 } };
    arg.read(read).map_err(|error| error.within(text))
}

fn digraph(request: &Kernels, solver: &Solver) -> Result<Shape> {
    let budget = solver.engine.budget();
    read(&request.digraph, budget, |data| {
        if let Data::Call(call) = data {
            check_names(call, &[])?;
        }
        let scope = Scope { file: &|path| Contents::read(&*solver.files, path, budget), ..Scope::EMPTY };
        let shape = |kind| Shape::within(scope, data, kind);
        if request.both_ways {
            return shape(Kind::Simple);
        }
        shape(Kind::Directed).map_err(|error| match shape(Kind::Simple) {
            Ok(_) => error.with_hint("--both-ways takes each edge as two opposite arcs"),
            Err(_) => error,
        })
    })
}

/// A set as a list of names, or a function as a dict.
fn named(found: &[usize], what: Sought, shape: &Shape) -> Data {
    match what {
        Sought::GrundyFunctions => {
            Data::Dict(found.iter().enumerate().map(|(v, &value)| (shape.label(v), value.into())).collect())
        }
        _ => Data::List(found.iter().map(|&v| shape.label(v)).collect()),
    }
}

pub fn run(request: &Kernels, Work { solver, listener, .. }: Work) -> Result<KernelReport, Error> {
    if request.list && request.first {
        return Err(misuse("--list and --first ask for different things", "give one of them"));
    }
    let (shape, budget) = (digraph(request, solver)?, solver.engine.budget());
    let number =
        |text: Option<&str>, default, name| read(text.unwrap_or(default), budget, |data| data.natural(name));
    let distances = [number(request.k.as_deref(), "2", "k")?, number(request.l.as_deref(), "1", "l")?];
    // No finite distance comes near the largest word.
    let [k, l] = distances.each_ref().map(|number| number.to_usize().unwrap_or(usize::MAX));
    let what = match request.what {
        Sought::Kernels => What::Kernels { k, l },
        Sought::GrundyFunctions => What::GrundyFunctions { k, l },
        Sought::Semikernels if (k, l) == (2, 1) => What::Semikernels,
        Sought::Semikernels => return Err(Error::input("semikernels take no --k or --l")),
    };
    let (mut census, mut example, mut listed) = (Census::new(&shape, what, budget)?, None, 0);
    let found = census.list(|found| {
        let found = named(found, request.what, &shape);
        if request.list {
            listener.send(Event::Found(&found));
            listed += 1;
        }
        example.get_or_insert(found);
        if request.list { Continue(()) } else { Break(()) }
    });
    let counted = found.and_then(|_| match request.list || example.is_none() {
        true => Ok(Some(listed.into())),
        false => (!request.first).then(|| census.count()).transpose(),
    });
    let (digraph, count) = (shape.call().to_string(), counted.clone().ok().flatten());
    unless(
        counted.err(),
        KernelReport { digraph, count, example, listed, request: request.clone(), distances },
    )
}

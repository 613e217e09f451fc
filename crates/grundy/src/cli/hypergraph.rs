//! `grundy hypergraph`: condition (T), and whether a hypergraph is SG-decreasing, symmetric or JM.

use grundy_core::{Arg, Data, Span};
use grundy_games::{Survey, read_edges, survey};
use grundy_lang::Expr;
use serde_json::json;

use super::args::Hypergraph;
use super::console::Console;
use crate::{Error, Solver};

pub fn run(args: &Hypergraph, as_json: bool, solver: &mut Solver, console: &Console) -> Result<u8, Error> {
    let budget = solver.engine.budget();
    let data = Expr::parse(&args.edges)?.eval(&[], budget)?;
    let arg = Arg { keyword: None, data, span: Span { start: 0, end: args.edges.len() as u32 } };
    let edges =
        read_edges(&arg, args.piles.unwrap_or(usize::MAX)).map_err(|error| error.within(&args.edges))?;
    let piles = args.piles.unwrap_or_else(|| edges.iter().flatten().max().map_or(0, |last| last + 1));
    let Survey { witness, decreasing, spectrum, jm } = survey(&edges, piles, budget)?;
    if as_json {
        let how = decreasing.map(|(_, theorem)| json!({"kind": "theorem", "id": theorem.id}));
        console.line(json!({
            "piles": piles, "edges": edges, "condition_t": witness.is_none(), "witness": witness,
            "sg_decreasing": decreasing.map(|(verdict, _)| verdict), "symmetric": spectrum.is_some(),
            "spectrum": spectrum, "jm": jm, "how": how,
        }));
        return Ok(0);
    }
    let word = |truth: bool| if truth { "yes" } else { "no" };
    let line = |name: &str, text: String| console.line(format_args!("{name:15}{text}"));
    line("piles", piles.to_string());
    line("edges", edges.len().to_string());
    let fails = |set| format!("fails: no edge inside {} meets all the others there", Data::from(set));
    line("condition (T)", witness.map_or("holds".into(), fails));
    let unknown = "unknown: (T) is not enough with an edge of 4 piles or more";
    line(
        "SG-decreasing",
        decreasing.map_or(unknown.into(), |(is, by)| format!("{}, by theorem {}", word(is), by.id)),
    );
    line(
        "symmetric",
        spectrum.map_or("no".into(), |sizes| format!("yes, with spectrum {}", Data::from(sizes))),
    );
    line("JM", jm.map_or("unknown", word).into());
    Ok(0)
}

//! `grundy plot`: a family as a picture.

mod chart;
mod picture;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use grundy_core::{Data, brief};
use num_traits::ToPrimitive;
use serde_json::json;

use self::chart::Dot;
use super::args::{Own, Spend};
use super::console::{Console, grouped};
use super::family::{self, position};
use super::formula;
use super::output::{Kind, Output, unwritable};
use super::table::misuse;
use crate::{Convention, Error, Moves, Query, Solver};

#[derive(Args)]
pub struct Plot {
    /// A position with one free name for a scatter plot, or two for a heat map
    family: String,

    /// A range of integers for each name, such as a=0..200 b=0..200; the first runs across
    ranges: Vec<String>,

    /// The picture, which ends in .svg or .png
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// Draw the P-positions, which are often far cheaper than the values
    #[arg(long)]
    outcome: bool,

    /// Whoever moves last loses
    #[arg(long, alias = "misère")]
    misere: bool,

    /// The words above the picture [default: the family]
    #[arg(long)]
    title: Option<String>,

    #[command(flatten)]
    pub own: Own,

    #[command(flatten)]
    pub spend: Spend,
}

pub fn run(args: &Plot, as_json: bool, solver: &Solver, console: &Console) -> Result<u8, Error> {
    let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    if extension != "svg" && extension != "png" {
        return Err(misuse(
            &format!("the format of {:?} is not known", args.output),
            "end its name in .svg or .png",
        ));
    }
    let family = family::parse(&args.family, &args.ranges)?;
    let names = family.names();
    if !(1..=2).contains(&names.len()) {
        return Err(misuse(
            "a plot needs one or two free names",
            "fix the others, or give them in terms of these",
        ));
    }
    let kind = if extension == "png" { Kind::Png } else { Kind::Svg };
    let (mut output, mut graphs) = (Output::create(&args.output, kind, &args.own.rules)?, BTreeSet::new());
    let convention = if args.misere { Convention::Misere } else { Convention::Normal };
    let query = Query::new().convention(convention).outcome_only(args.outcome).moves(Moves::None);
    let (mut dots, mut lease, mut outcomes) =
        (Vec::new(), solver.engine.budget().empty_lease(), args.outcome);
    family::each(&family, solver, console, |point| {
        let too_large = || misuse("a plot needs integers below 2**63", "put any large offset in the family");
        let coordinate = |axis: usize| {
            point
                .get(axis)
                .map_or(Some(0), |(_, data)| if let Data::Int(n) = data { n.to_i64() } else { None })
        };
        let (at, position) = (
            [coordinate(0).ok_or_else(too_large)?, coordinate(1).ok_or_else(too_large)?],
            position(family.expr(), point, solver)?,
        );
        let answer = solver.solve_on(&position, &query)?;
        graphs.extend(position.reads.iter().cloned());
        outcomes |= !position.has_value();
        let value = if outcomes { None } else { formula::value(&answer, &position)?.finite() };
        lease.reserve(&mut dots, 1)?;
        dots.push(Dot {
            at,
            value: value.map(|value| value.to_i64().ok_or_else(too_large)).transpose()?,
            outcome: answer.outcome,
        });
        Ok(())
    })?;
    if dots.is_empty() {
        return Err(misuse(
            "the ranges are empty",
            "both ends of a range are included, and the lower comes first",
        ));
    }
    let title = args.title.as_ref().map_or_else(
        || brief(&args.family) + if args.misere { ", misère" } else { "" },
        |title| title.chars().take(200).collect(),
    );
    let is_scatter = names.len() == 1 && !outcomes && dots.iter().all(|dot| dot.value.is_some());
    let picture = if is_scatter {
        chart::scatter(&title, names[0], &dots)
    } else {
        chart::map(&title, &names, &dots, outcomes || names.len() == 1)
    };
    let bytes = if extension == "png" { picture.png() } else { picture.svg().into_bytes() };
    output.draft.write_all(&bytes).map_err(|error| unwritable(&args.output, error))?;
    output.finish(&Vec::from_iter(graphs))?;
    console.line(match as_json {
        true => json!({"file": args.output.to_string_lossy(), "positions": dots.len()}).to_string(),
        false => format!("{} positions drawn in {}", grouped(dots.len() as u64), args.output.display()),
    });
    Ok(0)
}

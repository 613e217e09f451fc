//! `plot`: a family as a picture.

mod chart;
mod picture;

use std::collections::BTreeSet;

use grundy_core::{Budget, Data, Flow, Lease, brief};
use grundy_lang::Family;
use num_traits::ToPrimitive;

use self::chart::{Dot, Map};
use super::Work;
use crate::Error;
use crate::error::misuse;
use crate::family::{self, Asked, Found, Line, Point, Report, Runner, Shown, at_point};
use crate::files::{Kind, Output};
use crate::request::Plot;
use crate::response::Plotted;

/// What has been found so far. Two names go straight into a map. The scale of one depends on all its values.
struct Drawing {
    map: Option<Map>,
    dots: Vec<Dot>,
    count: u64,
    outcomes: bool,
    /// The graph files that have been read.
    graphs: BTreeSet<String>,
    lease: Lease,
}

fn too_large() -> Error {
    misuse("a plot needs integers below 2**63", "put any large offset in the family")
}

fn coordinate(data: &Data) -> Result<i64, Error> {
    if let Data::Int(n) = data { n.to_i64() } else { None }.ok_or_else(too_large)
}

/// The least and the greatest value of each of two names.
fn extent(family: &Family, budget: &Budget) -> Result<[[i64; 2]; 2], Error> {
    let (mut ends, outer) = ([[i64::MAX, i64::MIN]; 2], family.outer_points(budget));
    let mut points = outer.unwrap_or_else(|| family.points(budget));
    while let Some(point) = points.advance()? {
        let down = match point {
            [_, (_, second)] => [second.clone(), second.clone()],
            outer => match family.last_ends(outer, budget)? {
                [low, high] if low > high => continue,
                both => both.map(Data::Int),
            },
        };
        for (axis, data) in [(0, &point[0].1), (1, &down[0]), (1, &down[1])] {
            let number = coordinate(data)?;
            ends[axis] = [ends[axis][0].min(number), ends[axis][1].max(number)];
        }
    }
    Ok(ends)
}

impl Drawing {
    fn add(&mut self, point: &Point, found: Found) -> Result<(), Error> {
        let Found::Solved(solved) = found else { return Ok(()) };
        let at = [coordinate(&point[0].1)?, point.get(1).map_or(Ok(0), |second| coordinate(&second.1))?];
        self.outcomes |= solved.result.is_ok() && !solved.has_value;
        let answer = solved.whole(!self.outcomes)?;
        if let Some(Shown::Here(position)) = &solved.position {
            self.graphs.extend(position.reads.iter().cloned());
        }
        let value = answer.value.as_ref().and_then(|value| value.finite());
        let value = value.map(|value| value.to_i64().ok_or_else(too_large)).transpose()?;
        let dot = Dot { at, value, outcome: answer.outcome };
        self.count += 1;
        match &mut self.map {
            Some(map) => map.add(&dot),
            None => self.lease.reserve(&mut self.dots, 1).map(|()| self.dots.push(dot))?,
        }
        Ok(())
    }
}

impl Report for Drawing {
    fn point(&mut self, point: &Point, found: Found) -> Result<Flow, Error> {
        at_point(point, self.add(point, found))
    }

    fn line(&mut self, line: &Line) -> Result<bool, Error> {
        let (Some(map), [(_, across)], true) =
            (&mut self.map, line.head, line.values.iter().all(|&value| value < 1 << 40))
        else {
            return Ok(false);
        };
        map.add_column([coordinate(across)?, line.first as i64], line.values);
        self.count += line.values.len() as u64;
        Ok(true)
    }
}

pub fn run(request: &Plot, Work { solver, link, listener, settings, .. }: Work) -> Result<Plotted, Error> {
    let kind = match request.output.as_ref().map(|path| (path, path.extension().unwrap_or_default())) {
        Some((_, extension)) if extension.eq_ignore_ascii_case("png") => Kind::Png,
        Some((path, extension)) if !extension.eq_ignore_ascii_case("svg") => {
            return Err(misuse(
                &format!("the format of {path:?} is not known"),
                "end its name in .svg or .png",
            ));
        }
        _ => Kind::Svg,
    };
    let (given, budget) = (&request.family, solver.engine.budget());
    let family = family::parse(given, solver)?;
    let names = family.names();
    if !(1..=2).contains(&names.len()) {
        return Err(misuse(
            "a plot needs one or two free names",
            "fix the others, or give them in terms of these",
        ));
    }
    let output =
        request.output.as_ref().map(|path| Output::create(path, kind, &settings.rule_files, &solver.files));
    let (output, runner) = (output.transpose()?, Runner::new(Asked::of(given), &family, solver)?);
    let (outcomes, extent) =
        (runner.question.outcome_only, (names.len() == 2).then(|| extent(&family, budget)).transpose()?);
    let map = extent.map(|extent| Map::new(extent, 2, outcomes));
    let mut drawing = Drawing {
        map,
        dots: Vec::new(),
        count: 0,
        outcomes,
        graphs: BTreeSet::new(),
        lease: budget.empty_lease(),
    };
    runner.run(link, &mut drawing, listener)?;
    let Drawing { map, dots, count, outcomes, graphs, .. } = drawing;
    if count == 0 {
        return Err(family::nothing_selected(given));
    }
    let title = request.title.as_ref().map_or_else(
        || brief(&given.text) + if given.misere { ", misère" } else { "" },
        |title| title.chars().take(200).collect(),
    );
    let picture = match map {
        Some(map) => map.draw(&title, &names, outcomes),
        None if !outcomes && dots.iter().all(|dot| dot.value.is_some()) => {
            chart::scatter(&title, names[0], &dots)
        }
        None => Map::strip(&dots).draw(&title, &names, true),
    };
    let bytes = if let Kind::Png = kind { picture.png() } else { picture.svg().into_bytes() };
    if let Some(mut output) = output {
        output.write(&bytes).and_then(|()| output.finish(&Vec::from_iter(graphs)))?;
    }
    Ok(Plotted { bytes, file: request.output.clone(), positions: count })
}

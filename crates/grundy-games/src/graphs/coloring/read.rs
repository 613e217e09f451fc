//! Reads the arguments of a colouring game, and draws samples.

use std::collections::BTreeMap;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use grundy_core::{Args, Call, Data, Error, Game, Random, Result};
use grundy_graphs::{Kind, Shape};
use num_bigint::BigUint;
use num_traits::Zero;

use super::board::Rule;
use super::{Coloring, index, span};

fn positive(args: &Args, name: &str, default: u32) -> Result<BigUint> {
    let Some(arg) = args.get(name) else { return Ok(default.into()) };
    let number = args.natural(name)?;
    if number.is_zero() {
        Err(Error::input(format!("`{name}` must be at least 1")).at(arg.span))
    } else {
        Ok(number)
    }
}

pub fn build(args: &Args, rule: Rule) -> Result<Arc<dyn Game>> {
    let shape = match rule {
        Rule::Oriented | Rule::BlueRed => Shape::read(args, args.required("D")?, Kind::Oriented)?,
        _ => Shape::read(args, args.required("G")?, Kind::Simple)?,
    };
    let mut game =
        Coloring::blank(rule, shape, positive(args, "k", if rule == Rule::Oriented { 3 } else { 2 })?);
    game.d = positive(args, "d", if rule == Rule::Distance { 2 } else { 1 })?;
    game.order = args.get("order").map(|arg| arg.read(|data| order(&game.shape, data))).transpose()?;
    Ok(Arc::new(match args.get("colors") {
        Some(arg) => arg.read(|data| coloured(&game, data))?,
        None => game,
    }))
}

fn order(shape: &Shape, data: &Data) -> Result<Arc<[usize]>> {
    let listed = shape.vertices(data, "`order`")?;
    let mut sorted = listed.clone();
    sorted.sort_unstable();
    match span(BigUint::ZERO, shape.order()).find(|vertex| sorted.binary_search(vertex).is_err()) {
        Some(missing) => Err(Error::input(format!(
            "`order` must list every vertex once, but {} is missing",
            shape.label(missing)
        ))),
        None => Ok(listed.iter().map(index).collect()),
    }
}

fn coloured(blank: &Coloring, data: &Data) -> Result<Coloring> {
    let Data::Dict(pairs) = data else {
        let error = Error::input(format!("`colors` must be a dict, not {}", data.kind()));
        return Err(error.with_hint("give each coloured vertex its colour, as in colors={0:1,3:2}"));
    };
    let mut colors = BTreeMap::new();
    for (name, colour) in pairs {
        let colour = colour.natural("a colour")?;
        if colour.is_zero() || colour > blank.k {
            return Err(Error::input(format!(
                "the colours are 1 to {}, but vertex {name} has {colour}",
                blank.k
            )));
        }
        if colors.insert(blank.shape.vertex(name)?, colour).is_some() {
            return Err(Error::input(format!("vertex {name} is in `colors` twice")));
        }
    }
    let mut first =
        (0..colors.len()).map(|turn| BigUint::from(blank.order.as_ref().map_or(turn, |order| order[turn])));
    if let Some(skipped) = first.find(|vertex| blank.rule == Rule::Sequential && !colors.contains_key(vertex))
    {
        return Err(Error::input(format!(
            "the coloured vertices must come first in the order, but {} is blank and a later one is not",
            blank.shape.label(skipped)
        )));
    }
    let game = blank.with_colors(colors);
    game.check().map(|()| game)
}

pub fn sample(rule: Rule, random: Random) -> Call {
    let k = match rule {
        Rule::BlueRed | Rule::Weak => 2,
        _ => [1u32, 2, 2, 2, 3, 3][random(5) as usize],
    };
    let most = if rule == Rule::Sequential { 8 } else { [8, 6, 4][k as usize - 1] };
    let family = |call: Call| Shape::of(&call.into(), Kind::Simple).expect("a sound sample");
    let shape = match (rule, random(7)) {
        (Rule::Oriented | Rule::BlueRed, _) => grundy_graphs::sample_oriented(random, most),
        // With one colour this is Node Kayles on a cycle, which the other draws seldom give.
        (Rule::Proper, 4) if k == 1 => family(Call::new("cycle", [4 + random(most - 4)])),
        (_, 0) => family(Call::new("path", [random(most)])),
        (_, 1) => family(Call::new("cycle", [3 + random(most - 3)])),
        (Rule::Proper | Rule::Distance, 2 | 3) => {
            family(Call::new("pendant_path", [most, 1 + random(most - 4)]))
        }
        _ => grundy_graphs::sample(random, most),
    };
    let (n, mut game) = (index(shape.order()), Coloring::blank(rule, shape, k.into()));
    if rule == Rule::Distance {
        game.d = [1u32, 1, 2, 2, 3][random(4) as usize].into();
    }
    if rule == Rule::Sequential && random(3) > 0 {
        let mut order: Vec<usize> = (0..n).collect();
        (1..n).for_each(|last| order.swap(last, random(last as u64) as usize));
        game.order = Some(order.into());
    }
    for _ in 0..random(1) * (1 + random(2)) {
        let mut moves = Vec::new();
        game.each_move(&mut |vertex, colour| {
            moves.push((vertex, colour));
            Continue(())
        });
        if !moves.is_empty() {
            let (vertex, colour) = moves.swap_remove(random(moves.len() as u64 - 1) as usize);
            game = game.after(vertex, colour);
        }
    }
    game.call()
}

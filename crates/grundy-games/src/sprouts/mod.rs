//! Sprouts: join two spots by a curve that meets nothing, and put a new spot on it. A spot takes three ends of curves.
//!
//! J. H. Conway and M. S. Paterson (1967). The notation is that of J. Lemoine and S. Viennot, "Computer analysis of Sprouts
//! with nimbers" (arXiv 1008.2320). Try `sprouts(7)` or `sprouts("0*2.AB|1AB")`.

mod canonical;
mod diagram;
mod effort;
mod lands;
mod moves;
mod notation;
mod position;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Data, DynRuleset, Error, Flow, Game, Move, Param, Random, Result, Ruleset, Spec,
    WithStart,
};
use num_traits::ToPrimitive;

use self::lands::{Rules, each_land, tidied};
use self::moves::each_move;
use self::position::{MAX_SPOTS_AND_LIVES, Position};

pub const SPEC: Spec = Spec {
    name: "sprouts",
    forms: &["sprouts(n)", "sprouts(\"0*2.AB|1AB\")"],
    params: &[Param::Required("n")],
    summary: "join two spots by a curve, and put a new spot on it",
    rules: "There are n spots in the plane. A move draws a curve from a spot to another or to itself, meeting nothing on the \
            way, and puts a new spot on it. No spot may have more than three ends of curves. A later position is a string in \
            Lemoine and Viennot's notation. Its regions, and the corners of each boundary, are counted from 1.",
    example: "sprouts(7)",
    theorems: &[],
    remarks: &[],
    build,
    sample,
};

struct Sprouts {
    /// The number of spots, if it was given so.
    spots: Option<u8>,
    position: Position,
}

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let game = args.required("n")?.read(|data| match data {
        Data::Str(text) => Ok(Sprouts { spots: None, position: notation::parse(text)? }),
        Data::Int(_) => {
            let spots = data.natural("the number of spots")?.to_u8();
            let spots = spots.filter(|&spots| 4 * usize::from(spots) <= MAX_SPOTS_AND_LIVES);
            Ok(Sprouts { spots, position: Position::of_spots(spots.ok_or_else(notation::too_large)?) })
        }
        _ => Err(Error::input(format!("sprouts takes a number of spots or a string, not {}", data.kind()))),
    })?;
    Ok(Arc::new(game))
}

/// The position after some random moves.
fn played(spots: u8, moves: u64, random: Random) -> Position {
    (0..moves).fold(Position::of_spots(spots), |position, _| {
        let mut options = Vec::new();
        let _ = each_move(&position, |_, option| {
            options.push(option.clone());
            Continue(())
        });
        let chosen = random(options.len().saturating_sub(1) as u64) as usize;
        options.into_iter().nth(chosen).map_or(position, |option| tidied(&option, Rules::None))
    })
}

fn sample(random: Random) -> Call {
    let spots = random(4);
    if spots <= 2 && random(1) == 0 {
        return Call::new(SPEC.name, [spots]);
    }
    // That leaves at most six lives.
    let position = played(spots as u8, (3 * spots).saturating_sub(6) + random(2), random);
    Curves.show(&if random(1) == 0 { position } else { tidied(&position, Rules::FirstTwo) })
}

struct Curves;

impl Ruleset for Curves {
    type Pos = Position;

    fn moves(&self, position: &Position, to: &mut impl FnMut(&[Position]) -> Flow) -> Flow {
        each_move(position, |_, option| to(std::slice::from_ref(option)))
    }

    fn show(&self, position: &Position) -> Call {
        Call::new(SPEC.name, [position.to_string()])
    }

    fn split(&self, position: Position, part: &mut impl FnMut(Position)) {
        each_land(&position, Rules::All, part);
    }

    fn canonical(&self, land: Position) -> Position {
        canonical::canonical(&land)
    }

    fn effort(&self, land: &Position) -> f32 {
        effort::effort(land)
    }
}

impl Game for Sprouts {
    fn call(&self) -> Call {
        self.spots
            .map_or_else(|| Curves.show(&self.position), |spots| Call::new(SPEC.name, [u64::from(spots)]))
    }

    fn rules(&self, _: &Budget) -> Result<Box<dyn DynRuleset>> {
        let (start, regions) = (self.position.clone(), notation::spell(&self.position));
        let narrator = move |mut index: usize, option: &[Position]| {
            let mut text = String::new();
            let _ = each_move(&start, |curve, _| {
                if index == 0 {
                    text = diagram::words(&regions, curve);
                    return Break(());
                }
                index -= 1;
                Continue(())
            });
            Move { text, to: Curves.show(&tidied(&option[0], Rules::FirstTwo)).into() }
        };
        Ok(Box::new(WithStart::new(Curves, self.position.clone()).narrated(narrator).best_first()))
    }

    fn picture(&self) -> Option<Vec<String>> {
        diagram::diagram(&self.position)
    }
}

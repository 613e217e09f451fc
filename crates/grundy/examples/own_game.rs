//! A game of your own: Grundy's game, in which a move splits a heap into two heaps of different sizes.

use std::ops::ControlFlow::Continue;

use grundy::{Call, Convention, Flow, Position, Query, Ruleset};

struct SplitUnevenly;

impl Ruleset for SplitUnevenly {
    type Pos = u32;

    fn moves(&self, &heap: &u32, to: &mut impl FnMut(&[u32]) -> Flow) -> Flow {
        for smaller in 1..heap.div_ceil(2) {
            // An option is a sum of parts.
            to(&[smaller, heap - smaller])?;
        }
        Continue(())
    }

    fn show(&self, &heap: &u32) -> Call {
        Call::new("heap", [heap])
    }
}

fn main() -> Result<(), grundy::Error> {
    let position = Position::new(SplitUnevenly, 18) + Position::parse("nim(3)")?;
    for convention in [Convention::Normal, Convention::Misere] {
        let answer = grundy::solve(&position, &Query::new().convention(convention))?;
        println!("{position} in {convention} play: value {}", answer.value.expect("a value was asked for"));
        for found in answer.moves.unwrap_or_default() {
            println!("  {}", found.text);
        }
    }
    Ok(())
}

#[test]
fn the_values_are_the_published_ones() {
    let value =
        |heap| grundy::solve(&Position::new(SplitUnevenly, heap), &Query::new()).unwrap().value.unwrap();
    // OEIS A002188.
    assert_eq!((0..12).map(value).collect::<Vec<_>>(), [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2]);
    main().unwrap();
}

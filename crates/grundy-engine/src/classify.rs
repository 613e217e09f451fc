//! The misère classes of Gurvich and Ho, and whether every move lowers the value.
//!
//! Each class is a condition on every position that can be reached. The type of a position is its normal value
//! with its misère value, and a swap position is one of type (0,1) or (1,0).

use grundy_core::{
    Budget, Convention, Error, GameGraph, Normalisation, Options, ProductGame, ProofStatus, REFUSED, Result,
    Summand, Theorem,
};
use hashbrown::HashMap;
use num_traits::{One, Zero};

use crate::facts::mex;
use crate::oracle::cycle_error;
use crate::{Engine, How, HowKind};

// Its value 0 means that it is terminal, and from its value 1 every move ends it.
const DECREASING: Theorem = Theorem {
    id: "decreasing/misere",
    statement: "An SG-decreasing game is pet and forced, and so is in every class.",
    status: ProofStatus::Derived,
};

/// A class of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Every move lowers the normal value.
    Decreasing,
    /// No type is (0,k) or (k,0) with k >= 2.
    Domestic,
    /// Every position is a swap position or has equal values.
    Tame,
    /// Every position is a swap position or has equal values of at least 2.
    Pet,
    /// Every other position than a swap position has swap options of both types, or none.
    Miserable,
    /// Every other position than a swap position has swap options of both types.
    StronglyMiserable,
    /// Every option of a swap position is a swap position.
    Forced,
    /// Every option of a swap position is terminal or has a move back to its type.
    Returnable,
}

impl Class {
    const ALL: [Class; 8] = [
        Class::Decreasing,
        Class::Domestic,
        Class::Tame,
        Class::Pet,
        Class::Miserable,
        Class::StronglyMiserable,
        Class::Forced,
        Class::Returnable,
    ];

    /// Its name in the literature.
    pub fn name(self) -> &'static str {
        [
            "SG-decreasing",
            "domestic",
            "tame",
            "pet",
            "miserable",
            "strongly miserable",
            "forced",
            "returnable",
        ][self as usize]
    }

    /// Why a position with these options is not in the class, and the option that shows it, if one does.
    fn broken_by(self, own: Node, options: &[Node]) -> Option<(&'static str, Option<usize>)> {
        let (normal, misere, swap) = (own.normal, own.misere, own.swap().is_some());
        let itself = |broken: bool, why| broken.then_some((why, None));
        let option = |broken: &dyn Fn(&Node) -> bool, why| {
            options.iter().position(broken).map(|index| (why, Some(index)))
        };
        match self {
            Class::Decreasing => {
                option(&|option| option.normal > normal, "has an option of greater normal value")
            }
            Class::Domestic => itself(
                normal.min(misere) == 0 && normal.max(misere) >= 2,
                "has one value 0 and the other above 1",
            ),
            Class::Tame => {
                itself(!swap && normal != misere, "has different values, and is not a swap position")
            }
            Class::Pet => itself(
                !swap && (normal != misere || normal < 2),
                "is not a swap position, and has no common value above 1",
            ),
            Class::Miserable => itself(
                !swap && own.reaches[0] != own.reaches[1],
                "is not a swap position, and has swap options of one type only",
            ),
            Class::StronglyMiserable => itself(
                !swap && own.reaches != [true; 2],
                "is not a swap position, and lacks a swap option of some type",
            ),
            Class::Forced => option(
                &|option| swap && option.swap().is_none(),
                "is a swap position with an option that is not",
            ),
            Class::Returnable => {
                let stranded =
                    |option: &Node| own.swap().is_some_and(|kind| !option.terminal && !option.reaches[kind]);
                option(&stranded, "is a swap position with an option that has no move back to its type")
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    normal: u32,
    misere: u32,
    terminal: bool,
    /// Whether it has an option of type (0,1), and one of type (1,0).
    reaches: [bool; 2],
}

impl Node {
    fn of(options: &[Node]) -> Self {
        let value = |of: fn(&Node) -> u32| mex(options.iter().map(of), options.len());
        let (terminal, reaches) =
            (options.is_empty(), [0, 1].map(|kind| options.iter().any(|option| option.swap() == Some(kind))));
        Self {
            normal: value(|option| option.normal),
            misere: value(|option| option.misere) + u32::from(terminal),
            terminal,
            reaches,
        }
    }

    /// The normal value of a swap position.
    fn swap(self) -> Option<usize> {
        (self.normal + self.misere == 1).then_some(self.normal as usize)
    }
}

/// A position, with its normal and its misère value.
#[derive(Clone, Debug)]
pub struct Witness {
    /// The position, in the notation.
    pub position: String,
    /// Its type.
    pub values: (u32, u32),
}

/// Whether a game is in a class.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// It is.
    Holds(How),
    /// It is not.
    Fails {
        /// A position that can be reached, with no other such position below it.
        witness: Witness,
        /// What is wrong with it, in words that follow its name.
        why: &'static str,
        /// The option that those words speak of.
        option: Option<Witness>,
    },
    /// The work was stopped first.
    Unknown,
}

/// The verdict on each class.
pub struct Classes {
    /// The verdicts.
    pub verdicts: [(Class, Verdict); 8],
    /// What stopped the work, if a verdict is unknown.
    pub stopped: Option<Error>,
}

impl Engine {
    /// Classifies the game made of a sum and all that can be reached from it.
    pub fn classify(&self, summands: &[Summand]) -> Classes {
        let mut verdicts = Class::ALL.map(|class| (class, Verdict::Unknown));
        let present: Vec<&Summand> = summands.iter().filter(|summand| !summand.copies.is_zero()).collect();
        let how =
            match present[..] {
                [only] if only.copies.is_one() && only.game.is_decreasing() => Ok(How::theorem(&DECREASING)),
                _ => self.with_context(|solve_context| {
                    let tree = ProductGame::of(summands, Convention::Normal, solve_context.budget)?
                        .narrow_tree(Normalisation::None, true, solve_context.simd, solve_context.budget)?;
                    walk(&*tree, solve_context.budget, &mut verdicts)
                        .map(|()| How::computed(HowKind::Search, "plain"))
                }),
            };
        let tame = present.iter().all(|summand| summand.game.tame_kind().is_some());
        for (class, verdict) in verdicts.iter_mut().filter(|(_, verdict)| matches!(verdict, Verdict::Unknown))
        {
            match &how {
                Ok(how) => *verdict = Verdict::Holds(how.clone()),
                Err(_) if tame && matches!(class, Class::Tame | Class::Domestic) => {
                    *verdict = Verdict::Holds(How::theorem(&crate::sum::TAME))
                }
                Err(_) => {}
            }
        }
        Classes { verdicts, stopped: how.err() }
    }
}

/// Visits each position after its options, until all are visited or every class has failed.
fn walk(tree: &dyn GameGraph<u64>, budget: &Budget, verdicts: &mut [(Class, Verdict)]) -> Result<()> {
    let (mut options, mut stack_lease, mut nodes_lease) =
        (Options::new(budget), budget.empty_lease(), budget.empty_lease());
    tree.start(false, &mut options)?;
    // `None` marks a position on the path to the present one.
    let (mut nodes, mut stack) = (HashMap::<u64, Option<Node>>::new(), vec![(options.keys()[0], false)]);
    while let Some((key, options_done)) = stack.pop() {
        match nodes.get(&key) {
            Some(Some(_)) => continue,
            Some(None) if !options_done => {
                let path = stack.iter().filter(|entry| entry.1).map(|entry| entry.0);
                return Err(cycle_error(
                    tree,
                    &path.skip_while(|&earlier| earlier != key).collect::<Vec<_>>(),
                ));
            }
            _ => budget.poll()?,
        }
        options.clear();
        tree.expand(key, &mut options)?;
        if !options_done {
            if nodes.len() == nodes.capacity() {
                nodes_lease.resize(3 * nodes.allocation_size() + 256)?;
                nodes.try_reserve(1).map_err(|_| Error::budget(REFUSED))?;
            }
            nodes.insert(key, None);
            stack_lease.reserve(&mut stack, 1 + options.keys().len())?;
            stack.push((key, true));
            stack.extend(options.keys().iter().rev().map(|&option| (option, false)));
            continue;
        }
        let below: Vec<Node> =
            options.keys().iter().map(|option| nodes[option].expect("a visited option")).collect();
        let own = Node::of(&below);
        nodes.insert(key, Some(own));
        budget.count(1, 1);
        let witness =
            |key: u64, node: Node| Witness { position: tree.show(key), values: (node.normal, node.misere) };
        let mut open =
            verdicts.iter_mut().filter(|(_, verdict)| matches!(verdict, Verdict::Unknown)).peekable();
        if open.peek().is_none() {
            break;
        }
        for (class, verdict) in open {
            if let Some((why, index)) = class.broken_by(own, &below) {
                *verdict = Verdict::Fails {
                    witness: witness(key, own),
                    why,
                    option: index.map(|index| witness(options.keys()[index], below[index])),
                };
            }
        }
    }
    Ok(())
}

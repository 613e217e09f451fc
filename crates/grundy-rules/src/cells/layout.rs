//! Where the cells lie in the arguments of a game.
//!
//! A layout begins with no cells, as just the start, and is widened until it holds every option of every position that
//! it holds. The cells are numbered in the order of the arguments and their items, which certificates rest on.

use grundy_core::{Budget, Error, Result};
use num_bigint::BigInt;

use crate::game::Own;
use crate::interpret::{Key, Value, make_lasting};
use crate::key::Reader;
use crate::listing::Listing;
use crate::symbolic::bdd::{Bdd, Bdds, FALSE, TRUE};
use crate::symbolic::{Digits, Items, Runner, Sequence, Symbolic, obstacle, too_many, used_as_a_number};

/// The values that one square may have. An integer outside this range is a mask instead.
const MAX_CHOICES: usize = 6;
const SMALL: std::ops::RangeInclusive<i64> = -1..=3;

/// The items of an argument, whether they change or not.
const MAX_ITEMS: usize = 1 << 14;

/// A value as the bytes of a key.
type Packed = Vec<u8>;

#[derive(Clone)]
enum Shape {
    /// One of these values, which are sorted. Each but the one at this place has a cell, and the last that is set counts.
    Choice(Vec<Packed>, usize),
    /// The integer at the start, and the bits that are cells.
    Mask(BigInt, BigInt),
    /// With its value at the start.
    Row(Sequence, Vec<Shape>, Packed),
    /// Some of these members, in their order.
    Subset(Holder, Vec<Member>),
}

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Set {
        is_frozen: bool,
    },
    /// A new member can be placed only if the start is sorted.
    Row {
        kind: Sequence,
        is_sorted: bool,
    },
}

#[derive(Clone)]
struct Member {
    value: Packed,
    at_start: bool,
    is_cell: bool,
}

/// A shape for each argument that moves may change.
#[derive(Clone)]
pub struct Layout(Vec<Option<Shape>>);

/// The cells of an option, and whether the layout had to grow for it. If so, they mean nothing.
#[derive(Default)]
pub struct Fit {
    pub cells: Vec<Bdd>,
    pub has_grown: bool,
}

fn unpack(bytes: &[u8]) -> Value {
    let value = Reader::new(bytes).value();
    make_lasting([&value]);
    value
}

fn pack(value: &Value, runner: &mut Runner) -> Result<Packed> {
    let mut bytes = Vec::new();
    runner.vm.pack(value, &mut bytes, 0)?;
    runner.spend(1 + bytes.len() / 4).map(|()| bytes)
}

fn changes_form() -> Error {
    obstacle("an argument changes its type or its length, and is no subset of fixed items in a fixed order")
}

/// The place of the value that has no cell. Of two values it is the first, so that squares which start unlike are still alike.
fn blank(values: &[Packed], start: usize) -> usize {
    if values.len() == 2 { 0 } else { start }
}

impl Shape {
    fn of(value: &Value, runner: &mut Runner) -> Result<Self> {
        let kind = Symbolic::Known(value.clone()).sequence();
        if value.len().is_some_and(|len| len > MAX_ITEMS as i128) && value.kind() != "range" {
            return Err(too_many());
        }
        let packed = pack(value, runner)?;
        Ok(match (kind, value) {
            (Some(Sequence::Str), _) if value.len() < Some(2) => Self::Choice(vec![packed], 0),
            (Some(kind), _) => {
                let items = runner.vm.collect(value)?;
                Self::Row(
                    kind,
                    items.iter().map(|item| Self::of(item, runner)).collect::<Result<_>>()?,
                    packed,
                )
            }
            (_, Value::Set(_) | Value::Frozen(_)) => {
                Self::subset(Holder::Set { is_frozen: value.kind() == "frozenset" }, value, runner)?
            }
            _ => Self::Choice(vec![packed], 0),
        })
    }

    fn subset(holder: Holder, start: &Value, runner: &mut Runner) -> Result<Self> {
        let items = runner.vm.collect(start)?;
        let member = |item| Ok(Member { value: pack(item, runner)?, at_start: true, is_cell: false });
        Ok(Self::Subset(holder, items.iter().map(member).collect::<Result<_>>()?))
    }

    /// The value at any position. It numbers its cells from the length of `groups`, and adds for each the condition that
    /// at most one of those of its square is set.
    fn symbolic(&self, groups: &mut Vec<Bdd>, runner: &mut Runner) -> Result<Symbolic> {
        let bdds = runner.bdds;
        let mut cell = || {
            groups.push(TRUE);
            bdds.cell(groups.len() as u32 - 1)
        };
        runner.spend(1)?;
        Ok(match self {
            Self::Choice(values, start) => {
                let cells = Vec::from_iter(values[1..].iter().map(|_| cell()));
                let others = (0..values.len()).filter(|&place| place != blank(values, *start));
                let (mut none, mut one, mut cases) = (TRUE, FALSE, Vec::new());
                for (place, &cell) in Vec::from_iter(others.zip(&cells)).into_iter().rev() {
                    cases.push((bdds.and(cell, none), Symbolic::Known(unpack(&values[place]))));
                    (none, one) = (bdds.and(!cell, none), bdds.either(cell, none, one));
                }
                cases.push((none, Symbolic::Known(unpack(&values[blank(values, *start)]))));
                groups.iter_mut().rev().take(cells.len()).for_each(|group| *group = bdds.or(none, one));
                runner.join(cases)?
            }
            Self::Mask(start, cells) => {
                let digit = |place| if cells.bit(place) { cell() } else { start.bit(place).into() };
                let low = (0..start.bits().max(cells.bits())).map(digit).collect();
                Digits { low, sign: FALSE, has_carried: false }.into()
            }
            Self::Row(kind, items, _) => {
                let items = items
                    .iter()
                    .map(|item| Ok((TRUE, item.symbolic(groups, runner)?)))
                    .collect::<Result<_>>()?;
                runner.row(*kind, items)
            }
            Self::Subset(holder, members) => {
                let own = |member: &Member| {
                    (if member.is_cell { cell() } else { member.at_start.into() }, unpack(&member.value))
                };
                let members = members.iter().map(own);
                match *holder {
                    Holder::Set { is_frozen } => {
                        runner.set(members.map(|(present, value)| (Key(value), present)).collect(), is_frozen)
                    }
                    Holder::Row { kind, .. } => runner.row(
                        kind,
                        members.map(|(present, value)| (present, Symbolic::Known(value))).collect(),
                    ),
                }
            }
        })
    }

    /// Finds the cells of a value, and grows if it must.
    fn fit(&mut self, value: &Symbolic, fit: &mut Fit, runner: &mut Runner) -> Result<()> {
        let bdds = runner.bdds;
        runner.spend(1)?;
        match (&mut *self, value) {
            (Self::Choice(..), _) => self.fit_choice(value, fit, runner)?,
            (Self::Mask(start, cells), _) => {
                let digits = runner.mask(value)?;
                for place in 0..(digits.len() as u64).max(start.bits()).max(cells.bits()) {
                    let digit = digits.get(place as usize).copied().unwrap_or(FALSE);
                    if cells.bit(place) {
                        fit.cells.push(digit);
                    } else if runner.may(digit.negated_if(start.bit(place))) {
                        cells.set_bit(place, true);
                        fit.has_grown = true;
                    }
                }
            }
            (_, Symbolic::Cases(cases)) => {
                let mut cells = Vec::new();
                for (condition, case) in cases.iter() {
                    let mut own = Fit::default();
                    runner.within(*condition, |runner| self.fit(case, &mut own, runner))?;
                    fit.has_grown |= own.has_grown;
                    cells.resize(cells.len().max(own.cells.len()), FALSE);
                    cells
                        .iter_mut()
                        .zip(own.cells)
                        .for_each(|(cell, own)| *cell = bdds.either(*condition, own, *cell));
                }
                fit.cells.extend(cells);
            }
            (Self::Row(kind, shapes, start), _) => {
                let items = (value.sequence() == Some(*kind)).then(|| runner.items(value)).transpose()?;
                match items
                    .and_then(|items| runner.certain(items))
                    .filter(|items| items.len() == shapes.len())
                {
                    Some(items) => shapes
                        .iter_mut()
                        .zip(&items)
                        .try_for_each(|(shape, item)| shape.fit(item, fit, runner))?,
                    None => {
                        (*self, fit.has_grown) = (Self::loosened(*kind, start, value, runner)?, true);
                        self.fit(value, fit, runner)?;
                    }
                }
            }
            (Self::Subset(holder, members), _) => {
                let items = match *holder {
                    Holder::Set { is_frozen } if value.is_frozen() == Some(is_frozen) => {
                        runner.collect(value)?
                    }
                    Holder::Row { kind, .. } if value.sequence() == Some(kind) => runner.items(value)?,
                    _ => return Err(changes_form()),
                };
                Self::fit_subset(*holder, members, items, fit, runner)?;
            }
        }
        Ok(())
    }

    /// A row that does not keep its length is a subset of its items, or else a word among a few.
    fn loosened(kind: Sequence, start: &Packed, value: &Symbolic, runner: &mut Runner) -> Result<Self> {
        if kind == Sequence::Str || value.sequence() != Some(kind) {
            return if kind == Sequence::List {
                Err(changes_form())
            } else {
                Ok(Self::Choice(vec![start.clone()], 0))
            };
        }
        let (start, mut keys) = (unpack(start), Vec::new());
        for item in runner.vm.collect(&start)? {
            keys.push(runner.vm.key(item).map_err(|_| changes_form())?);
        }
        let is_sorted = keys.is_sorted_by(|a, b| a < b);
        keys.sort();
        if keys.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(changes_form());
        }
        Self::subset(Holder::Row { kind, is_sorted }, &start, runner)
    }

    fn fit_choice(&mut self, value: &Symbolic, fit: &mut Fit, runner: &mut Runner) -> Result<()> {
        let Self::Choice(values, start) = self else { unreachable!("a choice") };
        let is_natural = |value: &Value| value.kind() == "int" && value.index().is_ok_and(|n| n >= 0);
        let is_small =
            |value: &Value| !value.is_integer() || value.small().is_some_and(|n| SMALL.contains(&n));
        let is_wide = matches!(value, Symbolic::Digits(digits) if digits.low.len() > 2);
        let (mut cells, mut is_mask) = (vec![FALSE; values.len()], is_wide);
        for (condition, value) in if is_wide { Vec::new() } else { runner.outcomes(value)? } {
            let packed = pack(&value, runner)?;
            match values.binary_search(&packed) {
                Ok(place) if !fit.has_grown => cells[place] = runner.bdds.or(cells[place], condition),
                Ok(_) => {}
                Err(place) => {
                    is_mask |= !is_small(&value) || !is_small(&unpack(&values[*start]));
                    values.insert(place, packed);
                    (*start, fit.has_grown) = (*start + usize::from(place <= *start), true);
                }
            }
        }
        if is_mask && values.iter().all(|value| is_natural(&unpack(value))) {
            let start = unpack(&values[*start]).integer()?;
            let differences = values.iter().map(|value| Ok(unpack(value).integer()? ^ &start));
            let cells =
                differences.collect::<Result<Vec<_>>>()?.into_iter().fold(BigInt::ZERO, |all, own| all | own);
            (*self, fit.has_grown) = (Self::Mask(start, cells), true);
            return self.fit(value, fit, runner);
        } else if is_wide {
            return Err(used_as_a_number());
        } else if values.len() > MAX_CHOICES {
            return Err(obstacle(format_args!(
                "a part of the position takes more than {MAX_CHOICES} values, and is no mask"
            )));
        } else if values.len() > 1 && values.iter().any(|value| !unpack(value).is_immutable()) {
            return Err(obstacle("a dict or a list takes the place of another value"));
        }
        fit.cells.extend(
            cells.into_iter().enumerate().filter(|cell| cell.0 != blank(values, *start)).map(|cell| cell.1),
        );
        Ok(())
    }

    fn fit_subset(
        holder: Holder,
        members: &mut Vec<Member>,
        items: Items,
        fit: &mut Fit,
        runner: &mut Runner,
    ) -> Result<()> {
        let bdds = runner.bdds;
        // Each item that may be present, with its place among the members.
        let mut found: Vec<(usize, Bdd)> = Vec::new();
        for (present, item) in items {
            let outcomes = match item {
                Symbolic::Known(value) => vec![(TRUE, value)],
                _ => runner.within(present, |runner| runner.outcomes(&item))?.unwrap_or_default(),
            };
            for (condition, value) in outcomes {
                let (present, packed) = (bdds.and(present, condition), pack(&value, runner)?);
                let from = found.last().map_or(0, |last| last.0);
                let place = match (from..members.len())
                    .chain(0..from)
                    .find(|&place| members[place].value == packed)
                {
                    Some(place) => place,
                    None if !runner.may(present) => continue,
                    None => {
                        let key = runner.vm.key(value).map_err(|_| changes_form())?;
                        let place =
                            members.binary_search_by(|member| Key(unpack(&member.value)).cmp(&key)).err();
                        let place = place.filter(|_| !matches!(holder, Holder::Row { is_sorted: false, .. }));
                        let place = place.ok_or_else(changes_form)?;
                        runner.spend(members.len())?;
                        members.insert(place, Member { value: packed, at_start: false, is_cell: false });
                        found.iter_mut().for_each(|earlier| earlier.0 += usize::from(earlier.0 >= place));
                        place
                    }
                };
                found.push((place, present));
            }
        }
        if !found.is_sorted_by(|a, b| a.0 < b.0) {
            runner.spend(found.len() * found.len() / 8)?;
            let clash = |(index, a): (usize, &(usize, Bdd))| {
                found[index + 1..].iter().any(|b| b.0 <= a.0 && runner.may(bdds.and(a.1, b.1)))
            };
            if found.iter().enumerate().any(clash) {
                return Err(changes_form());
            }
        }
        let mut cells = vec![FALSE; members.len()];
        found.into_iter().for_each(|(place, present)| cells[place] = bdds.or(cells[place], present));
        for (member, cell) in members.iter_mut().zip(cells) {
            if member.is_cell {
                fit.cells.push(cell);
            } else if runner.may(cell.negated_if(member.at_start)) {
                (member.is_cell, fit.has_grown) = (true, true);
            }
        }
        Ok(())
    }

    /// Adds the name of each cell.
    fn names(&self, own: &str, names: &mut Vec<String>, show: &mut dyn FnMut(&Value) -> String) {
        match self {
            Self::Choice(values, start) => {
                let others = values.iter().enumerate().filter(|value| value.0 != blank(values, *start));
                names.extend(others.map(|(_, value)| format!("{own} == {}", show(&unpack(value)))));
            }
            Self::Mask(_, cells) => names.extend(
                (0..cells.bits()).filter(|&bit| cells.bit(bit)).map(|bit| format!("{own} >> {bit} & 1")),
            ),
            Self::Row(_, items, _) => items
                .iter()
                .enumerate()
                .for_each(|(index, item)| item.names(&format!("{own}[{index}]"), names, show)),
            Self::Subset(_, members) => {
                let cells = members.iter().filter(|member| member.is_cell);
                names.extend(cells.map(|member| format!("{} in {own}", show(&unpack(&member.value)))));
            }
        }
    }
}

/// Every argument of a position of this game.
pub fn arguments(game: &Own, key: &[u8]) -> Vec<Symbolic> {
    let mut reader = Reader::new(key);
    reader.number();
    let argument = |fixed: &Option<Packed>| {
        let value = fixed.as_deref().map_or_else(|| reader.value(), unpack);
        make_lasting([&value]);
        Symbolic::Known(value)
    };
    game.instance.fixed.iter().map(argument).collect()
}

impl Layout {
    /// The start alone.
    pub fn of(game: &Own, runner: &mut Runner) -> Result<Self> {
        let shape = |(argument, fixed): (Symbolic, &Option<Packed>)| {
            argument.known().filter(|_| fixed.is_none()).map(|value| Shape::of(value, runner)).transpose()
        };
        arguments(game, &game.key)
            .into_iter()
            .zip(&game.instance.fixed)
            .map(shape)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// The arguments at any position, and for each cell the condition that its square has one value.
    pub fn symbolic(&self, game: &Own, runner: &mut Runner) -> Result<(Vec<Symbolic>, Vec<Bdd>)> {
        let mut groups = Vec::new();
        let argument = |(shape, fixed): (&Option<Shape>, Symbolic)| {
            shape.as_ref().map_or(Ok(fixed), |shape| shape.symbolic(&mut groups, runner))
        };
        let arguments = self.0.iter().zip(arguments(game, &game.key)).map(argument).collect::<Result<_>>()?;
        Ok((arguments, groups))
    }

    pub fn fit(&mut self, arguments: &[Symbolic], runner: &mut Runner) -> Result<Fit> {
        let mut fit = Fit::default();
        for (shape, argument) in self.0.iter_mut().zip(arguments) {
            shape.iter_mut().try_for_each(|shape| shape.fit(argument, &mut fit, runner))?;
        }
        Ok(fit)
    }

    /// The cells of the position with this key, if the layout holds it.
    pub fn cells(&self, game: &Own, key: &[u8], budget: &Budget) -> Result<Option<Vec<bool>>> {
        if Reader::new(key).try_number() != Some(game.instance.game as i64) {
            return Ok(None);
        }
        let fit = super::moves::with_runner(game, &Bdds::new(u64::MAX), budget, |runner| {
            self.clone().fit(&arguments(game, key), runner)
        });
        budget.poll()?;
        Ok(fit
            .ok()
            .filter(|fit| !fit.has_grown)
            .map(|fit| fit.cells.into_iter().map(|cell| cell == TRUE).collect()))
    }

    /// The cells after each move from the start, in the rule's order. A move that ends the game has none.
    pub fn first_moves(&self, game: &Own, budget: &Budget) -> Result<Vec<Option<Vec<bool>>>> {
        let (mut listing, machine) = (Listing::new(budget), game.machine(false, budget)?);
        let wins = listing.fill(&machine, &game.key, usize::MAX)? == Some(true);
        drop(machine);
        let cells = |index| match Vec::from_iter(listing.option(index))[..] {
            [] => Ok(None),
            [(key, 1)] if let Some(cells) = self.cells(game, key, budget)? => Ok(Some(cells)),
            _ => Err(obstacle("the interpreter lists an option that the cells do not hold")),
        };
        wins.then_some(Ok(None)).into_iter().chain((0..listing.len()).map(cells)).collect()
    }

    /// Each cell as an expression that is true where it is set.
    pub fn names(&self, game: &Own, budget: &Budget) -> Result<Vec<String>> {
        let parameters = &game.file.pool.program.script.functions[game.instance.game].locals;
        game.machine(false, budget)?.with_vm(|vm| {
            let mut names = Vec::new();
            for (shape, name) in self.0.iter().zip(parameters) {
                shape.iter().for_each(|shape| shape.names(name, &mut names, &mut |value| vm.brief(value)));
            }
            Ok(names)
        })
    }
}

//! Positions as pictures: heaps, coins, boards, graphs and their sums.

mod board;
mod diagram;
mod graph;
mod layout;
mod tokens;
mod touched;

use grundy_core::{Budget, Call, Contents, Coordinates, Data, Files, Game, Param, Scope, Summand};
use grundy_games::{Pieces, game_named};
use num_traits::ToPrimitive;

use crate::figure::{Canvas, Style};

/// No more parts of a sum than these are drawn, in rows of about this width.
pub const MAX_PARTS: usize = 12;
const ROW: f64 = 480.0;

/// The arguments of a call, each with the name of its parameter if that is known.
fn named(call: &Call) -> Vec<(&str, &Data)> {
    let parameters = game_named(&call.name).map_or(&[][..], |spec| spec.params);
    let name = |place: usize| match parameters.get(place) {
        Some(Param::Required(name) | Param::Optional(name)) => *name,
        _ => "",
    };
    call.args
        .iter()
        .enumerate()
        .map(|(place, arg)| (arg.keyword.as_deref().unwrap_or(name(place)), &arg.data))
        .collect()
}

/// The members of a list, a tuple or a set.
fn members(data: &Data) -> Option<&[Data]> {
    match data {
        Data::List(items) | Data::Tuple(items) => Some(items),
        Data::Call(set) if matches!(&*set.name, "set" | "frozenset") => {
            set.args.first().map_or(Some(&[]), |all| members(&all.data))
        }
        _ => None,
    }
}

fn naturals<'a>(all: impl IntoIterator<Item = &'a Data>) -> Option<Vec<u64>> {
    all.into_iter().map(|data| if let Data::Int(number) = data { number.to_u64() } else { None }).collect()
}

/// What is drawn of one game.
pub enum Figure {
    Heaps(Vec<u64>),
    Row(u64),
    /// The squares of each strip that hold a coin.
    Strips(Vec<Vec<u64>>),
    /// The column and the row of each coin that shows heads, the first column, and whether there are several rows.
    Heads(Vec<Vec<u64>>, u64, bool),
    Cells(Vec<Vec<String>>),
    Diagram(Vec<String>),
    Graph(graph::Marked),
}

impl Figure {
    pub fn of(game: &dyn Game, files: &dyn Files, budget: &Budget) -> Option<Self> {
        let call = game.call();
        let placed =
            Vec::from_iter(call.args.iter().filter(|arg| arg.keyword.is_none()).map(|arg| &arg.data));
        let (first, all) = (placed.first().copied(), || placed.iter().copied());
        let lists = || all().map(|list| naturals(members(list)?)).collect::<Option<Vec<_>>>();
        Some(match (grundy_games::pieces(&call.name).filter(|_| game.is_built_in()), game.picture()) {
            (Some(Pieces::Heaps), _) => Self::Heaps(naturals(all())?),
            (Some(Pieces::Heap), _) => Self::Heaps(naturals(first)?),
            (Some(Pieces::Row), _) => Self::Row(*naturals(first)?.first()?),
            (Some(Pieces::Strip), _) => Self::Strips(vec![naturals(all())?]),
            (Some(Pieces::Strips), _) => Self::Strips(lists()?),
            (Some(Pieces::Heads(from)), _) => {
                Self::Heads(naturals(all())?.into_iter().map(|at| vec![at, 0]).collect(), from, false)
            }
            (Some(Pieces::BoardOfCoins), _) => Self::Heads(lists()?, 0, true),
            (Some(Pieces::Diagram), lines) => Self::Diagram(lines?),
            (None, Some(lines)) => Self::Cells(
                lines.iter().map(|line| line.split_whitespace().map(String::from).collect()).collect(),
            ),
            (None, None) => match (first?, game.coordinates()) {
                (Data::Str(text), _) => Self::Cells(board::written(text)?),
                (graph @ Data::Call(_), _) => Self::Graph(with_scope(files, budget, |scope| {
                    graph::Marked::new(graph, &named(&call)[1..], game.is_built_in(), scope)
                })?),
                _ if game.is_built_in() => return None,
                // Of a user's game, the integers that its moves change are taken for heaps.
                (_, Some(kind @ Coordinates::Arguments(_))) => Self::Heaps(kind.take(&mut call.clone())?),
                (list, _) => Self::Heaps(naturals(members(list)?)?),
            },
        })
    }

    /// Unless it is too large.
    pub fn draw(&self) -> Option<Canvas> {
        match self {
            Self::Heaps(sizes) => tokens::heaps(sizes),
            Self::Row(len) => tokens::row(*len),
            Self::Strips(strips) => tokens::strips(strips),
            Self::Heads(heads, first, has_rows) => tokens::heads(heads, *first, *has_rows),
            Self::Cells(rows) => board::cells(rows),
            Self::Diagram(lines) => Some(diagram::draw(lines)),
            Self::Graph(graph) => graph.draw(),
        }
    }
}

fn with_scope<T>(files: &dyn Files, budget: &Budget, work: impl FnOnce(Scope) -> T) -> T {
    work(Scope { file: &|path| Contents::read(files, path, budget), ..Scope::EMPTY })
}

/// A sum, if any of its parts has a drawing. The others stand in it as their text.
pub fn of_sum(summands: &[Summand], files: &dyn Files, budget: &Budget) -> Option<Canvas> {
    let drawn = |summand: &Summand| Figure::of(&*summand.game, files, budget)?.draw();
    let parts = Vec::from_iter(summands.iter().take(MAX_PARTS).map(|summand| (summand, drawn(summand))));
    parts.iter().any(|part| part.1.is_some()).then_some(())?;
    let words = |text: &str| {
        let mut canvas = Canvas::new([crate::figure::width(text, 12.0).min(200.0) + 12.0, 24.0]);
        canvas.text_within([6.0, 12.0], text, Style::left(12.0), 200.0);
        canvas
    };
    let mut rows = vec![Vec::<Canvas>::new()];
    for (place, (summand, drawing)) in parts.into_iter().enumerate() {
        let part = drawing.unwrap_or_else(|| words(&grundy_core::brief(&summand.game.call())));
        let mut drawing = Canvas::default();
        drawing.group("part", place, |drawing| drawing.place(part, [0.0; 2]));
        let taken: f64 = rows[rows.len() - 1].iter().map(|item| item.size[0]).sum();
        rows.extend((taken > 0.0 && taken + drawing.size[0] > ROW).then(Vec::new));
        let copies = (summand.copies != 1u32.into())
            .then(|| words(&format!("{} ×", grundy_core::brief(&summand.copies))));
        rows.last_mut()?.extend((place > 0).then(|| words("+")).into_iter().chain(copies).chain([drawing]));
    }
    rows.last_mut()?.extend((summands.len() > MAX_PARTS).then(|| words("+ …")));
    let mut whole = Canvas::default();
    for row in rows {
        let (top, height, mut left) =
            (whole.size[1], row.iter().map(|item| item.size[1]).fold(0.0, f64::max), 0.0);
        for item in row {
            let at = [left, top + (height - item.size[1]) / 2.0];
            left += item.size[0];
            whole.place(item, at);
        }
    }
    Some(whole)
}

/// For a call to a built-in game or to a constructor of graphs, its SVG for a web page.
pub fn drawing(call: Call) -> Option<String> {
    let budget = &Budget::new(crate::Budget::new().limits);
    let canvas = with_scope(&crate::Disk, budget, |scope| match crate::position::build(&call, &[], scope) {
        Ok(game) => Figure::of(&*game, &crate::Disk, budget)?.draw(),
        Err(_) => graph::Marked::new(&call.clone().into(), &[], true, scope)?.draw(),
    });
    Some(canvas?.svg((1.0, "pt"), false))
}

/// A position of a built-in game that is small enough to draw and to play, and its SVG. It is the game's example if that will do,
/// and otherwise that of some seeded samples whose number of moves is nearest to a dozen.
pub fn illustration(name: &str) -> Option<(String, String)> {
    let (spec, budget) = (game_named(name)?, &Budget::new(crate::Budget::new().limits));
    let drawn = |text: String| {
        let position = crate::Position::parse_within(&text, &[], &crate::NoFiles, budget).ok()?;
        let canvas = of_sum(&position.summands, &crate::NoFiles, budget)
            .filter(|canvas| canvas.size.iter().all(|&side| side < 360.0))?;
        let moves = position.summands.first()?.game.rules(budget).ok()?.breadth(200);
        (1..200).contains(&moves).then_some((moves, text, canvas))
    };
    let mut random = fastrand::Rng::with_seed(1);
    let samples = (0..24).filter_map(|_| drawn((spec.sample)(&mut |most| random.u64(0..=most)).to_string()));
    let (_, text, canvas) =
        drawn(spec.example.into()).or_else(|| samples.min_by_key(|sample| sample.0.abs_diff(12)))?;
    Some((text, canvas.svg((1.0, "pt"), false)))
}

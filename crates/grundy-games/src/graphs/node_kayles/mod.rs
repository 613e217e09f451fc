//! Node Kayles: pick a free vertex, and remove it with its neighbours.
//!
//! T. J. Schaefer, "On the complexity of some two-person perfect-information games" (1978).
//! Try `node_kayles(grid(3,8))`.

mod component;
mod free;
mod line;

use std::sync::Arc;

use grundy_core::{
    Args, Budget, Call, Convention, Data, Dice, Error, Finding, Game, Goal, Graph, Move, Param, Result,
    Rules, Sink, Spec, Standing, Theorem,
};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use self::line::Line;
use super::constructors::{Shape, vertex};

pub const SPEC: Spec = Spec {
    name: "node_kayles",
    forms: &["node_kayles(G)", "node_kayles(G,chosen=[...])"],
    params: &[Param::Required("G"), Param::Optional("chosen")],
    summary: "pick a vertex of a graph, and remove it with its neighbours",
    rules: "A move picks a free vertex of the graph G. That vertex and its neighbours are then no longer free. `chosen` \
            lists the vertices already picked, which must be distinct and not adjacent. An edge listed twice counts once, \
            and a loop is an error.",
    example: "node_kayles(grid(3,8))",
    theorems: &[&line::PATH, &line::CYCLE, &MIRROR],
    remarks: &[],
    build,
    sample,
};

// A half turn of the free vertices fixes none and takes none to a neighbour, so each move can be answered by its image.
const MIRROR: Theorem = Theorem {
    id: "nk/mirror",
    statement: "In normal play an even by even grid has the value 0, and the centre of an odd by odd grid is a winning move.",
    standing: Standing::Proved,
};

#[derive(Clone)]
struct NodeKayles {
    shape: Arc<Shape>,
    /// The vertices already picked, in increasing order.
    chosen: Arc<[BigUint]>,
}

fn build(args: &Args) -> Result<Arc<dyn Game>> {
    let graph = args.required("G")?;
    let shape = Shape::read(graph)?;
    if let Shape::Listed(listed) = &shape
        && let Some((v, _)) = listed.edges.iter().find(|(u, v)| u == v)
    {
        return Err(
            Error::input(format!("Node Kayles allows no loop, but vertex {v} has one")).at(graph.span)
        );
    }
    let chosen = args.get("chosen").map(|arg| arg.read(|data| read_chosen(data, &shape))).transpose()?;
    Ok(Arc::new(NodeKayles { shape: Arc::new(shape), chosen: chosen.unwrap_or_default().into() }))
}

fn read_chosen(data: &Data, shape: &Shape) -> Result<Vec<BigUint>> {
    let order = shape.order();
    let mut chosen =
        data.items("`chosen`")?.iter().map(|item| vertex(item, &order)).collect::<Result<Vec<_>>>()?;
    chosen.sort_unstable();
    if let Some(pair) = chosen.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::input(format!("vertex {} is chosen twice", pair[0])));
    }
    match shape.edge_within(&chosen) {
        Some((u, v)) => Err(Error::input(format!("the chosen vertices {u} and {v} are adjacent"))),
        None => Ok(chosen),
    }
}

fn sample(dice: Dice) -> Call {
    let shape = match dice(4) {
        0 => Shape::Path(dice(14).into()),
        1 => Shape::Cycle((3 + dice(11)).into()),
        2 => Shape::Grid(dice(4).into(), dice(4).into()),
        _ => {
            let order = 2 + dice(9);
            let edges = (0..dice(2 * order)).map(|_| (dice(order - 1) as usize, dice(order - 1) as usize));
            Shape::Listed(Graph { order: order as usize, edges: edges.filter(|(u, v)| u != v).collect() })
        }
    };
    let (order, density) = (shape.order().to_u64().expect("a small graph"), dice(1));
    let mut chosen = Vec::new();
    for vertex in (0..order).filter(|_| dice(5) < density) {
        chosen.push(vertex.into());
        if shape.edge_within(&chosen).is_some() {
            chosen.pop();
        }
    }
    NodeKayles { shape: Arc::new(shape), chosen: chosen.into() }.call()
}

impl NodeKayles {
    fn pick(&self, vertex: BigUint) -> Move {
        let (text, mut chosen) = (format!("pick vertex {vertex}"), self.chosen.to_vec());
        chosen.insert(chosen.partition_point(|earlier| *earlier < vertex), vertex);
        Move { text, to: Self { shape: self.shape.clone(), chosen: chosen.into() }.call().into() }
    }

    /// The neighbours of every vertex, and whether it is free.
    fn listed(&self) -> Result<(Vec<Vec<usize>>, Vec<bool>)> {
        let neighbours = self.shape.graph()?.neighbours();
        let mut free = vec![true; neighbours.len()];
        for vertex in self.chosen.iter().filter_map(BigUint::to_usize) {
            neighbours[vertex].iter().chain([&vertex]).for_each(|&taken| free[taken] = false);
        }
        Ok((neighbours, free))
    }

    /// For a path or a cycle, the free stretches with their first vertices.
    fn lines(&self) -> Option<Vec<(BigUint, Line)>> {
        // A stretch starts two after a chosen vertex, and the next chosen vertex comes one after its end.
        let starts = self.chosen.iter().map(|vertex| vertex + 2u32);
        let nexts = self.chosen.iter().cloned();
        let bounds: Vec<(BigUint, BigUint)> = match (&*self.shape, self.chosen.first()) {
            (shape, _) if shape.is_path() => {
                [BigUint::ZERO].into_iter().chain(starts).zip(nexts.chain([shape.order() + 1u32])).collect()
            }
            (Shape::Cycle(n), None) => return Some(vec![(BigUint::ZERO, Line::Cycle(n.clone()))]),
            (Shape::Cycle(n), Some(first)) => starts.zip(nexts.skip(1).chain([first + n])).collect(),
            _ => return None,
        };
        let stretch = |(start, next): (BigUint, BigUint)| {
            next.checked_sub(&(&start + 1u32)).map(|len| (start, Line::Path(len)))
        };
        Some(bounds.into_iter().filter_map(stretch).collect())
    }

    /// For a grid with a mirror strategy: the centre, if the first player has to take it first.
    fn mirror(&self) -> Option<Option<BigUint>> {
        let Shape::Grid(rows, columns) = &*self.shape else { return None };
        let centre = (rows * columns) >> 1;
        match (rows.is_odd(), columns.is_odd(), &self.chosen[..]) {
            (false, false, []) => Some(None),
            (true, true, []) => Some(Some(centre)),
            (true, true, [chosen]) if *chosen == centre => Some(None),
            _ => None,
        }
    }
}

impl Game for NodeKayles {
    fn call(&self) -> Call {
        let call = Call::new(SPEC.name, [self.shape.call()]);
        if self.chosen.is_empty() { call } else { call.with("chosen", self.chosen.to_vec()) }
    }

    fn rules(&self, budget: &Budget) -> Result<Box<dyn Rules>> {
        let (game, (neighbours, free)) = (self.clone(), self.listed()?);
        let in_line = self.shape.is_path() || matches!(*self.shape, Shape::Cycle(_));
        free::rules(&neighbours, &free, in_line, budget, Box::new(move |vertex| game.pick(vertex.into())))
    }

    fn theorem(&self, convention: Convention) -> Option<Finding> {
        if convention == Convention::Misere {
            return None;
        }
        match self.lines() {
            Some(lines) => Some(
                Line::theorem_for(&lines).gives(lines.iter().fold(0, |sum, (_, line)| sum ^ line.value())),
            ),
            None => self
                .mirror()
                .map(|centre| if centre.is_some() { MIRROR.gives_a_win() } else { MIRROR.gives(0u32) }),
        }
    }

    fn moves_to(&self, goal: Goal, to: Sink) -> Option<&'static Theorem> {
        if goal.convention == Convention::Misere {
            return None;
        }
        let Some(lines) = self.lines() else {
            let _ = to(self.pick(self.mirror().flatten().filter(|_| *goal.value == 0 && !goal.all)?));
            return Some(&MIRROR);
        };
        let (order, total) = (self.shape.order(), lines.iter().fold(0, |sum, (_, line)| sum ^ line.value()));
        let _ = lines.iter().try_for_each(|(start, line)| {
            let value = goal.value.integer() ^ BigUint::from(total ^ line.value());
            line.picks_to(&value, |offset| to(self.pick((start + offset) % &order)))
        });
        Some(Line::theorem_for(&lines))
    }

    fn summands(&self) -> Option<Vec<Box<dyn Game>>> {
        let (neighbours, free) = self.listed().ok()?;
        component::components(self, &neighbours, free)
    }

    fn beyond_search(&self) -> bool {
        matches!(&*self.shape, Shape::Grid(rows, columns) if self.mirror().is_some() && rows * columns > 200u32.into())
    }

    fn picture(&self) -> Option<Vec<String>> {
        let Shape::Grid(rows, columns) = &*self.shape else { return None };
        let columns =
            columns.to_usize().filter(|&columns| (1..=20).contains(&columns) && *rows <= 20u32.into())?;
        let (_, free) = self.listed().ok()?;
        let width = free.len().checked_sub(1)?.to_string().len();
        let cell = |vertex: usize| match (free[vertex], self.chosen.contains(&vertex.into())) {
            (true, _) => format!("{vertex:>width$}"),
            (_, chosen) => format!("{:>width$}", if chosen { "*" } else { "-" }),
        };
        Some((0..free.len()).map(cell).collect::<Vec<_>>().chunks(columns).map(|row| row.join(" ")).collect())
    }
}

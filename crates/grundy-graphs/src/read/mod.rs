//! `read("file")`: a graph from a file. Where a file can be taken in two ways, it is refused with the options that decide.

mod adjlist;
mod codes;
mod colons;
mod comments;
mod counts;
mod dimacs;
mod dot;
mod dot_tokens;
mod edges;
mod entries;
mod format;
mod gml;
mod heading;
mod input;
mod lgl;
mod listing;
mod market;
mod matrix;
mod metis;
mod multiline;
mod nauty;
mod options;
mod pajek;
mod rows;
mod separator;
mod store;
mod text;
mod vertices;
mod xml;

use std::fmt::Display;

use grundy_core::Param::{Optional, Required};
use grundy_core::{Args, Budget, Contents, Data, Digest, Error, ErrorKind, Lease, Origin, Result};

use self::format::Format;
use self::input::Input;
use self::options::Options;
pub(crate) use self::options::flag;
pub(crate) use self::store::{Edges, tick};
pub(crate) use self::text::GZIP;
use crate::names::Names;
use crate::{Constructor, Direction, Graph, Kind, Shape};

/// The most vertices in a file, and the most edges.
const MAX_COUNT: usize = 20_000_000;

pub const READ: Constructor = Constructor {
    name: "read",
    forms: &[
        "read(\"file\")",
        "read(\"file\",format=,header=,vertices=,first=,entries=,directed=,comments=,separator=)",
    ],
    summary: "an edge list, an adjacency list, a matrix, graph6, GraphML, GML, DOT and more",
    params: &[
        Required("file"),
        Optional("format"),
        Optional("header"),
        Optional("vertices"),
        Optional("first"),
        Optional("entries"),
        Optional("directed"),
        Optional("comments"),
        Optional("separator"),
    ],
    build,
};

/// What a file holds.
struct Parsed {
    graph: Graph,
    names: Names,
    /// It is missing if the format does not say.
    direction: Option<Direction>,
    /// That of the edges, and then any for the names.
    leases: Vec<Lease>,
}

impl Parsed {
    fn new(order: usize, edges: Edges, names: Names, direction: Option<Direction>) -> Result<Self> {
        edges.into_graph(order).map(|(graph, lease)| Self { graph, names, direction, leases: vec![lease] })
    }

    fn holding(mut self, lease: Lease) -> Self {
        self.leases.push(lease);
        self
    }

    fn with_edges(mut self, edges: Edges) -> Result<Self> {
        (self.graph, self.leases[0]) = edges.into_graph(self.graph.order)?;
        Ok(self)
    }
}

fn build(args: &Args, kind: Kind) -> Result<Shape> {
    let options = Options::new(args, kind)?;
    args.required("file")?.read(|file| {
        let Data::Str(path) = file else {
            return Err(args.misuse(format!("the name of a file is a string, not {}", file.kind())));
        };
        let Contents { bytes, lease: _lease, budget } = (args.scope.file)(path)?;
        let Parsed { graph, names, direction, leases } = parse(path, &bytes, options, &budget)
            .map_err(|error| placed(error, format_args!("in {file},")))?;
        let direction = options.direction.or(direction).unwrap_or(kind.direction());
        args.depend_on(Origin::Content(digest(&graph, &names, direction, &budget)?));
        Ok(Shape::of_list(args.call().clone(), graph, direction).named(names).holding(leases))
    })
}

/// It is that of the graph and not of the file, so it also tells apart two readings of one file.
fn digest(graph: &Graph, names: &Names, direction: Direction, budget: &Budget) -> Result<Digest> {
    let mut ended = Ok(());
    let digest = Digest::of(|write| {
        let mut numbers = |numbers: &mut dyn Iterator<Item = usize>| {
            write(&Vec::from_iter(numbers.flat_map(|number| (number as u32).to_le_bytes())));
        };
        numbers(&mut [graph.order, graph.edges.len(), usize::from(direction == Direction::Arcs)].into_iter());
        let edges = graph.edges.chunks(1 << 12).try_for_each(|edges| {
            budget.poll().map(|()| numbers(&mut edges.iter().flat_map(|&(u, v)| [u, v])))
        });
        let labelled = if matches!(names, Names::From(_)) { graph.order.min(1) } else { graph.order };
        let label = |vertex: usize| {
            tick(budget, vertex).map(|()| write(format!("{},", names.label(vertex.into())).as_bytes()))
        };
        ended = edges.and_then(|()| (0..labelled).try_for_each(label));
    });
    ended.map(|()| digest)
}

/// The graph in the bytes of the file with this name.
fn parse(name: &str, bytes: &[u8], options: Options, budget: &Budget) -> Result<Parsed> {
    let (text, _room) = text::decode(bytes, budget)?;
    let mut input = Input { text: &text, above: 0, options, budget };
    let is_networkx = adjlist::below_banner(&input)?.is_some();
    let is_lgl = options.format.or(format::by_extension(name)) == Some(Format::Lgl);
    let format = match options.format {
        _ if input.first_line()?.1.is_empty() && !is_networkx && !(is_lgl && text.contains('#')) => {
            let error = Error::input("there is no graph: the file is empty, or holds only comments");
            let hint = "if its rows start with names such as #red, add comments=False";
            return Err(if text.trim().is_empty() { error } else { error.with_hint(hint) });
        }
        Some(format) => format,
        None => {
            let (format, is_stated) = format::detect(name, &input)?;
            input.options.format = is_stated.then_some(format);
            format
        }
    };
    options.check_fit(format)?;
    let parsed = match format {
        Format::Codes => codes::parse,
        Format::Dimacs => dimacs::parse,
        Format::Dot => dot::parse,
        Format::Xml => xml::parse,
        Format::Gml => gml::parse,
        Format::Pajek => pajek::parse,
        Format::Edges => edges::parse,
        Format::Adjlist => adjlist::parse,
        Format::Multiline => multiline::parse,
        Format::Lgl => lgl::parse,
        Format::Metis => metis::parse,
        Format::Nauty => nauty::parse,
        Format::Matrix => matrix::parse,
        Format::Market => market::parse,
    }(&input)?;
    match (options.direction.or(parsed.direction), options.kind.direction()) {
        (Some(Direction::Arcs), Direction::Edges) => {
            Err(Error::input("the graph is directed, and an undirected one is needed")
                .with_hint("directed=False takes each arc as an edge"))
        }
        (Some(Direction::Edges), Direction::Arcs) => {
            Err(Error::input("the graph is undirected, and a digraph is needed")
                .with_hint("directed=True takes each edge as an arc from its first end"))
        }
        _ => Ok(parsed),
    }
}

fn fault(line: usize, message: impl Display) -> Error {
    Error::input(format!("line {line}: {message}"))
}

/// Says where a fault of the input is. The end of a budget has no place.
pub(crate) fn placed(error: Error, place: impl Display) -> Error {
    if error.kind() != ErrorKind::Input {
        return error;
    }
    error.hint().into_iter().fold(Error::input(format!("{place} {}", error.message())), Error::with_hint)
}

trait At {
    /// Gives a fault its line.
    fn at(self, line: usize) -> Self;
}

impl<T> At for Result<T> {
    #[inline]
    fn at(self, line: usize) -> Self {
        self.map_err(|error| placed(error, format_args!("line {line}:")))
    }
}

/// The result of trying one reading, unless the input does not fit it. The end of a budget stays an error.
fn attempt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        other => other.map(Some),
    }
}

fn second_graph(line: usize) -> Error {
    fault(line, "a second graph starts here, and `read` takes one")
}

/// Notes the direction of one more edge, which must be that of the others.
fn one_direction(all: &mut Option<Direction>, this: Direction) -> Result<()> {
    if *all.get_or_insert(this) == this { Ok(()) } else { Err(Error::input("edges and arcs are mixed")) }
}

/// A word of digits. One that is too long for a number is past every limit.
fn number(line: usize, word: &str) -> Result<usize> {
    if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(fault(line, format!("{} is not a whole number", quoted(word))));
    }
    Ok(word.parse().unwrap_or(usize::MAX))
}

/// Text from the file, short enough for a message.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(crate) fn check_order(order: u64) -> Result<usize> {
    let order = usize::try_from(order).ok().filter(|&order| order <= MAX_COUNT);
    order.ok_or_else(|| Error::input(format!("a graph that is read has at most {MAX_COUNT} vertices")))
}

#[inline]
pub(crate) fn check_edges(count: usize) -> Result<()> {
    match count {
        ..=MAX_COUNT => Ok(()),
        _ => Err(Error::input(format!("a graph that is read has at most {MAX_COUNT} edges"))),
    }
}

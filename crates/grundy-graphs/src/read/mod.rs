//! `read("file")`: a graph from a file. Where a file can be taken in two ways, it is refused with the options that decide.

mod codes;
mod dimacs;
mod dot;
mod dot_tokens;
mod edges;
mod format;
mod graphml;
mod heading;
mod matrix;
mod options;
mod rows;
mod vertices;

use std::fmt::Display;
use std::io;

use grundy_core::Param::{Optional, Required};
use grundy_core::{Args, Contents, Data, Digest, Error, Origin, Result};

use self::format::Format;
use self::options::Options;
pub(crate) use self::options::flag;
use crate::names::Names;
use crate::{Constructor, Direction, Graph, Kind, Shape};

/// The most vertices in a file, and the most edges.
const MAX_COUNT: usize = 20_000_000;

/// What a spreadsheet writes for a formula that fails. A row that starts so is no comment.
const BROKEN_CELLS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"];

pub const READ: Constructor = Constructor {
    name: "read",
    forms: &["read(\"file\")", "read(\"file\",format=,header=,vertices=,first=,entries=,directed=)"],
    summary: "graph6, DIMACS, DOT, GraphML, an edge list or a matrix",
    params: &[
        Required("file"),
        Optional("format"),
        Optional("header"),
        Optional("vertices"),
        Optional("first"),
        Optional("entries"),
        Optional("directed"),
    ],
    build,
};

/// What a file holds.
struct Parsed {
    graph: Graph,
    names: Names,
    /// It is missing if the format does not say.
    direction: Option<Direction>,
}

fn build(args: &Args, kind: Kind) -> Result<Shape> {
    let options = Options::new(args, kind)?;
    let Parsed { graph, names, direction } = args.required("file")?.read(|file| {
        let Data::Str(path) = file else {
            return Err(args.misuse(format!("the name of a file is a string, not {}", file.kind())));
        };
        let Contents { bytes, lease: _lease, budget: _ } = (args.scope.file)(path)?;
        let text = load(bytes).map_err(|error| Error::input(format!("cannot read {file}: {error}")))?;
        parse(path, &text, &options).map_err(|error| {
            let placed = Error::input(format!("in {file}, {}", error.message()));
            error.hint().into_iter().fold(placed, Error::with_hint)
        })
    })?;
    let direction = options.direction.or(direction).unwrap_or(kind.direction());
    args.depend_on(Origin::Content(digest(&graph, &names, direction)));
    Ok(Shape::of_list(args.call().clone(), graph, direction).named(names))
}

/// It is that of the graph and not of the file, so it also tells apart two readings of one file.
fn digest(graph: &Graph, names: &Names, direction: Direction) -> Digest {
    Digest::of(|write| {
        let mut numbers = |numbers: &mut dyn Iterator<Item = usize>| {
            write(&Vec::from_iter(numbers.flat_map(|number| (number as u32).to_le_bytes())));
        };
        numbers(&mut [graph.order, graph.edges.len(), usize::from(direction == Direction::Arcs)].into_iter());
        graph.edges.chunks(1 << 12).for_each(|edges| numbers(&mut edges.iter().flat_map(|&(u, v)| [u, v])));
        let labelled = if matches!(names, Names::From(_)) { graph.order.min(1) } else { graph.order };
        (0..labelled).for_each(|vertex| write(format!("{},", names.label(vertex.into())).as_bytes()));
    })
}

/// The text of a file, which is UTF-8 unless a byte order mark says otherwise.
fn load(bytes: Vec<u8>) -> io::Result<String> {
    let text = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => text,
        other => encoding_rs::UTF_8
            .decode(&other.map_or_else(|error| error.into_bytes(), String::into_bytes))
            .0
            .into(),
    };
    if text.contains('\0') {
        return Err(io::Error::other("it is not text in UTF-8, or in UTF-16 with a byte order mark"));
    }
    // A word processor curls every quote. Beside straight ones, curly quotes are part of a name.
    let is_curled = !text.is_ascii() && !text.contains('"');
    let text = if is_curled { text.replace(['“', '”', '„'], "\"") } else { text };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn parse(path: &str, text: &str, options: &Options) -> Result<Parsed> {
    if lines(text).next().is_none() {
        return Err(Error::input("there is no graph: the file is empty, or holds only comments"));
    }
    let format = options.format.map_or_else(|| format::detect(path, text, options), Ok)?;
    options.check_fit(format)?;
    let parsed = match format {
        Format::Codes => codes::parse(text),
        Format::Dimacs => dimacs::parse(text),
        Format::Dot => dot::parse(text),
        Format::GraphMl => graphml::parse(text),
        Format::Edges => edges::parse(text, options),
        Format::Matrix => matrix::parse(text, options),
    }?;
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

/// The lines that are not blank or comments, trimmed at the end, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim_end)).filter(|(_, line)| {
        let line = line.trim_start();
        match line.as_bytes() {
            [b'#', ..] => BROKEN_CELLS.iter().any(|cell| line.starts_with(cell)),
            [] | [b'%' | b'\x1a', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => false,
            _ => true,
        }
    })
}

fn fault(line: usize, message: impl Display) -> Error {
    Error::input(format!("line {line}: {message}"))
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

pub(crate) fn check_edges(count: usize) -> Result<()> {
    match count {
        ..=MAX_COUNT => Ok(()),
        _ => Err(Error::input(format!("a graph that is read has at most {MAX_COUNT} edges"))),
    }
}

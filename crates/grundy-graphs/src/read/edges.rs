//! Edge lists: two ends a row and perhaps a weight, which is ignored. A row of one name is a vertex.

use grundy_core::{Error, Result};

use super::heading::{self, Heading};
use super::options::{Declared, Options};
use super::rows::{Row, Rows, SEPARATORS, is_balanced, real, whole};
use super::vertices::{Named, Span, check_count};
use super::{Parsed, check_edges, check_order, fault, quoted};
use crate::Graph;
use crate::names::Names;

pub fn parse(text: &str, options: &Options) -> Result<Parsed> {
    let heading = heading::find(text, options)?;
    let (mut numbers, mut named) = (Numbers::default(), false);
    walk(text, &heading, |line, u, v| {
        match (whole(u), v.map(whole)) {
            (Some(u), None) => numbers.add(line, u, None),
            (Some(u), Some(Some(v))) => numbers.add(line, u, Some(v)),
            _ => named = true,
        }
        check_edges(numbers.edges.len().max(numbers.alone.len())).map(|()| !named)
    })?;
    let parsed = if named { by_name(text, &heading, options) } else { numbers.finish(&heading, options) }?;
    if parsed.graph.edges.is_empty() && heading.counts.is_none() && options.vertices.is_none() {
        return Err(Error::input("no row has the two ends of an edge").with_hint(
            "separate them by a space, a tab, a comma or a semicolon, or add vertices=\"listed\"",
        ));
    }
    Ok(parsed)
}

/// Gives `each` the line and the one or two names of each row, while it returns true.
fn walk(
    text: &str,
    heading: &Heading,
    mut each: impl FnMut(usize, &str, Option<&str>) -> Result<bool>,
) -> Result<()> {
    let (mut rows, mut model, [tail, head]) = (Rows::new(text), None, heading.columns.unwrap_or([0, 1]));
    rows.take(heading.rows)?;
    while let Some(row) = rows.next()? {
        let cell = |column: usize| row.cells.get(column).map(|cell| &**cell).filter(|cell| !cell.is_empty());
        let u = cell(tail).ok_or_else(|| fault(row.line, "the first end of the edge is missing"))?;
        match cell(head) {
            Some(_) => check_width(row, heading, &mut model)?,
            None if row.cells.len() > tail + 1 => {
                return Err(fault(row.line, "the second end of the edge is missing"));
            }
            None if row.text.trim() == u && u.contains(SEPARATORS) => {
                return Err(fault(
                    row.line,
                    format!("{} does not have the separator of the other lines", quoted(u)),
                )
                .with_hint("put it in quotes if it is one vertex, or start it with # if it is a comment"));
            }
            None => {}
        }
        if !each(row.line, u, cell(head))? {
            break;
        }
    }
    Ok(())
}

/// Rows of other widths may be lists of neighbours, or a damaged matrix. `model` is the line and width of the first edge.
fn check_width(row: &Row, heading: &Heading, model: &mut Option<(usize, usize)>) -> Result<()> {
    let width = row.cells.len();
    let message = match (heading.width, *model.get_or_insert((row.line, width))) {
        (Some(most), _) if width > most => format!("there are {width} cells, but the header has {most}"),
        (Some(_), _) => return Ok(()),
        _ if width > 3 => format!("there are {width} cells, but an edge has two ends and at most a weight"),
        (_, (line, other)) if other != width => {
            format!("there are {width} cells, but line {line} has {other}")
        }
        _ if width == 3 && heading.rows == 0 && real(&row.cells[2]).is_none() => {
            format!("the third cell, {}, is not a weight", quoted(&row.cells[2]))
        }
        _ => return Ok(()),
    };
    Err(fault(row.line, message)
        .with_hint("a header such as source,target,label allows other columns; a matrix is square, and format=\"matrix\" checks it"))
}

fn by_name(text: &str, heading: &Heading, options: &Options) -> Result<Parsed> {
    let (mut named, mut edges) = (Named::default(), Vec::new());
    // The first word and the first number. A word among numbers is more often a slip or a footer than a name.
    let mut kinds: [Option<(usize, String)>; 2] = [None, None];
    walk(text, heading, |line, u, v| {
        let mut vertex = |name: &str| {
            let name = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\'')).unwrap_or(name);
            if !is_balanced(name) {
                return Err(fault(line, format!("the name {} has an unmatched bracket", quoted(name)))
                    .with_hint(
                        "write an edge without brackets, and put quotes round a name that has a separator",
                    ));
            }
            kinds[usize::from(whole(name).is_some())].get_or_insert_with(|| (line, quoted(name)));
            named.vertex(name).map_err(|error| fault(line, error))
        };
        let u = vertex(u)?;
        edges.extend(v.map(vertex).transpose()?.map(|v| (u, v)));
        check_edges(edges.len()).map(|()| true)
    })?;
    if let ([Some((line, word)), Some((_, number))], None) = (&kinds, options.vertices) {
        return Err(fault(*line, format!("the vertex {word} is not a number, though {number} is"))
            .with_hint("correct or remove the line, or add vertices=\"listed\" if both are names"));
    }
    if options.vertices.is_none()
        && let Some([one, other]) = named.lookalikes().map(|names| names.map(quoted))
    {
        return Err(Error::input(format!("{one} and {other} may be one vertex, spelt in two ways"))
            .with_hint("spell them alike, or add vertices=\"listed\" if they are two"));
    }
    if let Some((line, _, Some(size))) = heading.counts {
        check_count(&edges, size, line)?;
    }
    match declared(heading, options)? {
        Some(order) if order != named.len() => Err(Error::input(format!(
            "the number of vertices is given as {order}, but {} are named",
            named.len()
        ))
        .with_hint("give each isolated vertex a line of its own")),
        _ => named.finish(edges, None),
    }
}

fn declared(heading: &Heading, options: &Options) -> Result<Option<usize>> {
    match (options.vertices, heading.counts) {
        (Some(Declared::Count(order)), _) => Ok(Some(order)),
        (None, Some((line, order, _))) => {
            check_order(order as u64).map(Some).map_err(|error| fault(line, error))
        }
        _ => Ok(None),
    }
}

/// An edge list in the file's own numbers.
#[derive(Default)]
struct Numbers {
    edges: Vec<(usize, usize)>,
    alone: Vec<usize>,
    span: Span,
}

impl Numbers {
    fn add(&mut self, line: usize, u: usize, v: Option<usize>) {
        [u].into_iter().chain(v).for_each(|end| self.span.add(end, line));
        match v {
            Some(v) => self.edges.push((u, v)),
            None => self.alone.push(u),
        }
    }

    fn mentioned(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().flat_map(|&(u, v)| [u, v]).chain(self.alone.iter().copied())
    }

    fn finish(mut self, heading: &Heading, options: &Options) -> Result<Parsed> {
        if let Some((line, _, Some(size))) = heading.counts {
            check_count(&self.edges, size, line)?;
        }
        let ((least, _), (greatest, line)) = (self.span.least, self.span.greatest);
        let (first, order) = match (declared(heading, options)?, options.first) {
            (Some(order), Some(first)) => (first, order),
            (Some(order), None) if least == 0 || self.span.is_empty() => (0, order),
            (Some(order), None) if greatest >= order => (1, order),
            (Some(order), None) => {
                return Err(Error::input(format!(
                    "neither 0 nor {order} is in an edge, so the {order} vertices may count from 0 or from 1"
                ))
                .with_hint("add first=0 or first=1"));
            }
            (None, _) if options.vertices.is_some() || self.span.is_empty() => return self.listed(),
            (None, first) => {
                let first = first.unwrap_or(least.min(1));
                if let Some(gap) = self.gap(first) {
                    let order = (greatest - first).saturating_add(1);
                    return Err(fault(line, format!("there is a vertex {greatest}, but no line has {gap}, which may be isolated or absent"))
                        .with_hint(format!(
                            "add vertices={order} for all of {first} to {greatest}, or vertices=\"listed\" for only those in the file"
                        )));
                }
                (first, check_order(greatest as u64 + 1 - first as u64)?)
            }
        };
        self.span.check(first, order)?;
        self.edges.iter_mut().for_each(|(u, v)| (*u, *v) = (*u - first, *v - first));
        Ok(Parsed { graph: Graph { order, edges: self.edges }, names: Names::From(first), direction: None })
    }

    /// The least number from `first` to the greatest that is not mentioned.
    fn gap(&self, first: usize) -> Option<usize> {
        // There is a gap no later than this, if there is any.
        let last = self.span.greatest.0.min(first + 2 * self.edges.len() + self.alone.len());
        let mut seen = vec![false; last + 1];
        self.mentioned().filter(|&vertex| vertex <= last).for_each(|vertex| seen[vertex] = true);
        (first..=last).find(|&vertex| !seen[vertex])
    }

    fn listed(mut self) -> Result<Parsed> {
        let mut numbers: Vec<usize> = self.mentioned().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.shrink_to_fit();
        let place = |vertex: usize| numbers.partition_point(|&other| other < vertex);
        self.edges.iter_mut().for_each(|(u, v)| (*u, *v) = (place(*u), place(*v)));
        let graph = Graph { order: check_order(numbers.len() as u64)?, edges: self.edges };
        Ok(Parsed { graph, names: Names::Numbers(numbers), direction: None })
    }
}

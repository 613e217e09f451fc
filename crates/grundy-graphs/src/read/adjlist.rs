//! Adjacency lists: a row for each vertex, with its neighbours after it or after a colon.

use grundy_core::{Error, Result};

use super::comments::{self, Layout};
use super::counts::Counts;
use super::edges::check_brackets;
use super::heading::doubt;
use super::input::{Input, mark};
use super::listing::{self, Each};
use super::options::Declared;
use super::rows::{Rows, real, whole};
use super::store::{Edges, List, Seen, tick};
use super::{Parsed, colons, fault, quoted};
use crate::Direction;

/// The input below the three comments that networkx writes above its lists, if it has them.
pub fn below_banner<'a>(input: &Input<'a>) -> Result<Option<Input<'a>>> {
    let mut lines = input.lines();
    for start in ["#", "# GMT ", "#"] {
        if !lines.any()?.is_some_and(|(_, line)| line.starts_with(start)) {
            return Ok(None);
        }
    }
    Ok(Some(input.rest(&lines)))
}

pub fn parse(input: &Input) -> Result<Parsed> {
    let layout = |above, is_by_networkx| Layout { above, columns: None, header: None, is_by_networkx };
    if let Some(input) = below_banner(input)? {
        comments::check(&input, layout(0, true))?;
        return collect(&input, None, true, &|each| walk(&input, 0, each));
    } else if colons::is_marked(input)? {
        return colons::parse(input);
    }
    let (above, counts) = heading(input)?;
    comments::check(input, layout(above, false))?;
    collect(input, counts, false, &|each| walk(input, above, each))
}

fn walk(input: &Input, above: usize, each: Each) -> Result<()> {
    let mut rows = Rows::below(input, above)?;
    while let Some(row) = rows.next()? {
        if row.has_dict {
            return Err(fault(row.line, "the row ends in a dict, as those of an edge list do"));
        } else if row.cells[0].is_empty() {
            return Err(fault(row.line, "the row does not start with a vertex"));
        }
        for (column, name) in row.cells.iter().enumerate().filter(|cell| !cell.1.is_empty()) {
            if !row.is_plain {
                check_brackets(name, row)?;
            }
            if !each(row.line, &row.cells[0], (column > 0).then_some(name))? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// How many rows stand above the lists, and any counts among them.
fn heading(input: &Input) -> Result<(usize, Option<Counts>)> {
    let mut rows = Rows::new(input)?;
    let Some(first) = rows.take(1)?.pop().filter(|_| input.options.header != Some(false)) else {
        return Ok((0, None));
    };
    let numbers = first.numbers().filter(|numbers| numbers.len() <= 2);
    let counts =
        numbers.map(|numbers| Counts { line: first.line, order: numbers[0], size: numbers.get(1).copied() });
    if input.options.header.is_some() {
        return Ok((1, counts));
    }
    let (mut count, mut is_neighbour, mut is_repeated, mut recurs) = (0, false, false, false);
    while let Some(row) = rows.next()? {
        count += 1;
        is_repeated |= row.cells[0] == first.cells[0];
        is_neighbour |= row.cells[1..].contains(&first.cells[0]);
        recurs |= first.cells.iter().take(8).any(|cell| row.cells.contains(cell));
    }
    let has_words = first.cells.iter().all(|cell| real(cell).is_none());
    match counts {
        Some(counts) if count > 0 && counts.order == count && (is_repeated || !is_neighbour) => {
            Err(doubt(&first, "the counts"))
        }
        None if count > 0 && has_words && first.cells.len() > 1 && !recurs => Err(doubt(&first, "a header")),
        _ => Ok((0, None)),
    }
}

/// The graph of the lists that `walk` gives: a vertex alone, and then with each neighbour. One that is `complete` was
/// written by a program, with a row for every vertex.
pub fn collect(
    input: &Input,
    counts: Option<Counts>,
    complete: bool,
    walk: &dyn Fn(Each) -> Result<()>,
) -> Result<Parsed> {
    let (mut input, mut starts, mut numbered) = (*input, Seen::new(input.budget), true);
    walk(&mut |line, u, v| {
        if v.is_none() && !starts.insert(u)? {
            return Err(fault(line, format!("the vertex {} has a second row", quoted(u))).with_hint(match complete {
                true => "a name that has a separator needs double quotes",
                false => "`read` takes one graph, with one row for a vertex; format=\"edges\" takes an edge a row",
            }));
        }
        numbered &= v.is_some() || whole(u).is_some() && (u == "0" || !u.starts_with('0'));
        Ok(true)
    })?;
    let mut is_closed = true;
    walk(&mut |line, _, v| {
        let Some(v) = v.filter(|v| !starts.contains(v)) else { return Ok(true) };
        is_closed = false;
        let hint = match input.options.format {
            _ if mark(v).is_some() => "give it one, or put a space after the # of a comment",
            _ if complete => "give it one, or put double quotes round a name that has a separator",
            None => {
                "add format=\"adjlist\" if each row is a vertex and then its neighbours alone, or format=\"edges\" if it is an edge"
            }
            Some(_) => return Ok(true),
        };
        Err(fault(line, format!("the neighbour {} has no row of its own", quoted(v))).with_hint(hint))
    })?;
    if is_closed && (complete || numbered && counts.is_none()) {
        input.options.vertices.get_or_insert(Declared::Listed);
    }
    let parsed = listing::collect(&input, counts.map(|counts| Counts { size: None, ..counts }), walk)?;
    if parsed.graph.order < starts.len() {
        return Err(Error::input("two rows start with one number, spelt in two ways"));
    }
    let entries = parsed.graph.edges.len();
    let parsed = join_sides(parsed, &input)?;
    match counts {
        Some(Counts { line, size: Some(size), .. })
            if size != entries && size != parsed.graph.edges.len() && 2 * size != entries =>
        {
            Err(fault(
                line,
                format!("the number of edges is given as {size}, but the lists have {entries} entries"),
            ))
        }
        _ => Ok(parsed),
    }
}

/// For a game on edges, takes once an edge that is in the lists of both its ends. All must be, or none.
pub fn join_sides(parsed: Parsed, input: &Input) -> Result<Parsed> {
    if input.options.kind.direction() == Direction::Arcs {
        return Ok(parsed);
    }
    let (arcs, mut edges) = (&parsed.graph.edges, Edges::new(input.budget));
    let sorted = List::of(arcs.iter().copied(), input.budget)?.sorted()?;
    let count =
        |arc| sorted.partition_point(|&other| other <= arc) - sorted.partition_point(|&other| other < arc);
    let (mut has_mutual, mut unmatched) = (false, None);
    for (step, &(u, v)) in arcs.iter().enumerate() {
        tick(input.budget, step)?;
        let (there, back) = (count((u, v)), count((v, u)));
        has_mutual |= u != v && back > 0;
        unmatched = unmatched.or((there > back).then_some((u, v)));
        if there > back || there == back && u <= v {
            edges.add(u, v)?;
        }
    }
    if let Some((u, v)) = unmatched.filter(|_| has_mutual && input.options.direction.is_none()) {
        let [u, v] = [u, v].map(|vertex| parsed.names.label(vertex.into()));
        return Err(Error::input(format!(
            "some edges are in the lists of both their ends, but {u} lists {v} more often than {v} lists {u}"
        ))
        .with_hint("directed=False joins two vertices if either lists the other"));
    }
    parsed.with_edges(edges)
}

/// The first cells of the rows below the first few, unless one is repeated.
pub fn starts(input: &Input, above: usize) -> Result<Option<Seen>> {
    let (mut rows, mut starts) = (Rows::below(input, above)?, Seen::new(input.budget));
    while let Some(row) = rows.next()? {
        if row.has_dict || !starts.insert(&row.cells[0])? {
            return Ok(None);
        }
    }
    Ok(Some(starts))
}

/// Refuses rows that would be read in the given `format`, as `what`, if they may be an adjacency list: each starts
/// with a new vertex, and they name only vertices.
pub fn check_not(input: &Input, above: usize, what: &str, format: &str) -> Result<()> {
    let is_edges = format == "edges";
    let (mut rows, mut first, mut varies) = (Rows::below(input, above)?, None, !is_edges);
    // All the names, and those that are vertices in the other reading.
    let (mut starts, mut all, mut ends) =
        (Seen::new(input.budget), Seen::new(input.budget), Seen::new(input.budget));
    let (mut greatest, mut greatest_end) = (0, 0);
    while let Some(row) = rows.next()? {
        let (start, width) = (&row.cells[0], row.cells.len());
        let has_loop = input.options.is_plain() && row.cells[1..].contains(start);
        if row.has_dict || has_loop || width == 2 || is_edges && width > 3 || !starts.insert(start)? {
            return Ok(());
        }
        for (column, cell) in row.cells.iter().enumerate() {
            all.insert(cell)?;
            greatest = greatest.max(cell.parse().unwrap_or(usize::MAX));
            if column <= is_edges.into() {
                ends.insert(cell)?;
                greatest_end = greatest_end.max(cell.parse().unwrap_or(0));
            }
        }
        // One weight for all is usual, and a row of one name is not.
        varies |= width == 1;
        if width > 2 {
            varies |= first.get_or_insert_with(|| (row.line, row.cells[2].clone())).1 != row.cells[2];
        }
    }
    // A leaf need not have a row, and then it leaves a gap among the ends.
    let has_gap = |seen: &Seen, greatest: usize| seen.len() - usize::from(seen.contains("0")) < greatest;
    let fills_gaps = is_edges && above == 0 && has_gap(&ends, greatest_end) && !has_gap(&all, greatest);
    match first {
        Some((line, _)) if varies && (all.len() == ends.len() || fills_gaps) => {
            Err(fault(line, format!("each row may be {what}, or a vertex and then its neighbours"))
                .with_hint(format!("add format=\"{format}\" or format=\"adjlist\"")))
        }
        _ => Ok(()),
    }
}

//! The vertices of an edge list or an adjacency list, which are known only by being mentioned.

use grundy_core::{Error, Result};

use super::counts::Counts;
use super::input::{BROKEN_CELLS, Input};
use super::options::Declared;
use super::rows::{real, whole};
use super::separator::SEPARATORS;
use super::store::{Edges, List, tick};
use super::vertices::{Named, Span, check_count};
use super::{At, Parsed, check_order, fault, quoted};
use crate::names::Names;

/// Takes the line and the one or two names of a vertex or an edge, and says whether to go on.
pub type Each<'a> = &'a mut dyn FnMut(usize, &str, Option<&str>) -> Result<bool>;

/// The graph of the vertices and edges that `walk` gives, each time that it is called.
pub fn collect(input: &Input, counts: Option<Counts>, walk: &dyn Fn(Each) -> Result<()>) -> Result<Parsed> {
    let budget = input.budget;
    let mut numbers = Numbers { edges: Edges::new(budget), alone: List::new(budget), span: Span::default() };
    let (mut named, mut padded) = (false, false);
    walk(&mut |line, u, v| {
        padded |= is_padded(u) || v.is_some_and(is_padded);
        match (whole(u), v.map(whole)) {
            (Some(u), None) => numbers.add(line, u, None)?,
            (Some(u), Some(Some(v))) => numbers.add(line, u, Some(v))?,
            _ => named = true,
        }
        Ok(!named)
    })?;
    if named || padded && has_two_spellings(input, walk)? {
        drop(numbers);
        by_name(input, counts, walk)
    } else {
        numbers.finish(input, counts)
    }
}

fn is_padded(name: &str) -> bool {
    matches!(name.as_bytes(), [b'0' | b'+', b'0'..=b'9', ..])
}

/// Whether two names such as `1` and `01` occur. As words of bits, they are two vertices.
fn has_two_spellings(input: &Input, walk: &dyn Fn(Each) -> Result<()>) -> Result<bool> {
    let mut spellings = List::new(input.budget);
    walk(&mut |_, u, v| {
        let mut numbers =
            [u].into_iter().chain(v).filter_map(|name| Some((name.parse::<usize>().ok()?, name.len())));
        numbers.try_for_each(|spelling| spellings.push(spelling)).map(|()| true)
    })?;
    Ok(spellings.distinct()?.windows(2).any(|pair| pair[0].0 == pair[1].0))
}

fn by_name(input: &Input, counts: Option<Counts>, walk: &dyn Fn(Each) -> Result<()>) -> Result<Parsed> {
    let (mut named, mut edges) = (Named::new(input.budget), Edges::new(input.budget));
    // The first word, the first other number and the first whole number.
    let mut kinds: [Option<(usize, String)>; 3] = [None, None, None];
    walk(&mut |line, u, v| {
        let mut vertex = |name: &str| {
            let (known, vertex) = (named.len(), named.vertex(name).at(line)?);
            if vertex == known {
                if input.options.vertices.is_none() && BROKEN_CELLS.contains(&name) {
                    return Err(fault(
                        line,
                        format!("{name} is what a spreadsheet writes for a formula that fails"),
                    ));
                }
                let bare = name.trim_matches('\'');
                let kind = usize::from(real(bare).is_some()) + usize::from(whole(bare).is_some());
                kinds[kind].get_or_insert_with(|| (line, quoted(name)));
            }
            Ok(vertex)
        };
        let u = vertex(u)?;
        v.map_or(Ok(()), |v| edges.add(u, vertex(v)?)).map(|()| true)
    })?;
    if input.options.vertices.is_none() {
        check_names(&named, &kinds, input)?;
    }
    if let Some(Counts { line, size: Some(size), .. }) = counts {
        check_count(&mut edges, size, line, input)?;
    }
    match declared(input, counts)? {
        Some(order) if order != named.len() => Err(miscounted(order, named.len())),
        _ => named.unquote().and_then(|()| named.finish(edges, None)),
    }
}

/// Refuses names that are more often slips than meant.
fn check_names(named: &Named, kinds: &[Option<(usize, String)>; 3], input: &Input) -> Result<()> {
    let is_list = |name: &str| {
        let pieces = || name.split(SEPARATORS).filter(|piece| !piece.is_empty());
        pieces().nth(1).is_some() && pieces().all(|piece| named.contains(piece))
    };
    let lists = List::of(named.iter().filter(|(_, name)| is_list(name)), input.budget)?;
    if let Some((_, list)) = lists.iter().min() {
        return Err(Error::input(format!("{} may be one vertex, or a list of other vertices", quoted(list)))
            .with_hint("give each edge a row of its own, or add vertices=\"listed\" if it is one name"));
    }
    // A word among numbers is more often a slip or a footer than a name.
    let mut met = kinds.iter().flatten();
    if let (Some((line, odd)), Some((_, number))) = (met.next(), met.next_back()) {
        let what = if kinds[0].is_some() { "a number" } else { "a whole number from 0 up" };
        return Err(fault(*line, format!("the vertex {odd} is not {what}, though {number} is")).with_hint(
            "correct or remove the line, or add vertices=\"listed\" if both are names of vertices",
        ));
    }
    named.lookalikes()?.map_or(Ok(()), |names| {
        let [one, other] = names.map(quoted);
        Err(Error::input(format!("{one} and {other} may be one vertex, spelt in two ways"))
            .with_hint("spell them alike, or add vertices=\"listed\" if they are two"))
    })
}

fn miscounted(order: usize, named: usize) -> Error {
    let error = Error::input(format!("the number of vertices is given as {order}, but {named} are named"));
    if named < order { error.with_hint("give each isolated vertex a line of its own") } else { error }
}

fn declared(input: &Input, counts: Option<Counts>) -> Result<Option<usize>> {
    match (input.options.vertices, counts) {
        (Some(Declared::Count(order)), _) => Ok(Some(order)),
        (None, Some(Counts { line, order, .. })) => check_order(order as u64).map(Some).at(line),
        _ => Ok(None),
    }
}

/// A list in the file's own numbers.
struct Numbers<'a> {
    edges: Edges<'a>,
    alone: List<'a, usize>,
    span: Span,
}

impl<'a> Numbers<'a> {
    #[inline]
    fn add(&mut self, line: usize, u: usize, v: Option<usize>) -> Result<()> {
        [u].into_iter().chain(v).for_each(|end| self.span.add(end, line));
        match v {
            Some(v) => self.edges.add(u, v),
            None => check_order(self.alone.len() as u64 + 1).and_then(|_| self.alone.push(u)),
        }
    }

    fn mentioned(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().flat_map(|&(u, v)| [u, v]).chain(self.alone.iter().copied())
    }

    fn finish(mut self, input: &Input<'a>, counts: Option<Counts>) -> Result<Parsed> {
        if let Some(Counts { line, size: Some(size), .. }) = counts {
            check_count(&mut self.edges, size, line, input)?;
        }
        let ((least, _), (greatest, line), options) = (self.span.least, self.span.greatest, input.options);
        let numbering = match (declared(input, counts)?, options.first) {
            (Some(order), Some(first)) => (first, order),
            // The file's own count holds for numbers of any size, if it mentions that many.
            (Some(order), None)
                if options.vertices.is_none() && greatest > order - usize::from(least == 0 && order > 0) =>
            {
                let numbers = self.distinct(input)?;
                if numbers.len() == order {
                    return self.listed(numbers);
                } else if numbers.len() < order && greatest > order + 1 {
                    return Err(miscounted(order, numbers.len()));
                }
                (least.min(1), order)
            }
            (Some(order), None) if least == 0 || self.span.is_empty() => (0, order),
            (Some(order), None) if greatest >= order => (1, order),
            (Some(order), None) => {
                return Err(Error::input(format!(
                    "neither 0 nor {order} is in an edge, so the {order} vertices may count from 0 or from 1"
                ))
                .with_hint("add first=0 or first=1"));
            }
            (None, _) if options.vertices.is_some() || self.span.is_empty() => {
                let numbers = self.distinct(input)?;
                return self.listed(numbers);
            }
            (None, first) => {
                let first = first.unwrap_or(least.min(1));
                if let Some(gap) = self.gap(first, input)? {
                    let order = (greatest - first).saturating_add(1);
                    return Err(fault(line, format!("there is a vertex {greatest}, but no line has {gap}, which may be isolated or absent"))
                        .with_hint(format!(
                            "add vertices={order} for all of {first} to {greatest}, or vertices=\"listed\" for only those in the file"
                        )));
                }
                (first, check_order(greatest as u64 + 1 - first as u64)?)
            }
        };
        self.span.finish(numbering, self.edges, None)
    }

    /// The least number from `first` to the greatest that is not mentioned.
    fn gap(&self, first: usize, input: &Input) -> Result<Option<usize>> {
        // There is a gap no later than this, if there is any.
        let last = self.span.greatest.0.min(first + 2 * self.edges.len() + self.alone.len());
        let mut room = input.budget.empty_lease();
        let mut seen = room.filled(false, last + 1)?;
        for (step, vertex) in self.mentioned().filter(|&vertex| vertex <= last).enumerate() {
            tick(input.budget, step)?;
            seen[vertex] = true;
        }
        Ok((first..=last).find(|&vertex| !seen[vertex]))
    }

    fn distinct(&self, input: &Input<'a>) -> Result<List<'a, usize>> {
        List::of(self.mentioned(), input.budget)?.distinct()
    }

    fn listed(mut self, numbers: List<usize>) -> Result<Parsed> {
        let (order, (numbers, lease)) = (check_order(numbers.len() as u64)?, numbers.finish()?);
        self.edges.rename(|vertex| numbers.partition_point(|&other| other < vertex))?;
        Ok(Parsed::new(order, self.edges, Names::Numbers(numbers), None)?.holding(lease))
    }
}
